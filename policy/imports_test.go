package policy_test

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The arrows in docs/architecture.md are the only imports that a package of the policy may have.
func TestImportsRunOneWay(t *testing.T) {
	const module = "github.com/hookmgr/hookmgr/"
	page, err := os.ReadFile("../docs/architecture.md")
	same(t, "error", err, nil)
	// A package may import those on the rows below its own.
	level := map[string]int{}
	_, drawing, _ := strings.Cut(string(page), "```text\n")
	for i, row := range strings.Split(drawing[:strings.Index(drawing, "\n```")], "\n") {
		names, _, _ := strings.Cut(string([]rune(row)[12:]), "  ")
		for name := range strings.FieldsSeq(names) {
			level[name] = -i
		}
	}
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	same(t, "error", err, nil)
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		from := strings.TrimPrefix(paths[0], module)
		if strings.HasPrefix(from, "hookrt/tests/") || from == "cmd/rehearse" {
			continue
		}
		for _, imported := range paths[1:] {
			to, ours := strings.CutPrefix(imported, module)
			above, known := level[path.Base(from)]
			below, drawn := level[path.Base(to)]
			if ours && (!known || !drawn || below >= above || strings.HasPrefix(from, "policy") && !strings.HasPrefix(to, "policy")) {
				t.Errorf("%s imports %s, against the drawing", from, to)
			}
			if imported == "unsafe" || imported == "os/exec" && from != "hookrt/proc" && !usesOnlyLookPath(t, from) {
				t.Errorf("%s imports %s", from, imported)
			}
		}
	}
}

// usesOnlyLookPath reports whether a package leaves the starting of programs to hookrt/proc.
func usesOnlyLookPath(t *testing.T, dir string) bool {
	names, _ := filepath.Glob(filepath.Join("..", dir, "*.go"))
	return !slices.ContainsFunc(names, func(name string) bool {
		source, err := os.ReadFile(name)
		same(t, "error", err, nil)
		return !strings.HasSuffix(name, "_test.go") && strings.Contains(string(source), "exec.Command")
	})
}
