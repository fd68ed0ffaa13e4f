package statefile

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/hookmgr/hookmgr/policy/alert"
	"github.com/hookmgr/hookmgr/policy/digest"
)

// outboxLife is how long an alert that the operator's command keeps failing on is worth another try.
const outboxLife = 12 * time.Hour

// Spool keeps an alert until the operator's command has taken it. Alerts often come when the network is down.
func (st Store) Spool(a alert.Notice) error {
	name := fmt.Sprintf("%020d-%08x%s", a.At.UnixNano(), digest.Of(a.SessionID, a.Text), stateSuffix)
	return replace(st.path(outboxDir, name), encode(a), false)
}

// Drain sends the spooled alerts, oldest first, until one fails or more says to stop. If another
// process is at it, that one sends them.
func (st Store) Drain(now time.Time, more func() bool, send func(alert.Notice) error) error {
	for more() {
		names, err := st.names(outboxDir, stateSuffix)
		if err != nil || len(names) == 0 {
			return err
		}
		if err := st.sendOne(st.path(outboxDir, names[0]+stateSuffix), now, send); errors.Is(err, ErrLocked) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (st Store) sendOne(path string, now time.Time, send func(alert.Notice) error) error {
	l, err := lock(st.Dir+"/outbox.lock", false)
	if err != nil {
		return err
	}
	defer closeQuietly(l)
	var alert alert.Notice
	if _, err := readJSON(path, &alert); err == nil && now.Sub(alert.At) < outboxLife {
		if err := send(alert); err != nil {
			return err
		}
	}
	return os.RemoveAll(path)
}
