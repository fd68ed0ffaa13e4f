package goal

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/progress"
	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/turn"
)

const (
	// maxStrikes is how many cycles in a row may make no progress before the back-off.
	maxStrikes = 3
	// longestStrike is a count of strikes whose wait is past any `every`.
	longestStrike = maxStrikes + 9
	// maxCheckIns is how many check-ins on subagents may do nothing new before the operator hears of it.
	maxCheckIns = 2
	// longestDoubling ends the doubling of the wait between check-ins on a finished goal.
	longestDoubling = 5
)

// Progress is how the latest cycles went.
type Progress struct {
	// Since is the last progress, or the operator's last word.
	Since   time.Time `json:"since,omitzero"`
	Strikes int       `json:"strikes,omitempty"`
	// Waits counts the cycles in a row that only waited for subagents.
	Waits int `json:"waits,omitempty"`
	// Claim is the agent's word that the objective is met.
	Claim *Claim `json:"claim,omitempty"`
}

// Claim is the summary of a DONE line, and how many cycles since have left it standing.
type Claim struct {
	Summary string `json:"summary"`
	Stood   int    `json:"stood,omitempty"`
}

// Cycle is one that has ended.
type Cycle struct {
	Cause       turn.Cause
	LastMessage string
	// Content is the working tree's, or 0 if it is unknown.
	Content digest.Digest
	// Subagents says what those that still run are doing, if any do.
	Subagents string
	// Unseen means that its end came with no hook, so that its length is unknown.
	Unseen bool
	// Checked means that a done-when command decides whether the objective is met.
	Checked bool
}

// Stuck reports whether the latest cycles have made no progress.
func (g *Goal) Stuck() bool { return g != nil && g.Progress.Strikes+g.Progress.Waits > 0 }

// Finished reports whether the agent's claim has been checked, and stands.
func (g *Goal) Finished() bool {
	return g != nil && g.Progress.Claim != nil && g.Progress.Claim.Stood > 0
}

// Judge decides from a cycle whether the goal is armed now or held. An alert with no key adds nothing to one that stands.
func (g *Goal) Judge(c Cycle, every time.Duration, now time.Time) Outcome {
	seen, claim := g.Evidence.EndCycle(c.Content), g.Progress.Claim
	word, text := ClosingLine(c.LastMessage)
	done := word == Done && !c.Checked
	switch unasked := c.Cause != turn.ByGoal && c.Cause != turn.ByOperator; {
	case word == Blocked:
		g.Progress.Strikes, g.Progress.Claim = longestStrike, nil
		return g.hold(note.AgentBlocked.With(text), every, now).alert("blocked "+text, note.BlockedAlert.With(text).At(now.Add(every)))
	case unasked && !seen.NewContent && g.HeldFor(note.Finished):
		return Outcome{}
	case claim != nil && !seen.NewContent && !unasked && (done && text == claim.Summary || (done || claim.Stood > 0) && !seen.Progress()):
		return g.finish(cmp.Or(text, claim.Summary), every, now)
	case seen.Progress():
		g.LiftHold(now)
	case c.Cause == turn.ByMail, unasked && (g.HeldFor(note.NoProgress, note.AgentBlocked) || g.HeldFor(note.BackgroundWork) && c.Subagents != ""):
		// Answering a message is neither progress nor the lack of it, and a turn that the client began does not put the next try off.
		return Outcome{}
	case c.Subagents != "":
		return g.awaitSubagents(c.Subagents, every, now)
	case !done && !c.Unseen && c.Cause == turn.ByGoal && g.polls(seen.Batches, every, now):
		g.Progress.Strikes = 0
	default:
		defer g.noteClaim(done, text)
		return g.backOff(seen.Failure, every, now)
	}
	g.noteClaim(done, text)
	return Outcome{}
}

func (g *Goal) noteClaim(done bool, summary string) {
	if g.Progress.Claim = nil; done {
		g.Progress.Claim = &Claim{Summary: summary}
	}
}

