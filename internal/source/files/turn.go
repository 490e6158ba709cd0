package files

import (
	"context"
	"time"
)

const (
	lockRetry = 20 * time.Millisecond
	// stalled is how long a process that stores nothing is waited for: it may have been suspended.
	stalled = 10 * time.Second
)

// takeTurn waits while another process indexes the same archive, and meanwhile
// takes over what that one stores. It returns the function that ends the turn.
// The lock only saves work, so whatever goes wrong with it, the turn is taken.
func (x *index) takeTurn(ctx context.Context) (end func()) {
	lock, err := x.opts.Store.IndexLock(x.opts.Path)
	if err != nil {
		return func() {}
	}
	for progressed := time.Now(); ctx.Err() == nil && time.Since(progressed) < stalled; {
		waiting, cancel := context.WithTimeout(ctx, saveEvery)
		locked, err := lock.TryLockContext(waiting, lockRetry)
		failed := err != nil && waiting.Err() == nil
		cancel()
		if x.adopt(ctx) {
			progressed = time.Now()
		}
		if done, total := x.progress(); locked || failed || done == total {
			break
		}
	}
	return func() { _ = lock.Close() } // the system lets go of it at the latest when the process ends
}

// adopt takes into the index the stored summaries that it lacks, and reports whether there were any.
func (x *index) adopt(ctx context.Context) (adopted bool) {
	files, _ := x.opts.Store.IndexedFiles(ctx, x.opts.Path) // without them, the files are read
	keys := make(map[string]string, len(x.plan.jobs))
	for _, j := range x.plan.jobs {
		keys[j.name] = j.key
	}
	for _, f := range files {
		if keys[f.Name] != f.Key || x.has(f.Name) {
			continue
		}
		if s, err := decodeSummary(f); err == nil {
			x.mu.Lock()
			x.summaries[f.Name] = s
			x.cached = nil
			x.mu.Unlock()
			adopted = true
		}
	}
	return adopted
}
