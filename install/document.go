package install

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/hookmgr/hookmgr/hookrt/client"
)

const jsonSpace = " \t\r\n"

// A document is the text of a settings file. Bytes outside an edit never change. An edit outdates every value read before it.
type document struct {
	path, text string
	// newline and indent are the file's own. A file on one line has no newline.
	newline, indent string
	// err is the first refusal. No edit follows one.
	err error
}

// parseDocument accepts a JSON object. A blank text counts as an empty one. So does any other, as it does
// for the client, and then the document has an err.
func parseDocument(path, text string) *document {
	d := &document{path: path, text: text, newline: "\n", indent: "  "}
	if strings.Contains(text, "\r\n") {
		d.newline = "\r\n"
	}
	body := strings.TrimPrefix(text, client.BOM)
	bom := len(text) - len(body)
	bad, invalid := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(body), new(json.RawMessage)))
	switch root := d.root(); {
	case strings.Trim(body, jsonSpace) == "":
		d.text = text[:bom] + "{}" + d.newline
	case invalid:
		d.text, d.err = "{}", d.syntaxError(bom+int(bad.Offset)-1, bad)
	case !root.IsObject():
		d.text, d.err = "{}", d.errorAt(root.Index, "the settings are %s, not an object", kind(root))
	case size(root) > 0:
		var ownLine bool
		if d.indent, ownLine = lineStart(d.spaceBefore(root.Index + strings.IndexByte(root.Raw, '"'))); !ownLine {
			d.newline = ""
		}
	}
	return d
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

// errorAt says what is wrong at a line and column of the file.
func (d *document) errorAt(offset int, format string, args ...any) error {
	before := strings.TrimPrefix(d.text[:offset], client.BOM)
	line, _ := lineStart(before)
	return fmt.Errorf("%s:%d:%d: %s", d.path, 1+strings.Count(before, "\n"), 1+utf8.RuneCountInString(line), fmt.Sprintf(format, args...))
}

func (d *document) refuse(at gjson.Result, format string, args ...any) {
	d.err = cmp.Or(d.err, d.errorAt(at.Index, format, args...))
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

func (d *document) get(keys ...string) gjson.Result { return field(d.root(), keys...) }

// field returns the value under a chain of keys. Of two with the same key the last counts, as in the client.
func field(value gjson.Result, keys ...string) gjson.Result {
	for _, want := range keys {
		object := value
		value = gjson.Result{}
		for key, member := range object.ForEach {
			if key.Str == want {
				value = member
			}
		}
	}
	return value
}

// items returns the values of a list, and none for anything else.
func items(list gjson.Result) []gjson.Result {
	if !list.IsArray() {
		return nil
	}
	return list.Array()
}

// size counts the members of a list or an object.
func size(container gjson.Result) (n int) {
	if container.Type == gjson.JSON {
		container.ForEach(func(_, _ gjson.Result) bool { n++; return true })
	}
	return n
}

func (d *document) spaceBefore(offset int) string {
	return d.text[len(strings.TrimRight(d.text[:offset], jsonSpace)):offset]
}

// pathTo names a value for sjson, which would take the first of two equal keys, and a leading colon for a mark.
func (d *document) pathTo(value gjson.Result) string {
	path := strings.ReplaceAll(value.Path(d.text), ".:", `.\:`)
	if gjson.Get(d.text, path).Index != value.Index {
		d.refuse(value, "a key in %s appears twice, and the client reads only the last", path)
	}
	return path
}

func (d *document) replace(value gjson.Result, raw string) {
	if value.Index == d.root().Index { // No path of sjson's names the root.
		d.keep(strings.Replace(d.text, value.Raw, raw, 1), nil)
	} else {
		d.keep(sjson.SetRaw(d.text, d.pathTo(value), raw))
	}
}

// remove takes a value out, with its key and one comma. It undoes add.
func (d *document) remove(value gjson.Result) { d.keep(sjson.Delete(d.text, d.pathTo(value))) }

func (d *document) keep(text string, err error) {
	if d.err = cmp.Or(d.err, err); d.err == nil {
		d.text = text
	}
}

// add appends valid JSON to a list, or under key to an object, laid out like its neighbours.
// It sets the whole container, because sjson puts a new member after the last line break.
func (d *document) add(container gjson.Result, key, raw string) {
	if d.err != nil {
		return
	}
	end := len(container.Raw) - 1
	head := strings.TrimRight(container.Raw[:end], jsonSpace)
	var lead, tail string
	if size(container) > 0 {
		for name, member := range container.ForEach {
			lead = d.spaceBefore(cmp.Or(name.Index, member.Index))
		}
		head, tail = head+",", container.Raw[len(head):end]
	} else if d.newline != "" {
		line, _ := lineStart(d.text[:container.Index])
		tail = d.newline + strings.TrimSuffix(line, strings.TrimLeft(line, " \t"))
		lead = tail + d.indent
	}
	d.replace(container, head+d.layOut(lead, key, raw)+tail+container.Raw[end:])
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

// jsonString quotes text and leaves a shell line's & and > readable.
func jsonString(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // Any string encodes.
	return strings.TrimSuffix(out.String(), "\n")
}
