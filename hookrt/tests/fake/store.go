package fake

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/statefile"
)

// Store keeps sessions between passes.
type Store interface {
	// Load fails with statefile.ErrUnknown if there is no such session.
	Load(id string) (*policy.Session, error)
	Save(*policy.Session, policy.Outcome) error
	// IDs are in order.
	IDs() ([]string, error)
}

// Memory holds each session as the text of its state file, so that whatever that text loses is lost here too.
type Memory map[string]string

// Load decodes and validates a session.
func (m Memory) Load(id string) (*policy.Session, error) {
	text, found := m[id]
	if !found {
		return nil, statefile.ErrUnknown
	}
	s := &policy.Session{}
	if err := json.Unmarshal([]byte(text), s); err != nil {
		return nil, err
	}
	return s, s.Validate()
}

// Save encodes or forgets a session.
func (m Memory) Save(s *policy.Session, out policy.Outcome) error {
	if out.Forget {
		delete(m, s.ID)
	} else {
		data, _ := json.Marshal(s)
		m[s.ID] = string(data)
	}
	return nil
}

// IDs lists the sessions.
func (m Memory) IDs() ([]string, error) { return slices.Sorted(maps.Keys(m)), nil }

// Disk is a real state folder.
type Disk struct{ statefile.Store }

// Load treats a damaged file as a failure.
func (d Disk) Load(id string) (*policy.Session, error) {
	file, err := d.Peek(id)
	return file.Session, err
}

// Save commits or removes a session under its lock.
func (d Disk) Save(s *policy.Session, out policy.Outcome) error {
	file, err := d.Open(s.ID, true)
	if err != nil {
		return err
	}
	defer file.Close()
	if file.Session = s; out.Forget {
		return file.Remove()
	}
	return file.Commit(out.Backup, out.Durable)
}

// IDs lists the sessions.
func (d Disk) IDs() ([]string, error) {
	ids, err := d.Store.IDs()
	slices.Sort(ids)
	return ids, err
}
