package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hookrt/client"
)

const jsonSpace = " \t\r\n"

// A document is the text of a settings file. It is edited by splicing at the offsets that gjson reports,
// so bytes outside an edit never change. An edit outdates every value read before it.
type document struct {
	path string
	text string
	// newline and indent are the file's own. A file on one line has no newline.
	newline, indent string
}

// A FileError says what is wrong at one place in a file.
type FileError struct {
	Path         string
	Line, Column int
	Cause        string
}

func (e *FileError) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.Path, e.Line, e.Column, e.Cause)
}

// parseDocument accepts a JSON object. A blank text counts as an empty one.
func parseDocument(path, text string) (*document, error) {
	d := &document{path: path, text: text, newline: "\n", indent: "  "}
	if strings.Contains(text, "\r\n") {
		d.newline = "\r\n"
	}
	body := strings.TrimPrefix(text, client.BOM)
	bom := len(text) - len(body)
	if strings.Trim(body, jsonSpace) == "" {
		d.text = text[:bom] + "{}" + d.newline
		return d, nil
	}
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(body), new(json.RawMessage))); ok {
		return nil, d.syntaxError(bom+int(bad.Offset)-1, bad)
	}
	root := d.root()
	if !root.IsObject() {
		return nil, d.errorAt(root.Index, "the settings are %s, not an object", kind(root))
	}
	if all := members(root); len(all) > 0 {
		var ownLine bool
		if d.indent, ownLine = lineStart(d.spaceBefore(all[0].start)); !ownLine {
			d.newline = ""
		}
	}
	return d, nil
}

// syntaxError names the slips that people make most, and otherwise repeats the parser.
func (d *document) syntaxError(at int, err error) error {
	before := strings.TrimRight(d.text[:at], jsonSpace)
	switch c := d.text[at]; {
	case strings.Contains(d.text[:min(4, len(d.text))], "\x00"):
		return d.errorAt(0, "the file is not UTF-8; save it as UTF-8")
	case strings.HasPrefix(err.Error(), "unexpected end"):
		return d.errorAt(len(d.text), "the file ends before its JSON does")
	case (c == '}' || c == ']') && strings.HasSuffix(before, ","):
		return d.errorAt(len(before)-1, "JSON allows no trailing comma")
	case strings.HasPrefix(d.text[at:], "//") || strings.HasPrefix(d.text[at:], "/*"):
		return d.errorAt(at, "JSON allows no comments")
	}
	return d.errorAt(at, "not valid JSON: %v", err)
}

func (d *document) errorAt(offset int, format string, args ...any) error {
	before := strings.TrimPrefix(d.text[:offset], client.BOM)
	line, _ := lineStart(before)
	return &FileError{d.path, 1 + strings.Count(before, "\n"), 1 + utf8.RuneCountInString(line), fmt.Sprintf(format, args...)}
}

// lineStart returns what follows the last line break in text, and whether there is one.
func lineStart(text string) (string, bool) {
	i := strings.LastIndexByte(text, '\n')
	return text[i+1:], i >= 0
}

func kind(value gjson.Result) string {
	switch {
	case value.IsObject():
		return "an object"
	case value.IsArray():
		return "a list"
	case value.Type == gjson.String:
		return "a string"
	case value.Type == gjson.Number:
		return "a number"
	}
	return value.Raw
}

func (d *document) root() gjson.Result {
	body := strings.TrimLeft(strings.TrimPrefix(d.text, client.BOM), jsonSpace)
	root := gjson.Parse(strings.TrimRight(body, jsonSpace))
	root.Index = len(d.text) - len(body)
	return root
}

// get returns the value under a chain of keys.
func (d *document) get(keys ...string) gjson.Result {
	value := d.root()
	for _, key := range keys {
		value = field(value, key)
	}
	return value
}

// A member is an item of a list, or a key and value of an object.
type member struct {
	key        string
	value      gjson.Result
	start, end int
}

func members(container gjson.Result) []member {
	if container.Type != gjson.JSON {
		return nil
	}
	var all []member
	for key, value := range container.ForEach {
		m := member{key.Str, value, value.Index, value.Index + len(value.Raw)}
		if key.Type == gjson.String {
			m.start = key.Index
		}
		all = append(all, m)
	}
	return all
}

// field returns an object's value for key. Of two with the same key the last counts, as in the client.
func field(object gjson.Result, key string) (value gjson.Result) {
	if object.IsObject() {
		for _, m := range members(object) {
			if m.key == key {
				value = m.value
			}
		}
	}
	return value
}

// items returns the values of a list, and none for anything else.
func items(list gjson.Result) (values []gjson.Result) {
	if list.IsArray() {
		for _, m := range members(list) {
			values = append(values, m.value)
		}
	}
	return values
}

func (d *document) spaceBefore(offset int) string {
	return d.text[len(strings.TrimRight(d.text[:offset], jsonSpace)):offset]
}

func (d *document) splice(start, end int, text string) { d.text = d.text[:start] + text + d.text[end:] }

func (d *document) replace(value gjson.Result, raw string) {
	d.splice(value.Index, value.Index+len(value.Raw), raw)
}

// add appends valid JSON to a list, or under key to an object, laid out like its neighbours.
func (d *document) add(container gjson.Result, key, raw string) {
	if all := members(container); len(all) > 0 {
		last := all[len(all)-1]
		lead := d.spaceBefore(last.start)
		d.splice(last.end, last.end, ","+d.layOut(lead, key, raw))
		return
	}
	var lead, tail string
	if d.newline != "" {
		line, _ := lineStart(d.text[:container.Index])
		tail = d.newline + line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		lead = tail + d.indent
	}
	d.splice(container.Index+1, container.Index+len(container.Raw)-1, d.layOut(lead, key, raw)+tail)
}

// layOut formats a member to follow the white space lead: indented if that starts a line, else compact.
func (d *document) layOut(lead, key, raw string) string {
	var value bytes.Buffer
	colon := ":"
	if margin, ownLine := lineStart(lead); ownLine && d.newline != "" {
		colon = ": "
		_ = json.Indent(&value, []byte(raw), margin, d.indent) // Callers pass valid JSON.
	} else {
		_ = json.Compact(&value, []byte(raw))
	}
	if key != "" {
		lead += jsonString(key) + colon
	}
	return lead + strings.ReplaceAll(value.String(), "\n", d.newline)
}

// remove takes value out of container, with its key and one comma. It undoes add.
func (d *document) remove(container, value gjson.Result) {
	all := members(container)
	for i, m := range all {
		switch {
		case m.value.Index != value.Index:
		case i > 0:
			d.splice(all[i-1].end, m.end, "")
		case len(all) > 1:
			d.splice(m.start, all[1].start, "")
		default:
			d.splice(container.Index+1, container.Index+len(container.Raw)-1, "")
		}
	}
}

// jsonString quotes text and leaves a shell line's & and > readable.
func jsonString(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // Any string encodes.
	return strings.TrimSuffix(out.String(), "\n")
}
