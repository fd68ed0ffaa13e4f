package plan

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/policy/note"
)

// entry is a task of a JSON plan. Its field names are in lower case, without - and _.
type entry struct {
	value  gjson.Result
	fields map[string]gjson.Result
	// list is the name of the field that holds it, and scope that of the object around that, such as a Task Master tag.
	list, scope string
	// inRow says that it is one of several values at the top, as in JSON Lines.
	inRow bool
}

// statusFields are the fields that say how a task stands.
var statusFields = []string{"passes", "done", "completed", "closed", "status", "state"}

// fromTracker tells an issue from a task that was written as a plan, whose number is no issue's.
func (e entry) fromTracker() bool {
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return e.fields[name].Exists() })
	}
	bare := e.list == "" || e.list == "items"
	return !has("passes") && (e.list == "issues" || has("issuetype", "iid", "identifier") || e.inRow && has("id") ||
		has("number") && has("body") || bare && has("number", "body"))
}

// status returns one of the statusFields, or its name where it is an object.
func (e entry) status(field string) gjson.Result {
	if name := e.fields[field].Get("name"); e.fields[field].IsObject() && name.Str != "" {
		return name
	}
	return e.fields[field]
}

func fieldName(key string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(key, "_", ""), "-", ""))
}

// get returns the first of the fields that has a value.
func (e entry) get(names ...string) gjson.Result {
	for _, name := range names {
		if value := e.fields[name]; value.String() != "" {
			return value
		}
	}
	return gjson.Result{}
}

func (e entry) body() string {
	return unixLines(e.get("body", "description", "details", "prompt").String())
}

func (e entry) dependencies() gjson.Result {
	return e.get("dependencies", "dependson", "blockedby", "requires", "deps")
}

// readJSON reads one JSON value or several in a row, each a task, an array of tasks or an object that holds such arrays.
func readJSON(text string) (*graph, error) {
	var (
		found   entries
		context strings.Builder
	)
	for decoder := json.NewDecoder(strings.NewReader(text)); len(found) <= maxTasks; {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, badJSON(text, int(decoder.InputOffset()), err)
		}
		value := gjson.ParseBytes(raw)
		value.Index = int(decoder.InputOffset()) - len(raw)
		switch {
		case value.IsArray():
			found.addAll(value, "", "")
		case value.Get("id").Exists() && value.Get("title").Exists() && decoder.More(), !found.addLists(value, "", true):
			found = append(found, newEntry(value, "", ""))
			found[len(found)-1].inRow = len(found) > 1 || decoder.More()
		default:
			describe(&context, value, 0)
		}
	}
	// A list of stories or tasks is a sequence unless it states dependencies. One of issues never is.
	stated := slices.ContainsFunc(found, func(e entry) bool { return e.dependencies().Exists() })
	drafts := make([]draft, len(found))
	for i, e := range found {
		drafts[i] = e.draft()
		drafts[i].sequential = !stated && drafts[i].Issue == nil && (e.get("passes").Exists() || drafts[i].ID != "" && e.list != "" && e.list != "issues" && e.list != "items")
	}
	if err := checkCount(drafts); err != nil {
		return nil, err
	}
	g := newGraph(drafts)
	g.context, g.tracker = unixLines(context.String()), slices.ContainsFunc(found, entry.fromTracker)
	usual := found.usualStatus()
	for i, e := range found {
		if !g.tracker {
			drafts[i].marks = e.marks(usual)
		}
		for _, name := range references(e.dependencies()) {
			g.link(i, name, false)
		}
		for _, name := range references(e.get("blocks")) {
			g.link(i, name, true)
		}
		if s, body := (statements{graph: g}), e.body(); mayState(body) {
			root, err := parse(body)
			if err != nil {
				return nil, err
			}
			prose(body, root, func(l line) { s.read(i, l) })
		}
	}
	return g, g.checkMentions()
}

// badJSON names the line of an error in the value that begins at start.
func badJSON(text string, start int, err error) error {
	at := len(strings.TrimRight(text, "\n"))
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text[start:]), new(json.RawMessage))); ok {
		at = min(at, max(start+int(syntax.Offset)-1, 0))
	}
	return note.BadJSON.With(strconv.Itoa(strings.Count(text[:at], "\n")+1), err.Error())
}

