package statefile

import (
	"os"
	"strconv"
	"strings"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/caller"
)

// clientPath is a symbolic link, which is made and read in one call. Its target holds a caller.Link.
func (st Store) clientPath(p caller.Process) string {
	return st.path(clientsDir, strconv.Itoa(p.PID)+"-"+p.Start)
}

// Client looks a process up.
func (st Store) Client(p caller.Process) (caller.Link, bool) {
	target, err := os.Readlink(st.clientPath(p))
	session, wiring, _ := strings.Cut(target, ":")
	return caller.Link{Session: session, Wiring: caller.Wiring{Direct: strings.Contains(wiring, "d"), Socket: strings.Contains(wiring, "s")}}, err == nil
}

// LinkClient records that a session's client is running it.
func (st Store) LinkClient(s *policy.Session) error {
	path, target := st.clientPath(s.Client.Process), s.ID+":"
	if s.Client.Wiring.Direct {
		target += "d"
	}
	if s.Client.Wiring.Socket {
		target += "s"
	}
	if old, _ := os.Readlink(path); old == target {
		return nil
	}
	st.unlinkClient(s.Client.Process)
	if err := makeFolder(path); err != nil {
		return err
	}
	return os.Symlink(target, path)
}

func (st Store) unlinkClient(p caller.Process) { _ = os.Remove(st.clientPath(p)) }

// Clients yields the recorded client processes.
func (st Store) Clients(yield func(caller.Process) bool) {
	names, _ := st.names(clientsDir, "")
	for _, name := range names {
		digits, start, _ := strings.Cut(name, "-")
		if pid, err := strconv.Atoi(digits); err == nil && !yield(caller.Process{PID: pid, Start: start}) {
			return
		}
	}
}
