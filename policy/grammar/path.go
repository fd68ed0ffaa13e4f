package grammar

import (
	"errors"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"
)

// readPath returns the path that s is, or "" if s is a sentence. A path with
// spaces is quoted, or starts as no sentence does.
func readPath(s string) (string, error) {
	s = withoutPlease(s)
	if strings.ContainsAny(s, "\r\n") {
		return "", nil
	}
	if strings.ContainsFunc(s, unicode.IsControl) {
		return "", errors.New("the path holds a control character")
	}
	s = strings.TrimRight(s, ",;!")
	if !strings.HasSuffix(s, "..") && len(s) > 1 {
		s = strings.TrimSuffix(s, ".")
	}
	s = strings.TrimPrefix(s, "@") // the client's way to complete a file name
	for _, q := range [...][2]string{{`"`, `"`}, {"'", "'"}, {"`", "`"}, {"“", "”"}, {"‘", "’"}} {
		if inner, ok := strings.CutPrefix(s, q[0]); ok {
			if inner, ok = strings.CutSuffix(inner, q[1]); ok && trim(inner) != "" {
				return inner, nil
			}
		}
	}
	switch parts := strings.FieldsFunc(s, blank); {
	case strings.Trim(s, marks+" ") == "":
		return "", errors.New("the path is missing; name a file")
	case len(parts) == 1, s[0] == '/', strings.HasPrefix(s, "~/"), strings.HasPrefix(s, "./"), strings.HasPrefix(s, "../"):
		return strings.ReplaceAll(s, `\ `, " "), nil
	case len(parts) == strings.Count(s, `\ `)+1:
		return strings.ReplaceAll(s, `\ `, " "), nil
	case len(parts) == 2 && (path.Ext(parts[0]) != "" || path.Ext(parts[1]) != ""):
		return "", errors.New("expected one path; put it in quotes if it has spaces")
	}
	return "", nil
}

// cutLast removes the last word of s if it is want.
func cutLast(s, want string) (string, bool) {
	start := 0
	if i := strings.LastIndexFunc(s, blank); i >= 0 {
		_, size := utf8.DecodeRuneInString(s[i:])
		start = i + size
	}
	if !strings.EqualFold(strings.Trim(s[start:], ".,!-()[]"), want) {
		return s, false
	}
	return trim(s[:start]), true
}

func withoutPlease(s string) string {
	s, _ = cutLast(s, "please")
	return s
}
