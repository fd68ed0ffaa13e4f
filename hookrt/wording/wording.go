// Package wording puts the policy's notes into words for the operator. What the model reads is in policy/words.
package wording

import (
	"cmp"
	"errors"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/settings"
)

// Voice words notes about one session, with times in Now's zone.
type Voice struct {
	// Session is nil for notes that belong to none.
	Session *policy.Session
	Now     time.Time
	// Facts is needed only for a status and a list of requests.
	Facts policy.Facts
}

// Text words a note.
func (v Voice) Text(n note.Note) string {
	switch n.Kind {
	case "":
		return ""
	case note.Help:
		return grammar.Usage
	case note.Status:
		c, _ := v.Facts.Config()
		return ViewOf(v.Session, v.Facts.LastTick(), v.Now).Describe(c, v.Now)
	case note.Approvals:
		return v.approvals()
	case note.RunsUntil:
		return v.end()
	case note.Setting:
		line, _ := v.setting(settings.Name(n.Texts[0]))
		return line + "."
	case note.AllSettings:
		return strings.TrimPrefix(strings.Join(v.settings(), ".\n")+".", ".")
	}
	var text string
	for form := range strings.SplitSeq(cmp.Or(sentences[n.Kind], string(n.Kind)), " | ") {
		whole := true
		text = os.Expand(form, func(name string) string {
			value := v.particular(n, name)
			whole = whole && value != ""
			return value
		})
		if whole {
			break
		}
	}
	return text
}

// particular gives the value of one of a sentence's placeholders, or "" if the note has none.
func (v Voice) particular(n note.Note, name string) string {
	switch i, err := strconv.Atoi(name); {
	case err == nil && i <= len(n.Texts):
		return n.Texts[i-1]
	case name == "cause" && n.Cause != nil:
		return v.Text(*n.Cause)
	case name == "time" && n.Time != nil:
		return clock.Show(*n.Time, v.Now)
	case name == "length" && n.Length != nil:
		return clock.Length(*n.Length)
	case name == "name" && v.Session != nil:
		return v.Session.Label()
	case name == "unanswered" && v.Session != nil && v.Session.Settings.Parks():
		return "what you do not answer is parked until you do. Allow what it needs"
	case name == "unanswered":
		return "the work then waits for you. Allow what it needs, or use `/manage permissions park`"
	case name == "count" && n.Count != nil:
		return strconv.FormatInt(*n.Count, 10)
	case strings.HasPrefix(name, "count ") && n.Count != nil:
		return plain.Count(*n.Count, strings.TrimPrefix(name, "count "))
	}
	return ""
}

// Lines words an answer, with a line for each note.
func (v Voice) Lines(notes []note.Note) string {
	var lines []string
	for _, n := range notes {
		if text := v.Text(n); text != "" {
			lines = append(lines, plain.Block(text))
		}
	}
	return strings.Join(lines, "\n")
}

// Line words notes as one line with no secrets in it, which may leave the machine.
func (v Voice) Line(notes ...note.Note) string { return redact.Line(v.Lines(notes), 400*len(notes)) }

// Error words a refusal.
func (v Voice) Error(err error) error {
	if n, ok := errors.AsType[note.Note](err); ok {
		return errors.New(v.Text(n))
	}
	return err
}

// Notice words an alert.
func (v Voice) Notice(a alert.Alert) alert.Notice {
	s, name := v.Session, redact.Line(v.Session.Label(), 60)
	return alert.Notice{At: a.At, Topic: a.Topic, SessionID: s.ID, Name: name, Cwd: s.Place.Cwd, Title: "hookmgr: " + name, Text: v.Line(a.Note)}
}

// Receipt words a receipt's reason.
func (v Voice) Receipt(r mail.Receipt) mail.Worded {
	reason := v.Text(r.Why)
	r.Why = note.Note{}
	return mail.Worded{Receipt: r, Reason: reason}
}
