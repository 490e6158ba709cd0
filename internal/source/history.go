package source

import (
	"context"
	"log/slog"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/store"
)

// A History supplies the digests of many recordings, as [logbook.Encode] makes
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
func (h History) Digests(
	ctx context.Context, listed, wanted []*activity.Activity,
) (digests map[string][]byte, unread string, err error) {
	m, err := h.source.backends(ctx)
	if err != nil {
		return nil, "", err
	}
	// What a back end keeps under an id is of its own samples, and not of revised ones.
	var own, revised []*activity.Activity
	carriers := map[string]string{} // by the id that is listed
	for _, a := range listed {
		if a.Standing.Revision == "" {
			own = append(own, a)
			continue
		}
		o := m.seen.outing(a.ID)
		if o.Members != nil && o.Revision() == a.Standing.Revision && o.Borrowed() {
			own = append(own, o.Carrier.Activity)
			carriers[a.ID] = o.Carrier.ID
		} else if m.local != nil && !m.needsStrava(a) {
			revised = append(revised, a)
		}
	}
	digests = make(map[string][]byte, len(listed))
	for _, l := range slices.Backward(m.local) { // so that the first back end overwrites the others
		found, err := l.digests(ctx, own)
		if err != nil {
			return nil, "", err
		}
		maps.Copy(digests, found)
	}
	for id, carrier := range carriers {
		if data, ok := digests[carrier]; ok {
			digests[id] = data
		}
	}
	h.addRevised(ctx, m, digests, revised)
	if m.strava != nil {
		wanted = slices.DeleteFunc(slices.Clone(wanted), func(a *activity.Activity) bool { return !m.needsStrava(a) })
		unread = m.strava.AddDigests(ctx, h.store, digests, listed, wanted, m.Recording)
	}
	return digests, unread, ctx.Err()
}

// needsStrava reports whether reading a listed activity's samples may take a request to Strava.
func (m merged) needsStrava(a *activity.Activity) bool {
	if o := m.seen.outing(a.ID); o.Members != nil && a.Standing.Revision != "" {
		return m.strava != nil && !o.AtHand()
	}
	return m.holding(a.ID).strava != nil
}

// revisedShelf is where the store keeps the digests of revised recordings, in place of a sign-in's name.
const revisedShelf = "revised"

// addRevised adds the digests of local recordings that were cropped or merged.
// Making one means reading files, so it is stored like one of Strava's.
func (h History) addRevised(ctx context.Context, m merged, digests map[string][]byte, revised []*activity.Activity) {
	if len(revised) == 0 {
		return
	}
	stored, _ := h.store.StravaDigests(ctx, revisedShelf, time.Now()) // without them, all are made again
	var mu sync.Mutex
	var makers errgroup.Group
	makers.SetLimit(runtime.GOMAXPROCS(0))
	for _, a := range revised {
		makers.Go(func() error {
			d := stored[a.ID]
			stamp := logbook.DigestVersion + "/" + a.Standing.Revision
			if d.Stamp != stamp {
				rec, err := m.Recording(ctx, activity.KindActivity, a.ID)
				if err != nil {
					return nil // it counts as unread, which replies say
				}
				d = store.StravaDigest{Stamp: stamp, Data: logbook.Encode(rec)}
				if err := h.store.PutStravaDigest(ctx, revisedShelf, a.ID, d, time.Now()); err != nil {
					slog.Debug("keeping a digest", "error", err)
				}
			}
			mu.Lock()
			defer mu.Unlock()
			digests[a.ID] = d.Data
			return nil
		})
	}
	_ = makers.Wait() // none fails
}
