package git

import (
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/proc"
)

var errLate = errors.New("git did not answer in time")

// Reader asks git many questions under one time limit, and each of them once.
type Reader struct {
	deadline time.Time
	answers  map[string]answer
	trees    map[string]tree
}

type answer struct {
	output string
	err    error
}

// NewReader starts the time limit.
func NewReader(limit time.Duration) *Reader {
	return &Reader{deadline: time.Now().Add(limit), answers: map[string]answer{}, trees: map[string]tree{}}
}

func (r *Reader) ask(dir string, args ...string) (string, error) {
	key := dir + "\x00" + strings.Join(args, "\x00")
	a, known := r.answers[key]
	if !known {
		a.output, a.err = r.feed(dir, nil, args...)
		r.answers[key] = a
	}
	return a.output, a.err
}

// feed is run with an input.
func (r *Reader) feed(dir string, input []byte, args ...string) (string, error) {
	if time.Now().After(r.deadline) {
		return "", errLate
	}
	c := command(dir, time.Until(r.deadline), args...)
	c.Stdin = input
	output, err := c.Output()
	return output, r.late(err)
}

// late names the time limit as the cause of a failure that came after it.
func (r *Reader) late(err error) error {
	if err != nil && time.Now().After(r.deadline) {
		return errLate
	}
	return err
}

// list returns the commits that rev-list gives. One that is missing counts as not named.
func (r *Reader) list(dir string, args ...string) ([]string, error) {
	output, err := r.ask(dir, slices.Concat([]string{"rev-list", "--ignore-missing"}, args, []string{"--"})...)
	return strings.Fields(output), err
}

// resolve returns the commit that a ref names, or "" if there is none.
func (r *Reader) resolve(dir, ref string) (string, error) {
	found, err := r.list(dir, "-1", ref)
	return strings.Join(found, ""), err
}

// command is git under the rules of run.
func command(top string, limit time.Duration, args ...string) proc.Command {
	// GIT_DIR and its kin would put the caller's repository in the place of top's.
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, "GIT_") && !strings.HasPrefix(pair, "GIT_CONFIG_")
	})
	return proc.Command{
		Args: append([]string{
			"git", "--no-pager", "--no-optional-locks", "-c", "diff.autoRefreshIndex=false",
			"-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null", "-c", "log.showSignature=false",
		}, args...),
		Dir: top,
		// A git that does not know the first of these is left with no way to reach a remote.
		Env:   append(env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL="),
		Limit: max(limit, time.Nanosecond),
	}
}
