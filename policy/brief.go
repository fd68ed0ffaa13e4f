package policy

import (
	"path/filepath"
	"strings"

	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// brief says the full brief if it is new, has changed, or has been lost from the context.
func (p *pass) brief() bool {
	g := p.s.Goal
	p.revertHands()
	rules := p.rulesInForce()
	digest := briefDigest(p.s, rules)
	if digest == g.Briefed {
		return false
	}
	lost := g.Briefed == 0
	g.Briefed = digest
	text := briefText(p.s, rules, p.now)
	p.say(text)
	if last := g.Handover.Last; lost && last != nil {
		// The handover gets the room that is left, so that it never pushes the brief into a file.
		content, _ := p.facts.ReadText(last.Path, grammar.MaxText)
		room := max(sayLimit-len(text)-1500, 0)
		p.say(recallText(last.Path, plain.Head(content, room), len(content) > room))
	}
	p.introduceMail()
	return true
}

// briefDigest covers what the brief says, but not the wording of its times, which changes at midnight.
func briefDigest(s *Session, rules string) Digest {
	var until string
	if s.Goal.Until != nil {
		until = s.Goal.Until.UTC().Format("20060102150405")
	}
	return DigestOf(s.Goal.Objective, rules, until, boundsText(s.Options))
}

// rulesInForce reads the rules afresh. Work goes on without rules that cannot be read, and the operator is told.
func (p *pass) rulesInForce() string {
	config, err := p.facts.Config()
	if err != nil {
		p.alert(TopicConfig, err.Error(), "the configuration has a mistake, so defaults stand in for it: %v", err)
	} else {
		p.calm(TopicConfig)
	}
	text := config.Rules.Text
	if config.Rules.From != "" {
		if text, err = p.facts.ReadText(p.expandHome(config.Rules.From), grammar.MaxText); err != nil {
			p.alert(TopicRules, err.Error(), "the rules cannot be read, so the work goes on without them: %v", err)
			return ""
		}
	}
	p.calm(TopicRules)
	return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
}

func (p *pass) expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(p.facts.Places().Home, rest)
	}
	return path
}

func (p *pass) shortenHome(path string) string {
	if rest, ok := strings.CutPrefix(path, p.facts.Places().Home+"/"); ok {
		return "~/" + rest
	}
	return path
}

// resolve makes a path that the operator typed absolute.
func (p *pass) resolve(path, against string) string {
	if path = p.expandHome(path); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(against, path)
}

func within(path, dir string) bool { return path == dir || strings.HasPrefix(path, dir+"/") }
