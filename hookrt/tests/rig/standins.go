package rig

import (
	"fmt"
	"path/filepath"
	"strings"
)

// crontabProgram keeps the table in the file named by its first verb.
const crontabProgram = `#!/bin/sh
table=%s
case "$*" in
-l | -r)
	if [ ! -f "$table" ]; then
		echo "no crontab for %s" >&2
		exit 1
	fi
	if [ "$1" = -l ]; then cat "$table"; else rm "$table"; fi
	;;
-) cat >"$table.$$" && mv "$table.$$" "$table" ;;
-* | '')
	echo "usage: crontab file | - | -l | -r" >&2
	exit 1
	;;
*) cp "$1" "$table" ;;
esac
`

// recorderProgram logs a call as the number of arguments and then each of
// them, all ended by NUL, which is the one byte that no argument can hold.
const recorderProgram = `#!/bin/sh
printf '%%s\000' "$#" "$@" >>%s
`

func (w *World) standInDir() string { return filepath.Join(w.Root, "stand-ins") }

func (w *World) callLog(program string) string { return filepath.Join(w.Root, program+".calls") }

func (w *World) writeStandIns() {
	w.t.Helper()
	w.StandIn("crontab", fmt.Sprintf(crontabProgram, quote(w.crontabFile()), user))
	for _, program := range []string{"notify-send", "osascript", "launchctl", "systemctl", "loginctl", "systemd-inhibit", "caffeinate"} {
		w.Recorder(program)
	}
}

// StandIn puts a script on every PATH in the world, cron's too, and returns its path.
func (w *World) StandIn(program, script string) string {
	w.t.Helper()
	path := filepath.Join(w.standInDir(), program)
	w.must(writeProgram(path, []byte(script)))
	return path
}

// Recorder adds a stand-in that only notes its arguments. Every world has one
// for each program by which hookmgr reaches the desktop or the system.
func (w *World) Recorder(program string) string {
	w.t.Helper()
	return w.StandIn(program, fmt.Sprintf(recorderProgram, quote(w.callLog(program))))
}

// Calls returns the arguments of each call to a [World.Recorder], oldest first.
func (w *World) Calls(program string) [][]string {
	w.t.Helper()
	fields := strings.Split(w.ReadFile(w.callLog(program)), "\x00")
	fields = fields[:len(fields)-1]
	var calls [][]string
	for len(fields) > 0 {
		var count int
		_, err := fmt.Sscan(fields[0], &count)
		w.must(err)
		if count >= len(fields) {
			break // still being written
		}
		calls = append(calls, fields[1:1+count])
		fields = fields[1+count:]
	}
	return calls
}
