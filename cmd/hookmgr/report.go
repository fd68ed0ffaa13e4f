package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/hookmgr/hookmgr/cmd/hookmgr/internal/history"
	"github.com/hookmgr/hookmgr/cmd/hookmgr/internal/page"
	"github.com/hookmgr/hookmgr/hookrt"
)

const (
	defaultPage = "hookmgr-report.html"
	// jsonReadings is plenty for a chart. `log --json` has every reading.
	jsonReadings = 2000
)

type reportCmd struct {
	Session string `arg:"" optional:"" predictor:"session" help:"Report only on this session, running or past, or on the shifts of this project or branch."`
	sinceFlag
	JSON bool     `name:"json" xor:"format" help:"Print it as JSON."`
	HTML pageFlag `name:"html" xor:"format" predictor:"file" help:"Write one self-contained page, with charts. A file name may follow."`
}

func (reportCmd) Help() string {
	return `Without --since it covers, each from its start, the goals and shifts that stood in the last 24 hours, or else the latest. It works after a goal or its session has ended.

It opens with a verdict and what needs you. Each session then has its outcome, and the git commands that show the work and that take it back. A shift has its tasks, and the commands that merge all and drop one.

With no file, --html writes to standard output, or to ` + defaultPage + ` if that is a terminal. Give a name that does not end in .html as --html=NAME.

Examples:

	hookmgr report
	hookmgr report api --since 20:00
	hookmgr report hookmgr/plan
	hookmgr report --html night.html
	hookmgr report --since yesterday --json`
}

// pageFlag is a flag whose value may be left out.
type pageFlag struct {
	wanted bool
	file   string
}

var _ kong.BoolMapperValue = (*pageFlag)(nil)

// IsBool keeps kong from asking for a value.
func (pageFlag) IsBool() bool { return true }

// Decode takes the next word only if it names a page, so that a session may follow the flag.
func (f *pageFlag) Decode(ctx *kong.DecodeContext) error {
	f.wanted = true
	next := ctx.Scan.Peek()
	word, _ := next.Value.(string)
	extension := strings.ToLower(filepath.Ext(word))
	if next.Type == kong.FlagValueToken || word == "-" || next.IsValue() && (extension == ".html" || extension == ".htm") {
		f.file = word
		ctx.Scan.Pop()
	}
	return nil
}

func (c reportCmd) Run(r *hookrt.Runtime) error {
	sel, since, err := c.open(r, c.Session)
	if err != nil {
		return err
	}
	result, err := history.Report(r, sel, since)
	warn(err)
	switch {
	case c.JSON:
		for i := range result.Sessions {
			result.Sessions[i].Context = result.Sessions[i].Curve(jsonReadings)
		}
		return printJSON(result)
	case c.HTML.wanted:
		return c.HTML.write(page.Render(result))
	case result.Empty():
		printf("%s", nothingFound(r, "There has been no goal to report on", since))
	}
	return show(terminal(r).Report(result))
}

func (f pageFlag) write(text string) error {
	if f.file == "-" || f.file == "" && !isTerminal(os.Stdout) {
		return show(text)
	}
	path, err := filepath.Abs(cmp.Or(f.file, defaultPage))
	if err == nil {
		// The page quotes the journal, and is as private.
		err = os.WriteFile(path, []byte(text), 0o600)
	}
	if err != nil {
		return fmt.Errorf("the page cannot be written: %w", err)
	}
	printf("Wrote %s", path)
	return nil
}
