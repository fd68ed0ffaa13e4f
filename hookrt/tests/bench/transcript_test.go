package bench

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// growthLimit is how many times its time on a small transcript a hook may take on a large one. What is
// above 1 is room for noise: a hook that reads the large one through takes tens of times as long.
const growthLimit = 1.5

// BenchmarkTranscript holds each hook on a transcript of 500 MB against the same hook on one of 1 MB.
func BenchmarkTranscript(b *testing.B) {
	large, small := newTranscript(b, 500e6), newTranscript(b, 1e6)
	eachEvent(b, func(b *testing.B, g group, e event) {
		on := func(t transcript) side {
			check(b, os.Truncate(t.path, t.size))
			return g.side(newMachine(b), t.path, e)
		}
		compare(b, on(large), on(small), "1 MB of transcript", growthLimit)
	})
}

// A transcript serves many rows, each of which starts from this size.
type transcript struct {
	path string
	size int64
}

// newTranscript writes at least that many bytes, and waits for the disk so that writing back disturbs no sample.
func newTranscript(b *testing.B, least int) transcript {
	f, err := os.Create(filepath.Join(b.TempDir(), "transcript.jsonl"))
	check(b, err)
	block := strings.Repeat(cycle(b)+"\n", 10)
	size, err := f.WriteString(turn(b))
	for ; err == nil && size < least; size += len(block) {
		_, err = f.WriteString(block)
	}
	check(b, err)
	check(b, f.Sync())
	check(b, f.Close())
	return transcript{f.Name(), int64(size)}
}
