package intervals

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"
)

const day = 24 * time.Hour

// A need says how much a request matters.
type need int

const (
	backlog need = iota // an old file that nobody is waiting for
	urgent
)

// The service allows 2,500 requests in 15 minutes and 5,000 a day. The backlog
// stops earlier, so that today's ride never waits for years of older ones.
var allowances = []struct {
	period time.Duration
	most   [urgent + 1]int
}{
	{15 * time.Minute, [...]int{backlog: 2300, urgent: 2450}},
	{day, [...]int{backlog: 4400, urgent: 4900}},
}

// A ledger is what the processes that use one key tell each other: whose key it is, and how it was used.
type ledger struct {
	Version int       `json:"version"`
	Athlete string    `json:"athlete,omitzero"` // the id, which names their folder
	Checked time.Time `json:"checked,omitzero"` // when the newest activities were last listed

	Requests map[int64]int `json:"requests,omitzero"` // of the last day, by the Unix minute
	Last     time.Time     `json:"last,omitzero"`     // the latest request
	Blocked  time.Time     `json:"blocked,omitzero"`  // until when the service asked for none

	path string
}

func (l *ledger) save() error {
	l.Version = formatVersion
	return writeJSON(l.path, l)
}

func minuteOf(t time.Time) int64 { return t.Unix() / 60 }

func endOf(minute int64) time.Time { return time.Unix((minute+1)*60, 0) }

// count notes a request.
func (l *ledger) count(now time.Time) {
	if l.Requests == nil {
		l.Requests = map[int64]int{}
	}
	maps.DeleteFunc(l.Requests, func(minute int64, _ int) bool { return now.Sub(endOf(minute)).Abs() > day })
	l.Requests[minuteOf(now)]++
	l.Last = now
}

// opens returns the earliest time for the next request, which may be past.
func (l *ledger) opens(now time.Time, need need) time.Time {
	opens := l.Blocked
	if opens.Sub(now) > day { // written while the clock was wrong
		opens = now
	}
	minutes := slices.Sorted(maps.Keys(l.Requests))
	for _, allowed := range allowances {
		used := 0
		for _, minute := range slices.Backward(minutes) {
			if minute <= minuteOf(now) {
				used += l.Requests[minute]
			}
			if used < allowed.most[need] {
				continue
			}
			if free := endOf(minute).Add(allowed.period); free.After(opens) {
				opens = free
			}
			break
		}
	}
	return opens
}

// retryAfter reads the header of that name: seconds, or a date.
func retryAfter(header string, now time.Time) time.Time {
	wait := time.Minute
	if seconds, err := strconv.ParseInt(header, 10, 32); err == nil {
		wait = time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		wait = date.Sub(now)
	}
	return now.Add(min(wait, day))
}
