package strava

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"time"
)

const (
	maxAttempts    = 3
	maxReplyBytes  = 16 << 20  // after unpacking; a marathon's detail is 0.1 MB
	maxStreamBytes = 256 << 20 // twice what streams.MaxSamples samples of every stream take
	maxReplyValues = 500_000   // an activity with 2,000 segment efforts has about 120,000
	maxErrorBytes  = 16 << 10
)

// A request is one call of the API.
type request struct {
	what   string // what it is about, for errors: "activity 123", "your zones"
	method string // default GET
	path   string // below the base URL; see checkID
	query  url.Values
	form   url.Values // the body, or
	json   any        // the body
	limit  int64      // of the reply, in bytes; default maxReplyBytes
}

func (r request) writes() bool { return r.method != "" && r.method != http.MethodGet }

// get reads a JSON reply into out.
func (c *Client) get(ctx context.Context, what, path string, query url.Values, out any) error {
	return c.do(ctx, request{what: what, path: path, query: query}, into(out))
}

// into returns a reader of JSON replies. A field of an unexpected type is left
// unset rather than failing the whole reply.
func into(out any) func(io.Reader) error {
	return func(body io.Reader) error {
		data, err := io.ReadAll(body)
		if err != nil {
			return err
		}
		// An empty item takes a hundred times its text in memory.
		if bytes.Count(data, []byte(",")) > maxReplyValues {
			return errTooManyValues
		}
		err = json.Unmarshal(data, out)
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
			return nil
		}
		if err != nil || string(bytes.TrimSpace(data)) == "null" {
			return errMalformed
		}
		return nil
	}
}

// do sends r and hands the body of a successful reply to read, which is called
// again if a retry follows. A refused token is refreshed once.
func (c *Client) do(ctx context.Context, r request, read func(io.Reader) error) error {
	cfg := c.config()
	if err := c.limits.check(r, time.Now()); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, 8*cfg.Timeout, errStalled)
	defer cancel()
	// The token that another process stored can be stale too, so only the refusal
	// of one that this call obtained is final.
	var refused string
	for tries := 1; ; tries++ {
		g, err := c.token(ctx, cfg, refused)
		if err != nil {
			return err
		}
		err = retry(ctx, cfg, func() error { return c.attemptAtBase(ctx, cfg, g.AccessToken, r, read) })
		if !errors.Is(err, errRefused) || g.fresh || tries > maxAttempts {
			return err
		}
		refused = g.AccessToken
	}
}

// retry calls try until its error is not a passing one, with growing waits.
func retry(ctx context.Context, cfg Config, try func() error) error {
	wait := cfg.Timeout / 50
	for attempt := 1; ; attempt++ {
		err := try()
		if e, ok := errors.AsType[*Error](err); !ok || !e.passing || attempt == maxAttempts {
			return err
		}
		select {
		case <-time.After(wait/2 + rand.N(wait+1)):
			wait *= 3
		case <-ctx.Done():
			return err
		}
	}
}

// attempt makes one HTTP exchange.
func (c *Client) attempt(ctx context.Context, cfg Config, token string, r request, read func(io.Reader) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(cfg.Timeout, func() { cancel(errStalled) })
	defer watchdog.Stop()
	var connected atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
	ctx = httptrace.WithClientTrace(ctx, trace)

	req, err := r.build(ctx, cfg, token)
	if err != nil {
		return err
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return r.broken(cmp.Or(context.Cause(ctx), err), connected.Load())
	}
	defer resp.Body.Close()
	c.limits.observe(resp.Header, time.Now())
	if resp.StatusCode/100 != 2 {
		body, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBytes)) // the status says enough without it
		return r.refusal(resp.StatusCode, body, c.Limits())
	}
	body := &watchedBody{resp.Body, cmp.Or(r.limit, maxReplyBytes), func() { watchdog.Reset(cfg.Timeout) }}
	if err := read(body); err != nil {
		return r.broken(cmp.Or(context.Cause(ctx), err), true)
	}
	return nil
}

func (r request) build(ctx context.Context, cfg Config, token string) (*http.Request, error) {
	var body []byte
	var kind string
	switch {
	case r.form != nil:
		body, kind = []byte(r.form.Encode()), "application/x-www-form-urlencoded"
	case r.json != nil:
		var err error
		body, err = json.Marshal(r.json)
		if err != nil {
			return nil, err
		}
		kind = "application/json"
	}
	req, err := http.NewRequestWithContext(ctx, r.method, cfg.APIURL+r.path, bytes.NewReader(body))
	if err != nil || req.URL.Host == "" || req.URL.Scheme != "http" && req.URL.Scheme != "https" {
		return nil, fail(nil, "STRAVA_API_URL is not a web address such as https://www.strava.com/api/v3. "+
			"Correct it or remove it.")
	}
	req.URL.RawQuery = r.query.Encode()
	req.Header.Set("Authorization", "Bearer "+token)
	req.Header.Set("User-Agent", cfg.UserAgent)
	if kind != "" {
		req.Header.Set("Content-Type", kind)
	}
	return req, nil
}

// A watchedBody fails once it has passed its limit, and reports each sign of life.
type watchedBody struct {
	r     io.Reader
	left  int64
	alive func()
}

func (b *watchedBody) Read(p []byte) (int, error) {
	n, err := b.r.Read(p)
	b.alive()
	b.left -= int64(n)
	if b.left < 0 {
		return 0, errTooLarge
	}
	return n, err
}
