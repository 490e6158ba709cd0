// Package stravaapi is Strava's API as a source: cached reads, and writes that
// happen once however often they are asked for.
package stravaapi

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/cache"
	"github.com/mcp-strava/mcp-strava/internal/store"
	"github.com/mcp-strava/mcp-strava/strava"
)

// An Account is whoever is signed in to Strava at the time of each call.
type Account struct {
	Client *strava.Client // nil if there is no signing in
	Cache  *cache.Cache
	// Store makes repeated writes happen once. Without it, nothing is created or appended.
	Store *store.Store
	// Settle is how long a write of unknown outcome may take to show on Strava;
	// the default is a minute.
	Settle time.Duration
	// Unavailable words the error for things that need a sign-in, such as
	// "Segments", given why there is none.
	Unavailable func(things string, why error) error

	session atomic.Value // the id of the sign-in that the cache holds data of
}

// SignedIn returns Strava as the athlete who is signed in now.
func (s *Account) SignedIn(ctx context.Context) (*API, error) {
	if s.Client == nil {
		return nil, activity.Explain(activity.ErrNotConnected,
			"Strava is not connected. To sign in, run `mcp-strava auth` in a terminal.")
	}
	session, err := s.Client.Session(ctx)
	last := s.session.Swap(session.ID)
	if last != nil && last != session.ID { // signed out, or someone else signed in
		s.Cache.Forget(func(key string) bool { return strings.HasPrefix(key, "strava/") })
	}
	if err != nil {
		return nil, err
	}
	return &API{client: s.Client, cache: s.Cache, store: s.Store, prefix: "strava/" + session.ID + "/"}, nil
}

// strava returns Strava for things that only it has, such as "Segments".
func (s *Account) strava(ctx context.Context, things string) (*API, error) {
	api, err := s.SignedIn(ctx)
	if errors.Is(err, activity.ErrNotConnected) {
		err = s.Unavailable(things, err)
	}
	return api, err
}
