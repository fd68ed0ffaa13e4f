package policy

import "time"

// HookFailure is the answer of a hook that could not do its work. The session goes on, but a command
// that was not carried out does not reach the model.
func HookFailure(h Hook, err error) Answer {
	a := Answer{Tell: "hookmgr: " + excerpt(err.Error(), 600)}
	if a.Block = h.Name == UserPromptExpansion && ownCommand(h.Command) != ""; a.Block {
		a.Tell += "\nThe command was not carried out: /" + ownCommand(h.Command) + " " + excerpt(h.Text, 2000)
	}
	return a
}

// FaultEntry is the journal's record of a failure in hookmgr itself.
func FaultEntry(what string, err error, now time.Time) Entry {
	return Entry{At: now, Kind: EntryFault, Text: excerpt(what+": "+err.Error(), 500)}
}

// FaultAlert tells the operator that a failure in hookmgr itself keeps a goal from going on.
func FaultAlert(s *Session, err error, now time.Time) Alert {
	return s.alertOf(TopicFault, excerpt("the goal cannot go on: "+err.Error(), 400), now)
}

func (e CopyFailed) apply(p *pass) {
	p.alert(TopicHandover, e.Cause, "the handover is in the project's .hookmgr folder, but could not be copied: %s", e.Cause)
}
