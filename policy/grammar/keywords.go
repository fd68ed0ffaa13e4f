package grammar

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/clock"
)

// phrases are the commands that take no argument.
var phrases = []struct {
	cmd       Command
	spellings string
}{
	{Status{}, "status|state|info|show|what|show status|show state"},
	{Help{}, "help|h|usage|show help"},
	{Off{}, "off|stop|cancel|clear|stop (it|managing|working)|turn (it )?off|(stop|end|cancel) the goal"},
	{Pause{}, "pause( it| the goal)?"},
	{Resume{}, "resume( it| the goal)?|unpause"},
	{Now{}, "now|right now"},
	{Undo{}, "undo"},
	{Until{End{Never: true}}, "forever|for ever"},
	{ShiftOff{}, "shift (off|stop|end|over|cancel)|(end|stop) shift"},
	{ShowRules{}, "rules|rules show|show rules"},
	{ClearRules{}, "rules (clear|off|none)|clear rules"},
	{Budget{}, "budget (off|none|clear)|no budget"},
	{Reserve{}, "reserve (off|none|clear)|no reserve"},
	{Workers{}, "workers (off|any|unlimited)"},
	{Questions{Wait: true}, "questions wait"},
	{Questions{}, "questions decline"},
	{Permissions{Deny: true}, "permissions deny"},
	{Permissions{Wait: true}, "permissions wait"},
	{Permissions{}, "permissions park"},
	{Approvals{}, "approvals|show approvals"},
	{Revive{On: true}, "revive on"},
	{Revive{}, "revive off"},
	{Held{}, "held|show held|held messages"},
	{Release{}, "release all"},
	{Drop{}, "drop all"},
}

const (
	untilWords = "until|till|til|untill"
	endWords   = "for|" + untilWords

	endHint   = "give a time or a length, like `until 08:00`, `until 8pm`, `for 8h` or `until never`"
	everyHint = "the interval is 5 to 480 minutes, like `every 30m` or `every 2h`"
)

// readers are the commands that take arguments, by their first word. The hint, if there is one,
// answers an argument that is wrong or missing.
var readers = []struct {
	keyword string
	read    func(words, Context) (Command, error)
	hint    string
}{
	{endWords, until, endHint},
	{"pause", pause, ""},
	{"every", every, everyHint},
	{"shift", shift, ""},
	{"hands", hands, "type `hands on` or `hands off`, with `for 8h` or `until 08:00` if it should revert"},
	{"handover-at", handoverAt, ""},
	{"budget", budget, ""},
	{"reserve", reserve, ""},
	{"release|drop", heldMessage, ""},
	{"questions", nil, "type `questions wait` or `questions decline`"},
	{"permissions", nil, "type `permissions park`, `permissions wait` or `permissions deny`; hookmgr never approves by itself"},
	{"revive", nil, "type `revive on` or `revive off`"},
	{"rules", nil, "type `rules`, `rules set <text>`, `rules from <path>` or `rules clear`"},
	{"workers", workers, "type `workers 2` (at most 8), `no workers` or `workers any`"},
	{".+", workers, ""}, // "at most 2 workers"
}

// keywords reads the commands that hold no free text.
func keywords(w words, c Context) (cmd Command, err error) {
	for _, p := range phrases {
		if w.is(p.spellings) {
			return p.cmd, nil
		}
	}
	if w.starts("hands-on|hands-off") > 0 {
		w = slices.Concat(strings.Split(w[0], "-"), w[1:])
	} else if w.starts("handover at") > 0 && w[2:].attempt() {
		w = append(words{"handover-at"}, w[2:]...)
	}
	for _, r := range readers {
		if w.starts(r.keyword) == 0 {
			continue
		}
		if r.read != nil {
			cmd, err = r.read(w, c)
		}
		if cmd == nil && err == nil && r.hint != "" && w[1:].attempt() {
			err = refuse(w, r.hint)
		}
		break
	}
	return cmd, err
}

// readEnd reads "until <time or length>", "for <length>", or either with no
// keyword. It returns nil when the words are about something else.
func readEnd(w words, c Context) (*End, error) {
	if w.is("(" + untilWords + ") (never|forever)") {
		return &End{Never: true}, nil
	}
	s := w[w.starts(endWords):].String()
	length, err := clock.ParseLength(s)
	at := c.Now.Add(length)
	if errors.Is(err, clock.ErrNotTime) && w.starts("for") == 0 {
		at, err = clock.ParseTime(s, c.Now)
	}
	switch {
	case errors.Is(err, clock.ErrNotTime):
		return nil, nil
	case err != nil:
		return nil, refuse(w, err.Error())
	}
	return &End{At: at}, nil
}

func until(w words, c Context) (Command, error) {
	end, err := readEnd(w, c)
	if end == nil {
		return nil, err
	}
	return Until{End: *end}, nil
}

const pauseHint = "give a length or a time, like `pause for 2h` or `pause until 14:00`, or type `pause` alone"

// pause reads a pause's end. What follows "for" or "until" is a near miss only if it is too short for a sentence.
func pause(w words, c Context) (Command, error) {
	when := w[1:].after("it|the goal")
	if when.is("for ?ever") {
		return Pause{}, nil
	}
	switch end, err := readEnd(when, c); {
	case end == nil && err == nil && when.starts(endWords) > 0 && when[1:].attempt():
		return nil, refuse(w, pauseHint)
	case end == nil:
		return nil, err
	case when.starts(endWords) == 0 && !isLength(when):
		// "pause 14:00" may be when it begins.
		return nil, refuse(w, pauseHint)
	case end.Never:
		return Pause{}, nil
	default:
		return Pause{Until: &end.At}, nil
	}
}

func isLength(w words) bool {
	_, err := clock.ParseLength(w.String())
	return err == nil
}

const minEvery, maxEvery = 5 * time.Minute, 480 * time.Minute

// every reads an interval. A bare number is minutes.
func every(w words, _ Context) (Command, error) {
	if w[1:].is(clock.CountPattern) && w[1] != "one" {
		w = words{w[0], w[1], "minutes"}
	}
	switch interval, err := clock.ParseLength(w[1:].String()); {
	case errors.Is(err, clock.ErrNotTime):
		return nil, nil
	case err != nil || interval < minEvery || interval > maxEvery:
		return nil, refuse(w, everyHint)
	default:
		return Every{Interval: interval}, nil
	}
}

// hands reads "on" or "off" and an optional end.
func hands(w words, c Context) (Command, error) {
	if w.starts("hands (on|off)") == 0 {
		return nil, nil
	}
	cmd, when := Hands{On: w[1] == "on"}, w[2:]
	switch end, err := readEnd(when, c); {
	case len(when) == 0:
	case end == nil && err == nil && (when.starts(endWords) > 0 || when.numeric() && when.attempt()):
		return nil, refuse(w, endHint)
	case end == nil:
		return nil, err
	case !end.Never:
		cmd.End = end
	}
	return cmd, nil
}

// heldMessage reads the argument of release or drop. Both are common verbs, so
// only a missing or malformed id is a near miss.
func heldMessage(w words, _ Context) (Command, error) {
	switch {
	case w.is(`release m-[0-9a-f]{8}`):
		return Release{ID: w[1]}, nil
	case w.is(`drop m-[0-9a-f]{8}`):
		return Drop{ID: w[1]}, nil
	case w[1:].is(`|m-\S*( m-.*)?`):
		return nil, refuse(w, "give one id that `held` lists, like m-1a2b3c4d, or `all`")
	}
	return nil, nil
}
