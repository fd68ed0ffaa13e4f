// Package sim tests the policy over whole nights and shifts: seeded, on a virtual clock, against a model of the
// client that loses, doubles and delays what a real one can.
//
//	go test ./hookrt/tests/sim                     a quick sample
//	go test ./hookrt/tests/sim -v -nights 10000    the full run, with a count of all that happened
//	go test ./hookrt/tests/sim -v -seed 17         one night and one shift, with their traces
//	go test ./hookrt/tests/sim -v -mutations       break the policy in several ways, and see each caught
//
// The first five rules are judged from what the client and the operator did and saw, never from the policy's state:
//
//	never-idle      a managed, unpaused session is not idle past its due time plus one tick without an alert
//	stays-off       no goal is armed after off, pause or until
//	operator-only   no action of an agent's ends a goal or lifts a limit
//	accepted-once   each instruction and message is accepted once
//	bounded         requests without progress are bounded
//	rollover-ends   a rollover moves the goal, or the operator hears that it did not
//	one-session     two sessions never work one goal
//	approved-only   a held call runs only by the operator's approval, and once
//
// A shift runs policy/shift against a model of git, workers and processes. It keeps never-idle, stays-off and bounded, and:
//
//	only-checked    only a tree that passed the check lands, with no marker and no unapproved edit of the check
//	lands-once      each task lands at most once, and is shown as merged just if it has
//	in-order        a task begins and lands after those that it needs, and on their work
//	one-check       one task at a time is merged, checked or landed, and each has one step at a time
//	few-workers     no task begins that makes more at work than allowed
//	within-limits   nothing starts past the end time or the budget
//	ends-once       it ends, with one alert unless it was turned off
//	keeps-work      no work is dropped unsaved
//	tells-all       the on-task command gets every change, in order
//	no-panic        no decision or brief panics
package sim
