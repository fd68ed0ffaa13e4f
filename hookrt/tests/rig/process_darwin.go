package rig

import "golang.org/x/sys/unix"

const zombie = 5 // SZOMB

// listProcesses maps each living process to the id of its parent.
func listProcesses() map[process]int {
	parents := map[process]int{}
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all") // a failure lists nothing
	for i := range all {
		if p, alive := identify(&all[i]); alive {
			parents[p] = int(all[i].Eproc.Ppid)
		}
	}
	return parents
}

func findProcess(pid int) (process, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return process{}, false
	}
	return identify(info)
}

func identify(info *unix.KinfoProc) (p process, alive bool) {
	return process{int(info.Proc.P_pid), info.Proc.P_starttime.Nano()}, info.Proc.P_stat != zombie
}

// isOrphan is always false: macOS shows another process's folder only through
// cgo, so here the world knows its processes by descent alone.
func (w *World) isOrphan(process) bool { return false }
