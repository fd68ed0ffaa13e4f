package fake

import "github.com/hookmgr/hookmgr/policy/shift"

// Shift is one of Shifted, or nil.
func (w *World) Shift(id string) *shift.Shift {
	for _, s := range w.Shifted {
		if s.ID == id {
			return s
		}
	}
	return nil
}

// Shifts is Shifted.
func (w *World) Shifts() []*shift.Shift { return w.Shifted }
