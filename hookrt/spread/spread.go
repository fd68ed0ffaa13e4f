// Package spread shares many small jobs among the cores.
package spread

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// worthACore is how many jobs repay starting a thread.
const worthACore = 32

// Over calls a job with each index below n. Each goroutine gets its job from worker, so that it can keep buffers.
func Over(n int, worker func() (job func(i int))) {
	var next atomic.Int64
	work := func() {
		job := worker()
		for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
			job(i)
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, n/worthACore) {
		others.Go(work)
	}
	work()
	others.Wait()
}
