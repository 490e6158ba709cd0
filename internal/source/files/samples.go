package files

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"math"
	"strconv"
	"sync"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/store/columns"
	"github.com/mcp-strava/mcp-strava/streams"
)

// sampleKey names one leg of a file in the sample store.
func (j *job) sampleKey(leg int) string { return j.name + "\n" + j.key + "\n" + strconv.Itoa(leg) }

// samples returns where the archive's recordings are stored.
func (x *index) samples() columns.Shelf { return x.opts.Store.Samples(x.opts.Path) }

var warnedOfStore sync.Once

// keepSamples puts the recordings of a file into the sample store.
func (x *index) keepSamples(j *job, recordings []*activity.Recording) {
	for leg, rec := range recordings {
		if !x.stored || rec.Set == nil {
			continue
		}
		if err := x.samples().Put(j.sampleKey(leg), rec.Set); err != nil {
			warnedOfStore.Do(func() {
				slog.Warn("samples cannot be stored, so questions read the files", "error", err)
			})
		}
	}
}

// pruneSamples deletes the samples of files that have changed or gone, once every file is indexed.
func (x *index) pruneSamples(ctx context.Context) {
	if done, total := x.progress(); !x.stored || done < total || x.away != nil {
		return
	}
	var keys []string
	x.mu.Lock()
	for _, j := range x.plan.jobs {
		for leg := range x.summaries[j.name].Legs {
			keys = append(keys, j.sampleKey(leg))
		}
	}
	x.mu.Unlock()
	x.samples().Prune(keys)
	if err := x.opts.Store.PruneSamples(ctx); err != nil {
		slog.Debug("pruning the samples of other archives", "error", err)
	}
}

// AwaitIndex returns when every file is indexed, or ctx ends.
func (a *Archive) AwaitIndex(ctx context.Context) {
	_, _ = a.await(ctx, math.MaxInt64, nil) // a listing meets the same error, and reports it
}

// Locate fills in the empty locations of the listed activities that the archive may have samples of.
func (a *Archive) Locate(
	_ context.Context, listed []*activity.Activity, laps bool, locations []logbook.Location,
) error {
	x, err := a.refresh()
	if err != nil {
		return nil //nolint:nilerr // a listing says that this archive cannot be read
	}
	c := x.catalog()
	for i, wanted := range listed {
		it := c.byID[wanted.ID]
		switch {
		case it == nil || locations[i].Read != nil:
		case it.job != nil && (it.summary == nil || it.leg() != nil && it.leg().Facts.Streams != nil):
			r := sampleReader{a, x, it, wanted, laps}
			locations[i] = logbook.Location{Version: it.job.key, Read: r.read}
		case wanted.Origin != activity.FromStrava:
			locations[i].Absent = true
		}
	}
	return nil
}

// A sampleReader reads one activity from the sample store or, failing that, from its file.
type sampleReader struct {
	archive *Archive
	index   *index
	item    *item
	listed  *activity.Activity
	laps    bool
}

func (r sampleReader) read(ctx context.Context, use func(*activity.Recording)) error {
	x, it := r.index, r.item
	stored := x.stored && it.summary != nil && !r.laps
	key := it.job.sampleKey(it.index)
	if stored {
		err := x.samples().Read(key, func(set *streams.Set) { use(r.recording(it.activity, set)) })
		if err == nil {
			return nil
		}
		if !errors.Is(err, fs.ErrNotExist) {
			slog.Debug("reading stored samples", "file", it.job.name, "error", err)
		}
	}
	rec, err := r.archive.Recording(ctx, activity.KindActivity, it.id)
	if err != nil {
		return err
	}
	if stored && r.archive.known().plan == x.plan { // otherwise the file may no longer be what the key says
		_ = x.samples().Put(key, rec.Set) // indexing has said if that cannot be done
	}
	use(r.recording(rec.Activity, rec.Set))
	return nil
}

// recording returns the samples under the activity as it is listed, with what only the file knows.
func (r sampleReader) recording(own *activity.Activity, set *streams.Set) *activity.Recording {
	if own == r.listed {
		return &activity.Recording{Activity: own, Set: set}
	}
	a := *r.listed
	a.Laps, a.Zones, a.Thresholds = own.Laps, own.Zones, own.Thresholds
	return &activity.Recording{Activity: &a, Set: set}
}
