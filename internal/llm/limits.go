package llm

import (
	"cmp"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// A limit is what a refusal says of the account's limits.
type limit struct {
	wait      time.Duration
	tokens    int  // a minute; 0 if not given
	tooLarge  bool // the request alone is over the limit
	exhausted bool // the money or the quota is used up
}

// exhaustion holds the vendors' signs of a 429 that waiting does not cure.
var exhaustion = []string{"insufficient_quota", "spend_limit", "exceeded your current quota", "credit balance"}

// statedLimit finds "tokens per min (TPM): Limit 30000" and "50,000 input tokens per minute".
var statedLimit = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`tokens per min[^:]*: limit ([\d,]+)|([\d,]+) (?:input )?tokens (?:per|a) minute`)
})

// readLimit reads and closes a response that may be about a rate limit.
func readLimit(resp *http.Response) *statusError {
	const longest = 16 << 10
	defer resp.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(resp.Body, longest)) // the status says enough
	whole := &statusError{message: string(body)}
	message := cmp.Or(gjson.GetBytes(body, "error.message").Str, whole.message)
	e := &statusError{status: resp.StatusCode, message: message}
	e.limit = &limit{tooLarge: e.mentions("too large"), exhausted: whole.mentions(exhaustion...)}
	e.limit.wait, _ = retryAfter(resp.Header)
	var stated string
	if match := statedLimit().FindStringSubmatch(strings.ToLower(e.message)); match != nil {
		stated = strings.ReplaceAll(match[1]+match[2], ",", "")
	}
	stated = cmp.Or(stated, resp.Header.Get("Anthropic-Ratelimit-Input-Tokens-Limit"),
		resp.Header.Get("X-Ratelimit-Limit-Tokens"))
	if tokens, err := strconv.Atoi(stated); err == nil && tokens > 0 {
		e.limit.tokens = tokens
	}
	return e
}

// retryAfter returns the wait that a response asks for, if it does.
func retryAfter(header http.Header) (time.Duration, bool) {
	const longest = 30 * 24 * time.Hour
	for _, form := range []struct {
		name string
		unit time.Duration
	}{{"Retry-After-Ms", time.Millisecond}, {"Retry-After", time.Second}} {
		n, err := strconv.ParseFloat(header.Get(form.name), 64)
		if err == nil && n >= 0 {
			return time.Duration(min(n*float64(form.unit), float64(longest))), true
		}
	}
	at, err := http.ParseTime(header.Get("Retry-After"))
	if err != nil {
		return 0, false
	}
	return max(0, time.Until(at)), true
}
