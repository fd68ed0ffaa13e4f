package policy

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
)

// The bands below the trigger, and what makes a request come again, in tokens.
const (
	defaultMargin = 50_000
	refreshMargin = 30_000
	urgentMargin  = 15_000
	warmUpGrowth  = 120_000
	staleGrowth   = 10_000
	overdueGrowth = 40_000
	warmUpRepeat  = 30 * time.Minute
)

// Band is how near the context is to the trigger.
type Band int

// The bands, from far to near.
const (
	bandClear Band = iota
	bandWarmUp
	bandRefresh
	bandUrgent
	bandOverdue
)

// Handover is the record of handovers in the present context.
type Handover struct {
	// Band is the nearest band that has been dealt with, and Asked the reading at the last request.
	Band  Band     `json:"band,omitempty"`
	Asked *Reading `json:"asked,omitempty"`
	// Open is the file that was asked for and has not changed yet.
	Open *Target `json:"open,omitempty"`
	// WrittenAt is the reading at which one was last written in this context.
	WrittenAt *int64   `json:"written_at,omitempty"`
	Last      *Written `json:"last,omitempty"`
	// First is the first reading of a session that a rollover began.
	First *int64 `json:"first,omitempty"`
	// Fresh means that one has been written since the last rollover was tried.
	Fresh bool `json:"fresh,omitempty"`
	// Logged is the step of the context curve that the journal has.
	Logged int64 `json:"logged,omitempty"`
}

// Target is where a handover goes.
type Target struct {
	// Path is the file that the agent writes, and Before its digest until then.
	Path   string `json:"path"`
	Before Digest `json:"before,omitempty"`
	// CopyTo is the operator's path, if the agent would meet a dialog there.
	CopyTo string `json:"copy_to,omitempty"`
	// Repo and Anchor name the issue that the agent posts it to.
	Repo   string `json:"repo,omitempty"`
	Anchor string `json:"anchor,omitempty"`
}

// Written is a handover that was seen in its file.
type Written struct {
	Path string    `json:"path"`
	At   time.Time `json:"at"`
}

func bandOf(tokens, trigger, margin int64) Band {
	switch left := trigger - tokens; {
	case left < 0:
		return bandOverdue
	case left <= urgentMargin:
		return bandUrgent
	case left <= min(refreshMargin, margin):
		if margin > refreshMargin {
			return bandRefresh
		}
		return bandWarmUp
	case left <= margin:
		return bandWarmUp
	}
	return bandClear
}

// handoverDue reports whether a reading in the given band calls for a request.
func (h Handover) handoverDue(band Band, now Reading) bool {
	switch {
	case band == bandClear:
		return false
	case h.Asked == nil:
		return true
	case band == bandWarmUp:
		grown := now.Tokens - h.Asked.Tokens
		return grown >= warmUpGrowth || grown > 0 && now.At.Sub(h.Asked.At) >= warmUpRepeat
	case band == bandRefresh:
		return h.Band < bandRefresh && (h.WrittenAt == nil || now.Tokens-*h.WrittenAt >= staleGrowth)
	}
	return h.Band < bandUrgent || band == bandOverdue && now.Tokens-h.Asked.Tokens >= overdueGrowth
}

func (p *pass) askHandover() {
	s, h := p.s, &p.s.Goal.Handover
	p.estimateTrigger()
	if s.Context.Tokens == nil {
		return
	}
	now, trigger := Reading{At: p.now, Tokens: *s.Context.Tokens}, *s.Context.Trigger
	band := bandOf(now.Tokens, trigger, valueOr(s.Options.HandoverMargin, defaultMargin))
	if !h.handoverDue(band, now) {
		return
	}
	h.Band, h.Asked = band, &now
	target := p.openHandover()
	p.log(EntryAsked, "asked for a handover at %s, with compaction expected at %s", clock.Tokens(now.Tokens), clock.Tokens(trigger))
	p.say(handoverText(target, band, trigger-now.Tokens, s.Options.Rollover))
}

func (p *pass) askLastHandover() {
	g := p.s.Goal
	g.Close = &Close{Since: p.now, Asked: true}
	p.log(EntryAsked, "asked for a last handover")
	p.say(lastHandoverText(p.openHandover(), g.Why))
}

// openHandover pins the target. One that is still unwritten stays as it is, also over midnight, as
// long as the agent can reach it.
func (p *pass) openHandover() *Target {
	h := &p.s.Goal.Handover
	if h.Open == nil || p.needsDialog(h.Open.Path) {
		h.Open = p.handoverTarget()
		h.Open.Before = p.facts.FileDigest(h.Open.Path)
	}
	if filepath.Base(filepath.Dir(h.Open.Path)) == ".hookmgr" {
		p.folder()
	}
	return h.Open
}

func (p *pass) handoverTarget() *Target {
	target := &Target{Path: filepath.Join(p.workingTree(), ".hookmgr", "handover-"+ShortID(p.s.ID)+".md")}
	root, wanted := p.s.Goal.Root, ""
	if pattern := p.s.Options.HandoverPath; pattern != "" {
		wanted = p.resolve(expandDate(pattern, p.now), root)
	} else {
		sink, err := p.facts.Sink(root)
		if err != nil {
			p.alert(TopicHandover, err.Error(), "the project's handover sink cannot be read, so it is passed over: %v", err)
		}
		if target.Repo, target.Anchor = sink.Repo, sink.Anchor; sink.Repo == "" && sink.Notes {
			wanted = filepath.Join(root, "Notes", "TODO.md")
		}
	}
	if wanted != "" && p.needsDialog(wanted) {
		target.CopyTo = wanted
	} else if wanted != "" {
		target.Path = wanted
	}
	return target
}

// needsDialog reports whether the client may ask before a write to path under acceptEdits. It protects
// what lies outside the project, and several dot-files and dot-folders inside it.
func (p *pass) needsDialog(path string) bool {
	inside, ok := strings.CutPrefix(p.facts.Real(path), p.facts.Real(p.workingTree())+"/")
	return !ok || strings.Contains("/"+strings.TrimPrefix(inside, ".hookmgr/"), "/.")
}

func expandDate(pattern string, now time.Time) string {
	return strings.NewReplacer(
		"{date}", now.Format("2006-01-02"), "{yyyy}", now.Format("2006"), "{mm}", now.Format("01"), "{dd}", now.Format("02"),
	).Replace(pattern)
}

// rebaseHandover discounts what others wrote to the file between this session's tool calls.
func (p *pass) rebaseHandover() {
	if open := p.s.Goal.Handover.Open; open != nil {
		open.Before = p.facts.FileDigest(open.Path)
	}
}

// confirmHandover takes the file's word for it, not the agent's.
func (p *pass) confirmHandover() {
	h := &p.s.Goal.Handover
	if h.Open == nil {
		return
	}
	if digest := p.facts.FileDigest(h.Open.Path); digest == 0 || digest == h.Open.Before {
		return
	}
	if h.Open.CopyTo != "" {
		p.out.Copy = &Copy{From: h.Open.Path, To: h.Open.CopyTo}
	}
	p.log(EntryHandover, "the handover was written to %s", h.Open.Path)
	h.Fresh = h.Asked != nil
	h.Last, h.WrittenAt, h.Open = &Written{Path: h.Open.Path, At: p.now}, p.s.Context.Tokens, nil
}
