package git

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/policy/redact"
)

// Commit is a commit and the size of its change, which for a merge is none.
type Commit struct {
	At      time.Time `json:"at"`
	Hash    string    `json:"hash"`
	Subject string    `json:"subject"`
	Files   int       `json:"files"`
	Lines
	// ID is the whole hash.
	ID      string     `json:"-"`
	Merge   bool       `json:"-"`
	Changes []FileStat `json:"-"`
}

// Lines counts those of a change.
type Lines struct {
	Added   int `json:"added"`
	Deleted int `json:"deleted"`
}

// Add counts more lines.
func (l *Lines) Add(more Lines) { l.Added, l.Deleted = l.Added+more.Added, l.Deleted+more.Deleted }

// FileStat is the change to one file. A binary one has no lines.
type FileStat struct {
	Path string `json:"path"`
	Lines
}

// mostSteps is how far back a reflog is read.
const mostSteps = 20_000

var errNoReflog = errors.New("the repository keeps no reflog (core.logAllRefUpdates)")

// A step is an entry of a reflog.
type step struct {
	at      time.Time
	id      string
	message string
	// A rebase keeps these.
	authored, subject string
}

// steps returns the latest entries of a reflog, oldest first.
func (r *Reader) steps(dir, ref string, most int) (steps []step, _ error) {
	output, err := r.ask(dir, "log", "--walk-reflogs", "-n", strconv.Itoa(most), "--ignore-missing", "--date=unix", "--encoding=UTF-8",
		"--format=%gd%x00%H%x00%gs%x00%at%x00%s", ref, "--")
	for line := range strings.Lines(output) {
		if fields := strings.Split(line, "\x00"); len(fields) == 5 {
			_, stamp, _ := strings.Cut(fields[0], "@{")
			seconds, _ := strconv.ParseInt(strings.TrimSuffix(stamp, "}"), 10, 64)
			steps = append(steps, step{time.Unix(seconds, 0), fields[1], fields[2], fields[3], fields[4]})
		}
	}
	slices.Reverse(steps)
	return steps, err
}

// An action is what a step did to get its commit.
type action int

const (
	// moved went to a commit that was there: a checkout, a reset, a fast-forward.
	moved action = iota
	created
	amended
	// picked and reworded are a rebase's copies. The second may have another subject.
	picked
	reworded
)

// action reads a message such as "commit (amend): …", "merge fix: Fast-forward" or "pull --rebase (pick): …".
func (s step) action() action {
	command, detail, _ := strings.Cut(s.message, ": ")
	verb, _, _ := strings.Cut(command, " ")
	_, stage, _ := strings.Cut(command, " (")
	switch {
	case command == "commit (amend)":
		return amended
	case verb == "commit", verb == "revert", verb == "am", verb == "cherry-pick" && detail != "fast-forward":
		return created
	case verb == "merge" || verb == "pull" && stage == "":
		if strings.HasPrefix(detail, "Merge made by ") {
			return created
		}
	case stage == "pick)", stage == "continue)", stage == "edit)", stage == "merge)":
		return picked
	case stage == "reword)":
		return reworded
	case stage == "squash)", stage == "fixup)":
		return amended
	}
	return moved
}

// Period is a stretch of time, to the second. Earlier are the commits of its first second that came before it.
type Period struct {
	From, To time.Time
	Earlier  []string
}

// Holds reports whether a time is in the period.
func (p Period) Holds(t time.Time) bool { return p.From.Unix() <= t.Unix() && t.Unix() <= p.To.Unix() }

// Made lists the commits that the reflogs of refs show to have been made in a period, oldest first. HEAD's is
// that of one working tree. What was pulled in, or only rebased, was not made; what has been amended, rebased or thrown
// away since is left out in favour of what took its place.
func (r *Reader) Made(dir string, refs []string, within Period) ([]string, error) {
	var made []step
	successor, met := map[string]string{}, setOf(within.Earlier)
	for _, ref := range refs {
		steps, err := r.steps(dir, ref, mostSteps)
		if err == nil && len(steps) == 0 {
			var tip string
			if tip, err = r.resolve(dir, ref); tip != "" {
				err = errNoReflog
			}
		}
		if err != nil {
			return nil, err
		}
		for i, s := range steps {
			act := s.action()
			if act == moved || !within.Holds(s.at) || met[s.id] {
				continue
			}
			switch act {
			case amended:
				if i > 0 {
					successor[steps[i-1].id] = s.id
				}
			case picked, reworded:
				original := originalOf(s, made, successor)
				if original == "" && act == reworded && i > 0 && steps[i-1].authored == s.authored {
					// Git picks a commit, and then rewords that copy.
					original = steps[i-1].id
				}
				if !slices.ContainsFunc(made, func(m step) bool { return m.id == original }) {
					continue
				}
				successor[original] = s.id
			}
			made, met[s.id] = append(made, s), true
		}
	}
	ids := make([]string, len(made))
	for i, s := range made {
		ids[i] = s.id
	}
	return r.surviving(dir, ids, successor)
}

