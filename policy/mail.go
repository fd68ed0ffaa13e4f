package policy

import (
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/redact"
	"github.com/hookmgr/hookmgr/policy/turn"
	"github.com/hookmgr/hookmgr/policy/words"
)

// Compose makes a message from a sender, with the context of their session if they have one.
func Compose(kind mail.Kind, text string, by caller.Actor, from *Session) mail.Message {
	m := mail.Message{Kind: kind, Text: text, From: by}
	if from != nil && from.Goal.Stands() {
		m.Goal = from.Goal.Objective.Text
	}
	if from != nil && !by.Operator {
		m.Hops = from.Mail.Hops + 1
	}
	return m
}

func (p *pass) sendTyped(c caller.Command, by caller.Actor) error {
	target, text := plain.CutWord(c.Args)
	if text == "" {
		return note.SendUsage.With(c.Name)
	}
	m := Compose(mail.Work, text, by, p.s)
	if c.Name == "ask" {
		m.Kind, m.ReplyTo = mail.Question, &mail.ReplyTo{By: p.now.Add(mail.AskLimit), Client: p.s.Client.Process}
	}
	p.do(Send{target, m})
	return nil
}

func (e Post) apply(p *pass) {
	p.catchUp(true)
	if id := e.Message.ID; id != "" && (p.s.Mail.Find(id) != nil || p.facts.Settled(id)) {
		return
	}
	m, err := p.admit(e.Message)
	if p.out.Err = err; err != nil {
		return
	}
	if m.From.Operator {
		p.s.Requests.Away = false
	}
	queued := note.Queued.Because(p.outlook(&m), m.ID, p.s.Handle())
	if m.ReplyTo != nil {
		queued = queued.At(m.ReplyTo.By)
	}
	p.tell(queued)
	p.ringIfWanted()
}

// instruct queues a one-shot instruction. The operator's ends a back-off, but not a usage limit or a pause.
func (p *pass) instruct(text string, by caller.Actor) error {
	if g := p.s.Goal; g.WindsDown() {
		return note.CannotGoOn.Because(g.Why)
	}
	m, err := p.admit(mail.Message{Kind: mail.Instruction, Text: text, From: by})
	if err != nil {
		return err
	}
	if by.Operator {
		p.endBackOff()
	}
	p.tell(note.InstructionQueued.Because(p.outlook(&m), m.ID, note.Excerpt(text)))
	return nil
}

func (p *pass) endBackOff() {
	p.s.Worker.Withdraw()
	if g := p.s.Goal; g.Is(goal.Active) && !g.HeldFor(note.UsageLimit) {
		g.LiftHold(p.now)
	}
}

func (p *pass) admit(sent mail.Message) (mail.Message, error) {
	if p.leftAlone() && sent.Kind != mail.Answer {
		return sent, note.ScriptTakesNoMail.With()
	}
	m, err := p.s.Mail.Admit(sent, p.facts.NewID(), p.door(), p.config().HopLimit(), p.now)
	if err == nil {
		if p.out.Receipt = m.ID; m.Text != sent.Text || redact.Text(sent.Summary) != sent.Summary {
			p.tell(note.SecretsRemoved.With())
		}
		p.save(Durable, true)
		p.log(EntryMessage, note.MessageQueued.With(string(m.Kind), m.ID, m.From.String(), m.Excerpt))
		p.readTranscript()
		p.settleMail()
	}
	return m, err
}

// outlook says when a queued message will go out.
func (p *pass) outlook(m *mail.Message) note.Note {
	other := func(o *mail.Message) bool { return o.Kind == mail.Question && o.ID != m.ID && o.Held == nil }
	switch s, busy := p.s, p.s.Turn.Phase == turn.Running; {
	case m.Held != nil:
		return note.OutWhenReleased.Because(*m.Held)
	case !s.Running():
		return note.OutWhenResumed.With()
	case !m.MayGo(p.regime()):
		return note.OutWhenActive.With(string(s.Goal.Standing))
	case busy && m.Steers() && s.Goal.Is(goal.Active):
		return note.OutAtBatch.With()
	case m.Kind == mail.Question && len(s.Mail.Where(other)) > 0:
		return note.OutAfterOthers.With()
	case busy:
		return note.OutAtStop.With()
	case p.mustKeepQuiet():
		return note.OutAfterHold.Because(s.Hold().Why)
	case !s.Turn.Bell.Watched:
		return note.OutWithoutBell.With()
	}
	return note.OutNow.With()
}

