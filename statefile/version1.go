package statefile

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/handover"
	"github.com/hookmgr/hookmgr/policy/launch"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/settings"
	"github.com/hookmgr/hookmgr/policy/turn"
)

// version1 is what a session of format 1 holds in another place or shape than today's.
type version1 struct {
	Project, Cwd string
	Bell         turn.Bell
	Turn         struct{ Scheduled []digest.Digest }
	Options      settings.Settings
	Workers      []turn.Subagent
	Succeeds     *launch.Ticket
	Release      string
	Dialogs      []struct {
		Agent, What string
		Since       time.Time
	}
	Notices, Unsent []struct {
		Topic alert.Topic
		Key   digest.Digest
		Text  string
		At    time.Time
	}
	Unshown []string
	Goal    *goal1
	Mail    struct {
		Items    []message1
		Outgoing []struct {
			To      string
			Client  caller.Process
			Message message1
		}
	}
}

type message1 struct {
	mail.Message
	Held string `json:"held"`
}

type goal1 struct {
	goal.Goal
	Objective string `json:"objective"`
	Previous  string `json:"previous"`
	Why       string `json:"why"`
	Hold      *struct {
		Kind, Why string
		Since     time.Time
		Due       *time.Time
		Stated    bool
	} `json:"hold"`
	Close *struct {
		Since time.Time
		Asked bool
	}
	HaltAt   *time.Time `json:"halt_at"`
	Handover struct {
		handover.Handovers
		First  *int64
		Fresh  bool
		Logged int64
	}
	Root, Checkout string
	Launch         *launch.Pending
	Revivals       *launch.Revivals
	Rolled         bool
}

// migrateVersion1 reads a session of format 1. Its sentences become notes that quote them.
func migrateVersion1(data []byte, s *policy.Session) error {
	// The line was padded to a page and written in place, so the rest of an older one may follow it.
	if bytes.IndexByte(data, '\n') == pageSize-1 {
		data = data[:pageSize]
	}
	var old version1
	if err := decode(data, &old); err != nil {
		return err
	}
	for _, reshaped := range []string{"goal", "mail.items", "mail.outgoing"} {
		data, _ = sjson.DeleteBytes(data, reshaped)
	}
	if err := decode(data, s); err != nil {
		return err
	}
	s.Version, s.Settings, s.Launch.Ticket = Version, old.Options, old.Succeeds
	s.Place = place.Place{Project: old.Project, Cwd: old.Cwd, Tree: old.Project}
	s.Turn.Bell, s.Turn.Subagents, s.Seen.Anchored = old.Bell, old.Workers, gjson.GetBytes(data, "seen").Exists()
	s.Schedule.Prompts = old.Turn.Scheduled
	for _, d := range old.Dialogs {
		s.Turn.Dialogs = append(s.Turn.Dialogs, turn.Dialog{Agent: d.Agent, What: note.Verbatim.With(d.What), Since: d.Since})
	}
	for _, n := range old.Notices {
		s.Alerts = append(s.Alerts, alert.Alert{Topic: n.Topic, Key: n.Key, Note: note.Verbatim.With(n.Text), At: n.At, Stands: true})
	}
	for _, n := range old.Unsent {
		s.Alerts = append(s.Alerts, alert.Alert{Topic: n.Topic, Note: note.Verbatim.With(n.Text), At: n.At, Unsent: true})
	}
	for _, text := range old.Unshown {
		s.Alerts = append(s.Alerts, alert.Alert{Note: note.Verbatim.With(text), Unshown: true})
	}
	for _, m := range old.Mail.Items {
		if m.Held != "" {
			m.Message.Held = new(note.Verbatim.With(m.Held))
		}
		s.Mail.Items = append(s.Mail.Items, m.Message)
	}
	for _, letter := range old.Mail.Outgoing {
		m := letter.Message
		s.Mail.Outgoing = append(s.Mail.Outgoing, mail.Reply{
			ID: m.ID, To: letter.To, Client: letter.Client, Hops: m.Hops, Receipt: mail.Receipt{Status: mail.Completed, Excerpt: m.Summary, Answer: m.Text},
		})
	}
	if old.Release != "" {
		s.StandDown = &turn.StandDown{Why: note.GoalTurnedOff.With(), Since: s.Since, Told: old.Release == "told"}
	}
	if old.Goal != nil {
		old.Goal.migrate(s)
	}
	return nil
}

func (old *goal1) migrate(s *policy.Session) {
	objective := func(text string) goal.Objective {
		return goal.Objective{Text: text, Shift: strings.HasPrefix(text, "Work a shift on the open issues in this project's tracker")}
	}
	g := &old.Goal
	if g.Objective = objective(old.Objective); old.Previous != "" {
		g.Previous = new(objective(old.Previous))
	}
	if old.Why != "" {
		g.Why, g.Since = note.Verbatim.With(old.Why), s.Since
	}
	if old.Close != nil {
		if g.Since = old.Close.Since; old.Close.Asked {
			g.Standing = goal.HandingOver
		}
	}
	// A rollover's hold follows from its launch.
	if h := old.Hold; h != nil && h.Kind != "rollover" {
		g.Hold = &goal.Hold{Why: holdReason1(h.Kind, h.Why), Since: h.Since, Due: h.Due}
		if h.Stated {
			g.Hold.Why.Time = h.Due
		}
	}
	if s.StandDown != nil {
		s.StandDown.Why, s.StandDown.HaltAt = g.Why, old.HaltAt
	}
	if g.Live() {
		s.Schedule.ForGoal = slices.Clone(s.Schedule.Prompts)
	}
	s.Goal, s.Launch.Pending, s.Launch.Revivals = g, old.Launch, old.Revivals
	s.Place.Project, s.Place.Tree, s.Place.Checkout = old.Root, old.Root, old.Checkout
	s.Handovers, s.Context.Logged = old.Handover.Handovers, old.Handover.Logged
	if s.Handovers.Unused = old.Handover.Fresh; old.Rolled {
		s.Context.Rolled = &handover.Rolled{First: old.Handover.First}
	}
}

func holdReason1(kind, why string) note.Note {
	_, bracketed, _ := strings.Cut(strings.TrimSuffix(why, ")"), "(")
	switch kind {
	case "retry":
		return note.APIFailed.With(bracketed)
	case "limit":
		return note.UsageLimit.With()
	case "blocked":
		return note.AgentBlocked.With(strings.TrimPrefix(why, "the agent is blocked: "))
	case "background":
		return note.BackgroundWork.With(bracketed)
	case "floor":
		return note.OperatorsFloor.Because(note.Verbatim.With(strings.TrimSuffix(why, ", so the operator has the floor")))
	}
	return note.NoProgress.With()
}
