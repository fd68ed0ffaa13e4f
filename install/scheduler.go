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
