package redact

import "strings"

func digit(c byte) bool    { return '0' <= c && c <= '9' }
func upper(c byte) bool    { return 'A' <= c && c <= 'Z' }
func letter(c byte) bool   { return upper(c) || 'a' <= c && c <= 'z' }
func alnum(c byte) bool    { return letter(c) || digit(c) }
func wordByte(c byte) bool { return alnum(c) || c == '_' || c == '-' }
func base64(c byte) bool   { return alnum(c) || c == '+' || c == '/' || c == '=' }
func space(c byte) bool    { return c == ' ' || c == '\t' }
func quote(c byte) bool    { return c == '"' || c == '\'' || c == '`' }

// unquoted reports whether c can be part of a value that has no quotes.
func unquoted(c byte) bool { return c > ' ' && !quote(c) }

// at returns s[i], or 0 outside s.
func at(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

// skip returns the offset of the first byte from i on that is not of the class.
func skip(s string, i int, class func(byte) bool) int {
	for i < len(s) && class(s[i]) {
		i++
	}
	return i
}

func every(s string, class func(byte) bool) bool { return skip(s, 0, class) == len(s) }

func some(s string, class func(byte) bool) bool {
	return !every(s, func(c byte) bool { return !class(c) })
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && s[len(s)-1]|0x20 == suffix[len(suffix)-1] && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}

// oneOf reports whether s is one of words, in any case.
func oneOf(s string, words ...string) bool {
	for _, w := range words {
		if len(s) == len(w) && strings.EqualFold(s, w) {
			return true
		}
	}
	return false
}

// wordBefore returns the argument before the one that i is in, if the two are near.
func wordBefore(s string, i int) string {
	near := s[max(0, i-256):i]
	near = near[:max(strings.LastIndexByte(near, ' '), 0)]
	return near[strings.LastIndexAny(near, " \t\n;&|(`/")+1:]
}
