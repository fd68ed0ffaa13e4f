package hookrt

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hookrt/client"
	"github.com/hookmgr/hookmgr/hookrt/files"
	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/hookrt/transcript"
	"github.com/hookmgr/hookmgr/hooks"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/statefile"
)

// facts answers the policy from the real world, for one pass.
type facts struct {
	*Runtime
	config    *policy.Config
	configErr error
	settings  *client.Settings
}

func (*facts) Transcript(path string, from *policy.Cursor, each func(policy.Record)) policy.Scan {
	return transcript.Read(path, from, each)
}

func (*facts) Identify(pid int) policy.Process { return proc.Identify(pid) }

func (*facts) Alive(p policy.Process) bool { return proc.Alive(p) }

func (f *facts) Nested(p policy.Process) bool {
	if _, env := proc.Invocation(p.PID); proc.Lookup(env, childMarker) != "" {
		return true
	}
	_, below := f.clientAbove(p)
	return below
}

func (f *facts) WiringOf(p policy.Process) *policy.Wiring {
	if link, known := f.Store.Client(p); known {
		return &link.Wiring
	}
	return nil
}

// Activity reads the file in which the client lists itself. The client does not promise it.
func (*facts) Activity(s *policy.Session) policy.Activity {
	data, _ := files.Read(s.Client.ConfigDir+"/sessions/"+strconv.Itoa(s.Client.Process.PID)+".json", 64<<10)
	entry := gjson.ParseBytes(data)
	if entry.Get("sessionId").Str != s.ID {
		return policy.Activity{}
	}
	activity := policy.Activity{Name: entry.Get("name").Str}
	switch status := policy.Status(entry.Get("status").Str); status {
	case policy.StatusIdle, policy.StatusBusy, policy.StatusWaiting:
		activity.Status = status
	case "shell":
		// At its prompt, with a shell running in the background.
		activity.Status = policy.StatusIdle
	}
	return activity
}

func (*facts) Arguments(p policy.Process) []string {
	if args, _ := proc.Invocation(p.PID); proc.Alive(p) {
		return args
	}
	return nil
}

func (f *facts) clientSettings(s *policy.Session) *client.Settings {
	if f.settings == nil {
		f.settings = new(client.LoadSettings(s.Client.ConfigDir, s.Project))
	}
	return f.settings
}

func (f *facts) Settings(s *policy.Session) policy.Settings {
	found := f.clientSettings(s)
	settings := policy.Settings{DefaultMode: policy.Mode(found.DefaultMode), Inbound: found.Inbound, HooksOff: found.HooksDisabled || !found.HasHookmgr}
	if found.AutoCompactWindow > 0 {
		settings.CompactWindow = &found.AutoCompactWindow
	}
	return settings
}

func (f *facts) OthersLive(s *policy.Session) bool {
	for process := range f.Store.Clients {
		if process != s.Client.Process && proc.Alive(process) {
			return true
		}
	}
	return false
}

func (f *facts) Config() (policy.Config, error) {
	if f.config == nil {
		f.config = &policy.Config{}
		*f.config, f.configErr = f.Store.Config()
	}
	return *f.config, f.configErr
}

func (f *facts) LastTick() *time.Time { return f.Store.Stamped(statefile.TickStamp) }

func (f *facts) Compactions(root string, window int64) []int64 {
	return f.Store.Compactions(root, window)
}

func (f *facts) Places() policy.Places {
	return policy.Places{Home: f.Home, State: f.Store.Dir, Program: filepath.Join(f.Home, hooks.BinaryPath, "../..")}
}

func (f *facts) Command() string {
	if _, err := exec.LookPath("hookmgr"); err == nil {
		return "hookmgr"
	}
	return "~/" + hooks.BinaryPath
}

func (f *facts) Checkout(dir string) string { return f.repository(dir).Top }

func (*facts) Zone(name string) *time.Location { return zone(name) }

func (f *facts) Settled(id string) bool {
	_, found, _ := f.Store.Receipt(id)
	return found
}

func (*facts) NewID() string { return fmt.Sprintf("%08x", rand.Uint32()) }

// repository finds the checkout around dir. The search stops below the home folder, so that a
// repository of dotfiles there does not claim every folder in it.
func (r *Runtime) repository(dir string) client.Repository {
	repo, found := client.FindRepository(dir)
	if !found || dir == "" {
		return client.Repository{}
	}
	if info, err := os.Stat(repo.Top); err == nil {
		for above := r.Home; filepath.IsAbs(above) && len(above) > 1; above = filepath.Dir(above) {
			if filepath.Base(above) != filepath.Base(repo.Top) && above != r.Home {
				continue
			}
			if other, err := os.Stat(above); err == nil && os.SameFile(info, other) {
				return client.Repository{}
			}
		}
	}
	return repo
}
