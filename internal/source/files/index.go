package files

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/clean"
	"github.com/mcp-strava/mcp-strava/internal/store"
	"github.com/mcp-strava/mcp-strava/internal/store/columns"
)

// readerVersion changes whenever the same file would give another summary.
const readerVersion = "6." + clean.Version

const (
	maxWorkers = 8
	saveEvery  = 500 * time.Millisecond // the most work that a kill can lose
)

// An index holds the summaries of one plan's files, and reads those it lacks.
type index struct {
	plan   *plan
	opts   *Options
	stored bool // the index is kept in the store
	cancel context.CancelFunc
	done   chan struct{} // closed when no more files will be read, and all is saved

	// away are the summaries of files that went all at once, and so may well come back.
	away map[string]*summary

	mu        sync.Mutex
	summaries map[string]*summary // by file name
	unsaved   []string
	failed    []*entry // the files that the disk did not give
	cached    *catalog // nil when out of date
}

// newIndex starts to index a tree, keeping what still holds of the previous
// index, which must have stopped, or else of the stored one.
func newIndex(ctx context.Context, t *tree, previous *index, opts *Options) *index {
	x := &index{opts: opts, done: make(chan struct{}), summaries: make(map[string]*summary, len(t.entries))}
	// One file is read sooner than a database is opened.
	x.stored = opts.Store != nil && len(t.entries) > 1
	var known map[string]*summary
	var loading sync.WaitGroup
	if previous != nil {
		previous.mu.Lock()
		known = maps.Clone(previous.summaries)
		previous.mu.Unlock()
		maps.Copy(known, previous.away)
	} else if x.stored {
		loading.Go(func() { known = x.load(ctx) })
	}
	x.plan = newPlan(t, readerVersion+"/"+opts.DigestVersion+"/"+columns.Version)
	loading.Wait()

	var pending []*job
	var gone []string
	for _, j := range x.plan.jobs {
		s := known[j.name]
		switch {
		case s != nil && s.key == j.key && !s.transient:
			x.summaries[j.name] = s
		case s != nil:
			pending = append(pending, j)
			gone = append(gone, j.name)
		default:
			pending = append(pending, j)
		}
		delete(known, j.name)
	}
	if len(known) > len(x.plan.jobs) { // as when a drive is not mounted
		x.away = known
	} else {
		gone = slices.AppendSeq(gone, maps.Keys(known))
	}
	ctx, x.cancel = context.WithCancel(ctx)
	go x.build(ctx, pending, gone)
	return x
}

// stop ends the reading, and waits until what was read is saved.
func (x *index) stop() {
	x.cancel()
	<-x.done
}

// mended reports whether a file that the disk did not give can be opened now.
func (x *index) mended() bool {
	x.mu.Lock()
	failed := slices.Concat(x.plan.missed, x.failed)
	x.mu.Unlock()
	return slices.ContainsFunc(failed, func(e *entry) bool {
		r, err := x.plan.open(e)
		if err == nil {
			_ = r.Close() // only opened
		}
		return err == nil
	})
}

func (x *index) build(ctx context.Context, pending []*job, gone []string) {
	defer close(x.done)
	if x.stored && len(pending) > 0 {
		defer x.takeTurn(ctx)()
		gone = slices.DeleteFunc(gone, x.has) // another process has just stored them anew
	}
	if len(pending)+len(gone) > 0 {
		defer x.pruneSamples(ctx)
	}
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxWorkers, len(pending)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(pending)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				x.add(ctx, pending[i])
			}
		})
	}
	finished := make(chan struct{})
	go func() { workers.Wait(); close(finished) }()

	ticker := time.NewTicker(saveEvery)
	defer ticker.Stop()
	saving := x.stored
	for last := false; !last; {
		select {
		case <-finished:
			last = true
		case <-ticker.C:
		}
		saving = saving && x.save(context.WithoutCancel(ctx), gone)
		gone = nil // the first save has removed them
	}
}

