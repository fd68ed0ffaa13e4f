package hookrt

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/client"
	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/hooks"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/launch"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/statefile"
)

// arrivalLimit is how long a launched client has to take its goal.
const arrivalLimit = 90 * time.Second

// Start gives a goal to a new background session, and returns that once it has the goal.
func (r *Runtime) Start(start policy.Start) (s *policy.Session, warnings []note.Note, err error) {
	env, _ := launch.Keep(os.Environ())
	program, env, err := r.readyToLaunch(start.Dir, start.Mode, env)
	if err != nil {
		return nil, nil, err
	}
	journal := "start-" + (&facts{}).NewID()
	sources := r.clientSettings(start.Dir)
	if err := statefile.PutFile(r.Store, journal, settingsFile, client.ForLaunch(sources, env).In(start.Dir, sources)); err != nil {
		return nil, nil, err
	}
	start.Settings.Flags = &launch.Flags{Args: []string{"--settings=" + r.Store.ShiftPath(journal, settingsFile)}}
	start.Settings.Revive = new(launch.NewRecipe(program, os.Environ()))
	s, err = r.startSession(journal, start)
	return s, r.launchWarnings(start.Mode), err
}

// launchWarnings name what would leave a background session standing still.
func (r *Runtime) launchWarnings(mode caller.Mode) (warnings []note.Note) {
	switch mode {
	case caller.ModeDontAsk:
		warnings = append(warnings, note.DontAskWarning.With())
	case caller.ModeDefault, "manual", caller.ModePlan:
		warnings = append(warnings, note.CannotEditWarning.With(string(mode)))
	}
	if policy.TicksStopped(r.Store.Stamped(statefile.TickStamp), r.Now()) {
		warnings = append(warnings, note.NoTicksWarning.With())
	}
	if logins := launch.NewRecipe("", os.Environ()).Withheld; len(logins) > 0 {
		warnings = append(warnings, note.CredentialsWarning.With(strings.Join(logins, " and ")))
	}
	return warnings
}

func (r *Runtime) clientSettings(dir string) client.Sources {
	return client.Read(client.Files(client.ManagedDir(), client.ConfigDir(r.Home, os.Getenv("CLAUDE_CONFIG_DIR")), dir))
}

// readyToLaunch finds the client, and sees that its hooks will run this very program. It returns the environment in which they do.
func (r *Runtime) readyToLaunch(dir string, mode caller.Mode, env []string) (program string, _ []string, err error) {
	if modes := "acceptEdits, auto, bypassPermissions, default, dontAsk, manual, plan"; !slices.Contains(strings.Split(modes, ", "), string(mode)) {
		return "", nil, fmt.Errorf("%q is no permission mode. They are: %s", mode, modes)
	}
	if program, err = client.Find(r.Home); err != nil {
		return "", nil, err
	}
	if key, file := r.clientSettings(dir).HooksDisabledBy(); key != "" {
		return "", nil, fmt.Errorf("%s in %s keeps hookmgr's hooks from running", key, file)
	}
	self, err := os.Executable()
	if err != nil {
		return "", nil, err
	}
	installed, missing := exec.LookPath(filepath.Join(r.Home, hooks.BinaryPath))
	if missing != nil {
		installed, missing = exec.LookPath("hookmgr")
	}
	if missing != nil && filepath.Base(self) == "hookmgr" {
		return program, append(slices.Clip(env), "PATH="+proc.Lookup(env, "PATH")+":"+filepath.Dir(self)), nil
	}
	theirs, _ := os.ReadFile(installed)
	if ours, err := os.ReadFile(self); err != nil || !bytes.Equal(ours, theirs) {
		return "", nil, fmt.Errorf("the hooks would run %s, and not this hookmgr. Run `hookmgr install --user` first", cmp.Or(installed, "nothing"))
	}
	return program, env, nil
}

// startSession stores a goal under a journal's name, and launches a client that takes it over. If none does, the goal is dropped.
func (r *Runtime) startSession(journal string, start policy.Start) (s *policy.Session, err error) {
	res, err := r.pass().Commit(journal, start)
	if err != nil {
		return nil, err
	}
	for _, order := range policy.EffectsOf[policy.Launch](res.Outcome) {
		err = r.launch(order)
	}
	if err == nil {
		if s = r.awaitClient(journal, arrivalLimit); s == nil {
			err = fmt.Errorf("the client did not take its goal within %s. `claude agents` shows what it waits for", arrivalLimit)
		}
	}
	if err != nil {
		_, failed := r.pass().Apply(journal, policy.Dismiss{})
		if !errors.Is(failed, statefile.ErrUnknown) {
			err = errors.Join(err, failed)
		}
	}
	return s, err
}

// awaitClient returns a journal's session once its goal waits for no client any more, or nil at the limit.
func (r *Runtime) awaitClient(journal string, limit time.Duration) (s *policy.Session) {
	if poll(limit, func() bool { s = r.writerOf(journal); return s != nil && !s.AwaitsClient() }) {
		return s
	}
	return nil
}

// poll reports whether a condition came true within a limit.
func poll(limit time.Duration, holds func() bool) bool {
	for began := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) >= limit {
			return false
		}
	}
	return true
}
