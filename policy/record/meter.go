package record

import (
	"slices"

	"github.com/hookmgr/hookmgr/policy/digest"
)

// meterDepth is how many API messages may have their records interleaved.
const meterDepth = 3

// Meter counts the tokens in one transcript, where an API message spans several records.
type Meter struct {
	Cursor Cursor  `json:"cursor"`
	Recent []Tally `json:"recent,omitempty"`
}

// Tally is how much of an API message has been counted.
type Tally struct {
	Message digest.Digest `json:"message"`
	Tokens  int64         `json:"tokens"`
}

// Add returns the tokens of a record that have not been counted yet.
func (m *Meter) Add(r Record) int64 {
	if r.Kind == Compaction && r.Context != nil {
		// Its request reads the whole context, and has no record of its own.
		return *r.Context
	}
	if r.Message == 0 {
		return r.Tokens
	}
	i := slices.IndexFunc(m.Recent, func(t Tally) bool { return t.Message == r.Message })
	if i < 0 {
		m.Recent = append(m.Recent[max(0, len(m.Recent)+1-meterDepth):], Tally{Message: r.Message})
		i = len(m.Recent) - 1
	}
	fresh := max(r.Tokens-m.Recent[i].Tokens, 0)
	m.Recent[i].Tokens += fresh
	return fresh
}
