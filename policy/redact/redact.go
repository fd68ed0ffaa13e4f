// Package redact removes secrets from text before it is stored or passed on.
//
// It knows a secret by its own shape or its place in a command (rules.go), or by
// the name that it is given (names.go) together with how it is written (values.go).
// A hook is a short-lived process, so a pattern is compiled only when a text calls for it.
package redact

import (
	"regexp"
	"strings"
	"sync"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

// maxRounds bounds the work on text in which each removal uncovers another.
const maxRounds = 6

// Text returns s with every secret replaced by Mark, and s itself if it holds none.
// It takes linear time, and a second call changes nothing.
func Text(s string) string {
	for range maxRounds {
		next := s
		for i := range rules {
			next = rules[i].apply(next)
		}
		if next = hideNamed(next); next == s {
			return s
		}
		s = next
	}
	return Mark
}

// pattern is a regexp that is compiled on first use.
type pattern struct {
	source   string
	once     sync.Once
	compiled *regexp.Regexp
}

func (p *pattern) get() *regexp.Regexp {
	p.once.Do(func() { p.compiled = regexp.MustCompile(p.source) })
	return p.compiled
}

// span is the bytes [start, end) of a secret.
type span struct{ start, end int }

// hide replaces the spans, which are in order and apart.
func hide(s string, spans []span) string {
	if len(spans) == 0 {
		return s
	}
	var out strings.Builder
	done := 0
	for _, p := range spans {
		out.WriteString(s[done:p.start] + Mark)
		done = p.end
	}
	return out.String() + s[done:]
}

// anyOf reports whether test holds for s and one of the words in a list like "a|b|c".
func anyOf(s, list string, test func(s, word string) bool) bool {
	for word := range strings.SplitSeq(list, "|") {
		if test(s, word) {
			return true
		}
	}
	return false
}

func equal(a, b string) bool { return a == b }

func oneOf(s, list string) bool { return anyOf(s, list, strings.EqualFold) }

func hasSuffixFold(s, suffix string) bool {
	return strings.EqualFold(s[max(0, len(s)-len(suffix)):], suffix)
}
