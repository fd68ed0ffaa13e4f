package rig

import (
	"fmt"
	"strings"
)

// A Key is what a terminal sends for one key press.
type Key string

// Keys for dialogs and for editing the input.
const (
	Enter    Key = "\r"
	Escape   Key = "\x1b"
	Tab      Key = "\t"
	ShiftTab Key = "\x1b[Z"
	Up       Key = "\x1b[A"
	Down     Key = "\x1b[B"
	CtrlC    Key = "\x03"
	CtrlU    Key = "\x15" // clears the input line
)

// longestTyped stays below the size at which the client takes a burst of keys for a paste.
const longestTyped = 500

// Key presses a key and does not wait for its effect.
func (s *Session) Key(key Key) {
	s.w.t.Helper()
	s.send(string(key))
}

// Esc presses Escape, which interrupts a turn.
func (s *Session) Esc() {
	s.w.t.Helper()
	s.Key(Escape)
}

// Type adds text to the input and waits for its echo. Long or multi-line text is pasted.
func (s *Session) Type(text string) {
	s.w.t.Helper()
	var before string
	s.await("the input box", func() (shown bool) {
		before, shown = s.inputBox()
		return shown
	})
	paste := len(text) > longestTyped || strings.ContainsAny(text, "\n\t")
	if command, rest, found := strings.Cut(text, " "); paste && found && isCommand(command) {
		// A command that is folded into a paste is not run.
		s.Type(command + " ")
		s.Type(rest)
		return
	}
	if paste {
		s.send("\x1b[200~" + text + "\x1b[201~")
	} else {
		s.send(text)
	}
	tail := string(keepLast([]rune(squeeze(text)), 40))
	s.await(fmt.Sprintf("the echo of %.60q", text), func() bool {
		now := s.Input()
		echoed := strings.Contains(squeeze(now), tail) || paste && strings.Contains(now, "[Pasted text")
		return tail == "" || now != before && echoed
	})
}

// Submit types text, presses Enter, and waits until the client has taken or queued it.
func (s *Session) Submit(text string) {
	s.w.t.Helper()
	if isCommand(text) {
		// The space closes the completion menu, where Enter would pick an entry.
		text += " "
	}
	s.Type(text)
	typed := squeeze(s.Input())
	s.Key(Enter)
	s.w.Eventually(fmt.Sprintf("the client to take %.60q", text), func() bool {
		return !s.Running() || squeeze(s.Input()) != typed
	})
}

func isCommand(word string) bool {
	return strings.HasPrefix(word, "/") && !strings.ContainsAny(word, " \t\n")
}

func (s *Session) send(keys string) {
	s.w.t.Helper()
	if _, err := s.terminal.pty.WriteString(keys); err != nil {
		s.w.Fatalf("typing into the client: %v", err)
	}
}
