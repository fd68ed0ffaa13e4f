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

// planScheduler adds the tick or removes it. A systemd timer is for a machine with no cron, and stays if cron comes later.
func (p *planner) planScheduler(wanted bool) {
	switch {
	case p.NoCron:
	case p.GOOS == "darwin":
		p.planAgent(wanted)
	case wanted && (p.hasTimer() || !isExecutable("crontab")) && systemdAnswers():
		p.addTimer()
	default:
		if p.planCron(wanted); !wanted && p.hasTimer() {
			p.removeTimer()
		}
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
	} else if o.hasTimer() && o.cronProblem() != "" {
		check, where = o.timerProblem, "systemd"
	}
	switch problem := check(); {
	case problem == "" && where == "systemd" && stopsAtLogout():
		return Finding{"scheduler", Warn, withoutLinger, fixLinger}
	case problem == "":
		return passed("scheduler", "%s runs the tick each minute", where)
	case state.ticking():
		return passed("scheduler", "%s, but ticks arrive", problem)
	default:
		if where == "cron" && !isExecutable("crontab") {
			where = "cron or systemd"
		}
		return Finding{"scheduler", Fail, problem + ". " + withoutTick, "With " + where + " working, run " + o.reinstall() + "."}
	}
}
