// Package hookrt runs the one pass that hooks, ticks and commands share, and owns the I/O toward the client:
//
//	event → lock the session's state → policy, which reads the transcript's delta → commit → answer, then effects
package hookrt

import (
	"os"
	"time"
	_ "time/tzdata" // Usage limits name their time zone, and a container may have no zone files.

	"github.com/hookmgr/hookmgr/hookrt/files"
	"github.com/hookmgr/hookmgr/statefile"
)

// Runtime is hookmgr in one process's environment.
type Runtime struct {
	Store statefile.Store
	Home  string
}

// Open finds the state folder. It reads and writes nothing.
func Open() (*Runtime, error) {
	store, err := statefile.Locate(os.Getenv)
	return &Runtime{Store: store, Home: os.Getenv("HOME")}, err
}

func (r *Runtime) pass() Pass { return Pass{machine{r}} }

// Now is the time in this process's zone.
func (r *Runtime) Now() time.Time { return time.Now().Round(0).Add(r.skew("skew")) }

// zone returns the zone that a value of TZ names, or nil. The empty name is the machine's own.
func zone(name string) *time.Location {
	if name == os.Getenv("TZ") {
		return time.Local
	}
	if name == "" {
		name = "/etc/localtime"
	}
	if name[0] == ':' {
		name = name[1:]
	}
	location, err := time.LoadLocation(name)
	if err != nil {
		data, _ := files.Read(name, 1<<20)
		location, _ = time.LoadLocationFromTZData(name, data)
	}
	return location
}
