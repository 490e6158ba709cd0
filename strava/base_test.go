package strava_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/progress"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/strava"
)

func TestTheNewAddress(t *testing.T) {
	const route = "GET /athlete"
	reply := func(status int, body string) func(*stravatest.Server) {
		return func(s *stravatest.Server) { s.Reply(route, status, body) }
	}
	for name, c := range map[string]struct {
		retire func(old *stravatest.Server)
		named  bool // STRAVA_API_URL is set
		moves  bool
	}{
		"closed":              {retire: (*stravatest.Server).Stop, moves: true},
		"gone":                {retire: reply(http.StatusGone, "{}"), moves: true},
		"a page not found":    {retire: reply(http.StatusNotFound, "<html>"), moves: true},
		"moved":               {retire: reply(http.StatusMovedPermanently, ""), moves: true},
		"in trouble":          {retire: reply(http.StatusInternalServerError, "{}")},
		"a record not found":  {retire: reply(http.StatusNotFound, `{"errors":[{"resource":"Athlete","field":"id"}]}`)},
		"named by the person": {retire: reply(http.StatusGone, "{}"), named: true},
	} {
		t.Run(name, func(t *testing.T) {
			old, fresh := stravatest.New(t), stravatest.New(t)
			client := fresh.Client(quick, func(cfg *strava.Config) {
				cfg.APIURL = map[bool]string{true: old.Config().APIURL}[c.named]
			})
			client.SetOwnAddresses(old.Config().APIURL, fresh.Config().APIURL)
			c.retire(old)
			for range 2 {
				if _, err := client.Athlete(t.Context()); (err == nil) != c.moves {
					t.Errorf("got %v", err)
				}
			}
			if asked := fresh.Count(route); c.moves && (asked != 2 || old.Count(route) > 1) || !c.moves && asked != 0 {
				t.Errorf("the old address got %d requests, and the new one %d", old.Count(route), asked)
			}
		})
	}
}

func TestTheErrorNamesTheNewAddress(t *testing.T) {
	old, fresh := stravatest.New(t), stravatest.New(t)
	client := old.Client(quick, func(cfg *strava.Config) { cfg.APIURL = "" })
	client.SetOwnAddresses(old.Config().APIURL, fresh.Config().APIURL)
	old.Stop()
	fresh.Stop()
	_, err := client.Athlete(t.Context())
	if !strings.Contains(fmt.Sprint(err), "the new "+fresh.Config().APIURL) {
		t.Errorf("got %v", err)
	}
}

func TestALongListingReportsProgressAndStopsInTime(t *testing.T) {
	server := stravatest.New(t)
	server.Handle("GET /athlete/activities", func(w http.ResponseWriter, r *http.Request) {
		if page := r.URL.Query().Get("page"); page != "1" {
			<-r.Context().Done()
			return
		}
		fmt.Fprint(w, `[{"id":1,"start_date":"2026-03-02T07:00:00Z"},{"id":2,"start_date":"2026-03-01T07:00:00Z"}]`)
	})
	var reported []int
	ctx := progress.With(context.Background(), func(done, _ int, _ string) { reported = append(reported, done) })
	client := server.Client(func(cfg *strava.Config) { cfg.ListTime = 50 * time.Millisecond })
	list, err := client.List(ctx, activity.Filter{})
	if err != nil || len(list.Activities) != 2 || fmt.Sprint(reported) != "[2]" ||
		!strings.Contains(list.Incomplete, "back to 2026-03-01. Strava was too slow") {
		t.Errorf("got %+v, %v and the progress %v", list, err, reported)
	}
}
