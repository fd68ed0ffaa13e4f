package statefile

import (
	"context"
	"errors"
	"fmt"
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
	l := flock.New(path, flock.SetPermissions(fileMode))
	var got bool
	err := makingFolder(path, func() (err error) {
		got, err = l.TryLock()
		return err
	})
	if err == nil && !got && wait {
		ctx, cancel := context.WithTimeout(context.Background(), lockLimit)
		defer cancel()
		if got, err = l.TryLockContext(ctx, lockRetry); ctx.Err() != nil && !got {
			return nil, fmt.Errorf("%w on %s, and has for %s", ErrLocked, path, lockLimit)
		}
	}
	if err == nil && !got {
		err = ErrLocked
	}
	if err != nil {
		return nil, err
	}
	return l, nil
}

// LockTick keeps ticks from overlapping. It returns ErrLocked at once if one is running.
func (st Store) LockTick() (unlock func(), err error) {
	l, err := lock(st.Dir+"/tick.lock", false)
	if err != nil {
		return nil, err
	}
	return func() { closeQuietly(l) }, nil
}
