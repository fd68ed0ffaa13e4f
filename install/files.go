package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"

	"github.com/hookmgr/hookmgr/hookrt/client"
)

// content is the text of a file, or its absence.
type content struct {
	text   string
	exists bool
}

// A draft is a file as it is and as the plan leaves it.
type draft struct {
	path          string
	before, after content
	// err says why the file cannot be read.
	err error
}

func newDraft(path string) *draft {
	text, err := client.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &draft{path: path}
	}
	now := content{text, err == nil}
	return &draft{path, now, now, err}
}

// change returns the step that writes the draft. A new file gets mode.
func (d *draft) change(mode fs.FileMode) Change {
	c := Change{Action: Update, Path: d.path, before: d.before.text, after: d.after.text}
	c.outdated = func() bool {
		now := newDraft(d.path)
		return now.err != nil || now.before != d.before
	}
	c.apply = inFolder(d.path, func() error {
		return renameio.WriteFile(d.path, []byte(d.after.text), mode, renameio.WithTempDir(filepath.Dir(d.path)))
	})
	if !d.before.exists {
		c.Action = Create
	} else if !d.after.exists {
		c.Action, c.apply = Remove, func() error { return os.Remove(d.path) }
	}
	return c
}

// inFolder returns a step that makes the folder of path, and then writes.
func inFolder(path string, write func() error) func() error {
	return func() error {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		return write()
	}
}

// missingFolders returns the folders that writing path creates, or an error if it cannot be written.
func missingFolders(path string) (missing []string, err error) {
	const writeAndSearch = 0o3
	for dir := filepath.Dir(path); ; dir = filepath.Dir(dir) {
		if err := syscall.Access(dir, writeAndSearch); err == nil {
			return missing, nil
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("cannot write %s: %s: %w", path, dir, err)
		}
		missing = append(missing, dir)
	}
}

// setLines replaces the lines that are ours with block, in the place of the first, and keeps every other byte.
// A new block goes on top: there it needs no line end after the last line, and no variable of a crontab applies to it.
func setLines(text, block string, ours func(line string) bool) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if ours(strings.TrimRight(line, "\r\n")) {
			line, block = block, ""
		}
		out.WriteString(line)
	}
	return block + out.String()
}