func (p *pass) door() mail.Door {
	return mail.Door{Session: p.s.ID, Inbound: func() string { return p.facts.Settings(p.s).Inbound }, Mode: p.mode}
}

func (p *pass) regime() mail.Regime {
	switch {
	case p.s.Goal == nil:
		return mail.NoGoal
	case p.s.Goal.Is(goal.Active):
		return mail.GoalActive
	}
	return mail.GoalStopped
}

// leftAlone reports whether a script runs the session, with no goal.
func (p *pass) leftAlone() bool { return p.s.Running() && p.s.Client.Headless && !p.s.Goal.Stands() }

func (p *pass) nextMail() []*mail.Message {
	if p.leftAlone() {
		return nil
	}
	return p.s.Mail.Next(p.regime(), p.now)
}

// deliver gives messages to the client. The transcript's cursor is their anchor.
func (p *pass) deliver(messages []*mail.Message, stage turn.Stage) {
	newWork := p.s.Mail.Deliver(messages, stage, p.s.Turn.Background, p.now)
	for _, m := range messages {
		if m.ForOperator() {
			p.operatorTookOver()
		}
		p.say(words.Message(m, p.s.Mail.Key))
		p.log(EntryMessage, note.MessageHandedOver.With(string(m.Kind), m.ID))
		p.save(Backup, true)
	}
	if newWork {
		p.introduceMail()
	}
}

// introduceMail tells the agent of send and ask, once there is anyone to write to. A shift's workers keep to their own tasks.
func (p *pass) introduceMail() {
	if s := p.s; !s.Mail.Introduced && s.Worker == nil && !p.leftAlone() && p.facts.OthersLive(s) {
		s.Mail.Introduce(true)
		p.say(words.Introduction(p.facts.Command()))
	}
}

func (p *pass) settleMail() {
	s := p.s
	p.record(s.Mail.Settle(&s.Turn, s.Seen, s.Goal.Live(), p.door(), p.now))
	if len(s.Mail.Held("")) > 0 {
		p.alert(alert.Held, "", note.HeldAlert.With())
	}
}

// record journals the receipts that have changed, and stores those that are final.
func (p *pass) record(changed []mail.Receipt) {
	for _, r := range changed {
		if p.save(Backup, true); r.Status.Final() {
			p.do(StoreReceipt(r.In(p.s.ID)))
			p.log(EntryMessage, note.MessageSettled.Because(r.Why, string(r.Kind), r.ID, string(r.Status)))
		} else if r.Status == mail.Queued {
			p.log(EntryMessage, note.MessageRequeued.With(string(r.Kind), r.ID))
		}
	}
}

func (p *pass) showHeld() {
	const shown = 2000
	last := note.NoneHeld
	for _, m := range p.s.Mail.Held("") {
		held := note.HeldMessage.Because(*m.Held, m.ID, m.From.String(), words.Quote(plain.Head(m.Text, shown))).At(m.Queued)
		if last = note.HeldHelp; len(m.Text) > shown {
			held = held.Of(int64(len(m.Text) - shown))
		}
		p.tell(held)
	}
	p.tell(last.With())
}

// decideHeld releases or discards the held message with an id, or with none all of them.
func (p *pass) decideHeld(id string, decision note.Kind) error {
	held := p.s.Mail.Held(id)
	if len(held) == 0 {
		return note.NoSuchHeld.With()
	}
	for _, m := range held {
		if p.tell(decision.With(m.ID, m.Excerpt)); decision == note.Released {
			m.Release()
		}
	}
	p.record(p.s.Mail.Discard(id, p.now))
	p.settleMail()
	return nil
}
