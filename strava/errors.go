package strava

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// What an [Error] can wrap, besides the errors of package activity.
var (
	// ErrRateLimited means that the application has used up its requests for now.
	ErrRateLimited = errors.New("rate limit reached")
	// ErrScope means that the sign-in lacks a permission.
	ErrScope = errors.New("permission not granted")
	// ErrSubscription means that Strava wants a subscription for this.
	ErrSubscription = errors.New("subscription needed")
	// ErrUnknownOutcome means that a write may or may not have been applied.
	// After any other error it was not.
	ErrUnknownOutcome = errors.New("outcome unknown")
)

var (
	errRefused        = errors.New("token refused")
	errStalled        = errors.New("stalled")
	errMalformed      = errors.New("malformed reply")
	errTooManyValues  = errors.New("too many values")
	errTooLarge       = errors.New("reply too large")
	errTooManySamples = errors.New("too many samples")
)

// howToSignIn is the way out of every fault of the sign-in.
const howToSignIn = "call connect_strava {} or run `mcp-strava auth` in a terminal"

// An Error is a failure in words for the athlete. Tell its kind with [errors.Is].
type Error struct {
	RetryAt time.Time // when a rate limit ends

	status  int // of Strava's reply; 0 if there was none
	text    string
	kinds   []error
	passing bool // worth another try at once
	// misdirected says that the API may not be at the address, and that nothing was done.
	misdirected bool
}

func (e *Error) Error() string { return e.text }

// Unwrap returns the kinds of error that e is.
func (e *Error) Unwrap() []error { return e.kinds }

// fail returns an error of a kind, which may be nil.
func fail(kind error, format string, args ...any) *Error {
	return (&Error{text: fmt.Sprintf(format, args...)}).also(kind)
}

func (e *Error) also(kind error) *Error {
	if kind != nil {
		e.kinds = append(e.kinds, kind)
	}
	return e
}

// A fault is the first entry of an error reply's list. Each word is safe to show.
type fault struct{ Resource, Field, Code string }

func parseFault(body []byte) fault {
	var reply struct{ Errors []fault }
	if json.Unmarshal(body, &reply) != nil || len(reply.Errors) == 0 {
		return fault{}
	}
	f := reply.Errors[0]
	for _, word := range []*string{&f.Resource, &f.Field, &f.Code} {
		// Strava's words are short and have no digits, unlike an echoed token.
		if len(*word) > 32 || strings.Trim(strings.ToLower(*word), "abcdefghijklmnopqrstuvwxyz_: ") != "" {
			*word = ""
		}
	}
	return f
}

// refusal explains a reply that is not a success.
func (r request) refusal(status int, body []byte, limits Limits) *Error {
	var e *Error
	f := parseFault(body)
	switch {
	case status == http.StatusTooManyRequests:
		e = limits.exceeded(time.Now())
	case f.Code == "missing" && strings.HasSuffix(f.Field, "_permission"):
		e = fail(ErrScope, "Strava refused the request for %s: this sign-in lacks the %s permission. "+
			"To grant it, %s, and leave every box ticked.",
			r.what, strings.TrimSuffix(f.Field, "_permission"), howToSignIn)
	case f.Field == "internal" || status == http.StatusNotFound && f.Field == "path" || status == http.StatusGone:
		e = fail(activity.ErrUnavailable, "Strava no longer offers %s to applications like this one. "+
			"Signing in again will not help; look on strava.com.", r.what)
	case status == http.StatusUnauthorized:
		e = fail(errRefused, "Strava does not accept the sign-in, even after renewing it: "+
			"access was probably revoked. To sign in again, %s.", howToSignIn).also(activity.ErrNotConnected)
	case status == http.StatusPaymentRequired:
		e = fail(ErrSubscription, "Strava gives %s only to subscribers, and this account has no subscription.",
			r.what).also(activity.ErrUnavailable)
	case status == http.StatusForbidden && strings.EqualFold(f.Code, "inactive"):
		e = fail(ErrSubscription, "Strava has made this API application inactive: "+
			"its owner needs a Strava subscription. "+
			"Subscribe and reactivate it at https://www.strava.com/settings/api, "+
			"or set MCP_STRAVA_ARCHIVE to your Strava export, which needs neither.")
	case status == http.StatusForbidden:
		e = fail(nil, "Strava does not allow access to %s (HTTP 403). "+
			"It may be someone else's, or closed to this application.", r.what)
	case status == http.StatusNotFound:
		e = fail(activity.ErrNotFound, "Strava did not find %s. "+
			"It may be deleted, someone else's, or private and hidden from this sign-in.", r.what)
	case status == http.StatusConflict && r.writes():
		e = fail(nil, "Strava did not save %s (HTTP 409): it probably has one at that time already. "+
			"Look with list_activities.", r.what)
	case status/100 == 3:
		e = fail(nil, "The request for %s was redirected (HTTP %d), and was not followed, to keep the token safe. "+
			"Check STRAVA_API_URL, and whether this network wants a login.", r.what, status)
	case status >= 500 || status == http.StatusRequestTimeout:
		e = r.unsettled(fmt.Sprintf("Strava has trouble of its own (HTTP %d)", status), true)
	case f.Field != "":
		e = fail(nil, "Strava rejected the request for %s (HTTP %d): %s is %s.",
			r.what, status, f.Field, cmp.Or(f.Code, "not accepted"))
	default:
		e = fail(nil, "Strava rejected the request for %s (HTTP %d) and gave no reason.", r.what, status)
	}
	e.status = status
	// The API's own 404 names the thing that it did not find.
	noSuchPath := status == http.StatusNotFound && (f.Field == "path" || !json.Valid(body))
	movedForGood := status == http.StatusMovedPermanently || status == http.StatusPermanentRedirect
	moved := movedForGood || status/100 == 3 && !r.writes()
	e.misdirected = noSuchPath || moved || status == http.StatusGone
	return e
}

