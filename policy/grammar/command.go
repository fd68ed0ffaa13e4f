// Package grammar reads the words after /manage.
//
// A keyword counts only when the whole line parses as that command. A line
// that misses a command narrowly is an error with a hint. Every other line is
// text, kept word for word.
package grammar

import "time"

// MaxText is the most bytes that a line may hold.
const MaxText = 256 << 10

// Context is what a line's meaning depends on besides its words.
type Context struct {
	Now       time.Time // in the operator's zone
	Managed   bool      // the session already has an objective
	JustEnded bool      // a goal has just ended, so free text starts nothing
	// NamesSession reports whether a word is exactly another session's name. It
	// may be nil. It is costly, so it is asked only when the answer decides.
	NamesSession func(word string) bool
}

func (c Context) names(word string) bool { return c.NamesSession != nil && c.NamesSession(word) }

// End is when something stops: at a moment, or expressly never.
type End struct {
	At    time.Time // meaningless when Never is set
	Never bool
}

// Command is a parsed line: one of the value types in this package.
type Command any

type (
	// Text is the objective of an unmanaged session. In a managed session it
	// is a one-shot instruction, with no End and no Settings.
	Text struct {
		Text     string
		End      *End
		Settings []Command // those listed with End, in the order typed
	}
	// Elsewhere is a whole command for another session. Line is as it was typed.
	Elsewhere struct{ Session, Line string }
	// Status asks how the session stands.
	Status struct{}
	// Help asks for Usage.
	Help struct{}
	// Off ends the goal.
	Off struct{}
	// Pause holds the goal. With a nil Until it lasts until it is lifted.
	Pause struct{ Until *time.Time }
	// Resume goes on after a pause or an interruption.
	Resume struct{}
	// Now arms at once.
	Now struct{}
	// Undo takes the last change back.
	Undo struct{}
	// Set replaces the objective. A nil End says nothing about the end time.
	Set Text
	// Add extends the objective.
	Add struct{ Text string }
	// Until sets the end time.
	Until struct{ End End }
	// Every sets the longest that an idle session goes without a nudge.
	Every struct{ Interval time.Duration }
	// Supervise gives an objective and its limits; nil is "not given".
	Supervise struct {
		Objective string
		End       *End
		Every     *time.Duration
		Settings  []Command // never holds an Every
	}
	// Shift works the tracker's open issues. End is always a moment; a nil
	// Workers is "not given".
	Shift struct {
		End     End
		Screen  bool
		Workers *int
	}
	// ShiftOff ends a shift at the next stop.
	ShiftOff struct{}
	// ShowRules asks for the rules.
	ShowRules struct{}
	// SetRules replaces the rules.
	SetRules struct{ Text string }
	// RulesFrom points the rules at a file. Path is not expanded.
	RulesFrom struct{ Path string }
	// ClearRules removes the rules.
	ClearRules struct{}
	// Hands gives or withholds the screen. A nil End lasts until changed.
	Hands struct {
		On  bool
		End *End
	}
	// Workers caps the subagents that run at once. A nil Max lifts the cap.
	Workers struct{ Max *int }
	// Handover says where to hand over. Path is not expanded. Clear rolls over
	// to a fresh session once the handover is written.
	Handover struct {
		Path  string
		Clear bool
	}
	// HandoverAt sets the warm-up margin before compaction.
	HandoverAt struct{ Tokens int64 }
	// Budget limits tokens, cycles or US cents. With all zero it lifts the limit.
	Budget struct{ Tokens, Cycles, Cents int64 }
	// Reserve leaves a share of the subscription to the operator; 0 leaves none.
	Reserve struct{ Percent int }
	// DoneWhen sets the finish line, verbatim. An empty Command removes it.
	DoneWhen struct{ Command string }
	// Questions says whether the agent's questions wait or are declined.
	Questions struct{ Wait bool }
	// Permissions says whether permission dialogs are denied or wait. With neither they are parked.
	Permissions struct{ Deny, Wait bool }
	// Revive says whether a crashed session is brought back.
	Revive struct{ On bool }
	// Held lists the messages held for the operator.
	Held struct{}
	// Release delivers a held message, or all of them when ID is empty.
	Release struct{ ID string }
	// Drop discards a held message, or all of them when ID is empty.
	Drop struct{ ID string }
)
