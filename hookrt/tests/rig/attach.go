package rig

// Attach opens a background session in a terminal, as `claude attach` does, and waits until it takes input.
func (w *World) Attach(id string) *Session {
	w.t.Helper()
	cmd, api := w.claude(w.Home, []ClientOption{Args("attach", id[:8])})
	terminal, err := startInTerminal(cmd.cmd)
	w.must(err)
	s := &Session{Dir: w.Home, API: api, child: w.watch(cmd.cmd), terminal: terminal, id: id}
	w.mu.Lock()
	w.sessions = append(w.sessions, s)
	w.mu.Unlock()
	s.await("the session to open", func() bool { _, ready := s.inputBox(); return ready })
	return s
}
