package clock

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hookmgr/hookmgr/policy/plain"
)

const (
	ones = "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen"
	tens = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
	// CountPattern matches what Count reads.
	CountPattern = `\d{1,18}|` + ones + "|" + tens
	// number matches a number with its inner marks, however malformed: "8:30", "1,5", "2027-01-05".
	number = `\.?\d(?:[:.,-]?\d)*`
)

// Count reads a whole number written in digits or as one lower-case word:
// "12", "eight", "forty".
func Count(word string) (int, bool) {
	if n := slices.Index(strings.Split(ones, "|"), word); n >= 0 {
		return n, true
	}
	if n := slices.Index(strings.Split(tens, "|"), word); n >= 0 {
		return 20 + 10*n, true
	}
	n, err := strconv.ParseUint(word, 10, 63)
	return int(n), err == nil
}

// tokens is what is left of the words being read. Each is followed by one space.
type tokens string

// lex splits s into lower-case words, numbers and single other characters. "8pm" is two tokens;
// "p.m." and "o'clock" are one each, without their marks. "Forty-five" becomes "45".
func lex(s string) tokens {
	s = plain.Pattern(`([ap])\.(m)\.?|(o)['’](c)`).ReplaceAllString(strings.ToLower(s), "$1$2$3$4")
	var all strings.Builder
	for _, m := range plain.Pattern(`-?(\pL+)|`+number+`|[^\s\pZ,]`).FindAllStringSubmatch(s, -1) {
		all.WriteString(cmp.Or(m[1], m[0]) + " ")
	}
	const spelled = `\b((` + tens + `) (one|two|three|four|five|six|seven|eight|nine)|` + tens + "|" + ones + `)\b`
	return tokens(plain.Pattern(spelled).ReplaceAllStringFunc(all.String(), func(words string) string {
		first, second, _ := strings.Cut(words, " ")
		a, _ := Count(first)
		b, _ := Count(second)
		return strconv.Itoa(a + b)
	}))
}

// take consumes the next tokens if they match expr, and returns them and expr's groups, or nil.
func (t *tokens) take(expr string) []string {
	m := plain.Pattern(`^(` + expr + `) `).FindStringSubmatch(string(*t))
	if m == nil {
		return nil
	}
	*t = (*t)[len(m[0]):]
	return m[1:]
}

// rewrite applies rules in order. Each is a pattern for whole tokens, and what replaces them.
func (t tokens) rewrite(rules [][2]string) tokens {
	for _, rule := range rules {
		t = tokens(plain.Pattern(`\b(?:`+rule[0]+`) `).ReplaceAllString(string(t), rule[1]+" "))
	}
	return t
}
