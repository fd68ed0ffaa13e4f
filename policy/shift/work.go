package shift

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/redact"
)

// Work is what a worker left, set against the tip.
type Work struct {
	// Merged is the task's branch with the Tip in it, and Commit that tree as it would land.
	Tip, Merged, Commit string
	// Unresolved still have conflict markers. Nested are repositories within the tree, whose changes no commit of its own holds.
	Unresolved, Nested []string
	Files              []File
	// Patch is the change from the tip, with no context.
	Patch string
}

// File is one that differs from the tip.
type File struct {
	Path string `json:"path"`
	// Content is git's name for it, or empty if it is deleted.
	Content        string `json:"content,omitempty"`
	Added, Removed int    `json:"-"`
}

// Candidate is a commit that would land a task, or has.
type Candidate struct {
	Commit string `json:"commit"`
	Tip    string `json:"tip,omitempty"`
	Merged string `json:"merged,omitempty"`
	Stat   Stat   `json:"stat,omitzero"`
	// RemovedTests are the first few that it removes or renames.
	RemovedTests []string `json:"removed_tests,omitempty"`
	// Guarded are the files that await the operator's approval.
	Guarded   []File `json:"guarded,omitempty"`
	Unchecked bool   `json:"unchecked,omitempty"`
}

// Stat is a diffstat, without the plan.
type Stat struct {
	Files      int `json:"files"`
	Insertions int `json:"insertions"`
	Deletions  int `json:"deletions"`
}

func (w Work) candidate(plan string) *Candidate {
	c := &Candidate{Commit: w.Commit, Tip: w.Tip, Merged: w.Merged, RemovedTests: w.removedTests()}
	for _, f := range w.Files {
		if f.Path != plan {
			c.Stat = Stat{c.Stat.Files + 1, c.Stat.Insertions + f.Added, c.Stat.Deletions + f.Removed}
		}
	}
	return c
}

// removedTests finds deleted test files, and the lines that began a test and are nowhere added again.
func (w Work) removedTests() (removed []string) {
	const (
		most     = 5
		testFile = `(?i)(^|/)(tests?|specs?|__tests__)/|(^|[/._-])(test|spec)s?[._-][^/]*$`
		testLine = `^(func (Test|Fuzz|Example)\w*\(|(async )?def test\w*|(it|test|specify)(\.\w+)?[ (]+['"` + "`" + `]|#\[(\w+::)?test\b|@[Tt]est\b|` +
			`\[(Fact|Theory|Test)\w*[\](]|TEST(_[FP]|_CASE)?\(|(public )?(function|func) test\w+)`
	)
	for _, f := range w.Files {
		if f.Content == "" && plain.Pattern(testFile).MatchString(f.Path) {
			removed = append(removed, f.Path)
		}
	}
	var lines []string
	balance := map[string]int{}
	for line := range strings.Lines(w.Patch) {
		if code := strings.TrimSpace(line[1:]); line[0] == '+' && plain.Pattern(testLine).MatchString(code) {
			balance[code]++
		} else if line[0] == '-' && plain.Pattern(testLine).MatchString(code) {
			lines = append(lines, code)
		}
	}
	for _, code := range lines {
		if balance[code]--; balance[code] < 0 {
			removed = append(removed, redact.Line(strings.TrimRight(code, " {:"), 80))
		}
	}
	return removed[:min(len(removed), most)]
}

// checkWords are the words of a check command that could be paths.
func checkWords(check string) (words []string) {
	for _, word := range plain.Pattern(`'[^']+'|"[^"]+"|[^\s'"]+`).FindAllString(check, -1) {
		// A quoted text is a path with spaces, or another command.
		word = strings.Trim(word, `'"`)
		for _, part := range append(plain.Pattern("[^\\s'\"`;&|<>()=]+").FindAllString(word, -1), word) {
			if part = path.Clean(plain.Pattern(`^(\$\{?PWD\}?/|\.\./|/)+`).ReplaceAllString(part, "")); !slices.Contains(words, part) {
				words = append(words, part)
			}
		}
	}
	return words
}

// mentions picks the words of a check command whose file a task's text names.
func mentions(check, text string) []string {
	return slices.DeleteFunc(checkWords(check), func(word string) bool {
		named := false
		for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t\n`'\"()[]<>,;:*", r) }) {
			named = named || path.Base(strings.TrimRight(name, ".!?")) == path.Base(word)
		}
		return !named && (!strings.Contains(word, " ") || !strings.Contains(text, word))
	})
}

// guarded returns the changed files that the check command names, unless a landing task names them too or the operator has approved.
func (s *Shift) guarded(t *Task, files []File) (guarded []File) {
	landing := s.Landing(t)
	for _, word := range checkWords(s.Check) {
		for _, f := range files {
			f = File{Path: f.Path, Content: f.Content}
			if strings.HasSuffix("/"+f.Path, "/"+word) && f.Path != s.Site.Plan && !slices.Contains(guarded, f) &&
				!slices.ContainsFunc(landing, func(t *Task) bool { return slices.Contains(t.Mentions, word) || slices.Contains(t.Approved, f) }) {
				guarded = append(guarded, f)
			}
		}
	}
	return guarded
}

func paths(files []File) (paths []string) {
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	return paths
}

// OnlyMarks reports whether two versions of a plan differ in nothing but which tasks they mark as done.
func OnlyMarks(a, b string) bool {
	marks := plain.Pattern(`\[[ xX~/-]\]|"(passes|status|done|completed)"\s*:\s*("[\w -]*"|\w+)`)
	return marks.ReplaceAllString(a, "") == marks.ReplaceAllString(b, "")
}

// Message is that of the commit which lands a task. A forge closes no issue for it but the tasks' own.
func (s *Shift) Message(t *Task) string {
	closing := plain.Pattern(`(?i)\b(clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?):?\s+(?:issues?\s+)?([\w./-]*#\d|https?://|GH-\d)`)
	inert := func(text string, length int) string {
		return closing.ReplaceAllString(redact.Line(text, length), "$1 what is in $2")
	}
	var summaries, closes, trailers string
	for _, with := range s.Landing(t) {
		if summaries += inert(with.Claim.Summary, 300) + "\n"; with.Issue != nil {
			closes += fmt.Sprintf("Closes #%d\n", *with.Issue)
		}
		trailers += "Task: " + inert(with.ID, 80) + "\n"
	}
	return strings.Join(slices.DeleteFunc([]string{inert(t.Title, 100) + "\n", summaries, closes, trailers}, func(part string) bool { return part == "" }), "\n")
}

// Unfinished is the message of a commit that keeps a task's work on its own branch.
func Unfinished(t *Task) string { return "Work on task " + Slug(t.ID) + "\n" }
