package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// inputLimit is room for the longest text in UTF-16, with CRLF.
const inputLimit = 4*grammar.MaxText + 8

var errLongInput = errors.New("the text on standard input is over the limit of 256 KiB. Put it in a file and give the path")

// textOf joins words into a text, or reads it from standard input if the only word is "-".
func textOf(words []string) (string, error) {
	if len(words) != 1 || words[0] != "-" {
		return strings.Join(words, " "), nil
	}
	text, err := readInput(inputLimit, errLongInput)
	if err != nil {
		return "", err
	}
	if text = strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n"); len(text) > grammar.MaxText {
		return "", errLongInput
	}
	return text, nil
}

// readInput returns the text on standard input, or tooLong as soon as it is over limit bytes.
func readInput(limit int64, tooLong error) (string, error) {
	data, err := io.ReadAll(io.LimitReader(os.Stdin, limit+1))
	if err != nil {
		return "", err
	} else if int64(len(data)) > limit {
		return "", tooLong
	}
	text, err := plain.Decode(data)
	if err != nil {
		return "", fmt.Errorf("standard input: %w", err)
	}
	return text, nil
}
