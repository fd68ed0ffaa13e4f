package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"
)

// A Session is an interactive client, with the operator's keyboard and screen.
type Session struct {
	Dir string
	API *API

	*child
	terminal *terminal
	id       string
}

// A ClientOption shapes one start of the client.
type ClientOption func(*launch)

type launch struct {
	args, env []string
	api       *API
}

// Args adds to the client's command line.
func Args(args ...string) ClientOption { return func(l *launch) { l.args = append(l.args, args...) } }

// Env adds NAME=value pairs to the client's environment.
func Env(pairs ...string) ClientOption { return func(l *launch) { l.env = append(l.env, pairs...) } }

// Via points the client at an API other than the world's.
func Via(api *API) ClientOption { return func(l *launch) { l.api = api } }

// Bypass starts the client in the bypassPermissions mode.
func Bypass() ClientOption { return Args("--permission-mode", "bypassPermissions") }

// Resume continues the session with this id.
func Resume(id string) ClientOption { return Args("--resume", id) }

// CompactWindow has the client compact by itself about 33,000 tokens below
// this size, which is at least 100,000. See [Reply.Using].
func CompactWindow(tokens int) ClientOption {
	return Env("CLAUDE_CODE_AUTO_COMPACT_WINDOW=" + strconv.Itoa(tokens))
}

func (w *World) claude(dir string, opts []ClientOption) (*Cmd, *API) {
	l := launch{api: w.API}
	for _, opt := range opts {
		opt(&l)
	}
	return w.Command(dir, "claude", l.args...).Env("ANTHROPIC_BASE_URL=" + l.api.URL).Env(l.env...), l.api
}

// Print prepares `claude -p prompt` in dir.
func (w *World) Print(dir, prompt string, opts ...ClientOption) *Cmd {
	cmd, _ := w.claude(dir, append([]ClientOption{Args("-p", prompt)}, opts...))
	return cmd
}

// Open starts an interactive client in dir and waits until it takes input.
func (w *World) Open(dir string, opts ...ClientOption) *Session {
	w.t.Helper()
	cmd, api := w.claude(dir, opts)
	terminal, err := startInTerminal(cmd.cmd)
	w.must(err)
	s := &Session{Dir: dir, API: api, child: w.watch(cmd.cmd), terminal: terminal}
	w.mu.Lock()
	w.sessions = append(w.sessions, s)
	w.mu.Unlock()

	s.await("the client to start", func() bool {
		_, ready := s.inputBox()
		return ready && s.ID() != ""
	})
	return s
}

// await is Eventually, but gives up as soon as the client is gone.
func (s *Session) await(what string, cond func() bool) {
	s.w.t.Helper()
	s.w.Eventually(what, func() bool {
		s.w.t.Helper()
		select {
		case <-s.terminal.drained:
			if !cond() {
				s.w.Fatalf("the client ended while the rig was waiting for %s", what)
			}
			return true
		default:
			return cond()
		}
	})
}

// registered reads one field of what the client publishes about its process.
func (s *Session) registered(field string) string {
	entry, _ := os.ReadFile(filepath.Join(s.w.configDir(), "sessions", strconv.Itoa(s.Pid())+".json")) // gone after an exit
	return gjson.GetBytes(entry, field).Str
}

// ID is the session's id, which /clear changes. After the end it is the last one seen.
func (s *Session) ID() string {
	if id := s.registered("sessionId"); id != "" {
		s.id = id
	}
	return s.id
}

// Status is the client's own word for what it does: "busy", "idle",
// "waiting" for a dialog, or "shell" when idle beside a background command.
func (s *Session) Status() string { return s.registered("status") }

// WaitStatus waits for that word. A client is still "idle" just after a
// submit, so wait for the turn's request or its text first.
func (s *Session) WaitStatus(status string) {
	s.w.t.Helper()
	s.await("the client to be "+status, func() bool { return s.Status() == status })
}

// Transcript waits until the session has a transcript, and returns its path.
func (s *Session) Transcript() string {
	s.w.t.Helper()
	var path string
	s.await("a transcript", func() bool {
		projects := filepath.Join(s.w.configDir(), "projects")
		entries, _ := os.ReadDir(projects) // missing before the first prompt
		return slices.ContainsFunc(entries, func(project os.DirEntry) bool {
			path = filepath.Join(projects, project.Name(), s.ID()+".jsonl")
			_, err := os.Stat(path)
			return err == nil
		})
	})
	return path
}

// WaitTranscript waits until the transcript, which lags behind the screen, contains text.
func (s *Session) WaitTranscript(text string) {
	s.w.t.Helper()
	path := s.Transcript()
	s.await(fmt.Sprintf("%q in the transcript", text), func() bool { return strings.Contains(s.w.ReadFile(path), text) })
}

// Exit leaves the client with /exit, agrees to stop any background work, and waits for the end.
func (s *Session) Exit() {
	s.w.t.Helper()
	s.ID()
	s.w.ownDescendants()
	s.Submit("/exit")
	s.w.Eventually("the client to exit", func() bool {
		if strings.Contains(s.Screen(), "❯ 1. Exit") {
			// A dialog may ignore a key that comes too early, and the client may be gone already.
			_, _ = s.terminal.pty.WriteString(string(Enter))
		}
		return !s.Running()
	})
}

// HangUp closes the terminal, as closing its window does, and waits for the client to end.
func (s *Session) HangUp() {
	s.w.t.Helper()
	s.ID()
	s.w.ownDescendants()
	s.w.must(s.terminal.pty.Close())
	// A read that is under way keeps the descriptor open, so the signal is not left to the kernel.
	s.Signal(syscall.SIGHUP)
	s.w.Eventually("the client to end", func() bool { return !s.Running() })
}
