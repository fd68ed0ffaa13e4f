// Package bench times every hook event and command as a whole process, beside an empty Go program.
//
//	go test ./hookrt/tests/bench -run '^$' -bench .                            every row, then one table
//	go test ./hookrt/tests/bench -run '^$' -bench 'Hook/^managed/^Stop$'       one row, by its name in the table
//	go test ./hookrt/tests/bench -run '^$' -bench Hook -benchtime 500x         more samples
//
// Both programs are built as a release is, and copied as `install` does. Each sample runs the two back to back, in alternating order,
// from a small process that does nothing else, with the same environment and with files as standard
// input and output. What a sample needs is prepared outside the timing, and its answer is checked. The
// ratio is that of the medians. Peak memory is the highest of all samples. Inputs are in the page cache.
//
// The large rows need about 1 GB in the temp folder.
package bench
