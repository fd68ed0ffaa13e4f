package place

import "time"

// Start is how a checkout stood when a goal began in it.
type Start struct {
	// Checkout is its top folder, and CommonDir its repository's git folder, which outlasts a worktree.
	Checkout  string `json:"checkout"`
	CommonDir string `json:"common_dir"`
	// Seen is a moment before it was read, by the clock that dates files.
	Seen time.Time `json:"seen"`
	// Branch is empty on a detached head, and Head before the first commit.
	Branch string `json:"branch,omitempty"`
	Head   string `json:"head,omitempty"`
	// Earlier are the commits made just before the goal. A reflog's times have only seconds.
	Earlier []string `json:"earlier,omitempty"`
	// Snapshot is a commit in the form of a stash, which holds the Changed tracked files. It is empty if
	// nothing was uncommitted.
	Snapshot string `json:"snapshot,omitempty"`
	Changed  int    `json:"changed,omitempty"`
	// Failure says why what was uncommitted is unknown.
	Failure string `json:"failure,omitempty"`
}

// End is what a goal had committed in a checkout when it ended. It outlasts the checkout's reflog.
type End struct {
	Checkout  string   `json:"checkout"`
	CommonDir string   `json:"common_dir"`
	Commits   []string `json:"commits"`
}
