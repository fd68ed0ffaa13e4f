package hookrt

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hookrt/client"
	"github.com/hookmgr/hookmgr/hookrt/files"
	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/hookrt/transcript"
	"github.com/hookmgr/hookmgr/hooks"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/config"
	"github.com/hookmgr/hookmgr/policy/handover"
	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/turn"
	"github.com/hookmgr/hookmgr/statefile"
)

// facts answers the policy from the real world, for one pass.
type facts struct {
	*Runtime
	loaded    *config.Config
	configErr error
	settings  client.Sources
}

func (*facts) Transcript(path string, from *record.Cursor, each func(record.Record)) record.Scan {
	return transcript.Read(path, from, each)
}

func (*facts) Identify(pid int) caller.Process { return proc.Identify(pid) }

func (*facts) Alive(p caller.Process) bool { return proc.Alive(p) }

func (f *facts) Nested(p caller.Process) bool {
	if _, env := proc.Invocation(p.PID); proc.Lookup(env, childMarker) != "" {
		return true
	}
	_, below := f.clientAbove(p)
	return below
}

func (f *facts) Registered(p caller.Process) (caller.Link, bool) { return f.Store.Client(p) }

// Activity reads the file in which the client lists itself. The client does not promise it.
func (*facts) Activity(s *policy.Session) (name string, status turn.Status) {
	data, _ := files.Read(s.Client.ConfigDir+"/sessions/"+strconv.Itoa(s.Client.Process.PID)+".json", 64<<10)
	entry := gjson.ParseBytes(data)
	if entry.Get("sessionId").Str != s.ID {
		return "", ""
	}
	switch said := turn.Status(entry.Get("status").Str); said {
	case turn.StatusIdle, turn.StatusBusy, turn.StatusWaiting:
		status = said
	case "shell":
		// At its prompt, with a shell running in the background.
		status = turn.StatusIdle
	}
	return entry.Get("name").Str, status
}

// Arguments takes those of a background session from the supervisor's record, since its process has none of them.
func (*facts) Arguments(c caller.Client) []string {
	if c.JobDir != "" {
		job, _ := files.Read(c.JobDir+"/state.json", 1<<20)
		if flags := gjson.GetBytes(job, "respawnFlags"); flags.IsArray() {
			args := []string{"claude"}
			for _, flag := range flags.Array() {
				args = append(args, flag.Str)
			}
			return args
		}
	} else if args, _ := proc.Invocation(c.Process.PID); proc.Alive(c.Process) {
		return args
	}
	return nil
}

func (*facts) Sees(c caller.Client) bool { return c.Namespace == "" || c.Namespace == proc.Namespace() }

func (f *facts) sources(s *policy.Session) client.Sources {
	if f.settings == nil {
		f.settings = client.Read(client.Files(client.ManagedDir(), s.Client.ConfigDir, s.Place.Project))
	}
	return f.settings
}

func (f *facts) Settings(s *policy.Session) caller.Settings {
	found := f.sources(s).Settings()
	return caller.Settings{DefaultMode: caller.Mode(found.DefaultMode), Inbound: found.Inbound, HooksOff: found.HooksDisabled || !found.HasHookmgr}
}

func (f *facts) Compacting(s *policy.Session) handover.Compacting {
	window, off := f.sources(s).Compaction(s.Model)
	return handover.Compacting{Window: window, Off: off || client.CompactionOffInConfig(f.Home, s.Client.ConfigDir)}
}

func (f *facts) OthersLive(s *policy.Session) bool {
	for process := range f.Store.Clients {
		if process != s.Client.Process && proc.Alive(process) {
			return true
		}
	}
	return false
}

func (f *facts) Config() (config.Config, error) {
	if f.loaded == nil {
		f.loaded = &config.Config{}
		*f.loaded, f.configErr = f.Store.Config()
	}
	return *f.loaded, f.configErr
}

func (f *facts) LastTick() *time.Time { return f.Store.Stamped(statefile.TickStamp) }

func (f *facts) Compactions(root string, window int64) []int64 {
	return f.Store.Compactions(root, window)
}

func (*facts) EarlierCompaction(s *policy.Session) *int64 {
	return transcript.LastCompaction(filepath.Dir(s.Transcript))
}

func (f *facts) Reading(id string) *meter.Reading { return f.Store.Reading(id) }

func (f *facts) Slept() time.Duration { return proc.Slept() + f.skew("slept") }

func (f *facts) Own() place.Own {
	return place.Own{Home: f.Home, State: f.Store.Dir, Program: filepath.Join(f.Home, hooks.BinaryPath, "../..")}
}

func (f *facts) Command() string {
	if _, err := exec.LookPath("hookmgr"); err == nil {
		return "hookmgr"
	}
	return "~/" + hooks.BinaryPath
}

func (f *facts) Locate(project, cwd string) place.Place { return git.Locate(f.Home, project, cwd) }

func (f *facts) IDs() []string {
	ids, _ := f.Store.IDs()
	return ids
}

func (f *facts) Peek(id string) *policy.Session {
	file, _ := f.Store.Peek(id)
	return file.Session
}

func (*facts) Zone(name string) *time.Location { return zone(name) }

func (f *facts) Settled(id string) bool {
	_, found, _ := f.Store.Receipt(id)
	return found
}

func (*facts) NewID() string { return fmt.Sprintf("%08x", rand.Uint32()) }
