// Package redact removes secrets from text before it is stored or passed on.
//
// It knows secrets by their shape or by the name that they are given. It scans
// by hand because compiling a regexp costs more than a whole hook may.
package redact

import "strings"

// Mark stands where a secret was.
const Mark = "[redacted]"

// maxRounds bounds the work on text in which each removal uncovers another.
const maxRounds = 6

// Text returns s with every secret replaced by Mark. It takes linear time, and
// a second call changes nothing.
func Text(s string) string {
	for range maxRounds {
		next := inline(privateKeys(s))
		if next == s {
			return s
		}
		s = next
	}
	return Mark
}

// span is the bytes [start, end) of a secret. The zero span is none.
type span struct{ start, end int }

func (p span) found() bool { return p.end > p.start }

// editor replaces spans of a text, from left to right. It allocates nothing
// until the first one.
type editor struct {
	text string
	done int
	out  strings.Builder
}

func (e *editor) hide(p span) {
	e.out.WriteString(e.text[e.done:p.start])
	e.out.WriteString(Mark)
	e.done = p.end
}

func (e *editor) result() string {
	if e.done == 0 {
		return e.text
	}
	e.out.WriteString(e.text[e.done:])
	return e.out.String()
}

// inline hides the secrets that a word is, or introduces.
func inline(s string) string {
	e := editor{text: s}
	program := "" // the last one on this line that takes a password in its own way
	for i := 0; i < len(s); {
		if !wordByte(s[i]) {
			if s[i] == '\n' && (i == 0 || s[i-1] != '\\') {
				program = ""
			}
			if s[i] == '\\' && strings.IndexByte("nrt", at(s, i+1)) >= 0 && token(s, span{i + 2, skip(s, i+2, wordByte)}).found() {
				i++ // an escaped line end is not part of the token after it
			}
			i++
			continue
		}
		w := span{i, skip(s, i, wordByte)}
		switch word := s[w.start:w.end]; word {
		case "curl", "mysql", "mysqldump", "mariadb", "sshpass", "redis-cli":
			program = word
		case "login":
			if oneOf(wordBefore(s, w.start), "docker", "podman", "az", "registry") {
				program = word
			}
		case "secret":
			if wordBefore(s, w.start) == "gh" {
				program = word
			}
		}
		i = w.end
		if p := secretAt(s, w, program); p.found() {
			e.hide(p)
			i = p.end
		}
	}
	return e.result()
}

func secretAt(s string, w span, program string) span {
	if p := token(s, w); p.found() {
		return p
	}
	if p := inURL(s, w); p.found() {
		return p
	}
	if p := inHeader(s, w); p.found() {
		return p
	}
	if p := inShortFlag(s, w, program); p.found() {
		return p
	}
	return assigned(s, w)
}
