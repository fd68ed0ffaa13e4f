// Package policy holds every decision that hookmgr makes. It does no I/O: Decide takes a session, an
// event, the facts and the time, changes the session, and returns what else has to be done.
package policy

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/redact"
)

// sayLimit stays under the client's cap of 10,000 characters on a hook's text.
const sayLimit = 9500

// pass is one decision in the making.
type pass struct {
	s     *Session
	facts Facts
	// now is in the operator's zone.
	now time.Time
	out *Outcome
	// said is the text for the model, by paragraph.
	said []string
	// onScreen means that the answer can reach the session's terminal.
	onScreen bool
}

// Decide applies an event to a session.
func Decide(s *Session, event Event, facts Facts, now time.Time) Outcome {
	p := &pass{s: s, facts: facts, now: now, out: &Outcome{}}
	before := s.State()
	event.apply(p)
	if after := s.State(); after != before {
		s.Since = now
		if s.Goal != nil && len(p.out.Journal) == 0 {
			p.log(EntrySession, "now %s", after)
		}
	}
	p.showAlerts()
	p.finishSaying()
	p.stampJournal()
	return *p.out
}

func (p *pass) say(text string) { p.said = append(p.said, text) }

func (p *pass) tell(format string, args ...any) {
	if p.out.Answer.Tell != "" {
		p.out.Answer.Tell += "\n"
	}
	p.out.Answer.Tell += plain.Block(fmt.Sprintf(format, args...))
}

func (p *pass) log(kind EntryKind, format string, args ...any) {
	entry := Entry{At: p.now, Kind: kind, Text: excerpt(fmt.Sprintf(format, args...), 500)}
	if g := p.s.Goal; g != nil {
		entry.Spent = g.Spent
	}
	p.out.Journal = append(p.out.Journal, entry)
}

func (p *pass) stampJournal() {
	if p.s.Goal == nil {
		return
	}
	for i := range p.out.Journal {
		entry := &p.out.Journal[i]
		entry.State, entry.Context, entry.Trigger = p.s.State(), p.s.Context.Tokens, p.s.Context.Trigger
	}
}

// finishSaying joins the text for the model, and moves it to a file if the client would cut it.
func (p *pass) finishSaying() {
	text := strings.Join(p.said, "\n\n")
	if len(text) > sayLimit {
		name := fmt.Sprintf("brief-%s-%08x.md", ShortID(p.s.ID), DigestOf(text))
		spill := &Spill{Path: filepath.Join(p.folder(), name), Text: text}
		p.out.Answer.Spill, text = spill, pointerText(spill)
	}
	p.out.Answer.Say = text
}

// folder is the project's place for files that the agent reads or writes. Asking for it has it made.
func (p *pass) folder() string {
	p.out.Folder = filepath.Join(p.workingTree(), ".hookmgr")
	return p.out.Folder
}

// workingTree is the project's root, unless the client has confined the session to a worktree of its making.
func (p *pass) workingTree() string {
	s := p.s
	if strings.Contains(s.Cwd, "/.claude/worktrees/") {
		if checkout := p.facts.Checkout(s.Cwd); checkout != "" && !within(s.root(), checkout) {
			return checkout
		}
	}
	return s.root()
}

// passed reports whether d has gone by since t. A time well in the future means that the clock was
// set back, and counts as gone by, so that nothing waits for the clock to catch up.
func (p *pass) passed(t time.Time, d time.Duration) bool {
	age := p.now.Sub(t)
	return age >= d || age < -time.Minute
}

func (p *pass) clock(t time.Time) string { return clock.Show(t, p.now) }

// excerpt makes untrusted text fit to store and to show: no secrets, one line, a bounded length.
func excerpt(text string, runes int) string { return redact.Line(text, runes) }
