package clock

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/plain"
)

// ParseTime reads a moment after now, in now's zone: "08:00", "8pm", "noon",
// "tomorrow 8am", "Mon 09:00", "Jan 9 08:00", or RFC 3339. A time with a colon
// and no am or pm is on the 24-hour clock. A bare hour is an error.
func ParseTime(s string, now time.Time) (time.Time, error) {
	at, err := time.ParseInLocation(time.RFC3339, strings.ToUpper(s), now.Location())
	if err != nil {
		m, rest := lex(s).moment()
		if rest != "" {
			return time.Time{}, ErrNotTime
		}
		if at, err = m.resolve(now); err != nil {
			return time.Time{}, err
		}
	}
	switch {
	case !at.After(now):
		return time.Time{}, fmt.Errorf("%s has passed (it is %s)", Show(at, now), Show(now, now))
	case at.Sub(now) > MaxAhead:
		return time.Time{}, errors.New("that is more than a year away")
	}
	return at.In(now.Location()), nil
}

// moment is a time as it was written, before it is checked. Empty is unsaid.
type moment struct {
	face          string // "8", "8:30", "20.30", "noon"
	half          string // "am" or "pm"
	night, oclock string
	day           string // "today", "tomorrow" or a weekday
	date          string // "2027-01-05", "jan 5 th", "5 of jan 2027"
	zone          string
}

// synonyms leave one spelling for each part of a time.
var synonyms = [][2]string{
	{"morning", "am"},
	{"afternoon|evening", "pm"},
	{"tonight", "night"},
	{"midday", "noon"},
	{"tomorow|tommorr?ow|tmrw", "tomorrow"},
	{"gmt|z", "utc"},
}

const calendarNames = " sunday monday tuesday wednesday thursday friday saturday" +
	" january february march april may june july august september october november december"

// abbreviated cuts the name of a weekday or a month, or any start of it, to three letters.
func abbreviated(word string) string {
	if strings.Contains(calendarNames, " "+word) {
		return word[:3]
	}
	return word
}

const (
	weekdays = "sun|mon|tue|wed|thu|fri|sat"
	month    = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
	monthDay = `\d+( st| nd| rd| th)?`
	dates    = `\d{4}-\d+-\d+( t)?|(` + month + " " + monthDay + "|" + monthDay + "( of)? " + month + `)( [2-9]\d{3})?`
	zones    = "utc|[pmce][sd]t|[pe]t|[bij]st|[ce]es?t|ae[sd]t|pacific|eastern"
)

// moment reads the parts of a time at the start of t, in any order, as far as they go.
func (t tokens) moment() (m moment, rest tokens) {
	t = tokens(plain.Pattern(`[a-z]{4,}`).ReplaceAllStringFunc(string(t), abbreviated)).rewrite(synonyms)
	once := func(part *string, expr string) bool {
		if *part != "" {
			return false
		}
		found := t.take(expr)
		if found != nil {
			*part = found[0]
		}
		return found != nil
	}
	for {
		rest = t
		for t.take("at|on|in|the|this|next|about|around") != nil {
		}
		switch {
		case once(&m.date, dates), once(&m.day, "today|tomorrow|"+weekdays), once(&m.zone, zones):
		case once(&m.face, "(12 (oclock )?(at )?)?(noon|midnight)|"+number), once(&m.oclock, "oclock"):
		case once(&m.half, "am|pm"), once(&m.night, "night"):
		case m.half != "" && t.take(m.half) != nil, m.night != "" && t.take("night") != nil: // "8pm this evening" says it twice
		case m.face != "" && t.take("sharp|local|time") != nil:
		default:
			return m, rest
		}
	}
}

