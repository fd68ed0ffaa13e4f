package hookrt

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/wire"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/statefile"
)

// Machine is what a pass runs on: the real one, or a simulation's.
type Machine interface {
	// Open locks a session and reads it. With create, one that has no state starts empty.
	Open(id string, create bool) (File, error)
	// Facts returns the facts for one pass.
	Facts() policy.Facts
	Now() time.Time
	// Do carries out an effect that has no words for the operator in it.
	Do(*policy.Session, policy.Effect) error
	Gather(session string, need policy.Gather) policy.Evidence
	PutReceipt(mail.Worded) error
	// Append adds to a session's journal, or with none to that of faults.
	Append(*policy.Session, []policy.Entry) error
	// Announce hands alerts to the operator's channels, and calls sent before it waits for any of them.
	Announce(notices []alert.Notice, sent func())
}

// File is a locked session.
type File interface {
	// Read also reports whether the file was damaged.
	Read() (*policy.Session, *policy.Recovered)
	Save(policy.Save) error
	Close()
}

// Pass takes events through the policy on a machine.
type Pass struct{ Machine }

// Result is a decision that has been committed and worded, with its later effects still to come.
type Result struct {
	policy.Outcome
	Session *policy.Session
	// Answer and Err are those of the outcome, in words.
	Answer wire.Answer
	Err    error
	voice  wording.Voice
}

// Apply runs an event through a known session, effects included. The error is a refusal or a failure.
func (p Pass) Apply(id string, event policy.Event) (Result, error) {
	res, err := p.Commit(id, event)
	if err != nil {
		return Result{}, err
	}
	p.Follow(res)
	return res, res.Err
}

// Commit decides an event under the session's lock, and stores the decision. Slow facts are gathered
// between two such passes.
func (p Pass) Commit(id string, event policy.Event) (Result, error) {
	res, err := p.commitOnce(id, event)
	if needs := policy.EffectsOf[policy.Gather](res.Outcome); err == nil && len(needs) > 0 {
		p.Follow(res)
		hook := event.(policy.Hook)
		hook.Evidence = new(p.Gather(id, needs[0]))
		return p.commitOnce(id, hook)
	}
	return res, err
}

func (p Pass) commitOnce(id string, event policy.Event) (Result, error) {
	hook, isHook := event.(policy.Hook)
	_, isStart := event.(policy.Start)
	file, err := p.Open(id, isHook || isStart)
	if err != nil {
		return Result{}, err
	}
	defer file.Close()
	s, _ := file.Read()
	// The session that a goal comes from never locks the one that it goes to, so the two cannot deadlock.
	other := policy.PreviousOf(s, hook, p.Facts(), p.Now())
	if !isHook || other == id || !statefile.ValidID(other) {
		return p.store(file, p.decide(file, event))
	}
	previous, err := p.Open(other, false)
	if errors.Is(err, statefile.ErrUnknown) {
		return p.store(file, p.decide(file, event))
	} else if err != nil {
		return Result{}, err
	}
	defer previous.Close()

	hook.Previous, _ = previous.Read()
	res := p.decide(file, hook)
	if hook.Previous.OfferedTo != id {
		return p.store(file, res)
	}
	if err := previous.Save(policy.Durable); err != nil {
		return res, notSaved(err)
	}
	if res, err = p.store(file, res); err == nil {
		_, err := p.store(previous, p.decide(previous, policy.Done{}))
		p.fault(s, "the previous session cannot be saved yet", err)
	}
	return res, err
}

func notSaved(err error) error {
	return fmt.Errorf("the state cannot be saved, so nothing was changed: %w", err)
}

// decide goes by the operator's time zone. That is this process's own, except under cron.
func (p Pass) decide(file File, event policy.Event) Result {
	s, damage := file.Read()
	voice := wording.Voice{Session: s, Now: p.Now(), Facts: p.Facts()}
	if _, tick := event.(policy.Tick); tick {
		voice.Now = voice.Now.In(cmp.Or(voice.Facts.Zone(s.Zone), voice.Now.Location()))
	}
	if damage != nil {
		damage.Then = event
		event = *damage
	}
	out := policy.Decide(s, event, voice.Facts, voice.Now)
	answer := wire.Answer{Answer: out.Answer, Tell: voice.Lines(out.Tell), Notify: voice.Line(out.Notify...)}
	return Result{Outcome: out, Session: s, Answer: answer, Err: voice.Error(out.Err), voice: voice}
}

// store commits a decision. What the state relies on comes before it, and what only records it, after.
func (p Pass) store(file File, res Result) (Result, error) {
	s := res.Session
	if s.Turn.Phase == "" {
		// A caller that was turned away leaves no record of a session that was never seen.
		return res, file.Save(policy.Forget)
	}
	for _, effect := range res.Effects {
		switch e := effect.(type) {
		case policy.SetRules:
			if err := p.Do(s, e); err != nil {
				return res, notSaved(err)
			}
		case policy.StoreReceipt:
			p.fault(s, "a receipt cannot be stored", p.PutReceipt(res.voice.Receipt(mail.Receipt(e))))
		case policy.MakeFolder:
			p.fault(s, "the project's .hookmgr folder cannot be made", p.Do(s, e))
		case policy.WriteBrief:
			// Where that fails the text goes whole, and the client finds a file for it.
			if err := p.Do(s, e); err != nil {
				res.Answer.Say = e.Text
				p.fault(s, "the project's .hookmgr folder cannot be written", err)
			}
		}
	}
	if err := file.Save(res.Save); err != nil {
		return res, notSaved(err)
	}
	var entries []policy.Entry
	for _, effect := range res.Effects {
		switch e := effect.(type) {
		case policy.RegisterClient:
			if res.Save != policy.Forget {
				p.fault(s, "the client cannot be registered", p.Do(s, e))
			}
		case policy.LearnCompaction:
			p.fault(s, "a compaction cannot be recorded", p.Do(s, e))
		case policy.Log:
			entries = append(entries, s.Entry(e, res.voice.Text(e.Note), res.voice.Now))
		}
	}
	if len(entries) > 0 {
		p.fault(s, "the journal cannot be written", p.Append(s, entries))
	}
	return res, nil
}

// fault records a failure that does not stop the pass. The session may be nil.
func (p Pass) fault(s *policy.Session, what string, err error) {
	if err == nil {
		return
	}
	log := policy.Log{Kind: policy.EntryFault}
	if s != nil && s.Goal != nil {
		log.Spent = s.Goal.Spent
	} else {
		s = nil
	}
	if entry := s.Entry(log, what+": "+err.Error(), p.Now()); p.Append(s, []policy.Entry{entry}) != nil {
		complain("hookmgr: " + entry.Text)
	}
}
