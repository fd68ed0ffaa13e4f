package clock

import (
	"strings"
	"time"
)

// moment is a time as it was written, before it is checked. Empty is unsaid.
type moment struct {
	face   string // "8", "8:30", "20.30", "noon"
	half   string // "am", "pm" or "night"
	oclock bool
	day    string // "today", "tomorrow" or a weekday
	date   *date
	zone   string
}

// date is a calendar date. Year 0 is unsaid.
type date struct {
	year  int
	month time.Month
	day   int
}

// moment consumes the parts of a time, in any order, as far as they go.
func (t *tokens) moment() moment {
	var m moment
	for {
		rest := *t
		for rest.take("at", "on", "in", "the", "this", "next", "about", "around") {
		}
		if !m.takeDate(&rest) && !m.takeWord(&rest) {
			return m
		}
		*t = rest
	}
}

// takeWord consumes one token, if it says something that is still unsaid.
func (m *moment) takeWord(t *tokens) bool {
	word := t.peek()
	part := &m.face
	switch word {
	case "noon", "midday", "midnight":
		if m.face == "12" {
			m.face = ""
		}
	case "am", "morning":
		part, word = &m.half, "am"
	case "pm", "afternoon", "evening":
		part, word = &m.half, "pm"
	case "night", "tonight":
		part, word = &m.half, "night"
	case "today":
		part = &m.day
	case "tomorrow", "tomorow", "tommorow", "tommorrow", "tmrw":
		part, word = &m.day, "tomorrow"
	case "oclock":
		m.oclock = true
		return t.take(word)
	case "sharp", "local", "time":
		return m.face != "" && t.take(word)
	case "utc", "gmt", "z", "pst", "pdt", "pt", "mst", "mdt", "cst", "cdt", "est", "edt", "et",
		"bst", "cet", "cest", "eet", "eest", "ist", "jst", "aest", "aedt", "pacific", "eastern":
		part = &m.zone
	default:
		if _, ok := weekday(word); ok {
			part = &m.day
		} else if _, ok := Count(word); !ok && !numeric(word) {
			return false
		}
	}
	switch {
	case *part == "", part == &m.half && m.half == "night":
		*part = word
	case part != &m.half || word != m.half && word != "night": // "8pm tonight" says it twice
		return false
	}
	*t = (*t)[1:]
	return true
}

// takeDate consumes "2027-01-05", "jan 5th", "5 january" or "jan 5 2027".
func (m *moment) takeDate(t *tokens) bool {
	if m.date != nil {
		return false
	}
	rest := *t
	var d date
	if parts := strings.Split(rest.peek(), "-"); len(parts) == 3 && len(parts[0]) == 4 {
		d.year, _ = digits(parts[0])
		n, _ := digits(parts[1])
		d.month = time.Month(n)
		d.day, _ = digits(parts[2])
		rest = rest[1:]
		rest.take("t")
		m.date, *t = &d, rest
		return true
	}
	if d.month = month(rest.peek()); d.month != 0 {
		rest = rest[1:]
	}
	var ok bool
	if d.day, ok = digits(rest.peek()); !ok {
		return false
	}
	rest = rest[1:]
	rest.take("st", "nd", "rd", "th")
	if d.month == 0 {
		rest.take("of")
		if d.month = month(rest.peek()); d.month == 0 {
			return false
		}
		rest = rest[1:]
	}
	if year, ok := digits(rest.peek()); ok && year >= 2000 && year <= 9999 {
		d.year, rest = year, rest[1:]
	}
	m.date, *t = &d, rest
	return true
}

func weekday(word string) (time.Weekday, bool) {
	for d := time.Sunday; d <= time.Saturday; d++ {
		if abbreviates(word, d.String()) {
			return d, true
		}
	}
	return 0, false
}

// month returns the month that word names, or 0.
func month(word string) time.Month {
	for m := time.January; m <= time.December; m++ {
		if abbreviates(word, m.String()) {
			return m
		}
	}
	return 0
}

func abbreviates(word, name string) bool {
	return len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
}
