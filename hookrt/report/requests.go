package report

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy/approval"
)

// RequestNeed is what a request needs of the operator. It reports false for one that has had their word.
func RequestNeed(q wording.Request) (Need, bool) {
	need := Need{Kind: ParkedRequest, Count: 1, SessionID: q.SessionID, Name: q.Name, Text: "a request is parked: " + q.Summary, Command: "hookmgr approve " + q.ID, rules: q.Rules}
	if q.IsQuestion() {
		need.Kind, need.Text, need.Command = DeclinedQuestion, "a question was declined: "+q.Summary, "hookmgr answer "+q.ID+" <text>"
	} else if q.State == approval.Open {
		need.Kind, need.Text = OpenRequest, "a request is open: "+q.Summary
	}
	return need, q.State == approval.Open || q.State == approval.Parked
}

// suggestedRules are those of the sessions, the shifts and the needs, sorted and once each.
func (r *Report) suggestedRules() []string {
	rules := []string{}
	for i := range r.Sessions {
		rules = append(rules, r.Sessions[i].rules...)
	}
	for i := range r.Shifts {
		rules = append(rules, r.Shifts[i].rules...)
	}
	for _, need := range r.Needs {
		rules = append(rules, need.rules...)
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

// AllowRules is the suggested rules as a settings file has them. It has no text if there are none.
func (r Report) AllowRules() Command {
	if len(r.SuggestedRules) == 0 {
		return Command{}
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(r.SuggestedRules) // Strings always encode.
	return Command{
		Does: `The client suggested these rules. Those that you trust go under "permissions" in .claude/settings.json`,
		Text: `"allow": ` + strings.TrimSpace(text.String()),
	}
}
