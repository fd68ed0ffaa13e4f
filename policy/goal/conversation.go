package goal

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// rescueGap is the least time between two rollovers out of a broken conversation.
const rescueGap = time.Hour

// Broken is the record of errors that the conversation itself causes.
type Broken struct {
	// Error has come so many Times, with no cycle that ended well in between.
	Error digest.Digest `json:"error,omitempty"`
	Times int           `json:"times,omitempty"`
	// Rescued is the last rollover for such an error.
	Rescued *time.Time `json:"rescued,omitempty"`
}

// OfConversation reports whether the API rejects what the conversation holds, or the client cannot go on with it.
func (f Failure) OfConversation() bool {
	rejected := f.Type == "unknown" && slices.Contains([]string{"400", "413", "422"}, f.status())
	return f.Type == "max_output_tokens" || (rejected || f.Type == "invalid_request") && !f.transient()
}

// status is the HTTP status that the message begins with, or some other word.
func (f Failure) status() string {
	word, _ := plain.CutWord(strings.TrimPrefix(f.Message, "API Error: "))
	return word
}

// likeness is equal for the same error, whatever its figures and details.
func (f Failure) likeness() digest.Digest {
	gist, _, _ := strings.Cut(f.Summary(), " · ")
	return digest.Of(strings.FieldsFunc(gist, unicode.IsDigit)...)
}

// NoteFailure counts an error, and reports whether the conversation has now caused it twice.
func (g *Goal) NoteFailure(f Failure) (broken bool) {
	if !f.OfConversation() {
		return false
	}
	if g.Broken.Error != f.likeness() {
		g.Broken.Error, g.Broken.Times = f.likeness(), 0
	}
	g.Broken.Times++
	return g.IsBroken()
}

// IsBroken reports whether the conversation cannot go on.
func (g *Goal) IsBroken() bool { return g != nil && g.Broken.Times >= 2 }

// Abandon holds the goal of a broken conversation, and reports whether to try a fresh one, if that is possible.
func (g *Goal) Abandon(f Failure, possible bool, every time.Duration, now time.Time) (held Outcome, rescue bool) {
	held = g.hold(note.APIFailed.With(f.Summary()).For(every), every, now)
	if !possible || !g.Rescue(now) {
		return held.alert("broken", note.BrokenAlert.With(f.Summary()).For(every)), false
	}
	return held.alert("rescue", note.RescueAlert.With(f.Summary())), true
}

// Rescue notes a rollover out of a conversation that cannot go on, unless the last one is too recent.
func (g *Goal) Rescue(now time.Time) bool {
	if last := g.Broken.Rescued; last != nil && !clock.Passed(rescueGap, *last, now) {
		return false
	}
	g.Broken.Rescued = &now
	return true
}

// ConversationWorks notes a cycle that ended well.
func (g *Goal) ConversationWorks() {
	if g != nil {
		g.Broken = Broken{Rescued: g.Broken.Rescued}
	}
}

// NewConversation notes that the goal has left one behind, along with its errors and its brief.
func (g *Goal) NewConversation() {
	if g.ConversationWorks(); g.HeldFor(note.APIFailed) {
		g.Hold = nil
	}
	g.LoseBrief()
}
