package hookrt

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/client"
	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/launch"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// launchLimit is how long `claude --bg` may take to hand its session to the supervisor.
const launchLimit = 45 * time.Second

// Recipe takes the provider's settings from the client's own hook, or else from the running client, or else from this shell.
func (f *facts) Recipe(s *policy.Session) (launch.Recipe, error) {
	env, running := os.Environ(), s.Client.Process
	if _, theirs := proc.Invocation(running.PID); os.Getppid() != running.PID && proc.Alive(running) && len(theirs) > 0 {
		env = theirs
	}
	program, err := client.Find(f.Home, filepath.SplitList(proc.Lookup(env, "PATH"))...)
	return launch.NewRecipe(program, env), err
}

// launch starts a background client in the session's own working tree.
func (r *Runtime) launch(l policy.Launch) error {
	program, err := client.Find(r.Home)
	env := os.Environ()
	if l.Recipe != nil {
		// The program that was found then may have gone with an upgrade.
		if _, missing := os.Stat(l.Recipe.Program); missing == nil {
			program, err = l.Recipe.Program, nil
		}
		env = append(env, l.Recipe.Env...)
	}
	if err != nil {
		return err
	}
	env = slices.DeleteFunc(env, func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return launch.MarksChild(name)
	})
	output, err := proc.Command{Args: slices.Concat([]string{program, "--bg"}, launchFlags(l), []string{"--", l.Prompt}), Dir: l.Dir, Env: env, Limit: launchLimit}.Run()
	if err != nil {
		return errors.New(plain.Line(fmt.Sprintf("`claude --bg`: %v: %s", err, plain.Tail(output, 300)), 400))
	}
	return nil
}

// launchFlags puts the session's present mode and model last, where they count.
func launchFlags(l policy.Launch) (args []string) {
	if l.AsItWas {
		return []string{"--resume", l.Resume}
	}
	if !l.Flags.HasSettings() {
		args = append(args, `--settings={"worktree":{"bgIsolation":"none"}}`)
	}
	if l.Flags != nil {
		args = append(args, l.Flags.Args...)
	}
	for _, option := range [...][2]string{
		{"--resume", l.Resume}, {"--permission-mode", string(l.Mode)}, {"--model", l.Model}, {"--name", l.Name}, {"--plugin-dir", l.PluginDir},
	} {
		if arg := option[0] + "=" + option[1]; option[1] != "" && !slices.Contains(args, arg) {
			args = append(args, arg)
		}
	}
	return args
}
