package grammar

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxWords is more than any command without free text has.
const maxWords = 32

// marks is the punctuation that does not matter around a keyword. The slash is
// not in it: `/clear` is a word for the agent, and must not end the goal.
const marks = ".,;:!?¡¿…。！？\"'`“”„‘’«»()[]*-–—"

// word is a word as keywords are matched: lower case, with no marks around it.
type word struct {
	text  string
	start int // offset of the word as it was typed
	end   int // offset of the marks after it
}

// words is a run of word texts.
type words []string

func blank(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

func trim(s string) string { return strings.TrimFunc(s, blank) }

func digit(c byte) bool { return '0' <= c && c <= '9' }

// scan returns the first limit words of s. A comma parts words too, except
// between digits.
func scan(s string, limit int) []word {
	var out []word
	start := 0
	add := func(end int) {
		if text := normal(s[start:end]); text != "" {
			out = append(out, word{text, start, start + len(strings.TrimRight(s[start:end], marks))})
		}
	}
	for i, r := range s {
		inNumber := i > 0 && i+1 < len(s) && digit(s[i-1]) && digit(s[i+1])
		if blank(r) || r == '—' || r == ',' && !inNumber {
			if add(i); len(out) == limit {
				return out
			}
			start = i + utf8.RuneLen(r)
		}
	}
	add(len(s))
	return out
}

// normal makes typed text a word. The sign of "-5m" and the point of ".5h" stay.
func normal(typed string) string {
	typed = strings.TrimRight(typed, marks)
	text := strings.TrimLeft(typed, marks)
	if lead := len(typed) - len(text); lead > 0 && (digit(text[0]) || text[0] == '$') && (typed[lead-1] == '-' || typed[lead-1] == '.') {
		text = typed[lead-1:]
	}
	return strings.ToLower(text)
}

func texts(all []word) words {
	out := make(words, len(all))
	for i, w := range all {
		out[i] = w.text
	}
	return out
}

// cutWord splits s into its first word and the rest as it was typed.
func cutWord(s string) (first, rest string) {
	if i := strings.IndexFunc(s, blank); i >= 0 {
		return normal(s[:i]), trim(s[i:])
	}
	return normal(s), ""
}

func (w words) String() string { return strings.Join(w, " ") }

// at returns word i, or "" past the end.
func (w words) at(i int) string {
	if i < len(w) {
		return w[i]
	}
	return ""
}

// starts returns the length in words of the first of phrases that w starts
// with, or 0.
func (w words) starts(phrases ...string) int {
	for _, p := range phrases {
		for i := 0; i < len(w); i++ {
			first, rest, more := strings.Cut(p, " ")
			if w[i] != first {
				break
			}
			if p = rest; !more {
				return i + 1
			}
		}
	}
	return 0
}

// after drops any of phrases from the start of w, as long as there are some.
func (w words) after(phrases ...string) words {
	for n := w.starts(phrases...); n > 0; n = w.starts(phrases...) {
		w = w[n:]
	}
	return w
}

// before drops any of phrases from the end of w, as long as there are some.
func (w words) before(phrases ...string) words {
	for {
		i := slices.IndexFunc(phrases, func(p string) bool {
			n := strings.Count(p, " ") + 1
			return n <= len(w) && w[len(w)-n:].starts(p) == n
		})
		if i < 0 {
			return w
		}
		w = w[:len(w)-strings.Count(phrases[i], " ")-1]
	}
}

// bare drops the fillers around a command. "now" is one unless it is all there is.
func (w words) bare() words {
	w = w.after("please", "pls", "plz", "ok", "okay", "hey", "just", "kindly", "can you", "could you", "hookmgr").
		before("please", "pls", "plz", "thanks", "thank you", "thx", "ok", "okay")
	if rest := w.after("now", "please").before("right now", "for now", "now", "immediately", "please"); len(rest) > 0 {
		return rest
	}
	return w
}

// lone reports whether w is at most one word. In a script without spaces, a
// sentence is told from a word by its length.
func (w words) lone() bool {
	s := w.at(0)
	has := func(scripts ...*unicode.RangeTable) bool {
		return strings.ContainsFunc(s, func(r rune) bool { return unicode.In(r, scripts...) })
	}
	n := utf8.RuneCountInString(s)
	sentence := n > 3 && has(unicode.Han) ||
		n > 10 && has(unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan)
	return len(w) <= 1 && !sentence
}

// determined reports whether w starts with an article, a possessive or their like.
func (w words) determined() bool {
	return w.starts("the", "a", "an", "my", "our", "your", "his", "her", "its", "their", "this", "that", "these", "those", "it", "them", "all", "each", "every") > 0
}

// numeric reports whether w starts with a number, however malformed.
func (w words) numeric() bool {
	s := strings.TrimLeft(w.at(0), "-+.$€£")
	return s != "" && digit(s[0])
}

// attempt reports whether w, the words after a keyword, can only be a try at
// its argument: too few to be a sentence.
func (w words) attempt() bool { return len(w) <= 1 || len(w) == 2 && w.numeric() }
