package stravaapi

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/store"
)

// claimWait is how long a write waits for the same write in another call.
const claimWait = 45 * time.Second

// Star stars or unstars a segment, and returns its name.
func (s *Account) Star(ctx context.Context, id string, starred bool) (name string, err error) {
	a, err := s.strava(ctx, "Stars")
	if err != nil {
		return "", err
	}
	defer a.changed(activity.KindSegment, id)
	return a.client.Star(ctx, id, starred)
}

// changed forgets what a write to one thing can have made stale: all but the
// profile and the recordings of other things.
func (a *API) changed(kind activity.Kind, id string) {
	a.cache.Forget(func(key string) bool {
		name, ours := strings.CutPrefix(key, a.prefix)
		others := strings.HasSuffix(name, "/recording") && !strings.HasPrefix(name, string(kind)+"/"+id+"/")
		return ours && !others && name != "athlete" && name != "zones"
	})
}

// claim waits for the sole right to a write. Its key is a hash, so the
// database holds none of the athlete's words.
func (s *Account) claim(ctx context.Context, key string) (*store.Claim, error) {
	if s.Store == nil {
		return nil, errors.New("nothing was written: without a database, a repeated call could not be noticed")
	}
	waiting, cancel := context.WithTimeout(ctx, claimWait)
	defer cancel()
	c, err := s.Store.AwaitClaim(waiting, key)
	switch {
	case err == nil || ctx.Err() != nil:
		return c, err
	case waiting.Err() != nil:
		return nil, errors.New("another call is still busy with this activity: " +
			"repeat this one in a minute, which adds nothing twice")
	}
	return nil, fmt.Errorf("nothing was written, because a repeated call could not be noticed: %w", err)
}

// claimKey returns the key of the write that these values identify.
func claimKey(values ...any) string {
	return "write/" + hashOf(fmt.Sprintf("%q", fmt.Sprintln(values...)))
}

func hashOf(text string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))) }
