package intervals

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"syscall"
	"time"
)

// No error holds anything that the service sent, which could echo the key.

// WhereTheKeyIs tells an athlete where to get the key.
const WhereTheKeyIs = "https://intervals.icu/settings, under Developer Settings"

// ErrKey means that the service refused the key.
var ErrKey = errors.New("intervals.icu refused the key. " +
	"Set INTERVALS_API_KEY to the API key from " + WhereTheKeyIs)

var errAddress = errors.New("INTERVALS_API_URL is not a web address such as " + DefaultURL +
	". Correct it or remove it")

// A fault is a bad answer that the next try may not get.
type fault string

func (f fault) Error() string { return string(f) }

const (
	errCutOff    = fault("intervals.icu's answer was cut off")
	errNotTheAPI = fault("intervals.icu answered with a web page or other text instead of data. " +
		"It may be down, or this network may want a sign-in; INTERVALS_API_URL, if set, must end in /api/v1")
	errTooLarge = fault("intervals.icu's answer is larger than the limit of 128 MB")
)

// A refusal is the status of an answer that another try would only repeat.
type refusal int

func (r refusal) Error() string {
	return fmt.Sprintf("intervals.icu refused a request (HTTP %d). "+
		"INTERVALS_API_URL, if set, must end in /api/v1", int(r))
}

// saysGone reports whether err is the service's word that it has no such thing.
func saysGone(err error) bool {
	return errors.Is(err, refusal(http.StatusNotFound)) || errors.Is(err, refusal(http.StatusGone))
}

// A limitError says that no request may be made before a time.
type limitError struct{ until time.Time }

func (e limitError) Error() string {
	return "intervals.icu's limit on requests is reached until " + e.until.UTC().Format("2 Jan 15:04 UTC")
}

// unreachable explains a request that got no answer.
func unreachable(err error) error {
	why := "the connection failed"
	switch {
	case errors.As(err, new(*net.DNSError)):
		why = "its name was not found"
	case errors.Is(err, syscall.ECONNREFUSED):
		why = "the connection was refused"
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		why = "it did not answer in time"
	}
	return fmt.Errorf("intervals.icu could not be reached (%s). Check the network", why)
}
