package rig

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// listProcesses maps each living process to the id of its parent.
func listProcesses() map[process]int {
	parents := map[process]int{}
	entries, _ := os.ReadDir("/proc") // a partial list is still of use
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if p, parent, alive := readStat(pid); alive {
			parents[p] = parent
		}
	}
	return parents
}

func findProcess(pid int) (process, bool) {
	p, _, alive := readStat(pid)
	return p, alive
}

func readStat(pid int) (p process, parent int, alive bool) {
	content, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return process{}, 0, false
	}
	// Fields are counted from after the name, which may hold spaces and brackets.
	const stateField, parentField, startField = 0, 1, 19
	stat := string(content)
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	if len(fields) <= startField || fields[stateField] == "Z" {
		return process{}, 0, false
	}
	parent, parentErr := strconv.Atoi(fields[parentField])
	start, startErr := strconv.ParseInt(fields[startField], 10, 64)
	return process{pid, start}, parent, parentErr == nil && startErr == nil
}

// isOrphan recognises a process that detached itself: it works inside the
// world and has the world's HOME. A user's shell that looks around in there
// has only the first.
func (w *World) isOrphan(p process) bool {
	cwd, err := os.Readlink(fmt.Sprintf("/proc/%d/cwd", p.pid))
	if err != nil || !strings.HasPrefix(cwd+"/", w.Root+"/") {
		return false
	}
	env, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", p.pid))
	return err == nil && slices.Contains(strings.Split(string(env), "\x00"), "HOME="+w.Home)
}
