package stravaapi

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/clean"
	"github.com/mcp-strava/mcp-strava/internal/source/cache"
	"github.com/mcp-strava/mcp-strava/internal/store"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A finding is what cleaning showed of an activity. It is kept, like a digest, so
// that listings show the cleaned totals without fetching the samples again.
type finding struct {
	Stamp    string // of the activity as Strava has it
	Sampled  *activity.Sampled
	Doubted  activity.Doubts
	Warnings []string
	Start    time.Time
}

// findingsKey follows the sign-in's prefix in the cache's key and in the store's. It names the format.
const findingsKey = "findings/" + clean.Version

// findings returns the sign-in's findings by activity id, as [finding] values.
func (a *API) findings(ctx context.Context) *sync.Map {
	load := func(ctx context.Context) (*sync.Map, cache.Keep, error) {
		all := &sync.Map{}
		var stored map[string]store.StravaDigest
		if a.store != nil {
			stored, _ = a.store.StravaDigests(ctx, a.prefix+findingsKey, time.Now()) // Strava's figures then stand
		}
		for id, d := range stored {
			var f finding
			if json.Unmarshal(d.Data, &f) == nil {
				all.Store(id, f)
			}
		}
		return all, cache.Keep{TTL: recordingTTL}, nil
	}
	all, err := cache.Fetch(ctx, a.cache, a.prefix+findingsKey, load)
	if err != nil {
		return &sync.Map{}
	}
	return all
}

// checked returns an activity of Strava's without the figures that cannot be true.
func checked(stated *activity.Activity, findings *sync.Map) *activity.Activity {
	a := *stated
	kept, _ := findings.Load(a.ID)
	if f, found := kept.(finding); found && f.Stamp == findingStamp(stated) {
		a.Sampled, a.Doubted, a.Start = f.Sampled, f.Doubted, f.Start.In(a.Start.Location())
		a.Warnings = slices.Concat(a.Warnings, f.Warnings)
	}
	clean.Refute(&a)
	return &a
}

// findingStamp changes when the athlete crops an activity or gives it another sport.
func findingStamp(a *activity.Activity) string {
	return digestStamp(&activity.Activity{Sport: a.Sport, Figures: a.Figures})
}

// cleaned returns the recording of an activity, and keeps what cleaning showed.
func (a *API) cleaned(ctx context.Context, stated *activity.Activity, d streams.Data) (*activity.Recording, error) {
	rec, err := clean.Streams(stated, d)
	if err != nil {
		return nil, err
	}
	own := rec.Activity
	wasStated := func(warning string) bool { return slices.Contains(stated.Warnings, warning) }
	added := slices.DeleteFunc(slices.Clone(own.Warnings), wasStated)
	if len(added) == 0 || stated.Sampled != nil || stated.Sport == "" {
		return rec, nil // nothing is amiss, it is known already, or there was no detail to check
	}
	f := finding{
		Stamp: findingStamp(stated), Sampled: own.Sampled, Doubted: own.Doubted, Warnings: added, Start: own.Start,
	}
	a.findings(ctx).Store(own.ID, f)
	data, err := json.Marshal(f)
	if err == nil && a.store != nil {
		kept := store.StravaDigest{Stamp: f.Stamp, Data: data}
		err = a.store.PutStravaDigest(context.WithoutCancel(ctx), a.prefix+findingsKey, own.ID, kept, time.Now())
	}
	if err != nil {
		slog.Warn("keeping what cleaning found", "error", err)
	}
	return rec, nil
}
