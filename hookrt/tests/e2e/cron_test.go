package e2e

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/hookmgr/hookmgr/hookrt/tests/rig"
	"github.com/hookmgr/hookmgr/policy"
)

// privateCron runs Debian's cron in a mount namespace in which it sees none of the machine's tables,
// and in which root's home is the world's.
const privateCron = `set -e
for dir in /var/spool/cron/crontabs /etc/cron.d /run; do mount -t tmpfs -o mode=0700 none "$dir"; done
: >"$TMPDIR/crontab"
mount --bind "$TMPDIR/crontab" /etc/crontab
echo "root:x:0:0:root:$HOME:/bin/sh" >"$TMPDIR/passwd"
mount --bind "$TMPDIR/passwd" /etc/passwd
/usr/bin/crontab -
exec /usr/sbin/cron -f
`

// startCron has the real daemon run the table that `install` wrote.
func (n *night) startCron() {
	n.t.Helper()
	if _, err := os.Stat("/usr/sbin/cron"); err != nil || os.Geteuid() != 0 {
		n.t.Fatal("this needs root and Debian's cron package")
	}
	daemon := n.Command(n.Home, "unshare", "--mount", "--propagation=private", "sh", "-c", privateCron).Stdin(n.Crontab()).Start()
	n.t.Cleanup(func() {
		if !daemon.Running() {
			n.t.Errorf("cron stopped: %s", daemon.Stderr())
		}
	})
}

func TestRealCronRetriesOnceAMinute(t *testing.T) {
	optIn(t, "HOOKMGR_TEST_CRON", "1, as root, to run Debian's cron in a private mount namespace")
	n := plainNight(t, rig.HomeNamed("dev größe 100%"), rig.IdleAfter(time.Hour))
	n.Patience = 3 * time.Minute
	n.must("install")
	n.API.Script(rig.Steps(rig.Overloaded(), rig.Overloaded(), rig.Overloaded(), rig.Say("Back.")))
	n.manage("keep the build green")
	n.waitState(policy.Retrying)
	n.startCron()

	for try := 2; try <= 4; try++ {
		t.Logf("try %d came at %s", try, n.API.WaitCount(try).At.Format("15:04:05.0"))
	}
	tries := n.API.Requests()[1:4]
	for i := range 2 {
		if minutes := tries[i+1].At.Sub(tries[i].At).Round(time.Minute); minutes != time.Minute {
			t.Errorf("two tries came %s apart", minutes)
		}
	}
	if _, err := os.Stat(filepath.Join(n.StateDir(), "last-tick")); err != nil {
		t.Error(err)
	}
}
