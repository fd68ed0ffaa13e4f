package fake

import "github.com/hookmgr/hookmgr/policy"

// Tracker finds none.
func (*World) Tracker(string) string { return "" }

// UncommittedInstall finds none.
func (*World) UncommittedInstall(*policy.Session) string { return "" }
