// Package turn is what the client is doing: its turn, its dialogs, its subagents and its doorbell.
package turn

import (
	"slices"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/progress"
	"github.com/hookmgr/hookmgr/policy/record"
)

const (
	// silentEnd is how long a final answer stands with no hook before the turn counts as over,
	// on a client that does not report its status.
	silentEnd = 50 * time.Second
	// presence is how long after typing the operator counts as watching.
	presence = 30 * time.Minute
	// maxStreak stays under the client's cap of eight continuations with no tool call.
	maxStreak = 7
	// yieldEvery is the longest that a typed command waits if the transcript does not show the queue.
	yieldEvery = 10 * time.Minute
)

// Phase is whether the client is there, and at work. It is empty until a client has called.
type Phase string

// The phases of a client.
const (
	AtRest  Phase = "idle"
	Running Phase = "running"
	Exited  Phase = "exited"
)

// Cause is what set the present cycle going.
type Cause string

// The causes of a cycle.
const (
	ByOperator Cause = "operator"
	ByClient   Cause = "client"
	ByGoal     Cause = "goal"
	ByMail     Cause = "mail"
	// ByPeer is another agent's message by the client's own messaging, or a prompt that the operator scheduled.
	ByPeer Cause = "peer"
	// Unprompted went on although hookmgr let the turn end.
	Unprompted Cause = "unprompted"
)

// Foreign reports whether someone other than the operator or the goal asked for the work.
func (c Cause) Foreign() bool { return c == ByMail || c == ByPeer }

// Stage is how far a turn has come toward its first answer.
type Stage string

// The stages of a turn.
const (
	Woken    Stage = "woken"
	Prompted Stage = "prompted"
	Answered Stage = ""
)

// Exit is the client's reason for leaving.
type Exit string

// The exits that decisions depend on.
const (
	Crashed Exit = ""
	Cleared Exit = "clear"
	// Retired is the supervisor's stop of an idle background session, which it does not report.
	Retired Exit = "retired"
	// Unstarted is for a session whose first client is being launched.
	Unstarted Exit = "unstarted"
	// Moved stands for the reason that the client does not give when a conversation moves to the background.
	Moved Exit = "moved"
)

// ByOperator reports whether the operator left the session.
func (e Exit) ByOperator() bool {
	return slices.Contains([]Exit{"prompt_input_exit", "logout", "resume", Cleared, Moved}, e)
}

// Status is a client's own word for its state. It is empty when the client does not say.
type Status string

// The statuses that decisions depend on.
const (
	StatusIdle    Status = "idle"
	StatusBusy    Status = "busy"
	StatusWaiting Status = "waiting"
)

// Call is one tool call.
type Call struct {
	Tool string
	// Path is the file that the call writes, if it is a file tool.
	Path string
	// Subject is the command, prompt, question or address that the call is about.
	Subject string
	// Input is all of its arguments, as JSON.
	Input string
	// Outcome is set once the call has finished.
	Outcome progress.Call
}

