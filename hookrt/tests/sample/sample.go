// Package sample makes up nights of sessions and shifts, for tests and for the picture in the docs.
package sample

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/hookrt/report"
	"github.com/hookmgr/hookmgr/hookrt/wording"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/settings"
)

// Hostile is text that would do harm if it were taken for markup or for a terminal's controls.
const Hostile = "<script>document.title='taken'</script>\"><img src=x onerror=alert(1)>\x1b]0;taken\a\x1b[2J\u202e\r\n決済の再試行を直す 👩‍💻"

// Morning is when the night's report is made.
func Morning() time.Time { return time.Date(2026, 3, 11, 8, 4, 0, 0, time.UTC) }

// Night is the report of that night.
func Night() report.Report {
	r := report.Report{At: Morning(), Sessions: []report.Session{storefront(), billing()}}
	r.Conclude()
	return r
}

// Long is a report on one journal of about n entries, of every kind, whose texts all hold text.
func Long(n int, text string) report.Report {
	j := start(text, Morning().Add(-time.Duration(n)*time.Minute), text)
	for i := 0; len(j.entries) < n; i++ {
		j.work(5*time.Minute, fmt.Sprint(text, i))
		for _, kind := range []policy.EntryKind{policy.EntryQuestion, policy.EntryDenied, policy.EntryAlert, policy.EntryFault, policy.EntryHandover} {
			j.log(kind, policy.Working, fmt.Sprint(text, string(rune('一'+i%20_000))))
		}
		j.wait(2*time.Minute, policy.EntryOutage, policy.Retrying, text)
		j.wait(time.Minute, policy.EntryAlert, policy.Blocked, text)
	}
	j.observe(policy.Entry{Kind: policy.EntryCycle, Cycle: &policy.Cycle{Said: text, DoneWhen: text, Check: &policy.Check{Output: text}}})
	s := j.session(text, &wording.View{State: policy.Blocked, Objective: text, Reason: text + "!", Attention: []string{text}})
	s.SetUncommitted([]string{text})
	s.Offer(report.ShowChanges, git.Script{{"git", "-C", text, "diff"}})
	r := report.Report{At: Morning(), Sessions: []report.Session{s}, Faults: s.Faults}
	r.Conclude()
	return r
}

func billing() report.Session {
	j := start("billing-api", Morning().Add(-10*time.Hour), "Move invoices to the new ledger schema, and keep the test suite green")
	const began, snapshot = "3f9c2ab41d07e65b8a90c4d2f1e7b3a6c5d80914", "b81e5c70a2d94f36e1c08b7a5d3f92e46c1a07d5"
	j.observe(policy.Entry{Kind: policy.EntryCheckout, Start: &place.Start{Checkout: "/srv/billing-api", Branch: "main", Head: began, Snapshot: snapshot, Changed: 1}})
	j.work(48*time.Minute, "ledger: add the entries table and its migration")
	j.work(57*time.Minute, "invoices: write to both schemas")
	j.log(policy.EntryQuestion, policy.Working, "Should voided invoices move too, or stay in the old table?")
	j.work(41*time.Minute, "backfill: copy invoices in batches of 5,000")
	j.wait(14*time.Minute, policy.EntryOutage, policy.Retrying, "the API failed: overloaded (529)")
	j.work(66*time.Minute, "backfill: resume from the last batch")
	j.work(39*time.Minute, "ledger: round half to even, as the old code did")
	j.wait(71*time.Minute, policy.EntryLimit, policy.Limited, "a usage limit was reached")
	j.work(52*time.Minute, "invoices: read from the ledger behind a flag")
	j.log(policy.EntryQuestion, policy.Working, "May I drop the legacy_total column now?")
	j.work(63*time.Minute, "credit notes: post as reversing entries")
	j.wait(9*time.Minute, policy.EntryHeld, policy.Waiting, "held off because background work is running")
	j.work(74*time.Minute, "reports: compare totals across both schemas")
	j.work(62*time.Minute, "docs: describe the cut-over and its rollback")
	j.log(policy.EntryEnded, policy.Ended, "the goal ended: its end time, 08:00, has come")
	j.observe(policy.Entry{Kind: policy.EntryCycle, Cycle: &policy.Cycle{
		Said: "Invoices and credit notes post to the ledger, and the totals of both schemas agree.\nRefunds are begun and not committed.",
	}})
	s := j.session("7c1e94b2-5d0a-4c8e-9f31-2b6a8d40e7c5", nil)
	s.SetUncommitted([]string{"refunds/ledger.go", "refunds/ledger_test.go"})

	const branch = "night-0310-2204-7c1e94b2"
	script := func(commands ...string) (all git.Script) {
		for _, command := range commands {
			all = append(all, append([]string{"git", "-C", s.Project}, strings.Split(command, "|")...))
		}
		return all
	}
	s.Offer(report.ShowCommits, script("log|--reverse|-p|"+began[:12]+".."+s.Commits[len(s.Commits)-1].Hash))
	s.Offer(report.ShowChanges, git.ShowChanges(s.Start.Start))
	s.OfferTakeBack(git.TakeBack{Script: script("switch|-c|"+branch, "add|--|.", "commit|-a|--no-verify|--allow-empty|-m|Uncommitted work",
		"switch|main", "reset|--keep|"+began[:12], "stash|apply|--index|"+snapshot)}, branch, nil, Morning())
	return s
}

