package policy

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/progress"
	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/turn"
	"github.com/hookmgr/hookmgr/policy/words"
)

// gather asks for the slow facts that a hook's decision needs, and reports whether there are any.
func (p *pass) gather(h Hook) bool {
	s, need := p.s, Gather{}
	if h.Evidence != nil {
		return false
	}
	if g := s.Goal; g.Is(goal.Active) && !s.Place.Removed {
		if h.Name == Stop || h.Name == PreToolUse && g.Evidence.NeedsStart() || h.Name == PostToolBatch && g.Evidence.NeedsContent(p.batch(h)) {
			need.Checkout, need.Aside = s.Place.Checkout, p.handoverFiles()
		}
		if h.Name == Stop {
			need.Check, need.Dir = s.Settings.DoneWhen, s.Place.Tree
		}
	}
	if need.Reading = (h.Name == Stop || h.Name == PostToolBatch) && p.readingBehind(); need.Checkout == "" && need.Check == "" && !need.Reading {
		return false
	}
	p.do(need)
	return true
}

// handoverFiles are those whose changes are no progress.
func (p *pass) handoverFiles() []string {
	s := p.s
	paths := []string{filepath.Join(s.Place.Project, "Notes", "TODO.md")}
	if s.Settings.HandoverPath != "" {
		paths[0] = p.site().Typed(s.Settings.HandoverPath, p.now)
	}
	if last := s.Handovers.Last; last != nil {
		paths = append(paths, last.Path)
	}
	return paths
}

// batch does not count the writing of a handover as a result.
func (p *pass) batch(h Hook) progress.Batch {
	b := progress.Batch{Agent: h.Agent, At: p.now, Every: p.s.Settings.Interval()}
	for _, call := range h.Calls {
		if strings.Contains(call.Path, "/"+place.Folder+"/") || call.Path != "" && slices.Contains(p.handoverFiles(), call.Path) {
			call.Outcome.Result = 0
		}
		b.Calls = append(b.Calls, call.Outcome)
	}
	return b
}

// brake weighs a batch as evidence, and reports whether it has halted an agent that goes round in circles.
func (p *pass) brake(h Hook) (halted bool) {
	s, g := p.s, p.s.Goal
	switch brake := g.Evidence.Record(p.batch(h), h.Evidence.content()); {
	case s.Turn.Watched(p.now):
		g.Evidence.EndAgent(h.Agent)
	case brake == progress.Tell:
		p.say(words.Looping)
		p.log(EntryHeld, note.ToldOfLoop.With())
	case brake == progress.Halt:
		p.halt(h, note.Looped.With())
		if p.steers() && (h.Agent == "" || s.Turn.Phase != turn.Running) {
			p.holdOff(g.Brake(h.Evidence.content(), s.Settings.Interval(), p.now), alert.Stuck)
		}
		return true
	}
	return false
}

func (p *pass) judge(h Hook) {
	s := p.s
	cycle := goal.Cycle{Cause: s.Turn.Cause, LastMessage: h.Text, Content: h.Evidence.content(), Checked: s.Settings.DoneWhen != "", Unseen: h.Name != Stop}
	if len(h.Background) > 0 && s.Turn.SubagentsRun() {
		cycle.Subagents = cmp.Or(redact.Line(h.Background[0].What, 80), "a subagent")
	}
	if judged := s.Goal.Judge(cycle, s.Settings.Interval(), p.now); s.Goal.Finished() {
		p.holdOff(judged, alert.Finished)
	} else {
		p.holdOff(judged, alert.Stuck)
	}
}

// holdOff records what became of the goal at the end of a cycle.
func (p *pass) holdOff(o goal.Outcome, topic alert.Topic) {
	if o.Held != nil {
		entry := note.HeldOff.Because(o.Held.Why)
		if o.Held.Due != nil && o.Held.Due.After(p.now) {
			entry = entry.For(o.Held.Due.Sub(p.now))
		}
		p.log(EntryHeld, entry)
	}
	if o.Alert != nil {
		p.alert(topic, o.Key, *o.Alert)
	}
}
