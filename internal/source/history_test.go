package source_test

import (
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/store"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
)

const historyStreams = "GET /activities/{id}/streams"

// A season is a Strava with some short rides, and a home folder.
type season struct {
	*stravatest.Server
	t *testing.T
}

func newSeason(t *testing.T, rides int) season {
	s, rec := season{stravatest.New(t), t}, demo.Ride(120)
	for i := range rides {
		a := *rec.Activity
		a.ID, a.Start = strconv.Itoa(100+i), time.Now().AddDate(0, 0, -3-i).Truncate(time.Second).UTC()
		s.AddRecording(&activity.Recording{Activity: &a, Set: rec.Set})
	}
	return s
}

// digests asks as a newly started process would, and counts the usable ones.
func (s season) digests(edit func([]*activity.Activity)) (usable int, unread string) {
	st := store.New(s.Home)
	defer st.Close()
	src := source.New(source.Options{Strava: s.Client()})
	list, err := src.List(s.t.Context(), activity.Filter{})
	if err != nil {
		s.t.Error(err)
	}
	if edit != nil {
		edit(list.Activities)
	}
	digests, unread, err := src.History(st).Digests(s.t.Context(), list.Activities, list.Activities)
	if err != nil {
		s.t.Error(err)
	}
	for _, data := range digests {
		if logbook.Decode(data) != nil {
			usable++
		}
	}
	return usable, unread
}

func (s season) expect(usable, requests int, unread string) {
	s.t.Helper()
	got, why := s.digests(nil)
	sent := s.Count(historyStreams)
	if got != usable || sent != requests || !strings.Contains(why, unread) || unread == "" && why != "" {
		s.t.Errorf("%d digests after %d requests, and %q; want %d after %d, and %q",
			got, sent, why, usable, requests, unread)
	}
}

func TestHistoryGrowsFromCallToCall(t *testing.T) {
	s := newSeason(t, 40)
	s.AddActivity(&activity.Activity{ID: "7", Sport: "Run", Start: time.Now().AddDate(-1, 0, 0)}) // it has no streams
	s.expect(30, 30, "call again")
	s.expect(40, 41, "")
	s.expect(40, 41, "")

	s.Remove("100")
	s.expect(39, 41, "")
	s.digests(func(listed []*activity.Activity) { listed[0].Distance = activity.Some(1) }) // cropped
	if n := s.Count(historyStreams); n != 42 {
		t.Errorf("%d requests, want one more for the cropped activity", n)
	}
}

func TestHistoryLeavesAReserve(t *testing.T) {
	s := newSeason(t, 40)
	s.SetLimit(2 + 25) // the listing takes two
	s.expect(5, 5, "kept for other questions")
	s.expect(5, 5, "kept for other questions")
}

func TestHistoryStopsAtARefusal(t *testing.T) {
	s := newSeason(t, 20)
	s.Reply(historyStreams, 429, `{"message":"Rate Limit Exceeded","errors":[]}`)
	usable, why := s.digests(nil)
	if usable != 0 || !strings.Contains(why, "rate limit") || s.Count(historyStreams) > 8 {
		t.Errorf("%d digests after %d requests, and %q", usable, s.Count(historyStreams), why)
	}
}

func TestHistoryFetchesOnceForParallelCalls(t *testing.T) {
	s := newSeason(t, 10)
	var calls sync.WaitGroup
	for range 3 {
		calls.Go(func() { s.digests(nil) })
	}
	calls.Wait()
	s.expect(10, 10, "")
}
