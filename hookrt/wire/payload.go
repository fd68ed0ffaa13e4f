// Package wire is the format of a hook call: the payload that the client sends, and the answer that it takes.
package wire

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// MaxPayload is the largest payload that is read.
const MaxPayload = 64 << 20

// ReadPayload reads a payload whole. A large one gets all its room at once, since growing by steps
// would take several times its size.
func ReadPayload(r io.Reader) (string, error) {
	const usual = 256 << 10
	var payload strings.Builder
	_, err := io.CopyN(&payload, r, usual)
	if err == nil {
		payload.Grow(MaxPayload)
		_, err = io.CopyN(&payload, r, MaxPayload+1-usual)
	}
	switch {
	case err == nil:
		return "", errors.New("the hook payload is over the limit of 64 MiB")
	case errors.Is(err, io.EOF):
		return payload.String(), nil
	}
	return "", fmt.Errorf("the hook payload cannot be read: %w", err)
}

// Parse reads a payload. With an error, the hook holds whatever could be told.
func Parse(payload string) (policy.Hook, error) {
	var h policy.Hook
	if strings.TrimSpace(payload) == "" {
		return h, errors.New("the hook payload is empty. `hookmgr hook` is for Claude Code to run, with an event on standard input")
	}
	root := gjson.Parse(payload)
	if !root.IsObject() || !gjson.Valid(payload) {
		return h, fmt.Errorf("the hook payload is not a valid JSON object (%d bytes)", len(payload))
	}
	var tool, prompt, args, newCwd string
	var input gjson.Result
	root.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "hook_event_name":
			h.Name = policy.HookName(value.Str)
		case "session_id":
			h.SessionID = value.Str
		case "session_title":
			h.Title = value.Str
		case "transcript_path":
			h.Transcript = value.Str
		case "cwd":
			h.Cwd = value.Str
		case "new_cwd":
			newCwd = value.Str
		case "model":
			h.Model = value.Str
		case "permission_mode":
			h.Mode = caller.Mode(value.Str)
		case "context_window":
			if size := value.Get("context_window_size").Int(); size > 0 && size < 1<<40 {
				h.Window = &size
			}
		case "stop_hook_active":
			h.Continued = value.Bool()
		case "agent_id":
			h.Agent = value.Str
		case "agent_transcript_path":
			h.AgentTranscript = value.Str
		case "source", "reason", "error", "notification_type":
			h.Reason = value.Str
		case "prompt", "last_assistant_message", "message":
			prompt = value.Str
		case "command_name":
			h.Command = value.Str
		case "command_args":
			args = value.Str
		case "tool_name":
			tool = value.Str
		case "tool_input":
			input = value
		case "permission_suggestions":
			h.Rules = allowRules(value)
		case "tool_calls":
			value.ForEach(func(_, call gjson.Result) bool {
				h.Calls = append(h.Calls, FinishedCall(call))
				return true
			})
		case "background_tasks":
			value.ForEach(func(_, task gjson.Result) bool {
				h.Background = append(h.Background, turn.Task{ID: task.Get("id").Str, What: task.Get("description").Str})
				return true
			})
		case "session_crons":
			value.ForEach(func(_, cron gjson.Result) bool {
				h.Scheduled = append(h.Scheduled, cron.Get("prompt").Str)
				return true
			})
		}
		return true
	})
	if h.Text = prompt; h.Name == policy.UserPromptExpansion {
		h.Text = args
	}
	if newCwd != "" {
		h.Cwd = newCwd
	}
	if tool != "" {
		h.Calls = []turn.Call{callOf(tool, input)}
	}
	switch {
	case h.Name == "":
		return h, errors.New("the hook payload names no event (hook_event_name)")
	case !h.Name.Known():
		return h, fmt.Errorf("hookmgr does not handle the event %.40q. `hookmgr install` brings the hook entries up to date", h.Name)
	case h.SessionID == "":
		return h, errors.New("the hook payload has no session_id, so nothing is recorded")
	}
	return h, nil
}
