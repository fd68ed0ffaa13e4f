package redact

import "github.com/hookmgr/hookmgr/policy/plain"

// Line makes untrusted text fit to store and to show: no secrets, one line, at most so many runes.
func Line(text string, runes int) string {
	// The margin lets a secret that straddles the cut be seen whole.
	return plain.Line(Text(plain.Head(text, 4*runes+4096)), runes)
}
