package statefile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/gofrs/flock"
	"github.com/tidwall/gjson"

	"github.com/hookmgr/hookmgr/policy"
)

// Version is the format of the sessions that this program writes, and sharedVersion that of the files that all share.
const (
	Version       = 2
	sharedVersion = 1
)

const (
	stateSuffix  = ".json"
	backupSuffix = ".bak"
	damagedInfix = ".damaged-"
)

var (
	// ErrUnknown says that there is no state for a session.
	ErrUnknown = errors.New("hookmgr does not know this session")
	// ErrNewer says that a file was written by a later release, and is left alone.
	ErrNewer = errors.New("it was written by a newer hookmgr, and is left alone. Upgrade this one")
)

// File is a session's state as it was read.
type File struct {
	Session *policy.Session
	// Damage is set if the file could not be understood and was set aside.
	Damage *policy.Recovered

	store Store
	lock  *flock.Flock
	// stored is what the file holds.
	stored []byte
}

// Bell is the path of a session's doorbell. It is never replaced, so it also carries the session's lock.
func (st Store) Bell(id string) string { return st.path(bellsDir, id) }

// Ring rings a session's doorbell.
func (st Store) Ring(id string) error {
	return writeFile(st.Bell(id), 0, strconv.AppendInt(nil, time.Now().UnixNano(), 10), false)
}

// IDs lists the sessions that have state, or a backup that it can come back from.
func (st Store) IDs() ([]string, error) {
	ids, err := st.names(sessionsDir, stateSuffix, backupSuffix)
	return slices.DeleteFunc(ids, func(id string) bool { return !ValidID(id) }), err
}

// Open locks a session and reads it. With create, one that has no state starts empty.
func (st Store) Open(id string, create bool) (*File, error) {
	if !ValidID(id) {
		return nil, fmt.Errorf("%.40q is not a session id", id)
	}
	l, err := lock(st.Bell(id), true)
	if err != nil {
		return nil, err
	}
	f := &File{store: st, lock: l}
	if err = f.read(id, stateSuffix); err != nil {
		err = f.recover(id, err)
	}
	if errors.Is(err, ErrUnknown) {
		switch {
		case create:
			f.Session, err = &policy.Session{Version: Version, ID: id}, nil
		case f.Damage != nil:
			err = fmt.Errorf("the state file was damaged (%s) and is kept as %s. There is no copy to restore", f.Damage.Cause, f.Damage.KeptAs)
		default:
			_ = os.Remove(st.Bell(id))
		}
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// Peek reads a session without its lock, for a look that changes nothing.
func (st Store) Peek(id string) (*File, error) {
	f := &File{store: st}
	return f, f.read(id, stateSuffix)
}

// damage is the reason why a file's content cannot be understood.
type damage struct{ error }

func (f *File) read(id, suffix string) error {
	path := f.store.path(sessionsDir, id+suffix)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(data) == 0 {
		return ErrUnknown
	} else if err != nil {
		return err
	}
	s := &policy.Session{}
	if gjson.GetBytes(data, "version").Int() == 1 {
		err = migrateVersion1(data, s)
	} else {
		err = decode(data, s)
	}
	switch {
	case s.Version > Version:
		return fmt.Errorf("%s: %w", path, ErrNewer)
	case err != nil:
		return damage{err}
	case s.Version < 1 || s.ID != id:
		return damage{errors.New("it has no version, or another session's id")}
	}
	if err := s.Validate(); err != nil {
		return damage{err}
	}
	f.Session = s
	if suffix == stateSuffix {
		f.stored = data
	}
	return nil
}

// recover sets a damaged file aside, and falls back on the backup of one that is damaged or missing.
func (f *File) recover(id string, cause error) error {
	if bad, ok := errors.AsType[damage](cause); ok {
		path := f.store.path(sessionsDir, id)
		f.Damage = &policy.Recovered{Cause: bad.Error(), KeptAs: path + damagedInfix + strconv.FormatInt(time.Now().UnixNano(), 10)}
		if err := os.Rename(path+stateSuffix, f.Damage.KeptAs); err != nil {
			return fmt.Errorf("%s%s is damaged (%w), and cannot be set aside: %w", path, stateSuffix, bad, err)
		}
	} else if !errors.Is(cause, ErrUnknown) {
		return cause
	}
	err := f.read(id, backupSuffix)
	if _, bad := errors.AsType[damage](err); bad {
		return ErrUnknown
	}
	if f.Damage != nil {
		f.Damage.Restored = err == nil
	}
	return err
}

// Damaged lists the state files that were set aside.
func (st Store) Damaged() []string {
	paths, _ := fs.Glob(os.DirFS(st.Dir), sessionsDir+"/*"+damagedInfix+"*")
	for i, path := range paths {
		paths[i] = st.Dir + "/" + path
	}
	return paths
}

// Changed reports whether the session differs from what was read.
func (f *File) Changed() bool { return !bytes.Equal(encode(f.Session), f.stored) }

// Read returns the session, and any damage that was found.
func (f *File) Read() (*policy.Session, *policy.Recovered) { return f.Session, f.Damage }

// Save stores the session if it has changed. The backup follows before anything is acknowledged, and
// never holds a change that was refused.
func (f *File) Save(way policy.Save) error {
	if way == policy.Forget {
		return f.remove()
	}
	data, durable := encode(f.Session), way == policy.Durable
	if bytes.Equal(data, f.stored) {
		return nil
	}
	path := f.store.path(sessionsDir, f.Session.ID)
	err := replace(path+stateSuffix, data, durable)
	// On a full disk `off` still has to work. The backup makes room, unless it is the only copy.
	if diskFull(err) && f.stored != nil {
		if overwrite(path+stateSuffix, len(f.stored), data) {
			err = nil
		} else if os.Remove(path+backupSuffix) == nil {
			err = replace(path+stateSuffix, data, durable)
		}
	}
	if err != nil {
		return err
	}
	// A stale backup is worse than none.
	if f.stored = data; way >= policy.Backup && replace(path+backupSuffix, data, false) != nil {
		_ = os.Remove(path + backupSuffix)
	}
	return nil
}

// remove deletes the session's files, the backup first so that nothing comes back from it.
func (f *File) remove() error {
	s := f.Session
	path := f.store.path(sessionsDir, s.ID)
	for _, file := range [...]string{path + backupSuffix, path + stateSuffix, f.store.Bell(s.ID)} {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if link, ok := f.store.Client(s.Client.Process); ok && link.Session == s.ID {
		f.store.unlinkClient(s.Client.Process)
	}
	return nil
}

// Close gives up the lock.
func (f *File) Close() { closeQuietly(f.lock) }
