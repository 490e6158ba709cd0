package strava_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/strava"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// quick makes retries wait only a few milliseconds. It is for tests in which an
// early time-out would do no harm.
func quick(cfg *strava.Config) { cfg.Timeout = time.Second }

// wantError checks that err is of a kind, if one is given, says something, and holds no secret.
func wantError(t *testing.T, err, kind error, says string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) ||
		!strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "s3cret") {
		t.Errorf("got error %v, want %v saying %q", err, kind, says)
	}
}

func wantCount(t *testing.T, server *stravatest.Server, pattern string, want int) {
	t.Helper()
	if got := server.Count(pattern); got != want {
		t.Errorf("%d requests of %s, want %d", got, pattern, want)
	}
}

func TestRecordedErrors(t *testing.T) {
	replies := testenv.Shared(t, "data/replies")
	for file, want := range map[string]struct {
		kind     error
		says     string
		requests int
	}{
		"400_after_future":         {nil, "after is future", 1},
		"401_application_invalid":  {activity.ErrNotConnected, "mcp-strava auth", 2},
		"401_token_invalid":        {activity.ErrNotConnected, "mcp-strava auth", 2},
		"401_internal_only":        {activity.ErrUnavailable, "no longer offers", 1},
		"401_missing_scope":        {strava.ErrScope, "lacks the activity:read permission", 1},
		"403_application_inactive": {strava.ErrSubscription, "reactivate", 1},
		"404_path":                 {activity.ErrUnavailable, "no longer offers", 1},
		"404_record":               {activity.ErrNotFound, "did not find activity 7", 1},
		"429_errors_as_string":     {strava.ErrRateLimited, "Try again in", 1},
		"429_overall":              {strava.ErrRateLimited, "Try again in", 1},
		"429_read":                 {strava.ErrRateLimited, "Try again in", 1},
	} {
		t.Run(file, func(t *testing.T) {
			server := stravatest.New(t)
			var status int
			_ = json.Unmarshal([]byte(file[:3]), &status)
			server.ReplyFile("GET /activities/7", status, filepath.Join(replies, "error_"+file+".json"))
			_, err := server.Client().Activity(t.Context(), "7")
			wantError(t, err, want.kind, want.says)
			wantCount(t, server, "GET /activities/7", want.requests)
			wantCount(t, server, "POST /oauth/token", want.requests-1)
		})
	}
}

