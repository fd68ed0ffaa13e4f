package transcript

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/plain"
	"github.com/hookmgr/hookmgr/policy/record"
)

// The search for an earlier compaction reads at most so much of the end of so many transcripts.
const (
	searchedFiles = 5
	searchedBytes = 16 << 20
)

// LastCompaction returns the context at the latest automatic compaction among the transcripts in a folder, or nil.
func LastCompaction(folder string) *int64 {
	entries, _ := os.ReadDir(folder)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && strings.HasSuffix(entry.Name(), ".jsonl") {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range files[:min(len(files), searchedFiles)] {
		if tokens := lastCompactionIn(filepath.Join(folder, info.Name())); tokens != nil {
			return tokens
		}
	}
	return nil
}

func lastCompactionIn(path string) (tokens *int64) {
	f, err := open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = f.Close() }()
	_, _ = f.eachLine(max(f.Size()-searchedBytes, 0), func(line string) bool {
		if strings.Contains(plain.Head(line, 2048), "compact_boundary") {
			if r, _ := parse(line, new(digest.Digest)); r.Kind == record.Compaction && r.Automatic && !r.Sidechain {
				tokens = r.Context
			}
		}
		return true
	})
	return tokens
}
