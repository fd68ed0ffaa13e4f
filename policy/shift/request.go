package shift

import (
	"cmp"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/note"
)

// DefaultCheckLimit is how long setup or the check may run.
const DefaultCheckLimit = 30 * time.Minute

// Request is the operator's order for a shift.
type Request struct {
	// Dir is where it was given. Plan is a path from there, or "-".
	Dir      string `json:"dir"`
	Plan     string `json:"plan"`
	AnyOrder bool   `json:"any_order,omitempty"`
	Branch   string `json:"branch,omitempty"`
	// Check and Setup are nil if they were not given, and may be "none". Those in Options are not read.
	Check   *string `json:"check,omitempty"`
	Setup   *string `json:"setup,omitempty"`
	Options Options `json:"options"`
}

// OptionsAfter completes the options with the defaults, and with the check and setup of the repository's earlier shifts, the
// latest first. Folder is where the request was given. It reports whether the operator has ever said what the check is.
func (r Request) OptionsAfter(earlier []*Shift, folder string) (o Options, known bool) {
	o = r.Options
	o.Folder, o.Workers, o.Mode, o.CheckLimit = folder, cmp.Or(o.Workers, 1), cmp.Or(o.Mode, caller.ModeAcceptEdits), cmp.Or(o.CheckLimit, DefaultCheckLimit)
	// To go without a check is said each time.
	if i := slices.IndexFunc(earlier, func(s *Shift) bool { return s.Check != "" && (r.Check == nil || s.Folder == folder) }); i >= 0 {
		o.Check, o.Setup, o.Folder, known = earlier[i].Check, earlier[i].Setup, earlier[i].Folder, true
	}
	o.Check, o.Setup = command(*cmp.Or(r.Check, &o.Check)), command(*cmp.Or(r.Setup, &o.Setup))
	// An empty check is more likely a variable that was not set than a wish for none.
	return o, r.Check == nil && known || r.Check != nil && strings.TrimSpace(*r.Check) != ""
}

func command(typed string) string {
	if typed = strings.TrimSpace(typed); strings.EqualFold(typed, "none") {
		return ""
	}
	return typed
}

// Branches yields the names that a shift's branch may have, in the order in which to try them: the one asked for, or else that of the
// plan's last shift, or else new ones.
func (site Site) Branches(asked string, earlier []*Shift) iter.Seq[string] {
	if i := slices.IndexFunc(earlier, func(s *Shift) bool { return s.Site.Plan == site.Plan && len(s.Tasks) > 0 }); i >= 0 {
		asked = cmp.Or(asked, earlier[i].Site.Branch)
	}
	if asked != "" {
		return slices.Values([]string{asked})
	}
	name := strings.TrimSuffix(path.Base(site.Plan), path.Ext(site.Plan))
	if folder := path.Base(path.Dir(site.Plan)); name == "tasks" && folder != "." {
		name = folder
	} else if name == "-" {
		name = "issues"
	}
	return func(yield func(string) bool) {
		for branch, n := "hookmgr/"+Slug(name), 2; yield(branch); n++ {
			branch = fmt.Sprintf("hookmgr/%s-%d", Slug(name), n)
		}
	}
}

// Claim gives a stored shift its site. What it held for another plan goes.
func (s *Shift) Claim(site Site, now time.Time) {
	if s.Site.Plan != site.Plan {
		*s = Shift{Version: s.Version, ID: s.ID, Standing: goal.Ended, Started: now, Since: now}
	}
	s.Site = site
}

// UnderWay reports whether the first workers have been started, or there are none to start. Failure is why none could be.
func (s *Shift) UnderWay(now time.Time) (underWay bool, failure *note.Note) {
	arrived := len(s.Where(func(t *Task) bool {
		return t.Attempt != nil && t.Attempt.Worker.Session != "" || t.Claim != nil && t.Claim.At.After(s.Started)
	}))
	switch {
	case arrived < s.Workers && len(s.Where(func(t *Task) bool { return t.Step.is(Prepare, Launch) })) > 0:
		return false, nil
	case arrived == 0 && s.Trouble != nil && !s.Trouble.stopsChecks():
		return false, &s.Trouble.Why
	}
	return arrived > 0 || s.Standing != goal.Active || s.Hold(now).Kind != "" || len(s.ready()) == 0, nil
}
