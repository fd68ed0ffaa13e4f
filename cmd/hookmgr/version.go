package main

import (
	"runtime/debug"

	"github.com/alecthomas/kong"
)

// version is set for a release, with -ldflags "-X main.version=…".
var version string

type versionFlag bool

// BeforeReset runs before kong asks for a command.
func (versionFlag) BeforeReset(app *kong.Kong) error {
	name := version
	if info, ok := debug.ReadBuildInfo(); ok && name == "" {
		name = info.Main.Version
	}
	printf("hookmgr %s", name)
	app.Exit(0)
	return nil
}
