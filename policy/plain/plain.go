// Package plain makes text from an agent or a transcript safe to show.
package plain

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// slack is how many bytes Line reads beyond what its result can hold. It
// bounds the cost of text that is nearly all whitespace.
const slack = 4096

// Line returns s as one line of at most max runes, ending in … when it is cut.
// Whitespace is folded, and whatever could steer a terminal is shown as U+FFFD
// or dropped. The cost depends on max, not on the length of s.
func Line(s string, max int) string {
	if max <= 0 {
		return ""
	}
	max = min(max, len(s))
	window := Head(s, 16*max+slack)
	cut := len(window) < len(s)
	out := make([]byte, 0, max+len("…"))
	runes, gap := 0, false
	for _, r := range window {
		if unicode.IsSpace(r) {
			gap = runes > 0
			continue
		}
		if r = harmless(r); r < 0 {
			continue
		}
		if gap {
			out, runes, gap = append(out, ' '), runes+1, false
		}
		out, runes = utf8.AppendRune(out, r), runes+1
		if runes > max {
			cut = true
			break
		}
	}
	if !cut {
		return string(out)
	}
	for ; runes >= max; runes-- {
		_, size := utf8.DecodeLastRune(out)
		out = out[:len(out)-size]
	}
	return strings.TrimSuffix(string(out), " ") + "…"
}

// Block is like Line, but keeps newlines, tabs and spacing, and cuts nothing.
// Every kind of line end becomes a newline, so no line can overwrite another.
func Block(s string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '\n', '\t':
			return r
		case '\r', '\v', '\f', '\u0085', '\u2028', '\u2029':
			return '\n'
		}
		return harmless(r)
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

// harmless returns what to show for r, or -1 for nothing. Controls leave a
// mark, so that the reader can tell that something was there. Joiners stay,
// because emoji and several scripts need them.
func harmless(r rune) rune {
	switch {
	case r < ' ', 0x7f <= r && r <= 0x9f:
		return utf8.RuneError
	case 0x202a <= r && r <= 0x202e, 0x2066 <= r && r <= 0x2069: // bidi overrides and isolates
		return utf8.RuneError
	case r == 0x061c, r == 0x200e, r == 0x200f, r == 0x200b, r == 0xfeff: // bidi marks, zero-width spaces
		return -1
	}
	return r
}

// Head returns the longest start of s that fits maxBytes and splits no rune.
func Head(s string, maxBytes int) string {
	end := max(maxBytes, 0)
	if len(s) <= end {
		return s
	}
	for i := end; i >= 0 && i > end-utf8.UTFMax; i-- {
		if utf8.RuneStart(s[i]) {
			return s[:i]
		}
	}
	return s[:end]
}

// Tail returns the longest end of s that fits maxBytes and splits no rune.
func Tail(s string, maxBytes int) string {
	if len(s) <= maxBytes {
		return s
	}
	start := len(s) - max(maxBytes, 0)
	for i := start; i < start+utf8.UTFMax; i++ {
		if i == len(s) || utf8.RuneStart(s[i]) {
			return s[i:]
		}
	}
	return s[start:]
}
