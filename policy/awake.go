package policy

// KeepsAwake reports whether the machine is to be kept from idle sleep. A goal that waits needs it too, or its wait
// would not end.
func (s *Session) KeepsAwake() bool { return s.Goal.Live() && s.Running() }
