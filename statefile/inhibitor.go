package statefile

import (
	"os"
	"time"

	"github.com/hookmgr/hookmgr/policy/caller"
)

const inhibitorSuffix = ".awake.json"

// Inhibitor is the process that keeps the machine awake for a goal, and the client that it is tied to.
// It is kept beside the journal, which follows a goal from one session to the next.
type Inhibitor struct {
	Client  caller.Process `json:"client"`
	Process caller.Process `json:"process"`
	Started time.Time      `json:"started"`
}

// Inhibitor returns the one that was last started for a journal's goal, or nil.
func (st Store) Inhibitor(journal string) *Inhibitor {
	var in Inhibitor
	if _, err := readJSON(st.path(journalDir, journal+inhibitorSuffix), &in); err != nil || in.Client.PID == 0 {
		return nil
	}
	return &in
}

// SetInhibitor records one, or with nil that there is none. The caller holds the lock of the journal's session.
func (st Store) SetInhibitor(journal string, in *Inhibitor) error {
	path := st.path(journalDir, journal+inhibitorSuffix)
	if in == nil {
		return os.Remove(path)
	}
	return replace(path, encode(in), false)
}
