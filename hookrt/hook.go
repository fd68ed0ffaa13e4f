package hookrt

import (
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/hookmgr/hookmgr/hookrt/client"
	"github.com/hookmgr/hookmgr/hookrt/notify"
	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/hookrt/wire"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/handover"
	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/shift"
)

// wakeStatus is the exit status by which a wake entry starts a turn. On other entries it would block the session.
const wakeStatus = 2

// Hook answers one call from the client, and returns the exit status.
func Hook(wake bool) (status int) {
	// A fault that cannot be recovered from then ends the process by a signal, and not with status 2.
	debug.SetTraceback("crash")
	// A client that has stopped listening must not end the process before its rings and alerts.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	r, err := Open()
	if err != nil {
		r = nil
	}
	var hook policy.Hook
	var res Result
	answered := false
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
		if err != nil {
			r.hookFailed(hook, res.Session, err, !answered)
		}
	}()

	payload, readErr := wire.ReadPayload(os.Stdin)
	hook, parseErr := wire.Parse(payload)
	hook.Wake = wake
	for _, cause := range [...]error{readErr, parseErr, err} {
		if err = cause; err != nil {
			return 0
		}
	}
	r.describeCaller(&hook)
	if hook.From.PluginDir != "" && (os.Getenv(client.OwnHooksVariable) != "" || client.LoadSettings(hook.From.ConfigDir, hook.Project).HasHookmgr) {
		// The entries in the settings answer, so that the plugin's do not answer a second time.
		return 0
	}
	if res, err = r.pass().Commit(hook.SessionID, hook); err != nil {
		return 0
	}
	if res.Err != nil {
		complain("hookmgr: " + res.Err.Error())
		return 0
	}
	if res, err = r.holdCall(hook, res); err != nil {
		return 0
	}
	for _, effect := range res.Effects {
		switch e := effect.(type) {
		case policy.Send:
			res.Answer.Tell = strings.TrimSpace(res.Answer.Tell + "\n" + r.sendTyped(res.Session, e))
		case policy.Steer:
			res.Answer.Tell = strings.TrimSpace(res.Answer.Tell + "\n" + r.steerTyped(e))
		case policy.StartShift:
			res.Answer.Tell = r.startTyped(shift.Request(e))
		case policy.Relay:
			res.Answer.Tell = strings.TrimSpace(res.Answer.Tell + "\n" + r.relayTyped(e))
		}
	}
	r.fitAnswer(hook, payload, &res)
	status, answered = r.answer(hook, res.Answer), true
	r.pass().Follow(res)
	return status
}

// describeCaller adds what the client says by its environment, and how this process is wired to it.
func (r *Runtime) describeCaller(h *policy.Hook) {
	parent := os.Getppid()
	pid := parent
	if claimed := numberFromEnv("CLAUDE_PID"); claimed != nil {
		pid = int(*claimed)
	}
	var stdin syscall.Stat_t
	socket := syscall.Fstat(0, &stdin) == nil && stdin.Mode&syscall.S_IFMT == syscall.S_IFSOCK
	h.From = caller.Client{
		Process:        caller.Process{PID: pid},
		Wiring:         caller.Wiring{Direct: pid == parent, Socket: socket},
		Headless:       strings.HasPrefix(os.Getenv("CLAUDE_CODE_ENTRYPOINT"), "sdk-"),
		Namespace:      proc.Namespace(),
		JobDir:         os.Getenv("CLAUDE_JOB_DIR"),
		PluginDir:      os.Getenv("CLAUDE_PLUGIN_ROOT"),
		ConfigDir:      client.ConfigDir(r.Home, os.Getenv("CLAUDE_CONFIG_DIR")),
		CompactWindow:  handover.ParseWindow(os.Getenv("CLAUDE_CODE_AUTO_COMPACT_WINDOW")),
		CompactOff:     switchedOn("DISABLE_AUTO_COMPACT") || switchedOn("DISABLE_COMPACT"),
		CompactPercent: numberFromEnv("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"),
	}
	if h.From.Headless {
		args, _ := proc.Invocation(pid)
		format, _ := caller.FlagValue(args, "--input-format")
		h.From.Streams = format == "stream-json"
	}
	if h.Project, h.Zone = os.Getenv("CLAUDE_PROJECT_DIR"), os.Getenv("TZ"); h.Project == "" {
		h.Project = h.Cwd
	}
	if h.Name == policy.PermissionRequest {
		h.PID, h.TimeLimit = os.Getpid(), sourcesOf(*h).RequestTimeLimit(h.From.PluginDir, os.Getenv(client.OwnHooksVariable) != "")
	}
}

func switchedOn(name string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(os.Getenv(name))))
}

// numberFromEnv reads the digits that a variable begins with, as the client does.
func numberFromEnv(name string) *int64 {
	value := strings.TrimSpace(os.Getenv(name))
	if digits := strings.TrimSuffix(value, strings.TrimLeft(value, "0123456789")); digits != "" {
		if n, err := strconv.ParseInt(digits, 10, 32); err == nil && n > 0 {
			return &n
		}
	}
	return nil
}

func (r *Runtime) answer(h policy.Hook, a wire.Answer) (status int) {
	var bell string
	if a.Watch {
		bell = r.Store.Bell(h.SessionID)
	}
	reply := wire.Encode(h, a, bell, notify.Sequence(a.Notify, os.Getenv))
	_, _ = os.Stdout.Write(reply.Stdout)
	if reply.Wake {
		_, _ = os.Stderr.Write(reply.Stderr)
		return wakeStatus
	}
	return 0
}

// hookFailed lets the session go on, records why, and tells the operator. A command that was not carried out
// does not reach the model. The runtime is nil if there is no state folder.
func (r *Runtime) hookFailed(h policy.Hook, s *policy.Session, err error, answer bool) {
	failure := wire.Answer{Tell: "hookmgr: " + redact.Line(err.Error(), 600)}
	if command, own := caller.CommandNamed(h.Command, h.Text); own {
		failure.Block = true
		failure.Tell += "\nThe command was not carried out: /" + command.Name + " " + redact.Line(command.Args, 2000)
	}
	complain(failure.Tell)
	if answer {
		r.answer(h, failure)
	}
	if r == nil {
		return
	}
	r.pass().fault(s, strings.TrimSpace("the "+string(h.Name))+" hook failed", err)
	if h.Name == policy.Stop {
		r.alertToFault(s, err)
	}
}

func complain(line string) { fmt.Fprintln(os.Stderr, line) }
