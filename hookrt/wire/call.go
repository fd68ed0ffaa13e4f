package wire

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// digestSpan is how much of each end of a tool's input goes into its digest.
const digestSpan = 4096

// callOf reads only the arguments that it names, so that a large file's content is never copied.
func callOf(tool string, input gjson.Result) turn.Call {
	call := turn.Call{Tool: tool, Input: input.Raw}
	switch tool {
	case "Write", "Edit", "MultiEdit":
		call.Path = input.Get("file_path").Str
		call.Subject = call.Path
	case "NotebookEdit":
		call.Path = input.Get("notebook_path").Str
		call.Subject = call.Path
	case "AskUserQuestion":
		var questions []string
		for _, question := range input.Get("questions.#.question").Array() {
			questions = append(questions, question.Str)
		}
		call.Subject = strings.Join(questions, " ")
	default:
		for _, key := range [...]string{"command", "file_path", "skill", "url", "prompt", "query", "pattern"} {
			if call.Subject = input.Get(key).Str; call.Subject != "" {
				break
			}
		}
	}
	return call
}

// allowRules reads the allow rules among the client's suggestions, as they are written in its settings.
func allowRules(suggestions gjson.Result) (rules []string) {
	// The client reads a rule's own brackets and backslashes behind a backslash.
	escape := strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`)
	for _, suggestion := range suggestions.Array() {
		if suggestion.Get("type").Str != "addRules" || suggestion.Get("behavior").Str != "allow" {
			continue
		}
		for _, rule := range suggestion.Get("rules").Array() {
			if tool, content := rule.Get("toolName").Str, rule.Get("ruleContent").Str; content != "" {
				rules = append(rules, tool+"("+escape.Replace(content)+")")
			} else if tool != "" {
				rules = append(rules, tool)
			}
		}
	}
	return rules
}

// digestOf is equal for calls that do the same.
func digestOf(call turn.Call, input gjson.Result) digest.Digest {
	what := input.Raw
	if call.Tool == "Bash" || call.Tool == "Monitor" || call.Tool == "Agent" {
		// The model rewords the description freely when it repeats one of these.
		what = call.Subject
	}
	if len(what) > 2*digestSpan {
		what = what[:digestSpan] + strconv.Itoa(len(what)) + what[len(what)-digestSpan:]
	}
	return digest.Of(call.Tool, what)
}
