package rig

import (
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

const (
	columns, rows = 160, 60
	keptBytes     = 8 << 20
	keptLines     = 20_000
)

// A terminal shows what a process draws on its pseudo-terminal.
type terminal struct {
	pty     *os.File
	drained chan struct{} // closed when the process's last output is on the screen

	mu       sync.Mutex
	emulator *vt.Emulator
	osc      oscFilter
	raw      []byte
	scrolled []string
}

func startInTerminal(cmd *exec.Cmd) (*terminal, error) {
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: columns, Rows: rows})
	if err != nil {
		return nil, err
	}
	t := &terminal{pty: file, drained: make(chan struct{}), emulator: vt.NewEmulator(columns, rows)}
	go func() {
		// The emulator blocks until its answers to the process's queries are
		// read, so reading goes on when the process no longer takes them.
		_, _ = io.Copy(file, t.emulator)
		_, _ = io.Copy(io.Discard, t.emulator)
	}()
	go func() {
		defer close(t.drained)
		_, _ = io.Copy(t, file) // the end of a pseudo-terminal reads as an error
	}()
	return t, nil
}

// Write draws the process's output.
func (t *terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.raw = keepLast(append(t.raw, p...), keptBytes)
	_, err := t.emulator.Write(t.osc.strip(p))
	// Text is far smaller than cells, and safe from a redraw that clears the scrollback.
	for _, line := range t.emulator.Scrollback().Lines() {
		t.scrolled = keepLast(append(t.scrolled, line.String()), keptLines)
	}
	t.emulator.ClearScrollback()
	return len(p), err
}

func keepLast[E any](items []E, n int) []E { return items[max(0, len(items)-n):] }

// text returns the lines that are not blank.
func (t *terminal) text(withScrollback bool) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := strings.Split(t.emulator.String(), "\n")
	if withScrollback {
		lines = slices.Concat(t.scrolled, lines)
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(strings.ReplaceAll(line, "\u00a0", " "), " \r")
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

func (t *terminal) close() {
	_ = t.pty.Close() // nothing is buffered
	// Closing the pipe ends the reader without racing it, unlike the emulator's own Close.
	if pipe, ok := t.emulator.InputPipe().(io.Closer); ok {
		_ = pipe.Close()
	}
}

// An oscFilter takes operating system commands (titles, links, notifications)
// out of a stream. The emulator would end one at the byte 0x9c, even inside a
// UTF-8 character, and draw the remainder.
type oscFilter struct {
	escaped, inside bool
	body            []byte
	seen            []string
}

func (f *oscFilter) strip(p []byte) []byte {
	const esc, bel = 0x1b, 0x07
	rest := make([]byte, 0, len(p)+1)
	for _, b := range p {
		escaped := f.escaped
		f.escaped = b == esc
		switch {
		case b == esc: // the next byte tells what it starts
		case f.inside && (b == bel || escaped):
			f.seen = keepLast(append(f.seen, string(f.body)), keptLines)
			f.inside, f.body = false, nil
		case f.inside:
			f.body = append(f.body, b)
		case escaped && b == ']':
			f.inside = true
		case escaped:
			rest = append(rest, esc, b)
		default:
			rest = append(rest, b)
		}
	}
	return rest
}
