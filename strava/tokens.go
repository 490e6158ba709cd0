package strava

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
)

// renewAhead is how long before its expiry an access token is renewed.
const renewAhead = 5 * time.Minute

// A Session describes the sign-in in use. It holds no secret.
type Session struct {
	// ID is the same for as long as the athlete is: it survives a refresh, and
	// changes with a new sign-in or other configured tokens.
	ID        string
	Scopes    []string  // as granted; nil if unknown, as for configured tokens
	Expiry    time.Time // of the access token; zero if unknown
	Renewable bool      // whether it outlives its access token
}

// Session returns the sign-in in use, without asking Strava whether it still
// holds. If there is none, the error wraps [activity.ErrNotConnected].
func (c *Client) Session(ctx context.Context) (Session, error) {
	cfg := c.config()
	g, err := c.current(ctx, cfg)
	return Session{ID: g.ID, Scopes: g.Scopes, Expiry: g.Expiry, Renewable: g.renewable(cfg)}, err
}

// current returns the grant in use. It reads the file each time, since any
// process may have signed in, signed out or refreshed.
func (c *Client) current(ctx context.Context, cfg Config) (grant, error) {
	c.mu.Lock()
	f := c.unsaved
	c.mu.Unlock()
	mend := f != nil && cfg.Home != ""
	if f == nil && cfg.Home != "" {
		var err error
		f, err = readTokens(tokenPath(cfg.Home))
		mend = errors.Is(err, errDamaged)
		if err != nil && !mend {
			return grant{}, err
		}
	}
	if mend { // set a damaged file aside, or store what could not be stored; failing that, go on
		mended, _ := c.change(ctx, cfg, func(f *tokenFile) (*tokenFile, error) { return f, nil })
		f = cmp.Or(mended, f)
	}
	f = cmp.Or(f, &tokenFile{})
	g, ok := f.choose(cfg)
	if !ok {
		return g, notSignedIn(cfg)
	}
	return g, nil
}

func notSignedIn(cfg Config) error {
	if aside := setAside(tokenPath(cfg.Home)); cfg.Home != "" && len(aside) > 0 {
		return fail(activity.ErrNotConnected, "The stored Strava sign-in was damaged, and is set aside as %s. "+
			"To sign in again, %s.", aside[len(aside)-1], howToSignIn)
	}
	return fail(activity.ErrNotConnected, "Strava is not connected. To sign in, %s.", howToSignIn)
}

// token returns a grant whose access token is worth sending, renewed if it is
// about to expire or is the one that Strava has just refused.
func (c *Client) token(ctx context.Context, cfg Config, refused string) (grant, error) {
	lasts := func(g grant, d time.Duration) bool {
		return g.AccessToken != "" && g.AccessToken != refused && (g.Expiry.IsZero() || time.Until(g.Expiry) > d)
	}
	g, err := c.current(ctx, cfg)
	if err == nil && strings.ContainsFunc(g.AccessToken, func(r rune) bool { return r <= ' ' || r > '~' }) {
		err = fail(activity.ErrNotConnected, "STRAVA_ACCESS_TOKEN holds spaces or other characters that no token has. "+
			"Copy it again, or remove it and %s.", howToSignIn)
	}
	if err != nil || lasts(g, renewAhead) {
		return g, err
	}
	if !g.renewable(cfg) {
		if lasts(g, 0) {
			return g, nil
		}
		// The mark is only a hint for the next sign-in, so failing to store it changes nothing here.
		_, _ = c.change(ctx, cfg, func(f *tokenFile) (*tokenFile, error) { return f.refusing(cfg, g), nil })
		return g, fail(activity.ErrNotConnected, "The Strava access token has expired or is wrong "+
			"(one lasts six hours), and renewing it takes STRAVA_REFRESH_TOKEN, "+
			"STRAVA_CLIENT_ID and STRAVA_CLIENT_SECRET. Set all three, or %s.", howToSignIn)
	}
	_, err = c.change(ctx, cfg, func(f *tokenFile) (*tokenFile, error) {
		latest, ok := f.choose(cfg)
		if !ok {
			return f, notSignedIn(cfg)
		}
		g = latest
		if lasts(g, renewAhead) { // someone else was first
			return f, nil
		}
		var err error
		g, err = c.refresh(ctx, cfg, g)
		switch {
		case errors.Is(err, errRefused):
			return f.refusing(cfg, g), err
		case err != nil:
			return f, err
		}
		return f.with(g), nil
	})
	if err != nil && lasts(g, 0) {
		return g, nil
	}
	return g, err
}

// change edits the token file under its lock, and returns the content that
// results. The edit runs only once there is room to store what it returns,
// which is stored even beside an error. If that fails after all, the content is
// kept in memory, and stored at the next chance.
func (c *Client) change(
	ctx context.Context, cfg Config, edit func(*tokenFile) (*tokenFile, error),
) (*tokenFile, error) {
	ctx, cancel := context.WithTimeout(ctx, 4*cfg.Timeout)
	defer cancel()
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return nil, cannotStore(cfg, ctx.Err())
	}
	c.mu.Lock()
	f := c.unsaved
	c.mu.Unlock()
	if cfg.Home == "" {
		f, err := edit(cmp.Or(f, &tokenFile{}))
		c.swapUnsaved(f)
		return f, err
	}

	lock, err := lockTokens(ctx, cfg.Home)
	if err != nil {
		return f, cannotStore(cfg, err)
	}
	defer lock.release()
	stored := f == nil
	if stored {
		f, err = lock.read()
	}
	if err == nil {
		err = lock.reserve()
	}
	if err != nil {
		return f, cannotStore(cfg, err)
	}
	next, err := edit(f)
	switch {
	case next == f && stored: // nothing to write
	case lock.write(next) != nil:
		c.swapUnsaved(next)
	default:
		c.swapUnsaved(nil)
	}
	return next, err
}

func (c *Client) swapUnsaved(f *tokenFile) (old *tokenFile) {
	c.mu.Lock()
	defer c.mu.Unlock()
	old, c.unsaved = c.unsaved, f
	return old
}

func cannotStore(cfg Config, err error) error {
	if _, worded := errors.AsType[*Error](err); worded || errors.Is(err, context.Canceled) {
		return err
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fail(err, "Another copy of mcp-strava has been busy with the Strava sign-in in %s for too long. "+
			"Try again in a minute.", cfg.Home)
	}
	return fail(nil, "The Strava sign-in cannot be stored in %s (%v), so it was left unchanged. "+
		"Free some space there, or set MCP_STRAVA_HOME to a folder that can be written to.", cfg.Home, err)
}
