// Package strava is a client for Strava's API v3 that returns the values of
// package activity.
//
// It is built to be one of several processes that share a sign-in: refresh
// tokens rotate, so they are renewed under a file lock and stored before use.
// Reads are retried and writes never are. Every error's text is a sentence for
// the athlete, with the cause and the way out, and holds no secret.
package strava

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Config says where Strava is and who is calling it. Every field is optional.
type Config struct {
	APIURL   string // default https://www.strava.com/api/v3, or https://api-v3.strava.com once that is gone
	OAuthURL string // default https://www.strava.com/oauth

	// ClientID and ClientSecret name the API application. They are needed to
	// sign in and to refresh.
	ClientID, ClientSecret string
	// AccessToken and RefreshToken are a sign-in made elsewhere. Once they have
	// been renewed, what is stored in Home takes their place.
	AccessToken, RefreshToken string
	// Home is the folder of the token file. Without it, renewed tokens last only
	// as long as the Client.
	Home string

	// UserAgent names the program; the default is "mcp-strava".
	UserAgent string
	// Timeout is how long Strava may stay silent; the default is 15 s. A request
	// with its retries may take eight times that, and the first retry waits
	// about a fiftieth of it.
	Timeout time.Duration
	// ListTime is how long a listing of activities goes on before it ends as
	// incomplete. It always reads one page, and the default is no limit.
	ListTime time.Duration
}

// A Client calls Strava for one athlete. It is safe for concurrent use.
type Client struct {
	settings func() Config
	http     *http.Client
	limits   limiter

	oldURL, newURL string      // Strava's own addresses
	moved          atomic.Bool // only the new one answers

	turn chan struct{} // held while tokens are changed
	mu   sync.Mutex
	// unsaved is the token file as it should be, while that cannot be written.
	unsaved *tokenFile
	signIn  *SignIn
}

// New returns a client that calls settings before each request, so that a
// change applies at once. It does no I/O.
func New(settings func() Config) *Client {
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 8,
		IdleConnTimeout:     time.Minute,
	}
	return &Client{
		settings: settings,
		http:     &http.Client{Transport: transport, CheckRedirect: sameOrigin},
		oldURL:   oldAPIURL,
		newURL:   newAPIURL,
		turn:     make(chan struct{}, 1),
	}
}

// Close waits until a refresh that is under way has stored its token, gives up
// a pending sign-in and closes idle connections. Call it before the program exits.
func (c *Client) Close() {
	c.turn <- struct{}{}
	unsaved := c.unsaved != nil // it changes only during a turn
	<-c.turn
	if unsaved {
		_, _ = c.Session(context.Background()) // one more try to store the tokens
	}
	c.LastSignIn().end(errReplaced)
	c.http.CloseIdleConnections()
}

// config returns the current settings with their defaults.
func (c *Client) config() Config {
	cfg := c.settings()
	cfg.APIURL = strings.TrimRight(cfg.APIURL, "/")
	cfg.OAuthURL = strings.TrimRight(cmp.Or(cfg.OAuthURL, "https://www.strava.com/oauth"), "/")
	cfg.UserAgent = cmp.Or(cfg.UserAgent, "mcp-strava")
	cfg.Timeout = cmp.Or(cfg.Timeout, 15*time.Second)
	for _, pasted := range []*string{&cfg.ClientID, &cfg.ClientSecret, &cfg.AccessToken, &cfg.RefreshToken} {
		*pasted = strings.Trim(*pasted, " \t\r\n\"'")
	}
	cfg.AccessToken = strings.TrimPrefix(cfg.AccessToken, "Bearer ")
	return cfg
}

const maxRedirects = 3

// sameOrigin follows a few redirects of a read within one origin. Any other
// would take the token elsewhere, or repeat a write.
func sameOrigin(next *http.Request, via []*http.Request) error {
	first := via[0]
	elsewhere := next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host
	if len(via) > maxRedirects || first.Method != http.MethodGet || elsewhere {
		return http.ErrUseLastResponse
	}
	return nil
}
