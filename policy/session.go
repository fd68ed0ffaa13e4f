package policy

import (
	"path/filepath"
	"time"
)

// Session is everything hookmgr keeps about one Claude Code session.
type Session struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	// Thread names the journal when it is not the session's own: a goal takes its journal along.
	Thread string `json:"thread,omitempty"`
	Name   string `json:"name,omitempty"`
	// Project is the folder that the client was started in. A cd does not move it.
	Project    string `json:"project,omitempty"`
	Cwd        string `json:"cwd,omitempty"`
	Transcript string `json:"transcript,omitempty"`
	Model      string `json:"model,omitempty"`
	Mode       Mode   `json:"mode,omitempty"`
	// Zone is the operator's TZ, so that what cron says reads in their clock.
	Zone string `json:"zone,omitempty"`
	// Since is when the session entered its present State.
	Since time.Time `json:"since"`

	Client  Client   `json:"client"`
	Turn    Turn     `json:"turn"`
	Bell    Bell     `json:"bell,omitzero"`
	Token   *Token   `json:"token,omitempty"`
	Goal    *Goal    `json:"goal,omitempty"`
	Options Options  `json:"options,omitzero"`
	Mail    Mailbox  `json:"mail,omitzero"`
	Seen    *Seen    `json:"seen,omitempty"`
	Context Context  `json:"context,omitzero"`
	Workers []Worker `json:"workers,omitempty"`
	Dialogs []Dialog `json:"dialogs,omitempty"`
	Notices []Notice `json:"notices,omitempty"`
	// Unshown holds alerts that still have to reach the session's terminal.
	Unshown []string `json:"unshown,omitempty"`
	// Unsent holds alerts until they are known to have left, so that a killed process loses none.
	Unsent []Alert `json:"unsent,omitempty"`
	// Succeeds is set between the launch of this session as a successor and its first answer.
	Succeeds *Ticket `json:"succeeds,omitempty"`
	// Release lasts from the end of a goal to the operator's next prompt.
	Release Release `json:"release,omitempty"`
	// MovedTo is the session that took this one's goal.
	MovedTo string `json:"moved_to,omitempty"`
}

// Release says whether the model has heard that its goal is over.
type Release string

// The stages of a release.
const (
	ReleaseUntold Release = "untold"
	ReleaseTold   Release = "told"
)

// Mode is the client's permission mode. It is empty until a hook reports it.
type Mode string

// The permission modes that decisions depend on.
const (
	ModeDefault     Mode = "default"
	ModePlan        Mode = "plan"
	ModeAcceptEdits Mode = "acceptEdits"
	ModeBypass      Mode = "bypassPermissions"
)

// Process identifies a process. Start tells it from a later one with the same pid.
type Process struct {
	PID   int    `json:"pid"`
	Start string `json:"start,omitempty"`
}

// Wiring is how a hook process is connected to its client. An agent's shell is connected differently.
type Wiring struct {
	// Direct means that the client is the hook's parent.
	Direct bool `json:"direct,omitempty"`
	// Socket means that the payload came through a socket.
	Socket bool `json:"socket,omitempty"`
}

// Client is the Claude Code process that runs a session.
type Client struct {
	Process Process `json:"process"`
	Wiring  Wiring  `json:"wiring,omitzero"`
	// Headless is `claude -p`, which exits when a turn ends.
	Headless bool `json:"headless,omitempty"`
	// PluginDir is set when the hooks are the plugin's.
	PluginDir string `json:"plugin_dir,omitempty"`
	ConfigDir string `json:"config_dir,omitempty"`
	// CompactWindow and CompactPercent are the environment's overrides, where it has them.
	CompactWindow  *int64 `json:"compact_window,omitempty"`
	CompactPercent *int64 `json:"compact_percent,omitempty"`
}

// Phase is what the client is doing.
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
)

// Stage is how far a turn has come toward its first answer.
type Stage string

// The stages of a turn. One that has had an answer has none.
const (
	Woken    Stage = "woken"
	Prompted Stage = "prompted"
)

// Turn is the client's side of the session, as hooks and the transcript show it.
type Turn struct {
	Phase Phase `json:"phase"`
	Cause Cause `json:"cause,omitempty"`
	Stage Stage `json:"stage,omitempty"`
	// Heard is the last sign of life.
	Heard time.Time `json:"heard"`
	// Began is when the client last left its prompt, and so last ran what was typed ahead.
	Began *time.Time `json:"began,omitempty"`
	// InBatch holds from a batch's first tool call to its results.
	InBatch bool `json:"in_batch,omitempty"`
	// Streak counts continuations since the last tool call.
	Streak     int      `json:"streak,omitempty"`
	Background []string `json:"background,omitempty"`
	// Scheduled has the digests of prompts that the agent scheduled, which look typed when they fire.
	Scheduled []Digest `json:"scheduled,omitempty"`
	// Exit is the client's reason for leaving. It is empty after a crash.
	Exit string `json:"exit,omitempty"`
}

// Bell is the state of the session's doorbell.
type Bell struct {
	Watched bool `json:"watched,omitempty"`
	// Since is when the session began to watch, until it has answered a ring.
	Since *time.Time `json:"since,omitempty"`
	// Ring is set while a ring is unanswered.
	Ring *Ring `json:"ring,omitempty"`
}

// Ring is an unanswered ring and its latest repeat.
type Ring struct {
	First time.Time `json:"first"`
	Last  time.Time `json:"last"`
}

// Journal names the journal that the session writes to.
func (s *Session) Journal() string {
	if s.Thread != "" {
		return s.Thread
	}
	return s.ID
}

// Label is what the session is called in messages.
func (s *Session) Label() string {
	if s.Name != "" {
		return s.Name
	}
	return filepath.Base(s.Project)
}

// Handle is the label with the id's prefix, which tells any two sessions apart.
func (s *Session) Handle() string { return excerpt(s.Label(), 60) + " (#" + ShortID(s.ID) + ")" }

// root is where relative paths start.
func (s *Session) root() string {
	if s.Goal != nil {
		return s.Goal.Root
	}
	return s.Project
}

// Plain reports whether the session holds nothing that anyone would miss.
func (s *Session) Plain() bool {
	return s.Goal == nil && s.Options == Options{} && len(s.Mail.Items) == 0 && len(s.Mail.Outgoing) == 0
}

// ShortID is the part of a session id that people read and type.
func ShortID(id string) string { return id[:min(len(id), 8)] }
