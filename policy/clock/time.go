package clock

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// ParseTime reads a moment after now, in now's zone: "08:00", "8pm", "noon",
// "tomorrow 8am", "Mon 09:00", "Jan 9 08:00", or RFC 3339. A time with a colon
// and no am or pm is on the 24-hour clock. A bare hour is an error.
func ParseTime(s string, now time.Time) (time.Time, error) {
	at, err := time.ParseInLocation(time.RFC3339, strings.ToUpper(s), now.Location())
	if err != nil {
		t := lex(s)
		m := t.moment()
		if len(t) > 0 {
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

// resolve finds the moment that m names. Only a named day can lie before now.
func (m moment) resolve(now time.Time) (time.Time, error) {
	t, err := m.timeOfDay()
	if err != nil {
		return time.Time{}, err
	}
	switch m.zone {
	case "":
	case "utc", "gmt", "z":
		now = now.UTC()
	default:
		return time.Time{}, errors.New("give the time on your own clock, or in UTC")
	}
	if m.date != nil {
		return m.date.at(t, now)
	}
	if m.day == "" {
		return Next(now, t), nil
	}
	y, mo, d := now.Date()
	if m.half == "night" && t.Hour < 12 {
		d++ // the small hours of "Friday night" are on Saturday
	}
	if m.day == "tomorrow" {
		d++
	}
	named, weekly := weekday(m.day)
	if weekly {
		d += int(named-now.Weekday()+7) % 7
	}
	at, ahead := t.on(y, mo, d, now)
	if weekly && !ahead {
		at, _ = t.on(y, mo, d+7, now)
	}
	return at, nil
}

// at returns t on the date. With no year, it is the nearest such date.
func (d date) at(t TimeOfDay, now time.Time) (time.Time, error) {
	if d.year == 0 {
		d.year = now.Year()
		switch months := d.month - now.Month(); {
		case months < -6:
			d.year++
		case months > 6:
			d.year--
		}
	}
	if y, m, day := time.Date(d.year, d.month, d.day, 0, 0, 0, 0, time.UTC).Date(); d != (date{y, m, day}) {
		return time.Time{}, errors.New("there is no such date")
	}
	at, _ := t.on(d.year, d.month, d.day, now)
	return at, nil
}

func (m moment) timeOfDay() (TimeOfDay, error) {
	switch m.face {
	case "noon", "midday":
		return TimeOfDay{Hour: 12}, nil
	case "midnight":
		return TimeOfDay{Hour: 24}, nil
	case "":
		if m.day == "" && m.half == "" && m.date == nil {
			return TimeOfDay{}, ErrNotTime
		}
		return TimeOfDay{}, errors.New("that needs a time of day, like 08:00 or 8pm")
	}
	t, form := readFace(m.face)
	surely := m.half != "" || m.oclock || m.day != "" || m.date != nil || strings.Contains(m.face, ":")
	switch {
	case form == malformed && surely:
		return t, errors.New("no clock shows that; write a time like 08:00, 20:30 or 8pm")
	case form == malformed, form == bare && t.Hour == 0 && !surely:
		return t, ErrNotTime
	case m.half != "":
		return t.inHalf(m.half)
	case form == full, t.Hour > 12 && surely:
		return t, nil
	case t.Hour > 12:
		return t, fmt.Errorf("%d could be a time or a length; write %[1]d:00, %[1]dm or %[1]dh", t.Hour)
	case t.Hour == 0:
		return t, nil
	}
	face := strings.TrimSuffix(fmt.Sprintf("%d:%02d", t.Hour, t.Minute), ":00")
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

// faceForm is how much a written time says by itself.
type faceForm int

const (
	malformed faceForm = iota
	bare               // "8", "8.30": needs am or pm
	full               // "8:30", "08.30", "0830": on the 24-hour clock
)

func readFace(s string) (TimeOfDay, faceForm) {
	if len(s) == 4 && s[0] == '0' && !strings.ContainsAny(s, ":.") {
		s = s[:2] + ":" + s[2:]
	}
	parts, form := strings.Split(s, ":"), full
	if len(parts) == 1 {
		if parts = strings.SplitN(s, ".", 2); len(parts) == 1 || len(parts[0]) == 1 {
			form = bare
		}
	}
	var n [3]int
	for i, part := range parts {
		v, ok := Count(part)
		if !ok || i >= len(n) || i > 0 && (len(part) != 2 || v > 59) {
			return TimeOfDay{}, malformed
		}
		n[i] = v
	}
	t := TimeOfDay{n[0], n[1], n[2]}
	if t.Hour > 23 && t != (TimeOfDay{Hour: 24}) {
		return TimeOfDay{}, malformed
	}
	return t, form
}
