// Package source is the one place that tools get activities from. It chooses
// among Strava, the athlete's files and the sample athlete, resolves "latest",
// and caches, so that reading one activity in many ways fetches it once.
package source

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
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
	Strava  *strava.Client // used whenever it has a sign-in
	Archive Backend
	Demo    Backend // if set, the others are not used: sample and real data never mix

	// Store makes repeated writes happen once. Without it, nothing is created or appended.
	Store *store.Store
	// Settle is how long a write of unknown outcome may take to show on Strava;
	// the default is a minute.
	Settle time.Duration

	// CacheBytes bounds the cache; the default is 256 MB.
	CacheBytes int
}

// A Source serves activities from whichever back ends are there at the time of
// each call. It is safe for concurrent use, and its values are shared.
type Source struct {
	opts  Options
	cache *cache

	session atomic.Value // the id of the sign-in that the cache holds data of
}

// New returns a Source. It does no I/O.
func New(opts Options) *Source {
	return &Source{opts: opts, cache: newCache(cmp.Or(opts.CacheBytes, 256<<20))}
}

// backend returns what serves this call.
func (s *Source) backend(ctx context.Context) (Backend, error) {
	if s.opts.Demo != nil {
		return local{s.opts.Demo, s.cache, "demo"}, nil
	}
	remote, err := s.signedIn(ctx)
	switch files := (local{s.opts.Archive, s.cache, "archive"}); {
	case s.opts.Archive != nil && err == nil:
		return merge(files, remote), nil
	case s.opts.Archive != nil:
		return files, nil
	case errors.Is(err, activity.ErrNotConnected):
		return nil, activity.Explain(activity.ErrNotConnected, "%v Or use your own files, which need no sign-in: set MCP_STRAVA_ARCHIVE to a Strava export or a folder of FIT, GPX or TCX files. MCP_STRAVA_DEMO=1 serves a sample athlete.", err)
	}
	return remote, err
}

// signedIn returns Strava as the athlete who is signed in now.
func (s *Source) signedIn(ctx context.Context) (*api, error) {
	if s.opts.Strava == nil {
		return nil, activity.Explain(activity.ErrNotConnected, "Strava is not connected. To sign in, run `mcp-strava auth` in a terminal.")
	}
	session, err := s.opts.Strava.Session(ctx)
	if last := s.session.Swap(session.ID); last != nil && last != session.ID { // signed out, or someone else signed in
		s.cache.forget(func(key string) bool { return strings.HasPrefix(key, "strava/") })
	}
	if err != nil {
		return nil, err
	}
	return &api{s.opts.Strava, s.cache, "strava/" + session.ID + "/"}, nil
}

// strava returns Strava for something that only it has, such as "Segments".
func (s *Source) strava(ctx context.Context, things string) (*api, error) {
	if s.opts.Demo != nil {
		return nil, activity.Explain(activity.ErrUnavailable, "%s need a real Strava account, and this is the sample athlete.", things)
	}
	remote, err := s.signedIn(ctx)
	if s.opts.Archive != nil && errors.Is(err, activity.ErrNotConnected) {
		return nil, activity.Explain(activity.ErrUnavailable, "%s need Strava itself, not your files. %v", things, err)
	}
	return remote, err
}

// Activity returns an activity in detail.
func (s *Source) Activity(ctx context.Context, id string) (*activity.Activity, error) {
	b, err := s.backend(ctx)
	if err == nil {
		id, err = resolve(ctx, b, id)
	}
	if err != nil {
		return nil, err
	}
	return b.Activity(ctx, id)
}

// Recording returns the samples of an activity, a segment, an effort or a route.
func (s *Source) Recording(ctx context.Context, kind activity.Kind, id string) (*activity.Recording, error) {
	b, err := s.backend(ctx)
	if kind = cmp.Or(kind, activity.KindActivity); err == nil && kind == activity.KindActivity {
		id, err = resolve(ctx, b, id)
	}
	if err != nil {
		return nil, err
	}
	return b.Recording(ctx, kind, id)
}

// List returns the activities that f selects, newest first.
func (s *Source) List(ctx context.Context, f activity.Filter) (activity.Listing, error) {
	b, err := s.backend(ctx)
	if err != nil {
		return activity.Listing{}, err
	}
	return b.List(ctx, f)
}

// Athlete returns whose activities these are.
func (s *Source) Athlete(ctx context.Context) (*activity.Athlete, error) {
	b, err := s.backend(ctx)
	if err != nil {
		return nil, err
	}
	return b.Athlete(ctx)
}

// Zones returns the athlete's training zones.
func (s *Source) Zones(ctx context.Context) (activity.Zones, error) {
	b, err := s.backend(ctx)
	if err != nil {
		return activity.Zones{}, err
	}
	return b.Zones(ctx)
}

// resolve returns id, or for [activity.Latest] the id of the newest activity.
func resolve(ctx context.Context, b Backend, id string) (string, error) {
	if id != activity.Latest {
		return id, nil
	}
	if b, ok := b.(interface {
		latest(context.Context) (string, error)
	}); ok {
		return b.latest(ctx)
	}
	return newest(ctx, b)
}

// newest returns the id that heads the back end's list.
func newest(ctx context.Context, b Backend) (string, error) {
	list, err := b.List(ctx, activity.Filter{Limit: 1})
	switch {
	case err != nil:
		return "", err
	case len(list.Activities) == 0 && list.Incomplete != "":
		return "", activity.Explain(activity.ErrNotFound, "The latest activity is not known yet. %s", list.Incomplete)
	case len(list.Activities) == 0:
		return "", activity.Explain(activity.ErrNotFound, "There is no latest activity: there are no activities at all yet.")
	}
	return list.Activities[0].ID, nil
}
