package strava

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/oauth2"
)

// ErrNoApplication means that a sign-in cannot start for want of a client id and secret.
var ErrNoApplication = errors.New("no API application")

// errStray marks a redirect that is not the answer to a sign-in of ours.
var errStray = errors.New("stray redirect")

// A SignIn waits on loopback for the athlete's browser to come back from Strava.
type SignIn struct {
	// URL is where the athlete allows access.
	URL string

	readOnly bool
	deadline time.Time
	server   *http.Server
	ending   sync.Mutex // held until the last page is out
	done     chan struct{}
	err      error
}

// BeginSignIn starts a sign-in that lasts 15 minutes, or returns the one that
// has just been started. Show [Terms] first.
func (c *Client) BeginSignIn(ctx context.Context, readOnly bool) (*SignIn, error) {
	cfg := c.config()
	app, err := applicationOf(cfg)
	if err != nil {
		return nil, err
	}
	// Find out now, not after the athlete has agreed, if the result cannot be stored.
	if _, err := c.change(ctx, cfg, func(f *tokenFile) (*tokenFile, error) { return f, nil }); err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.signIn.serves(app.ClientID, readOnly) {
		return c.signIn, nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fail(err, "Cannot listen on 127.0.0.1 for Strava's answer (%v). "+
			"Set STRAVA_REFRESH_TOKEN instead.", err)
	}
	c.signIn.end(errReplaced)
	s := &SignIn{readOnly: readOnly, deadline: time.Now().Add(signInWindow), done: make(chan struct{})}
	oauth := app.oauth(cfg)
	oauth.RedirectURL = "http://" + listener.Addr().String() + "/callback"
	oauth.Scopes = []string{scopeList(readOnly)}
	state := newState(app.ClientSecret, s.deadline)
	s.URL = oauth.AuthCodeURL(state, oauth2.SetAuthURLParam("approval_prompt", "force"))
	s.server = &http.Server{Handler: http.HandlerFunc(c.callback), ReadHeaderTimeout: 10 * time.Second}
	go func() {
		timer := time.AfterFunc(signInWindow, func() {
			s.end(fail(nil, "Nobody allowed access within 15 minutes. To start again, %s.", howToSignIn))
		})
		defer timer.Stop()
		_ = s.server.Serve(listener) // it ends when the sign-in does
	}()
	c.signIn = s
	return s, nil
}

// serves reports whether the sign-in, if there is one, asks for the same and has half of its time left.
func (s *SignIn) serves(clientID string, readOnly bool) bool {
	if s == nil || !s.Pending() || time.Until(s.deadline) <= signInWindow/2 {
		return false
	}
	return s.readOnly == readOnly && strings.Contains(s.URL, "client_id="+url.QueryEscape(clientID)+"&")
}

var errReplaced = fail(nil, "The sign-in was given up.")

// scopeList returns the scopes to ask for, less those that a wider one includes.
func scopeList(readOnly bool) string {
	var names []string
	for _, scope := range permissions(readOnly) {
		if scope.name != "activity:read" {
			names = append(names, scope.name)
		}
	}
	return strings.Join(names, ",")
}

// applicationOf returns a grant that holds only the application's credentials:
// the configured ones, or else those of an earlier sign-in.
func applicationOf(cfg Config) (grant, error) {
	if cfg.ClientID != "" && cfg.ClientSecret != "" {
		return grant{ClientID: cfg.ClientID, ClientSecret: cfg.ClientSecret}, nil
	}
	if f, err := readTokens(tokenPath(cfg.Home)); cfg.Home != "" && err == nil {
		for _, g := range f.Grants {
			if g.ClientSecret != "" && (cfg.ClientID == "" || cfg.ClientID == g.ClientID) {
				return grant{ClientID: g.ClientID, ClientSecret: g.ClientSecret}, nil
			}
		}
	}
	return grant{}, fail(ErrNoApplication, "Signing in takes an API application of your own, "+
		"for which Strava wants a subscription. "+
		"Create one at https://www.strava.com/settings/api with the callback domain localhost.")
}

// LastSignIn returns the sign-in that was begun last, or nil.
func (c *Client) LastSignIn() *SignIn {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.signIn
}

// Pending reports whether the sign-in still waits for the athlete.
func (s *SignIn) Pending() bool {
	select {
	case <-s.done:
		return false
	default:
		return true
	}
}

