package policy

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/approval"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/clock"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/record"
	"github.com/hookmgr/hookmgr/policy/turn"
	"github.com/hookmgr/hookmgr/policy/words"
)

// EntryApproval records what became of a request.
const EntryApproval EntryKind = "approval"

const (
	// answerMargin is how long before the client's time limit a hook gives its answer.
	answerMargin = 10 * time.Second
	// parkedAlertGap keeps the alerts on requests that are parked at once apart.
	parkedAlertGap = 15 * time.Minute
)

// Await is a look by the hook that holds a call. The outcome has its answer, or HoldCall again.
type Await HoldCall

// HasParkedRequest reports whether a call or a question was declined for now, and waits for the operator.
func (s *Session) HasParkedRequest() bool { return len(s.Requests.In(approval.Parked)) > 0 }

func (p *pass) callIn(h Hook, call turn.Call) approval.Call {
	return approval.Call{Tool: call.Tool, Input: call.Input, Cwd: cmp.Or(h.Cwd, p.s.Place.Cwd)}
}

// addRequest keeps the call that a hook is about.
func (p *pass) addRequest(h Hook, state approval.State) *approval.Request {
	p.save(Backup, !state.Settled())
	call := h.Calls[0]
	r := approval.New(p.facts.NewID(), p.callIn(h, call), call.Subject, h.Agent, h.Rules, p.now)
	if len(r.Rules) > 0 {
		p.log(EntrySuggestion, note.Verbatim.With(r.Rules...))
	}
	return p.s.Requests.Add(r, state, p.now)
}

func (p *pass) logRequest(r *approval.Request, what note.Kind) {
	p.save(Backup, true)
	p.log(EntryApproval, what.With(r.ID, r.Summary, string(r.State)))
}

func (p *pass) moveRequest(r *approval.Request, to approval.State, what note.Kind) {
	r.Become(to, p.now)
	p.logRequest(r, what)
}

// useApproval is the one place where a call is allowed.
func (p *pass) useApproval(r *approval.Request) bool {
	if p.out.Answer.Allow = r.Use(p.now); p.out.Answer.Allow {
		// A state that came back from an older copy would allow the call again.
		p.save(Durable, true)
		p.logRequest(r, note.ApprovalUsed)
		p.withdrawMessage(r)
	}
	return p.out.Answer.Allow
}

// permissionAsked answers a request for permission, or holds it, and reports false if it is left to the client.
func (p *pass) permissionAsked(h Hook, what note.Note) (taken bool) {
	s, call := p.s, p.callIn(h, h.Calls[0])
	if p.reviewRequests(); p.useApproval(s.Requests.For(call, approval.Approved)) {
		return true
	}
	watched, limit := s.Turn.Watched(p.now), h.TimeLimit-answerMargin
	wait := max(min(p.config().ApprovalTime(), limit), s.Turn.WatchedFor(p.now))
	switch parked := s.Requests.For(call, approval.Parked); {
	case !s.Goal.Live():
		return false
	case s.Settings.PermissionsDeny && !watched:
		p.addRequest(h, approval.Declined)
		return false
	// The client shows a subagent's dialog only once the hook has ended.
	case !s.Settings.Parks(), p.scriptDecides(), watched && (h.Agent != "" || wait > limit || s.Client.Headless):
		p.addRequest(h, approval.Closed)
		return false
	case watched:
		return p.holdCall(h, what, wait)
	case parked != nil:
		p.out.Answer.Deny = words.Parked(parked.ID)
	case s.Requests.Away || s.Client.Headless || !p.holdCall(h, what, wait):
		p.parkAtOnce(h)
	}
	return true
}

// scriptDecides reports whether a script's run has a handler of its own for permissions.
func (p *pass) scriptDecides() (handled bool) {
	if p.s.Client.Headless {
		_, handled = caller.FlagValue(p.arguments(), "--permission-prompt-tool")
	}
	return handled
}

// holdCall has the hook wait beside the dialog, if there is room for the request.
func (p *pass) holdCall(h Hook, what note.Note, wait time.Duration) bool {
	s, r := p.s, p.addRequest(h, approval.Open)
	if r.State != approval.Open {
		return false
	}
	r.Wait = &approval.Wait{Hook: p.facts.Identify(h.PID), Client: s.Client.Process, Length: wait}
	// The hook's own answer comes too late to carry the alert to the terminal.
	p.onScreen = false
	p.logRequest(r, note.RequestOpened)
	dialog := s.Turn.OpenDialog(h.Agent, what, r.ID, p.now)
	p.alert(alert.Dialog, r.ID, note.RequestAlert.Because(dialog.What, r.ID).At(*r.Deadline()))
	p.do(HoldCall{r.ID})
	return true
}

