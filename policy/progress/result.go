package progress

import (
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/policy/digest"
)

// resultSpan is how much of each end of a result is read.
const resultSpan = 128 << 10

// ResultDigest fingerprints a tool's output without its spacing, durations, timestamps and hashes. A commit's hash
// is a timestamp in another form: the working tree tells whether the commit holds anything new.
func ResultDigest(output string) digest.Digest {
	if len(output) <= 2*resultSpan {
		return digest.Of(timeless(output))
	}
	// The ends are cut again afterwards, since the width of a duration moves the first cut.
	head, tail := timeless(output[:resultSpan]), timeless(output[len(output)-resultSpan:])
	return digest.Of(head[:min(len(head), resultSpan/4)], tail[max(0, len(tail)-resultSpan/4):])
}

// timeless scans by hand: a regular expression takes longer over an ordinary result than all the rest of a hook.
func timeless(text string) string {
	kept := make([]byte, 0, len(text))
	for i := 0; i < len(text); {
		rest := text[i:]
		word := prefix(rest, func(c byte) bool { return digit(c) || letter(c) })
		if n := timeLength(text[:i], rest); n > 0 {
			i += n
			continue
		}
		hash := word >= 7 && prefix(rest, func(c byte) bool { return digit(c) || 'a' <= c && c <= 'f' }) == word &&
			(prefix(rest, digit) < word || strings.HasPrefix(rest[word:], "]"))
		if word = max(word, 1); !hash && rest[0] != ' ' {
			kept = append(kept, rest[:word]...)
		}
		i += word
	}
	return string(kept)
}

var (
	units    = strings.Fields("ns us µs ms s sec secs second seconds m min mins minute minutes h hr hrs hour hours d day days")
	timeKeys = strings.Fields("duration duration_ms durationms elapsed elapsed_ms time took")
)

// timeLength is the length of the duration or timestamp that text begins with, or 0.
func timeLength(before, text string) int {
	whole := prefix(text, digit)
	if whole == 0 {
		return 0
	}
	// No time is longer, and the bound keeps a long row of numbers from being read again at each of them.
	text = text[:min(len(text), 40)]
	number := prefix(text, func(c byte) bool { return digit(c) || c == '.' })
	unit := strings.TrimPrefix(text[number:], " ")
	end := len(text) - len(unit) + prefix(unit, func(c byte) bool { return letter(c) || c == "µ"[0] || c == "µ"[1] })
	key := strings.TrimRight(before[max(0, len(before)-16):], `"=: `)
	switch {
	case shaped(text, "0000-00-00"), shaped(text, "0000/00/00"),
		// After a colon, such numbers are a line and a column.
		!strings.HasSuffix(before, ":") && (shaped(text, "00:00") || shaped(text, "0:00")):
		return prefix(text, func(c byte) bool { return digit(c) || strings.IndexByte("-/:.,+TZ", c) >= 0 })
	case slices.Contains(units, text[len(text)-len(unit):end]):
		return end
	case text[0] == '1' && whole >= 10 && whole <= 19 && whole%3 == 1, // since 1970, in seconds to nanoseconds
		slices.ContainsFunc(timeKeys, func(k string) bool { return strings.EqualFold(key[max(0, len(key)-len(k)):], k) }):
		return number
	}
	return 0
}

// shaped tells whether text begins like shape, in which 0 stands for any digit.
func shaped(text, shape string) bool {
	for i := range len(shape) {
		if i == len(text) || text[i] != shape[i] && (shape[i] != '0' || !digit(text[i])) {
			return false
		}
	}
	return true
}

func prefix(text string, in func(byte) bool) (n int) {
	for n < len(text) && in(text[n]) {
		n++
	}
	return n
}

func digit(c byte) bool  { return '0' <= c && c <= '9' }
func letter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