// has reports whether the named file is in the index.
func (x *index) has(name string) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.summaries[name] != nil
}

// add reads a file into the index, unless it is there or ctx ends first.
func (x *index) add(ctx context.Context, j *job) {
	if x.has(j.name) {
		return
	}
	s := x.summarize(ctx, j)
	if s.Problem != "" && ctx.Err() != nil {
		return
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.summaries[j.name] = s
	x.cached = nil
	switch {
	case !s.transient:
		x.unsaved = append(x.unsaved, j.name)
	case !s.bug:
		x.failed = append(x.failed, j.entry)
	}
}

func (x *index) summarize(ctx context.Context, j *job) (s *summary) {
	defer func() { // in the background, one file could otherwise end the server
		if r := recover(); r != nil {
			slog.Error("indexing a file failed", "file", j.name, "panic", r)
			s = &summary{key: j.key, Problem: metABug, transient: true, bug: true}
		}
	}()
	s, recordings := x.plan.read(ctx, j)
	x.keepSamples(j, recordings)
	if x.opts.Digest == nil || recordings == nil {
		return s
	}
	for _, it := range j.items(s, x.opts.Location) {
		rec, l := recordings[it.index], it.leg()
		if rec.Set != nil && l.digest == nil {
			described := it.describe(rec.Activity, x.opts.Location)
			l.digest = x.opts.Digest(&activity.Recording{Activity: described, Set: rec.Set})
			l.Digest = len(l.digest)
		}
	}
	return s
}

// catalog returns the activities known so far.
func (x *index) catalog() *catalog {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.cached == nil {
		x.cached = newCatalog(x.plan, x.summaries, x.opts.Location)
	}
	return x.cached
}

// progress returns how many files have been read, and how many there are.
func (x *index) progress() (done, total int) {
	x.mu.Lock()
	defer x.mu.Unlock()
	return len(x.summaries), len(x.plan.jobs)
}

// load returns the stored summaries. Whatever is wrong with them, the files
// are still there to be read again.
func (x *index) load(ctx context.Context) map[string]*summary {
	files, err := x.opts.Store.IndexedFiles(ctx, x.opts.Path)
	if err != nil {
		slog.Debug("no stored index of the archive", "error", err) // saving will say so
	}
	known := make(map[string]*summary, len(files))
	for _, f := range files {
		if s, err := decodeSummary(f); err == nil {
			known[f.Name] = s
		}
	}
	return known
}

func decodeSummary(f store.IndexedFile) (*summary, error) {
	s := &summary{key: f.Key}
	if err := json.Unmarshal(f.Summary, s); err != nil {
		return nil, err
	}
	for i := range s.Legs {
		l := &s.Legs[i]
		if l.Activity == nil || l.Digest < 0 || l.Digest > len(f.Digests) {
			return nil, fmt.Errorf("the summary of %q is incomplete", f.Name)
		}
		l.Facts.Version = f.Key
		l.digest, f.Digests = f.Digests[:l.Digest:l.Digest], f.Digests[l.Digest:]
	}
	return s, nil
}

// save stores the new summaries, and reports whether that is worth trying again.
func (x *index) save(ctx context.Context, gone []string) bool {
	x.mu.Lock()
	files := make([]store.IndexedFile, 0, len(x.unsaved))
	for _, name := range x.unsaved {
		s := x.summaries[name]
		f := store.IndexedFile{Name: name, Key: s.key}
		for _, l := range s.Legs {
			f.Digests = append(f.Digests, l.digest...)
		}
		var err error
		f.Summary, err = json.Marshal(s)
		if err == nil { // if not, the file is read again next time
			files = append(files, f)
		}
	}
	x.unsaved = nil
	x.mu.Unlock()
	if len(files)+len(gone) == 0 {
		return true
	}
	err := x.opts.Store.UpdateIndex(ctx, x.opts.Path, gone, files)
	if err != nil {
		slog.Warn("the archive's index is kept in memory only", "error", err)
	}
	return err == nil
}
