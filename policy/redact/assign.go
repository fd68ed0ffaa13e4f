package redact

import "strings"

// nameKind is how surely a name holds a secret.
type nameKind int

const (
	harmless nameKind = iota
	likely            // token, secret, key: also the words of parsers and prose
	password
)

// sepKind is how a value is joined to its name.
type sepKind int

const (
	none   sepKind = iota
	tight          // name=value, as in shells and URLs
	spaced         // name = value, as in code and INI files
	colon          // name: value, as in YAML, JSON and prose
	flag           // --name value
	spoken         // the password is value
)

const (
	// shortestSecret is the shortest value hidden under a likely name.
	shortestSecret = 6
	// judged is how much of a value is read to decide on it.
	judged = 128
)

// assigned finds the value that is given to the name w, if it is a secret's.
func assigned(s string, w span) span {
	name := s[w.start:w.end]
	inQuery := at(s, w.start-1) == '?' || at(s, w.start-1) == '&'
	kind := classify(name, inQuery)
	if kind == harmless {
		return span{}
	}
	start, sep := separator(s, w.end)
	switch {
	case sep != none:
	case strings.HasPrefix(name, "-") && space(at(s, w.end)):
		start, sep = skip(s, w.end, space), flag
	case kind == password && strings.HasPrefix(s[w.end:], " is "):
		start, sep = w.end+len(" is "), spoken
	case name == "PASSWORD" && strings.HasPrefix(s[w.end:], " '"),
		at(s, w.end) == ' ' && strings.Contains(name, "_") && oneOf(wordBefore(s, w.start), "set", "setx", "setenv") && !number(s, w.end+1):
		// SQL, or a setting's name and its value as two arguments.
		start, sep = w.end+1, spoken
	default:
		return span{}
	}
	if p, ok := quoted(s, start); ok {
		if kind == likely && p.end-p.start < shortestSecret {
			return span{}
		}
		return p
	}
	if sep == colon && (at(s, start) == '|' || at(s, start) == '>') {
		return blockScalar(s, start)
	}
	class := func(c byte) bool { return unquoted(c) && (!inQuery || c != '&') }
	value := s[start:skip(s[:min(len(s), start+judged)], start, class)]
	if placeholder(value) || kind == likely && len(value) < shortestSecret || !secretValue(s, w, start, value, kind, sep) {
		return span{}
	}
	return span{start, start + len(trimValue(s[start:skip(s, start, class)]))}
}

func classify(name string, inQuery bool) nameKind {
	// part reports whether name ends in suffix as a part of its own.
	part := func(suffix string) bool {
		i := len(name) - len(suffix)
		return i > 0 && hasSuffixFold(name, suffix) && (!alnum(name[i-1]) || upper(name[i]) && !upper(name[i-1]))
	}
	switch {
	case len(name) < 3:
		return harmless
	case hasSuffixFold(name, "password"), hasSuffixFold(name, "passwd"), hasSuffixFold(name, "passphrase"),
		part("pwd"), name == "Pwd", name == "--pass", strings.HasSuffix(name, "_PASS"), oneOf(name, "db_pass", "smtp_pass"):
		return password
	case hasSuffixFold(name, "secret"), hasSuffixFold(name, "token"), name == "_auth", oneOf(name, "secret_key_base", "client-key-data"),
		inQuery && (name == "sig" || name == "key" || hasSuffixFold(name, "signature")):
		return likely
	case hasSuffixFold(name, "key"):
		owner := strings.TrimRight(name[:len(name)-len("key")], "_-")
		for _, kind := range [...]string{"api", "access", "secret", "private", "account", "auth", "signing", "encryption", "master", "license", "subscription", "app"} {
			if hasSuffixFold(owner, kind) {
				return likely
			}
		}
	}
	return harmless
}

// separator reads what joins a name that ends at i to its value.
func separator(s string, i int) (value int, sep sepKind) {
	end := afterQuote(s, i)
	if end > i && at(s, end) == ']' {
		end++
	}
	op := skip(s, end, space)
	switch c, next := at(s, op), at(s, op+1); {
	case c == ':' && next == '=', c == '=' && next == '>':
		return skip(s, op+2, space), spaced
	case c == ':' && next != ':':
		return skip(s, op+1, space), colon
	case c != '=' || next == '=':
		return 0, none
	case op > end:
		return skip(s, op+1, space), spaced
	}
	return op + 1, tight
}

// afterQuote steps over the quote at i, if there is one, escaped or not.
func afterQuote(s string, i int) int {
	if at(s, i) == '\\' && quote(at(s, i+1)) {
		return i + 2
	}
	if quote(at(s, i)) {
		return i + 1
	}
	return i
}