func (p *pass) parkAtOnce(h Hook) {
	r := p.addRequest(h, approval.Parked)
	if r.State != approval.Parked {
		p.log(EntryDenied, note.NoRoomForRequest.With(r.Summary))
		p.out.Answer.Deny = words.NotKept
		return
	}
	p.logRequest(r, note.RequestParked)
	p.alert(alert.Parked, p.now.Truncate(parkedAlertGap).UTC().String(), note.ParkedAlert.With(r.ID, r.Summary))
	p.out.Answer.Deny = words.Parked(r.ID)
}

// keepQuestion parks a question that is declined.
func (p *pass) keepQuestion(h Hook) {
	if p.s.Requests.For(p.callIn(h, h.Calls[0]), approval.Parked) == nil {
		p.addRequest(h, approval.Parked)
	}
}

func (e Await) apply(p *pass) {
	s := p.s
	p.reviewRequests()
	r := s.Requests.Find(e.ID)
	switch {
	case r != nil && r.State == approval.Closed:
		return
	case r == nil || r.Wait == nil:
		// The request has been parked for a client that has gone, or has moved with its goal.
		p.out.Answer.Deny = words.Parked(e.ID)
	case r.State == approval.Denied:
		p.out.Answer.Deny = words.Denied(r.Wait.Reason)
	case p.useApproval(r):
	case p.answeredAtKeyboard(r):
		p.moveRequest(r, approval.Closed, note.RequestClosed)
	case !r.Overdue(p.now):
		p.do(HoldCall(e))
		return
	default:
		s.Requests.Away = true
		p.moveRequest(r, approval.Parked, note.RequestParked)
		p.out.Answer.Deny = words.Parked(r.ID)
	}
	if s.Turn.CloseDialogOf(e.ID); r != nil {
		r.Wait = nil
	}
	s.Turn.Hear(p.now)
}

// answeredAtKeyboard reports whether the main agent's dialog has come and gone. The client leaves the hook running then.
func (p *pass) answeredAtKeyboard(r *approval.Request) bool {
	if r.Agent != "" {
		return false
	}
	_, status := p.facts.Activity(p.s)
	r.Wait.Shown = r.Wait.Shown || status == turn.StatusWaiting
	return r.Wait.Shown && status != turn.StatusWaiting && status != "" && clock.Passed(record.Lag, r.Asked, p.now)
}

// callsFinished closes the requests that a batch has overtaken: those that its agent waited on, and those whose calls it made.
func (p *pass) callsFinished(h Hook) {
	for _, r := range p.s.Requests.Pending() {
		made := func(call turn.Call) bool {
			ran := call.Outcome.Failure == "" || strings.Contains(call.Outcome.Failure, ": Exit code ")
			return ran && r.Same(p.callIn(h, call))
		}
		if r.Wait != nil && r.Agent == h.Agent || r.Wait == nil && slices.ContainsFunc(h.Calls, made) {
			p.closeRequest(r)
		}
	}
}

func (p *pass) closeRequest(r *approval.Request) {
	r.Wait = nil
	p.withdrawMessage(r)
	p.moveRequest(r, approval.Closed, note.RequestClosed)
}

// reviewRequests applies what has happened with no hook: the end of a process, and the passing of time.
func (p *pass) reviewRequests() {
	s := p.s
	gone := func(process caller.Process) bool { return p.facts.Sees(s.Client) && !p.facts.Alive(process) }
	for _, r := range s.Requests.Where((*approval.Request).Held) {
		switch w := r.Wait; {
		case !s.Running() || w.Client != s.Client.Process || gone(w.Client):
			p.endWait(r)
		case !gone(w.Hook):
		case r.State.Settled():
			r.Wait = nil
		default:
			// Esc ends the hook.
			s.Turn.LeaveDialogOf(r.ID)
			p.closeRequest(r)
		}
	}
	for _, r := range s.Requests.Where(func(r *approval.Request) bool { return r.Wait == nil && !r.State.Settled() && r.Overdue(p.now) }) {
		if p.withdrawMessage(r) {
			p.moveRequest(r, approval.Parked, note.ApprovalUnheard)
		} else {
			p.moveRequest(r, approval.Expired, note.RequestExpired)
		}
	}
	s.Requests.Prune(p.now)
}

// endWait parks a request whose hook can no longer answer it.
func (p *pass) endWait(r *approval.Request) {
	if r.Wait = nil; !r.State.Settled() {
		p.moveRequest(r, approval.Parked, note.RequestParked)
	}
}