// resolve finds the moment that m names. Only a named day can lie before now.
func (m moment) resolve(now time.Time) (time.Time, error) {
	t, err := m.timeOfDay()
	switch {
	case err != nil:
		return time.Time{}, err
	case m.zone == "utc":
		now = now.UTC()
	case m.zone != "":
		return time.Time{}, errors.New("give the time on your own clock, or in UTC")
	}
	if m.date != "" {
		date, err := readDate(plain.Pattern(` (st|nd|rd|th|of|t)\b`).ReplaceAllString(m.date, ""), now)
		at, _ := t.on(date.Year(), date.Month(), date.Day(), now)
		return at, err
	}
	if m.day == "" {
		return Next(now, t), nil
	}
	y, mo, d := now.Date()
	if m.half == "" && m.night != "" && t.Hour < 12 {
		d++ // the small hours of "Friday night" are on Saturday
	}
	weekday := slices.Index(strings.Split(weekdays, "|"), m.day)
	if weekday >= 0 {
		d += (weekday - int(now.Weekday()) + 7) % 7
	} else if m.day == "tomorrow" {
		d++
	}
	at, ahead := t.on(y, mo, d, now)
	if weekday >= 0 && !ahead {
		at, _ = t.on(y, mo, d+7, now)
	}
	return at, nil
}

// readDate reads a calendar date. With no year, it is the nearest such date.
func readDate(s string, now time.Time) (time.Time, error) {
	for _, layout := range [...]string{"2006-1-2", "Jan 2 2006", "2 Jan 2006", "Jan 2", "2 Jan"} {
		if date, err := time.Parse(layout, s); err == nil && date.Year() != 0 {
			return date, nil
		} else if err == nil {
			yearsBack := int(date.Month()-now.Month()) / 7
			return readDate(fmt.Sprint(s, " ", now.Year()-yearsBack), now)
		}
	}
	return time.Time{}, errors.New("there is no such date")
}

func (m moment) timeOfDay() (t TimeOfDay, _ error) {
	face := plain.Pattern(`^(0\d)(\d\d)$`).ReplaceAllString(m.face, "$1:$2")
	_, _ = fmt.Sscanf(strings.Replace(face, ".", ":", 1), "%d:%d:%d", &t.Hour, &t.Minute, &t.Second)
	sound := plain.Pattern(`^\d{1,9}([.:][0-5]\d|(:[0-5]\d){2})?$`).MatchString(face) && (t.Hour < 24 || t == TimeOfDay{Hour: 24})
	// "8" and "8.30" need am or pm. "8:30", "08.30" and "0830" are on the 24-hour clock.
	bare := plain.Pattern(`^(\d+|\d\.\d\d)$`).MatchString(face)
	half := cmp.Or(m.half, m.night)
	named := half != "" || m.day != "" || m.date != ""
	surely := named || m.oclock != "" || strings.Contains(m.face, ":")
	switch {
	case strings.HasSuffix(face, "noon"):
		return TimeOfDay{Hour: 12}, nil
	case strings.HasSuffix(face, "midnight"):
		return TimeOfDay{Hour: 24}, nil
	case face == "" && named:
		return t, errors.New("that needs a time of day, like 08:00 or 8pm")
	case face == "", !surely && (!sound || bare && t.Hour == 0):
		return t, ErrNotTime
	case !sound:
		return t, errors.New("no clock shows that; write a time like 08:00, 20:30 or 8pm")
	case half != "":
		return t.inHalf(half)
	case !bare, t.Hour == 0, t.Hour > 12 && surely:
		return t, nil
	case t.Hour > 12:
		return t, fmt.Errorf("%d could be a time or a length; write %[1]d:00, %[1]dm or %[1]dh", t.Hour)
	}
	face = strings.TrimSuffix(fmt.Sprintf("%d:%02d", t.Hour, t.Minute), ":00")
	return t, fmt.Errorf("%s could be %[1]sam or %[1]spm; say which, or write %02d:%02d", face, t.Hour, t.Minute)
}

// inHalf moves a reading of the 12-hour clock into its half of the day.
func (t TimeOfDay) inHalf(half string) (TimeOfDay, error) {
	switch {
	case half == "am" && t.Hour > 12, half == "pm" && t.Hour == 0:
		return t, fmt.Errorf("hour %d does not go with %s; write a time like 20:30 or 8:30pm", t.Hour, half)
	case t.Hour > 12:
	case half == "am", half == "night" && t.Hour%12 < 6:
		t.Hour %= 12
	default:
		t.Hour = t.Hour%12 + 12
	}
	return t, nil
}
