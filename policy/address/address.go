// Package address finds the session that a person or an agent names.
package address

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

// Candidate is a session that can be addressed.
type Candidate struct {
	ID   string
	Name string
	Repo string // the repository's name; for a worktree, the main repository's
	Root string // the top of the checkout, or ""
	Cwd  string
	Live bool
	// Preferred wins among matches that are otherwise equal.
	Preferred bool
}

// Resolve's errors wrap one of these when the query fits no session or several.
const (
	ErrNoMatch   = failure("no session matches")
	ErrAmbiguous = failure("more than one session matches")
)

type failure string

func (f failure) Error() string { return string(f) }

// minBareID is the shortest id prefix that works without #. Shorter ones spell
// words such as "db", and would reach a session by accident.
const minBareID = 4

// Resolve returns the one session that query names. The first step with a match
// decides. self is the caller's session id, or ""; a caller that is sending is
// never a candidate.
func Resolve(query string, all []Candidate, self string, sending bool) (Candidate, error) {
	query = strings.TrimSpace(query)
	if strings.EqualFold(query, "self") {
		return resolveSelf(all, self, sending)
	}
	pool := all
	if sending && self != "" {
		pool = filter(all, func(c Candidate) bool { return c.ID != self })
	}
	if query == "" || query == "#" {
		return Candidate{}, fmt.Errorf("no session was named%s", offer(pool, all))
	}
	switch found := search(steps(query, all), pool); {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return Candidate{}, fmt.Errorf("%w %s%s", ErrAmbiguous, quote(query), offer(found, all))
	case len(search(steps(query, all), all)) > 0:
		return Candidate{}, fmt.Errorf("%w %s but the sender itself%s", ErrNoMatch, quote(query), offer(pool, all))
	}
	return Candidate{}, fmt.Errorf("%w %s%s", ErrNoMatch, quote(query), offer(pool, all))
}

func resolveSelf(all []Candidate, self string, sending bool) (Candidate, error) {
	if self == "" {
		return Candidate{}, fmt.Errorf(`%w "self" outside a session%s`, ErrNoMatch, offer(all, all))
	}
	if sending {
		return Candidate{}, errors.New("a session cannot send to itself; name another one")
	}
	if i := slices.IndexFunc(all, func(c Candidate) bool { return c.ID == self }); i >= 0 {
		return all[i], nil
	}
	return Candidate{}, fmt.Errorf(`%w "self": the hooks have not run in this session; see `+"`hookmgr doctor`", ErrNoMatch)
}

// Names reports whether word is exactly the name, repository, folder or short
// id of a session other than self.
func Names(word string, all []Candidate, self string) bool {
	return word != "" && slices.ContainsFunc(all, func(c Candidate) bool {
		return c.ID != self && (strings.EqualFold(c.Name, word) || c.worksIn(word) || c.hasShortID(strings.TrimPrefix(word, "#")))
	})
}

type tier func(Candidate) bool

// step is a run of tiers, best first, in which any live match beats any dead one.
type step []tier

func search(steps []step, pool []Candidate) []Candidate {
	for _, s := range steps {
		for _, live := range [...]bool{true, false} {
			for _, matches := range s {
				found := filter(pool, func(c Candidate) bool { return c.Live == live && matches(c) })
				if preferred := filter(found, func(c Candidate) bool { return c.Preferred }); len(preferred) > 0 {
					return preferred
				}
				if len(found) > 0 {
					return found
				}
			}
		}
	}
	return nil
}

// steps lists the ways in which query can match, best first.
func steps(query string, all []Candidate) []step {
	byID := func(c Candidate) bool { return strings.EqualFold(c.ID, strings.TrimPrefix(query, "#")) }
	byName := func(c Candidate) bool { return strings.EqualFold(c.Name, query) }
	if prefix, ok := strings.CutPrefix(query, "#"); ok {
		return []step{{byID}, {func(c Candidate) bool { return hasPrefix(c.ID, prefix) }}, {byName}}
	}
	if path.IsAbs(query) {
		return append(pathSteps(path.Clean(query)), step{byName})
	}
	byPlace := func(c Candidate) bool { return c.worksIn(query) }
	exact := []step{{byID}, {func(c Candidate) bool { return c.hasShortID(query) }}, {
		// A name that only repeats the folder yields to a preferred session there.
		func(c Candidate) bool { return byName(c) && (c.Preferred || c.Name != path.Base(c.Cwd)) },
		func(c Candidate) bool { return byPlace(c) && c.Preferred },
		byName,
		byPlace,
	}}
	// An exact match rules prefixes out even when it is the sender.
	if len(search(exact, all)) > 0 {
		return exact
	}
	starts := func(s string) bool { return hasPrefix(s, query) }
	return []step{{func(c Candidate) bool {
		return starts(c.Name) || slices.ContainsFunc(c.places(), starts) || len(query) >= minBareID && starts(c.ID)
	}}}
}

// pathSteps matches a session's folder or checkout, then the nearest checkout
// that holds dir.
func pathSteps(dir string) []step {
	all := []step{
		{func(c Candidate) bool { return c.Cwd == dir || c.Root == dir }},
		{func(c Candidate) bool { return strings.EqualFold(c.Cwd, dir) || strings.EqualFold(c.Root, dir) }},
	}
	for i := strings.LastIndexByte(dir, '/'); i > 0; i = strings.LastIndexByte(dir[:i], '/') {
		above := dir[:i]
		all = append(all, step{func(c Candidate) bool { return c.Root == above }})
	}
	return all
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

func filter(all []Candidate, keep tier) []Candidate {
	var out []Candidate
	for _, c := range all {
		if keep(c) {
			out = append(out, c)
		}
	}
	return out
}
