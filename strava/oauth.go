package strava

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/oauth2"

	"github.com/mcp-strava/mcp-strava/activity"
)

// application returns the credentials of the application that g was granted to.
// The configured ones win if they are its own, since a secret can be replaced.
func (g grant) application(cfg Config) (id, secret string) {
	if g.ClientID == "" || g.ClientID == cfg.ClientID && cfg.ClientSecret != "" {
		return cfg.ClientID, cfg.ClientSecret
	}
	return g.ClientID, g.ClientSecret
}

// renewable reports whether all is at hand that a refresh takes.
func (g grant) renewable(cfg Config) bool {
	id, secret := g.application(cfg)
	return g.RefreshToken != "" && id != "" && secret != ""
}

func (g grant) oauth(cfg Config) *oauth2.Config {
	id, secret := g.application(cfg)
	return &oauth2.Config{ClientID: id, ClientSecret: secret, Endpoint: oauth2.Endpoint{
		AuthURL: cfg.OAuthURL + "/authorize", TokenURL: cfg.OAuthURL + "/token", AuthStyle: oauth2.AuthStyleInParams,
	}}
}

// refresh returns g with new tokens, or as it was beside an error.
func (c *Client) refresh(ctx context.Context, cfg Config, g grant) (grant, error) {
	token, err := c.obtain(ctx, cfg, func(ctx context.Context) (*oauth2.Token, error) {
		return g.oauth(cfg).TokenSource(ctx, &oauth2.Token{RefreshToken: g.RefreshToken}).Token()
	})
	if err == nil {
		g.Refused, g.fresh = false, true
		g.AccessToken, g.RefreshToken, g.Expiry = token.AccessToken, token.RefreshToken, token.Expiry
	}
	return g, err
}

// obtain makes a request for tokens. Once sent it is not cancelled: its reply
// may hold the only refresh token that still works.
func (c *Client) obtain(
	ctx context.Context, cfg Config, ask func(context.Context) (*oauth2.Token, error),
) (token *oauth2.Token, err error) {
	detached := context.WithValue(context.WithoutCancel(ctx), oauth2.HTTPClient, c.oauthClient(cfg))
	err = retry(ctx, cfg, func() error {
		var err error
		token, err = ask(detached)
		if err != nil {
			return c.oauthError(err)
		}
		return nil
	})
	return token, err
}

func (c *Client) oauthClient(cfg Config) *http.Client {
	return &http.Client{
		Transport:     named{c.http.Transport, cfg.UserAgent},
		CheckRedirect: sameOrigin,
		Timeout:       cfg.Timeout,
	}
}

// named adds the program's name to requests that another package builds.
type named struct {
	next  http.RoundTripper
	agent string
}

func (n named) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("User-Agent", n.agent)
	return n.next.RoundTrip(req)
}

// oauthError puts a failed request for tokens into words. The original is
// dropped, because it quotes the reply.
func (c *Client) oauthError(err error) *Error {
	r := request{what: "a token for the Strava sign-in"}
	refusal, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		if _, ok := errors.AsType[*url.Error](err); !ok {
			err = errMalformed
		}
		return r.broken(err, false)
	}
	status, f := refusal.Response.StatusCode, parseFault(refusal.Body)
	switch {
	case status != http.StatusBadRequest && status != http.StatusUnauthorized:
		return r.refusal(status, refusal.Body, c.Limits())
	case f.Resource == "Application" || strings.HasPrefix(f.Field, "client_"):
		return fail(nil, "Strava does not accept the application's client id or secret. "+
			"Compare STRAVA_CLIENT_ID and STRAVA_CLIENT_SECRET with https://www.strava.com/settings/api.")
	case f.Field == "code" && f.Resource != "RefreshToken":
		return fail(nil, "Strava does not accept the sign-in code: it works once, and only for a few minutes. "+
			"To start again, %s.", howToSignIn)
	}
	return fail(errRefused, "Strava no longer accepts the refresh token: "+
		"access was revoked, or another program renewed it. To sign in again, %s.",
		howToSignIn).also(activity.ErrNotConnected)
}
