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

// Sessions returns the sessions that a command can be given.
type Sessions func(command string) []address.Candidate

type choice struct{ word, about string }

// offer is the words that can come next, or else the kind of path that the shell is to complete.
type offer struct {
	choices []choice
	path    string
}

// next makes the offer for the last of the words, which come after the program's name.
func next(app *kong.Node, words []string, sessions Sessions) offer {
	node, args, current := app, []string{}, words[len(words)-1]
	var open *kong.Flag
	for _, word := range words[:len(words)-1] {
		valued := open != nil && !open.IsBool()
		switch open = flagNamed(node, word); {
		case valued, strings.HasPrefix(word, "-") && word != "-":
		case node == app:
			i := slices.IndexFunc(app.Children, func(n *kong.Node) bool { return n.Name == word })
			if i < 0 {
				return offer{}
			}
			node = app.Children[i]
		default:
			args = append(args, word)
		}
	}
	switch {
	case open != nil && !open.IsBool():
		return offer{}
	case strings.HasPrefix(current, "-"):
		return offer{choices: flags(node)}
	case open != nil && open.Tag.Get("predictor") == "file":
		return offer{path: "file"}
	case node == app:
		return offer{choices: commands(app)}
	}
	return argument(node, args, sessions)
}

func flagNamed(node *kong.Node, word string) *kong.Flag {
	for _, flag := range node.Flags {
		if word == "--"+flag.Name || flag.Short != 0 && word == "-"+string(flag.Short) {
			return flag
		}
	}
	return nil
}

func flags(node *kong.Node) (choices []choice) {
	for _, flag := range node.Flags {
		choices = append(choices, choice{"--" + flag.Name, flag.Help})
	}
	if node.Parent != nil {
		choices = append(choices, choice{"--help", "Show how it is used."})
	}
	return choices
}

func commands(app *kong.Node) (choices []choice) {
	for _, command := range app.Children {
		if !command.Hidden {
			choices = append(choices, choice{command.Name, command.Help})
		}
	}
	return choices
}

func argument(command *kong.Node, args []string, sessions Sessions) (o offer) {
	if command.Name == "manage" && len(args) > 0 {
		return offer{choices: bare(manageWords(strings.Join(args[1:], " ")))}
	}
	if len(args) >= len(command.Positional) {
		return o
	}
	switch value := command.Positional[len(args)]; value.Tag.Get("predictor") {
	case "session":
		o.choices = sessionChoices(sessions(command.Name))
	case "option":
		for _, key := range config.Keys() {
			o.choices = append(o.choices, choice{key.Name, key.Help})
		}
	case "folder":
		o.path = "folder"
	default:
		o.choices = bare(strings.ReplaceAll(value.Enum, ",", " "))
	}
	return o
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
		if id := plain.ShortID(p.ID); named[p.Name] > 1 && plain.Line(id, len(id)) == id {
			choices = append(choices, choice{id, p.Name + " in " + p.Cwd})
		}
	}
	return choices
}

// manageWords returns the keywords that can follow the start of a line of the grammar.
func manageWords(start string) string {
	return map[string]string{
		"": "status help off pause resume now set add undo until for every supervise shift rules hands workers " +
			"handover handover-at budget done-when questions permissions revive held release drop",
		"hands": "on off", "hands on": "for until", "hands off": "for until", "revive": "on off",
		"questions": "wait decline", "permissions": "wait deny", "rules": "set from clear", "workers": "any",
		"until": "never", "shift": "off until", "budget": "off", "done-when": "off", "release": "all", "drop": "all",
	}[start]
}
