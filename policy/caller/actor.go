package caller

import (
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/redact"
)

// Actor is whoever gives a command or sends a message.
type Actor struct {
	Operator bool `json:"operator,omitempty"`
	// Session, Name and Mode describe the session that they act from, if any.
	Session string `json:"session,omitempty"`
	Name    string `json:"name,omitempty"`
	Mode    Mode   `json:"mode,omitempty"`
}

// String is the actor's name, for the operator and the model alike.
func (a Actor) String() string {
	who := "an agent"
	if a.Operator {
		who = "the operator"
	}
	if a.Session == "" {
		return who + " in a shell"
	}
	return who + ` in session "` + redact.Line(a.Name, 40) + `" (#` + plain.ShortID(a.Session) + ")"
}

// Command is one of hookmgr's slash commands, by its plain name.
type Command struct{ Name, Args string }

// CommandNamed reports whether a slash command is hookmgr's.
func CommandNamed(name, args string) (Command, bool) {
	name = strings.TrimPrefix(name, "hookmgr:")
	return Command{name, args}, name == "manage" || name == "send" || name == "ask"
}

// CommandIn reports whether a prompt is one of hookmgr's commands.
func CommandIn(prompt string) (Command, bool) {
	word, args := plain.CutWord(prompt)
	name, slash := strings.CutPrefix(word, "/")
	command, own := CommandNamed(name, args)
	return command, slash && own
}

// digest ignores white space, which the client tidies between a command's two hooks.
func (c Command) digest() digest.Digest { return digest.Of(append(strings.Fields(c.Args), c.Name)...) }

const (
	// tokenLife covers the moment between a prompt's submission and its expansion.
	tokenLife = time.Minute
	// echoTime covers a second entry for the same hook.
	echoTime = 3 * time.Second
)

// Token is a submitted slash command. It is worth something only once the client expands it, which
// it does for typed commands alone.
type Token struct {
	Words digest.Digest `json:"words"`
	At    time.Time     `json:"at"`
	Spent bool          `json:"spent,omitempty"`
}

// Token captures a command at its submission.
func (c Command) Token(now time.Time) *Token { return &Token{Words: c.digest(), At: now} }

// JustSpent reports whether the command was carried out a moment ago.
func (t *Token) JustSpent(c Command, now time.Time) bool {
	return t != nil && t.Spent && t.Words == c.digest() && !clock.Passed(echoTime, t.At, now)
}

// Spend returns the token as spent, or nil if it does not vouch for the command.
func (t *Token) Spend(c Command, now time.Time) *Token {
	if t == nil || t.Spent || t.Words != c.digest() || clock.Passed(tokenLife, t.At, now) {
		return nil
	}
	return &Token{Words: t.Words, At: now, Spent: true}
}
