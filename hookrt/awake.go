package hookrt

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/statefile"
)

// inhibitAgain is the time between tries where no inhibitor runs.
const inhibitAgain = 10 * time.Minute

// keepAwake starts or ends the goal's inhibitor to suit the session. It goes with a decision's journal entries, since
// every change of standing or of client has one, and they are written under the session's lock.
func (r *Runtime) keepAwake(s *policy.Session, entries []policy.Entry) {
	// A fault is recorded with no lock, from a state that may be stale or unsaved.
	if !slices.ContainsFunc(entries, func(e policy.Entry) bool { return e.Kind != policy.EntryFault }) || !new(facts).Sees(s.Client) {
		return
	}
	client, held := s.Client.Process, r.Store.Inhibitor(s.Journal())
	if held != nil {
		if s.KeepsAwake() && held.Client == client && (r.Now().Sub(held.Started).Abs() < inhibitAgain || proc.Alive(held.Process)) {
			return
		}
		proc.End(held.Process)
		_ = r.Store.SetInhibitor(s.Journal(), nil)
	}
	if s.KeepsAwake() && proc.Alive(client) {
		held = &statefile.Inhibitor{Client: client, Process: r.inhibit(client), Started: r.Now()}
		if r.Store.SetInhibitor(s.Journal(), held) != nil {
			// One that is not recorded could not be let go.
			proc.End(held.Process)
		}
	}
}

// inhibit starts a program that holds off idle sleep until the client's process ends. It returns no process where there
// is none. The client's PATH decides, so that a hook, a shell and cron find the same.
func (r *Runtime) inhibit(client caller.Process) caller.Process {
	_, theirs := proc.Invocation(client.PID)
	pid, path := strconv.Itoa(client.PID), proc.Lookup(theirs, "PATH")
	// Debian has a caffeinate with other options, so it comes second. Blocking "sleep" would also refuse the
	// operator's own suspend, and polkit does not grant that over ssh.
	for _, args := range [][]string{
		{"systemd-inhibit", "--what=idle", "--mode=block", "--who=hookmgr", "--why=A goal is working", "tail", "--pid=" + pid, "-f", "/dev/null"},
		{"caffeinate", "-i", "-w", pid},
	} {
		for _, dir := range filepath.SplitList(path) {
			if program, err := exec.LookPath(filepath.Join(dir, args[0])); err == nil && filepath.IsAbs(program) {
				args[0] = program
				started, _ := proc.Command{Args: args, Dir: r.Store.Dir, Env: []string{"PATH=" + path, "HOME=" + r.Home}}.Detach()
				return started
			}
		}
	}
	return caller.Process{}
}
