package policy

import (
	"slices"
	"time"
)

// maxOpenTools bounds the list of open calls, of which only the names are used.
const maxOpenTools = 8

// ending is how the transcript's last cycle ended. It is empty while one is under way.
type ending string

const (
	endedWell    ending = "answer"
	endedInError ending = "error"
	endedByEsc   ending = "interrupt"
	// endedEarly is no record's ending: the client went idle with no answer in the transcript.
	endedEarly ending = "early"
)

// Seen is what the transcript has shown so far. It is kept only while a goal or a receipt needs it.
type Seen struct {
	Meter Meter  `json:"meter"`
	Open  []Tool `json:"open,omitempty"`
	Last  ending `json:"last,omitempty"`
	Error string `json:"error,omitempty"`
	// Queued counts what the operator has typed ahead.
	Queued      int        `json:"queued,omitempty"`
	Reset       *time.Time `json:"reset,omitempty"`
	ContinuesAs string     `json:"continues_as,omitempty"`
	// Fault says why the file cannot be read at present.
	Fault string `json:"fault,omitempty"`
}

// observe reads what the transcript has gained.
func (p *pass) observe() {
	s := p.s
	if !s.Goal.stands() && len(s.Mail.Items) == 0 {
		s.Seen = nil
		return
	}
	if s.Seen == nil || s.Seen.Fault != "" {
		p.firstLook()
		return
	}
	scan := p.facts.Transcript(s.Transcript, &s.Seen.Meter.Cursor, p.record)
	if scan.Fault != "" {
		p.doubtMail(scan.Fault)
		p.log(EntryFault, "%s", scan.Fault)
		p.firstLook()
		return
	}
	if scan.Cursor.Offset != s.Seen.Meter.Cursor.Offset && scan.Modified != nil && scan.Modified.After(s.Turn.Heard) {
		s.Turn.Heard = *scan.Modified
	}
	s.Seen.Meter.Cursor = scan.Cursor
	p.meterWorkers()
	p.settleMail()
}

// firstLook anchors the transcript at its end. What came before gives a reading and decides nothing.
func (p *pass) firstLook() { p.s.Seen, _ = p.lookBack(p.measure) }

// lookBack reads the end of the transcript, and returns its picture and the last final answer.
func (p *pass) lookBack(each func(Record)) (seen *Seen, answer string) {
	seen = &Seen{}
	scan := p.facts.Transcript(p.s.Transcript, nil, func(r Record) {
		if r.Sidechain {
			return
		}
		if r.Kind == RecordAnswer {
			seen.Meter.add(r)
			answer = r.Text
		}
		seen.track(r)
		each(r)
	})
	seen.Meter.Cursor, seen.Fault = scan.Cursor, scan.Fault
	return seen, answer
}

// track keeps the picture of the transcript up to date.
func (seen *Seen) track(r Record) {
	switch r.Kind {
	case RecordAnswer:
		seen.Open, seen.Last, seen.Reset = append(seen.Open, r.Tools...), "", nil
		seen.Open = seen.Open[max(0, len(seen.Open)-maxOpenTools):]
		if r.Final {
			seen.Open, seen.Last = nil, endedWell
		}
	case RecordResult:
		seen.Open = slices.DeleteFunc(seen.Open, func(open Tool) bool {
			return slices.ContainsFunc(r.Tools, func(t Tool) bool { return t.ID == open.ID })
		})
	case RecordPrompt:
		seen.Open, seen.Last, seen.ContinuesAs = nil, "", ""
	case RecordInterrupt:
		seen.Open, seen.Last = nil, endedByEsc
	case RecordError:
		seen.Open, seen.Last, seen.Error = nil, endedInError, r.Error
	case RecordMoved:
		seen.ContinuesAs = r.Text
	case RecordQueued:
		seen.Queued++
	case RecordUnqueued:
		seen.Queued = max(seen.Queued-1, 0)
	case RecordQueueEmptied:
		seen.Queued = 0
	case RecordContext, RecordCompaction:
	}
}

// record acts on a record that is new since the anchor.
func (p *pass) record(r Record) {
	s, g := p.s, p.s.Goal
	if r.Kind == RecordAnswer {
		p.spend(s.Seen.Meter.add(r))
	}
	if r.Sidechain {
		return
	}
	afterEsc := s.Seen.Last == endedByEsc || s.Seen.Last == endedEarly
	if s.Seen.Last == endedEarly && (r.Kind == RecordAnswer || r.Kind == RecordError) {
		// The turn had an end of its own after all, which the transcript was late to show.
		if p.beginTurn(ByClient, ""); g.held(HoldFloor) {
			p.liftHold()
		}
	}
	s.Seen.track(r)
	p.measure(r)
	p.witness(r)
	switch r.Kind {
	case RecordAnswer:
		if s.Turn.Stage == Prompted {
			s.Turn.Stage = ""
		}
	case RecordInterrupt:
		// The record can be later on disk than the start of the next turn, which it does not end.
		if began := s.Turn.Began; r.At != nil && began != nil && !r.At.After(*began) && began.Sub(*r.At) < settleTime {
			s.Seen.Last = ""
		} else if s.Turn.Phase != Exited {
			p.interrupted("the turn was interrupted")
		}
	case RecordPrompt:
		// The records that a rewind leaves behind may hold the brief.
		if r.Rewound && g != nil {
			g.Briefed = 0
		}
		// The hook of a prompt can run before the interruption that it follows is on disk.
		if afterEsc && r.Typed && s.Turn.Phase == AtRest {
			p.beginTurn(ByOperator, Prompted)
			if g.held(HoldFloor) {
				p.liftHold()
			}
		}
	case RecordMoved:
		p.exited(exitMoved)
	case RecordError:
		if r.Reset != nil {
			p.resetRecorded(*r.Reset)
		}
	case RecordCompaction:
		if g.stands() && r.Automatic && r.Context != nil {
			p.learnTrigger(*r.Context)
		}
	default:
	}
}

func (p *pass) spend(tokens int64) {
	if p.s.Goal.live() {
		p.s.Goal.Spent.Tokens += tokens
	}
}

func (p *pass) reportAbsentTranscript() {
	s := p.s
	if !s.Goal.live() || s.Seen == nil || s.Seen.Meter.Cursor.Inode != 0 {
		p.calm(TopicLog)
		return
	}
	cause := s.Seen.Fault
	if cause == "" {
		cause = "the transcript " + s.Transcript + " does not exist"
	}
	text := cause + ". The goal goes on, with no context readings or token counts."
	if p.notice(TopicLog, cause, text) {
		p.tell("hookmgr: %s", text)
	}
}
