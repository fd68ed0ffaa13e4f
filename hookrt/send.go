package hookrt

import (
	"fmt"

	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/mail"
)

// Sent is a message that is in its session's mailbox.
type Sent struct {
	Receipt mail.Worded
	// Note says, for a person, where it went and when it will arrive.
	Note string
}

// Send puts a message from a sender, whose session may be nil, in the mailbox of another.
func (r *Runtime) Send(to string, m mail.Message, from *policy.Session) (Sent, error) {
	if from != nil && m.Kind == mail.Work {
		// A message can do without them.
		if top := git.Locate(r.Home, from.Place.Cwd, from.Place.Cwd).Checkout; top != "" {
			m.Files, _ = git.Changed(top)
		}
	}
	res, err := r.pass().Apply(to, policy.Post{Message: m})
	if err != nil {
		return Sent{}, err
	}
	return Sent{Receipt: res.voice.Receipt(res.Session.Mail.Find(res.Receipt).Receipt().In(to)), Note: res.Answer.Tell}, nil
}

// sendTyped carries out /send or /ask, and returns the answer for the operator.
func (r *Runtime) sendTyped(from *policy.Session, typed policy.Send) string {
	to, err := r.Find(Query{Text: typed.Target, Self: from.ID, Sending: true})
	var sent Sent
	if err == nil {
		sent, err = r.Send(to.ID, typed.Message, from)
	}
	if err != nil {
		return fmt.Sprintf("hookmgr: nothing was sent: %v", err)
	}
	return sent.Note
}
