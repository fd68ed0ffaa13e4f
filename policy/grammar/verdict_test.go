package grammar

import (
	"reflect"
	"strings"
	"testing"
	"time"
)

func TestVerdictsAndTimedPauses(t *testing.T) {
	const id = "a-1a2b3c4d"
	c := Context{Now: time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC), Managed: true}
	atTwo := Pause{Until: new(c.Now.Add(2 * time.Hour))}
	for line, want := range map[string]Command{
		"approvals":                             Approvals{},
		"approve " + id:                         Verdict{Approve, id, ""},
		"Approve `A-1A2B3C4D`, please.":         Verdict{Approve, id, ""},
		"please approve " + id:                  Verdict{Approve, id, ""},
		"deny " + id:                            Verdict{Deny, id, ""},
		"deny " + id + ": Not until 08:00.":     Verdict{Deny, id, "Not until 08:00."},
		"answer " + id + " off\n  and on":       Verdict{Answer, id, "off\n  and on"},
		"approve the open pull requests":        Text{Text: "approve the open pull requests"},
		"answer a-level questions in the forum": Text{Text: "answer a-level questions in the forum"},
		"pause for 2h":                          atTwo,
		"pause 2 hours":                         atTwo,
		"Pause it until 14:00, please":          atTwo,
		"pause till 2pm":                        atTwo,
		"pause until never":                     Pause{},
		"pause for now":                         Pause{},
		"pause for breath between the retries":  Text{Text: "pause for breath between the retries"},
	} {
		if got, err := Parse(line, c); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q reads as %#v, %v; want %#v", line, got, err, want)
		}
	}
	for line, hint := range map[string]string{
		"approve":                       "give one id",
		"approve all":                   "give one id",
		"deny a-1a2b because it is bad": "give one id",
		"approve " + id + " on staging": "exactly as it is",
		"approve " + id + " " + id:      "one id",
		"answer " + id:                  "needs the answer",
		"aprovals":                      "did you mean `approvals`",
		"pause until 25:00":             "25:00",
		"pause for lunch":               "pause for 2h",
		"pause 14:00":                   "pause until 14:00",
		"pause in 10m":                  "begins at once",
	} {
		if got, err := Parse(line, c); err == nil || !strings.Contains(err.Error(), hint) {
			t.Errorf("%q reads as %#v, %v; want a refusal with %q", line, got, err, hint)
		}
	}
}