// polls reports whether the cycle's calls were so far apart that it was waiting for something, and has not done so for too long.
func (g *Goal) polls(batches int, every time.Duration, now time.Time) bool {
	return batches > 0 && g.Progress.Strikes < maxStrikes && g.LastTry != nil && now.Sub(*g.LastTry)/time.Duration(batches) >= progress.WaitGap && !clock.Passed(every, g.Progress.Since, now)
}

func (g *Goal) finish(summary string, every time.Duration, now time.Time) Outcome {
	stood := g.Progress.Claim.Stood
	g.Progress = Progress{Since: now, Claim: &Claim{Summary: summary, Stood: stood + 1}}
	held := g.hold(note.Finished.With(summary), every<<min(stood, longestDoubling), now)
	if stood > 0 {
		return held
	}
	return held.alert("finished", note.FinishedAlert.With(summary))
}

func (g *Goal) awaitSubagents(what string, every time.Duration, now time.Time) Outcome {
	held := g.hold(note.BackgroundWork.With(what), every, now)
	if g.Progress.Waits++; g.Progress.Waits <= maxCheckIns {
		return held
	}
	return held.alert("", note.CheckInsAlert.With(what).Of(maxCheckIns))
}

func (g *Goal) backOff(failure string, every time.Duration, now time.Time) Outcome {
	g.Hold, g.Progress.Strikes = nil, min(g.Progress.Strikes+1, longestStrike)
	if g.Progress.Strikes < maxStrikes {
		return Outcome{}
	}
	wait := min(time.Minute<<(g.Progress.Strikes-maxStrikes), every)
	return g.hold(note.NoProgress.With(), wait, now).alert("", note.NoProgressAlert.With(failure).Of(maxStrikes).For(wait))
}

// Brake backs off from a loop that was halted inside a turn. Only progress in a whole cycle shortens the wait again.
func (g *Goal) Brake(content digest.Digest, every time.Duration, now time.Time) Outcome {
	seen := g.Evidence.EndCycle(content)
	if seen.NewContent {
		g.LiftHold(now)
	}
	g.Progress.Strikes, g.Progress.Claim = max(g.Progress.Strikes, maxStrikes-1), nil
	held := g.backOff("", every, now)
	return held.alert("", note.LoopAlert.With(seen.Failure).For(held.Held.Due.Sub(now)))
}

// BlockedOn returns what a message's closing line says that the agent needs, if it says that it is blocked.
func BlockedOn(message string) string {
	if word, text := ClosingLine(message); word == Blocked {
		return text
	}
	return ""
}

// Word begins a closing line.
type Word string

// The words. The last is for a shift's workers.
const (
	Done       Word = "DONE"
	Blocked    Word = "BLOCKED"
	TestsFirst Word = "TESTS-FIRST"
)

// ClosingLine reads a last line such as "DONE: …", with or without emphasis. The last item of a list is not one.
func ClosingLine(message string) (word Word, text string) {
	lines := strings.Split(strings.TrimRight(message, " \t\r\n"), "\n")
	last, before := lines[len(lines)-1], ""
	for _, line := range lines[:len(lines)-1] {
		// An item may wrap, and have a blank line after it.
		if listItem(line) || strings.TrimSpace(line) != "" && !strings.HasPrefix(line, " ") {
			before = line
		}
	}
	lead, text, _ := strings.Cut(strings.TrimLeft(last, " \t*_#-`"), ":")
	word, text = Word(strings.TrimRight(lead, "*_`")), redact.Line(strings.Trim(text, " \t*_`."), 200)
	nothing := slices.Contains([]string{"none", "nothing", "no", "n/a", "-", "0"}, strings.ToLower(strings.Trim(text, "()")))
	if word != Blocked && word != Done && word != TestsFirst || !strings.Contains(last, ":") || nothing || listItem(last) && listItem(before) {
		return "", ""
	}
	return word, cmp.Or(text, "it gave no details")
}

func listItem(line string) bool {
	line = strings.TrimLeft(line, " \t")
	return strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ")
}
