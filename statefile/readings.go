package statefile

import (
	"time"

	"github.com/hookmgr/hookmgr/policy/meter"
)

const readingsDir = "readings"

// Reading returns what a session's status line has been told, or nil.
func (st Store) Reading(id string) *meter.Reading {
	var r *meter.Reading
	if _, err := readJSON(st.path(readingsDir, id+stateSuffix), &r); err != nil {
		return nil
	}
	return r
}

// PutReading takes no lock, so that the status line never stands in a hook's way. The client runs one at a time.
func (st Store) PutReading(id string, r meter.Reading) error {
	return replace(st.path(readingsDir, id+stateSuffix), encode(r), false)
}

// SweepReadings removes those of sessions that have been forgotten.
func (st Store) SweepReadings(now time.Time) {
	st.sweep(readingsDir, func(name string) bool {
		at := st.Stamped(Stamp(readingsDir + "/" + name))
		return st.Stamped(Stamp(sessionsDir+"/"+name)) == nil && at != nil && now.Sub(*at) > strayLife
	})
}
