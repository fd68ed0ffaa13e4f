package fake

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/hookmgr/hookmgr/hookrt"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/statefile"
)

// Store keeps sessions between passes.
type Store interface {
	// Load fails with statefile.ErrUnknown if there is no such session.
	Load(id string) (*policy.Session, error)
	Open(id string, create bool) (hookrt.File, error)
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

// Open needs no lock.
func (m Memory) Open(id string, create bool) (hookrt.File, error) {
	s, err := m.Load(id)
	if create && errors.Is(err, statefile.ErrUnknown) {
		s, err = &policy.Session{Version: statefile.Version, ID: id}, nil
	}
	return memoryFile{m, s}, err
}

type memoryFile struct {
	store   Memory
	session *policy.Session
}

func (f memoryFile) Read() (*policy.Session, *policy.Recovered) { return f.session, nil }
func (memoryFile) Close()                                       {}

func (f memoryFile) Save(way policy.Save) error {
	data, err := json.Marshal(f.session)
	if f.store[f.session.ID] = string(data); way == policy.Forget {
		delete(f.store, f.session.ID)
	}
	return err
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

// Open locks and reads a session.
func (d Disk) Open(id string, create bool) (hookrt.File, error) { return d.Store.Open(id, create) }
