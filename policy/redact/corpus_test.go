package redact

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var corpus = flag.String("corpus", "", "a folder of source code in which to count the lines that Text changes")

// Real source holds a few credentials, as examples and test data, so the count is an upper
// bound on false hits. With -v each hit is listed.
func TestRealSourceStays(t *testing.T) {
	if *corpus == "" {
		t.Skip("give -corpus a folder of source code")
	}
	lines, hits := 0, 0
	err := filepath.WalkDir(*corpus, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && oneOf(entry.Name(), "testdata|test|tests|site-packages") {
			return fs.SkipDir
		}
		if !entry.Type().IsRegular() || strings.HasSuffix(path, "_test.go") || !oneOf(filepath.Ext(path), ".go|.py|.js|.ts|.sh|.json|.yml|.yaml|.toml|.md") {
			return nil
		}
		data, err := os.ReadFile(path)
		for line := range strings.Lines(string(data)) {
			lines++
			if got := Text(line); got != line {
				hits++
				t.Logf("%s\n\t%.200s\n\t%.200s", path, strings.TrimSpace(line), strings.TrimSpace(got))
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d of %d lines changed", hits, lines)
	if lines == 0 || hits*5000 > lines {
		t.Error("want some lines, and at most one in 5,000 changed")
	}
}
