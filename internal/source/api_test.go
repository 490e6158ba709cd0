package source_test

import (
	"errors"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/strava"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

func wantFailure(t *testing.T, err, kind error, says string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) || !strings.Contains(err.Error(), says) {
		t.Errorf("got error %v, want %v saying %q", err, kind, says)
	}
}

func wantRequests(t *testing.T, server *stravatest.Server, pattern string, want int) {
	t.Helper()
	if got := server.Count(pattern); got != want {
		t.Errorf("%d requests of %s, want %d", got, pattern, want)
	}
}

func TestOneFetchForManyReads(t *testing.T) {
	server := stravatest.New(t)
	id := server.AddRecording(demo.Ride(600))
	server.Reply("GET /athlete", http.StatusForbidden, "")
	src := source.New(source.Options{Strava: server.Client()})
	var calls sync.WaitGroup
	for i := range 16 {
		calls.Go(func() {
			rec, err := src.Recording(t.Context(), activity.KindActivity, []string{id, activity.Latest}[i%2])
			_, detailErr := src.Activity(t.Context(), id)
			if err != nil || detailErr != nil || rec.Set.Len() != 600 || rec.Activity.ID != id {
				t.Errorf("got %+v, %v, %v", rec, err, detailErr)
			}
			_, err = src.Athlete(t.Context())
			wantFailure(t, err, nil, "403")
		})
	}
	calls.Wait()
	for _, pattern := range []string{"GET /activities/{id}", "GET /activities/{id}/streams", "GET /athlete"} {
		wantRequests(t, server, pattern, 1)
	}
}

func TestSignInAndSwitchWithoutRestart(t *testing.T) {
	server := stravatest.New(t)
	noTokens := func(cfg *strava.Config) { cfg.AccessToken, cfg.RefreshToken = "", "" }
	src, terminal := source.New(source.Options{Strava: server.Client(noTokens)}), server.Client(noTokens)
	for _, none := range []*source.Source{src, source.New(source.Options{})} {
		_, err := none.List(t.Context(), activity.Filter{})
		wantFailure(t, err, activity.ErrNotConnected, "MCP_STRAVA_ARCHIVE")
	}
	for _, name := range []string{"Ada", "Ben"} {
		server.Reply("GET /athlete", http.StatusOK, `{"id":1,"firstname":"`+name+`"}`)
		signIn, err := terminal.BeginSignIn(t.Context(), false)
		if err != nil {
			t.Fatal(err)
		}
		server.Visit(server.Authorize(signIn.URL))
		if a, err := src.Athlete(t.Context()); err != nil || a.Name != name {
			t.Errorf("signed in as %s, got %+v, %v", name, a, err)
		}
	}
	_, err := src.Activity(t.Context(), activity.Latest)
	wantFailure(t, err, activity.ErrNotFound, "no activities")
	if _, err := terminal.SignOut(t.Context()); err != nil {
		t.Fatal(err)
	}
	_, err = src.Athlete(t.Context())
	wantFailure(t, err, activity.ErrNotConnected, "mcp-strava auth")
}

func TestRecordingsThatAreAmiss(t *testing.T) {
	server := stravatest.New(t)
	src := source.New(source.Options{Strava: server.Client(func(cfg *strava.Config) { cfg.Timeout = time.Second })})
	get := func(kind activity.Kind, detail, samples string) (*activity.Recording, error) {
		return src.Recording(t.Context(), kind, server.AddJSON(kind, []byte(detail), []byte(samples)))
	}
	_, err := src.Recording(t.Context(), activity.KindActivity, server.AddActivity(&activity.Activity{Manual: true}))
	wantFailure(t, err, activity.ErrNoRecording, "entered by hand")
	_, err = src.Recording(t.Context(), activity.KindActivity, "404")
	wantFailure(t, err, activity.ErrNotFound, "did not find activity 404")
	_, err = get(activity.KindActivity, `{"id":1}`, `{"watts":{"data":[null,null]}}`)
	wantFailure(t, err, activity.ErrNoRecording, "no recording")
	server.Reply("GET /segments/2/streams", http.StatusPaymentRequired, "")
	_, err = get(activity.KindSegment, `{"id":2}`, `{}`)
	wantFailure(t, err, strava.ErrSubscription, "only to subscribers")

	rec, err := get(activity.KindActivity, `{"id":3,"laps":[{"start_index":0,"end_index":2}]}`,
		`{"time":{"data":[0,50,99],"original_size":100}}`)
	warnings := strings.Join(rec.Activity.Warnings, "")
	if err != nil || rec.Activity.Laps[0].Span != (streams.Span{}) || !strings.Contains(warnings, "only 3 of the 100") {
		t.Errorf("thinned streams: %+v, %v", rec, err)
	}
	if a, _ := src.Activity(t.Context(), "3"); a.Laps[0].Span.Last != 2 || a.Warnings != nil {
		t.Errorf("the cached detail was changed: %+v", a)
	}
	rec, err = get(activity.KindActivity, `{"id":4}`, `{"time":{"data":[0,9,2,10]},"watts":{"data":[1,2]}}`)
	if err != nil || len(rec.Set.Notes()) != 1 ||
		!strings.Contains(strings.Join(rec.Activity.Warnings, ""), "in order of time") {
		t.Errorf("unequal lengths and time that runs backwards: %+v, %v", rec, err)
	}
	server.Reply("GET /activities/5", http.StatusInternalServerError, "")
	rec, err = get(activity.KindActivity, `{"id":5}`, `{"time":{"data":[0,1]}}`)
	if err != nil || rec.DetailErr == nil || rec.Activity.ID != "5" {
		t.Errorf("a failed detail: %+v, %v", rec, err)
	}
	rec, err = get(activity.KindRoute, `{"id":3329485690369457990,"type":2}`,
		`[{"type":"latlng","data":[[1,2],[3,4]]},{"type":"distance","data":[0,9]}]`)
	if err != nil || rec.Activity.ID != "3329485690369457990" ||
		rec.Set.Longitudes()[1] != 4 || rec.Set.Gait() != units.OnFoot {
		t.Errorf("a route: %+v, %v", rec, err)
	}
}

// BenchmarkColdRecording fetches, decodes and checks a day's samples over loopback.
func BenchmarkColdRecording(b *testing.B) {
	server := stravatest.New(b)
	id, client := server.AddRecording(demo.Ride(86_400)), server.Client()
	b.ReportAllocs()
	for b.Loop() {
		src := source.New(source.Options{Strava: client})
		if _, err := src.Recording(b.Context(), activity.KindActivity, id); err != nil {
			b.Fatal(err)
		}
	}
}
