package install

import (
	"fmt"
	"os"
	"slices"

	"github.com/hookmgr/hookmgr/hookrt/client"
)

// A planner gathers a plan.
type planner struct {
	Options
	*Plan
	drafts     drafts
	record     record
	recordFile *draft
	// first and last are the steps before and after the drafts are written.
	first, last []Change
}

func newPlanner(o Options) (*planner, error) {
	o, err := o.complete()
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(o.ProjectDir); err != nil && o.Scope != User {
		return nil, err
	}
	p := &planner{Options: o, Plan: &Plan{Settings: o.settingsPath(o.Scope)}}
	return p, p.loadRecord()
}

func runSteps(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (p *planner) editSettings(path string, edit func(*settings) error) error {
	file, err := p.drafts.open(path)
	if err != nil {
		return err
	}
	s, err := openSettings(path, file.after, p.record.Settings[file.path])
	if err != nil {
		return err
	}
	if err := edit(s); err != nil {
		return err
	}
	if file.after = s.content(); len(file.after.text) > client.MaxSettingsSize {
		return fmt.Errorf("%s would grow past the limit of %d MiB", path, client.MaxSettingsSize>>20)
	}
	if s.holdsOurs() {
		p.record.Settings[file.path] = s.origin
	} else {
		delete(p.record.Settings, file.path)
	}
	return nil
}

// peek returns a settings file as the plan leaves it. One that cannot be read counts as empty, as it does for the client.
func (p *planner) peek(path string) *document {
	if file, err := p.drafts.open(path); err == nil {
		if d, err := parseDocument(path, file.after.text); err == nil {
			return d
		}
	}
	return &document{path: path, text: "{}"}
}

// steps returns every change but the record's, and refuses one that cannot be written.
func (p *planner) steps() ([]Change, error) {
	changes := p.first
	for _, d := range p.drafts {
		if d.after != d.before {
			if err := p.willWrite(d.path); err != nil {
				return nil, err
			}
			changes = append(changes, d.change(0o644))
		}
	}
	return append(changes, p.last...), nil
}

// willWrite checks that path can be written, and records the folders that this creates.
func (p *planner) willWrite(path string) error {
	missing, err := missingFolders(path)
	p.record.Created = append(p.record.Created, missing...)
	return err
}

// finishInstall orders the steps. The crontab is first, because only writing it shows whether cron accepts it;
// then the record, so that uninstall can undo an install that was cut short.
func (p *planner) finishInstall() (*Plan, error) {
	if err := p.willWrite(p.recordFile.path); err != nil {
		return nil, err
	}
	steps, err := p.steps()
	if err != nil {
		return nil, err
	}
	saved, err := p.saveRecord(true)
	p.Changes = slices.Concat(p.Changes, saved, steps)
	return p.Plan, err
}

func (p *planner) finishUninstall(keepRecord bool) (*Plan, error) {
	steps, err := p.steps()
	if err != nil {
		return nil, err
	}
	var removed []string
	for _, step := range steps {
		if step.Action == Remove {
			removed = append(removed, step.Path)
		}
	}
	if !keepRecord {
		removed = append(removed, p.recordFile.path)
	}
	folders := p.emptiedFolders(removed)
	saved, err := p.saveRecord(keepRecord)
	p.Changes = slices.Concat(p.Changes, steps, saved, folders)
	return p.Plan, err
}
