package policy

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/handover"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/words"
)

// measure takes a record's reading of the context.
func (p *pass) measure(r record.Record) {
	if r.Kind == record.Compaction {
		p.forgetContext()
	}
	p.s.Context.Measure(r, p.now)
}

func (p *pass) forgetContext() {
	p.s.Context.Compact()
	p.s.Handovers = p.s.Handovers.NewContext()
}

// compacted gives the model back what compaction took.
func (p *pass) compacted() {
	g := p.s.Goal
	if !g.Stands() {
		return
	}
	p.log(EntryCompaction, note.Compacted.With())
	p.forgetContext()
	if g.LoseBrief(); g.Is(goal.Active) {
		p.brief()
	}
}

// estimateTrigger works out afresh where compaction will come, with any that has just been seen.
func (p *pass) estimateTrigger(justSeen ...int64) {
	if s := p.s; s.Goal != nil {
		seen := append(p.facts.Compactions(s.Place.Project, s.Context.WindowSize()), justSeen...)
		if len(seen) == 0 {
			seen = p.facts.Compactions(s.Place.Project, handover.Earlier)
		}
		s.Context.Estimate(p.compacting(), slices.DeleteFunc(seen, func(tokens int64) bool { return tokens == 0 }))
	}
}

// earlierCompaction searches the project's transcripts, the first time that it has a goal.
func (p *pass) earlierCompaction() []int64 {
	project := p.s.Place.Project
	if len(p.facts.Compactions(project, handover.Earlier)) > 0 {
		return nil
	}
	tokens := *cmp.Or(p.facts.EarlierCompaction(p.s), new(int64(0)))
	p.do(LearnCompaction{Root: project, Window: handover.Earlier, Tokens: tokens})
	return []int64{tokens}
}

// compacting goes by the client's environment, then its command line, then its settings.
func (p *pass) compacting() handover.Compacting {
	c, set := p.s.Client, p.facts.Compacting(p.s)
	window, given := handover.WindowIn(p.arguments())
	if !given {
		window = set.Window
	}
	return handover.Compacting{Off: c.CompactOff || set.Off, Window: cmp.Or(c.CompactWindow, window), Percent: c.CompactPercent}
}

func (p *pass) askHandover() {
	s := p.s
	if s.Context.NeedsEstimate() {
		p.estimateTrigger()
	}
	if s.Handovers.Ask(s.Context, s.Settings.Margin(), p.now) {
		target, tokens, trigger := p.handoverTarget(), *s.Context.Tokens, *s.Context.Trigger
		p.log(EntryAsked, note.AskedHandover.With(clock.Tokens(tokens), clock.Tokens(trigger)))
		p.say(words.Handover(target, s.Handovers.Band, trigger-tokens, s.Settings.Rollover))
	}
}

func (p *pass) askLastHandover() {
	g := p.s.Goal
	g.Stop(goal.HandingOver, g.Why, p.now)
	p.log(EntryAsked, note.AskedLastHandover.With())
	p.say(words.LastHandover(p.handoverTarget(), g.Why, p.now))
}

func (p *pass) site() handover.Site {
	return handover.Site{Session: p.s.ID, Place: p.s.Place, Own: p.facts.Own(), Real: p.facts.Real}
}

// handoverTarget pins the target. One that is still unwritten stays as it is, also over midnight, as
// long as the agent can reach it. It is nil if there is no file for a handover.
func (p *pass) handoverTarget() *handover.Target {
	s, h := p.s, &p.s.Handovers
	if h.Open == nil || p.site().NeedsDialog(h.Open.Path) || p.site().Diverted(h.Open.Path) {
		h.Pin(p.chooseTarget(), p.handoverDigest)
	}
	if h.Open != nil && place.Within(h.Open.Path, filepath.Join(s.Place.Tree, place.Folder)) {
		p.do(MakeFolder{s.Place.Tree})
	}
	return h.Open
}

func (p *pass) chooseTarget() *handover.Target {
	pattern := p.s.Settings.HandoverPath
	sink, err := p.facts.Sink(p.s.Place.Project)
	if err != nil && pattern == "" {
		p.alert(alert.Handover, err.Error(), note.SinkAlert.With(err.Error()))
	}
	target, diverted := p.site().Choose(pattern, sink, p.now)
	if diverted != "" {
		p.alert(alert.Link, diverted, note.LinkAlert.With(diverted))
	}
	return target
}

func (p *pass) handoverDigest(path string) digest.Digest {
	if p.site().Diverted(path) {
		return 0
	}
	return p.facts.FileDigest(path)
}

func (p *pass) confirmHandover() {
	if target := p.s.Handovers.Confirm(p.handoverDigest, p.s.Context, p.now); target != nil {
		if p.log(EntryHandover, note.HandoverWritten.With(target.Path)); target.CopyTo != "" && !p.site().Diverted(target.CopyTo) {
			p.do(CopyHandover(*target))
		}
	}
}
