package install

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/hookmgr/hookmgr/hookrt/client"
)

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
	o, err := o.complete()
	if err == nil && o.Scope != User {
		_, err = os.Stat(o.ProjectDir)
	}
	if err != nil {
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

func (p *planner) editSettings(path string, edit func(*settings) error) {
	file := p.edit(path)
	s, err := openSettings(path, file.after, p.record.Settings[file.path])
	if err != nil {
		p.fail(err)
		return
	}
	p.fail(edit(s))
	if file.after = s.content(); len(file.after.text) > client.MaxSettingsSize {
		p.fail(fmt.Errorf("%s would grow past the limit of %d MiB", path, client.MaxSettingsSize>>20))
	}
	if p.record.Settings[file.path] = s.origin; !s.holdsOurs() {
		delete(p.record.Settings, file.path)
	}
}

// peek returns a settings file as the plan leaves it. One that cannot be read has an err, and counts as empty, as it does for the client.
func (p *planner) peek(path string) *document {
	file := p.draft(path)
	d, err := parseDocument(path, file.after.text)
	if err = cmp.Or(file.err, err); err != nil {
		return &document{path: path, text: "{}", err: err}
	}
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
