package features

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// inParallel calls work(0) to work(n-1) on all processors. A panic is passed on
// to the caller, who can recover from it; on its own goroutine it would end the program.
func inParallel(n int, work func(i int)) {
	var (
		workers  sync.WaitGroup
		next     atomic.Int64
		panicked atomic.Pointer[any]
	)
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			defer func() {
				if p := recover(); p != nil {
					panicked.Store(&p)
				}
			}()
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
	if p := panicked.Load(); p != nil {
		panic(*p)
	}
}
