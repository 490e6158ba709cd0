package main

import (
	"context"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/mcp-strava/mcp-strava/internal/archive"
	"github.com/mcp-strava/mcp-strava/internal/progress"
	"github.com/mcp-strava/mcp-strava/internal/training"
)

// openArchive closes the archive that was in use, if any, and returns the one at
// path, which starts to index itself. The empty path gives nil.
func (a *app) openArchive(path string, zone *time.Location) (opened *archive.Archive) {
	if path != "" {
		opts := archive.Options{Path: path, Store: a.store, Location: zone, Digest: training.Encode, DigestVersion: training.DigestVersion}
		if !a.patient {
			opts.Patience = time.Second
		}
		opened = archive.New(opts)
		opened.Start()
	}
	if old := a.archive.Swap(opened); old != nil {
		old.Close()
	}
	return opened
}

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
			bar, shown = progressbar.NewOptions(total, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(stage),
				progressbar.OptionShowCount(), progressbar.OptionSetWidth(25), progressbar.OptionClearOnFinish()), stage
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
