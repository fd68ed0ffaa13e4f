// Package policy holds every decision that hookmgr makes. It does no I/O: Decide takes a session, an
// event, the facts and the time, changes the session, and returns what else has to be done.
//
// This package routes an event to the parts of the session. Each part's state and rules are in a package below.
package policy

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/config"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/words"
)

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
	before, worker := s.State(), s.Worker
	if p.settleOffer(); s.TurnedOff != nil && now.Sub(s.TurnedOff.At) > undoLife {
		s.TurnedOff = nil
	}
	p.noticeSleep()
	p.readMeter()
	p.followShift()
	event.apply(p)
	if after := s.State(); after != before {
		if s.Since = now; s.Goal != nil && !p.logged() {
			p.log(EntrySession, note.NowInState.With(string(after)))
		}
	}
	if _, dismissed := event.(Dismiss); worker != nil && !dismissed && s.State() != before {
		p.do(Advance{worker.Shift})
	}
	p.showAlerts()
	p.finishSaying()
	// One reply is posted at a time. The report of it brings on the next.
	if len(s.Mail.Outgoing) > 0 {
		p.do(PostReply(s.Mail.Outgoing[0]))
	}
	return *p.out
}

// on is this pass for another session.
func (p *pass) on(other *Session) *pass {
	return &pass{s: other, facts: p.facts, now: p.now, out: p.out}
}

func (p *pass) say(text string)         { p.said = append(p.said, text) }
func (p *pass) tell(notes ...note.Note) { p.out.Tell = append(p.out.Tell, notes...) }
func (p *pass) do(effect Effect)        { p.out.Effects = append(p.out.Effects, effect) }
func (p *pass) logged() bool            { return len(EffectsOf[Log](*p.out)) > 0 }

func (p *pass) log(kind EntryKind, n note.Note) {
	p.do(Log{Kind: kind, Note: n, Spent: p.s.Goal.SpentSoFar()})
}

// save asks for at least that way of storing the session, if the condition holds.
func (p *pass) save(way Save, when bool) {
	if when {
		p.out.Save = max(p.out.Save, way)
	}
}

// block ends a prompt with no model call, and says why.
func (p *pass) block(why note.Note) {
	p.out.Answer.Block = true
	p.tell(note.Notice.Because(why))
}

// config is the configuration, with the defaults in place of any mistakes.
func (p *pass) config() config.Config {
	c, _ := p.facts.Config()
	return c
}

// finishSaying joins the text for the model, and moves it to a file if the client would cut it.
func (p *pass) finishSaying() {
	text := strings.Join(p.said, "\n\n")
	if tree := p.s.Place.Tree; len(text) > words.Limit {
		name := fmt.Sprintf("brief-%s-%08x.md", plain.ShortID(p.s.ID), digest.Of(text))
		p.do(WriteBrief{tree, name, text})
		text = words.Pointer(filepath.Join(tree, place.Folder, name), text)
	}
	p.out.Answer.Say = text
}
