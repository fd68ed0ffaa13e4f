package hookrt

import (
	"fmt"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/proc"
	"github.com/hookmgr/hookmgr/policy"
)

// gitLimit is how long a message waits for the list of its sender's changed files.
const gitLimit = time.Second

// Sent is a message that is in its session's mailbox.
type Sent struct {
	Receipt policy.Receipt
	// Note says, for a person, where it went and when it will arrive.
	Note string
}

// Send puts a message from a sender, whose session may be nil, in the mailbox of another.
func (r *Runtime) Send(to string, m policy.Message, from *policy.Session) (Sent, error) {
	if from != nil && m.Kind == policy.KindWork {
		m.Files = r.changedFiles(from.Project)
	}
	s, out, err := r.Apply(to, policy.Post{Message: m})
	if err != nil {
		return Sent{}, err
	}
	receipt, _ := s.OpenReceipt(out.Receipt)
	return Sent{Receipt: receipt, Note: out.Answer.Tell}, nil
}

// changedFiles names what is changed or new in a checkout. A message can do without, so a failure gives none.
func (r *Runtime) changedFiles(dir string) []string {
	if r.repository(dir).Top == "" {
		return nil
	}
	output, err := proc.Command{
		Args: []string{"git", "--no-optional-locks", "-c", "core.fsmonitor=false", "status", "--porcelain", "--no-renames", "-z"},
		Dir:  dir, Limit: gitLimit,
	}.Run()
	var files []string
	for entry := range strings.SplitSeq(output, "\x00") {
		if err == nil && len(entry) > 3 && entry[2] == ' ' {
			files = append(files, entry[3:])
		}
	}
	return files
}

// addressee is the session that gets an answer: the one that its asker's client runs now.
func (r *Runtime) addressee(letter policy.Letter) string {
	if link, known := r.Store.Client(letter.Client); known && proc.Alive(letter.Client) {
		return link.Session
	}
	return letter.To
}

// sendTyped carries out /send or /ask, and returns the answer for the operator.
func (r *Runtime) sendTyped(from *policy.Session, typed policy.Send) string {
	to, err := r.Find(Query{Text: typed.Target, Self: from.ID, Sending: true})
	var sent Sent
	if err == nil {
		sent, err = r.Send(to.ID, typed.Message(from, r.Now()), from)
	}
	if err != nil {
		return fmt.Sprintf("hookmgr: nothing was sent: %v", err)
	}
	return sent.Note
}
