package plan

import (
	"strings"

	"github.com/tidwall/gjson"
)

// describe writes the fields that describe a whole plan: at its top, and in a Task Master tag's metadata.
func describe(out *strings.Builder, object gjson.Result, depth int) {
	for key, value := range object.ForEach {
		switch fieldName(key.Str) {
		case "project", "projectname", "name", "title", "description", "overview", "summary", "goal", "goals", "nongoals",
			"context", "background", "constraints", "notes", "instructions", "qualitygates":
			outline(out, "", key.Str+":", value)
		default:
			if value.IsObject() && depth < 2 {
				describe(out, value, depth+1)
			}
		}
	}
}

// outline writes a value as indented text, with its strings as they read. What is empty is left out, and what is very deep stays JSON.
func outline(out *strings.Builder, indent, label string, value gjson.Result) {
	if value.Type != gjson.JSON || len(indent) > 12 {
		if text := value.String(); text != "" {
			out.WriteString(indent + label + " " + text + "\n")
		}
		return
	}
	head := indent + label + "\n"
	for key, part := range value.ForEach {
		out.WriteString(head)
		if head, label = "", "-"; value.IsObject() {
			label = key.Str + ":"
		}
		outline(out, indent+"  ", label, part)
	}
}
