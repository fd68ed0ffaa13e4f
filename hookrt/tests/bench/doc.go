// Package bench times hookmgr's hooks and commands as whole processes, and a tool call and a shift on the real client.
//
//	go test ./hookrt/tests/bench -run '^$' -bench .                          every row, then one table
//	go test ./hookrt/tests/bench -run '^$' -bench 'Hook/^managed/^Stop$'     one row, by its name in the table
//	go test ./hookrt/tests/bench -run '^$' -bench ToolCall -benchtime 200x   more samples
//
// A row that is over its limit fails. docs/testing.md has the limits and the current figures.
//
// Each figure is a ratio of medians whose samples are interleaved, so that noise falls on both sides alike.
// Programs are built as a release is. What a sample needs is prepared outside the timing, and its answer
// is checked. Inputs are in the page cache, and Transcript needs 500 MB in the temp folder.
package bench
