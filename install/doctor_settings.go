package install

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/client"
	"github.com/hookmgr/hookmgr/hooks"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// maxFlaws bounds the report on one file.
const maxFlaws = 10

const fixIgnored = "Mend it: the client ignores the whole file, hooks included."

// settingsProblems lists what, in any settings file, may keep the client from running hookmgr's entries.
// It asks the client about the files that ask picks, which takes a moment for each.
func (p *planner) settingsProblems(ask func(client.File) bool) (findings []Finding) {
	var sources client.Sources
	for _, file := range slices.CompactFunc(p.settingsFiles(), func(a, b client.File) bool { return a.Path == b.Path }) {
		d := p.peek(file.Path)
		// A broken file takes only its own hooks with it.
		level := Warn
		if plugin, _ := pluginSwitch(d.root()); plugin || hooks.OwnsHandler(p.draft(file.Path).after.text) {
			level = Fail
		}
		if d.err != nil {
			findings = append(findings, Finding{"settings", level, d.err.Error(), fixIgnored})
		} else if p.draft(file.Path).before.exists && ask(file) {
			findings = append(findings, p.flawFindings(d, level)...)
		}
		sources = append(sources, client.Source{File: file, JSON: d.root()})
	}
	if key, path := sources.HooksDisabledBy(); key != "" {
		findings = append(findings, Finding{"settings", Fail, key + " in " + path + " turns hookmgr's hooks off",
			"Remove that setting, or ask whoever manages the file."})
	}
	return slices.Compact(findings)
}

// flawFindings gives the client's own complaints about a file. They have the level ifIgnored if it ignores the file.
func (o Options) flawFindings(d *document, ifIgnored Level) (findings []Finding) {
	program, err := o.findClient(o.Home)
	if err != nil {
		return nil // The client's own finding says so.
	}
	review, err := client.ReviewSettings(program, d.text)
	if err != nil {
		return []Finding{{"settings", Warn, "The values in the settings are unchecked: " + err.Error(), "Run `claude doctor`, and look for invalid settings."}}
	}
	level, fix := Warn, "Mend it: the client skips that value, and an older client may ignore the whole file."
	if review.Ignored {
		level, fix = ifIgnored, fixIgnored
	}
	for _, flaw := range review.Flaws[:min(len(review.Flaws), maxFlaws)] {
		words := plain.Line(strings.TrimSuffix(strings.TrimPrefix(flaw.Key+": "+flaw.Problem, ": "), "."), 300)
		findings = append(findings, Finding{"settings", level, d.errorAt(d.placeOf(flaw.Key), "%s", words).Error(), fix})
	}
	return findings
}

// placeOf returns the offset of the value at a path such as hooks.Stop.0, or of the nearest around it.
func (d *document) placeOf(path string) int {
	value := d.root()
	for key := range strings.SplitSeq(path, ".") {
		next := field(value, key)
		if i, err := strconv.Atoi(key); err == nil && value.IsArray() && 0 <= i && i < size(value) {
			next = items(value)[i]
		}
		if !next.Exists() {
			break
		}
		value = next
	}
	return value.Index
}
