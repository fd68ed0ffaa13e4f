package wording

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/approval"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/redact"
)

// Request is one as the operator sees it, and a row of `approvals --json`.
type Request struct {
	ID        string `json:"id"`
	SessionID string `json:"session_id"`
	Name      string `json:"name"`
	// Journal is the one that the session writes to, which stays the same through /clear and rollovers.
	Journal  string         `json:"-"`
	Cwd      string         `json:"cwd"`
	Tool     string         `json:"tool"`
	Subagent bool           `json:"subagent"`
	State    approval.State `json:"state"`
	Asked    time.Time      `json:"asked"`
	Since    time.Time      `json:"since"`
	// Deadline is when an open request is parked, or a parked or approved one expires.
	Deadline *time.Time `json:"deadline"`
	// Summary is one line with no secrets in it.
	Summary string `json:"summary"`
	// Whole is all of the input as inert text, secrets included. Once the request is settled it is the summary.
	Whole string `json:"request"`
	// Rules are the allow rules that the client suggested.
	Rules []string `json:"suggested_rules"`
}

// IsQuestion reports whether the request takes an answer rather than an approval.
func (r Request) IsQuestion() bool { return r.Tool == approval.QuestionTool }

// RequestsOf describes a session's requests, with their times in now's zone.
func RequestsOf(s *policy.Session, now time.Time) (requests []Request) {
	local := func(t time.Time) time.Time { return t.In(now.Location()).Truncate(time.Second) }
	for _, r := range s.Requests.Items {
		shown := Request{
			ID: r.ID, SessionID: s.ID, Name: s.Label(), Journal: s.Journal(), Cwd: r.Cwd, Tool: r.Tool, Subagent: r.Agent != "", State: r.State,
			Asked: local(r.Asked), Since: local(r.Since), Summary: r.Summary, Whole: cmp.Or(inputText(r.Input), r.Summary), Rules: append([]string{}, r.Rules...),
		}
		if deadline := r.Deadline(); deadline != nil {
			shown.Deadline = new(local(*deadline))
		}
		requests = append(requests, shown)
	}
	return requests
}

// inputText gives each value of a call's input a line. The further lines of a value are marked, so that none can pass for another field.
func inputText(input string) string {
	var value any
	decoder := json.NewDecoder(strings.NewReader(input))
	if decoder.UseNumber(); decoder.Decode(&value) != nil {
		return visible(input)
	}
	return strings.Join(fieldLines("", value), "\n")
}

func fieldLines(path string, value any) (lines []string) {
	switch v := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			lines = append(lines, fieldLines(path+"."+visible(key), v[key])...)
		}
	case []any:
		for i, item := range v {
			lines = append(lines, fieldLines(fmt.Sprint(path, ".", i+1), item)...)
		}
	}
	if len(lines) > 0 {
		return lines
	}
	text, isText := value.(string)
	if !isText {
		encoded, _ := json.Marshal(value)
		text = string(encoded)
	}
	label := cmp.Or(strings.TrimPrefix(path, "."), "input") + ": "
	for line := range strings.SplitSeq(text, "\n") {
		lines, label = append(lines, label+visible(line)), "  | "
	}
	return lines
}

// visible spells out whatever a terminal would act on or not show. To drop it would hide a part of what is approved.
func visible(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r == '\t' || unicode.IsPrint(r) && !unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "<%U>", r)
		}
	}
	return b.String()
}

// Describe is the request as plain lines.
func (r Request) Describe(now time.Time) string {
	state := string(r.State)
	if r.Deadline != nil && r.State != approval.Parked {
		state += " until " + clock.Show(*r.Deadline, now)
	}
	asker := redact.Line(r.Name, 60) + " (#" + plain.ShortID(r.SessionID) + ")"
	if r.Subagent {
		asker = "a subagent of " + asker
	}
	lines := append([]string{visible(r.Tool) + " in " + visible(r.Cwd)}, strings.Split(r.Whole, "\n")...)
	head := fmt.Sprintf("%s  %s, asked at %s by %s", r.ID, state, clock.Show(r.Asked, now), asker)
	if len(r.Rules) > 0 {
		lines = append(lines, "The client suggests allowing "+strings.Join(r.Rules, ", "))
	}
	return head + "\n    " + strings.Join(lines, "\n    ")
}

// ListRequests describes requests, and says how to answer them with a command such as `hookmgr`.
func ListRequests(requests []Request, command string, now time.Time) string {
	if len(requests) == 0 {
		return "No request waits for you."
	}
	var b strings.Builder
	for _, r := range requests {
		b.WriteString(r.Describe(now) + "\n\n")
	}
	return b.String() + fmt.Sprintf("`%[1]s approve <id>` allows one use of that call, `%[1]s deny <id> [reason]` refuses it, and `%[1]s answer <id> <text>` answers a question.", command)
}

// approvals lists the requests of all sessions in an answer that the client will not cut. None is shown in part.
func (v Voice) approvals() string {
	const room = 8000
	var fitting []Request
	size, left := 0, 0
	for _, id := range v.Facts.IDs() {
		s := v.Session
		if id != s.ID {
			if s = v.Facts.Peek(id); s == nil || len(s.Requests.Pending()) == 0 {
				continue
			}
			policy.Decide(s, policy.Look{}, v.Facts, v.Now)
		}
		for _, r := range RequestsOf(s, v.Now) {
			switch length := len(r.Describe(v.Now)) + 2; {
			case r.State.Settled():
			case size+length > room:
				left++
			default:
				fitting, size = append(fitting, r), size+length
			}
		}
	}
	rest := "`hookmgr approvals` in a shell shows the " + plain.Count(left, "request") + " that there is no room for here."
	switch {
	case left == 0:
		return ListRequests(fitting, "/manage", v.Now)
	case len(fitting) == 0:
		return rest
	}
	return ListRequests(fitting, "/manage", v.Now) + "\n" + rest
}

// requestNeeds names the latest of the requests that wait for the operator.
func (v Voice) requestNeeds() (needs []string) {
	const named = 3
	waiting := v.Session.Requests.Where((*approval.Request).NeedsOperator)
	for _, r := range waiting[max(len(waiting)-named, 0):] {
		kind := note.CallWaits
		if r.IsQuestion() {
			kind = note.QuestionWaits
		}
		needs = append(needs, v.Line(kind.With(r.ID, r.Summary, string(r.State))))
	}
	if len(waiting) > named {
		needs = append(needs, v.Line(note.MoreRequestsWait.With().Of(int64(len(waiting)-named))))
	}
	return needs
}
