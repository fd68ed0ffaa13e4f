package redact

import "strings"

// shape is how much a value, taken alone, looks like a secret.
type shape int

const (
	standIn shape = iota // a variable, a placeholder or a keyword
	words
	mixed  // with digits or symbols
	random // too long and too irregular to be chosen by a person
)

const (
	// judged is how much of the text after a name is read to decide on it.
	judged = 160
	// shortest is the shortest secret that is not a password.
	shortest = 6
	keywords = "true|false|null|nil|none|undefined|yes|no|on|off|string|str|bytes|int|bool|boolean|any|await|new|required|optional|empty|" +
		"missing|invalid|expired|incorrect|token|tokens|auth|header|flag|option|options|argument|parameter|is|to|and|or|in|for|the|from|when|with|" +
		"should|must|instead|inherit|write|read|value|uint32|uint64"
)

var (
	placeholder = pattern{source: `^(?:\[redacted|\\?\$(?:[{(]|[A-Z_]{2}|[A-Za-z_:]+(?:$|[^\w!@#])|\d$)|[<…]|\\[uUx][0-9a-f]{2}|[#%]?\{[\w{ ]|%(?:[svqr(]|\w+%)|\*\*\*|\.\.\.|(?i:x{3,}$|your[_ -]))`}
	// location says where a secret is kept.
	location = pattern{source: `^(?:~?/[a-z.]+/|\.\.?/|/[a-z]+$|[A-Z]:\\|[a-z]+://|(?:env|file|arn):)`}
	// expression is how code starts, or the whole of it.
	expression = pattern{source: `^(?:[-=:>/\\\[{(]|0x[[:xdigit:]]{1,16}$|` + // an operator, a bracket, a number
		`[&*!@]*[A-Za-z_][\w.:?>-]*(?:!?\(|\[|[{<](?:$|[A-Za-z]))|` + // a call, an index, a generic type
		`1?[&*][A-Za-z_.<]+(?:8|16|32|64)?\W*$|` + // a pointer, a repetition in a grammar
		`[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]+(?:8|16|32|64|256)?)+\W*$)`} // a field
	quoteAt = pattern{source: `^(?:\\|b)?["'\x60]`}
	blockAt = pattern{source: `^[|>][-+]?\r?\n[ \t]+`}
	// joiner stands between a name and its value: a "value" field, a type, an operator, or markup, a call or words.
	joiner = pattern{source: `^(?:["']?,?\s*["']?[Vv]alue["']? ?[:=] *|(?:: *[\w&.]+| string) = |(?:\\?["']\]?|\*\*|\x60)?[ \t]*(?:[:?]?=>?|:\*\*|:-|:)[ \t]*|` +
		`"?>|["'], *|\(|'s | +\| +|(?: (?:for|of|on|to)(?: [\w@.-]+){1,3})? (?:is|was)(?: now)?:? | for(?: [\w@.-]+){1,3}: | to |[ \t]+)`}
)

func shapeOf(value string) shape {
	if !strings.ContainsFunc(value, func(c rune) bool { return upper(c) || lower(c) || digit(c) || c >= 'À' }) || oneOf(value, keywords) ||
		strings.ContainsAny(value[:1], `[\$<#%{*.xXyY…`) && placeholder.get().MatchString(value) {
		return standIn
	}
	// A word is lower-case letters after at most one capital: anything else is a break in it.
	breaks := 0
	for i := 1; i < len(value); i++ {
		if a, b := rune(value[i-1]), rune(value[i]); digit(a) != digit(b) || lower(a) && upper(b) {
			breaks++
		}
	}
	switch {
	case strings.Contains(value, " "):
		return words
	case len(value) >= 16 && breaks*5 > len(value):
		return random
	case strings.ContainsAny(strings.TrimRight(value, "!"), "0123456789!@#$%^+="):
		return mixed
	}
	return words
}

// assignment is the name of a secret and the text around it.
type assignment struct {
	before, name, after string
	kind                kind
}

// secret returns the part of a.after that is the name's value, if that is a literal.
func (a assignment) secret() span {
	near := a.after[:min(len(a.after), judged)]
	join := joiner.get().FindString(near)
	// "TOKEN= make" sets nothing, and "group:password:id" is a list.
	if join == "" || strings.HasPrefix(near, "= ") && variable(a.name) || join == ":" && strings.HasSuffix(a.before, ":") {
		return span{}
	}
	p, quoted := a.value(near, join)
	value, rest := near[p.start:p.end], near[p.end:]
	number := strings.Trim(value, "0123456789.") == ""
	if number && len(value) < 4 || a.kind != password && (number || len(value) < shortest) ||
		shapeOf(value) < a.least(join, value, rest, quoted) || location.get().MatchString(value) || !quoted && a.code(join, value, rest) {
		return span{}
	}
	p, _ = a.value(a.after, join)
	return p
}

