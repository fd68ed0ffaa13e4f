package transcript

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookmgr/hookmgr/policy/digest"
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
		if tokens := lastCompactionIn(filepath.Join(folder, info.Name()), info.Size()); tokens != nil {
			return tokens
		}
	}
	return nil
}

func lastCompactionIn(path string, size int64) (tokens *int64) {
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = f.Close() }()
	end := make([]byte, min(size, searchedBytes))
	_, _ = f.ReadAt(end, size-int64(len(end)))
	for line := range bytes.Lines(end) {
		if bytes.Contains(line[:min(len(line), 2048)], []byte("compact_boundary")) {
			if r, _ := parse(string(line), new(digest.Digest)); r.Kind == record.Compaction && r.Automatic && !r.Sidechain {
				tokens = r.Context
			}
		}
	}
	return tokens
}
