package policy

import "time"

// Standing is where a goal is in its life.
type Standing string

// The standings of a goal. One that the operator turns off is removed.
const (
	Active    Standing = "active"
	Suspended Standing = "paused"
	Closing   Standing = "closing"
	Finished  Standing = "ended"
)

// Goal is a standing objective and the record of work on it.
type Goal struct {
	Objective string `json:"objective"`
	// Previous is the objective that undo brings back.
	Previous string   `json:"previous,omitempty"`
	Standing Standing `json:"standing"`
	// Why says how the goal came to be paused, closing or ended.
	Why     string    `json:"why,omitempty"`
	ByAgent bool      `json:"by_agent,omitempty"`
	Started time.Time `json:"started"`
	// Root anchors relative paths, and Checkout is the repository that it lies in.
	Root     string `json:"root"`
	Checkout string `json:"checkout,omitempty"`

	Until *time.Time `json:"until,omitempty"`
	// Endless is `until never`: no end time, and no pause after a day of silence.
	Endless  bool      `json:"endless,omitempty"`
	LastWord time.Time `json:"last_word"`
	Close    *Close    `json:"close,omitempty"`

	// HaltAt is when whatever still runs after the goal's end is halted. The operator's next prompt lifts it.
	HaltAt *time.Time `json:"halt_at,omitempty"`

	Hold *Hold `json:"hold,omitempty"`
	// Briefed is the digest of the brief that the model has in its context.
	Briefed  Digest     `json:"briefed,omitempty"`
	LastTry  *time.Time `json:"last_try,omitempty"`
	Outage   *Outage    `json:"outage,omitempty"`
	Progress Progress   `json:"progress,omitzero"`
	Spent    Spent      `json:"spent,omitzero"`
	Handover Handover   `json:"handover,omitzero"`
	Launch   *Pending   `json:"launch,omitempty"`
	Revivals *Revivals  `json:"revivals,omitempty"`
	// Rolled means that a rollover began the present context.
	Rolled bool `json:"rolled,omitempty"`
	// Unmet is the output of a done-when command that the agent has yet to see.
	Unmet string `json:"unmet,omitempty"`
	// InSettings means that the hooks came from a settings file, where their removal can be seen.
	InSettings bool `json:"in_settings,omitempty"`
}

// HoldKind is a reason not to arm an active goal.
type HoldKind string

// The reasons to hold off.
const (
	HoldRetry      HoldKind = "retry"
	HoldLimit      HoldKind = "limit"
	HoldBackoff    HoldKind = "backoff"
	HoldBlocked    HoldKind = "blocked"
	HoldBackground HoldKind = "background"
	HoldFloor      HoldKind = "floor"
	HoldRollover   HoldKind = "rollover"
)

// Hold keeps an active goal from being armed until it is due. With no due time it lasts until it is lifted.
type Hold struct {
	Kind  HoldKind   `json:"kind"`
	Why   string     `json:"why"`
	Since time.Time  `json:"since"`
	Due   *time.Time `json:"due,omitempty"`
	// Stated means that Due is a time on the clock, and not the end of a length.
	Stated bool `json:"stated,omitempty"`
}

// Close is the winding down of a goal that has reached a limit.
type Close struct {
	Since time.Time `json:"since"`
	Asked bool      `json:"asked,omitempty"`
}

// Outage is a run of turns that ended in an API error.
type Outage struct {
	Since time.Time `json:"since"`
	Tries int       `json:"tries"`
	// Lasting counts the latest tries whose error will not pass by itself.
	Lasting int `json:"lasting,omitempty"`
}

// Progress tells cycles that do something new from those that do not.
type Progress struct {
	Made    bool `json:"made,omitempty"`
	Strikes int  `json:"strikes,omitempty"`
	// Waits counts the cycles in a row that only waited for background work.
	Waits  int      `json:"waits,omitempty"`
	Recent []Digest `json:"recent,omitempty"`
}

// Spent is an amount of work.
type Spent struct {
	Tokens int64 `json:"tokens,omitempty"`
	Cycles int64 `json:"cycles,omitempty"`
}

// Options are the operator's settings for one session. They may be set before a goal starts, and go with `off`.
type Options struct {
	Every           *time.Duration `json:"every,omitempty"`
	Budget          *Budget        `json:"budget,omitempty"`
	DoneWhen        string         `json:"done_when,omitempty"`
	Hands           *Hands         `json:"hands,omitempty"`
	MaxWorkers      *int           `json:"max_workers,omitempty"`
	HandoverPath    string         `json:"handover_path,omitempty"`
	HandoverMargin  *int64         `json:"handover_margin,omitempty"`
	Rollover        bool           `json:"rollover,omitempty"`
	QuestionsWait   bool           `json:"questions_wait,omitempty"`
	PermissionsDeny bool           `json:"permissions_deny,omitempty"`
	Revive          *Recipe        `json:"revive,omitempty"`
	Flags           *Flags         `json:"flags,omitempty"`
}

// Budget limits the work done since it was set. A measure that is not limited is absent from Limit.
type Budget struct {
	Limit Spent `json:"limit"`
	From  Spent `json:"from,omitzero"`
}

// Hands gives or withholds the screen. At Until it turns into its opposite.
type Hands struct {
	On    bool       `json:"on"`
	Until *time.Time `json:"until,omitempty"`
}

const defaultEvery = 45 * time.Minute

func (o Options) every() time.Duration { return valueOr(o.Every, defaultEvery) }

func (g *Goal) is(standing Standing) bool { return g != nil && g.Standing == standing }

// live reports whether hookmgr is steering the session.
func (g *Goal) live() bool { return g.is(Active) || g.is(Closing) }

// stands reports whether the goal has yet to end.
func (g *Goal) stands() bool { return g != nil && g.Standing != Finished }

func (g *Goal) held(kinds ...HoldKind) bool {
	if g == nil || g.Hold == nil {
		return false
	}
	for _, kind := range kinds {
		if g.Hold.Kind == kind {
			return true
		}
	}
	return false
}

func valueOr[T any](p *T, fallback T) T {
	if p == nil {
		return fallback
	}
	return *p
}
