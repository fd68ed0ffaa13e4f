package proc

import (
	"os"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// bootID tells a start time from the same one after a restart, since start times count from boot.
var bootID = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return string(id[:min(len(id), 8)])
})

// lookUp reads /proc/<pid>/stat, as proc(5) describes it. A zombie has no start.
func lookUp(pid int) (start string, parent int) {
	data, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return "", 0
	}
	// The second field is the program's name, which may hold spaces and brackets.
	text := string(data)
	fields := strings.SplitN(text[strings.LastIndexByte(text, ')')+1:], " ", 22)
	const state, ppid, starttime = 1, 2, 20
	if len(fields) <= starttime || fields[state] == "Z" || fields[state] == "X" {
		return "", 0
	}
	parent, _ = strconv.Atoi(fields[ppid])
	return fields[starttime] + "." + bootID(), parent
}

// Invocation returns the arguments and the environment that a process was started with.
func Invocation(pid int) (args, env []string) {
	list := func(name string) []string {
		data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + name)
		return strings.FieldsFunc(string(data), func(r rune) bool { return r == 0 })
	}
	return list("cmdline"), list("environ")
}

// Of these clocks, only the first goes on while the machine is suspended.
const runningClock, awakeClock = unix.CLOCK_BOOTTIME, unix.CLOCK_MONOTONIC
