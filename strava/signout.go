package strava

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
)

// SignOut revokes every sign-in that is stored or configured, deletes the stored
// tokens, and returns how many sign-ins there were. If Strava cannot be told,
// the tokens are deleted all the same, and the error says so.
func (c *Client) SignOut(ctx context.Context) (signIns int, err error) {
	cfg := c.config()
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	f := c.swapUnsaved(nil)
	if _, statErr := os.Stat(cfg.Home); statErr == nil {
		waiting, cancel := context.WithTimeout(ctx, 4*cfg.Timeout)
		defer cancel()
		lock, err := lockTokens(waiting, cfg.Home)
		if err != nil {
			return 0, cannotStore(cfg, err)
		}
		defer lock.release()
		stored, err := lock.read()
		if err == nil {
			err = lock.erase()
		}
		if err != nil {
			return 0, cannotStore(cfg, err)
		}
		f = cmp.Or(f, stored)
	}
	f = cmp.Or(f, &tokenFile{})
	if g, ok := f.choose(cfg); ok {
		f = f.with(g)
	}
	for _, g := range f.Grants {
		if g.AccessToken+g.RefreshToken != "" && !c.revoke(ctx, cfg, g) && !g.Refused {
			err = fail(nil, "Strava could not be told to revoke access. Do that at https://www.strava.com/settings/apps.")
		}
	}
	return len(f.Grants), err
}

// erase deletes the token file and every copy that was set aside.
func (l *tokenLock) erase() error {
	for _, path := range slices.Concat([]string{l.path, l.path + ".new"}, setAside(l.path)) {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// revoke reports whether Strava has ended the grant. The older endpoint serves
// where the application's secret is not known.
func (c *Client) revoke(ctx context.Context, cfg Config, g grant) bool {
	post := func(path string, form url.Values, authorize func(*http.Request)) bool {
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, cfg.OAuthURL+path, strings.NewReader(form.Encode()))
		if err != nil {
			return false
		}
		req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		authorize(req)
		resp, err := c.oauthClient(cfg).Do(req)
		if err != nil {
			return false
		}
		defer resp.Body.Close()
		return resp.StatusCode/100 == 2
	}
	form := url.Values{"token": {g.RefreshToken}, "token_type_hint": {"refresh_token"}}
	if g.RefreshToken == "" {
		form = url.Values{"token": {g.AccessToken}, "token_type_hint": {"access_token"}}
	}
	id, secret := g.application(cfg)
	return secret != "" && post("/revoke", form, func(r *http.Request) { r.SetBasicAuth(id, secret) }) ||
		g.AccessToken != "" && post("/deauthorize", nil, func(r *http.Request) { r.Header.Set("Authorization", "Bearer "+g.AccessToken) })
}