func TestRecordedReplies(t *testing.T) {
	replies := testenv.Shared(t, "data/replies")
	server := stravatest.New(t)
	for pattern, file := range map[string]string{
		"GET /athlete": "athlete", "GET /athlete/zones": "athlete_zones_hr_and_power",
		"GET /athlete/activities":   "athlete_activities",
		"GET /activities/1/streams": "activity_streams_array_sparse", "GET /segments/1/streams": "segment_streams",
		"GET /segments/1": "segment", "GET /segment_efforts/1": "segment_effort", "GET /routes/1": "route",
		"POST /activities": "activity_create_manual", "PUT /activities/1": "activity_update",
		"PUT /segments/1/starred": "segment",
	} {
		server.ReplyFile(pattern, http.StatusOK, filepath.Join(replies, file+".json"))
	}
	c, ctx := server.Client(), t.Context()
	if a, err := c.Athlete(ctx); err != nil || a.ID != "1001" || a.Units != units.Imperial ||
		a.FTP.Known() || a.Weight.Float() != 70 {
		t.Errorf("athlete %+v, %v", a, err)
	}
	if z, err := c.Zones(ctx); err != nil || len(z.HeartRate) != 5 ||
		z.HeartRate[4].Max.Known() || z.Power[1].Min != 194 {
		t.Errorf("zones %+v, %v", z, err)
	}
	if list, err := c.List(ctx, activity.Filter{}); err != nil || len(list.Activities) != 30 || list.More {
		t.Errorf("%d activities, %v", len(list.Activities), err)
	}
	s, err := c.Streams(ctx, activity.KindActivity, "1")
	if err != nil || len(s.Columns[streams.Time]) != 1048 || s.Recorded != 1048 {
		t.Errorf("%d of %d samples, %v", s.Sent, s.Recorded, err)
	}
	s, err = c.Streams(ctx, activity.KindSegment, "1")
	if err != nil || len(s.Columns) != 3 || len(s.Longitudes) != s.Sent {
		t.Errorf("segment streams %+v, %v", s, err)
	}
	for kind, metres := range map[activity.Kind]int{
		activity.KindSegment: 419, activity.KindEffort: 419, activity.KindRoute: 14914,
	} {
		a, err := c.Describe(ctx, kind, "1")
		if err != nil || a.Sport != activity.Run || int(a.Distance.Float()) != metres || a.Name == "" {
			t.Errorf("%s: %+v, %v", kind, a, err)
		}
	}
	if a, err := c.Create(ctx, activity.Draft{}); err != nil || a.ID != "16185205521" || !a.Manual ||
		a.Start.Format(time.RFC3339) != "2025-10-18T19:04:26-04:00" {
		t.Errorf("created %+v, %v", a, err)
	}
	if a, err := c.Update(ctx, "1", activity.Edit{}); err != nil || a.Sport != activity.Run || a.GearID != "" {
		t.Errorf("updated %+v, %v", a, err)
	}
	if name, err := c.Star(ctx, "1", true); err != nil || name != "Segment 1109718" {
		t.Errorf("starred %q, %v", name, err)
	}

	// The recorded refresh reply is read, and its token is what gets stored.
	server.Expire()
	server.ReplyFile("POST /oauth/token", http.StatusOK, filepath.Join(replies, "oauth_token_refresh.json"))
	_, _ = c.Athlete(ctx)
	stored, _ := os.ReadFile(filepath.Join(server.Home, "tokens.json"))
	if !strings.Contains(string(stored), "example-refresh-token") {
		t.Errorf("stored: %s", stored)
	}
	for file, says := range map[string]string{
		"oauth_client": "client id or secret", "refresh_token": "no longer accepts the refresh token",
	} {
		server.ReplyFile("POST /oauth/token", http.StatusBadRequest, filepath.Join(replies, "error_400_"+file+".json"))
		_, err := c.Athlete(ctx)
		wantError(t, err, nil, says)
	}
}

func TestOddActivities(t *testing.T) {
	server := stravatest.New(t)
	c := server.Client()
	get := func(fields string) *activity.Activity {
		t.Helper()
		server.Reply("GET /activities/3374146448780801918", http.StatusOK, `{"id":3374146448780801918,`+fields+`}`)
		a, err := c.Activity(t.Context(), "3374146448780801918")
		if err != nil || a.ID != "3374146448780801918" {
			t.Fatalf("%s: %+v, %v", fields, a, err)
		}
		return a
	}
	if a := get(`"start_date":"2024-03-15T10:00:00Z"`); a.Figures != (activity.Figures{}) || a.Calories.Known() {
		t.Errorf("absent figures became %+v", a)
	}
	if a := get(`"name":7,"gear":[],"laps":{},"manual":"no","sport_type":"Hoverboard","type":"Workout",` +
		`"moving_time":12.0,"distance":null`); a.Sport != "Hoverboard" ||
		a.MovingTime.Float() != 12 || a.Distance.Known() {
		t.Errorf("fields of the wrong type cost others: %+v", a)
	}
	if a := get(`"average_watts":150,"device_watts":false,"workout_type":11`); !a.EstimatedPower || !a.Race {
		t.Errorf("got %+v", a)
	}
	for fields, want := range map[string]string{
		`"start_date":"2024-03-16T03:30:00Z","start_date_local":"2024-03-15T23:30:00Z","timezone":"(GMT-05:00) America/New_York"`: "2024-03-15T23:30:00-04:00",
		`"start_date":"2024-03-16T03:30:00Z","start_date_local":"2024-03-16T09:15:00Z","timezone":"(GMT+01:00) Europe/Paris"`:     "2024-03-16T09:15:00+05:45",
		`"start_date":"2024-03-16T03:30:00Z","utc_offset":-14400.0,"timezone":"(GMT) ../../etc"`:                                  "2024-03-15T23:30:00-04:00",
		`"start_date":"2024-08-01T00:00:01Z","start_date_local":"2024-08-01T00:00:01Z","utc_offset":-25200`:                       "2024-08-01T00:00:01-07:00",
		`"start_date":"soon"`: "0001-01-01T00:00:00Z",
	} {
		a := get(fields)
		if got := a.Start.Format(time.RFC3339); got != want || len(a.Warnings) != strings.Count(want, "00:00:01") {
			t.Errorf("%s: start %s, warnings %q; want %s", fields, got, a.Warnings, want)
		}
	}
	before := server.Count("/")
	for _, id := range []string{"", "../athlete", "1?x=2", "1/streams", strings.Repeat("9", 21)} {
		_, err := c.Activity(t.Context(), id)
		wantError(t, err, activity.ErrNotFound, "not the id")
	}
	wantCount(t, server, "/", before)
	if agent := server.Requests("/")[0].UserAgent(); agent != "mcp-strava" {
		t.Errorf("user agent %q", agent)
	}
}

