package statefile

import (
	"os"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/caller"
)

const (
	receiptLife = 14 * 24 * time.Hour
	journalLife = 90 * 24 * time.Hour
	// strayLife is far longer than any process takes between making a session's bell and its state.
	strayLife = time.Hour
)

// Sweep removes old receipts and journals, and what dead processes left behind.
func (st Store) Sweep(now time.Time, alive func(caller.Process) bool) {
	for process := range st.Clients {
		if !alive(process) {
			st.unlinkClient(process)
		}
	}
	older := func(dir, name string, life time.Duration) bool {
		at := st.Stamped(Stamp(dir + "/" + name))
		return at == nil || now.Sub(*at) > life
	}
	st.sweep(receiptsDir, func(name string) bool { return older(receiptsDir, name, receiptLife) })
	st.sweep(journalDir, func(name string) bool {
		journal, _, _ := strings.Cut(name, ".")
		return older(journalDir, journal+journalSuffix, journalLife) && older(journalDir, name, journalLife)
	})
	st.sweep(bellsDir, func(id string) bool {
		return st.Stamped(Stamp(sessionsDir+"/"+id+stateSuffix)) == nil && older(bellsDir, id, strayLife)
	})
	for _, dir := range [...]string{sessionsDir, outboxDir} {
		st.sweep(dir, func(name string) bool { return strings.HasSuffix(name, ".tmp") && older(dir, name, strayLife) })
	}
}

func (st Store) sweep(dir string, stale func(name string) bool) {
	names, _ := st.names(dir, "")
	for _, name := range names {
		if stale(name) {
			_ = os.Remove(st.path(dir, name))
		}
	}
}