// quoted reports whether a quote stands at i, and returns the secret in it. One
// that is never closed runs to the end of the line.
func quoted(s string, i int) (span, bool) {
	start := afterQuote(s, i)
	if start == i {
		return span{}, false
	}
	// A quote before a space or a bracket closes a string: "password: " + p.
	if c := at(s, start); c <= ' ' || c == ')' || c == ',' || placeholder(s[start:]) {
		return span{}, true
	}
	closing, end := s[i:start], start
	for end < len(s) && s[end] != '\n' && !strings.HasPrefix(s[end:], closing) {
		if s[end] == '\\' && end+1 < len(s) {
			end++
		}
		end++
	}
	return span{start, end}, true
}

// blockScalar returns the lines of the YAML block that is introduced at i.
func blockScalar(s string, i int) span {
	i = skip(s, i+1, func(c byte) bool { return c == '-' || c == '+' || c == '\r' })
	if at(s, i) != '\n' || !space(at(s, i+1)) {
		return span{}
	}
	p := span{start: skip(s, i+1, space)}
	indent := s[i:p.start]
	for p.end = i; strings.HasPrefix(s[p.end:], indent); {
		p.end = skip(s, p.end+1, func(c byte) bool { return c != '\n' })
	}
	return p
}

// placeholder reports whether s starts with a stand-in for a secret.
func placeholder(s string) bool {
	if at(s, 0) == '$' { // a variable, but not the $2b$ of a hash or $ecret1
		end := skip(s, 1, func(c byte) bool { return upper(c) || c == '_' })
		return end > 2 || at(s, 1) == '{' || at(s, 1) == '(' || !some(s[:skip(s, 1, wordByte)], digit)
	}
	for _, prefix := range [...]string{Mark, "<", "{{", "%s", "%v", "%q", "***", "...", "…"} {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// trimValue drops the punctuation that belongs to the text around a value.
func trimValue(s string) string { return strings.TrimRight(s, `,;.)]}\`) }

// secretValue tells an unquoted secret at start from code and prose.
func secretValue(s string, name span, start int, typed string, kind nameKind, sep sepKind) bool {
	value := trimValue(typed)
	if !some(value, alnum) || ordinary(value) || expression(typed, sep) || sep == flag && value[0] == '-' {
		return false
	}
	if strings.EqualFold(value, s[name.start:name.end]) && sep != colon {
		return false // f(password=password)
	}
	if sep == tight || sep == flag {
		return true
	}
	if some(value, digit) || strings.ContainsAny(strings.TrimRight(value, "!?"), "!@#$%^+=") {
		return true
	}
	// Plain words are a secret only as a setting: last on their line, under a
	// name that is no word of the sentence before it.
	next := at(s, skip(s, start+len(typed), space))
	if sep == spoken || value != typed || next >= ' ' && next != '#' && !quote(next) {
		return false
	}
	if kind == password {
		return sep == colon || !some(value, upper) && !strings.Contains(value, "_")
	}
	return len(value) >= 20 || sep == colon && strings.ContainsAny(s[name.start:name.end], "_-")
}

// ordinary reports whether a value is a word of a language, and so no secret.
func ordinary(value string) bool {
	return oneOf(value, "true", "false", "null", "nil", "none", "undefined", "yes", "no", "string", "str", "bool", "boolean", "await", "new",
		"required", "optional", "empty", "missing", "invalid", "expired", "incorrect", "token", "tokens", "auth", "header",
		"flag", "option", "argument", "parameter", "is", "to", "and", "or", "in", "on", "for", "the", "from", "when", "with", "should", "must", "instead")
}

// expression reports whether a value is code: a call, an index, a field, a
// pointer or a literal of several values.
func expression(value string, sep sepKind) bool {
	if sep != tight && strings.IndexByte("&*[{(", value[0]) >= 0 && !some(value, digit) {
		return true
	}
	end := skip(value, 0, func(c byte) bool { return alnum(c) || c == '_' || c == '.' || c == ':' })
	path := strings.TrimRight(value[:end], ".")
	if end == 0 || digit(value[0]) {
		return false
	}
	if c := at(value, end); c == '(' || c == '[' || c == '<' {
		return !some(path, digit) || strings.Contains(path, ".")
	}
	return strings.Contains(path, ".") && !some(path, digit) && trimValue(value[end:]) == "" &&
		(sep != tight || hasSuffixFold(path, "password") || hasSuffixFold(path, "token") || hasSuffixFold(path, "key") || hasSuffixFold(path, "secret"))
}

// number reports whether the word at i is all digits.
func number(s string, i int) bool { return !wordByte(at(s, skip(s, i, digit))) && digit(at(s, i)) }