// Unguarded are the tools that change nothing and that no setting denies, for which no PreToolUse hook is started.
var Unguarded = []string{"Read", "Grep", "Glob", "LSP", "ToolSearch", "TodoWrite", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate"}

// MayWrite reports whether the call can change a file.
func (c Call) MayWrite() bool { return !slices.Contains(Unguarded, c.Tool) }

// Schedules reports whether the call sets up a prompt for later.
func (c Call) Schedules() bool { return c.Tool == "CronCreate" || c.Tool == "ScheduleWakeup" }

// Task is a piece of background work.
type Task struct{ ID, What string }

// Turn is the client's side of the session, as hooks and the transcript show it. None of it outlives the client.
type Turn struct {
	Phase Phase `json:"phase"`
	Cause Cause `json:"cause,omitempty"`
	Stage Stage `json:"stage,omitempty"`
	Exit  Exit  `json:"exit,omitempty"`
	// Heard is the last sign of life.
	Heard time.Time `json:"heard"`
	// Began is when the client last left its prompt, and so last ran what was typed ahead.
	Began *time.Time `json:"began,omitempty"`
	// Typed is when the operator last typed a prompt.
	Typed *time.Time `json:"typed,omitempty"`
	// Own means that the operator began the turn, and did not just speak into it.
	Own bool `json:"own,omitempty"`
	// Remark means that the operator began this cycle while they had the floor.
	Remark bool `json:"remark,omitempty"`
	// InBatch holds from a batch's first guarded call to its results.
	InBatch bool `json:"in_batch,omitempty"`
	// Streak counts continuations since the last tool call.
	Streak     int        `json:"streak,omitempty"`
	Background []string   `json:"background,omitempty"`
	Bell       Bell       `json:"bell,omitzero"`
	Dialogs    []Dialog   `json:"dialogs,omitempty"`
	Subagents  []Subagent `json:"subagents,omitempty"`
}

// New is the turn of a client that has just started.
func New(now time.Time) Turn { return Turn{Phase: AtRest, Heard: now} }

// Valid reports whether the phase is a known one.
func (t *Turn) Valid() bool { return slices.Contains([]Phase{AtRest, Running, Exited}, t.Phase) }

// Begin starts a cycle. One that continues a turn has had its first answer.
func (t *Turn) Begin(cause Cause, stage Stage, now time.Time) {
	if t.Phase != Running || t.Stage != Answered {
		t.Stage = stage
	}
	if t.Phase != Running && stage != Answered {
		t.Began, t.Streak = &now, 0
	}
	t.Own = cause == ByOperator && (t.Phase != Running || t.Own)
	if t.Phase, t.Cause, t.Heard = Running, cause, now; cause == ByOperator {
		t.Typed = &now
	} else {
		t.Remark = false
	}
}

// NoteRemark notes whether the operator began the cycle while they had the floor.
func (t *Turn) NoteRemark(remark bool) { t.Remark = remark && t.Cause == ByOperator }

// Sleep leaves out of a silence the time that the machine slept.
func (t *Turn) Sleep(d time.Duration, now time.Time) {
	t.Heard = t.Heard.Add(min(d, max(now.Sub(t.Heard), 0)))
}

// Watched reports whether the operator began the running cycle, and so lately that they are likely to be there.
func (t *Turn) Watched(now time.Time) bool {
	return t.Phase == Running && t.Cause == ByOperator && t.Typed != nil && !clock.Passed(presence, *t.Typed, now)
}

// WatchedFor is how much longer the turn counts as watched.
func (t *Turn) WatchedFor(now time.Time) time.Duration {
	if !t.Watched(now) {
		return 0
	}
	return presence - now.Sub(*t.Typed).Abs()
}

// Reach moves a turn on to a later stage, if it is at the one before.
func (t *Turn) Reach(from, to Stage) {
	if t.Stage == from {
		t.Stage = to
	}
}

// End brings the client back to its prompt.
func (t *Turn) End() {
	t.Phase, t.Stage, t.InBatch = AtRest, Answered, false
	t.CloseDialog("")
}

// Leave notes the client's exit.
func (t *Turn) Leave(exit Exit) { *t = Turn{Phase: Exited, Exit: exit, Heard: t.Heard} }

// Hear notes a sign of life.
func (t *Turn) Hear(at time.Time) { t.Heard = at }

// Quiet reports whether there has been no sign of life for so long.
func (t *Turn) Quiet(d time.Duration, now time.Time) bool { return clock.Passed(d, t.Heard, now) }

// BeginBatch reports whether a call is the first of its batch.
func (t *Turn) BeginBatch() (first bool) {
	first, t.InBatch = !t.InBatch, true
	return first
}

// EndBatch notes that the results of a batch have come.
func (t *Turn) EndBatch() { t.InBatch, t.Streak = false, 0 }

// Continued counts a stop that did not end the turn.
func (t *Turn) Continued() { t.Streak++ }

// Stop ends a cycle, with the client's own list of what goes on by itself.
func (t *Turn) Stop(background []Task, now time.Time) {
	t.End()
	t.Background = nil
	for _, task := range background {
		t.Background = append(t.Background, task.ID)
	}
	// At a stop, every subagent that still runs is in the background.
	if len(background) == 0 {
		t.Dialogs = nil
		t.stopAllSubagents(now)
	}
}

// ReasonToEnd says why a turn should end at this stop although there is more to say, or is "". While
// Stop continues a turn, the client runs no typed command.
func (t *Turn) ReasonToEnd(seen record.Seen, wakeWaiting, script bool, now time.Time) note.Kind {
	switch {
	case seen.Queued > 0:
		return note.TypedAhead
	case wakeWaiting:
		return note.WakeWaiting
	case script:
		// Its input may be closed, and the end of the turn is then the end of the run.
	case t.Streak >= maxStreak:
		return note.ContinuationCap
	case t.Bell.Watched && t.Bell.Ring == nil && (t.Began == nil || clock.Passed(yieldEvery, *t.Began, now)):
		return note.MayBeTypedAhead
	}
	return ""
}

// Uncertain reports whether the client may be doing something other than the hooks have said.
func (t *Turn) Uncertain(now time.Time) bool {
	return (t.Phase == Running || len(t.Subagents) > 0) && t.Quiet(record.Lag, now) || len(t.Dialogs) > 0
}

// EndedUnseen reports whether a turn is over although no hook said so. Its Stop hook may take up to stopTime.
func (t *Turn) EndedUnseen(status Status, seen record.Seen, stopTime time.Duration, now time.Time) bool {
	switch {
	case t.Phase != Running || !t.Quiet(record.Lag, now):
		return false
	case status != "" || len(t.Dialogs) > 0 || !seen.Anchored || len(seen.Open) > 0:
		return status == StatusIdle
	}
	ended := seen.Last == record.EndedWell || seen.Last == record.EndedInError || t.Stage == Woken
	return seen.Last == record.EndedByEsc || ended && t.Quiet(silentEnd+stopTime, now)
}

// BeganAfter reports whether an Esc belongs to the turn before: its record can be later on disk than the
// start of the next. A prompt that comes before the record seems to be typed into the running turn.
func (t *Turn) BeganAfter(esc *time.Time) bool {
	follows := func(at *time.Time) bool { return at != nil && !esc.After(*at) && at.Sub(*esc) < record.Lag }
	return esc != nil && (follows(t.Began) || t.Cause == ByOperator && follows(t.Typed))
}

// Status says what a running client is doing.
func (t *Turn) Status() Status {
	switch {
	case len(t.Dialogs) > 0:
		return StatusWaiting
	case t.Phase == Running:
		return StatusBusy
	}
	return StatusIdle
}
