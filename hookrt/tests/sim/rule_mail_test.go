package sim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/policy/mail"
)

// letter is an instruction or a message, known by its text.
type letter struct {
	kind mail.Kind
	text string
	// accepted counts the times that it has entered a conversation.
	accepted int
	// withdrawn marks an instruction whose goal was ended or replaced, so that it need not arrive.
	withdrawn bool
}

func (n *night) newLetter(kind mail.Kind) *letter {
	return &letter{kind: kind, text: fmt.Sprintf("look into ticket %d please", n.next())}
}

func (n *night) post(l *letter) {
	n.count(letterSent)
	n.letters = append(n.letters, l)
}

// accept notes text that the transcript now holds.
func (n *night) accept(text string) {
	if text == "" {
		return
	}
	for _, l := range n.letters {
		if times := strings.Count(text, l.text); times > 0 {
			n.count(letterTaken)
			if l.accepted += times; l.accepted > 1 {
				n.broke(acceptedOnce, "the %s %q was accepted twice", l.kind, l.text)
			}
		}
	}
}

func (n *night) withdrawInstructions() {
	for _, l := range n.letters {
		l.withdrawn = l.kind == mail.Instruction
	}
}

func (l *letter) open() bool { return l.accepted == 0 && !l.withdrawn }

func (n *night) lettersOpen() bool { return slices.ContainsFunc(n.letters, (*letter).open) }

// checkLetters holds that by the end of the morning all has arrived, and that no receipt claims more than has.
func (n *night) checkLetters() {
	for _, l := range n.letters {
		var receipt mail.Worded
		for _, r := range n.machine.Receipts {
			if r.Excerpt == l.text {
				receipt = r
			}
		}
		if l.open() || l.accepted == 0 && receipt.Status == mail.Completed {
			n.broke(acceptedOnce, "the %s %q was never accepted (receipt: %s %s)", l.kind, l.text, receipt.Status, receipt.Reason)
		}
	}
}
