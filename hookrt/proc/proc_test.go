package proc

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/policy/caller"
)

func eventually(t *testing.T, what string, cond func() bool) {
	t.Helper()
	for start := time.Now(); !cond(); time.Sleep(time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

// shellNamed starts a shell under another name, which waits for input until the test ends.
func shellNamed(t *testing.T, name string, args ...string) *exec.Cmd {
	path := filepath.Join(t.TempDir(), name)
	if err := os.Symlink("/bin/sh", path); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(path, append([]string{"-c", "read line"}, args...)...)
	cmd.Env = []string{"AB=other", "A=one=two three"}
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = input.Close()
		_ = cmd.Wait()
	})
	return cmd
}

func TestAnotherProcessWithThePidIsNotTheProcess(t *testing.T) {
	self := Identify(os.Getpid())
	if !Alive(self) || Identify(os.Getpid()) != self {
		t.Errorf("this process is %+v", self)
	}
	for _, p := range []caller.Process{{PID: self.PID, Start: "1" + self.Start}, {PID: self.PID}, Identify(0), Identify(-1), Identify(1 << 30)} {
		if Alive(p) {
			t.Errorf("%+v is alive", p)
		}
	}
}

func TestAZombieIsDead(t *testing.T) {
	cmd := shellNamed(t, "client")
	p := Identify(cmd.Process.Pid)
	if !Alive(p) {
		t.Fatalf("%+v is not alive", p)
	}
	if err := cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "its death to show before it is reaped", func() bool { return !Alive(p) })
}

func TestOddProgramNames(t *testing.T) {
	for _, name := range []string{"a b c", "x) Z 1 2 (y", "))", "two\nlines", "größe"} {
		if start, parent := lookUp(shellNamed(t, name).Process.Pid); start == "" || parent != os.Getpid() {
			t.Errorf("%q: start %q, parent %d", name, start, parent)
		}
	}
}

func TestAncestorsBeginAtTheParent(t *testing.T) {
	above := slices.Collect(Ancestors)
	if len(above) == 0 || above[0] != Identify(os.Getppid()) || len(above) == maxDepth {
		t.Errorf("got %v", above)
	}
}

func TestInvocation(t *testing.T) {
	cmd := shellNamed(t, "client", "--permission-mode", "two words")
	var args, env []string
	eventually(t, "the program to be loaded", func() bool {
		args, env = Invocation(cmd.Process.Pid)
		return slices.Equal(args, cmd.Args) && len(env) > 0
	})
	if Lookup(env, "A") != "one=two three" || Lookup(env, "B") != "" {
		t.Errorf("got %q", env)
	}
	if args, env := Invocation(1 << 30); len(args)+len(env) > 0 {
		t.Errorf("no process: %q, %q", args, env)
	}
}
