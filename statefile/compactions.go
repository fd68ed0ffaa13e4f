package statefile

import (
	"errors"
	"fmt"

	"github.com/hookmgr/hookmgr/policy/digest"
	"github.com/hookmgr/hookmgr/policy/handover"
)

// learnedCompactions is how many of a project's compactions the trigger is learned from.
const learnedCompactions = 3

type compactionsFile struct {
	Version int                   `json:"version"`
	Seen    []handover.Compaction `json:"seen"`
}

func (st Store) compactionsPath(root string, window int64) string {
	return st.path("compactions", fmt.Sprintf("%08x-%d.json", digest.Of(root), window))
}

// Compactions returns the sizes at which a project's last automatic compactions came on a window of that size.
func (st Store) Compactions(root string, window int64) []int64 {
	var file compactionsFile
	var sizes []int64
	if _, err := readJSON(st.compactionsPath(root, window), &file); err == nil {
		for _, c := range file.Seen {
			if c.Root == root {
				sizes = append(sizes, c.Tokens)
			}
		}
	}
	return sizes
}

// AddCompaction records an automatic compaction. A damaged record starts over, since it is only an estimate.
func (st Store) AddCompaction(c handover.Compaction) error {
	path := st.compactionsPath(c.Root, c.Window)
	return editJSON(path, func() (file compactionsFile, _ error) {
		if _, err := readJSON(path, &file); errors.Is(err, ErrNewer) {
			return file, err
		} else if err != nil {
			file.Seen = nil
		}
		seen := append(file.Seen, c)
		return compactionsFile{sharedVersion, seen[max(0, len(seen)-learnedCompactions):]}, nil
	})
}
