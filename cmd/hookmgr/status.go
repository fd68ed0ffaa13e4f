package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/statefile"
)

const (
	watchEvery  = 2 * time.Second
	recentLines = 12
	recentEnded = 5
)

type statusCmd struct {
	Session string `arg:"" optional:"" predictor:"session" help:"Show one session in detail, with its recent history."`
	Watch   bool   `short:"w" help:"Keep it up to date until Ctrl-C."`
	All     bool   `help:"Show every ended goal, and not only the latest."`
	JSON    bool   `name:"json" help:"Print an array with a row for each managed session."`
}

func (statusCmd) Help() string {
	return `Sessions that need a person come first. The context's bar is full where compaction is expected, and ~25m is the time until then. NEXT is when an idle session is woken.

Examples:

	hookmgr status
	hookmgr status api
	hookmgr status --watch
	ssh build-host hookmgr status --json`
}

func (c statusCmd) Run(r *hookrt.Runtime) error {
	text, err := c.frame(r)
	if text == "" {
		return err
	}
	if c.Watch {
		return watch(c.JSON, func() (string, error) { return c.frame(r) })
	}
	warn(err)
	return show(text)
}

// frame returns what there is to show. An error that comes with it names what could not be read.
func (c statusCmd) frame(r *hookrt.Runtime) (string, error) {
	if c.Session != "" {
		return c.detail(r)
	}
	views, err := r.Views()
	if c.JSON {
		return jsonText(views), err
	}
	var standing []wording.Shift
	shifts, unread := r.Shifts()
	for _, s := range shifts {
		if s.Stands() {
			standing = append(standing, wording.ShiftOf(s, r.Now()))
		}
	}
	switch err = errors.Join(err, unread); {
	case len(views) > 0:
		return c.table(r, views) + terminal(r).Shifts(standing), err
	case len(standing) > 0:
		return terminal(r).Shifts(standing), err
	case err != nil:
		return "", err
	}
	return "No session has a goal. " + nextStep(r) + "\n", nil
}

// table leaves out the earlier of the ended goals, which come last.
func (c statusCmd) table(r *hookrt.Runtime, views []wording.View) string {
	first := slices.IndexFunc(views, func(v wording.View) bool { return v.State == policy.Ended })
	if c.All || first < 0 || len(views) <= first+recentEnded {
		return terminal(r).Status(views)
	}
	slices.SortFunc(views[first:], func(a, b wording.View) int { return b.Since.Compare(a.Since) })
	return terminal(r).Status(views[:first+recentEnded]) + fmt.Sprintf("%d more have ended. `hookmgr status --all` shows them.\n", len(views)-first-recentEnded)
}

func (c statusCmd) detail(r *hookrt.Runtime) (string, error) {
	by, _ := r.Caller()
	s, err := r.Find(hookrt.Query{Text: c.Session, Self: by.Session, Prefer: func(s *policy.Session) bool { return s.Goal != nil }})
	if err != nil {
		return "", err
	}
	view := wording.ViewOf(s, r.Store.Stamped(statefile.TickStamp), r.Now())
	if c.JSON {
		return jsonText([]wording.View{view}), nil
	}
	config, _ := r.Store.Config()
	end, err := r.Store.JournalEnd(s.Journal())
	recent := report.Fold(slices.DeleteFunc(end, func(e policy.Entry) bool { return e.Kind == policy.EntryContext }))
	return terminal(r).Detail(view, config, recent[max(len(recent)-recentLines, 0):]), err
}

// watch leaves the cursor and the screen's mode alone, so that it needs no clean-up when it is ended.
func watch(json bool, frame func() (string, error)) error {
	redraws := isTerminal(os.Stdout) && os.Getenv("TERM") != "dumb"
	for last := ""; ; time.Sleep(watchEvery) {
		text, err := frame()
		switch {
		case json:
			warn(err)
		case err != nil:
			text += plain.Block(err.Error()) + "\n\n"
		default:
			text += "\n"
		}
		if redraws {
			text = overLastFrame(text)
		}
		if text != last {
			if err := show(text); err != nil {
				return err
			}
		}
		last = text
	}
}

// overLastFrame makes text replace what the terminal shows, with no flicker and no scrolling.
func overLastFrame(text string) string {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	if _, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil && height > 2 && len(lines) >= height {
		lines = append(lines[:height-2], fmt.Sprintf("… %d more lines", len(lines)-height+2))
	}
	const home, clearLine, clearRest = "\x1b[H", "\x1b[2K", "\x1b[J"
	return home + clearLine + strings.Join(lines, "\n"+clearLine) + "\n" + clearRest
}
