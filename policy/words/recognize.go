package words

import (
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/policy/launch"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// MarkPrefix begins the label by which a message is found in the transcript.
const MarkPrefix = Tag + " " + mail.IDPrefix

func mark(id string) string { return Tag + " " + id + "]" }

// Marks returns the ids of the messages that a text carries.
func Marks(text string) (ids []string) {
	for _, rest := range strings.Split(text, MarkPrefix)[1:] {
		if digits, _, closed := strings.Cut(rest, "]"); closed && len(digits) == 8 && mail.IsID(mail.IDPrefix+digits) {
			ids = append(ids, mail.IDPrefix+digits)
		}
	}
	return ids
}

// StatesGoal reports whether a text holds the brief or the reminder. Quoted text cannot pass for either.
func StatesGoal(text string) bool {
	return strings.Contains(text, label+"The goal stands") || StatesOperatorsBrief(text) || strings.Contains(text, label+"An agent has given")
}

// StatesOperatorsBrief reports whether a text holds the brief of a goal that the operator gave.
func StatesOperatorsBrief(text string) bool {
	return strings.Contains(text, label+"The operator has given")
}

// TicketIn returns the ticket of a Launch prompt, or nil for any other.
func TicketIn(prompt string) *launch.Ticket {
	rest, ok := strings.CutPrefix(prompt, launchPrefix)
	if !ok {
		return nil
	}
	word, _ := plain.CutWord(rest)
	session, nonce, _ := strings.Cut(strings.TrimSuffix(word, "."), "/")
	return &launch.Ticket{Session: session, Nonce: nonce}
}

// IsNotification reports whether a prompt was not typed: the client wraps its own, and those of other agents, in a tag.
func IsNotification(prompt string) bool {
	return IsTaskNews(prompt) || slices.ContainsFunc([]string{"<cross-session-message", "<teammate-message", "<agent-message", "<channel"},
		func(tag string) bool { return strings.HasPrefix(prompt, tag) })
}

// IsTaskNews reports whether a prompt tells of background work or a hook.
func IsTaskNews(prompt string) bool { return strings.HasPrefix(prompt, "<task-notification>") }

// IsWake reports whether a prompt is one of hookmgr's own wakes.
func IsWake(prompt string) bool {
	head := plain.Head(prompt, 400)
	return IsReminder(prompt) || IsTaskNews(prompt) && !strings.Contains(head, "<task-id>") && strings.Contains(head, Tag)
}

// IsReminder reports whether a text begins with the reminder and carries no message. The inbox passes one on with no wrapping.
func IsReminder(text string) bool {
	return strings.HasPrefix(text, label+"The goal stands") && !strings.Contains(text, MarkPrefix)
}
