package plain

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// ShellWord quotes text for sh and fish alike. Text that a terminal cannot show is spelled out in the
// $'…' form, which POSIX shells know.
func ShellWord(text string) string {
	if text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-") == "" {
		return text
	}
	if Block(text) == text && !strings.ContainsAny(text, "\n\t") {
		return "'" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`).Replace(text) + "'"
	}
	var b strings.Builder
	for _, c := range []byte(text) {
		if c < ' ' || c >= utf8.RuneSelf-1 || c == '\'' || c == '\\' {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	return "$'" + b.String() + "'"
}

// GlobQuote makes a pattern that matches a path and no other, in the syntax of git's ignore files.
func GlobQuote(path string) string { return Pattern(`[\\*?\[\]]`).ReplaceAllString(path, `\$0`) }
