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
func openSettings(path string, file content, recorded origin) *settings {
	s := &settings{parseDocument(path, file.text), recorded}
	if !s.holdsOurs() {
		s.origin = origin{Absent: !file.exists}
		if file.exists && size(s.root()) == 0 {
			s.Blank = &file.text
		}
	}
	if s.Replaced == nil {
		s.Replaced = map[string]string{}
	}
	return s
}

// content returns the file as edited. One that is left with no setting goes back to what it was.
func (s *settings) content() content {
	switch root := s.root(); {
	case size(root) > 0:
	case s.Absent:
		return content{}
	case s.Blank != nil:
		return content{*s.Blank, true}
	default:
		s.replace(root, "{}")
	}
	return content{s.text, true}
}

func (d *document) holdsOurs() bool {
	_, ours := parseStatusLine(d.get("statusLine", "command").Str)
	return ours || d.hasHooks()
}

func (d *document) hasHooks() bool { return len(d.ourEntries()) > 0 }

// An entry is one of hookmgr's handlers and what surrounds it.
type entry struct {
	event                  string
	groups, group, handler gjson.Result
}

func (d *document) ourEntries() (found []entry) {
	all := d.get("hooks")
	for event, groups := range all.ForEach {
		for _, group := range items(groups) {
			for _, handler := range items(field(group, "hooks")) {
				if all.IsObject() && hooks.OwnsHandler(field(handler, "command").Str) {
					found = append(found, entry{event.Str, groups, group, handler})
				}
			}
		}
	}
	return found
}

// hooksCurrent reports whether hookmgr's entries are those of this release, however they are laid out or grouped.
func (d *document) hooksCurrent() bool {
	found, wanted := d.ourEntries(), 0
	for _, event := range hooks.Events() {
		for _, want := range event.Groups {
			if wanted++; !slices.ContainsFunc(found, func(e entry) bool {
				return e.event == event.Name && field(e.group, "matcher").Str == gjson.Get(want, "matcher").Str &&
					reflect.DeepEqual(e.handler.Value(), gjson.Get(want, "hooks.0").Value())
			}) {
				return false
			}
		}
	}
	return len(found) == wanted
}

// addHooks makes hookmgr's entries those of this release.
func (s *settings) addHooks() {
	s.checkSlot(s.root(), "hooks", "an object")
	for _, event := range hooks.Events() {
		s.checkSlot(s.get("hooks"), event.Name, "a list")
	}
	if s.err != nil || s.hooksCurrent() {
		return
	}
	s.removeHooks()
	s.fill(s.root(), "hooks", "hooks", "{}")
	for _, event := range hooks.Events() {
		s.fill(s.get("hooks"), event.Name, "hooks."+event.Name, "[]")
		for _, group := range event.Groups {
			s.add(s.get("hooks", event.Name), "", group)
		}
	}
}

// removeHooks takes hookmgr's entries out, with each list and object that this leaves empty.
func (s *settings) removeHooks() {
	for left := s.ourEntries(); len(left) > 0 && s.err == nil; left = s.ourEntries() {
		switch all, e := s.get("hooks"), left[0]; {
		case size(field(e.group, "hooks")) > 1:
			s.remove(e.handler)
		case size(e.groups) > 1:
			s.remove(e.group)
		case s.restore("hooks."+e.event, e.groups):
		case size(all) > 1:
			s.remove(e.groups)
		case !s.restore("hooks", all):
			s.remove(all)
		}
	}
}

// checkSlot refuses a key that is there twice, or that holds neither null nor the kind of value wanted.
func (d *document) checkSlot(object gjson.Result, key, want string) {
	seen := false
	for name, value := range object.ForEach {
		switch {
		case name.Str != key:
			continue
		case seen:
			d.refuse(name, "%q appears twice, and the client reads only the last", key)
		case value.Type != gjson.Null && kind(value) != want:
			d.refuse(value, "%q is %s, but must be %s", key, kind(value), want)
		}
		seen = true
	}
}

// fill gives key the value raw unless it holds something, and remembers under path a null or empty value that was there.
func (s *settings) fill(object gjson.Result, key, path, raw string) {
	switch value := field(object, key); {
	case !value.Exists():
		delete(s.Replaced, path)
		s.add(object, key, raw)
	case size(value) == 0:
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
