// Package goal is a standing objective: how it stands, what holds it, and what it has spent.
package goal

import (
	"cmp"
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/progress"
	"github.com/hookmgr/hookmgr/policy/settings"
	"github.com/hookmgr/hookmgr/policy/turn"
)

const (
	// CloseLimit is how long a turn may run on after its goal's end.
	CloseLimit = 10 * time.Minute
	// silenceLimit is how long a goal with no end runs with no word from the operator.
	silenceLimit = 24 * time.Hour
	// An agent's own goal gets the first of these as its length, and at most the second.
	agentsLength = 8 * time.Hour
	agentsLimit  = 24 * time.Hour
)

// Standing is where a goal is in its life.
type Standing string

// The standings of a goal. One that the operator turns off is removed.
const (
	Active Standing = "active"
	Paused Standing = "paused"
	// Closing has reached a limit, and HandingOver has then been asked for its last handover.
	Closing     Standing = "closing"
	HandingOver Standing = "handing-over"
	Ended       Standing = "ended"
)

// Objective is what the work is for.
type Objective struct {
	Text string `json:"text"`
	// Shift means that the text begins with hookmgr's own, for a shift on the tracker's issues.
	Shift bool `json:"shift,omitempty"`
}

// Goal is a standing objective and the record of work on it. A nil Goal answers every question with no.
type Goal struct {
	Objective Objective `json:"objective"`
	// Previous is the objective that undo brings back.
	Previous *Objective `json:"previous,omitempty"`
	ByAgent  bool       `json:"by_agent,omitempty"`
	Started  time.Time  `json:"started"`
	// InSettings means that the hooks came from a settings file, where their removal can be seen.
	InSettings bool `json:"in_settings,omitempty"`

	// Why and Since say how and when a goal that is not active came to its Standing.
	Standing Standing  `json:"standing"`
	Why      note.Note `json:"why,omitzero"`
	Since    time.Time `json:"since,omitzero"`

	Until *time.Time `json:"until,omitempty"`
	// Endless is `until never`: no end time, and no pause after a day of silence.
	Endless  bool      `json:"endless,omitempty"`
	LastWord time.Time `json:"last_word"`

	Hold     *Hold          `json:"hold,omitempty"`
	LastTry  *time.Time     `json:"last_try,omitempty"`
	Outage   *Outage        `json:"outage,omitempty"`
	Progress Progress       `json:"progress,omitzero"`
	Evidence progress.State `json:"evidence,omitzero"`
	Broken   Broken         `json:"broken,omitzero"`
	Spent    settings.Spent `json:"spent,omitzero"`
	// Contested means that another tool's Stop hook has been seen to keep a turn going.
	Contested bool `json:"contested,omitempty"`
	// Slept is how long the machine had slept in all, at the last look.
	Slept *time.Duration `json:"slept,omitempty"`
	// LastBatches counts the tool batches since the last handover was asked for.
	LastBatches int `json:"last_batches,omitempty"`
	// Briefed is the digest of the brief that the model has in its context.
	Briefed digest.Digest `json:"briefed,omitempty"`
	// Unmet is the output of a done-when command that the agent has yet to see.
	Unmet string `json:"unmet,omitempty"`
}

// New starts a goal. An agent's always has an end.
func New(objective Objective, end *grammar.End, byAgent, inSettings bool, now time.Time) *Goal {
	g := &Goal{Objective: objective, Standing: Active, ByAgent: byAgent, InSettings: inSettings, Started: now, LastWord: now}
	g.LiftHold(now)
	if byAgent && (end == nil || end.Never) {
		end = &grammar.End{At: now.Add(agentsLength)}
	} else if limit := now.Add(agentsLimit); byAgent && end.At.After(limit) {
		end = &grammar.End{At: limit}
	}
	g.SetEnd(end)
	return g
}

// Valid reports whether a stored goal has what decisions take for granted.
func (g *Goal) Valid() bool {
	return g.Objective.Text != "" && g.Is(Active, Paused, Closing, HandingOver, Ended) &&
		(g.Hold == nil || g.Hold.Due != nil || g.HeldFor(note.OperatorsFloor))
}

// Is reports whether the goal has one of the standings.
func (g *Goal) Is(standings ...Standing) bool {
	return g != nil && slices.Contains(standings, g.Standing)
}

// WindsDown reports whether the goal has reached a limit, and has yet to end.
func (g *Goal) WindsDown() bool { return g.Is(Closing, HandingOver) }

// Live reports whether hookmgr is steering the session.
func (g *Goal) Live() bool { return g.Is(Active, Closing, HandingOver) }

// Stands reports whether the goal has yet to end.
func (g *Goal) Stands() bool { return g != nil && g.Standing != Ended }

// Stop gives the goal a standing other than active.
func (g *Goal) Stop(standing Standing, why note.Note, now time.Time) {
	g.Standing, g.Why, g.Since, g.Hold, g.LastBatches = standing, why, now, nil, 0
}

// PauseEnd is when a paused goal goes on by itself, or nil.
func (g *Goal) PauseEnd() *time.Time {
	if !g.Is(Paused) {
		return nil
	}
	return g.Why.Time
}

