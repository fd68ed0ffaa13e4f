package statefile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/hookmgr/hookmgr/policy/shift"
)

const (
	shiftsDir = "shifts"
	shiftFile = "shift.json"
	// InputsFile, beside a shift's state, holds its shift.Inputs.
	InputsFile = "inputs.json"
)

// ShiftPath is one of a shift's files.
func (st Store) ShiftPath(id, name string) string { return st.path(shiftsDir, id+"/"+name) }

// Shift reads a shift without its lock. It falls back on the copy that is kept against damage.
func (st Store) Shift(id string) (*shift.Shift, error) {
	var first error
	for _, name := range [...]string{shiftFile, shiftFile + backupSuffix} {
		var s *shift.Shift
		_, err := readJSON(st.ShiftPath(id, name), &s)
		if err == nil && s != nil && s.ID == id {
			return s, nil
		} else if first = cmp.Or(first, err); errors.Is(err, ErrNewer) {
			break
		}
	}
	return nil, cmp.Or(first, ErrUnknown)
}

// Shifts lists the shifts, the latest first. The error names those that could not be read, and comes with the rest.
func (st Store) Shifts() (all []*shift.Shift, err error) {
	ids, err := st.names(shiftsDir, "")
	for _, id := range slices.DeleteFunc(ids, func(id string) bool { return !ValidID(id) }) {
		if s, unread := st.Shift(id); unread == nil {
			all = append(all, s)
		} else if !errors.Is(unread, ErrUnknown) {
			err = errors.Join(err, unread)
		}
	}
	slices.SortFunc(all, func(a, b *shift.Shift) int { return b.Started.Compare(a.Started) })
	return all, err
}

// EditShift changes a shift under its lock, and has it on disk before it returns. One that has no state starts with only its id.
func (st Store) EditShift(id string, edit func(*shift.Shift) error) (*shift.Shift, error) {
	unlock, err := st.Await(context.Background(), id+"/state")
	if err != nil {
		return nil, err
	}
	defer unlock()
	s, err := st.Shift(id)
	if errors.Is(err, ErrUnknown) {
		s = &shift.Shift{Version: sharedVersion, ID: id}
	} else if err != nil {
		return nil, err
	}
	before := encode(s)
	if err := edit(s); err != nil {
		return s, err
	}
	if data := encode(s); !bytes.Equal(data, before) {
		if err := replace(st.ShiftPath(id, shiftFile), data, true); err != nil {
			return s, fmt.Errorf("the shift cannot be saved: %w", err)
		}
		if replace(st.ShiftPath(id, shiftFile+backupSuffix), data, false) != nil {
			_ = os.Remove(st.ShiftPath(id, shiftFile+backupSuffix))
		}
	}
	return s, nil
}

// Await takes one of the locks of shifts, for as long as that takes.
func (st Store) Await(ctx context.Context, name string) (unlock func(), err error) {
	path := st.path(shiftsDir, name+".lock")
	if err := makeFolder(path); err != nil {
		return nil, err
	}
	l := flock.New(path, flock.SetPermissions(fileMode))
	_, err = l.TryLockContext(ctx, lockRetry)
	return func() { closeQuietly(l) }, err
}

// PutFile stores a value as one of a shift's files.
func PutFile[T any](st Store, id, name string, value T) error {
	return replace(st.ShiftPath(id, name), encode(value), true)
}

// GetFile reads it back. One that is missing gives the zero value.
func GetFile[T any](st Store, id, name string) (value T, err error) {
	_, err = readJSON(st.ShiftPath(id, name), &value)
	return value, err
}

// SweepShifts removes those that ended as long ago as a journal lasts, and what a start that was cut short has left.
func (st Store) SweepShifts(now time.Time) {
	ids, _ := st.names(shiftsDir, "")
	for _, id := range slices.DeleteFunc(ids, func(id string) bool { return !ValidID(id) }) {
		if at := st.Stamped(Stamp(shiftsDir + "/" + id)); at != nil && now.Sub(*at) > journalLife {
			if s, err := st.Shift(id); errors.Is(err, ErrUnknown) || err == nil && !s.Stands() {
				_ = os.RemoveAll(st.path(shiftsDir, id))
			}
		}
	}
}

// Whose returns the session that last wrote to a journal, or "".
func (st Store) Whose(journal string) string {
	var about About
	_, _ = readJSON(st.path(journalDir, journal+aboutSuffix), &about)
	return about.SessionID
}
