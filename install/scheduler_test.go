package install

import (
	"encoding/xml"
	"os"
	"strings"
	"testing"
)

func TestCronLine(t *testing.T) {
	w := newWorld(t)
	w.ConfigDir = w.Home + "/config"
	const theirs = "SHELL=/bin/zsh\r\n\n# hookmgr\n0 3 * * *  backup 50\\%"
	w.write(w.crontab, theirs)
	w.do(Install)
	line, rest, _ := strings.Cut(w.read(w.crontab), "\n")
	w.equal(rest, theirs)
	command := strings.TrimPrefix(line, "* * * * * ")
	if strings.Count(command, "%") != strings.Count(command, `\%`) {
		t.Errorf("cron would cut %s at a %%", command)
	}
	// Crons unescape both, one or neither.
	for _, escapes := range [][]string{{`\\`, `\`, `\%`, "%"}, {`\%`, "%"}, {}} {
		w.equal(w.sh(strings.NewReplacer(escapes...).Replace(command)), "")
		w.equal(w.read(w.Home+"/../ran"), w.StateDir+"|"+w.ConfigDir+"|tick|")
		w.must(os.Remove(w.Home + "/../ran"))
	}
	w.StateDir += "/moved"
	w.do(Install)
	w.contains(w.read(w.crontab), "/moved")
	w.do(Uninstall)
	w.equal(w.read(w.crontab), theirs)
}

func TestCronTrouble(t *testing.T) {
	w := newWorld(t)
	w.StateDir += "\n"
	w.refuses("line break")
	w.StateDir = w.Home + "/state"
	w.script(w.bin+"/crontab", `[ "$1" = -l ] || { echo 'command too long' >&2; exit 1; }`)
	w.refuses("command too long")
	w.script(w.bin+"/crontab", `[ "$1" = -l ] && { echo 'Permission denied' >&2; exit 1; }; echo lost > `+shellQuote(w.crontab))
	w.refuses("Permission denied", "--no-cron")
	w.NoCron = true
	w.do(Install)
	w.NoCron = false
	w.contains(notes(w.do(Uninstall)), "The crontab stays")
	w.equal(w.read(w.crontab), "")
	w.must(os.Remove(w.bin + "/crontab"))
	w.contains(notes(w.do(Install)), withoutTick)
}

func TestLaunchd(t *testing.T) {
	w := newWorld(t)
	w.GOOS = "darwin"
	loaded := w.bin + "/loaded"
	w.script(w.bin+"/launchctl", "loaded="+shellQuote(loaded)+`
		case $1 in
		print) [ -s "$loaded" ];;
		bootout) : > "$loaded";;
		bootstrap) [ ! -s "$loaded" ] && /bin/cat "$3" > "$loaded";;
		esac`)
	unchanged := w.snapshot()
	w.do(Install)
	w.equal(w.do(Install).Diff(), "")
	w.StateDir += "/<moved>"
	w.do(Install)
	var agent struct {
		Arguments   []string `xml:"dict>array>string"`
		Environment []string `xml:"dict>dict>string"`
	}
	w.must(xml.Unmarshal([]byte(w.read(loaded)), &agent))
	w.equal(strings.Join(append(agent.Arguments, agent.Environment...), "|"), w.binaryPath()+"|tick|"+w.StateDir)
	w.do(Uninstall)
	w.equal(w.read(loaded), "")
	unchanged()

	w.script(w.bin+"/launchctl", "echo 'no such domain' >&2; exit 1")
	w.contains(notes(w.do(Install)), "next login", "no such domain")
}
