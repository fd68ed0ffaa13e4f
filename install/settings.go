package install

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/hooks"
)

// An origin holds what a settings file's bytes cannot tell once hookmgr is in it.
type origin struct {
	// Absent says that there was no file.
	Absent bool `json:"absent,omitempty"`
	// Blank is the whole text of a file that held no setting.
	Blank *string `json:"blank,omitempty"`
	// Replaced holds the text of values that install wrote over, by path: null, {}, [] or a status line's command.
	Replaced map[string]string `json:"replaced,omitempty"`
}

// settings is a settings file under edit.
type settings struct {
	*document
	origin
}

// openSettings parses a file for editing. The origin on record counts only while the file holds something of hookmgr's.
func openSettings(path string, file content, recorded origin) (*settings, error) {
	d, err := parseDocument(path, file.text)
	if err != nil {
		return nil, err
	}
	s := &settings{d, recorded}
	if !s.holdsOurs() {
		s.origin = origin{Absent: !file.exists}
		if file.exists && len(members(d.root())) == 0 {
			s.Blank = &file.text
		}
	}
	if s.Replaced == nil {
		s.Replaced = map[string]string{}
	}
	return s, nil
}

// content returns the file as edited. One that is left with no setting goes back to what it was.
func (s *settings) content() content {
	switch empty := len(members(s.root())) == 0; {
	case empty && s.Absent:
		return content{}
	case empty && s.Blank != nil:
		return content{*s.Blank, true}
	}
	return content{s.text, true}
}

func (d *document) holdsOurs() bool {
	_, ours := parseStatusLine(d.get("statusLine", "command").Str)
	return ours || d.hasHooks()
}

func (d *document) hasHooks() bool {
	_, found := d.firstEntry()
	return found
}

func (d *document) firstEntry() (entry, bool) {
	for e := range d.ourEntries {
		return e, true
	}
	return entry{}, false
}

// An entry is one of hookmgr's handlers and what surrounds it.
type entry struct {
	event                  string
	groups, group, handler gjson.Result
}

func (d *document) ourEntries(yield func(entry) bool) {
	all := d.get("hooks")
	if !all.IsObject() {
		return
	}
	for _, event := range members(all) {
		for _, group := range items(event.value) {
			for _, handler := range items(field(group, "hooks")) {
				if hooks.OwnsHandler(field(handler, "command").Str) && !yield(entry{event.key, event.value, group, handler}) {
					return
				}
			}
		}
	}
}

// hooksCurrent reports whether hookmgr's entries are those of this release, however they are laid out or grouped.
func (d *document) hooksCurrent() bool {
	found := map[string][]entry{}
	for e := range d.ourEntries {
		found[e.event] = append(found[e.event], e)
	}
	events := hooks.Events()
	for _, event := range events {
		if len(found[event.Name]) != len(event.Groups) {
			return false
		}
		for _, want := range event.Groups {
			if !slices.ContainsFunc(found[event.Name], func(e entry) bool {
				return field(e.group, "matcher").Str == gjson.Get(want, "matcher").Str &&
					reflect.DeepEqual(e.handler.Value(), gjson.Get(want, "hooks.0").Value())
			}) {
				return false
			}
		}
	}
	return len(found) == len(events)
}

// addHooks makes hookmgr's entries those of this release.
func (s *settings) addHooks() error {
	if err := s.checkSlot(s.root(), "hooks", "{}"); err != nil {
		return err
	}
	events := hooks.Events()
	for _, event := range events {
		if err := s.checkSlot(s.get("hooks"), event.Name, "[]"); err != nil {
			return err
		}
	}
	if s.hooksCurrent() {
		return nil
	}
	s.removeHooks()
	s.fill(s.root(), "hooks", "hooks", "{}")
	for _, event := range events {
		s.fill(s.get("hooks"), event.Name, "hooks."+event.Name, "[]")
		for _, group := range event.Groups {
			s.add(s.get("hooks", event.Name), "", group)
		}
	}
	return nil
}

// removeHooks takes hookmgr's entries out, with each list and object that this leaves empty.
func (s *settings) removeHooks() {
	for e, ok := s.firstEntry(); ok; e, ok = s.firstEntry() {
		switch all, handlers := s.get("hooks"), field(e.group, "hooks"); {
		case len(members(handlers)) > 1:
			s.remove(handlers, e.handler)
		case len(members(e.groups)) > 1:
			s.remove(e.groups, e.group)
		case s.restore("hooks."+e.event, e.groups):
		case len(members(all)) > 1:
			s.remove(all, e.groups)
		case !s.restore("hooks", all):
			s.remove(s.root(), all)
		}
	}
}

// checkSlot refuses a key that is there twice, or that holds neither null nor the same kind of value as empty.
func (d *document) checkSlot(object gjson.Result, key, empty string) error {
	seen := false
	for _, m := range members(object) {
		switch {
		case m.key != key:
			continue
		case seen:
			return d.errorAt(m.start, "%q appears twice, and the client reads only the last", key)
		case m.value.Type != gjson.Null && m.value.Raw[0] != empty[0]:
			return d.errorAt(m.value.Index, "%q is %s, but must be %s", key, kind(m.value), kind(gjson.Parse(empty)))
		}
		seen = true
	}
	return nil
}

// fill gives key the value raw unless it holds something, and remembers under path a null or empty value that was there.
func (s *settings) fill(object gjson.Result, key, path, raw string) {
	switch value := field(object, key); {
	case !value.Exists():
		delete(s.Replaced, path)
		s.add(object, key, raw)
	case len(members(value)) == 0:
		s.Replaced[path] = value.Raw
		s.replace(value, raw)
	}
}

// restore puts back in place of value what install found at path, and reports whether it found anything.
func (s *settings) restore(path string, value gjson.Result) bool {
	raw := s.Replaced[path]
	delete(s.Replaced, path)
	if !json.Valid([]byte(raw)) {
		return false
	}
	s.replace(value, raw)
	return true
}
