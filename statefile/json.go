package statefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/statefile/codec"
)

// readJSON fills a value from a file, and returns the file's text. One that is missing or empty leaves
// the value as it is.
func readJSON[T any](path string, value *T) (string, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	text, err := plain.Decode(data)
	if err == nil && strings.TrimSpace(text) != "" {
		err = decodeText(text, value)
	}
	if err != nil {
		return text, fmt.Errorf("%s cannot be read: %w", path, err)
	}
	return text, nil
}

// decodeText is Decode with the causes that someone who edits a file needs.
func decodeText[T any](text string, value *T) error {
	err := codec.Decode(text, value)
	if errors.Is(err, codec.ErrSyntax) {
		if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
			return fmt.Errorf("line %d: %w", 1+strings.Count(text[:syntax.Offset], "\n"), syntax)
		}
	}
	return err
}

// editJSON replaces a file that all sessions share with what next returns, under a lock of its own.
func editJSON[T any](path string, next func() (T, error)) error {
	l, err := lock(path+".lock", true)
	if err != nil {
		return err
	}
	defer closeQuietly(l)
	value, err := next()
	if err != nil {
		return err
	}
	var text bytes.Buffer
	if err := json.Indent(&text, append(codec.Append(nil, &value), '\n'), "", "  "); err != nil {
		return err
	}
	return replace(path, text.Bytes(), true)
}
