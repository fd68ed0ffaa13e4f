package install

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// cronMark ends hookmgr's line. To the shell it is a comment.
const cronMark = " # added by hookmgr install"

func isOurCronLine(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasSuffix(line, cronMark) && !strings.HasPrefix(line, "#")
}

// cronLine discards the tick's output, which cron would mail each minute.
func (o Options) cronLine() (string, error) {
	line := "* * * * * "
	for _, pair := range o.tickEnv() {
		line += pair[0] + "=" + cronQuote(pair[1]) + " "
	}
	line += cronQuote(o.binaryPath()) + " tick >/dev/null 2>&1" + cronMark
	if strings.ContainsAny(line, "\r\n") {
		return "", errors.New("a cron line cannot hold the line break in the name of the home, state or client folder; rename it, or use --no-cron")
	}
	return line + "\n", nil
}

// cronQuote makes text one word of a cron line. Crons differ on whether they unescape \% and \\,
// so the first stands outside the quotes, where the shell reads it either way, and the second never occurs.
func cronQuote(text string) string {
	return "'" + strings.NewReplacer("'", `'\''`, "%", `'\%'`, `\`, `\''`).Replace(text) + "'"
}

// readCrontab takes only "there is none" for an empty table. Writing after any other failure would lose the user's lines.
func readCrontab() (string, error) {
	table, err := run("", "crontab", "-l")
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		words := err.Error()
		busybox := strings.Contains(words, "can't open '") && strings.HasSuffix(words, "No such file or directory")
		if busybox || strings.Contains(words, "no crontab for") || strings.HasSuffix(words, "no crontab") {
			return "", nil
		}
	}
	return table, err
}

// planCron does not let a broken cron stand in the way of uninstalling.
func (p *planner) planCron(wanted bool) {
	var line string
	before, err := readCrontab()
	switch absent := errors.Is(err, exec.ErrNotFound); {
	case wanted && absent:
		p.note("This machine has no crontab, and no systemd answers for you. %s. Install cron and run hookmgr install again, or run `hookmgr tick` each minute some other way.", withoutTick)
	case wanted && err != nil:
		p.fail(fmt.Errorf("%w; mend that, or use --no-cron", err))
	case wanted:
		line, err = p.cronLine()
		p.fail(err)
	case err != nil && !absent:
		p.note("The crontab stays as it is, because %v. If it has a line for hookmgr, remove that with `crontab -e`.", err)
	}
	if after := setLines(before, line, isOurCronLine); err == nil && after != before {
		p.Changes = append(p.Changes, Change{
			Action: Update, Path: "crontab", before: before, after: after,
			outdated: func() bool { now, err := readCrontab(); return err != nil || now != before },
			apply:    func() error { _, err := run(after, "crontab", "-"); return err },
		})
	}
}

func (o Options) cronProblem() string {
	table, err := readCrontab()
	line, _ := o.cronLine()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "This machine has no crontab, and no systemd timer of hookmgr's"
	case err != nil:
		return err.Error()
	case setLines(table, "", isOurCronLine) == table:
		return "The crontab has no line for hookmgr"
	case setLines(table, line, isOurCronLine) != table:
		return "The crontab's line for hookmgr is edited, or names other folders"
	}
	return ""
}
