package rig_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

func TestNothingIsInherited(t *testing.T) {
	t.Setenv("FROM_OUTSIDE", "1")
	w := rig.New(t, rig.WorldEnv("FROM_THE_WORLD=2"))
	got := w.Command(w.Home, "sh", "-c", `echo "$FROM_OUTSIDE,$FROM_THE_WORLD,$EXTRA,$HOME,$(cat)"; echo oops >&2; exit 3`).
		Env("EXTRA=3").Stdin("input").Run()
	equal(t, "the result", got, rig.Result{Stdout: ",2,3," + w.Home + ",input\n", Stderr: "oops\n", Code: 3})
}

func TestCrontabAndTick(t *testing.T) {
	w := rig.New(t, rig.HomeNamed("dev größe 100%"))
	crontab := func(flag string) *rig.Cmd { return w.Command(w.Home, "crontab", flag) }
	equal(t, "an absent table", crontab("-l").Run(), rig.Result{Stderr: "no crontab for dev\n", Code: 1})

	table := "# hookmgr\nGREETING = 'hello'\n@daily echo someone else\n" +
		`* * * * * echo hookmgr "$GREETING" 100\% "$PWD" "$ANTHROPIC_API_KEY$(command -v claude)"; cat%its%input` + "\n"
	crontab("-").Stdin(table).Must()
	equal(t, "the table", crontab("-l").Must(), table)
	equal(t, "the tick", w.Tick(), rig.Result{Stdout: "hookmgr hello 100% " + w.Home + " \nits\ninput"})

	crontab("-r").Must()
	equal(t, "the removed table", w.Crontab(), "")
}

func TestStandInKeepsArgumentsApart(t *testing.T) {
	w := rig.New(t)
	want := [][]string{{"two words", "", "two\nlines", "%s"}, {}, {"1"}}
	for _, args := range want {
		w.Command(w.Home, "notify-send", args...).Must()
	}
	if got := w.Calls("notify-send"); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("calls = %q, want %q", got, want)
	}
}

func TestSkipAddsUp(t *testing.T) {
	w := rig.New(t)
	w.Skip(time.Hour)
	w.Skip(90 * time.Second)
	equal(t, "the skew", w.ReadFile(filepath.Join(w.StateDir(), "clock-skew")), "1h1m30s")
	equal(t, "the clock's lead", time.Until(w.Now()).Round(time.Minute/2), time.Hour+90*time.Second)
}

func TestAnotherBinaryIsOnPathOnlyWhenAsked(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "release")
	if err := os.WriteFile(binary, []byte("#!/bin/sh\necho released \"$@\"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	w := rig.New(t, rig.UseBinary(binary))
	equal(t, "the output", w.Hookmgr(w.Home, "status").Stdout, "released status\n")
	equal(t, "the shell's exit code", w.Command(w.Home, "sh", "-c", "hookmgr").Run().Code, 127)

	w = rig.New(t, rig.UseBinary(binary), rig.HookmgrOnPath())
	equal(t, "the shell's output", w.Command(w.Home, "sh", "-c", "hookmgr tick").Must(), "released tick\n")
}

func TestRunReportsATimeoutWithScreenAndRequests(t *testing.T) {
	var root string
	err := rig.Run(t.Context(), func(t rig.T) {
		w := rig.New(t)
		root = w.Root
		w.API.Script(rig.Always(rig.Say("Only this.")))
		s := w.Open(w.Project("shop"))
		s.Submit("begin")
		s.WaitScreen("Only this.")
		w.Patience = time.Millisecond
		s.WaitScreen("something else")
	})
	for _, want := range []string{`waiting for "something else"`, "Only this.", "1 requests"} {
		contains(t, "the failure", fmt.Sprint(err), want)
	}
	equal(t, "cleanup failed", strings.Contains(fmt.Sprint(err), "rig:"), false)
	if _, err := os.Stat(root); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the world is still there: %v", err)
	}
}

func TestRunCleansUpWhenInterrupted(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	cleaned := false
	err := rig.Run(ctx, func(rt rig.T) {
		rt.Cleanup(func() { cleaned = true })
		interrupt()
		<-t.Context().Done()
	})
	equal(t, "interrupted", errors.Is(err, context.Canceled), true)
	equal(t, "cleaned", cleaned, true)
}

func TestTheWorldsProxyForwardsNothing(t *testing.T) {
	w := rig.New(t)
	beyond := w.NewAPI(rig.Always(rig.Say("Reached.")))
	proxy, err := url.Parse(strings.TrimSpace(w.Command(w.Home, "sh", "-c", "echo $HTTPS_PROXY").Must()))
	if err != nil {
		t.Fatal(err)
	}
	client := http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy)}}
	response, err := client.Post(beyond.URL+"/v1/messages", "application/json", strings.NewReader("{}"))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "closing the body", response.Body.Close(), nil)
	equal(t, "the status", response.StatusCode, http.StatusForbidden)
	equal(t, "the requests beyond it", beyond.SideCount(), 0)
}
