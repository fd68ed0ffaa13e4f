package statefile

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockLimit = 2 * time.Second
	lockRetry = 2 * time.Millisecond
)

// ErrLocked says that another process holds a lock.
var ErrLocked = errors.New("another hookmgr process holds the lock")

// lock takes the lock on path, and waits for it only if told to.
func lock(path string, wait bool) (*flock.Flock, error) {
	if err := makeFolder(path); err != nil {
		return nil, err
	}
	l := flock.New(path, flock.SetPermissions(fileMode), flock.SetFlag(os.O_CREATE|os.O_RDONLY|syscall.O_NONBLOCK))
	for start := time.Now(); ; time.Sleep(lockRetry) {
		switch got, err := l.TryLock(); {
		case err != nil:
			return nil, err
		case got && stillNamed(l):
			return l, nil
		case got:
			closeQuietly(l)
		case !wait:
			return nil, ErrLocked
		}
		if time.Since(start) >= lockLimit {
			return nil, fmt.Errorf("%w on %s, and has for %s", ErrLocked, path, lockLimit)
		}
	}
}

// stillNamed reports whether the locked file is the one at its path. A holder may remove the file, and
// a lock on the removed one keeps nobody out.
func stillNamed(l *flock.Flock) bool {
	held, heldErr := l.Stat()
	named, err := os.Stat(l.Path())
	return heldErr == nil && err == nil && os.SameFile(held, named)
}

// LockTick keeps ticks from overlapping. It returns ErrLocked at once if one is running.
func (st Store) LockTick() (unlock func(), err error) {
	l, err := lock(st.Dir+"/tick.lock", false)
	if err != nil {
		return nil, err
	}
	return func() { closeQuietly(l) }, nil
}
