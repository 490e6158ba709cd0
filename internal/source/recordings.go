package source

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/source/cache"
)

// A locator is a back end that has a fast way to many recordings.
type locator interface {
	// Locate fills in the empty locations of the listed activities that it has samples of.
	Locate(ctx context.Context, listed []*activity.Activity, laps bool, locations []logbook.Location) error
	// AwaitIndex returns when every file is indexed, or ctx ends.
	AwaitIndex(ctx context.Context)
}

// AwaitIndex implements [logbook.Recordings].
func (h History) AwaitIndex(ctx context.Context) {
	for _, l := range h.source.local {
		if x, ok := l.Backend.(locator); ok {
			x.AwaitIndex(ctx)
		}
	}
}

// Locate implements [logbook.Recordings]. As for one recording, files come before Strava.
func (h History) Locate(ctx context.Context, listed []*activity.Activity, laps bool) ([]logbook.Location, error) {
	m, err := h.source.backends(ctx)
	if err != nil {
		return nil, err
	}
	locations := make([]logbook.Location, len(listed))
	m.locateRevised(listed, locations)
	for _, l := range m.local {
		x, ok := l.Backend.(locator)
		if !ok {
			continue
		}
		if err := x.Locate(ctx, listed, laps, locations); err != nil {
			return nil, err
		}
	}
	if m.strava != nil {
		m.strava.Locate(h.store, listed, laps, locations)
	}
	for i, a := range listed {
		if locations[i].Read == nil && !locations[i].Absent && !a.Manual && a.Origin != activity.FromStrava {
			locations[i] = logbook.OneAtATime(m.Recording).At(a.ID)
		}
	}
	return locations, nil
}

// mostRevisedReads is how many cropped or merged recordings one call fetches from Strava.
const mostRevisedReads = 5

// locateRevised fills in the locations of the activities whose samples no back end has as they are.
func (m merged) locateRevised(listed []*activity.Activity, locations []logbook.Location) {
	var spent atomic.Int32
	for i, a := range listed {
		if a.Standing.Revision == "" {
			continue
		}
		at := logbook.OneAtATime(m.Recording).At(a.ID)
		at.Version, at.Costly = a.Standing.Revision, m.needsStrava(a)
		if at.Costly {
			read := at.Read
			at.Read = func(ctx context.Context, use func(*activity.Recording)) error {
				if spent.Add(1) > mostRevisedReads {
					return errors.New("cropped and merged activities are read from Strava a few at a time: call again")
				}
				return read(ctx, use)
			}
		}
		locations[i] = at
	}
}

// How long the results of surveys are kept, and about the most that they take.
var surveysKept = cache.Keep{TTL: time.Hour, Bytes: 16 << 20}

// Memory implements [logbook.Recordings]. Results may derive from Strava's data, so they go at logout.
func (h History) Memory(ctx context.Context, key string) *logbook.Memory {
	start := func(context.Context) (*logbook.Memories, cache.Keep, error) {
		return new(logbook.Memories), surveysKept, nil
	}
	memories, err := cache.Fetch(ctx, h.source.Cache, "strava/surveys", start)
	if err != nil {
		return logbook.NewMemory()
	}
	return memories.Get(key)
}
