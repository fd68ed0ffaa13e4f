package policy

import (
	"time"

	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/config"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/handover"
	"github.com/hookmgr/hookmgr/policy/launch"
	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/shift"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// Facts answers the policy's questions about the world. Nothing here changes anything, and a question
// is asked only when its answer matters, which keeps the usual pass short.
type Facts interface {
	// Transcript is a record.Reader.
	Transcript(path string, from *record.Cursor, each func(record.Record)) record.Scan

	// Identify returns the process that has this pid now.
	Identify(pid int) caller.Process
	Alive(caller.Process) bool
	// Sees reports whether Alive can tell of a client. From another process namespace it cannot.
	Sees(caller.Client) bool
	// Nested reports whether the calling hook's client was started by another client.
	Nested(caller.Process) bool
	// Registered looks up a client whose hooks have called.
	Registered(caller.Process) (caller.Link, bool)
	// Activity is the client's own name and status for a session, where it gives them.
	Activity(*Session) (name string, status turn.Status)
	// Arguments is the command line of a client, or nil if it cannot be seen.
	Arguments(caller.Client) []string
	Settings(*Session) caller.Settings
	// Compacting is what the client's files say of compaction, for the session's model.
	Compacting(*Session) handover.Compacting
	// Recipe is what it takes to start the session's client again from cron.
	Recipe(*Session) (launch.Recipe, error)

	// OthersLive reports whether any other session is running.
	OthersLive(*Session) bool
	// IDs lists the sessions, and Peek reads a copy of one, or gives nil.
	IDs() []string
	Peek(id string) *Session
	// Shifts lists the shifts, the latest first. Shift reads one with what its workers have spent, or gives nil.
	Shifts() []*shift.Shift
	Shift(id string) *shift.Shift
	// Settled reports whether a message already has its final receipt.
	Settled(id string) bool
	Config() (config.Config, error)
	LastTick() *time.Time
	// Compactions lists the sizes at which the project's latest automatic compactions came.
	Compactions(project string, window int64) []int64

	// EarlierCompaction is the size at the last one in the project's transcripts, or nil. It is slow.
	EarlierCompaction(*Session) *int64
	// Reading is what a session's status line has been told, or nil.
	Reading(id string) *meter.Reading
	// Slept is how long the machine has slept since it started.
	Slept() time.Duration

	Own() place.Own
	// Locate says where a session works that was started in one folder and is now in another.
	Locate(project, cwd string) place.Place
	// Command is what runs hookmgr from the agent's shell.
	Command() string
	// Tracker names the project's issue tracker and its command, or is "".
	Tracker(project string) string
	// UncommittedInstall is the settings file that the hooks come from, if git would clean it away, or "".
	UncommittedInstall(*Session) string
	// Sink is where the project wants its handovers.
	Sink(project string) (handover.Sink, error)
	// Real resolves the links in a path that need not exist.
	Real(path string) string
	ReadText(path string, limit int) (string, error)
	// FileDigest is a handover.FileDigest.
	FileDigest(path string) digest.Digest
	Writable(path string) error

	Zone(name string) *time.Location
	// NewID returns eight random hexadecimal digits.
	NewID() string
}
