package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/git"
	"github.com/hookmgr/hookmgr/policy"
	"github.com/hookmgr/hookmgr/policy/place"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/redact"
)

// Handover is one that was written, and how its text began.
type Handover struct {
	At      time.Time `json:"at"`
	Path    string    `json:"path"`
	Excerpt string    `json:"excerpt"`
}

// DoneWhen is the latest run of that command, and the end of its output.
type DoneWhen struct {
	At      time.Time `json:"at"`
	Command string    `json:"command"`
	Passed  bool      `json:"passed"`
	Output  string    `json:"output"`
}

// Start is when the latest goal began, and how its checkout stood.
type Start struct {
	At time.Time `json:"at"`
	place.Start
}

// Diffstat adds up the commits' changes. The files with the most come first.
type Diffstat struct {
	Files []git.FileStat `json:"files"`
	git.Lines
}

// Purpose is what a command is for.
type Purpose string

// The purposes of commands.
const (
	ShowCommits Purpose = "commits"
	ShowChanges Purpose = "changes"
	TakeBack    Purpose = "take-back"
	MergeAll    Purpose = "merge"
	DropTask    Purpose = "drop"
)

// Command is one for the operator's shell. It has no Text if it cannot be given, and Does then says why.
type Command struct {
	Purpose Purpose `json:"purpose"`
	Does    string  `json:"does"`
	Text    string  `json:"text"`
}

// Offer adds a command, unless the script is empty.
func (s *Session) Offer(purpose Purpose, script git.Script) {
	s.Commands = offer(s.Commands, purpose, script, map[Purpose]string{ShowCommits: "Show the commits", ShowChanges: "Show how the tracked files differ from the start"}[purpose])
}

// OfferTakeBack adds the way to the start, which keeps the work on a branch, or why there is none.
func (s *Session) OfferTakeBack(back git.TakeBack, branch string, err error, now time.Time) {
	does := "Take it back to the start at " + Clock(s.Start.At, now)
	if back.Reverts {
		does = "Take it back by reverting, since the branch has other commits or was pushed"
	}
	if s.State != policy.Ended {
		does += ", after `/manage off`"
	}
	if s.Commands = offer(s.Commands, TakeBack, back.Script, does+". The work stays on "+branch); err != nil {
		s.Commands = append(s.Commands, Command{Purpose: TakeBack, Does: "No command takes it back: " + redact.Line(err.Error(), 300)})
	}
}

func offer(commands []Command, purpose Purpose, script git.Script, does string) []Command {
	var lines []string
	for _, args := range script {
		words := make([]string, len(args))
		for i, arg := range args {
			words[i] = plain.ShellWord(arg)
		}
		lines = append(lines, strings.Join(words, " "))
	}
	if len(lines) == 0 {
		return commands
	}
	return append(commands, Command{purpose, does, strings.Join(lines, " &&\n")})
}

// SetCommits takes the commits, and adds up their changes.
func (s *Session) SetCommits(commits []git.Commit) {
	s.Commits, s.Diffstat = commits, &Diffstat{Files: []git.FileStat{}}
	total, index := s.Diffstat, map[string]int{}
	for _, c := range commits {
		for _, change := range c.Changes {
			if _, known := index[change.Path]; !known {
				index[change.Path], total.Files = len(total.Files), append(total.Files, git.FileStat{Path: change.Path})
			}
			total.Files[index[change.Path]].Add(change.Lines)
		}
		total.Add(c.Lines)
	}
	slices.SortFunc(total.Files, func(a, b git.FileStat) int {
		return cmp.Or(cmp.Compare(b.Added+b.Deleted, a.Added+a.Deleted), cmp.Compare(a.Path, b.Path))
	})
}

// SetUncommitted takes the files that are not committed. They need the operator unless the agent is at work on them.
func (s *Session) SetUncommitted(names []string) {
	if s.Uncommitted = names; len(names) > 0 && s.State != policy.Working {
		s.Need(UncommittedFile, len(names), "uncommitted: "+some(names))
	}
}

// some lists the first few names, and counts the rest.
func some(names []string) string {
	const named = 3
	text := redact.Line(strings.Join(names[:min(len(names), named)], ", "), 200)
	if len(names) > named {
		text += fmt.Sprintf(" and %d more", len(names)-named)
	}
	return text
}

// Field is a part of the outcome. Quote is somebody's text, and may have several lines.
type Field struct{ Label, Text, Quote string }

// Outcome lists what is known of how the work was left.
func (s *Session) Outcome(now time.Time) (fields []Field) {
	if w := s.LastWord; w != nil {
		fields = append(fields, Field{"Last word", "at " + Clock(w.At, now), w.Text})
	}
	if h := s.LastHandover; h != nil {
		fields = append(fields, Field{"Handover", "at " + Clock(h.At, now) + ", in " + strings.TrimPrefix(h.Path, s.Project+"/"), h.Excerpt})
	}
	if c := s.DoneWhen; c != nil && c.Passed {
		fields = append(fields, Field{"Done-when", "passed at " + Clock(c.At, now) + ": " + c.Command, ""})
	} else if c != nil {
		fields = append(fields, Field{"Done-when", "failed at " + Clock(c.At, now) + ": " + c.Command, c.Output})
	}
	if start := s.Start; start != nil && start.Head != "" {
		text := "from " + plain.ShortID(start.Head) + " on " + cmp.Or(start.Branch, "a detached head")
		if start.Changed > 0 {
			text += ", with a snapshot of " + plain.Count(start.Changed, "changed file")
		}
		fields = append(fields, Field{"Started", text, ""})
	}
	for _, gap := range s.Unknown {
		fields = append(fields, Field{"Unknown", gap, ""})
	}
	return fields
}

// fileLists are the uncommitted files and the diffstat.
func (s *Session) fileLists() (uncommitted, changed List) {
	uncommitted, changed = List{Title: "Uncommitted files", Untimed: true}, List{Title: "Files changed", Untimed: true}
	for _, name := range s.Uncommitted {
		uncommitted.add(Item{Text: name}, 1)
	}
	if s.Diffstat != nil {
		changed.Aside = lines(s.Diffstat.Lines)
		for _, f := range s.Diffstat.Files {
			changed.add(Item{Text: f.Path, Aside: lines(f.Lines)}, 1)
		}
	}
	return uncommitted, changed
}

func lines(l git.Lines) string {
	if l == (git.Lines{}) {
		return ""
	}
	return fmt.Sprintf("+%d -%d", l.Added, l.Deleted)
}
