package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/plain"
)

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

func printJSON[T any](value T) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// textOf joins words into a text, or reads it from standard input if the only word is "-".
func textOf(words []string) (string, error) {
	if len(words) != 1 || words[0] != "-" {
		return strings.Join(words, " "), nil
	}
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(os.Stdin, unicode.BOMOverride(transform.Nop)), grammar.MaxText+3))
	text := strings.TrimRight(string(data), "\r\n")
	if err == nil && (len(data) > grammar.MaxText+2 || len(text) > grammar.MaxText) {
		err = errors.New("the text on standard input is over the limit of 256 KiB. Put it in a file and give the path")
	}
	return strings.ReplaceAll(text, "\r\n", "\n"), err
}
