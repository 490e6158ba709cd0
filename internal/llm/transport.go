package llm

import (
	"io"
	"net/http"
	"time"
)

const (
	attempts     = 3
	firstBackOff = 500 * time.Millisecond
	longestWait  = time.Minute
	maxBody      = 8 << 20
)

// transport repeats a request that a busy server turned away, refuses
// redirects, and bounds the size of the answer. A broken connection is not
// retried: the call may have been served, and paid for. Nor is a rate limit,
// which all the calls to a model must wait out together.
type transport struct{ next http.RoundTripper }

func (r transport) RoundTrip(req *http.Request) (*http.Response, error) {
	for attempt := 1; ; attempt++ {
		resp, err := r.next.RoundTrip(req)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode/100 == 3 {
			resp.Body.Close()
			return nil, &statusError{status: resp.StatusCode}
		}
		if resp.StatusCode == http.StatusTooManyRequests || resp.StatusCode == http.StatusRequestEntityTooLarge {
			return nil, readLimit(resp)
		}
		wait := firstBackOff << (2 * (attempt - 1)) // four times as long each time
		if told, ok := retryAfter(resp.Header); ok {
			wait = told
		}
		busy := resp.StatusCode >= http.StatusInternalServerError
		if !busy || attempt == attempts || wait > longestWait || req.GetBody == nil {
			resp.Body = struct {
				io.Reader
				io.Closer
			}{io.LimitReader(resp.Body, maxBody), resp.Body}
			return resp, nil
		}
		resp.Body.Close()
		select {
		case <-req.Context().Done():
			return nil, req.Context().Err()
		case <-time.After(wait):
		}
		req = req.Clone(req.Context())
		req.Body, err = req.GetBody()
		if err != nil {
			return nil, err
		}
	}
}
