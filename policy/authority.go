package policy

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/hookmgr/hookmgr/policy/grammar"
)

// tokenLife covers the moment between a prompt's submission and its expansion.
const tokenLife = time.Minute

// Token is a submitted slash command. It is worth something only once the client expands it, which
// it does for typed commands alone.
type Token struct {
	Words Digest    `json:"words"`
	At    time.Time `json:"at"`
	Spent bool      `json:"spent,omitempty"`
}

// ownCommand returns the plain name of one of hookmgr's slash commands, or "".
func ownCommand(name string) string {
	switch name = strings.TrimPrefix(name, "hookmgr:"); name {
	case "manage", "send", "ask":
		return name
	}
	return ""
}

// cutWord splits text at its first white space.
func cutWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if i := strings.IndexFunc(text, unicode.IsSpace); i >= 0 {
		return text[:i], strings.TrimSpace(text[i:])
	}
	return text, ""
}

// slashCommand splits a prompt that is one of hookmgr's commands.
func slashCommand(prompt string) (name, args string) {
	word, args := cutWord(prompt)
	if word, ok := strings.CutPrefix(word, "/"); ok {
		return ownCommand(word), args
	}
	return "", ""
}

// wordsDigest ignores white space, which the client tidies between the two hooks.
func wordsDigest(name, args string) Digest {
	return DigestOf(append(strings.Fields(args), name)...)
}

func (p *pass) captureToken(prompt string) bool {
	name, args := slashCommand(prompt)
	if name != "" {
		p.s.Token = &Token{Words: wordsDigest(name, args), At: p.now}
	}
	return name != ""
}

var errNotTyped = errors.New("this command did not arrive as a typed prompt, so it changes nothing. Type it again, or use `hookmgr manage` in a shell")

// spendToken returns who typed a command.
func (p *pass) spendToken(name, args string) (Actor, error) {
	s, token := p.s, p.s.Token
	s.Token = nil
	if token == nil || token.Spent || token.Words != wordsDigest(name, args) || p.passed(token.At, tokenLife) {
		return Actor{}, errNotTyped
	}
	s.Token = &Token{Words: token.Words, At: p.now, Spent: true}
	p.activity()
	by := Actor{Session: s.ID, Name: s.Label(), Mode: s.Mode}
	// Walking the process tree costs more than the rest of the hook, and a mere look needs no authority.
	if s.Goal != nil || name != "manage" || !p.onlyLooks(args) {
		by.Operator = !p.facts.Nested(s.Client.Process)
	}
	return by, nil
}

func (p *pass) onlyLooks(line string) bool {
	command, _ := grammar.Parse(line, grammar.Context{Now: p.now})
	return command == grammar.Status{} || command == grammar.Help{}
}

// authorize refuses what an agent may not do. It may read, queue an instruction, and start a goal
// where there is none.
func (p *pass) authorize(command grammar.Command, by Actor, line string) error {
	if by.Operator {
		return nil
	}
	switch command.(type) {
	case grammar.Status, grammar.Help, grammar.ShowRules:
		return nil
	case grammar.Text:
		if !p.s.Goal.is(Finished) {
			return nil
		}
	case grammar.Supervise:
		if p.s.Goal == nil {
			return nil
		}
	}
	words := excerpt(line, 60)
	p.log(EntryRefused, "refused %q from %s", words, by)
	return OperatorOnly(fmt.Sprintf("type `/manage %s` in the session, or run it from a shell of their own", words))
}

// OperatorOnly is the refusal that an agent gets. It ends with what the operator can do.
func OperatorOnly(how string) error {
	return fmt.Errorf("refused: only the operator can do this, and this comes from an agent's process. The operator can %s", how)
}

// String names the actor for the journal.
func (a Actor) String() string {
	who := "an agent"
	if a.Operator {
		who = "the operator"
	}
	if a.Session == "" {
		return who + " in a shell"
	}
	return fmt.Sprintf("%s in session %s (#%s)", who, quoteInline(excerpt(a.Name, 40)), ShortID(a.Session))
}

// guard returns the reason to deny a tool call that would get round the operator.
func (p *pass) guard(call Call) string {
	managed := p.s.Goal.stands()
	switch call.Tool {
	case "Skill":
		if name, _ := cutWord(call.Subject); managed && ownCommand(strings.TrimPrefix(name, "/")) == "manage" {
			return guardText
		}
	case "CronCreate", "ScheduleWakeup":
		if name, _ := slashCommand(call.Subject); name == "manage" {
			return guardText
		}
	case "Bash":
		if managed && p.namesOwnFolder(call.Subject) {
			return guardText
		}
	}
	if call.Path != "" && p.protected(call.Path, managed) {
		return guardText
	}
	return ""
}

// namesOwnFolder reports whether a shell command names hookmgr's state, or its program other than to run it.
func (p *pass) namesOwnFolder(command string) bool {
	places := p.facts.Places()
	if !strings.Contains(command, filepath.Base(places.State)) && !strings.Contains(command, filepath.Base(places.Program)) {
		return false
	}
	command = strings.NewReplacer(`"`, "", "'", "", "${HOME}", places.Home, "$HOME", places.Home, "~/", places.Home+"/").Replace(command)
	for _, verb := range [...]string{"status", "log", "report", "doctor", "manage", "sessions", "send", "ask", "wait", "help", "--"} {
		command = strings.ReplaceAll(command, places.Program+"/bin/hookmgr "+verb, "")
	}
	onPath := strings.ReplaceAll(command, places.Program+"/bin:", "")
	return strings.Contains(command, places.State) || strings.Contains(onPath, places.Program)
}

// protected reports whether a file is hookmgr's own. Under a goal, the files that hold its hooks,
// commands and rules are too.
func (p *pass) protected(path string, managed bool) bool {
	places := p.facts.Places()
	own := []string{places.State, places.Program}
	if managed {
		for _, dir := range [...]string{filepath.Join(p.s.Project, ".claude"), p.s.Client.ConfigDir} {
			own = append(own, dir+"/settings.json", dir+"/settings.local.json", dir+"/commands/manage.md")
		}
		if config, _ := p.facts.Config(); config.Rules.From != "" {
			own = append(own, p.expandHome(config.Rules.From))
		}
	}
	path = p.facts.Real(p.resolve(path, p.s.Cwd))
	return slices.ContainsFunc(own, func(dir string) bool { return within(path, p.facts.Real(dir)) })
}
