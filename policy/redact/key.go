package redact

import "strings"

const (
	// keyLine is the shortest run of base64 that is taken for a line of a key.
	keyLine = 20
	// keyGap is how far apart such lines may be: room for armor headers,
	// indentation, line numbers or diff marks.
	keyGap = 80
)

// privateKeys hides PEM, OpenSSH and PGP private keys. Where one of the two
// markers is cut off, it hides the lines of base64 next to the other.
func privateKeys(s string) string {
	e := editor{text: s}
	for {
		m, begins := marker(s, e.done)
		if !m.found() {
			return e.result()
		}
		if !begins {
			m.start = bodyStart(s[e.done:m.start]) + e.done
		} else if next, again := marker(s, m.end); next.found() && !again {
			m.end = next.end
		} else if next.found() {
			m.end += bodyEnd(s[m.end:next.start])
		} else {
			m.end += bodyEnd(s[m.end:])
		}
		e.hide(m)
	}
}

// marker finds the next BEGIN or END line of a private key.
func marker(s string, from int) (m span, begins bool) {
	const label = "PRIVATE KEY"
	for i := from; ; {
		n := strings.Index(s[i:], label)
		if n < 0 {
			return span{}, false
		}
		i += n
		lead := max(from, i-32)
		dashes := strings.LastIndex(s[lead:i], "-----")
		kind := s[lead+max(dashes, 0) : i]
		i += len(label)
		if begins = strings.HasPrefix(kind, "-----BEGIN "); begins || strings.HasPrefix(kind, "-----END ") {
			rest := strings.TrimPrefix(s[i:], " BLOCK")
			rest = strings.TrimPrefix(rest, "-----")
			return span{lead + dashes, len(s) - len(rest)}, begins
		}
	}
}

// bodyEnd returns where the key that starts s ends.
func bodyEnd(s string) int {
	end := 0
	for i := 0; i < len(s) && i-end <= keyGap; i++ {
		run := skip(s, i, base64)
		if run-i >= keyLine {
			end = run
		}
		i = run
	}
	// The last line may be short.
	rest := strings.TrimPrefix(strings.TrimLeft(s[end:], " \t\r\n"), `\n`)
	start := len(s) - len(rest)
	if run := skip(s, start, base64); start > end && run > start && !space(at(s, run)) {
		return run
	}
	return end
}

// bodyStart returns where the key that ends s starts.
func bodyStart(s string) int {
	start := len(s)
	for i := len(s); i > 0 && start-i <= keyGap; i-- {
		run := i
		for run > 0 && base64(s[run-1]) {
			run--
		}
		wholeLine := run < i && (run == 0 || s[run-1] == '\n') && strings.TrimSpace(s[i:start]) == "" && i < start
		if i-run >= keyLine || wholeLine {
			start = run
		}
		i = run
	}
	return start
}
