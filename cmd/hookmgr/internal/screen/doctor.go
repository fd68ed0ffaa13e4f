package screen

import (
	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/install"
)

const checkCells = 14

// Findings lists doctor's findings with their fixes, and ends with the verdict.
func (s Screen) Findings(findings []install.Finding) string {
	styles := map[install.Level]style{install.OK: green, install.Warn: yellow, install.Fail: red}
	out, found := sheet{Screen: s}, map[install.Level]int{}
	for _, f := range findings {
		found[f.Level]++
		lead := pad(string(f.Level), 6) + pad(f.Check+" ", checkCells)
		out.hang(styles[f.Level], lead, normal, f.Detail)
		if f.Fix != "" {
			out.hang(normal, pad("", len(lead)), bold, "Fix: "+f.Fix)
		}
	}
	out.line()
	switch warnings := report.Count(found[install.Warn], "warning"); {
	case found[install.Fail] > 0:
		out.hang(normal, "", red, "Not ready: "+join(report.Count(found[install.Fail], "failure"), warnings)+".")
	case found[install.Warn] > 0:
		out.hang(normal, "", yellow, "Ready, with "+warnings.String()+".")
	default:
		out.line(s.paint(green, "Ready."))
	}
	return out.String()
}
