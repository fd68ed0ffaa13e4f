package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/hookmgr/hookmgr/cmd/hookmgr/internal/screen"
	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// defaultWidth is the width of output that goes to no terminal.
const defaultWidth = 80

// exitError gives an error an exit status other than 1. With no message, nothing is printed.
type exitError struct {
	status  int
	message string
}

func (e exitError) Error() string { return e.message }

// finish reports a command's error, and returns the exit status. That is never 2, which a hook entry
// with mistyped arguments would otherwise use to block its session.
func finish(err error) int {
	if err == nil {
		return 0
	}
	if err.Error() != "" {
		warnf("%v", err)
	}
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.status
	}
	return 1
}

// printf prints a line. Whatever it holds stays text.
func printf(format string, args ...any) { fmt.Println(plain.Block(fmt.Sprintf(format, args...))) }

func warnf(format string, args ...any) {
	fmt.Fprintln(os.Stderr, "hookmgr:", plain.Block(fmt.Sprintf(format, args...)))
}

// warn reports an error that does not stop the command, if there is one.
func warn(err error) {
	if err != nil {
		warnf("%v", err)
	}
}

// show prints text that is safe already.
func show(text string) error {
	_, err := os.Stdout.WriteString(text)
	return err
}

func printJSON(value any) error { return show(jsonText(value)) }

func jsonText(value any) string { return encodeJSON(value, "  ") }

// encodeJSON spells out what could steer a terminal, which JSON itself allows in a string.
func encodeJSON(value any, indent string) string {
	var encoded, safe strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	warn(encoder.Encode(value))
	for _, r := range encoded.String() {
		if r <= '~' || plain.Block(string(r)) == string(r) {
			safe.WriteRune(r)
		} else {
			fmt.Fprintf(&safe, `\u%04x`, r)
		}
	}
	return safe.String()
}

// terminal describes standard output.
func terminal(r *hookrt.Runtime) screen.Screen {
	s := screen.Screen{Width: defaultWidth, Now: r.Now(), Home: r.Home}
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil {
		s.Colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		if width > 0 {
			s.Width = width
		}
	}
	return s
}

// nextStep says how to get from here to a managed session.
func nextStep(r *hookrt.Runtime) string {
	if sessions, _ := r.Sessions(); slices.ContainsFunc(sessions, func(s hookrt.Listed) bool { return s.Address.Live }) {
		return "To start a goal:\n  type `/manage <objective>` in Claude Code, or\n  run `hookmgr manage <session> <objective>`; `hookmgr sessions` lists them."
	}
	return "To begin:\n  run `hookmgr install --user`, unless you have,\n  start Claude Code in a project, and type `/manage <objective>`."
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }
