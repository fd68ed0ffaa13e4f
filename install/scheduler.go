package install

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/proc"
)

// withoutTick is what a machine with no scheduler loses.
const withoutTick = "Without a tick each minute, API errors are still retried, but nothing wakes an idle session " +
	"after a back-off or a usage limit, and nothing notices one that hangs or dies"

const programTimeout = 20 * time.Second

// planScheduler adds the tick or removes it.
func (p *planner) planScheduler(wanted bool) {
	switch {
	case p.NoCron:
	case p.GOOS == "darwin":
		p.planAgent(wanted)
	default:
		p.planCron(wanted)
	}
}

// run returns a program's output. Its error ends with the program's own words, in English so that they can be matched.
func run(stdin, name string, args ...string) (string, error) {
	output, err := proc.Command{
		Args: append([]string{name}, args...), Env: append(os.Environ(), "LC_ALL=C"), Stdin: []byte(stdin), Limit: programTimeout,
	}.Output()
	if err != nil {
		return "", fmt.Errorf("`%s %s` failed: %w", name, strings.Join(args, " "), err)
	}
	return output, nil
}

// tickEnv returns the names and values that lead the scheduler's tick to this shell's state and client configuration.
func (o Options) tickEnv() (env [][2]string) {
	for _, pair := range [][2]string{{"HOOKMGR_HOME", o.StateDir}, {"CLAUDE_CONFIG_DIR", o.ConfigDir}} {
		if pair[1] != "" {
			env = append(env, pair)
		}
	}
	return env
}

func (o Options) schedulerFinding(state State) Finding {
	check, where := o.cronProblem, "cron"
	if o.GOOS == "darwin" {
		check, where = o.agentProblem, "launchd"
	}
	switch problem := check(); {
	case problem == "":
		return passed("scheduler", "%s runs the tick each minute", where)
	case state.ticking():
		return passed("scheduler", "%s, but ticks arrive", problem)
	default:
		return Finding{"scheduler", Warn, problem + ". " + withoutTick, "With " + where + " working, run `hookmgr install`."}
	}
}