func TestList(t *testing.T) {
	server := stravatest.New(t)
	day := func(n int) time.Time { return time.Date(2023, 1, 1+n, 8, 0, 0, 0, time.UTC) }
	for n := range 450 {
		server.AddActivity(&activity.Activity{
			ID: fmt.Sprint(1000 + n), Name: fmt.Sprint("Day ", n), Start: day(n),
			Sport: []activity.Sport{"Ride", "TrailRun", "Ride"}[n%3],
		})
	}
	for _, c := range []struct {
		filter       activity.Filter
		count, pages int
		newest       string
		more         bool
	}{
		{activity.Filter{Limit: 1}, 1, 1, "1449", true},
		{activity.Filter{}, 450, 4, "1449", false},
		{activity.Filter{Limit: 450}, 450, 4, "1449", false},
		{activity.Filter{Sport: "run", Limit: 100}, 100, 2, "1448", true},
		{activity.Filter{After: day(10), Limit: 2}, 2, 1, "1449", true},
		{activity.Filter{After: day(10), Before: day(20)}, 10, 2, "1019", false},
		{activity.Filter{Search: "day 333"}, 1, 4, "1333", false},
		{activity.Filter{After: time.Now().Add(time.Hour)}, 0, 0, "", false},
	} {
		before := server.Count("/")
		list, err := server.Client().List(t.Context(), c.filter)
		if err != nil || len(list.Activities) != c.count || list.More != c.more || list.Incomplete != "" ||
			c.count > 0 && list.Activities[0].ID != c.newest {
			t.Errorf("%+v: %d activities, more %t, %q, %v",
				c.filter, len(list.Activities), list.More, list.Incomplete, err)
		}
		wantCount(t, server, "/", before+c.pages)
	}

	server.Handle("GET /athlete/activities", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("page") == "3" {
			stravatest.Refuse(w, http.StatusTooManyRequests, "Application", "rate limit", "exceeded")
		} else {
			server.Default(w, r)
		}
	})
	list, err := server.Client().List(t.Context(), activity.Filter{})
	const why = "newest 400 activities were searched, back to 2023-02-20. Strava's rate limit"
	if err != nil || len(list.Activities) != 400 || !strings.Contains(list.Incomplete, why) {
		t.Errorf("a limit on page 3: %d activities, %q, %v", len(list.Activities), list.Incomplete, err)
	}

	server.Handle("GET /athlete/activities", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `[{"id":%s}]`, r.FormValue("page"))
	})
	list, _ = server.Client().List(t.Context(), activity.Filter{})
	if len(list.Activities) != 25 || !strings.Contains(list.Incomplete, "limit of one search") {
		t.Errorf("pages without end: %d activities, %q", len(list.Activities), list.Incomplete)
	}
	server.SetLimit(10)
	list, _ = server.Client().List(t.Context(), activity.Filter{})
	if len(list.Activities) != 5 || !strings.Contains(list.Incomplete, "nearly used up") {
		t.Errorf("few requests left: %d activities, %q", len(list.Activities), list.Incomplete)
	}
}
