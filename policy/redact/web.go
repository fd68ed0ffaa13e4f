package redact

import "strings"

// inURL finds the password after the scheme w, or the path of a webhook whose
// host starts with w.
func inURL(s string, w span) span {
	switch at(s, w.end) {
	case ':':
		if strings.HasPrefix(s[w.end:], "://") {
			return urlPassword(s, w.end+len("://"))
		}
	case '.':
		for _, hook := range [...]string{
			"hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/",
			"discord.com/api/webhooks/", "discordapp.com/api/webhooks/",
		} {
			if strings.HasPrefix(s[w.start:], hook) {
				start := w.start + len(hook)
				return span{start, skip(s, start, func(c byte) bool { return wordByte(c) || c == '/' })}
			}
		}
	}
	return span{}
}

// urlPassword reads user:password@host. People paste passwords unescaped, so
// one may hold an @ or a slash; a port followed by a path is none.
func urlPassword(s string, start int) span {
	colon := skip(s, start, func(c byte) bool { return unquoted(c) && c != ':' && c != '/' })
	if at(s, colon) != ':' || at(s, start) == '[' && !strings.HasPrefix(s[start:], Mark) {
		return span{}
	}
	if port := skip(s, colon+1, digit); port > colon+1 && strings.IndexByte("/?,", at(s, port)) >= 0 {
		return span{}
	}
	p := span{colon + 1, 0}
	for i := p.start; unquoted(at(s, i)) && !strings.HasPrefix(s[i:], "://"); i++ {
		if s[i] == '@' {
			p.end = i
		} else if p.end > 0 && strings.IndexByte("/?#,", s[i]) >= 0 {
			break
		}
	}
	if !p.found() || placeholder(s[p.start:p.end]) {
		return span{}
	}
	return p
}

// inHeader finds the credentials after Authorization, Bearer or Cookie.
func inHeader(s string, w span) span {
	switch word := s[w.start:w.end]; {
	case oneOf(word, "bearer") && space(at(s, w.end)):
		if p := credentials(s, w.end); p.end-p.start >= 8 && !prose(s[p.start:p.end]) {
			return p
		}
	case hasSuffixFold(word, "authorization"):
		start, sep := separator(s, w.end)
		if sep == none {
			break
		}
		start = afterQuote(s, start)
		scheme := skip(s, start, letter)
		if oneOf(s[start:scheme], "bearer", "basic", "token", "apikey", "bot", "negotiate", "ntlm") && space(at(s, scheme)) {
			if p := credentials(s, scheme); !ordinary(s[p.start:p.end]) {
				return p
			}
		} else if end := skip(s, start, wordByte); end-start >= 16 && some(s[start:end], digit) {
			return credentials(s, start)
		}
	case oneOf(word, "cookie", "set-cookie") && at(s, w.end) == ':':
		start := skip(s, w.end+1, space)
		if at(s, skip(s, start, wordByte)) == '=' {
			return span{start, skip(s, start, func(c byte) bool { return unquoted(c) || c == ' ' })}
		}
	}
	return span{}
}

// credentials returns the token68 value that follows the spaces at i.
func credentials(s string, i int) span {
	start := skip(s, i, space)
	end := skip(s, start, func(c byte) bool { return base64(c) || wordByte(c) || c == '.' || c == '~' })
	return span{start, start + len(strings.TrimRight(s[start:end], "."))}
}

// prose reports whether s reads as words: "authentication", "token-based".
func prose(s string) bool {
	return len(s) < 24 && !some(s, digit) && !some(s[1:], upper)
}

// inShortFlag finds the password of curl -u, mysql -p and sshpass -p.
func inShortFlag(s string, w span, program string) span {
	word, start := s[w.start:w.end], 0
	switch {
	case program == "curl" && (word == "-u" || word == "--user"):
		user := afterQuote(s, skip(s, min(w.end+1, len(s)), space))
		colon := skip(s, user, func(c byte) bool { return wordByte(c) || c == '.' || c == '@' || c == '$' })
		if at(s, colon) != ':' {
			return span{}
		}
		start = colon + 1
	case program == "sshpass" && word == "-p" && strings.HasSuffix(s[:w.start], "sshpass "):
		start = skip(s, w.end, space)
	case program == "redis-cli" && word == "-a", program == "login" && word == "-p", program == "secret" && (word == "--body" || word == "-b"):
		start = skip(s, w.end, space)
	case oneOf(program, "mysql", "mysqldump", "mariadb") && strings.HasPrefix(word, "-p"):
		start = w.start + len("-p")
	default:
		return span{}
	}
	if p, ok := quoted(s, start); ok {
		return p
	}
	if placeholder(s[start:]) {
		return span{}
	}
	return span{start, skip(s, start, unquoted)}
}
