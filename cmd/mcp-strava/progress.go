package main

import (
	"context"
	"os"
	"sync"

	"github.com/schollz/progressbar/v3"

	"github.com/mcp-strava/mcp-strava/internal/progress"
)

// withProgressBar returns a context whose progress shows as a bar, if standard
// error is a terminal. The returned function removes the bar.
func withProgressBar(ctx context.Context) (context.Context, func()) {
	if info, err := os.Stderr.Stat(); err != nil || info.Mode()&os.ModeCharDevice == 0 {
		return ctx, func() {}
	}
	var (
		mu    sync.Mutex
		bar   *progressbar.ProgressBar
		shown string
		over  bool
	)
	remove := func() {
		if bar != nil {
			_ = bar.Finish() // a terminal that cannot be written to needs no clearing
		}
	}
	show := func(done, total int, stage string) {
		mu.Lock()
		defer mu.Unlock()
		if over || total <= 0 {
			return
		}
		if bar == nil || stage != shown || total != bar.GetMax() {
			remove()
			shown = stage
			bar = progressbar.NewOptions(total,
				progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(stage),
				progressbar.OptionShowCount(), progressbar.OptionSetWidth(25), progressbar.OptionClearOnFinish())
		}
		_ = bar.Set(done) // the work goes on without its bar
	}
	return progress.With(ctx, show), func() {
		mu.Lock()
		defer mu.Unlock()
		over = true
		remove()
	}
}
