package plain

import (
	"fmt"
	"strings"
	"unicode"
)

// Count writes a number with its noun in the singular or the plural.
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// OnOff writes a switch as it is typed.
func OnOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

// CutWord splits text at its first white space.
func CutWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if i := strings.IndexFunc(text, unicode.IsSpace); i >= 0 {
		return text[:i], strings.TrimSpace(text[i:])
	}
	return text, ""
}

// ShortID is the part of a session id that people read and type.
func ShortID(id string) string { return id[:min(len(id), 8)] }
