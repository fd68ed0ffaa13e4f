package rig

import (
	"fmt"
	"slices"
	"strings"
)

// Screen returns the lines on the screen that are not blank.
func (s *Session) Screen() string { return s.terminal.text(false) }

// Shown is Screen with what has scrolled off before it. A redraw can repeat lines.
func (s *Session) Shown() string { return s.terminal.text(true) }

// Shows reports whether text is in [Session.Shown], however it is wrapped or indented.
func (s *Session) Shows(text string) bool { return strings.Contains(squeeze(s.Shown()), squeeze(text)) }

// WaitScreen waits until the session [Session.Shows] text.
func (s *Session) WaitScreen(text string) {
	s.w.t.Helper()
	s.await(fmt.Sprintf("%q on the screen", text), func() bool { return s.Shows(text) })
}

// Raw returns the bytes that the client wrote to its terminal, up to the last 8 MiB.
func (s *Session) Raw() string {
	s.terminal.mu.Lock()
	defer s.terminal.mu.Unlock()
	return string(s.terminal.raw)
}

// OSC returns the bodies of the operating system commands among those bytes,
// such as "9;Build failed" for a notification.
func (s *Session) OSC() []string {
	s.terminal.mu.Lock()
	defer s.terminal.mu.Unlock()
	return slices.Clone(s.terminal.osc.seen)
}

// Input returns what the input box shows, which may be the client's placeholder.
func (s *Session) Input() string {
	text, _ := s.inputBox()
	return text
}

// inputBox reads between the screen's last two rules. A dialog takes the box's place.
func (s *Session) inputBox() (text string, shown bool) {
	lines := strings.Split(s.Screen(), "\n")
	var rules []int
	for i, line := range lines {
		if strings.HasPrefix(line, "────") {
			rules = append(rules, i)
		}
	}
	if len(rules) < 2 {
		return "", false
	}
	box := strings.Join(lines[rules[len(rules)-2]+1:rules[len(rules)-1]], "\n")
	text, shown = strings.CutPrefix(box, "❯")
	if !shown && !strings.HasPrefix(box, "!") {
		return "", false
	}
	return strings.TrimSpace(text), true
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }
