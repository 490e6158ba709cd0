// Package source is the one place that tools get activities from. It merges
// an ordered list of back ends by outing, applies the athlete's corrections,
// resolves "latest", and caches, so that reading one activity in many ways fetches it once.
package source

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/source/cache"
	"github.com/mcp-strava/mcp-strava/internal/source/stravaapi"
	"github.com/mcp-strava/mcp-strava/internal/store"
	"github.com/mcp-strava/mcp-strava/strava"
)

// A Backend is somewhere that activities come from. It is never asked for
// [activity.Latest].
type Backend interface {
	Activity(ctx context.Context, id string) (*activity.Activity, error)
	Recording(ctx context.Context, kind activity.Kind, id string) (*activity.Recording, error)
	List(ctx context.Context, f activity.Filter) (activity.Listing, error)
	Athlete(ctx context.Context) (*activity.Athlete, error)
	Zones(ctx context.Context) (activity.Zones, error)
}

// Options are the back ends of a Source. Any may be nil.
type Options struct {
	Strava *strava.Client // used whenever it has a sign-in
	Files  []Backend      // the athlete's own; of two equal recordings of an outing, the earlier one's is listed
	Demo   Backend        // if set, the others are not used: sample and real data never mix

	// AthleteFile is the path of athlete.toml, whose corrections apply; empty if there is none.
	AthleteFile string

	Store  *store.Store  // see [stravaapi.Account]
	Settle time.Duration // likewise

	// CacheBytes bounds the cache; the default is 256 MB.
	CacheBytes int
}

const defaultCacheBytes = 256 << 20

// A Source serves activities from whichever back ends are there at the time of
// each call. It is safe for concurrent use, and its values are shared.
type Source struct {
	*stravaapi.Account // for what only Strava has, and for writing
	local              []local
	demo               bool
	athleteFile        string
	corrections        func() profile.Corrections
	seen               seenOutings
}

// New returns a Source. It does no I/O.
func New(opts Options) *Source {
	s := &Source{demo: opts.Demo != nil, athleteFile: opts.AthleteFile, corrections: profile.Watch(opts.AthleteFile)}
	s.seen.byID = map[string]seenOuting{}
	if s.demo {
		opts.Strava, opts.Files = nil, []Backend{opts.Demo}
	}
	s.Account = &stravaapi.Account{
		Client:      opts.Strava,
		Cache:       cache.New(cmp.Or(opts.CacheBytes, defaultCacheBytes)),
		Store:       opts.Store,
		Settle:      opts.Settle,
		Unavailable: s.unavailable,
	}
	for i, b := range opts.Files {
		s.local = append(s.local, local{b, s.Cache, "local/" + strconv.Itoa(i)})
	}
	return s
}

// unavailable says why things that only Strava has cannot be had.
func (s *Source) unavailable(things string, why error) error {
	switch {
	case s.demo:
		return activity.Explain(activity.ErrUnavailable,
			"%s need a real Strava account, and this is the sample athlete.", things)
	case len(s.local) > 0:
		return activity.Explain(activity.ErrUnavailable, "%s need Strava itself, not your files. %v", things, why)
	}
	return why
}

// backends returns the back ends that serve this call.
func (s *Source) backends(ctx context.Context) (merged, error) {
	api, err := s.SignedIn(ctx)
	switch {
	case err == nil || len(s.local) > 0:
		return s.with(api), nil
	case errors.Is(err, activity.ErrNotConnected):
		return merged{}, activity.Explain(activity.ErrNotConnected, "%v Or use your own files, which need no sign-in: "+
			"set MCP_STRAVA_ARCHIVE to a Strava export or a folder of FIT, GPX or TCX files, "+
			"or INTERVALS_API_KEY to your key to intervals.icu, which brings new activities by itself. "+
			"MCP_STRAVA_DEMO=1 serves a sample athlete.", err)
	}
	return merged{}, err
}

// with returns the back ends of a call in which Strava is api, which may be nil.
func (s *Source) with(api *stravaapi.API) merged {
	return merged{
		strava: api, local: s.local, demo: s.demo,
		corrections: s.corrections(), cache: s.Cache, seen: &s.seen,
	}
}

// Activity returns an activity in detail.
func (s *Source) Activity(ctx context.Context, id string) (*activity.Activity, error) {
	asked := id
	b, err := s.backends(ctx)
	if err == nil {
		id, err = b.identify(ctx, id)
	}
	if err != nil {
		return nil, err
	}
	a, err := b.Activity(ctx, id)
	if err != nil {
		return nil, err
	}
	return b.withCaveats(asked, a), nil
}

// Recording returns the samples of an activity, a segment, an effort or a route.
func (s *Source) Recording(ctx context.Context, kind activity.Kind, id string) (*activity.Recording, error) {
	asked := id
	b, err := s.backends(ctx)
	kind = cmp.Or(kind, activity.KindActivity)
	if err == nil && kind == activity.KindActivity {
		id, err = b.identify(ctx, id)
	}
	if err != nil {
		return nil, err
	}
	rec, err := b.Recording(ctx, kind, id)
	if err != nil || asked != activity.Latest {
		return rec, err
	}
	latest := *rec
	latest.Activity = b.withCaveats(asked, rec.Activity)
	return &latest, nil
}

// List returns the activities that f selects, newest first.
func (s *Source) List(ctx context.Context, f activity.Filter) (activity.Listing, error) {
	b, err := s.backends(ctx)
	if err != nil {
		return activity.Listing{}, err
	}
	return b.List(ctx, f)
}

// Athlete returns whose activities these are.
func (s *Source) Athlete(ctx context.Context) (*activity.Athlete, error) {
	b, err := s.backends(ctx)
	if err != nil {
		return nil, err
	}
	return b.Athlete(ctx)
}

// Zones returns the athlete's training zones.
func (s *Source) Zones(ctx context.Context) (activity.Zones, error) {
	b, err := s.backends(ctx)
	if err != nil {
		return activity.Zones{}, err
	}
	return b.Zones(ctx)
}

// Update is [stravaapi.Account.Update] for an id that may be [activity.Latest].
func (s *Source) Update(
	ctx context.Context, id string, edit activity.Edit, text string, repeat int,
) (activity.Write, error) {
	if api, err := s.SignedIn(ctx); err == nil {
		id, err = s.with(api).resolve(ctx, id)
		if err != nil {
			return activity.Write{}, err
		}
	}
	return s.Account.Update(ctx, id, edit, text, repeat)
}