// Wait returns once the sign-in has ended: with nil if its tokens are stored.
func (s *SignIn) Wait(ctx context.Context) error {
	select {
	case <-s.done:
		return s.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// end settles the sign-in, if there is one, and stops listening.
func (s *SignIn) end(err error) { s.endWith(err, func() {}) }

// endWith is end with a last page, which is sent once the outcome can be seen and
// before the port closes.
func (s *SignIn) endWith(err error, page func()) {
	if s == nil {
		return
	}
	s.ending.Lock()
	defer s.ending.Unlock()
	if s.Pending() {
		s.err = err
		close(s.done)
	}
	page()
	_ = s.server.Close() // nothing more is expected
}

// callback answers the browser. A stray request leaves the sign-in waiting.
func (c *Client) callback(w http.ResponseWriter, r *http.Request) {
	err := c.redeem(r.Context(), r.URL.Query())
	status, text := http.StatusOK, "mcp-strava is connected to Strava. You can close this tab."
	if err != nil {
		status, text = http.StatusBadRequest, err.Error()
	}
	page := func() {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		w.Header().Set("Content-Length", fmt.Sprint(len(text)))
		w.Header().Set("Cache-Control", "no-store")
		w.WriteHeader(status)
		_, _ = w.Write([]byte(text)) // the sign-in counts even if the tab has been closed
		_ = http.NewResponseController(w).Flush()
	}
	if errors.Is(err, errStray) {
		page()
	} else {
		c.LastSignIn().endWith(err, page)
	}
}

// CompleteSignIn finishes a sign-in whose browser could not reach this machine,
// from the address at which it ended up. Any process with the same application
// may have begun it.
func (c *Client) CompleteSignIn(ctx context.Context, address string) error {
	address, _, _ = strings.Cut(strings.Trim(address, " \t\r\n\"'<>`"), "#")
	rawQuery := address[strings.Index(address, "?")+1:]
	// As a chat or a shell may have escaped it.
	rawQuery = strings.NewReplacer("&amp;", "&", `\`, "").Replace(rawQuery)
	query, _ := url.ParseQuery(rawQuery) // what did parse is checked below
	err := c.redeem(ctx, query)
	if !errors.Is(err, errStray) {
		c.LastSignIn().end(err)
	}
	return err
}

// redeem checks Strava's redirect, trades its code for tokens and stores them.
func (c *Client) redeem(ctx context.Context, query url.Values) error {
	cfg := c.config()
	g, err := applicationOf(cfg)
	if err != nil {
		return err
	}
	if !query.Has("code") && !query.Has("error") {
		return fail(errStray, "That address holds no code. Open the sign-in link, press Authorize, "+
			"and copy the address of the page that follows, even if it does not load.")
	}
	if err := checkState(g.ClientSecret, query.Get("state")); err != nil {
		return err
	}
	if query.Has("error") {
		return fail(nil, "Access was not allowed on Strava's page, so nothing has changed. "+
			"To try again, %s.", howToSignIn)
	}
	g.ID = fingerprint(query.Get("code"))
	g.Scopes = grantedScopes(query)
	_, err = c.change(ctx, cfg, func(f *tokenFile) (*tokenFile, error) {
		if slices.ContainsFunc(f.Grants, func(old grant) bool { return old.ID == g.ID }) {
			return f, nil // the address was both loaded and pasted
		}
		token, err := c.obtain(ctx, cfg, func(ctx context.Context) (*oauth2.Token, error) {
			return g.oauth(cfg).Exchange(ctx, query.Get("code"))
		})
		if err != nil {
			return f, err
		}
		g.AccessToken, g.RefreshToken, g.Expiry = token.AccessToken, token.RefreshToken, token.Expiry
		g.Replaces = f.replacedBySignIn(cfg)
		return f.with(g), nil
	})
	return err
}

// grantedScopes returns those of our scopes that the redirect names, or nil if it does not say.
func grantedScopes(query url.Values) (granted []string) {
	named := strings.FieldsFunc(query.Get("scope"), func(r rune) bool { return r == ',' || r == ' ' })
	for _, scope := range permissions(false) {
		if slices.Contains(named, scope.name) {
			granted = append(granted, scope.name)
		}
	}
	return granted
}
