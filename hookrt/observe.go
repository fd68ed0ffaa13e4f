package hookrt

import (
	"cmp"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/files"
	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/meter"
	"github.com/hookmgr/hookmgr/policy/place"
)

const (
	// checkoutLimit is the longest that the start or the end of a goal waits for git.
	checkoutLimit = 2 * time.Second
	// mostEndCommits keeps an entry well within what counts as a journal's end.
	mostEndCommits = 1000
)

// observe adds an entry that records no decision.
func (r *Runtime) observe(s *policy.Session, e policy.Entry) error {
	e.At = r.Now()
	return r.Store.Append(s.Journal(), []policy.Entry{e})
}

func (r *Runtime) recordStart(s *policy.Session) error {
	if s.Place.Checkout == "" {
		return nil
	}
	reader := git.NewReader(checkoutLimit)
	start := reader.Start(s.Place.Checkout, s.Journal(), s.Goal.Started)
	defer reader.DropSnapshots(s.Place.Checkout, r.Now(), func(journal string) bool { return r.Store.JournalWritten(journal) != nil })
	return r.observe(s, policy.Entry{Kind: policy.EntryCheckout, Start: &start})
}

// recordEnd records nothing where git cannot tell, which leaves the question to the report.
func (r *Runtime) recordEnd(s *policy.Session, since time.Time) error {
	at := git.Find(s.Place.Checkout)
	if at.Top == "" || at.Top != s.Place.Checkout {
		return nil
	}
	period := git.Period{From: since, To: r.Now()}
	latest, _ := r.Store.JournalEnd(s.Journal())
	for _, e := range latest {
		if e.Start != nil {
			period.Earlier = e.Start.Earlier
		}
	}
	made, err := git.NewReader(checkoutLimit).Made(at.Top, []string{"HEAD"}, period)
	if err != nil || len(made) > mostEndCommits {
		return nil
	}
	return r.observe(s, policy.Entry{Kind: policy.EntryCheckout, End: &place.End{Checkout: at.Top, CommonDir: at.CommonDir, Commits: made}})
}

// complete adds to an entry what will be gone by the time of the report.
func (r *Runtime) complete(s *policy.Session, e *policy.Entry) {
	if e.Kind == policy.EntryEnded {
		e.Quota = cmp.Or(r.Store.Reading(s.ID), &meter.Reading{Quota: s.Meter.Quota}).Quota
	}
	// The same pass has seen that no link diverts the path.
	if h := e.Handover; h != nil {
		text, _ := files.ReadText(h.Path, 1<<20)
		h.Excerpt = policy.Abridge(text)
	}
}
