package redact_test

import (
	"strings"
	"testing"

	"github.com/hookmgr/hookmgr/policy/redact"
)

func TestLineHidesASecretThatStraddlesTheCut(t *testing.T) {
	if got := redact.Line("use\nghp_"+strings.Repeat("aB3", 12)+" for the rest of the day", 20); got != "use [redacted] for…" {
		t.Errorf("got %q", got)
	}
}
