package install

import (
	"fmt"
	"slices"
)

// Level says how much a finding matters.
type Level string

// The levels.
const (
	OK Level = "ok"
	// Warn means that hookmgr works, but a night may go worse than it need.
	Warn Level = "warn"
	// Fail means that a session will not be kept working.
	Fail Level = "fail"
)

// A Finding is one result of a check. Detail has no full stop; Fix is a sentence, and empty when all is well.
type Finding struct {
	Check  string `json:"check"`
	Level  Level  `json:"level"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

const fixInstall = "Run `hookmgr install`."

// Doctor checks whether a session started in o.ProjectDir will be kept working. It writes nothing, and ignores o.Scope.
func Doctor(o Options, state State) []Finding {
	o, err := o.complete()
	if err != nil {
		return []Finding{{"environment", Fail, err.Error(), "Run doctor from an existing folder, with HOME set."}}
	}
	p := &planner{Options: o}
	settings := p.settingsProblems()
	if len(settings) == 0 {
		settings = []Finding{passed("settings", "No setting keeps hooks from running")}
	}
	return slices.Concat(
		[]Finding{p.clientFinding()},
		p.entryFindings(),
		settings,
		[]Finding{p.binaryFinding(), p.schedulerFinding(state), state.tickFinding()},
		state.sessionFindings(),
		[]Finding{p.stateDirFinding()},
		state.fileFindings(),
		[]Finding{state.alertFinding(), p.sleepFinding()},
	)
}

// Failed reports whether any finding is a failure.
func Failed(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Level == Fail })
}

func passed(check, format string, args ...any) Finding {
	return Finding{Check: check, Level: OK, Detail: fmt.Sprintf(format, args...)}
}
