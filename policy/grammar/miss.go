package grammar

import (
	"errors"
	"strings"

	"github.com/hookmgr/hookmgr/policy/plain"
)

// nearMiss refuses words that are no command but were surely meant as one.
func nearMiss(line string, w words, c Context) error {
	meant := misspelt(w, c)
	if meant == "" {
		return nil
	}
	return refuse(w, "did you mean `"+plain.Line(meant, 60)+"`?"+strings.TrimPrefix(asText(line, c), "."))
}

// shellCommand refuses a command of the shell that is alone, or has flags or a
// session after it. "log errors to a file" is text.
func shellCommand(line string, w words, c Context) error {
	if w.starts("install|uninstall|doctor|config|completion|manage|status|report|log|sessions|send|ask|wait|hook|tick|statusline") == 0 {
		return nil
	}
	flagged := func(i int) bool {
		return i < len(w) && strings.Contains(strings.ReplaceAll(strings.ToLower(line), " --", " -"), " -"+w[i])
	}
	first, _ := cutWord(line)
	session := len(w) > 1 && !w[1:].determined() && (len(w) == 2 || flagged(2) || w.starts("send|ask|manage") > 0)
	if len(w) == 1 || first == "hookmgr" || flagged(1) || session && (w[1:].is("self|bash|zsh|fish") || c.names(w[1])) {
		return errors.New("that is a command for a shell: run `hookmgr " + w[0] + "` there" + asText(line, c))
	}
	return nil
}

// timedStop refuses "stop at 8pm" and "pause in 10m". As text they would reach
// the agent, which can do neither.
func timedStop(w words, c Context) error {
	if w.starts("stop|off|pause|resume") == 0 || len(w) >= maxWords {
		return nil
	}
	when := w[1:].after("at|in|after|by")
	if end, _ := readEnd(when, c); end == nil {
		return nil
	}
	if w[0] == "pause" || w[0] == "resume" {
		return refuse(w, "a pause begins at once; "+pauseHint)
	}
	return refuse(w, "to end the goal later, "+endHint)
}

const (
	slipKeywords = "status|state|show|info|help|off|stop|cancel|clear|pause|resume|now|undo|approvals|until|supervise|shift|" + settingWords
	// ordinaryWords are one slip from a keyword, and words in their own right.
	ordinaryWords = "top|how|hat|sift|shaft|roles|presume|preserve|estate|ever|very|handle|hand|shifts|supervised|supervises|/clear"
)

// misspelt returns the command that w misses by one slip in its first word.
func misspelt(w words, c Context) string {
	switch {
	case w.is("of|end|quit|exit|halt|abort|disable"):
		return "off"
	case w.is("on"):
		return "resume"
	case len(w) == 0, w.starts(ordinaryWords) > 0:
		return ""
	}
	for keyword := range strings.SplitSeq(slipKeywords, "|") {
		if !slip(w[0], keyword) {
			continue
		}
		meant := append(words{keyword}, w[1:]...)
		if cmd, _ := withText(meant.String(), c); meant.starts("supervise|done-when") > 0 || cmd != nil && meant.is(".*[./].*") {
			return keyword + " …"
		}
		if cmd, _ := keywords(meant, c); cmd != nil {
			return meant.String()
		}
	}
	return ""
}

// slip reports whether typed is keyword with one slip of the fingers. Any one
// wrong letter would be too wide a rule: parse, clean and helm are objectives.
func slip(typed, keyword string) bool {
	i := 0
	for i < len(typed) && i < len(keyword) && typed[i] == keyword[i] {
		i++
	}
	t, k := typed[i:], keyword[i:]
	short := len(keyword) <= 3
	switch len(t) - len(k) {
	case 1: // one too many
		return t[1:] == k && (!short || i > 0 && t[0] == typed[i-1])
	case -1: // one left out
		return t == k[1:] && !short
	case 0:
		if len(t) >= 2 && t[0] == k[1] && t[1] == k[0] && t[2:] == k[2:] {
			return true
		}
		return t != "" && t[1:] == k[1:] && !short && confusable(t[0], k[0], len(keyword) > 4)
	}
	return false
}

// confusable reports whether two letters are neighbours on the keyboard or,
// in a long word, sound alike.
func confusable(a, b byte, long bool) bool {
	const keys = "qwertyuiop asdfghjkl zxcvbnm -_"
	if i := strings.IndexByte(keys, a); i >= 0 && (i > 0 && keys[i-1] == b || i+1 < len(keys) && keys[i+1] == b) {
		return true
	}
	both := func(set string) bool { return strings.IndexByte(set, a) >= 0 && strings.IndexByte(set, b) >= 0 }
	return long && (both("aeiou") || both("csz"))
}
