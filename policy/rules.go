package policy

import (
	"strings"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/config"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/note"
)

func (p *pass) setRules(rules config.Rules, answer note.Note) error {
	_, err := p.facts.Config()
	if err == nil {
		p.do(SetRules(rules))
		p.tell(answer)
	}
	return err
}

func (p *pass) rulesFrom(path string) error {
	rules := config.Rules{From: p.facts.Own().Shorten(path)}
	text, err := p.readRules(rules)
	if err != nil {
		return note.BadRulesFile.Because(note.From(err))
	}
	return p.setRules(rules, note.RulesFrom.With(rules.From, note.Excerpt(text)))
}

func (p *pass) readRules(rules config.Rules) (string, error) {
	if rules.From == "" {
		return rules.Text, nil
	}
	return p.facts.ReadText(p.facts.Own().Resolve(rules.From, ""), grammar.MaxText)
}

func (p *pass) showRules() error {
	c, err := p.facts.Config()
	if err != nil {
		return err
	}
	text, err := p.readRules(c.Rules)
	if err != nil {
		return note.RulesUnreadable.Because(note.From(err), c.Rules.From)
	}
	p.tell(note.RulesShown.With(c.Rules.From, text))
	return nil
}

// rulesInForce reads the rules afresh. Work goes on without rules that cannot be read, and the operator is told.
func (p *pass) rulesInForce() string {
	c, err := p.facts.Config()
	p.alertWhile(err, alert.Config, note.ConfigAlert)
	text, err := p.readRules(c.Rules)
	p.alertWhile(err, alert.Rules, note.RulesAlert)
	return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
}

// alertWhile keeps an alert standing for as long as there is an error.
func (p *pass) alertWhile(err error, topic alert.Topic, kind note.Kind) {
	if err == nil {
		p.s.Alerts.Clear(topic)
	} else {
		p.alert(topic, err.Error(), kind.With(err.Error()))
	}
}
