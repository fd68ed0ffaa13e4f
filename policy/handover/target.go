package handover

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/plain"
)

// Target is where a handover goes.
type Target struct {
	// Path is the file that the agent writes, and Before its digest until then.
	Path   string        `json:"path"`
	Before digest.Digest `json:"before,omitempty"`
	// CopyTo is the wanted path, if the agent would meet a dialog there.
	CopyTo string `json:"copy_to,omitempty"`
	// Repo and Anchor name the issue that the agent posts it to.
	Repo   string `json:"repo,omitempty"`
	Anchor string `json:"anchor,omitempty"`
}

// Sink is a project's own place for handovers.
type Sink struct {
	// Repo and Anchor name the forge issue to post to.
	Repo, Anchor string
	// Notes means that the project has a Notes folder.
	Notes bool
}

// Site is what the choice of a target depends on.
type Site struct {
	Session string
	Place   place.Place
	Own     place.Own
	// Real resolves the links in a path.
	Real func(path string) string
}

// Typed is where the operator's pattern leads today.
func (s Site) Typed(pattern string, now time.Time) string {
	return s.Own.Resolve(strings.NewReplacer(
		"{date}", now.Format("2006-01-02"), "{yyyy}", now.Format("2006"), "{mm}", now.Format("01"), "{dd}", now.Format("02"),
	).Replace(pattern), s.Place.Project)
}

// Choose goes by the operator's pattern if there is one, and else by the project's sink. It passes over a
// path that is Diverted, and names it. The target is nil if that leaves none.
func (s Site) Choose(pattern string, sink Sink, now time.Time) (target *Target, diverted string) {
	target = &Target{Path: filepath.Join(s.Place.Tree, place.Folder, "handover-"+plain.ShortID(s.Session)+".md")}
	var wanted string
	switch {
	case pattern != "":
		wanted = s.Typed(pattern, now)
	case sink.Repo != "":
		target.Repo, target.Anchor = sink.Repo, sink.Anchor
	case sink.Notes:
		wanted = filepath.Join(s.Place.Project, "Notes", "TODO.md")
	}
	switch {
	case wanted == "":
	case s.Diverted(wanted):
		diverted = wanted
	case s.NeedsDialog(wanted):
		target.CopyTo = wanted
	default:
		target.Path = wanted
	}
	if s.Diverted(target.Path) {
		return nil, target.Path
	}
	return target, diverted
}

// Diverted reports whether a link that the project holds takes a path out of it, or to a file that the
// client protects. Nothing is written or read there. hookmgr's own folder may have no link at all.
func (s Site) Diverted(path string) bool {
	inside, ok := strings.CutPrefix(path, s.Place.Project+"/")
	linked := ok && s.Real(path) != filepath.Join(s.Real(s.Place.Project), inside)
	return linked && (s.NeedsDialog(path) || strings.Contains(path, "/"+place.Folder+"/"))
}

// NeedsDialog reports whether the client may ask before a write to path under acceptEdits. It protects
// what lies outside the project, and several dot-files and dot-folders inside it.
func (s Site) NeedsDialog(path string) bool {
	inside, ok := strings.CutPrefix(s.Real(path), s.Real(s.Place.Tree)+"/")
	return !ok || strings.Contains("/"+strings.TrimPrefix(inside, place.Folder+"/"), "/.")
}
