package rig

import (
	"path/filepath"
	"regexp"
	"strings"
)

var (
	cronJob      = regexp.MustCompile(`^(?:@\w+\s+|(?:\S+\s+){5})(.+)$`)
	cronVariable = regexp.MustCompile(`^(\w+)\s*=\s*["']?(.*?)["']?\s*$`)
)

func (w *World) crontabFile() string { return filepath.Join(w.Root, "crontab") }

// Crontab returns the table that the stand-in crontab holds.
func (w *World) Crontab() string {
	w.t.Helper()
	return w.ReadFile(w.crontabFile())
}

// Tick runs the crontab's hookmgr line the way cron does: through sh, in the
// home folder, with cron's few variables and neither claude nor hookmgr on PATH.
func (w *World) Tick() Result {
	w.t.Helper()
	env := []string{"HOME=" + w.Home, "LOGNAME=" + user, "SHELL=/bin/sh", "PATH=" + w.standInDir() + ":" + systemPath}
	table := w.Crontab()
	for line := range strings.Lines(table) {
		// Cron does not run a last line that lacks its newline.
		line, whole := strings.CutSuffix(strings.TrimLeft(line, " \t"), "\n")
		if !whole || strings.HasPrefix(line, "#") {
			continue
		}
		if variable := cronVariable.FindStringSubmatch(line); variable != nil {
			env = append(env, variable[1]+"="+variable[2])
		} else if job := cronJob.FindStringSubmatch(line); job != nil && strings.Contains(job[1], "hookmgr") {
			command, input := splitAtPercent(job[1])
			cmd := w.Command(w.Home, "/bin/sh", "-c", command).Stdin(input)
			cmd.cmd.Env = env
			return cmd.Run()
		}
	}
	w.t.Fatalf("the crontab has no hookmgr line:\n%s", table)
	return Result{}
}

// splitAtPercent applies cron's rule that a bare % is a newline, and that the
// command ends at the first one and reads the rest.
func splitAtPercent(job string) (command, input string) {
	job = strings.NewReplacer(`\\`, `\`, `\%`, "%", "%", "\n").Replace(job)
	command, input, _ = strings.Cut(job, "\n")
	return command, input
}
