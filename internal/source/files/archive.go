// Package files serves activities from the athlete's own files: Strava's bulk
// export, zipped or not, a folder of FIT, GPX and TCX files, or one such file.
//
// Each call looks at the files again, and what has changed is indexed in the
// background. The index holds summaries only; samples are read from the file
// when they are asked for. The files are never written to.
package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"sync"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/progress"
	"github.com/mcp-strava/mcp-strava/internal/store"
)

// Options configure an Archive.
type Options struct {
	Path     string
	Store    *store.Store   // keeps the index; without it, or if it fails, memory does
	Location *time.Location // for activities whose file names no zone; the machine's by default

	// Shelf, if set, returns the files of the folder at Path as they are now.
	Shelf func() *Shelf

	// Patience is how long a listing waits for the index before it answers in
	// part. A call that cannot answer in part waits 25 times as long. With 0,
	// every call waits until the index is complete.
	Patience time.Duration

	// Digest, if set, condenses each recording while it is indexed; see
	// [Archive.Digests]. It is called from several goroutines, and again for
	// every file when DigestVersion changes. It should depend only on the
	// samples and the sport.
	Digest        func(*activity.Recording) []byte
	DigestVersion string
}

// longPatience is the factor on Patience for calls that cannot answer in part.
const longPatience = 25

// An Archive is safe for concurrent use.
type Archive struct {
	opts Options
	life context.Context
	end  context.CancelFunc

	mu       sync.Mutex // held while the files are looked at
	index    *index
	nextScan time.Time
}

// New returns the archive at opts.Path, without touching the disk.
func New(opts Options) *Archive {
	if abs, err := filepath.Abs(opts.Path); err == nil {
		opts.Path = abs
	}
	opts.Location = cmp.Or(opts.Location, time.Local)
	a := &Archive{opts: opts}
	a.life, a.end = context.WithCancel(context.Background())
	return a
}

// Start begins to index in the background, ahead of the first call.
func (a *Archive) Start() {
	go a.refresh() //nolint:errcheck // the first call meets the same error, and reports it
}

// Close stops indexing and saves what has been read, for the next run to go on from.
func (a *Archive) Close() {
	a.end()
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.index != nil {
		a.index.stop()
		a.index.plan.close()
	}
}

// refresh returns the index of the files as they are now.
func (a *Archive) refresh() (*index, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	began := time.Now()
	if err := a.life.Err(); err != nil {
		return a.index, err
	}
	retry := a.index != nil && a.index.mended()
	if !retry && began.Before(a.nextScan) {
		return a.index, nil
	}
	var previous *tree
	if a.index != nil {
		previous = a.index.plan.tree
	}
	t, err := a.look(previous)
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New("there is no such file or folder")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the archive %s: %s. Set MCP_STRAVA_ARCHIVE (or --archive) "+
			"to a Strava export, a folder of FIT, GPX or TCX files, or one such file",
			quoteName(a.opts.Path), cause(err))
	}
	// A burst of calls on a large folder spends little of its time on looking again.
	const largeFolder, restPerLook = 200, 10 // files; times as long as the look took
	if len(t.entries) > largeFolder && t.shelf == nil {
		a.nextScan = time.Now().Add(min(restPerLook*time.Since(began), time.Second))
	}
	if t == previous && !retry {
		return a.index, nil
	}
	if a.index != nil {
		a.index.stop()
	}
	if t != previous {
		previous.close()
	}
	a.index = newIndex(a.life, t, a.index, &a.opts)
	return a.index, nil
}

// await returns the catalog once it is complete or enough for the caller, or
// patience has run out, and reports progress meanwhile. enough may be nil.
func (a *Archive) await(
	ctx context.Context, patience time.Duration, enough func(*index, *catalog) bool,
) (*catalog, error) {
	const tick = 100 * time.Millisecond
	began := time.Now()
	x, err := a.refresh()
	for waited := false; err == nil; waited = true {
		done, total := x.progress()
		if waited && time.Since(began) >= tick {
			progress.Report(ctx, done, total, "Indexing the archive")
		}
		late := patience > 0 && time.Since(began) >= patience
		if done == total || late || enough != nil && enough(x, x.catalog()) {
			return x.catalog(), nil
		}
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case <-x.done:
			if done, total := x.progress(); done < total { // the files have changed, or the archive is closed
				x, err = a.refresh()
			}
		case <-time.After(tick):
		}
	}
	return nil, err
}
