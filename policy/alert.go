package policy

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Topic is what an alert is about. A session has at most one standing alert on each.
type Topic string

// The topics of alerts.
const (
	TopicAPI      Topic = "api"
	TopicStuck    Topic = "stuck"
	TopicDialog   Topic = "dialog"
	TopicFloor    Topic = "interrupted"
	TopicHung     Topic = "hung"
	TopicGone     Topic = "gone"
	TopicBell     Topic = "doorbell"
	TopicHooks    Topic = "hooks"
	TopicEnded    Topic = "ended"
	TopicMoved    Topic = "moved"
	TopicLaunch   Topic = "launch"
	TopicConfig   Topic = "config"
	TopicRules    Topic = "rules"
	TopicHandover Topic = "handover"
	TopicHeld     Topic = "held"
	TopicAgent    Topic = "agent"
	TopicState    Topic = "state"
	TopicLog      Topic = "transcript"
	TopicFault    Topic = "fault"
	TopicDigest   Topic = "digest"
	TopicTest     Topic = "test"
)

// Alert is a message for an operator who may be away. The alert command gets it as JSON.
type Alert struct {
	At        time.Time `json:"at"`
	Topic     Topic     `json:"topic"`
	SessionID string    `json:"session_id"`
	Name      string    `json:"name"`
	Cwd       string    `json:"cwd"`
	Title     string    `json:"title"`
	Text      string    `json:"text"`
}

// Notice is an alert that has been raised and still holds.
type Notice struct {
	Topic Topic     `json:"topic"`
	Key   Digest    `json:"key"`
	Text  string    `json:"text"`
	At    time.Time `json:"at"`
}

// notice reports whether the key is news on its topic, and if so keeps the text for status.
func (p *pass) notice(topic Topic, key, text string) bool {
	digest := DigestOf(key)
	if slices.ContainsFunc(p.s.Notices, func(n Notice) bool { return n.Topic == topic && n.Key == digest }) {
		return false
	}
	p.calm(topic)
	p.s.Notices = append(p.s.Notices, Notice{Topic: topic, Key: digest, Text: excerpt(text, 400), At: p.now})
	return true
}

// alert says something once, until its key changes or its topic is calmed.
func (p *pass) alert(topic Topic, key, format string, args ...any) {
	s := p.s
	if !p.notice(topic, key, fmt.Sprintf(format, args...)) {
		return
	}
	text := s.Notices[len(s.Notices)-1].Text
	p.log(EntryAlert, "%s", text)
	a := s.alertOf(topic, text, p.now)
	p.out.Alerts, s.Unsent = append(p.out.Alerts, a), append(s.Unsent[max(0, len(s.Unsent)-7):], a)
	if s.Turn.Phase != Exited {
		s.Unshown = append(s.Unshown[max(0, len(s.Unshown)-2):], text)
	}
}

// Alerted reports that alerts have left.
type Alerted struct{ Alerts []Alert }

func (e Alerted) apply(p *pass) {
	p.s.Unsent = slices.DeleteFunc(p.s.Unsent, func(a Alert) bool {
		return slices.ContainsFunc(e.Alerts, func(sent Alert) bool { return sent.Topic == a.Topic && sent.At.Equal(a.At) })
	})
}

// resendAlerts sends what a process committed and did not live to send.
func (p *pass) resendAlerts() {
	for _, a := range p.s.Unsent {
		if p.passed(a.At, settleTime) {
			p.out.Alerts = append(p.out.Alerts, a)
		}
	}
}

func (s *Session) alertOf(topic Topic, text string, now time.Time) Alert {
	name := excerpt(s.Label(), 60)
	return Alert{At: now, Topic: topic, SessionID: s.ID, Name: name, Cwd: s.Cwd, Title: "hookmgr: " + name, Text: text}
}

func (p *pass) raised(topic Topic) bool {
	return slices.ContainsFunc(p.s.Notices, func(n Notice) bool { return n.Topic == topic })
}

func (p *pass) calm(topics ...Topic) {
	p.s.Notices = slices.DeleteFunc(p.s.Notices, func(n Notice) bool { return slices.Contains(topics, n.Topic) })
}

// showAlerts puts alerts on the session's terminal: in this answer if it can, else by the doorbell.
func (p *pass) showAlerts() {
	s := p.s
	switch {
	case len(s.Unshown) == 0:
	case p.onScreen:
		for _, text := range s.Unshown {
			p.tell("hookmgr: %s", text)
		}
		if config, _ := p.facts.Config(); !config.NoTerminal {
			p.out.Answer.Notify = strings.Join(s.Unshown, " ")
		}
		s.Unshown = nil
	case len(p.out.Alerts) > 0 && s.Bell.Watched && !s.Client.Headless:
		p.ring()
	}
}
