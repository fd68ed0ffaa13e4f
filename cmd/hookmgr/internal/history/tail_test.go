package history

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/statefile"
)

func TestTailIsTheEndOfTheWhole(t *testing.T) {
	rapid.Check(t, func(c *rapid.T) {
		r, start := &hookrt.Runtime{Store: statefile.Store{Dir: t.TempDir()}}, time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC)
		add := func(journal string, entries ...policy.Entry) {
			if err := r.Store.Append(journal, entries); err != nil {
				c.Fatal(err)
			}
		}
		var journals []Journal
		for i := range rapid.IntRange(1, 4).Draw(c, "journals") {
			var entries []policy.Entry
			for run, length := range rapid.SliceOfN(rapid.SampledFrom([]int{1, 1, 1, 2, 60}), 0, 40).Draw(c, "repeats") {
				kind := rapid.SampledFrom([]policy.EntryKind{policy.EntryCommand, policy.EntryCycle}).Draw(c, "kind")
				for range length {
					entries = append(entries, policy.Entry{At: start.Add(time.Duration(len(entries)) * time.Minute), Kind: kind, Text: fmt.Sprint("run ", run)})
				}
			}
			journals = append(journals, Journal{About: statefile.About{Journal: fmt.Sprint("j", i), Name: fmt.Sprint(i)}})
			add(journals[i].Journal, entries...)
		}
		n, fold := rapid.IntRange(1, 30).Draw(c, "n"), rapid.Bool().Draw(c, "fold")
		since := rapid.SampledFrom([]*time.Time{nil, new(start.Add(90 * time.Minute))}).Draw(c, "since")
		whole, _ := Read(r, slices.Clone(journals), since, fold)
		if got, err := Tail(r, journals, since, fold, n); err != nil || !reflect.DeepEqual(got, whole[max(len(whole)-n, 0):]) {
			c.Fatalf("got %v (%v) of %v", got, err, whole)
		}
		add("j0", policy.Entry{At: start.AddDate(1, 0, 0), Kind: policy.EntryCommand, Text: "news"})
		if next, err := Read(r, journals, since, fold); err != nil || len(next) != 1 || next[0].Text != "news" {
			c.Fatalf("the next lines are %v (%v)", next, err)
		}
	})
}
