package install

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// withoutTick is what a machine with no scheduler loses.
const withoutTick = "Without a tick each minute, API errors are still retried, but nothing wakes an idle session " +
	"after a back-off or a usage limit, and nothing notices one that hangs or dies"

const programTimeout = 20 * time.Second

func (p *planner) addScheduler() error {
	switch {
	case p.NoCron:
		return nil
	case p.GOOS == "darwin":
		return p.addAgent()
	}
	return p.addCronLine()
}

func (p *planner) removeScheduler() error {
	switch {
	case p.NoCron:
		return nil
	case p.GOOS == "darwin":
		return p.removeAgent()
	}
	p.removeCronLine()
	return nil
}

// run returns a program's output. Its error ends with the program's own words, in English so that they can be matched.
func run(stdin, name string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), programTimeout)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = append(cmd.Environ(), "LC_ALL=C")
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay = strings.NewReader(stdin), &stderr, time.Second
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("`%s %s` failed: %w", name, strings.Join(args, " "), withWords(err, stderr.String()))
	}
	return string(out), nil
}

func withWords(err error, stderr string) error {
	if words := strings.Join(strings.Fields(stderr), " "); words != "" {
		return fmt.Errorf("%w: %s", err, words)
	}
	return err
}
