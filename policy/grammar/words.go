package grammar

import (
	"strings"
	"unicode"

	"github.com/hookmgr/hookmgr/policy/plain"
)

// maxWords is more than any command without free text has.
const maxWords = 32

// marks is the punctuation that does not matter around a keyword. The slash is
// not in it: `/clear` is a word for the agent, and must not end the goal.
const marks = ".,;:!?¡¿…。！？\"'`“”„‘’«»()[]*-–—"

// words are as keywords are matched: lower case, with no marks around them. The
// methods take regular expressions, in which one space parts two words.
type words []string

// place is the offset of a word as it was typed, and that of the marks after it.
type place struct{ start, end int }

// blanks is the inside of a character class for what blank accepts.
const blanks = `\s\v\x{85}\pZ\x{200b}\x{feff}`

func blank(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

func trim(s string) string { return strings.TrimFunc(s, blank) }

// scan returns the words of s, and where each stands. A comma parts words too,
// except between digits.
func scan(s string) (w words, places []place) {
	for _, at := range plain.Pattern(`(?:(?:\d,)+\d|[^`+blanks+`,—])+`).FindAllStringIndex(s, -1) {
		if typed := strings.TrimRight(s[at[0]:at[1]], marks); typed != "" {
			w, places = append(w, normal(typed)), append(places, place{at[0], at[0] + len(typed)})
		}
	}
	return w, places
}

// firstWords returns up to maxWords words of s.
func firstWords(s string) words {
	w, _ := scan(s)
	return w[:min(len(w), maxWords)]
}

// normal makes typed text a word. The sign of "-5m" and the point of ".5h" stay.
func normal(typed string) string {
	typed = strings.TrimRight(typed, marks)
	text := strings.TrimLeft(typed, marks)
	if lead := len(typed) - len(text); lead > 0 && plain.Pattern(`^[-.][\d$]`).MatchString(typed[lead-1:]) {
		text = typed[lead-1:]
	}
	return strings.ToLower(text)
}

// cutWord splits s into its first word and the rest as it was typed.
func cutWord(s string) (first, rest string) {
	if i := strings.IndexFunc(s, blank); i >= 0 {
		return normal(s[:i]), trim(s[i:])
	}
	return normal(s), ""
}

func (w words) String() string { return strings.Join(w, " ") }

// is reports whether w as a whole matches expr.
func (w words) is(expr string) bool {
	return plain.Pattern(`^(?:` + expr + `)$`).MatchString(w.String())
}

// inside returns the text of expr's groups if w as a whole matches it, or "".
func (w words) inside(expr string) string {
	m := plain.Pattern(`^(?:` + expr + `)$`).FindStringSubmatch(w.String())
	return strings.Join(m[min(len(m), 1):], "")
}

// starts returns how many words at the start of w match expr, or 0.
func (w words) starts(expr string) int {
	return strings.Count(plain.Pattern(`^(?:`+expr+`) `).FindString(w[:min(len(w), maxWords)].String()+" "), " ")
}

// after drops what matches expr from the start of w, as long as there is some.
func (w words) after(expr string) words { return w[w.starts(`(`+expr+`)( (`+expr+`))*`):] }

// before drops what matches expr from the end of w, as long as there is some.
func (w words) before(expr string) words {
	return w[:len(w)-strings.Count(plain.Pattern(`( (`+expr+`))+$`).FindString(" "+w.String()), " ")]
}

// bare drops the fillers around a command. "now" is one unless it is all there is.
func (w words) bare() words {
	w = w.after("please|pls|plz|ok|okay|hey|just|kindly|can you|could you|hookmgr").
		before("please|pls|plz|thanks|thank you|thx|ok|okay")
	if rest := w.after("now|please").before("right now|for now|now|immediately|please"); len(rest) > 0 {
		return rest
	}
	return w
}

// lone reports whether w is at most one word. In a script without spaces, a
// sentence is told from a word by its length.
func (w words) lone() bool {
	sentence := w.is(`.{4,}`) && w.is(`.*\p{Han}.*`) ||
		w.is(`.{11,}`) && w.is(`.*[\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}].*`)
	return len(w) <= 1 && !sentence
}

// determined reports whether w starts with an article, a possessive or their like.
func (w words) determined() bool {
	return w.starts("the|a|an|my|our|your|his|her|its|their|this|that|these|those|it|them|all|each|every") > 0
}

// numeric reports whether w starts with a number, however malformed.
func (w words) numeric() bool { return w.starts(`[-+.$€£]*\d\S*`) > 0 }

// attempt reports whether w, the words after a keyword, can only be a try at
// its argument: too few to be a sentence.
func (w words) attempt() bool { return len(w) <= 1 || len(w) == 2 && w.numeric() }
