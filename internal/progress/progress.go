// Package progress carries a call's progress from slow work to whoever waits
// for it: an MCP host or a terminal.
package progress

import "context"

// A Func receives progress: done of total units, with the stage in words. The
// total is 0 when unknown. It may be called from several goroutines.
type Func func(done, total int, stage string)

type key struct{}

// With returns a context whose progress goes to f.
func With(ctx context.Context, f Func) context.Context { return context.WithValue(ctx, key{}, f) }

// Report tells whoever waits on ctx how far the work is.
func Report(ctx context.Context, done, total int, stage string) {
	if f, ok := ctx.Value(key{}).(Func); ok {
		f(done, total, stage)
	}
}
