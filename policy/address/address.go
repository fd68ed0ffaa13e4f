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

// Resolve returns the one session that query names. The first tier with a match
// decides, and within it live sessions beat dead ones. self is the caller's
// session id, or ""; a caller that is sending is never a candidate.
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
	switch found := search(query, pool); {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return Candidate{}, fmt.Errorf("%w %s%s", ErrAmbiguous, quote(query), offer(found, all))
	case len(search(query, all)) > 0:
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

func search(query string, pool []Candidate) []Candidate {
	for _, tier := range tiers(query) {
		found := filter(pool, tier)
		if live := filter(found, func(c Candidate) bool { return c.Live }); len(live) > 0 {
			return live
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

type tier func(Candidate) bool

// tiers lists the ways in which query can match, best first.
func tiers(query string) []tier {
	is := func(s string) bool { return strings.EqualFold(s, query) }
	byName := func(c Candidate) bool { return is(c.Name) }
	if prefix, ok := strings.CutPrefix(query, "#"); ok {
		return []tier{
			func(c Candidate) bool { return strings.EqualFold(c.ID, prefix) },
			func(c Candidate) bool { return hasPrefix(c.ID, prefix) },
			byName,
		}
	}
	if path.IsAbs(query) {
		return append(pathTiers(path.Clean(query)), byName)
	}
	folder := strings.TrimSuffix(query, "/") // as a shell completes it
	isFolder := func(s string) bool { return strings.EqualFold(s, folder) }
	starts := func(s string) bool { return hasPrefix(s, query) }
	return []tier{
		func(c Candidate) bool { return is(c.ID) },
		byName,
		func(c Candidate) bool { return slices.ContainsFunc(c.places(), isFolder) },
		func(c Candidate) bool {
			return starts(c.Name) || slices.ContainsFunc(c.places(), starts) || len(query) >= minBareID && starts(c.ID)
		},
	}
}

// pathTiers matches a session's folder or checkout, then the nearest checkout
// that holds dir.
func pathTiers(dir string) []tier {
	all := []tier{
		func(c Candidate) bool { return c.Cwd == dir || c.Root == dir },
		func(c Candidate) bool { return strings.EqualFold(c.Cwd, dir) || strings.EqualFold(c.Root, dir) },
	}
	for i := strings.LastIndexByte(dir, '/'); i > 0; i = strings.LastIndexByte(dir[:i], '/') {
		above := dir[:i]
		all = append(all, func(c Candidate) bool { return c.Root == above })
	}
	return all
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
