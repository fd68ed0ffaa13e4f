package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

const pastDir = "/home/dev/my.shop"

func pastID(n int) string { return fmt.Sprintf("%08d-0000-4000-8000-000000000000", n) }

func pastPath(config, name string) string {
	return filepath.Join(config, "projects", "-home-dev-my-shop", name+".jsonl")
}

// at stamps a line as the interactive client does.
func at(line, cwd string, hour int) string {
	return with(line, `"timestamp":"2026-03-01T%02d:00:00Z","entrypoint":"cli","cwd":%q`, hour, cwd)
}

func TestPastListsInteractiveSessionsNewestFirst(t *testing.T) {
	config := t.TempDir()
	title := func(kind, key, text string) string {
		return fmt.Sprintf(`{"type":"%s-title","%sTitle":%q}`+"\n", kind, key, text)
	}
	middle := result(strings.Repeat("x", 2*tailSize))
	for name, content := range map[string]string{
		pastID(1): at(prompt("first\nprompt"), pastDir, 1) + title("ai", "ai", "old") + middle + title("ai", "ai", "generated") + at(final("x"), pastDir, 9) + `{"timestamp":"2026-03-01T23:00:00Z"`,
		pastID(2): title("custom", "custom", "named") + at(prompt("<command-name>/clear</command-name>"), pastDir+"/app", 2) +
			prompt("<command-message>manage</command-message>\n<command-name>/manage</command-name>\n<command-args>fix it</command-args>") +
			middle + title("ai", "ai", "generated") + at(final("x"), pastDir, 8),
		pastID(3): at(prompt("<task-notification>[hookmgr"), pastDir, 3) + at(final("x"), pastDir, 7),
		pastID(12): at(prompt("<command-name>/goal</command-name><command-args>simplify</command-args>"), pastDir, 4) +
			with(prompt("A goal is set."), `"isMeta":true`) + at(final("x"), pastDir, 6),

		pastID(4):                              "",
		pastID(5):                              at(prompt("<command-name>/exit</command-name>"), pastDir, 1),
		pastID(6):                              strings.Replace(at(prompt("printed"), pastDir, 1), `"cli"`, `"sdk-cli"`, 1),
		pastID(7):                              with(at(prompt("a subagent's"), pastDir, 1), `"isSidechain":true`),
		pastID(8):                              at(prompt("another folder's"), "/home/dev/my/shop", 1),
		pastID(9):                              at(prompt("from below another folder"), "/home/dev/my-shop/app", 1),
		"agent-a1":                             at(prompt("a subagent's"), pastDir, 1),
		pastID(1) + "/subagents/" + pastID(10): at(prompt("a subagent's"), pastDir, 1),
	} {
		write(t, pastPath(config, name), content)
	}
	must(t, os.Symlink(pastPath(config, pastID(1)), pastPath(config, pastID(11))))

	past, err := Past(config, pastDir+"/")
	must(t, err)
	var got []string
	for _, s := range past {
		got = append(got, fmt.Sprintf("%s %s %d-%d %q %q", strings.TrimLeft(s.ID[:8], "0"), s.Dir, s.Started.Hour(), s.Ended.Hour(), s.Title, s.FirstPrompt))
	}
	const want = `1 /home/dev/my.shop 1-9 "generated" "first prompt"
2 /home/dev/my.shop 2-8 "named" "/manage fix it"
3 /home/dev/my.shop 3-7 "" ""
12 /home/dev/my.shop 4-6 "" "/goal simplify"`
	if got := strings.Join(got, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestPastBoundsAndRedactsALongFirstPrompt(t *testing.T) {
	config := t.TempDir()
	write(t, pastPath(config, pastID(1)), at(prompt("\x1b[2J password=hunter2hunter2 "+strings.Repeat("größe ", 50000)), pastDir, 1))
	past, err := Past(config, pastDir)
	if err != nil || len(past) != 1 {
		t.Fatalf("got %d sessions (%v)", len(past), err)
	}
	text := past[0].FirstPrompt
	if !strings.HasPrefix(text, "\ufffd[2J password=[redacted] größe") || utf8.RuneCountInString(text) > shownRunes {
		t.Errorf("got %+v", past[0])
	}
}

func TestPastFindsATitleAsFarBackAsTheClientRepeatsIt(t *testing.T) {
	const listing = `{"type":"last-prompt"}` + "\n" + `{"type":"custom-title","customTitle":"named"}` + "\n" + `{"type":"mode"}` + "\n"
	for behind := 0; behind < 34<<10; behind += 1 << 10 {
		config := t.TempDir()
		write(t, pastPath(config, pastID(1)), at(prompt("x"), pastDir, 1)+result(strings.Repeat("x", tailSize))+listing+
			at(final(strings.Repeat("x", behind)), pastDir, 2)+`{"type":"ai-title","aiTitle":"generated"}`+"\n"+`{"type":"last-prompt"}`+"\n")
		if past, err := Past(config, pastDir); err != nil || len(past) != 1 || past[0].Title != "named" || past[0].Ended.Hour() != 2 {
			t.Errorf("with the title %d bytes back, got %+v (%v)", behind, past, err)
		}
	}
}

func TestPastFindsTheEndBehindLongLines(t *testing.T) {
	long := strings.Repeat("x", 30*tailSize)
	for name, end := range map[string]string{
		"a record":              at(final(long), pastDir, 2),
		"a record and a title":  at(final(long), pastDir, 2) + `{"type":"ai-title","aiTitle":"generated"}` + "\n",
		"bookkeeping":           at(final("x"), pastDir, 2) + `{"type":"api-request-blob","blob":"` + long + `"}` + "\n",
		"half a record":         at(final("x"), pastDir, 2) + at(final(long), pastDir, 3)[:2*tailSize],
		"a record after scraps": "torn" + at(final("x"), pastDir, 2),
	} {
		config := t.TempDir()
		write(t, pastPath(config, pastID(1)), at(prompt("x"), pastDir, 1)+end)
		if past, err := Past(config, pastDir); err != nil || len(past) != 1 || !past[0].Ended.Equal(past[0].Started.Add(time.Hour)) {
			t.Errorf("with %s last, got %+v (%v)", name, past, err)
		}
	}
}

func TestPastEndsAtTheFilesTimeIfTheLastRecordHasNone(t *testing.T) {
	config, modified := t.TempDir(), time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)
	must(t, os.Chtimes(write(t, pastPath(config, pastID(1)), at(prompt("x"), pastDir, 1)+`{"type":"system"}`+"\n"), modified, modified))
	if past, err := Past(config, pastDir); err != nil || len(past) != 1 || !past[0].Ended.Equal(modified) {
		t.Errorf("got %+v (%v)", past, err)
	}
}

func TestPastOfAFolderWithNoTranscripts(t *testing.T) {
	for _, dir := range []string{pastDir, "/" + strings.Repeat("x", maxFolderName)} {
		if past, err := Past(t.TempDir(), dir); len(past) > 0 || err != nil {
			t.Errorf("got %v (%v)", past, err)
		}
	}
}