// entries stops growing once it is over the limit.
type entries []entry

func newEntry(value gjson.Result, list, scope string) entry {
	e := entry{value: value, fields: map[string]gjson.Result{}, list: list, scope: scope}
	if value.Type == gjson.String {
		e.fields["title"] = value
	} else if value.IsObject() {
		for key, field := range value.ForEach {
			e.fields[fieldName(key.Str)] = field
		}
	}
	return e
}

func (found *entries) addAll(array gjson.Result, list, scope string) {
	array.ForEach(func(_, value gjson.Result) bool {
		*found = append(*found, newEntry(value, list, scope))
		return len(*found) <= maxTasks
	})
}

// addLists adds the lists of tasks in an object and, at the top, in the objects that it holds. It reports whether there is one.
func (found *entries) addLists(object gjson.Result, scope string, top bool) (has bool) {
	for key, value := range object.ForEach {
		switch name := fieldName(key.Str); {
		case len(*found) > maxTasks:
			return true
		case value.IsArray() && slices.Contains([]string{"tasks", "userstories", "stories", "features", "issues", "items", "todos"}, name):
			found.addAll(value, name, scope)
			has = true
		case value.IsObject() && top && name == "master":
			has = found.addLists(value, "", false) || has
		case value.IsObject() && top:
			has = found.addLists(value, slug(key.Str), false) || has
		}
	}
	return has
}

func (e entry) draft() draft {
	d := draft{scope: e.scope, rank: e.get("priority").Num}
	d.ID = oneLine(e.get("number", "iid", "identifier", "key", "id").String())
	if number := e.get("number", "iid"); number.Type == gjson.Number && e.fromTracker() {
		d.Issue = new(number.Int())
	}
	// A lone object with only a name or a description is some other file, such as package.json.
	if d.Title = oneLine(e.get("title", "summary", "subject").Str); d.Title == "" && (d.ID != "" || e.list != "" || e.get("passes", "status", "done").Exists()) {
		first, _, _ := strings.Cut(strings.TrimSpace(e.body()), "\n")
		d.Title = oneLine(cmp.Or(e.get("name", "task", "content", "text").Str, first))
	}
	var text strings.Builder
	for key, value := range e.value.ForEach {
		label := ""
		if key.Str != "" {
			label = key.Str + ":"
		}
		outline(&text, "", label, value)
	}
	d.Text = strings.TrimSpace(unixLines(text.String()))
	for _, part := range references(e.get("subtasks")) {
		d.parts = append(d.parts, d.ID+"."+strings.TrimPrefix(part, d.ID+"."))
	}
	for _, field := range statusFields {
		d.Skipped = cmp.Or(d.Skipped, byStatus(e.status(field).String()))
	}
	if reason := byStatus(e.get("statereason").Str); isDone(d.Skipped) && reason != nil && reason.Kind == note.TaskDropped {
		d.Skipped = reason
	}
	for _, label := range e.get("labels").Array() {
		switch slug(cmp.Or(label.Get("name").Str, label.Str)) {
		case "manual", "human", "human-only", "needs-human", "ready-for-human":
			d.Skipped = cmp.Or(d.Skipped, skip(note.TaskForPerson))
		case "wontfix", "duplicate":
			d.Skipped = cmp.Or(d.Skipped, skip(note.TaskDropped))
		}
	}
	d.Skipped = cmp.Or(d.Skipped, byTitle(d.Title))
	return d
}

// references returns the ids in a field, given as they are or as objects. Of typed links, only "blocks" counts.
func references(field gjson.Result) (names []string) {
	if nodes := field.Get("nodes"); nodes.IsArray() {
		field = nodes
	}
	for _, value := range field.Array() {
		name := value.String()
		if value.IsObject() {
			if cmp.Or(value.Get("dependency_type").Str, value.Get("type").Str, "blocks") != "blocks" {
				continue
			}
			name = cmp.Or(value.Get("depends_on_id").String(), value.Get("number").String(), value.Get("id").String())
		}
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}
