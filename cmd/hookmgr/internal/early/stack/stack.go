// Package stack grows the main goroutine's stack once, while it is shallow. Each later doubling would
// read the tables of every function on it, and those are page faults. With no imports, it is
// initialised before the standard library, which would cause the first.
package stack

func init() { grow(0) }

// grow has a large frame that it never touches.
//
//go:noinline
func grow(n int) byte {
	if n > 0 {
		var room [24 << 10]byte
		room[n] = 1
		return room[n*n]
	}
	return 0
}
