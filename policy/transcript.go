package policy

import (
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// readTranscript takes in what the transcript has gained.
func (p *pass) readTranscript() {
	s := p.s
	if !s.Goal.Stands() && len(s.Mail.Items) == 0 {
		s.Seen = record.Seen{}
		return
	}
	if s.Seen.Anchored && s.Seen.Fault == "" {
		grew, fault := s.Seen.ReadOn(p.facts.Transcript, s.Transcript, p.takeRecord)
		if fault == "" {
			if grew != nil && grew.After(s.Turn.Heard) {
				s.Turn.Hear(*grew)
			}
			p.meterSubagents()
			p.settleMail()
			return
		}
		p.record(s.Mail.EvidenceLost(note.Verbatim.With(fault), p.now))
		p.log(EntryFault, note.Verbatim.With(fault))
	}
	// What came before the anchor gives a reading, and decides nothing.
	s.Seen = record.LookBack(p.facts.Transcript, s.Transcript, p.measure)
}

func (p *pass) meterSubagents() {
	p.s.Goal.SpendTokens(p.s.Turn.MeterSubagents(p.facts.Transcript, p.s.Transcript, p.now))
}

// takeRecord acts on a record that is new since the anchor.
func (p *pass) takeRecord(r record.Record) {
	s, g, last := p.s, p.s.Goal, p.s.Seen.Last
	if !r.Sidechain && last == record.EndedEarly && (r.Kind == record.Answer || r.Kind == record.Error) {
		// The turn had an end of its own after all, which the transcript was late to show.
		p.takeFloorBack(turn.ByClient, turn.Answered)
	}
	if g.SpendTokens(s.Seen.Take(r)); r.Sidechain {
		return
	}
	p.measure(r)
	p.record(s.Mail.TakeRecord(r, &s.Turn, g.AwaitsAPI(), p.now))
	switch r.Kind {
	case record.Answer:
		s.Turn.Reach(turn.Prompted, turn.Answered)
	case record.Interrupt:
		if s.Turn.BeganAfter(r.At) {
			s.Seen.CycleBegan()
			s.Turn.NoteRemark(true)
		} else if s.Running() {
			p.interrupted(note.Interrupted)
		}
	case record.Prompt:
		// The records that a rewind leaves behind may hold the brief.
		if r.Rewound {
			g.LoseBrief()
		}
		// The hook of a prompt can run before the interruption that it follows is on disk.
		if (last == record.EndedByEsc || last == record.EndedEarly) && r.Typed && s.Turn.Phase == turn.AtRest {
			p.takeFloorBack(turn.ByOperator, turn.Prompted)
		}
	case record.Queued:
		if isStop(r.Text, p.now) {
			s.Seen.NoteStop()
		}
	case record.Moved:
		p.exited(turn.Moved)
	case record.Error:
		// The exact reset time can come after the hook.
		if r.Reset != nil && g.AwaitsAPI() && s.Turn.Phase != turn.Running && !g.Hold.Due.Equal(*r.Reset) {
			p.usageLimited(r.Reset)
		}
	case record.Compaction:
		// The client also compacts an idle session, at any size.
		if g.Stands() && r.Automatic && r.Context != nil && (last != record.EndedWell || s.Turn.Phase == turn.Running) {
			p.do(LearnCompaction{Root: s.Place.Project, Window: s.Context.WindowSize(), Tokens: *r.Context})
			p.estimateTrigger(*r.Context)
		}
	default:
	}
}

func (p *pass) takeFloorBack(cause turn.Cause, stage turn.Stage) {
	if p.beginTurn(cause, stage); p.s.Goal.HeldFor(note.OperatorsFloor) {
		p.s.Goal.LiftHold(p.now)
		p.s.Turn.NoteRemark(true)
	}
}

func (p *pass) reportAbsentTranscript() {
	if s := p.s; s.Goal.Live() && !s.Seen.Exists() {
		p.alert(alert.Transcript, s.Seen.Fault+s.Transcript, note.NoTranscriptAlert.With(s.Seen.Fault, s.Transcript))
	} else {
		s.Alerts.Clear(alert.Transcript)
	}
}
