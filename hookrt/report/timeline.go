package report

import (
	"slices"
	"sort"
	"time"

	"github.com/hookmgr/hookmgr/policy"
)

// Activity is what a session's time went to. It is coarser than its state.
type Activity string

// The activities.
const (
	Working Activity = "working"
	// Waiting ends by itself: back-off, background work, an outage, a usage limit.
	Waiting Activity = "waiting"
	// Blocked ends when a person acts.
	Blocked Activity = "blocked"
	Paused  Activity = "paused"
	Gone    Activity = "gone"
)

// ActivityOf returns the activity of a state, or "" when there is no goal to spend time on.
func ActivityOf(state policy.State) Activity {
	switch state {
	case "", policy.Ended:
		return ""
	case policy.Working, policy.Blocked, policy.Paused, policy.Gone:
		return Activity(state)
	default:
		return Waiting
	}
}

// Span is a stretch of one activity.
type Span struct {
	From     time.Time `json:"from"`
	To       time.Time `json:"to"`
	Activity Activity  `json:"activity"`
}

// extend adds a span to a timeline, as part of the last one if it goes on from that.
func extend(timeline []Span, span Span) []Span {
	if n := len(timeline); n > 0 && timeline[n-1].Activity == span.Activity && timeline[n-1].To.Equal(span.From) {
		timeline[n-1].To = span.To
		return timeline
	}
	return append(timeline, span)
}

// Seconds is the time that went to each activity.
type Seconds struct {
	Working int64 `json:"working"`
	Waiting int64 `json:"waiting"`
	Blocked int64 `json:"blocked"`
	Paused  int64 `json:"paused"`
	Gone    int64 `json:"gone"`
}

func secondsOf(timeline []Span) Seconds {
	taken := map[Activity]time.Duration{}
	for _, span := range timeline {
		taken[span.Activity] += span.To.Sub(span.From)
	}
	total := func(activity Activity) int64 { return int64(taken[activity].Round(time.Second) / time.Second) }
	return Seconds{total(Working), total(Waiting), total(Blocked), total(Paused), total(Gone)}
}

// Share is one activity's part of a session's time.
type Share struct {
	Activity Activity
	Length   time.Duration
	Percent  int64
}

// Shares lists working, waiting and blocked, and the other activities if any time went to them.
func (s Seconds) Shares() []Share {
	all := max(s.Working+s.Waiting+s.Blocked+s.Paused+s.Gone, 1)
	share := func(activity Activity, seconds int64) Share {
		return Share{activity, time.Duration(seconds) * time.Second, (200*seconds + all) / (2 * all)}
	}
	rare := slices.DeleteFunc([]Share{share(Paused, s.Paused), share(Gone, s.Gone)}, func(s Share) bool { return s.Length == 0 })
	return append([]Share{share(Working, s.Working), share(Waiting, s.Waiting), share(Blocked, s.Blocked)}, rare...)
}

// from returns the spans that end at t or later.
func (s *Session) from(t time.Time) []Span {
	return s.Timeline[sort.Search(len(s.Timeline), func(i int) bool { return !s.Timeline[i].To.Before(t) }):]
}

// Covers reports whether the session had a goal at t. It errs toward yes by a second, which is all
// that a commit's time can tell.
func (s *Session) Covers(t time.Time) bool {
	spans := s.from(t)
	return len(spans) > 0 && spans[0].From.Sub(t) < time.Second
}

// Steered is Covers, but for the times when the goal was paused or its session gone.
func (s *Session) Steered(t time.Time) bool {
	for _, span := range s.from(t) {
		if span.From.Sub(t) >= time.Second {
			break
		}
		// A session that died unseen counts as gone from its last sign of life, which may be the start of a command.
		if span.steered() || span.Activity == Gone && t.Sub(span.From) < time.Minute {
			return true
		}
	}
	return false
}

// LastSteered is the end of the last such time.
func (s *Session) LastSteered() time.Time {
	for _, span := range slices.Backward(s.Timeline) {
		if span.steered() {
			return span.To
		}
	}
	return s.From
}

func (s Span) steered() bool { return s.Activity != Paused && s.Activity != Gone }

// Slots divides the session's time into n equal spans. Each has the activity that took the most of it,
// or none if there was no goal.
func (s *Session) Slots(n int) (slots []Span) {
	edge := func(i int) time.Time {
		return s.From.Add(time.Duration(float64(s.To.Sub(s.From)) * float64(i) / float64(n)))
	}
	for i := range n {
		slot, taken := Span{From: edge(i), To: edge(i + 1)}, map[Activity]time.Duration{}
		for _, span := range s.from(slot.From) {
			if !span.From.Before(slot.To) {
				break
			}
			taken[span.Activity] += earliest(span.To, slot.To).Sub(latest(span.From, slot.From))
			if taken[span.Activity] > taken[slot.Activity] {
				slot.Activity = span.Activity
			}
		}
		slots = append(slots, slot)
	}
	return slots
}

// Coarse returns the timeline in at most n spans.
func (s *Session) Coarse(n int) (timeline []Span) {
	if len(s.Timeline) <= n {
		return s.Timeline
	}
	for _, slot := range s.Slots(n) {
		if slot.Activity != "" {
			timeline = extend(timeline, slot)
		}
	}
	return timeline
}

// Curve returns at most n of the context's readings, with the peaks and troughs among them.
func (s *Session) Curve(n int) (curve []Reading) {
	if len(s.Context) <= n {
		return s.Context
	}
	for group := range slices.Chunk(s.Context, len(s.Context)/(n/2)+1) {
		low, high := 0, 0
		for i, reading := range group {
			if reading.Tokens < group[low].Tokens {
				low = i
			} else if reading.Tokens >= group[high].Tokens {
				high = i
			}
		}
		curve = append(curve, group[min(low, high)], group[max(low, high)])
	}
	return curve
}

func earliest(times ...time.Time) time.Time { return slices.MinFunc(times, time.Time.Compare) }
func latest(times ...time.Time) time.Time   { return slices.MaxFunc(times, time.Time.Compare) }
