package proc

import (
	"encoding/binary"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// zombie is SZOMB in sys/proc.h.
const zombie = 5

// lookUp asks the kernel for a process. A zombie has no start.
func lookUp(pid int) (start string, parent int) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || pid <= 0 || int(info.Proc.P_pid) != pid || info.Proc.P_stat == zombie {
		return "", 0
	}
	return strconv.FormatInt(info.Proc.P_starttime.Nano()/1000, 10), int(info.Eproc.Ppid)
}

// Invocation returns the arguments and the environment that a process was started with. The kernel
// gives the count of arguments, the program's path, padding, the arguments and then the environment.
func Invocation(pid int) (args, env []string) {
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < 4 {
		return nil, nil
	}
	_, rest, _ := strings.Cut(string(data[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	n := min(int(binary.NativeEndian.Uint32(data)), len(words))
	return words[:n], words[n:]
}

// Of these clocks, only the first goes on while the machine sleeps.
const runningClock, awakeClock = unix.CLOCK_MONOTONIC_RAW, unix.CLOCK_UPTIME_RAW
