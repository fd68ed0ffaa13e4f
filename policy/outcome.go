package policy

import (
	"time"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/config"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/handover"
	"github.com/hookmgr/hookmgr/policy/launch"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/settings"
)

// Outcome is what a pass decided, beyond the changes to the session itself.
type Outcome struct {
	Answer Answer
	// Tell is for the operator, and Notify for the terminal's own notification.
	Tell, Notify []note.Note
	// Err is the refusal of a command or a message.
	Err  error
	Save Save
	// Receipt is the id of the receipt that the event opened.
	Receipt string
	Effects []Effect
}

// Answer is what the client is to do.
type Answer struct {
	// Say is for the model. At a stop it continues the turn; from a wake entry it starts one.
	Say string
	// Block ends a prompt with no model call.
	Block bool
	// Deny refuses a tool call or a dialog, with the reason for the model.
	Deny string
	// Allow grants a request for permission on the operator's approval, or the call of the check that they gave a shift.
	Allow bool
	// Ask leaves a tool call to the operator.
	Ask bool
	// Halt ends a running turn.
	Halt bool
	// Watch registers the doorbell.
	Watch bool
}

// Save is how the session is to be stored. Each way takes precedence over those before it.
type Save int

// The ways to store a session.
const (
	Usual Save = iota
	// Backup has the copy that is kept against damage follow.
	Backup
	// Durable also has the session on disk before anyone is answered.
	Durable
	// Forget removes its files.
	Forget
)

// Effect is something to do outside the session's state.
type Effect interface{ effect() }

// These come before the commit, since the state relies on them.
type (
	// SetRules changes the rules for all sessions.
	SetRules config.Rules
	// StoreReceipt keeps a final receipt.
	StoreReceipt mail.Receipt
	// MakeFolder makes a working tree's place.Folder, when the agent is about to need it.
	MakeFolder struct{ Tree string }
	// WriteBrief puts a text that is too long for the client in that folder.
	WriteBrief struct{ Tree, Name, Text string }
)

// These follow the commit, under the lock.
type (
	// RegisterClient records that the session has a new client process.
	RegisterClient struct{}
	// LearnCompaction records an automatic compaction.
	LearnCompaction handover.Compaction
	// Log adds to the journal.
	Log struct {
		Kind  EntryKind
		Note  note.Note
		Spent settings.Spent
		// Asleep dates the entry back to the start of a sleep of that length.
		Asleep time.Duration
	}
)

// These come before the answer, with no lock held.
type (
	// Gather gets slow facts. Nothing has been decided: the hook comes again with its Evidence.
	Gather struct {
		// Check is the done-when command, if any, to run in Dir.
		Check, Dir string
		// Checkout is the working tree, if any, whose content is wanted without the files Aside.
		Checkout string
		Aside    []string
		// Reading asks for a wait until the status line has run.
		Reading bool
	}
	// Steer is a typed command for another session, which is still to be found.
	Steer struct {
		Target string
		Order  Order
	}
	// Relay is a typed verdict on a request, whose session is still to be found.
	Relay struct {
		grammar.Verdict
		Order Order
	}
	// HoldCall keeps the hook from answering. It looks again, by Await, until the request has its answer.
	HoldCall struct{ ID string }
	// Send is a typed /send or /ask, whose target is still to be found.
	Send struct {
		Target  string
		Message mail.Message
	}
)

// These follow the answer.
type (
	// Ring rings the doorbell, after a wait for a client that has only just started.
	Ring struct{ After time.Duration }
	// SendAlert alerts the operator.
	SendAlert alert.Alert
	// CopyHandover appends a written handover to a place that the agent cannot write to without a dialog.
	CopyHandover handover.Target
	// Launch starts a background client.
	Launch launch.Order
	// PostReply takes the outcome of a typed /ask back to its asker.
	PostReply mail.Reply
)

func (SetRules) effect()        {}
func (StoreReceipt) effect()    {}
func (MakeFolder) effect()      {}
func (WriteBrief) effect()      {}
func (RegisterClient) effect()  {}
func (LearnCompaction) effect() {}
func (Log) effect()             {}
func (Gather) effect()          {}
func (Steer) effect()           {}
func (Relay) effect()           {}
func (HoldCall) effect()        {}
func (Send) effect()            {}
func (Ring) effect()            {}
func (SendAlert) effect()       {}
func (CopyHandover) effect()    {}
func (Launch) effect()          {}
func (PostReply) effect()       {}

// EffectsOf returns the effects of one type, in order.
func EffectsOf[E Effect](out Outcome) (found []E) {
	for _, effect := range out.Effects {
		if e, ok := effect.(E); ok {
			found = append(found, e)
		}
	}
	return found
}

func (d Done) apply(p *pass) {
	switch e := d.Effect.(type) {
	case SendAlert:
		p.s.Alerts.Sent(alert.Alert(e))
	case PostReply:
		p.s.Mail.Posted(e.ID)
	case CopyHandover:
		p.alert(alert.Handover, d.Err.Error(), note.CopyAlert.With(d.Err.Error()))
	case Launch:
		p.launchFailed(d.Err.Error(), note.From(d.Err))
		p.ringIfWanted()
	}
}
