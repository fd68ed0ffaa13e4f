package clock

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// tokens is what is left of the words being read.
type tokens []string

// lex splits s into lower-case words, numbers with their inner marks ("8:30",
// "1,5", "2027-01-05") and single other characters. "8pm" is two tokens;
// "p.m." and "o'clock" are one each, without their marks.
func lex(s string) tokens {
	s = strings.ToLower(s)
	for _, pair := range [...][2]string{{"a.m.", "am"}, {"p.m.", "pm"}, {"a.m", "am"}, {"p.m", "pm"}, {"o'c", "oc"}, {"o’c", "oc"}} {
		s = strings.ReplaceAll(s, pair[0], pair[1])
	}
	r := append([]rune(s), ' ', ' ') // room to look ahead
	digit := func(i int) bool { return '0' <= r[i] && r[i] <= '9' }
	var out tokens
	for i := 0; i < len(r)-2; {
		start := i
		i++
		switch c := r[start]; {
		case unicode.IsSpace(c), c == ',', c == '-' && start > 0 && unicode.IsLetter(r[i]):
			continue
		case digit(start), c == '.' && digit(i):
			for digit(i) || strings.ContainsRune(":.,-", r[i]) && digit(i+1) {
				i++
			}
		case unicode.IsLetter(c):
			for unicode.IsLetter(r[i]) {
				i++
			}
		}
		out = append(out, string(r[start:i]))
	}
	return out
}

// peek returns the next token, or "" at the end.
func (t tokens) peek() string {
	if len(t) > 0 {
		return t[0]
	}
	return ""
}

// take consumes the next token if it is one of words.
func (t *tokens) take(words ...string) bool {
	if !slices.Contains(words, t.peek()) {
		return false
	}
	*t = (*t)[1:]
	return true
}

// phrase consumes words if they all come next, in order.
func (t *tokens) phrase(words ...string) bool {
	if len(*t) < len(words) || !slices.Equal((*t)[:len(words)], words) {
		return false
	}
	*t = (*t)[len(words):]
	return true
}

// Count reads a whole number written in digits or as one lower-case word:
// "12", "eight", "forty".
func Count(word string) (int, bool) {
	if n, ok := digits(word); ok {
		return n, true
	}
	if n := slices.Index([]string{
		"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
		"twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
	}, word); n >= 0 {
		return n, true
	}
	if n := slices.Index([]string{"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"}, word); n >= 0 {
		return 20 + 10*n, true
	}
	return 0, false
}

// digits reads a number that has no sign and no marks.
func digits(s string) (int, bool) {
	if !numeric(s) {
		return 0, false
	}
	n, err := strconv.Atoi(s)
	return n, err == nil
}

// numeric reports whether a token is a number, however malformed.
func numeric(s string) bool {
	s = strings.TrimPrefix(s, ".")
	return s != "" && '0' <= s[0] && s[0] <= '9'
}
