// Package sim tests the policy over whole nights: seeded, on a virtual clock, against a model of the
// client that loses, doubles and delays what a real one can.
//
//	go test ./hookrt/tests/sim                     a quick sample
//	go test ./hookrt/tests/sim -v -nights 10000    the full run, with a count of all that happened
//	go test ./hookrt/tests/sim -v -seed 17         one night, with its trace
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
package sim
