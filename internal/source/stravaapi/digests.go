package stravaapi

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/clean"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/progress"
	"github.com/mcp-strava/mcp-strava/internal/store"
)

// What one call may spend on recordings that it has no digest of.
const (
	maxDigestReads = 30
	reservedReads  = 20 // of Strava's allowance, left for whatever the athlete asks next
	digestReaders  = 4
	digestTime     = 20 * time.Second // after which no further read starts
)

// processingTime is how long an upload without streams may still get them.
const processingTime = 48 * time.Hour

// digestStamp changes when an activity is cropped or given another sport.
func digestStamp(a *activity.Activity) string {
	stated := a.Figures
	if a.Sampled != nil {
		stated = a.Sampled.Stated // so that cleaning does not make its own digest stale
	}
	return fmt.Sprintf("%s/%s/%s/%.0f/%.0f%s", logbook.DigestVersion, clean.Version,
		a.Sport, stated.Distance.Or(0), stated.ElapsedTime.Or(0), a.Standing.Revision)
}

// digesting lets one call at a time spend reads, so that two calls neither fetch
// the same recording nor eat into the reserve between them.
var digesting = make(chan struct{}, 1)

// Revised reads the recording of an activity whose samples are not Strava's alone; see [activity.Standing].
type Revised func(ctx context.Context, kind activity.Kind, id string) (*activity.Recording, error)

// AddDigests adds the stored digests of all the activities, and then fetches
// some of the wanted ones, in order. unread says in a sentence why it stopped short.
func (a *API) AddDigests(
	ctx context.Context, db *store.Store, digests map[string][]byte, all, wanted []*activity.Activity, revised Revised,
) (unread string) {
	if len(wanted) > 0 {
		select {
		case digesting <- struct{}{}:
			defer func() { <-digesting }()
		case <-ctx.Done():
			return ""
		}
	}
	stored, storeErr := db.StravaDigests(ctx, a.prefix, time.Now())
	for _, listed := range all {
		if d, ok := stored[listed.ID]; ok && d.Stamp == digestStamp(listed) && digests[listed.ID] == nil {
			digests[listed.ID] = d.Data
		}
	}
	wanted = slices.DeleteFunc(slices.Clone(wanted), func(listed *activity.Activity) bool {
		_, have := digests[listed.ID]
		return have
	})
	allowed, unread := a.digestAllowance(len(wanted))
	fetched, err := a.fetchDigests(ctx, db, wanted[:allowed], revised)
	maps.Copy(digests, fetched)
	switch {
	case len(fetched) == len(wanted):
		return ""
	case storeErr != nil:
		return fmt.Sprintf("What was read cannot be kept for the next call: %v.", storeErr)
	case err != nil:
		return err.Error()
	case len(fetched) < allowed:
		return "Strava was slow: call again to read more."
	}
	return unread
}

// digestAllowance returns how many of the wanted recordings may be fetched now,
// and why no more.
func (a *API) digestAllowance(wanted int) (int, string) {
	allowed := min(wanted, maxDigestReads)
	left, reset, known := a.client.Limits().Remaining()
	if known && left-reservedReads <= allowed {
		return max(0, left-reservedReads), fmt.Sprintf(
			"The last %d of Strava's requests are kept for other questions: call again after %s UTC to read more.",
			reservedReads, reset.UTC().Format("15:04"))
	}
	return allowed, fmt.Sprintf(
		"One call reads %d recordings from Strava, the likeliest first: call again to read more.", maxDigestReads)
}

// fetchDigests reads recordings until they are done, time is up or one fails,
// and returns what it has by then.
func (a *API) fetchDigests(
	ctx context.Context, db *store.Store, wanted []*activity.Activity, revised Revised,
) (map[string][]byte, error) {
	var mu sync.Mutex
	fetched := map[string][]byte{}
	deadline := time.Now().Add(digestTime)
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(digestReaders)
	for _, listed := range wanted {
		group.Go(func() error {
			// Retries and other programs spend the allowance too.
			if allowed, why := a.digestAllowance(1); allowed == 0 {
				return errors.New(why)
			}
			if running.Err() != nil || time.Now().After(deadline) {
				return nil // any failure that ended the run is already recorded
			}
			data, err := a.digest(ctx, listed, revised)
			if err != nil {
				return err
			}
			if data != nil || time.Since(listed.Start) > processingTime {
				a.keepDigest(context.WithoutCancel(ctx), db, listed, data)
			}
			mu.Lock()
			defer mu.Unlock()
			fetched[listed.ID] = data
			progress.Report(ctx, len(fetched), len(wanted), "reading recordings from Strava")
			return nil
		})
	}
	err := group.Wait()
	return fetched, err
}

// keepDigest stores the digest of a listed activity. If that fails, it is fetched again next time.
func (a *API) keepDigest(ctx context.Context, db *store.Store, listed *activity.Activity, data []byte) {
	d := store.StravaDigest{Stamp: digestStamp(listed), Data: data}
	if err := db.PutStravaDigest(ctx, a.prefix, listed.ID, d, time.Now()); err != nil {
		slog.Warn("keeping a digest", "error", err)
	}
}

// digest fetches one recording, in one request since the listing describes it.
// The digest is nil if there are no usable samples.
func (a *API) digest(ctx context.Context, listed *activity.Activity, revised Revised) ([]byte, error) {
	if listed.Standing.Revision != "" {
		rec, err := revised(ctx, activity.KindActivity, listed.ID)
		if errors.Is(err, activity.ErrNoRecording) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		return logbook.Encode(rec), nil
	}
	rec, err := a.listedSamples(ctx, listed)
	if rec == nil {
		return nil, err
	}
	return logbook.Encode(rec), nil
}

// listedSamples fetches the samples of a listed activity, or nil if it has no usable ones.
func (a *API) listedSamples(ctx context.Context, listed *activity.Activity) (*activity.Recording, error) {
	samples, err := a.client.Streams(ctx, activity.KindActivity, listed.ID)
	if errors.Is(err, activity.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	samples.Gait = listed.Sport.Gait()
	rec, err := a.cleaned(ctx, listed, samples.Data)
	if err != nil {
		return nil, nil //nolint:nilerr // empty or oversized: asking again would not help
	}
	return rec, nil
}
