package statefile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/policy/plain"
)

// encode returns one line of JSON. It fails only on a time past the year 9999, which no command accepts.
func encode[T any](value T) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return line.Bytes()
}

// readJSON fills a value from any file but a session's, and returns the file's text. One that is missing,
// empty or of a later version leaves the value as it is.
func readJSON[T any](path string, value *T) (string, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	text, err := plain.Decode(data)
	if gjson.Valid(text) && gjson.Get(text, "version").Int() > sharedVersion {
		return text, fmt.Errorf("%s: %w", path, ErrNewer)
	}
	if err == nil && strings.TrimSpace(text) != "" {
		err = decode([]byte(text), value)
	}
	if err != nil {
		return text, fmt.Errorf("%s cannot be read: %w", path, err)
	}
	return text, nil
}

// decode gives the causes that someone who edits a file needs.
func decode[T any](data []byte, value *T) error {
	err := json.Unmarshal(data, value)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("it is not valid JSON: line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	}
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	want := cmp.Or(map[reflect.Kind]string{
		reflect.String: "a text in quotes", reflect.Bool: "true or false", reflect.Slice: "a list", reflect.Struct: "an object",
	}[mismatch.Type.Kind()], "a whole number in range")
	if mismatch.Field == "" {
		return errors.New("it is not " + want)
	}
	return fmt.Errorf("%s: %.20s is not %s", strings.ReplaceAll(mismatch.Field, ".", ": "), gjson.GetBytes(data, mismatch.Field).Raw, want)
}

// checkKeys names the first key that decoding would pass over. In a file that people edit, that is a mistake.
func checkKeys(object gjson.Result, t reflect.Type) error {
	if t.Kind() != reflect.Struct || !object.IsObject() {
		return nil
	}
	var names []string
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, name)
	}
	for key, value := range object.ForEach {
		i := slices.Index(names, key.Str)
		if i < 0 {
			return fmt.Errorf("%.40q is not a key. The keys there are: %s", key.Str, strings.Join(names, ", "))
		}
		if err := checkKeys(value, t.Field(i).Type); err != nil {
			return fmt.Errorf("%s: %w", key.Str, err)
		}
	}
	return nil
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
	if err := json.Indent(&text, encode(value), "", "  "); err != nil {
		return err
	}
	return replace(path, text.Bytes(), true)
}
