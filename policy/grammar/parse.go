package grammar

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hookmgr/hookmgr/policy/plain"
)

// Parse reads one line. An error names what is wrong and what to type instead.
//
// Each reader in this package returns a command, or an error for a near miss,
// or neither when the line is not its own.
func Parse(line string, c Context) (Command, error) {
	if len(line) > MaxText {
		return nil, fmt.Errorf("the text is %d KiB, over the limit of %d KiB; put it in a file and name the file",
			(len(line)+1023)>>10, MaxText>>10)
	}
	line = trim(line)
	if line == "" {
		return Status{}, nil
	}
	if cmd, err := withText(line, c); cmd != nil || err != nil {
		return cmd, err
	}
	w := texts(scan(line, maxWords))
	if len(w) == 0 {
		if strings.ContainsAny(line, "?？") {
			return Help{}, nil
		}
		return nil, errors.New("there are no words in that; give an objective, or type `help`")
	}
	if len(w) < maxWords {
		w = w.bare()
		if cmd, err := keywords(w, c); cmd != nil || err != nil {
			return cmd, err
		}
	}
	if err := nearMiss(w, c); err != nil {
		return nil, err
	}
	if c.Managed {
		return Text{Text: line}, nil
	}
	text, end, err := objective(line, c)
	if err != nil {
		return nil, err
	}
	return Text{Text: text, End: end}, nil
}

// keywords reads the commands that hold no free text.
func keywords(w words, c Context) (Command, error) {
	if len(w) == 0 {
		return nil, nil
	}
	if cmd := fixed(w.String()); cmd != nil {
		return cmd, nil
	}
	args := w[1:]
	switch w[0] {
	case "until", "till", "til", "untill", "for":
		return until(w, c)
	case "every":
		return every(args)
	case "shift":
		return shift(args, c)
	case "hands":
		return hands(args, c)
	case "hands-on", "hands-off":
		return hands(append(words{strings.TrimPrefix(w[0], "hands-")}, args...), c)
	case "handover-at":
		return handoverAt(args)
	case "handover":
		if args.at(0) == "at" && args[1:].attempt() {
			return handoverAt(args[1:])
		}
	case "budget":
		return budget(args)
	case "release", "drop":
		return heldMessage(w[0], args)
	case "questions":
		return nil, choices(w, "`questions wait` or `questions decline`")
	case "permissions":
		return nil, choices(w, "`permissions wait` or `permissions deny`; hookmgr never approves")
	case "revive":
		return nil, choices(w, "`revive on` or `revive off`")
	case "rules":
		return nil, choices(w, "`rules`, `rules set <text>`, `rules from <path>` or `rules clear`")
	}
	return workers(w)
}

// fixed reads the commands that are a fixed phrase.
func fixed(phrase string) Command {
	switch phrase {
	case "status", "state", "info", "show", "what", "show status", "show state":
		return Status{}
	case "help", "h", "usage", "show help":
		return Help{}
	case "off", "stop", "cancel", "clear", "stop it", "stop managing", "turn off", "turn it off", "stop working", "stop the goal", "end the goal", "cancel the goal":
		return Off{}
	case "pause", "pause it", "pause the goal":
		return Pause{}
	case "resume", "resume it", "resume the goal", "unpause":
		return Resume{}
	case "now", "right now":
		return Now{}
	case "undo":
		return Undo{}
	case "forever", "for ever":
		return Until{End: End{Never: true}}
	case "shift off", "shift stop", "shift end", "shift over", "shift cancel", "end shift", "stop shift":
		return ShiftOff{}
	case "rules", "rules show", "show rules":
		return ShowRules{}
	case "rules clear", "rules off", "rules none", "clear rules":
		return ClearRules{}
	case "budget off", "budget none", "budget clear", "no budget":
		return Budget{}
	case "questions wait":
		return Questions{Wait: true}
	case "questions decline":
		return Questions{}
	case "permissions deny":
		return Permissions{Deny: true}
	case "permissions wait":
		return Permissions{}
	case "revive on":
		return Revive{On: true}
	case "revive off":
		return Revive{}
	case "held", "show held", "held messages":
		return Held{}
	}
	return nil
}

// choices refuses a keyword that came with a wrong argument or none.
func choices(w words, hint string) error {
	if !w[1:].attempt() {
		return nil
	}
	return refuse(w, "type "+hint)
}

// refuse builds the error for a near miss.
func refuse(w words, why string) error {
	return fmt.Errorf("`%s`: %s", plain.Line(w.String(), 60), why)
}
