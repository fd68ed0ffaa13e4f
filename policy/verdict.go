package policy

import (
	"github.com/hookmgr/hookmgr/policy/approval"
	"github.com/hookmgr/hookmgr/policy/caller"
	"github.com/hookmgr/hookmgr/policy/goal"
	"github.com/hookmgr/hookmgr/policy/grammar"
	"github.com/hookmgr/hookmgr/policy/mail"
	"github.com/hookmgr/hookmgr/policy/note"
	"github.com/hookmgr/hookmgr/policy/words"
)

// giveVerdict takes the operator's word on a request. The hook that holds the call passes it on, or else a message does.
func (p *pass) giveVerdict(v grammar.Verdict, by caller.Actor) (upshot, error) {
	s := p.s
	p.reviewRequests()
	r, state, answer := s.Requests.Find(v.ID), approval.Approved, note.Approved
	switch v.Word {
	case grammar.Deny:
		state, answer = approval.Denied, note.Denied
	case grammar.Answer:
		state, answer = approval.Answered, note.Answered
	case grammar.Approve:
	}
	if r == nil {
		return onlyAnswers, note.NoSuchRequest.With(v.ID)
	} else if err := r.Refusal(state); err != nil {
		return onlyAnswers, err
	}
	// A refusal is not worth a turn where no work is wanted, nor is a question that is only waved away.
	silent := state == approval.Denied && (!s.Goal.Is(goal.Active) || r.IsQuestion() && v.Text == "")
	done, outlook := changesSettings, note.Note{}
	switch {
	case r.Wait != nil:
		r.Wait.Reason = v.Text
	case silent:
		p.withdrawMessage(r)
	default:
		m, err := p.admit(mail.Message{Kind: mail.Verdict, Text: words.Verdict(r, state, v.Text, s.Goal.Is(goal.Active)), From: by})
		if err != nil {
			return onlyAnswers, err
		}
		p.withdrawMessage(r)
		p.endBackOff()
		r.Message, done, outlook = m.ID, startsWork, p.outlook(&m)
	}
	p.moveRequest(r, state, note.RequestDecided)
	told := answer.Because(outlook, r.ID, r.Summary)
	if state == approval.Approved && r.Wait == nil {
		told = told.At(*r.Deadline())
	}
	p.tell(told)
	return done, nil
}

// withdrawMessage takes back the news of an approval, and reports whether the agent had yet to get it.
func (p *pass) withdrawMessage(r *approval.Request) bool {
	dropped := p.s.Mail.Withdraw(r.Message, p.now)
	p.record(dropped)
	r.Message = ""
	return len(dropped) > 0
}

// holdVerdicts keeps earlier verdicts from setting anything going after `off` or `pause`. What was approved and not used is parked again.
func (p *pass) holdVerdicts() {
	for _, r := range p.s.Requests.In(approval.Approved) {
		if r.Wait == nil {
			p.withdrawMessage(r)
			p.moveRequest(r, approval.Parked, note.ApprovalWithdrawn)
		}
	}
	p.s.Mail.TieVerdictsToGoal()
}
