package source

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
	"github.com/mcp-strava/mcp-strava/internal/progress"
	"github.com/mcp-strava/mcp-strava/internal/store"
	"github.com/mcp-strava/mcp-strava/internal/training"
	"github.com/mcp-strava/mcp-strava/streams"
)

// What one call may spend on recordings that it has no digest of.
const (
	maxDigestReads = 30
	reservedReads  = 20 // of Strava's allowance, left for whatever the athlete asks next
	digestReaders  = 4
	digestTime     = 20 * time.Second // after which no further read starts
)

// A History supplies the digests of many recordings, as [training.Encode] makes
// them. It is safe for concurrent use.
type History struct {
	source *Source
	store  *store.Store
}

// History returns the history of the source, which keeps in st what it derives
// from Strava's data.
func (s *Source) History(st *store.Store) History { return History{s, st} }

// Digests returns by id the digests that it has of the listed activities, and
// maybe others. If they have to come from Strava, it fetches some of the wanted
// ones, in order, and unread says in a sentence why it stopped short.
func (h History) Digests(ctx context.Context, listed, wanted []*activity.Activity) (digests map[string][]byte, unread string, err error) {
	opts := h.source.opts
	if opts.Demo != nil {
		digests, err = h.computed(ctx, opts.Demo, listed)
		return digests, "", err
	}
	digests = map[string][]byte{}
	if files, ok := opts.Archive.(index); ok {
		if digests, err = files.Digests(ctx, listed); err != nil {
			return nil, "", err
		}
	}
	remote, err := h.source.signedIn(ctx)
	switch {
	case err == nil:
		unread = h.fromStrava(ctx, remote, digests, listed, wanted)
	case opts.Archive == nil:
		return nil, "", err
	}
	return digests, unread, ctx.Err()
}

// computed digests the recordings of a back end that has them at hand, as the demo does.
func (h History) computed(ctx context.Context, b Backend, listed []*activity.Activity) (map[string][]byte, error) {
	digests := make(map[string][]byte, len(listed))
	for _, a := range listed {
		data, err := fetch(ctx, h.source.cache, "digest/"+a.ID, func(ctx context.Context) ([]byte, keep, error) {
			rec, err := b.Recording(ctx, activity.KindActivity, a.ID)
			if err != nil {
				return nil, keep{}, err
			}
			return training.Encode(rec), keep{ttl: recordingTTL}, nil
		})
		if err != nil && !errors.Is(err, activity.ErrNoRecording) {
			return nil, err
		}
		digests[a.ID] = data
	}
	return digests, nil
}

// digestStamp changes when an activity is cropped or given another sport.
func digestStamp(a *activity.Activity) string {
	return fmt.Sprintf("%s/%s/%.0f/%.0f", training.DigestVersion, a.Sport, a.Distance.Or(0), a.ElapsedTime.Or(0))
}

// digesting lets one call at a time spend reads, so that two calls neither fetch
// the same recording nor eat into the reserve between them.
var digesting = make(chan struct{}, 1)

// fromStrava adds the stored digests of the listed activities, and then new ones.
func (h History) fromStrava(ctx context.Context, remote *api, digests map[string][]byte, listed, wanted []*activity.Activity) (unread string) {
	select {
	case digesting <- struct{}{}:
		defer func() { <-digesting }()
	case <-ctx.Done():
		return ""
	}
	stored, storeErr := h.store.StravaDigests(ctx, remote.prefix, time.Now())
	for _, a := range listed {
		if d, ok := stored[a.ID]; ok && d.Stamp == digestStamp(a) && digests[a.ID] == nil {
			digests[a.ID] = d.Data
		}
	}
	wanted = slices.DeleteFunc(slices.Clone(wanted), func(a *activity.Activity) bool { _, have := digests[a.ID]; return have })
	allowed, unread := remote.digestAllowance(len(wanted))
	fetched, err := h.fetchDigests(ctx, remote, wanted[:allowed])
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
func (a *api) digestAllowance(wanted int) (int, string) {
	if left, reset, known := a.client.Limits().Remaining(); known && left-reservedReads <= min(wanted, maxDigestReads) {
		return max(0, left-reservedReads), fmt.Sprintf(
			"The last %d of Strava's requests are kept for other questions: call again after %s UTC to read more.", reservedReads, reset.UTC().Format("15:04"))
	}
	return min(wanted, maxDigestReads), fmt.Sprintf("One call reads %d recordings from Strava, the likeliest first: call again to read more.", maxDigestReads)
}

// fetchDigests reads recordings until they are done, time is up or one fails,
// and returns what it has by then.
func (h History) fetchDigests(ctx context.Context, remote *api, wanted []*activity.Activity) (map[string][]byte, error) {
	var mu sync.Mutex
	fetched, deadline := map[string][]byte{}, time.Now().Add(digestTime)
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(digestReaders)
	for _, a := range wanted {
		group.Go(func() error {
			// Retries and other programs spend the allowance too.
			if allowed, why := remote.digestAllowance(1); allowed == 0 {
				return errors.New(why)
			}
			if running.Err() != nil || time.Now().After(deadline) {
				return nil // any failure that ended the run is already recorded
			}
			data, err := remote.digest(ctx, a)
			if err != nil {
				return err
			}
			// A fresh upload without streams may still be processing.
			if data != nil || time.Since(a.Start) > 48*time.Hour {
				if err := h.store.PutStravaDigest(context.WithoutCancel(ctx), remote.prefix, a.ID, store.StravaDigest{Stamp: digestStamp(a), Data: data}, time.Now()); err != nil {
					slog.Warn("keeping a digest", "error", err)
				}
			}
			mu.Lock()
			defer mu.Unlock()
			fetched[a.ID] = data
			progress.Report(ctx, len(fetched), len(wanted), "reading recordings from Strava")
			return nil
		})
	}
	err := group.Wait()
	return fetched, err
}

// digest fetches one recording, in one request since the listing describes it.
// The digest is nil if there are no usable samples.
func (a *api) digest(ctx context.Context, listed *activity.Activity) ([]byte, error) {
	samples, err := a.client.Streams(ctx, activity.KindActivity, listed.ID)
	if errors.Is(err, activity.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	samples.Gait = listed.Sport.Gait()
	set, err := streams.New(samples.Data)
	if err != nil {
		return nil, nil //nolint:nilerr // empty or oversized: asking again would not help
	}
	return training.Encode(&activity.Recording{Activity: listed, Set: set}), nil
}
