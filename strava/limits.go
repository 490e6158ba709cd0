package strava

import (
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/mcp-strava/mcp-strava/units"
)

const (
	quarter = 15 * time.Minute
	day     = 24 * time.Hour
)

// A Window is one of Strava's request counters, which all start again at fixed
// times. The zero Window is unknown.
type Window struct {
	Used, Limit int
	Reset       time.Time
}

// Limits are the application's counters as Strava last reported them: all
// requests, and reads alone, each by the quarter of an hour and by the UTC day.
type Limits struct {
	Quarter, Day         Window
	ReadQuarter, ReadDay Window
}

// Limits returns the counters. It makes no request.
func (c *Client) Limits() Limits { return c.limits.at(time.Now()) }

// Remaining returns how many reads can be made now and when that number next
// grows. It is not known before a reply has carried the counters.
func (l Limits) Remaining() (reads int, reset time.Time, known bool) {
	w := l.tightest()
	return w.left(), w.Reset, w.Limit > 0
}

func (w Window) left() int { return max(0, w.Limit-w.Used) }

// tightest returns the known window with the least left, the longest of equals.
func (l Limits) tightest() (tightest Window) {
	for _, w := range []Window{l.Day, l.ReadDay, l.Quarter, l.ReadQuarter} {
		if w.Limit > 0 && (tightest.Limit == 0 || w.left() < tightest.left()) {
			tightest = w
		}
	}
	return tightest
}

// exceeded says which limit was reached and when to try again.
func (l Limits) exceeded(now time.Time) *Error {
	which, reset := "", now.Truncate(quarter).Add(quarter)
	if w := l.tightest(); w.Limit > 0 && w.left() == 0 {
		period := "15 minutes"
		if w == l.Day || w == l.ReadDay {
			period = "day"
		}
		which, reset = fmt.Sprintf(" of %s requests per %s", units.Count(w.Limit), period), w.Reset
	}
	minutes := int(math.Ceil(reset.Sub(now).Minutes()))
	wait := fmt.Sprintf("%d min", minutes)
	if minutes >= 60 {
		wait = fmt.Sprintf("%d h %d min", minutes/60, minutes%60)
	}
	e := fail(ErrRateLimited, "Strava's rate limit%s is used up. Try again in %s, at %s UTC.",
		which, wait, reset.UTC().Format("15:04"))
	e.RetryAt = reset
	return e
}

// A limiter keeps the counters.
type limiter struct {
	mu sync.Mutex
	Limits
}

// at returns the counters, those whose window has passed started again.
func (l *limiter) at(now time.Time) Limits {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.Quarter.roll(now, quarter)
	l.ReadQuarter.roll(now, quarter)
	l.Day.roll(now, day)
	l.ReadDay.roll(now, day)
	return l.Limits
}

// roll starts a window of the given length again, if it has passed.
func (w *Window) roll(now time.Time, length time.Duration) {
	if w.Limit > 0 && !now.Before(w.Reset) {
		w.Used = 0
		w.Reset = now.Truncate(length).Add(length)
	}
}

// check refuses a request that is sure to be refused, since Strava would count
// it towards the day all the same.
func (l *limiter) check(r request, now time.Time) error {
	limits := l.at(now)
	if r.method == http.MethodPost { // the one kind that is not counted as a read
		limits.ReadQuarter, limits.ReadDay = Window{}, Window{}
	}
	if left, _, known := limits.Remaining(); known && left == 0 {
		return limits.exceeded(now)
	}
	return nil
}

// observe takes the counters from a reply. One that is missing keeps its value.
func (l *limiter) observe(h http.Header, now time.Time) {
	// Strava's clock says which window a reply was counted in, and how long that has left.
	theirs, err := http.ParseTime(h.Get("Date"))
	if err != nil || theirs.Truncate(quarter).Equal(now.Truncate(quarter)) {
		theirs = now
	}
	l.mu.Lock()
	defer l.mu.Unlock()

	// Each header holds two counts: the quarter's, then the day's.
	lengths := []time.Duration{quarter, day}
	read := func(prefix string, windows ...*Window) {
		limits := strings.Split(h.Get(prefix+"-Limit"), ",")
		usage := strings.Split(h.Get(prefix+"-Usage"), ",")
		for i := range min(len(windows), len(limits), len(usage)) {
			limit, _ := strconv.Atoi(strings.TrimSpace(limits[i]))
			used, err := strconv.Atoi(strings.TrimSpace(usage[i]))
			if err != nil || limit <= 0 || used < 0 {
				continue
			}
			reset := theirs.Truncate(lengths[i]).Add(lengths[i] + now.Sub(theirs))
			*windows[i] = Window{used, limit, reset.Round(time.Second)}
		}
	}
	read("X-RateLimit", &l.Quarter, &l.Day)
	read("X-ReadRateLimit", &l.ReadQuarter, &l.ReadDay)
}
