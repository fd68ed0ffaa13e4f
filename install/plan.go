package install

import (
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// A Plan is everything that an install or uninstall does. Making one writes nothing.
type Plan struct {
	// Settings is the file that holds the hook entries.
	Settings string
	// Changes is empty when there is nothing to do.
	Changes []Change
	// Notes are sentences for the operator. Apply may add to them.
	Notes []string
}

// Action says what a change does.
type Action string

// The actions.
const (
	Create Action = "create"
	Update Action = "update"
	Remove Action = "remove"
)

// A Change is one step of a plan.
type Change struct {
	Action Action
	// Path is a file or folder, or "crontab", or "launchd".
	Path string
	// Detail describes a change that has no diff. It may be empty.
	Detail string

	before, after string
	// check fails if what the change was planned on has changed since. It may be nil.
	check func() error
	apply func() error
}

// String describes the change in one line.
func (c Change) String() string {
	if c.Detail == "" {
		return fmt.Sprintf("%s %s", c.Action, c.Path)
	}
	return fmt.Sprintf("%s %s (%s)", c.Action, c.Path, c.Detail)
}

// Diff returns the change as a unified diff, or "" if it is not to a text.
func (c Change) Diff() string {
	from, to := c.Path, c.Path
	switch c.Action {
	case Create:
		from = "/dev/null"
	case Remove:
		to = "/dev/null"
	}
	// The first line only repeats the two names.
	_, unified, _ := strings.Cut(string(diff.Diff(from, []byte(c.before), to, []byte(c.after))), "\n")
	return unified
}

// Diff returns the text of a dry run: each change's line, then its diff.
func (p *Plan) Diff() string {
	var out strings.Builder
	for _, change := range p.Changes {
		out.WriteString(change.String() + "\n" + change.Diff())
	}
	return out.String()
}

// Apply carries the plan out. It writes nothing if a file has changed since the plan was made.
// Each step is atomic, and after a failed one the same command finishes the rest.
func (p *Plan) Apply() error {
	for _, change := range p.Changes {
		if change.check != nil {
			if err := change.check(); err != nil {
				return err
			}
		}
	}
	for _, change := range p.Changes {
		if err := change.apply(); err != nil {
			return fmt.Errorf("cannot %s %s: %w", change.Action, change.Path, err)
		}
	}
	return nil
}

func (p *Plan) note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

func changedMeanwhile(path string) error {
	return fmt.Errorf("%s changed just now, so nothing was written; run the command again", path)
}
