package strava

import (
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestLimits(t *testing.T) {
	now := time.Date(2026, 3, 15, 21, 37, 30, 0, time.UTC)
	for _, c := range []struct {
		name, usage, readUsage, date string
		left                         int
		refusal                      string
		until                        time.Duration
	}{
		{name: "reads are tightest", usage: "68,211", readUsage: "67,210", left: 33},
		{name: "after a create", usage: "190,211", readUsage: ",", left: 10},
		{name: "quarter", usage: "101,300", readUsage: "101,300",
			refusal: "100 requests per 15 minutes is used up. Try again in 8 min, at 21:45 UTC",
			until:   450 * time.Second},
		{name: "day", usage: "100,1000", readUsage: "100,1000",
			refusal: "1,000 requests per day is used up. Try again in 2 h 23 min, at 00:00 UTC",
			until:   8550 * time.Second},
		{name: "overall", usage: "200,300", readUsage: "5,5",
			refusal: "200 requests per 15 minutes", until: 450 * time.Second},
		{name: "our clock is ahead", usage: "100,100", readUsage: "100,100", date: "Sun, 15 Mar 2026 21:29:00 GMT",
			refusal: "in 1 min", until: time.Minute},
	} {
		t.Run(c.name, func(t *testing.T) {
			var l limiter
			h := http.Header{"Date": {c.date}}
			for name, value := range map[string]string{
				"X-RateLimit-Limit": "200,2000", "X-RateLimit-Usage": c.usage,
				"X-ReadRateLimit-Limit": "100,1000", "X-ReadRateLimit-Usage": c.readUsage,
			} {
				h.Set(name, value)
			}
			l.observe(h, now)
			l.observe(http.Header{}, now) // a reply without counters changes nothing
			if left, _, known := l.at(now).Remaining(); !known || left != c.left {
				t.Errorf("remaining %d (%t), want %d", left, known, c.left)
			}
			err := l.check(request{}, now)
			if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("got %v, want %q", err, c.refusal)
			}
			if err := l.check(request{method: http.MethodPost}, now); (err != nil) != (c.name == "overall") {
				t.Errorf("a create, which is no read: %v", err)
			}
			if c.until > 0 && (l.check(request{}, now.Add(c.until-time.Second)) == nil ||
				l.check(request{}, now.Add(c.until)) != nil) {
				t.Errorf("the limit does not end after %v", c.until)
			}
		})
	}
	if _, _, known := (Limits{}).Remaining(); known {
		t.Error("no counters read as known")
	}
}