// MadeOnBranches is Made for those of the branches that still exist.
func (r *Reader) MadeOnBranches(dir string, branches []string, within Period) ([]string, error) {
	var refs []string
	for _, branch := range branches {
		if tip, err := r.resolve(dir, "refs/heads/"+branch); err != nil {
			return nil, err
		} else if tip != "" {
			refs = append(refs, "refs/heads/"+branch)
		}
	}
	if len(refs) == 0 {
		return nil, errors.New("the working tree and its branch have been removed")
	}
	return r.Made(dir, refs, within)
}

// originalOf finds the commit that a rebase has copied, among those that have no copy yet.
func originalOf(copied step, made []step, successor map[string]string) string {
	for _, m := range made {
		if m.authored == copied.authored && m.subject == copied.subject && successor[m.id] == "" {
			return m.id
		}
	}
	return ""
}

// surviving keeps the commits that a ref leads to, unless one also leads to a later form of them.
func (r *Reader) surviving(dir string, ids []string, successor map[string]string) ([]string, error) {
	if len(ids) == 0 {
		return ids, nil
	}
	unreached, err := r.list(dir, slices.Concat(ids, []string{"--not", "--branches", "--remotes", "--tags", "HEAD"})...)
	stands := setOf(ids)
	for _, id := range unreached {
		delete(stands, id)
	}
	return slices.DeleteFunc(ids, func(id string) bool {
		next := successor[id]
		// The count ends a ring of amends that led back to the same commit.
		for n := 0; next != "" && !stands[next] && n < len(successor); n++ {
			next = successor[next]
		}
		return !stands[id] || next != id && stands[next]
	}), err
}

func setOf(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}

// Describe returns the commits that still exist, in the order given.
func (r *Reader) Describe(dir string, ids []string, zone *time.Location) ([]Commit, error) {
	commits := []Commit{}
	if len(ids) == 0 {
		return commits, nil
	}
	log := func(stat string) (string, error) {
		return r.ask(dir, slices.Concat([]string{"log", "--no-walk=unsorted", "--ignore-missing", "--encoding=UTF-8", "-z", "--root", "-M", stat,
			"--no-textconv", "--no-ext-diff", "--format=%x01%ct %H %h %P%x01%s"}, ids, []string{"--"})...)
	}
	output, err := log("--numstat")
	if err != nil {
		// A partial clone may lack the files.
		if output, err = log("--no-patch"); err != nil {
			return nil, err
		}
	}
	for fields := strings.Split(output, "\x00"); len(fields) > 0; fields = fields[1:] {
		field := strings.TrimPrefix(fields[0], "\n")
		if header, ok := strings.CutPrefix(field, "\x01"); ok {
			header, subject, _ := strings.Cut(header, "\x01")
			if words := strings.Fields(header); len(words) >= 3 {
				seconds, _ := strconv.ParseInt(words[0], 10, 64)
				commits = append(commits, Commit{At: time.Unix(seconds, 0).In(zone), ID: words[1], Hash: words[2], Merge: len(words) > 4, Subject: redact.Line(subject, 500)})
			}
		} else if stat := strings.SplitN(field, "\t", 3); len(stat) == 3 && len(commits) > 0 {
			if stat[2] == "" && len(fields) > 2 {
				// A rename has its old and its new name in fields of their own.
				fields = fields[2:]
			}
			c, change := &commits[len(commits)-1], FileStat{Path: cmp.Or(stat[2], fields[0])}
			change.Added, _ = strconv.Atoi(stat[0])
			change.Deleted, _ = strconv.Atoi(stat[1])
			c.Changes, c.Files = append(c.Changes, change), c.Files+1
			c.Add(change.Lines)
		}
	}
	wanted := setOf(ids)
	return slices.DeleteFunc(commits, func(c Commit) bool { return !wanted[c.ID] }), nil
}
