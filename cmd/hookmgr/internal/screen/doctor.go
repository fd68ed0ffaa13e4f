package screen

import (
	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/install"
)

const checkCells = 14

// Findings lists doctor's findings with their fixes, and ends with the verdict.
func (s Screen) Findings(findings []install.Finding) string {
	out, failures, warnings := sheet{Screen: s}, 0, 0
	for _, f := range findings {
		st := green
		switch f.Level {
		case install.Fail:
			st, failures = red, failures+1
		case install.Warn:
			st, warnings = yellow, warnings+1
		case install.OK:
		}
		lead := pad(string(f.Level), 6) + pad(f.Check+" ", checkCells)
		out.hang(st, lead, normal, f.Detail)
		if f.Fix != "" {
			out.hang(normal, pad("", len(lead)), bold, "Fix: "+f.Fix)
		}
	}
	out.line()
	switch {
	case failures > 0:
		out.hang(normal, "", red, "Not ready: "+join([]report.Figure{report.Count(failures, "failure"), report.Count(warnings, "warning")})+".")
	case warnings > 0:
		out.hang(normal, "", yellow, "Ready, with "+report.Count(warnings, "warning").String()+".")
	default:
		out.line(s.paint(green, "Ready."))
	}
	return out.String()
}
