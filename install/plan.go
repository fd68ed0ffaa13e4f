package install

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/hookmgr/hookmgr/hookrt/client"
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
	// Path is a file or folder, or "crontab", "systemd" or "launchd".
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

// A planner gathers a plan. Planning writes nothing, so it goes on after a failure and reports the first.
type planner struct {
	Options
	Plan
	err error
	// drafts lets each step of planning see the edits of the steps before it.
	drafts     []*draft
	record     record
	recordFile *draft
	// first and last are the steps before and after the drafts are written.
	first, last []Change
}

func makePlan(o Options, gather func(*planner)) (*Plan, error) {
	if err := o.checkHome(); err != nil {
		return nil, err
	}
	p := &planner{Options: o, Plan: Plan{Settings: o.settingsPath(o.Scope)}}
	p.loadRecord()
	if gather(p); p.err != nil {
		return nil, p.err
	}
	return &p.Plan, nil
}

func (p *planner) fail(err error) { p.err = cmp.Or(p.err, err) }

// draft returns the one draft of the file that path leads to.
func (p *planner) draft(path string) *draft {
	path = resolve(path)
	i := slices.IndexFunc(p.drafts, func(d *draft) bool { return d.path == path })
	if i < 0 {
		i, p.drafts = len(p.drafts), append(p.drafts, newDraft(path))
	}
	return p.drafts[i]
}

// edit is draft for a file that the plan cannot do without.
func (p *planner) edit(path string) *draft {
	file := p.draft(path)
	p.fail(file.err)
	return file
}

func (p *planner) editSettings(path string, edit func(*settings)) {
	file := p.edit(path)
	s := openSettings(path, file.after, p.record.Settings[file.path])
	edit(s)
	p.fail(s.err)
	if file.after = s.content(); len(file.after.text) > client.MaxSettingsSize {
		p.fail(fmt.Errorf("%s would grow past the limit of %d MiB", path, client.MaxSettingsSize>>20))
	}
	if p.record.Settings[file.path] = s.origin; !s.holdsOurs() {
		delete(p.record.Settings, file.path)
	}
}

// peek returns a settings file as the plan leaves it. One that cannot be read has an err, and counts as empty.
func (p *planner) peek(path string) *document {
	file := p.draft(path)
	d := parseDocument(path, file.after.text)
	d.err = cmp.Or(file.err, d.err)
	return d
}

// steps returns every change but the crontab's and the record's.
func (p *planner) steps() []Change {
	p.checkLinks()
	changes := p.first
	for _, d := range p.drafts {
		if d.after != d.before {
			p.willWrite(d.path)
			changes = append(changes, d.change(0o644))
		}
	}
	return append(changes, p.last...)
}

// willWrite checks that path can be written, and records the folders that this creates.
func (p *planner) willWrite(path string) {
	missing, err := missingFolders(path)
	p.record.Created = append(p.record.Created, missing...)
	p.fail(err)
}
