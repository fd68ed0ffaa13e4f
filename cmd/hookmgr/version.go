package main

import "runtime/debug"

// version is set for a release, with -ldflags "-X main.version=…".
var version string

func versionLine() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return "hookmgr " + info.Main.Version
	}
	return "hookmgr " + version
}
