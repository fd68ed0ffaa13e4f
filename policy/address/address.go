// Package address finds the session that a person or an agent names.
package address

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/policy/plain"
)

// Candidate is a session that can be addressed.
type Candidate struct {
	ID   string
	Name string
	Repo string // the repository's name; for a worktree, the main repository's
	Root string // the top of the checkout, or ""
	Cwd  string
	// Branch is the one that it is on, or "".
	Branch string
	Live   bool
	// Preferred wins among matches that are otherwise equal.
	Preferred bool
}

// All names every goal and shift.
const All = "all"

// Resolve's errors wrap one of these when the query fits no session or several.
var (
	ErrNoMatch   = errors.New("no session matches")
	ErrAmbiguous = errors.New("more than one session matches")
)

// minBareID is the shortest id prefix that works without #. Shorter ones spell
// words such as "db", and would reach a session by accident.
const minBareID = 4

// Resolve returns the one session that query names. The first step with a match
// decides. self is the caller's session id, or ""; a caller that is sending is
// never a candidate.
func Resolve(query string, all []Candidate, self string, sending bool) (Candidate, error) {
	query = strings.TrimSpace(query)
	pool := filter(all, func(c Candidate) bool { return !sending || c.ID != self })
	// An exact match rules prefixes out even when it is the sender.
	prefixes := len(search(query, all, false)) == 0
	isSelf := strings.EqualFold(query, "self")
	quoted := `"` + plain.Line(query, 80) + `"`
	switch found := search(query, pool, prefixes); {
	case isSelf && self == "":
		return Candidate{}, fmt.Errorf(`%w "self" outside a session%s`, ErrNoMatch, offer(all, all))
	case isSelf && sending:
		return Candidate{}, errors.New("a session cannot send to itself; name another one")
	case isSelf:
		if i := slices.IndexFunc(all, func(c Candidate) bool { return c.ID == self }); i >= 0 {
			return all[i], nil
		}
		return Candidate{}, fmt.Errorf(`%w "self": the hooks have not run in this session; see `+"`hookmgr doctor`", ErrNoMatch)
	case query == "" || query == "#":
		return Candidate{}, fmt.Errorf("no session was named%s", offer(pool, all))
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return Candidate{}, fmt.Errorf("%w %s%s", ErrAmbiguous, quoted, offer(found, all))
	case len(search(query, all, prefixes)) > 0:
		return Candidate{}, fmt.Errorf("%w %s but the sender itself%s", ErrNoMatch, quoted, offer(pool, all))
	}
	return Candidate{}, fmt.Errorf("%w %s%s", ErrNoMatch, quoted, offer(pool, all))
}

// Names reports whether word is exactly the name, repository, folder, branch or
// short id of a session other than self.
func Names(word string, all []Candidate, self string) bool {
	return word != "" && slices.ContainsFunc(all, func(c Candidate) bool {
		return c.ID != self && (strings.EqualFold(c.Name, word) || c.worksIn(word) || c.Branch == word || c.hasShortID(strings.TrimPrefix(word, "#")))
	})
}

// search returns the candidates that query fits best: by step, then live before dead, then by the way
// within the step, then preferred before others.
func search(query string, pool []Candidate, prefixes bool) (found []Candidate) {
	trueFirst := map[bool]int{true: 0, false: 1}
	var best []int
	for _, c := range pool {
		steps := c.steps(query, prefixes)
		step := slices.IndexFunc(steps, func(ways []bool) bool { return slices.Contains(ways, true) })
		if step < 0 {
			continue
		}
		rank := []int{step, trueFirst[c.Live], slices.Index(steps[step], true), trueFirst[c.Preferred]}
		if best == nil || slices.Compare(rank, best) < 0 {
			best, found = rank, nil
		}
		if slices.Equal(rank, best) {
			found = append(found, c)
		}
	}
	return found
}

// steps tells, for each step and each way within it, best first, whether query fits c.
func (c Candidate) steps(query string, prefixes bool) [][]bool {
	id, marked := strings.CutPrefix(query, "#")
	byID, byName, byPlace := strings.EqualFold(c.ID, id), strings.EqualFold(c.Name, query), c.worksIn(query)
	if marked {
		return [][]bool{{byID}, {hasPrefix(c.ID, id)}, {byName}}
	}
	if dir := path.Clean(query); path.IsAbs(query) {
		steps := [][]bool{{c.Cwd == dir || c.Root == dir}, {strings.EqualFold(c.Cwd, dir) || strings.EqualFold(c.Root, dir)}}
		// Then comes the nearest checkout that holds it.
		for above := path.Dir(dir); above != "/"; above = path.Dir(above) {
			steps = append(steps, []bool{c.Root == above})
		}
		return append(steps, []bool{byName})
	}
	starts := func(s string) bool { return prefixes && hasPrefix(s, query) }
	return [][]bool{
		{byID},
		{c.hasShortID(query)},
		// A name that only repeats the folder yields to a preferred session there.
		{byName && (c.Preferred || c.Name != path.Base(c.Cwd)), byPlace && c.Preferred, byName, byPlace},
		{c.Branch != "" && c.Branch == query},
		{starts(c.Name) || slices.ContainsFunc(c.places(), starts) || len(query) >= minBareID && starts(c.ID)},
	}
}

func (c Candidate) hasShortID(word string) bool { return len(word) >= shortID && hasPrefix(c.ID, word) }

// worksIn allows the slash with which a shell completes a folder.
func (c Candidate) worksIn(folder string) bool {
	folder = strings.TrimSuffix(folder, "/")
	return folder != "" && slices.ContainsFunc(c.places(), func(s string) bool { return strings.EqualFold(s, folder) })
}

// places lists the names of where c works; unknown ones are "".
func (c Candidate) places() []string {
	base := func(p string) string { return p[strings.LastIndexByte(p, '/')+1:] }
	return []string{c.Repo, base(c.Root), base(c.Cwd)}
}

func hasPrefix(s, prefix string) bool {
	return strings.HasPrefix(strings.ToLower(s), strings.ToLower(prefix))
}

func filter(all []Candidate, keep func(Candidate) bool) []Candidate {
	return slices.DeleteFunc(slices.Clone(all), func(c Candidate) bool { return !keep(c) })
}
