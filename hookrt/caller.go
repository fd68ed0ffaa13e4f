package hookrt

import (
	"os"

	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/statefile"
)

// childMarker is set by the client alone, in what it starts. CLAUDECODE will not do: IDEs set it in
// the operator's own terminals.
const childMarker = "CLAUDE_CODE_CHILD_SESSION"

// Caller says who runs this command, and from which session if any. The operator is a process that is
// neither marked as a client's child nor below a known client.
func (r *Runtime) Caller() (caller.Actor, *policy.Session) {
	id, below := r.clientAbove(caller.Process{})
	if !below && os.Getenv(childMarker) == "" {
		return caller.Actor{Operator: true}, nil
	}
	if !below {
		id = os.Getenv("CLAUDE_CODE_SESSION_ID")
	}
	s, err := r.Load(id)
	if err != nil {
		return caller.Actor{}, nil
	}
	actor := s.Agent()
	// A permission mode opens doors, so it counts only where the process tree vouches for it.
	if !below {
		actor.Mode = ""
	}
	return actor, s
}

// clientAbove returns the session of the nearest known client among this process's ancestors, other than except.
func (r *Runtime) clientAbove(except caller.Process) (session string, found bool) {
	for process := range proc.Ancestors {
		if link, known := r.Store.Client(process); known && process != except {
			return link.Session, true
		}
	}
	return "", false
}

// RequireOperator refuses an agent. How says what the operator can do instead.
func (r *Runtime) RequireOperator(how string) error {
	if by, _ := r.Caller(); !by.Operator {
		err := wording.Voice{}.Error(note.OperatorOnly.Because(note.Verbatim.With(how)))
		r.pass().fault(nil, by.String(), err)
		return err
	}
	return nil
}

// Load reads a session as it is stored.
func (r *Runtime) Load(id string) (*policy.Session, error) {
	if !statefile.ValidID(id) {
		return nil, statefile.ErrUnknown
	}
	if file, err := r.Store.Peek(id); err == nil {
		return file.Session, nil
	}
	// A pass waits for the writer, and deals with damage.
	res, err := r.pass().Apply(id, policy.Look{})
	return res.Session, err
}