func storefront() report.Session {
	const request = "Bash: npm publish --tag next"
	j := start("storefront", Morning().Add(-10*time.Hour), "Work the open issues labelled accessibility, one branch each")
	j.work(71*time.Minute, "checkout: label the card fields")
	j.work(84*time.Minute, "nav: keep focus inside the open menu")
	j.wait(14*time.Minute, policy.EntryOutage, policy.Retrying, "the API failed: overloaded (529)")
	j.work(96*time.Minute, "search: announce the number of results")
	j.wait(71*time.Minute, policy.EntryLimit, policy.Limited, "a usage limit was reached")
	j.work(108*time.Minute, "theme: raise the contrast of muted text")
	j.work(112*time.Minute, "gallery: let arrow keys move between images")
	j.wait(15*time.Minute, policy.EntryAlert, policy.Blocked, "waiting for you on "+request)
	return j.session("e52f08ad-91b7-4a63-8c2d-f47a1c90b3e6", &wording.View{
		State: policy.Blocked, Objective: j.entries[0].Text, Reason: "waiting on " + request, ContextTokens: &j.context, TriggerTokens: &j.trigger,
		Attention: []string{"still waiting for you, after 30m, on " + request},
	})
}

// journal is a journal in the making.
type journal struct {
	name             string
	at               time.Time
	context, trigger int64
	handedOver       bool
	spent            settings.Spent
	entries          []policy.Entry
	commits          []git.Commit
	dice             *rand.Rand
}

func start(name string, at time.Time, objective string) *journal {
	j := &journal{name: name, at: at, context: 24_000, trigger: 167_000, dice: rand.New(rand.NewPCG(4, uint64(len(name))))}
	j.log(policy.EntryStarted, policy.Working, objective)
	return j
}

func (j *journal) log(kind policy.EntryKind, state policy.State, text string) {
	j.entries = append(j.entries, policy.Entry{
		At: j.at, Kind: kind, Text: text, State: state, Context: new(j.context), Trigger: new(j.trigger), Spent: j.spent,
	})
}

func (j *journal) observe(e policy.Entry) {
	e.At = j.at
	j.entries = append(j.entries, e)
}

// work runs cycles for a time, and ends in a commit.
func (j *journal) work(length time.Duration, subject string) {
	j.log(policy.EntryArmed, policy.Working, "armed the goal: the doorbell rang")
	for end := j.at.Add(length); j.at.Before(end); {
		j.at = j.at.Add(min(time.Duration(2+j.dice.IntN(5))*time.Minute, end.Sub(j.at)))
		growth := 600 + j.dice.Int64N(100)*j.dice.Int64N(150)
		j.context = min(j.context+growth, j.trigger)
		j.spent = settings.Spent{Cycles: j.spent.Cycles + 1, Tokens: j.spent.Tokens + 6*growth}
		j.log(policy.EntryArmed, policy.Working, "armed the goal: the turn stopped")
		switch {
		case j.context == j.trigger:
			j.context, j.handedOver = 28_000+j.dice.Int64N(9000), false
			j.log(policy.EntryCompaction, policy.Working, "the context was compacted")
		case j.context > j.trigger-28_000 && !j.handedOver:
			j.handedOver = true
			j.log(policy.EntryHandover, policy.Working, "the handover was written to /srv/"+j.name+"/Notes/TODO.md")
			j.entries[len(j.entries)-1].Handover = &policy.Handover{Path: "/srv/" + j.name + "/Notes/TODO.md", Excerpt: "In hand: " + subject + ". The tests pass."}
		}
	}
	folder, _, _ := strings.Cut(subject, ":")
	change := git.FileStat{Path: strings.ReplaceAll(folder, " ", "") + "/index.go", Lines: git.Lines{Added: 3 * len(subject), Deleted: len(subject) % 17}}
	j.commits = append(j.commits, git.Commit{
		At: j.at.Add(-4 * time.Minute), Hash: fmt.Sprintf("%07x", j.dice.Uint32()>>4), Subject: subject,
		Files: 1, Lines: change.Lines, Changes: []git.FileStat{change},
	})
}

func (j *journal) wait(length time.Duration, kind policy.EntryKind, state policy.State, text string) {
	j.log(kind, state, text)
	j.at = j.at.Add(length)
}

func (j *journal) session(id string, view *wording.View) report.Session {
	var present *report.Present
	if view != nil {
		present = &report.Present{View: *view, Live: true}
	}
	s, _ := report.Build(j.entries, present, time.Time{}, Morning())
	s.SessionID, s.Name, s.Project = id, j.name, "/srv/"+j.name
	s.SetCommits(j.commits)
	return s
}
