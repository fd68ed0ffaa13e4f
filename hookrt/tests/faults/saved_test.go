package faults

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func encoded(t *testing.T, e encoding.Encoding, text string) string {
	saved, err := e.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return saved
}

// asSaved runs a test on each form in which editors save a text, all of which mean the same.
func asSaved(t *testing.T, text string, test func(s scene, saved string)) {
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	for name, saved := range map[string]string{
		"plain": text, "BOM": "\uFEFF" + text, "CRLF": crlf, "no last line end": strings.TrimSuffix(text, "\n"),
		"UTF-16LE": encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), crlf),
		"UTF-16BE": encoded(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM), text),
	} {
		t.Run(name, func(t *testing.T) { test(newScene(t), saved) })
	}
}

// notUTF8 has the forms that cannot be read without a guess.
func notUTF8(t *testing.T, text string) []string {
	return []string{encoded(t, charmap.ISO8859_1, text), encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), text)}
}

const prose = "Prüfe die Größe.\n\tNever push to main.\n"

func TestRulesFileAsSaved(t *testing.T) {
	asSaved(t, prose, func(s scene, saved string) {
		s.w.WriteFile(s.Dir+"/rules.md", saved)
		s.manage("rules from rules.md").Must()
		s.holds(said(s.stop().Must()), "\n"+strings.TrimSpace(prose))
	})
}

func TestRulesFileThatCannotBeUsed(t *testing.T) {
	s := newScene(t)
	s.manage("rules set Keep the old rules.").Must()
	s.refused(s.manage("rules from rules.md"), "rules.md", "no such file")
	s.refused(s.manage("rules from .git"), "not a regular file")
	for _, saved := range notUTF8(t, prose) {
		s.w.WriteFile(s.Dir+"/rules.md", saved)
		s.refused(s.manage("rules from rules.md"), "rules.md", "UTF-8")
	}
	s.holds(s.manage("rules").Must(), "Keep the old rules.")

	s.w.WriteFile(s.Dir+"/rules.md", "")
	s.manage("rules from rules.md").Must()
	s.goesOn()
	s.must(os.Remove(s.Dir + "/rules.md"))
	s.holds(s.goesOn(), "the rules cannot be read", "no such file")
}

func TestStandardInputAsSaved(t *testing.T) {
	asSaved(t, prose, func(s scene, saved string) {
		s.manage("set", "-").Stdin(saved).Must()
		s.cmd("send", s.ID).Stdin(saved).Must()
		if state, want := s.State(), strings.TrimSpace(prose); state.Goal.Objective.Text != want || state.Mail.Items[0].Text != want {
			s.t.Errorf("the objective is %q, and the message %q", state.Goal.Objective.Text, state.Mail.Items[0].Text)
		}
	})
}

func TestStandardInputThatCannotBeUsed(t *testing.T) {
	s := newScene(t)
	s.refused(s.cmd("send", s.ID).Stdin("\uFEFF\r\n"), "empty")
	s.refused(s.manage("set", "-").Stdin(""), "set")
	for _, saved := range notUTF8(t, prose) {
		s.refused(s.manage("set", "-").Stdin(saved), "UTF-8")
		s.refused(s.cmd("send", s.ID).Stdin(saved), "UTF-8")
	}
	if state := s.State(); state.Goal.Objective.Text != objective || len(state.Mail.Items) > 0 {
		t.Errorf("the objective is %q, with %d messages", state.Goal.Objective.Text, len(state.Mail.Items))
	}
}

func TestConfigurationAsSaved(t *testing.T) {
	asSaved(t, "{\n\t\"config\": {\n\t\t\"alert_command\": \"echo Größe\"\n\t}\n}\n", func(s scene, saved string) {
		s.w.WriteFile(s.store.ConfigPath(), saved)
		s.cmd("config", "digest", "on").Must()
		s.holds(s.cmd("config").Must(), "alert-command = echo Größe\n", "digest = on\n")
	})
}

func TestAMistakeInTheConfigurationReachesTheOperator(t *testing.T) {
	for mistake, cause := range map[string]string{
		`"max_hop": 3`:                      `"max_hop" is not a key`,
		`"alert_timeout_seconds": 0`:        "from 1s to 20s",
		`"done_when_timeout_seconds": 9000`: "from 1s to 10m",
	} {
		t.Run(mistake, func(t *testing.T) {
			s := newScene(t)
			s.w.WriteFile(s.store.ConfigPath(), `{"config": {"alert_command": "cat >>alerts", `+mistake+`}}`)
			s.refused(s.cmd("config"), s.store.ConfigPath(), cause)
			s.goesOn()
			s.holds(s.w.ReadFile(s.w.Home+"/alerts"), "config.json", strings.ReplaceAll(cause, `"`, `\"`))
		})
	}
}

const project = "# Größe\nstatus:\n  sink: forge\n  forge:\n    repo: acme/shop\n    anchor: \"#12\"\n"

// handoverAsked brings the context close to compaction under a project file, and returns the answer.
func (s scene) handoverAsked(saved string) string {
	s.w.WriteFile(s.Dir+"/.pai/project.yaml", saved)
	s.Append(`{"type":"assistant","message":{"usage":{"input_tokens":150000}}}`)
	answer := s.Work()
	s.holds(said(answer), ".hookmgr/handover-")
	return answer
}

func TestProjectFileAsSaved(t *testing.T) {
	asSaved(t, project, func(s scene, saved string) { s.holds(said(s.handoverAsked(saved)), "acme/shop", "#12") })
	t.Run("empty", func(t *testing.T) {
		if answer := newScene(t).handoverAsked(""); told(answer) != "" {
			t.Error(answer)
		}
	})
}

func TestProjectFileThatCannotBeUsed(t *testing.T) {
	for i, c := range [][2]string{
		{strings.ReplaceAll(project, "  ", "\t"), "cannot start any token"},
		{strings.ReplaceAll(project, `"`, ""), "quote an anchor"},
		{notUTF8(t, project)[0], "UTF-8"},
		{strings.Repeat("#", 2<<20), "the limit of"},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			s := newScene(t)
			s.holds(told(s.handoverAsked(c[0])), "project.yaml", c[1])
		})
	}
}
