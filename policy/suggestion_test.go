package policy_test

import (
	"fmt"
	"testing"

	"github.com/hookmgr/hookmgr/policy"
)

func TestJournalHoldsSuggestedRules(t *testing.T) {
	for setting, state := range map[string]policy.State{"park": policy.Blocked, "wait": policy.Blocked, "deny": policy.Working} {
		d := managed(t)
		d.set("permissions " + setting)
		d.hook(deploy)
		var rules []string
		for _, e := range d.journal {
			rules = append(rules, e.Rules...)
		}
		same(t, "the rules with "+setting, fmt.Sprint(rules), "[Bash(make deploy *)]")
		same(t, "the last entry's state with "+setting, d.journal[len(d.journal)-1].State, state)
	}
}
