package turn

import (
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// Schedule is the prompts that the client gives by itself, which look typed when they fire. They outlive /clear and an exit.
type Schedule struct {
	Prompts []digest.Digest `json:"prompts,omitempty"`
	// ForGoal are those that the agent scheduled by itself under a goal.
	ForGoal []digest.Digest `json:"for_goal,omitempty"`
	// Asked means that the operator has typed /loop in this cycle, so what is scheduled is theirs.
	Asked bool `json:"asked,omitempty"`
}

// promptDigest covers the part of a prompt that the client's list keeps.
func promptDigest(prompt string) digest.Digest {
	return digest.Of(plain.Head(strings.TrimSpace(prompt), 900))
}

// Expect notes a prompt of the operator's.
func (s *Schedule) Expect(typed string) { s.Asked = strings.HasPrefix(typed, "/loop") }

// Add notes a prompt as it is scheduled. The next stop brings the client's own list, but it can fire before one comes.
func (s *Schedule) Add(prompt string, underGoal bool) {
	if s.Prompts = append(s.Prompts, promptDigest(prompt)); underGoal && !s.Asked {
		s.ForGoal = append(s.ForGoal, promptDigest(prompt))
	}
}

// Replace takes the client's list.
func (s *Schedule) Replace(prompts []string) {
	s.Prompts, s.Asked = nil, false
	for _, prompt := range prompts {
		s.Add(prompt, false)
	}
	s.ForGoal = slices.DeleteFunc(s.ForGoal, func(d digest.Digest) bool { return !slices.Contains(s.Prompts, d) })
}

// Has reports whether a prompt is a scheduled one, and whether it was scheduled for a goal.
func (s *Schedule) Has(prompt string) (scheduled, forGoal bool) {
	return slices.Contains(s.Prompts, promptDigest(prompt)), slices.Contains(s.ForGoal, promptDigest(prompt))
}
