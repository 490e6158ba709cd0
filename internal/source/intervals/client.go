package intervals

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"
)

// DefaultURL is the service's own API.
const DefaultURL = "https://intervals.icu/api/v1"

const (
	maxTries     = 3
	maxRedirects = 5
	maxBodyBytes = 128 << 20
	// maxSilence is how long the service may send nothing.
	maxSilence = 20 * time.Second
	// shortLimit is the longest rate limit that a request waits out.
	shortLimit = 10 * time.Second
)

// A client makes requests that only read, within the service's limits. It is used
// only while the folder is locked, which is what lets processes share its ledger.
type client struct {
	opts   *Options
	http   *http.Client
	ledger *ledger
}

func newHTTPClient() *http.Client {
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, IdleConnTimeout: time.Minute,
	}
	return &http.Client{Transport: transport, CheckRedirect: keepKeyAtHome}
}

// keepKeyAtHome follows a redirect, as to where files are stored, but takes the key to no other origin.
func keepKeyAtHome(next *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return http.ErrUseLastResponse
	}
	if first := via[0].URL; next.URL.Scheme != first.Scheme || next.URL.Host != first.Host {
		next.Header.Del("Authorization")
	}
	return nil
}

func (c client) athlete(ctx context.Context) (a athlete, err error) {
	err = c.get(ctx, "/athlete/0", urgent, func(body []byte, _ bool) error {
		if err := decode(body, &a); err != nil || plainID.MatchString(a.ID) {
			return err
		}
		return errNotTheAPI
	})
	return a, err
}

// list returns the newest activities, at most limit, that began up to a local time.
func (c client) list(ctx context.Context, newest time.Time, limit int) (records []record, err error) {
	query := url.Values{
		"oldest": {"1970-01-01"},
		"newest": {newest.Format(localTime)},
		"limit":  {strconv.Itoa(limit)},
		"fields": {recordFields()},
	}
	err = c.get(ctx, "/athlete/0/activities?"+query.Encode(), urgent, func(body []byte, _ bool) error {
		records = nil
		if err := decode(body, &records); err != nil {
			return err
		}
		for _, r := range records {
			if r.ID == "" {
				return errNotTheAPI
			}
		}
		return nil
	})
	return records, err
}

// activity returns the record of one activity.
func (c client) activity(ctx context.Context, id string) (r record, err error) {
	err = c.get(ctx, "/activity/"+url.PathEscape(id), urgent, func(body []byte, _ bool) error {
		if err := decode(body, &r); err != nil || r.ID == id {
			return err
		}
		return errNotTheAPI
	})
	return r, err
}

// original returns an activity's file, whole, and the extension for its name.
func (c client) original(ctx context.Context, id string, need need) (data []byte, extension string, err error) {
	err = c.get(ctx, "/activity/"+id+"/file", need, func(body []byte, checked bool) (err error) {
		data = body
		extension, err = inspect(body, checked)
		return err
	})
	return data, extension, err
}

// decode reads JSON. A field of an unexpected type is left unset rather than failing the rest.
func decode(body []byte, into any) error {
	err := json.Unmarshal(body, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return nil
	}
	body = bytes.TrimSpace(body)
	_, malformed := errors.AsType[*json.SyntaxError](err)
	switch {
	case len(body) == 0, malformed && (body[0] == '[' || body[0] == '{'):
		return errCutOff
	case err != nil, string(body) == "null":
		return errNotTheAPI
	}
	return nil
}

// get hands the body of an answer to read, and asks again after a fault or a short limit.
// read is told whether the body came gzipped, and so has passed a checksum.
func (c client) get(ctx context.Context, path string, need need, read func(body []byte, checked bool) error) error {
	const backOff = 3
	pause := c.opts.Pace
	for try := 1; ; try++ {
		if err := c.awaitTurn(ctx, need); err != nil {
			return err
		}
		body, checked, err := c.exchange(ctx, path)
		if err == nil {
			err = read(body, checked)
		}
		mayPass := errors.As(err, new(fault)) || errors.As(err, new(limitError))
		if !mayPass || try == maxTries {
			return err
		}
		pause *= backOff
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// awaitTurn waits until a request is within the limits, and counts it.
func (c client) awaitTurn(ctx context.Context, need need) error {
	opens := c.ledger.opens(time.Now(), need)
	if time.Until(opens) > shortLimit {
		return limitError{opens}
	}
	pause := min(time.Until(c.ledger.Last.Add(c.opts.Pace)), c.opts.Pace) // the clock may have been set back
	if err := sleep(ctx, max(pause, time.Until(opens))); err != nil {
		return err
	}
	c.ledger.count(time.Now())
	return c.ledger.save()
}

// exchange makes one request.
func (c client) exchange(life context.Context, path string) (body []byte, checked bool, err error) {
	ctx, cancel := context.WithCancel(life)
	defer cancel()
	watchdog := time.AfterFunc(maxSilence, cancel)
	defer watchdog.Stop()
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})

	req, err := http.NewRequestWithContext(ctx, http.MethodGet, c.opts.URL+path, nil)
	if err != nil || req.URL.Host == "" || req.URL.Scheme != "http" && req.URL.Scheme != "https" {
		return nil, false, errAddress
	}
	req.SetBasicAuth("API_KEY", c.opts.Key)
	req.Header.Set("User-Agent", c.opts.UserAgent)
	resp, err := c.http.Do(req)
	switch {
	case err == nil:
	case life.Err() != nil:
		return nil, false, life.Err()
	case connected.Load() && ctx.Err() == nil:
		return nil, false, errCutOff
	default:
		return nil, false, unreachable(err)
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, false, c.failure(resp)
	}
	body, err = io.ReadAll(io.LimitReader(watched{resp.Body, watchdog}, maxBodyBytes+1))
	switch {
	case life.Err() != nil && err != nil:
		return nil, false, life.Err()
	case err != nil:
		return nil, false, errCutOff
	case len(body) > maxBodyBytes:
		return nil, false, errTooLarge
	}
	return body, resp.Uncompressed, nil
}

// failure returns the error for an answer other than 200.
func (c client) failure(resp *http.Response) error {
	const signBytes = 512
	head, _ := io.ReadAll(io.LimitReader(resp.Body, signBytes)) // the status says enough without it
	isPage := bytes.HasPrefix(bytes.TrimSpace(head), []byte("<"))
	switch status := resp.StatusCode; {
	case status == http.StatusTooManyRequests:
		c.ledger.Blocked = retryAfter(resp.Header.Get("Retry-After"), time.Now())
		if err := c.ledger.save(); err != nil {
			return err
		}
		return limitError{c.ledger.Blocked}
	case status >= http.StatusInternalServerError:
		return fault(fmt.Sprintf("intervals.icu had a fault of its own (HTTP %d)", status))
	case isPage: // from something in between, whose status says nothing of the key or the activity
		return errNotTheAPI
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return ErrKey
	}
	return refusal(resp.StatusCode)
}

// A watched body restarts a timer at each sign of life.
type watched struct {
	io.Reader
	watchdog *time.Timer
}

func (w watched) Read(p []byte) (int, error) {
	w.watchdog.Reset(maxSilence)
	return w.Reader.Read(p)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}
