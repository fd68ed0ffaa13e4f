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
	// outdated reports whether what the change was planned on has changed since. It may be nil.
	outdated func() bool
	apply    func() error
}

// String describes the change in one line.
func (c Change) String() string {
	if c.Detail == "" {
		return fmt.Sprintf("%s %s", c.Action, c.Path)
	}
	return fmt.Sprintf("%s %s (%s)", c.Action, c.Path, c.Detail)
}

// Diff returns the text of a dry run: each change's line, then a unified diff if it is to a text.
func (p *Plan) Diff() (text string) {
	for _, c := range p.Changes {
		from, to := c.Path, c.Path
		switch c.Action {
		case Create:
			from = "/dev/null"
		case Remove:
			to = "/dev/null"
		}
		// The first line only repeats the two names.
		_, unified, _ := strings.Cut(string(diff.Diff(from, []byte(c.before), to, []byte(c.after))), "\n")
		text += c.String() + "\n" + unified
	}
	return text
}

// Apply carries the plan out. It writes nothing if a file has changed since the plan was made.
// Each step is atomic, and after a failed one the same command finishes the rest.
func (p *Plan) Apply() error {
	for _, change := range p.Changes {
		if change.outdated != nil && change.outdated() {
			return fmt.Errorf("%s changed just now, so nothing was written; run the command again", change.Path)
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
