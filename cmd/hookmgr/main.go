// Command hookmgr keeps a Claude Code session working on a standing objective until its operator says otherwise.
package main

import (
	"os"
	"strings"

	"github.com/hookmgr/hookmgr/hookrt"
)

func main() { os.Exit(run(os.Args[1:])) }

// run starts the commands that run all day without building the parser, which costs more than they do.
func run(args []string) int {
	switch strings.Join(args, "\x00") {
	case "hook":
		return hookrt.Hook(false)
	case "hook\x00--wake":
		return hookrt.Hook(true)
	case "tick":
		return direct(tickCmd{}.Run)
	}
	return parseAndRun(args)
}

func direct(command func(*hookrt.Runtime) error) int {
	r, err := hookrt.Open()
	if err == nil {
		err = command(r)
	}
	return finish(err)
}