// value finds the value after join in s: in quotes, an XML element or a YAML block, or else bare.
func (a assignment) value(s, join string) (p span, quoted bool) {
	start, stop := len(join), "\"'`"
	if n := quoteAt.get().FindString(s[start:]); n != "" {
		opening := strings.TrimLeft(n, "b")
		start += len(n)
		end := start
		for ; end < len(s) && s[end] != '\n' && !strings.HasPrefix(s[end:], opening); end++ {
			if s[end] == '\\' {
				end++
			}
		}
		// A quote before a space or a bracket closes a string: "password: " + p.
		if start == len(s) || strings.ContainsAny(s[start:start+1], " ),;]}") {
			return span{}, true
		}
		return span{start, min(end, len(s))}, true
	}
	if head := blockAt.get().FindString(s[start:]); head != "" {
		indent, end := head[strings.IndexByte(head, '\n'):], start+strings.IndexByte(head, '\n')
		for strings.HasPrefix(s[end:], indent) {
			end = skip(s, end+1, func(c rune) bool { return c != '\n' })
		}
		return span{start + len(head), end}, true
	}
	element := strings.TrimPrefix(join, `"`) == ">"
	if element {
		stop = "<"
	} else if anyOf(a.before, "?|&", strings.HasSuffix) {
		stop += "&"
	} else if strings.HasSuffix(a.before, ";") {
		stop += ";"
	}
	end := skip(s, start, func(c rune) bool { return c > ' ' && !strings.ContainsRune(stop, c) })
	if element && !strings.HasPrefix(s[end:], "</") {
		return span{}, false
	}
	return span{start, start + len(strings.TrimRight(s[start:end], `,;:.)]}\`))}, element
}

// least is the shape that a value needs: the less sure the name and the syntax, the more it must show.
func (a assignment) least(join, value, rest string, quoted bool) shape {
	spaced, option := strings.TrimSpace(join) == "", a.name[0] == '-'
	setting := strings.ContainsAny(join, "=:>") || spaced && (option || quoted && a.name == "PASSWORD")
	switch {
	case a.kind == possible,
		a.kind == likely && (passed(join) || join == " to " || spaced && !setting && !anyOf(a.before, "set |setx |setenv |ENV |/:|-x |-gx ", strings.HasSuffix)):
		return random
	case quoted && a.kind == password && strings.HasSuffix(join, " is "):
		return words
	case !setting:
		return mixed
	case quoted && (a.kind == password || anyOf(a.name, "secret|secret_key", hasSuffixFold)),
		(join == "=" || spaced) && (a.kind == password || option || variable(a.name)):
		return words
	}
	// Plain words are a secret only when they end their line, under a name that is no word of a sentence.
	rest = strings.TrimLeft(rest, " \t")
	if last := rest == "" || strings.ContainsAny(rest[:1], "\r\n#\"'"); last && !quoted &&
		(a.kind == password || len(value) >= 20 || join[0] == ':' && strings.ContainsAny(a.name, "_-")) {
		return words
	}
	return mixed
}

// passed reports whether the value is an argument: setToken(v), or set("token", v).
func passed(join string) bool { return anyOf(join, "(|,|, ", strings.HasSuffix) }

// code reports whether a value without quotes is part of a program.
func (a assignment) code(join, value, rest string) bool {
	identifier := !digit(rune(value[0])) && skip(value, 0, nameChar) == len(value) && !strings.Contains(value, "-")
	switch shape := shapeOf(value); {
	case join == "=" && variable(a.name) && !anyOf(rest, ",|)", strings.HasPrefix):
		return false // a shell has no expressions without a $
	case passed(join):
		return true
	case shape == random && !strings.ContainsAny(value, "([."):
		return false
	case expression.get().MatchString(value):
		return true
	case !identifier || a.name[0] == '-':
		return false
	case strings.HasSuffix(join, "= "):
		// An INI file has this form too, so what is left is a single lower-case word, or one with digits.
		return anyOf(rest, ",|)|;", strings.HasPrefix) || strings.Contains(join, ":") || anyOf(a.name, "self.|this.", strings.HasPrefix) ||
			shape == words && (len(value) < shortest || skip(value, 0, lower) < len(value) || classify(value) != harmless)
	default:
		return shape == words && (anyOf(rest, ",|)", strings.HasPrefix) || join == "=" && strings.EqualFold(value, a.name))
	}
}
