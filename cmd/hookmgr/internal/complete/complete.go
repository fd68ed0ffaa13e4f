// Package complete completes hookmgr's command line in bash, zsh and fish, from kong's model of it.
package complete

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/hookmgr/hookmgr/policy/address"
	"github.com/hookmgr/hookmgr/policy/config"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// Sessions returns the sessions that a command can be given. Other names among them have no id, and a description for
// a folder. For a command that answers a request, each is a request: its id, and its summary as the name.
type Sessions func(command string) []address.Candidate

type choice struct{ word, about string }

// next returns what the last of the words can become, or else the kind of path that the shell is to complete.
// The words come after the program's name.
func next(app *kong.Node, words []string, sessions Sessions) (choices []choice, path string) {
	node, args, current := app, []string{}, words[len(words)-1]
	var open *kong.Flag
	for _, word := range words[:len(words)-1] {
		valued := open != nil && !open.IsBool()
		switch open = flagNamed(node, word); {
		case valued, strings.HasPrefix(word, "-") && word != "-":
		case node == app:
			i := slices.IndexFunc(app.Children, func(n *kong.Node) bool { return n.Name == word })
			if i < 0 {
				return nil, ""
			}
			node = app.Children[i]
		default:
			args = append(args, word)
		}
	}
	switch {
	case open != nil && !open.IsBool():
	case strings.HasPrefix(current, "-"):
		for _, flag := range node.Flags {
			choices = append(choices, choice{"--" + flag.Name, flag.Help})
		}
		if node != app {
			choices = append(choices, choice{"--help", "Show how it is used."})
		}
	case open != nil && open.Tag.Get("predictor") == "file":
		path = "file"
	case node == app:
		for _, command := range app.Children {
			if !command.Hidden {
				choices = append(choices, choice{command.Name, command.Help})
			}
		}
	case node.Name == "manage" && len(args) > 0:
		choices = bare(manageWords(strings.Join(args[1:], " ")))
	case len(args) < len(node.Positional):
		return argument(node.Name, node.Positional[len(args)], sessions)
	}
	return choices, path
}

func flagNamed(node *kong.Node, word string) *kong.Flag {
	for _, flag := range node.Flags {
		if word == "--"+flag.Name || flag.Short != 0 && word == "-"+string(flag.Short) {
			return flag
		}
	}
	return nil
}

func argument(command string, value *kong.Value, sessions Sessions) (choices []choice, path string) {
	switch value.Tag.Get("predictor") {
	case "session":
		return sessionChoices(sessions(command)), ""
	case "request":
		for _, request := range sessions(command) {
			choices = append(choices, choice{request.ID, request.Name})
		}
		return choices, ""
	case "file", "folder":
		return nil, value.Tag.Get("predictor")
	case "option":
		for _, key := range config.Keys() {
			choices = append(choices, choice{key.Name, key.Help})
		}
		return choices, ""
	}
	return bare(strings.ReplaceAll(value.Enum, ",", " ")), ""
}

func bare(words string) (choices []choice) {
	for word := range strings.FieldsSeq(words) {
		choices = append(choices, choice{word: word})
	}
	return choices
}

// sessionChoices offers an id where the name is shared, or cannot stand as an argument.
func sessionChoices(places []address.Candidate) (choices []choice) {
	named := map[string]int{}
	for _, p := range places {
		usable := p.Name != "" && plain.Line(p.Name, len(p.Name)) == p.Name && p.Name[0] != '-'
		if named[p.Name]++; usable && named[p.Name] == 1 {
			choices = append(choices, choice{p.Name, p.Cwd})
		} else if !usable {
			named[p.Name]++
		}
	}
	for _, p := range places {
		if id := plain.ShortID(p.ID); id != "" && named[p.Name] > 1 && plain.Line(id, len(id)) == id {
			choices = append(choices, choice{id, p.Name + " in " + p.Cwd})
		}
	}
	return choices
}

// manageWords returns the keywords that can follow the start of a line of the grammar.
func manageWords(start string) string {
	return map[string]string{
		"": "status help off pause resume now set add undo also until for every supervise shift rules hands workers " +
			"handover handover-at budget reserve done-when questions permissions revive held release drop approvals approve deny answer",
		"hands": "on off", "hands on": "for until", "hands off": "for until", "revive": "on off",
		"questions": "wait decline", "permissions": "park wait deny", "pause": "for until", "rules": "set from clear", "workers": "any",
		"until": "never", "shift": "off until", "budget": "off", "reserve": "off", "done-when": "off", "release": "all", "drop": "all",
	}[start]
}