// Activate makes the goal active and due.
func (g *Goal) Activate(now time.Time) {
	if !g.Is(Active) {
		g.Briefed = 0
	}
	g.Standing, g.Why, g.Since, g.Outage, g.LastWord = Active, note.Note{}, time.Time{}, nil, now
	g.LiftHold(now)
}

// SetEnd sets the end time. A nil end leaves it as it is.
func (g *Goal) SetEnd(end *grammar.End) {
	if end == nil {
		return
	}
	if g.Until, g.Endless = nil, end.Never; !end.Never {
		g.Until = new(end.At)
	}
}

// SetObjective is the operator's, and keeps the old objective for undo.
func (g *Goal) SetObjective(objective Objective) {
	g.Previous, g.Objective, g.Briefed, g.Unmet, g.ByAgent = new(g.Objective), objective, 0, "", false
}

// HearOperator notes a word from the operator.
func (g *Goal) HearOperator(now time.Time) { g.LastWord = now }

// LimitReached returns the end time or budget that the goal has reached, if any. Price is that of a request.
func (g *Goal) LimitReached(budget *settings.Budget, price meter.Money, now time.Time) (why note.Note, reached bool) {
	switch {
	case g.Until != nil && !now.Before(*g.Until):
		return note.EndTime.With().At(*g.Until), true
	case budget.UsedUp(g.Spent, price):
		return note.BudgetSpent.With(budget.Limit.String()), true
	}
	return note.Note{}, false
}

// Bounded reports whether the operator has said how long the goal runs.
func (g *Goal) Bounded(budget *settings.Budget) bool {
	return g.Until != nil || g.Endless || budget != nil
}

// Forgotten reports whether a goal with no bound has run too long with no word from the operator.
func (g *Goal) Forgotten(budget *settings.Budget, now time.Time) bool {
	return g.Is(Active) && !g.Bounded(budget) && now.Sub(g.LastWord) >= silenceLimit
}

// CanHandOver reports whether asking for a last handover is worth a request: the session is there
// and able to answer, and the end has not long gone by.
func (g *Goal) CanHandOver(t *turn.Turn, now time.Time) bool {
	late := g.Until != nil && now.Sub(*g.Until) > CloseLimit && now.Sub(t.Heard) > CloseLimit
	neverRan := t.Phase != turn.Running && t.Cause == ""
	return g.Is(Active) && t.Phase != turn.Exited && !late && !neverRan && !g.Silenced()
}

// Overruns reports whether the goal has taken too long to wind down, or with its budget spent too many requests.
func (g *Goal) Overruns(now time.Time) bool {
	return g.WindsDown() && (clock.Passed(CloseLimit, g.Since, now) || g.Why.Kind == note.BudgetSpent && g.LastBatches > settings.HandoverRequests)
}

// NoteLastBatch counts a batch of the last handover.
func (g *Goal) NoteLastBatch() { g.LastBatches++ }

// Contest notes that another tool's Stop hook has kept a turn going.
func (g *Goal) Contest() { g.Contested = true }

// NoteSleep takes the machine's total of sleep, and returns how long it has slept since the last look.
func (g *Goal) NoteSleep(total time.Duration) (slept time.Duration) {
	if g.Slept != nil && (total-*g.Slept).Abs() < time.Minute {
		return 0
	}
	slept, g.Slept = max(total-*cmp.Or(g.Slept, &total), 0), &total
	return slept
}

// SpendMoney counts money.
func (g *Goal) SpendMoney(amount meter.Money) { g.Spent.Money += amount }

// HaltTime is when whatever still runs after the goal's end, for this reason, is halted.
func (g *Goal) HaltTime(why note.Note, now time.Time) time.Time {
	switch {
	case why.Has(note.BudgetSpent):
		return now
	case g.WindsDown():
		return g.Since.Add(CloseLimit)
	}
	return now.Add(CloseLimit)
}

// SpendTokens counts tokens, while hookmgr steers.
func (g *Goal) SpendTokens(tokens int64) {
	if g.Live() {
		g.Spent.Tokens += tokens
	}
}

// SpendCycle counts a cycle, likewise.
func (g *Goal) SpendCycle() {
	if g.Live() {
		g.Spent.Cycles++
	}
}

// SpentSoFar is nothing where there is no goal.
func (g *Goal) SpentSoFar() settings.Spent {
	if g == nil {
		return settings.Spent{}
	}
	return g.Spent
}

// Brief notes that the model gets the brief with this digest, and reports whether it had another, or none at all.
func (g *Goal) Brief(brief digest.Digest) (changed, lost bool) {
	changed, lost, g.Briefed = brief != g.Briefed, g.Briefed == 0, brief
	return changed, lost
}

// LoseBrief notes that the model may no longer have the brief.
func (g *Goal) LoseBrief() {
	if g != nil {
		g.Briefed = 0
	}
}

// CheckFailed keeps the output of a done-when command for the next arming.
func (g *Goal) CheckFailed(output string) { g.Unmet = output }

// Arm begins a try, and returns the output of a done-when command that goes with it.
func (g *Goal) Arm(now time.Time) (unmet string) {
	unmet, g.Unmet, g.Hold, g.LastTry = g.Unmet, "", nil, &now
	return unmet
}
