package address

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/policy/plain"
)

const (
	maxListed = 8
	shortID   = 8
)

// offer ends an error with the sessions to choose from, live ones first.
func offer(choices, all []Candidate) string {
	switch {
	case len(all) == 0:
		return "; there are no sessions: run `hookmgr install` in a project, then start Claude Code there"
	case len(choices) == 0:
		return "; there is no other session: start Claude Code in a project that has hookmgr's hooks"
	}
	choices = slices.Concat(
		filter(choices, func(c Candidate) bool { return c.Live }),
		filter(choices, func(c Candidate) bool { return !c.Live }))
	var b strings.Builder
	b.WriteString("; name one of these (in a shell, leave out the #):")
	for _, c := range choices[:min(len(choices), maxListed)] {
		b.WriteString("\n  #" + plain.Line(handle(c, all), 80))
		for _, part := range [...]string{plain.Line(c.Name, 40), plain.Line(c.Cwd, 200)} {
			if part != "" {
				b.WriteString("  " + part)
			}
		}
		if !c.Live {
			b.WriteString("  (gone)")
		}
	}
	if more := len(choices) - maxListed; more > 0 {
		fmt.Fprintf(&b, "\n  and %d more; see `hookmgr sessions`", more)
	}
	return b.String()
}

// handle returns the start of c's id, long enough to fit no other session.
func handle(c Candidate, all []Candidate) string {
	for n := shortID; n < len(c.ID); n++ {
		if !slices.ContainsFunc(all, func(o Candidate) bool { return o.ID != c.ID && hasPrefix(o.ID, c.ID[:n]) }) {
			return c.ID[:n]
		}
	}
	return c.ID
}
