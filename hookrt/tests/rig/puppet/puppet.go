// Package puppet plays a client by hand, for tests and benchmarks of hookmgr's own processes that need
// more sessions, or more exact faults, than the real client gives. What it shows is a fact about
// hookmgr, never about the client.
package puppet

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/tidwall/sjson"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/statefile"
)

// Session is a session whose client is a process that only sleeps.
type Session struct {
	ID, Dir, Transcript string
	// Cwd is where the agent is now. It begins as Dir.
	Cwd string
	// Client ends the session with Kill.
	Client *rig.Job

	w *rig.World
}

// Start starts a session in dir, and sends its SessionStart.
func Start(w *rig.World, dir string) *Session {
	s := New(w, dir)
	s.Hook("SessionStart", `{"source":"startup"}`).Must()
	return s
}

// New starts a session in dir that has sent no hook yet.
func New(w *rig.World, dir string) *Session {
	var id [16]byte
	_, _ = rand.Read(id[:])
	s := &Session{w: w, Dir: dir, Cwd: dir, ID: fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])}
	s.Transcript = filepath.Join(w.Home, ".claude", "projects", "puppets", s.ID+".jsonl")
	w.WriteFile(s.Transcript, "")
	s.Client = w.Command(dir, "sleep", "86400").Start()
	return s
}

// Env is what the client adds to the environment of its hooks and of the agent's shell.
func (s *Session) Env() []string {
	return []string{
		"CLAUDE_PID=" + strconv.Itoa(s.Client.Pid()), "CLAUDE_CODE_SESSION_ID=" + s.ID,
		"CLAUDE_CODE_CHILD_SESSION=1", "CLAUDE_PROJECT_DIR=" + s.Dir,
	}
}

// Payload makes a JSON object, such as a recorded payload, into this session's event.
func (s *Session) Payload(event, object string) string {
	for _, field := range [][2]string{{"hook_event_name", event}, {"session_id", s.ID}, {"cwd", s.Cwd}, {"transcript_path", s.Transcript}} {
		var err error
		if object, err = sjson.Set(object, field[0], field[1]); err != nil {
			s.w.Fatalf("payload: %v", err)
		}
	}
	return object
}

// Hook prepares a call of `hookmgr hook`, with any further arguments such as --wake.
func (s *Session) Hook(event, object string, args ...string) *rig.Cmd {
	return s.w.HookmgrCmd(s.Dir, append([]string{"hook"}, args...)...).Env(s.Env()...).Stdin(s.Payload(event, object))
}

// Type sends the two hooks of a typed slash command, and returns the answer to the second.
func (s *Session) Type(command, args string) string {
	s.Hook("UserPromptSubmit", fmt.Sprintf(`{"prompt":%s}`, Quote("/"+command+" "+args))).Must()
	return s.Hook("UserPromptExpansion", fmt.Sprintf(`{"command_name":%s,"command_args":%s}`, Quote(command), Quote(args))).Must()
}

// Work sends the PostToolBatch of calls that were never made before, which count as progress, and returns the answer.
func (s *Session) Work() string {
	call := func() string {
		return fmt.Sprintf(`{"tool_name":"Bash","tool_input":{"command":"make %s"}}`, rand.Text())
	}
	return s.Hook("PostToolBatch", fmt.Sprintf(`{"tool_calls":[%s,%s,%s]}`, call(), call(), call())).Must()
}

// State reads the session as it is stored, and fails if it cannot be read whole.
func (s *Session) State() *policy.Session {
	file, err := statefile.Store{Dir: s.w.StateDir()}.Peek(s.ID)
	if err != nil {
		s.w.Fatalf("state of %s: %v", s.ID, err)
	}
	return file.Session
}

// StatePath is the session's state file.
func (s *Session) StatePath() string { return filepath.Join(s.w.StateDir(), "sessions", s.ID+".json") }

// Append adds lines to the transcript.
func (s *Session) Append(lines ...string) {
	f, err := os.OpenFile(s.Transcript, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	for i := 0; err == nil && i < len(lines); i++ {
		_, err = f.WriteString(lines[i] + "\n")
	}
	if err == nil {
		err = f.Close()
	}
	if err != nil {
		s.w.Fatalf("transcript: %v", err)
	}
}

// Quote makes text a JSON string.
func Quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}
