package install

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
)

// A record lists this machine's installations, and what uninstall needs to leave no trace of them.
type record struct {
	// Settings has a key for each settings file that holds something of hookmgr's.
	Settings map[string]origin `json:"settings"`
	// Created lists the other files and the folders that were not there before.
	Created []string `json:"created,omitempty"`
}

// loadRecord treats a damaged record as none: the settings files alone are enough to install and uninstall.
func (p *planner) loadRecord() {
	p.recordFile = newDraft(resolve(p.recordPath()))
	p.fail(p.recordFile.err)
	if file := p.recordFile.before; file.exists && json.Unmarshal([]byte(file.text), &p.record) != nil {
		p.record = record{}
		p.note("%s was damaged. Run hookmgr install again in any other project that uses hookmgr.", p.recordFile.path)
	}
	if p.record.Settings == nil {
		p.record.Settings = map[string]origin{}
	}
}

// saveRecord returns the step that writes the record, or removes it, if it has changed.
func (p *planner) saveRecord(keep bool) []Change {
	p.recordFile.after = content{}
	if keep {
		slices.Sort(p.record.Created)
		p.record.Created = slices.Compact(p.record.Created)
		text, err := json.MarshalIndent(p.record, "", "  ")
		p.fail(err)
		p.recordFile.after = content{string(text) + "\n", true}
	}
	if p.recordFile.after == p.recordFile.before {
		return nil
	}
	change := p.recordFile.change(0o600)
	change.Detail, change.before, change.after = "the list of installations", "", ""
	return []Change{change}
}

// emptiedFolders returns the steps that remove the folders which install created and which hold only what is removed.
func (p *planner) emptiedFolders(steps []Change, keepRecord bool) (changes []Change) {
	removed := map[string]bool{p.recordFile.path: !keepRecord}
	for _, step := range steps {
		removed[step.Path] = step.Action == Remove
	}
	// A folder sorts before what is in it.
	for _, dir := range slices.Backward(slices.Sorted(slices.Values(p.record.Created))) {
		entries, err := os.ReadDir(dir)
		if err != nil || len(entries) == 0 || slices.ContainsFunc(entries, func(e os.DirEntry) bool { return !removed[filepath.Join(dir, e.Name())] }) {
			continue
		}
		removed[dir] = true
		changes = append(changes, Change{Action: Remove, Path: dir, Detail: "left empty", apply: func() error {
			_ = os.Remove(dir) // A folder that has gained a file stays.
			return nil
		}})
	}
	p.record.Created = slices.DeleteFunc(p.record.Created, func(path string) bool { return removed[path] })
	return changes
}
