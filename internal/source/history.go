package source

import (
	"context"
	"maps"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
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
	digests = make(map[string][]byte, len(listed))
	for _, l := range slices.Backward(m.local) { // so that the first has the last word
		own, err := l.digests(ctx, listed)
		if err != nil {
			return nil, "", err
		}
		maps.Copy(digests, own)
	}
	if m.strava != nil {
		unread = m.strava.AddDigests(ctx, h.store, digests, listed, wanted)
	}
	return digests, unread, ctx.Err()
}
