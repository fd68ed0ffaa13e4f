package proc

import (
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func script(t *testing.T, text string) Command {
	return Command{Args: []string{"/bin/sh", "-c", text}, Dir: t.TempDir(), Env: []string{"PATH=/usr/bin:/bin", "WORD=set"}, Limit: time.Minute}
}

func TestRunGivesBothStreamsAndTheStatus(t *testing.T) {
	c := script(t, "cat; echo $WORD >&2; exit 3")
	c.Stdin = []byte("input ")
	if output, err := c.Run(); output != "input set\n" || err == nil || err.Error() != "exit status 3" {
		t.Errorf("got %q, %v", output, err)
	}
}

func TestRunKeepsTheEndOfALongOutput(t *testing.T) {
	output, err := script(t, "yes | head -c 1000000; echo the end").Run()
	if err != nil || len(output) != outputLimit || !strings.HasSuffix(output, "y\nthe end\n") {
		t.Errorf("got %d bytes, %v", len(output), err)
	}
}

func TestInputThatIsNotReadIsNoFailure(t *testing.T) {
	c := script(t, "true")
	c.Stdin = make([]byte, 1<<20)
	if _, err := c.Run(); err != nil {
		t.Error(err)
	}
}

func TestTheTimeLimitEndsTheWholeGroup(t *testing.T) {
	c := script(t, "trap '' TERM HUP; sleep 600 & echo $!; wait")
	// The limit grows until the machine has started the child within it.
	for c.Limit = 50 * time.Millisecond; ; c.Limit *= 2 {
		output, err := c.Run()
		if err == nil || !strings.Contains(err.Error(), "time limit of "+c.Limit.String()) {
			t.Fatalf("got %q, %v", output, err)
		}
		if pid, err := strconv.Atoi(strings.TrimSpace(output)); err == nil {
			eventually(t, "the child's end", func() bool { return Identify(pid).Start == "" })
			return
		}
	}
}

func TestRunDoesNotWaitForWhatACommandLeavesRunning(t *testing.T) {
	output, err := script(t, "sleep 600 & echo $!").Run()
	pid, _ := strconv.Atoi(strings.TrimSpace(output))
	if err != nil || !Alive(Identify(pid)) {
		t.Fatalf("got %q, %v", output, err)
	}
	_ = syscall.Kill(pid, syscall.SIGKILL)
}