// broken explains an exchange that did not end in a whole reply. Unless it had
// connected, nothing was sent.
func (r request) broken(err error, connected bool) *Error {
	cause := "the connection to Strava broke"
	switch {
	case errors.Is(err, context.Canceled):
		cause = "the call was cancelled"
	case errors.Is(err, errStalled), errors.Is(err, context.DeadlineExceeded):
		cause = "Strava did not answer in time"
	case errors.Is(err, errMalformed):
		cause = "the reply was cut off or was not Strava's data (an error page, or a network's login page?)"
	case errors.Is(err, errTooManySamples):
		return fail(nil, "Could not read %s: there are over %s samples, which is the limit.",
			r.what, units.Count(streams.MaxSamples))
	case errors.Is(err, errTooManyValues) && !r.writes():
		return fail(nil, "Could not read %s: the reply is over the limit of %s values.",
			r.what, units.Count(maxReplyValues))
	case errors.Is(err, errTooLarge) && !r.writes():
		return fail(nil, "Could not read %s: the reply is over the limit of %d MB.",
			r.what, cmp.Or(r.limit, maxReplyBytes)>>20)
	case !connected:
		cause = unreachable(err)
	}
	e := r.unsettled(cause, connected)
	e.misdirected = !connected || errors.Is(err, errMalformed) && !r.writes()
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return e.also(err)
	}
	return e
}

func unreachable(err error) string {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "Strava's certificate could not be verified (check this computer's clock and proxy)"
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "Strava's address could not be looked up (is this computer online?)"
	}
	return "Strava could not be reached (check the network, and STRAVA_API_URL if it is set)"
}

// unsettled is a failure that may pass. A write that was sent is not tried again.
func (r request) unsettled(cause string, sent bool) *Error {
	if r.method == http.MethodPut {
		r.what = "the change to " + r.what
	}
	if r.writes() && sent {
		return fail(ErrUnknownOutcome, "It is not known whether %s was saved: %s.", r.what, cause)
	}
	verb := "get"
	if r.writes() {
		verb = "save"
	}
	e := fail(nil, "Could not %s %s: %s. Try again in a minute.", verb, r.what, cause)
	e.passing = true
	return e
}

// checkID refuses what cannot be the id of a thing on Strava, such as "activity".
// Only an id that passed may go into a path.
func checkID(thing, id string) error {
	if id == "" || len(id) > 20 || strings.Trim(id, "0123456789") != "" {
		return fail(activity.ErrNotFound, "That is not the id of any %s on Strava: "+
			"an id is a number of up to 20 digits.", thing)
	}
	return nil
}
