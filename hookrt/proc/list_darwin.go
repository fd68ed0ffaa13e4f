package proc

import "golang.org/x/sys/unix"

// pids lists the processes that this one can see.
func pids() (all []int) {
	entries, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for i := range entries {
		all = append(all, int(entries[i].Proc.P_pid))
	}
	return all
}
