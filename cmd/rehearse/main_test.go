package main

import (
	"errors"
	"os/exec"
	"strings"
	"testing"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
)

func TestRehearsalHolds(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the real client")
	}
	if err := errors.Join(rig.Run(t.Context(), playGoal), rig.Run(t.Context(), playShift)); err != nil {
		t.Fatal(err)
	}
}

func TestHookmgrLinksNoServerAndNoRig(t *testing.T) {
	deps, err := exec.Command("go", "list", "-deps", "../hookmgr").Output()
	if err != nil {
		t.Fatal(err)
	}
	for dep := range strings.FieldsSeq(string(deps)) {
		if dep == "net" || dep == "net/http" || strings.Contains(dep, "hookrt/tests") {
			t.Errorf("hookmgr imports %s", dep)
		}
	}
}
