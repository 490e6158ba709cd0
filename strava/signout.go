package strava

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"os"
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
			err = fail(nil, "Strava could not be told to revoke access. "+
				"Do that at https://www.strava.com/settings/apps.")
		}
	}
	return len(f.Grants), err
}

// revoke reports whether Strava has ended the grant. The older endpoint serves
// where the application's secret is not known.
func (c *Client) revoke(ctx context.Context, cfg Config, g grant) bool {
	post := func(path string, form url.Values, authorize func(*http.Request)) bool {
		body := strings.NewReader(form.Encode())
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, cfg.OAuthURL+path, body)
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
	asApplication := func(r *http.Request) { r.SetBasicAuth(id, secret) }
	if secret != "" && post("/revoke", form, asApplication) {
		return true
	}
	asAthlete := func(r *http.Request) { r.Header.Set("Authorization", "Bearer "+g.AccessToken) }
	return g.AccessToken != "" && post("/deauthorize", nil, asAthlete)
}
