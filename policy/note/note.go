// Package note is what the policy has to tell the operator, as typed values: reasons, answers, alerts and
// journal entries. It holds no sentence. Package wording has one for each kind.
package note

import (
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/redact"
)

// Kind is what a note says. Its value is stored, and so is part of the state format.
type Kind string

// Note is a kind and its particulars. As an error it is a refusal.
type Note struct {
	Kind Kind `json:"kind"`
	// Texts are quoted from elsewhere: a path, an error, somebody's words.
	Texts  []string       `json:"texts,omitempty"`
	Count  *int64         `json:"count,omitempty"`
	Length *time.Duration `json:"length,omitempty"`
	Time   *time.Time     `json:"time,omitempty"`
	Cause  *Note          `json:"cause,omitempty"`
}

// With makes a note that quotes the texts.
func (k Kind) With(texts ...string) Note { return Note{Kind: k, Texts: texts} }

// Because makes a note that has another for its reason.
func (k Kind) Because(cause Note, texts ...string) Note {
	return Note{Kind: k, Texts: texts, Cause: &cause}
}

// Of adds a count.
func (n Note) Of(count int64) Note { n.Count = &count; return n }

// For adds a length of time.
func (n Note) For(length time.Duration) Note { n.Length = &length; return n }

// At adds a time.
func (n Note) At(t time.Time) Note { n.Time = &t; return n }

// Has reports whether the note, or a reason for it, is of a kind.
func (n Note) Has(k Kind) bool { return n.Kind == k || n.Cause != nil && n.Cause.Has(k) }

func (n Note) Error() string { return string(n.Kind) + ": " + strings.Join(n.Texts, ", ") }

// From returns the note that an error is, or one that quotes it.
func From(err error) Note {
	if n, ok := err.(Note); ok { //nolint:errorlint // What wraps a note has words of its own.
		return n
	}
	return Verbatim.With(err.Error())
}

// Excerpt makes somebody's text fit to store and to show: no secrets, one line, a bounded length.
func Excerpt(text string) string { return redact.Line(text, 300) }
