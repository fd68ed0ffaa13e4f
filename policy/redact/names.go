package redact

import (
	"iter"
	"strings"
)

// kind is how surely a name holds a secret.
type kind int

const (
	harmless kind = iota
	possible      // key, auth, session: mostly something else
	likely        // token, secret, API key: also the words of parsers and prose
	password
)

const (
	passwords = "password|passwd|passphrase|passcode|requirepass|masterauth|storepass|keypass|dbpass|sshpass|bindpw|rootpw|psk"
	// keyOwners make a key a credential, also when they are run together with it.
	keyOwners = "api|access|secret|private|account|auth|signing|encryption|master|license|subscription|app|admin|deploy|service|shared"
	// descriptions, after the part that names a secret, make the name one of a fact about it.
	descriptions = "file|path|dir|url|uri|endpoint|host|name|id|ids|arn|ref|type|kind|format|len|length|size|count|limit|max|min|budget|" +
		"ttl|timeout|expiry|expires|at|ms|field|header|prefix|suffix|env|var|helper|command|cmd|stdin|fd|prompt|label|hint|policy|" +
		"pattern|regex|re|error|err|message|method|mode|version|algorithm|enabled|required|authentication|reset|fingerprint|user|username"
)

// classify goes by the parts of a name in snake, kebab, camel or dotted case.
func classify(name string) kind {
	k, previous := harmless, ""
	for part := range parts(name) {
		switch {
		case anyOf(part, passwords, hasSuffixFold),
			oneOf(part, "pass|pwd|pw") && (previous != "" && !oneOf(previous, "old|first|second|next|last|proxy") || name == "--pass" || name == "Pwd"):
			k = password
		case anyOf(part, "secret|token", hasSuffixFold), anyOf(name, "_auth|pass|pwd|pw", equal),
			hasSuffixFold(part, "key") && (oneOf(part[:len(part)-3], keyOwners) || oneOf(previous, keyOwners)):
			k = likely
		case oneOf(part, "key") && oneOf(previous, "public|pub|primary|foreign|sort|partition|cache|idempotency|host|gpg"):
			k = harmless
		case part == "KEY" && previous != "":
			k = likely
		case oneOf(part, "key|keys|auth|authorization|credential|credentials|creds|secrets|tokens|pass|pwd|pw|pat|salt|cookie|sessionid"):
			k = max(k, possible)
		case k == harmless || oneOf(part, descriptions):
			k = harmless
		case !variable(name) && !oneOf(part, "prod|production|staging|dev|test|live|old|new|value|base|confirmation"):
			k = possible
		}
		previous = part
	}
	return k
}

// parts yields the runs of letters in a name, split again where a capital starts a word.
func parts(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < len(name); i++ {
			end := skip(name, i, upper)
			if end-i <= 1 {
				end = skip(name, end, lower)
			} else if skip(name, end, lower) > end {
				end-- // APIKey
			}
			if end > i && !yield(name[i:end]) {
				return
			}
			i = max(i, end-1)
		}
	}
}

// variable reports whether a name is written like an environment variable.
func variable(name string) bool { return !strings.ContainsFunc(name, lower) }

func upper(c rune) bool { return 'A' <= c && c <= 'Z' }
func lower(c rune) bool { return 'a' <= c && c <= 'z' }
func digit(c rune) bool { return '0' <= c && c <= '9' }
func nameChar(c rune) bool {
	return upper(c) || lower(c) || digit(c) || c == '_' || c == '-' || c == '.'
}

// skip returns the offset of the first byte from i on that is not of the class.
func skip(s string, i int, class func(rune) bool) int {
	for i < len(s) && class(rune(s[i])) {
		i++
	}
	return i
}

// hideNamed hides the literals that are given to the names of secrets.
func hideNamed(s string) string {
	var found []span
	for i := 0; i < len(s); i++ {
		start := i
		i = skip(s, i, nameChar)
		name, before := s[start:i], s[:start]
		k := classify(name)
		if oneOf(name, "key|sig|signature|X-Amz-Signature") && anyOf(before, "?|&", strings.HasSuffix) {
			k = likely
		} else if name == "PWD" && strings.HasSuffix(before, ";") { // ODBC, not the working folder
			k = password
		}
		if k == harmless || strings.HasSuffix(name, ".") {
			continue
		}
		if p := (assignment{before, name, s[i:], k}).secret(); p.end > p.start {
			found = append(found, span{i + p.start, i + p.end})
			i += p.end - 1
		}
	}
	return hide(s, found)
}
