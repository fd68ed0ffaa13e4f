// Package faults tests hookmgr's real processes under crowds, kills, bad disks and bad files.
//
//	go test ./hookrt/tests/faults          a quick sample
//	go test ./hookrt/tests/faults -full    64 processes at once, 1,000 kills of hooks, and 200 in a shift
//
// -seed chooses other commands and moments for the kills. The tests of a full or read-only disk need
// Linux with user namespaces, and are skipped elsewhere.
package faults
