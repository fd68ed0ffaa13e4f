// Package plain handles plain text. Above all, it makes text from an agent or a transcript safe to show.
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
	window := Head(s, 16*min(max, len(s))+slack)
	line := []rune(strings.Join(strings.Fields(Block(window)), " "))
	if len(line) <= max && len(window) == len(s) {
		return string(line)
	}
	return strings.TrimSuffix(string(line[:min(len(line), max-1)]), " ") + "…"
}

// Block is like Line, but keeps newlines, tabs and spacing, and cuts nothing.
// Every kind of line end becomes a newline, so no line can overwrite another.
// Controls leave a mark, so that the reader can tell that something was there.
// Joiners stay, because emoji and several scripts need them.
func Block(s string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '\n', '\t':
			return r
		case '\r', '\v', '\f', '\u0085', '\u2028', '\u2029':
			return '\n'
		case '\u061c', '\u200e', '\u200f', '\u200b', '\ufeff': // bidi marks, zero-width spaces
			return -1
		}
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return utf8.RuneError
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

// Head returns the longest start of s that fits maxBytes and splits no rune.
func Head(s string, maxBytes int) string {
	end := min(max(maxBytes, 0), len(s))
	for 0 < end && end < len(s) && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end]
}

// Tail returns the longest end of s that fits maxBytes and splits no rune.
func Tail(s string, maxBytes int) string {
	start := len(s) - min(max(maxBytes, 0), len(s))
	for 0 < start && start < len(s) && !utf8.RuneStart(s[start]) {
		start++
	}
	return s[start:]
}

// Uncoloured takes the colour sequences out of a program's output.
func Uncoloured(s string) string { return Pattern("\x1b\\[[0-9;]*[mK]").ReplaceAllString(s, "") }
