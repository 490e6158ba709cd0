package source_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/source/files"
	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
)

func march(day int) time.Time { return time.Date(2024, time.March, day, 9, 30, 0, 0, time.UTC) }

// bothSides returns an athlete whose ride 1 is in the export and on Strava, 2 in
// a loose file and on Strava, "offline" only in a file, and 4 only on Strava.
// The files' rides have 601 samples, and Strava's 100.
func bothSides(t *testing.T) (*stravatest.Server, *source.Source) {
	server := stravatest.New(t)
	for id, day := range map[string]int{"1": 1, "2": 2, "4": 4} {
		server.AddRecording(&activity.Recording{Set: demo.Ride(100).Set, Activity: &activity.Activity{
			ID: id, Name: "Strava " + id, Sport: activity.Ride, Start: march(day),
			Figures: activity.Figures{ElapsedTime: activity.Some(600)},
		}})
	}
	archive := files.New(files.Options{Path: filetest.Files{
		"activities.csv":   []byte("Activity ID,Activity Date,Activity Name,Filename\n1,2024-03-01 09:30:00,Exported,activities/9.fit\n"),
		"activities/9.fit": filetest.Ride(t, march(1), 600),
		"loose.fit":        filetest.Ride(t, march(2).Add(3*time.Second), 600),
		"offline.fit":      filetest.Ride(t, march(3), 600),
	}.Write(t, t.TempDir())})
	t.Cleanup(archive.Close)
	return server, source.New(source.Options{Strava: server.Client(), Files: []source.Backend{archive}})
}

func mergedList(t *testing.T, src *source.Source, f activity.Filter, want ...string) activity.Listing {
	t.Helper()
	list, err := src.List(t.Context(), f)
	var got []string
	for _, a := range list.Activities {
		got = append(got, a.Name)
	}
	if err != nil || !slices.Equal(got, want) {
		t.Fatalf("listed %q (%v), want %q", got, err, want)
	}
	return list
}

func TestFilesAndStravaAreMerged(t *testing.T) {
	server, src := bothSides(t)
	list := mergedList(t, src, activity.Filter{}, "Strava 4", "offline", "Strava 2", "Strava 1")
	if !list.KnownUntil.IsZero() || !mergedList(t, src, activity.Filter{Limit: 2}, "Strava 4", "offline").More {
		t.Errorf("got %+v", list)
	}
	for _, c := range []struct {
		id, name          string
		samples, requests int
	}{
		{"1", "Exported", 601, 0}, {"2", "Strava 2", 601, 0},
		{list.Activities[1].ID, "offline", 601, 0}, {activity.Latest, "Strava 4", 100, 1},
	} {
		rec, err := src.Recording(t.Context(), activity.KindActivity, c.id)
		if err != nil {
			t.Fatal(err)
		}
		requests := server.Count("GET /activities/{id}/streams")
		if rec.Activity.Name != c.name || rec.Set.Len() != c.samples || requests != c.requests {
			t.Errorf("%s is %q with %d samples after %d requests for streams, want %+v",
				c.id, rec.Activity.Name, rec.Set.Len(), requests, c)
		}
	}
}

func TestFilesStandInForStrava(t *testing.T) {
	server, src := bothSides(t)
	server.Reply("GET /athlete/activities", http.StatusServiceUnavailable, "")
	server.Reply("GET /activities/{id}", http.StatusServiceUnavailable, "")
	list := mergedList(t, src, activity.Filter{}, "offline", "loose", "Exported")
	if !strings.Contains(list.Incomplete, "Only your files") {
		t.Errorf("the list does not say that it is partial: %+v", list)
	}
	if a, err := src.Activity(t.Context(), "1"); err != nil || len(a.Warnings) != 1 {
		t.Errorf("got %+v, %v", a, err)
	}
	if a, err := src.Activity(t.Context(), activity.Latest); err == nil {
		t.Errorf("latest is %q, although Strava has a newer one", a.Name)
	}
}

func TestSeveralArchivesListEachOutingOnce(t *testing.T) {
	folder := func(content filetest.Files) source.Backend {
		archive := files.New(files.Options{Path: content.Write(t, t.TempDir())})
		t.Cleanup(archive.Close)
		return archive
	}
	src := source.New(source.Options{Files: []source.Backend{
		folder(filetest.Files{"a1.fit": filetest.Ride(t, march(1), 600), "a2.fit": filetest.Ride(t, march(2), 600)}),
		folder(filetest.Files{
			"b2.fit": filetest.Ride(t, march(2).Add(time.Second), 600),
			"b3.fit": filetest.Ride(t, march(3), 600),
		}),
	}})
	list := mergedList(t, src, activity.Filter{}, "b3", "a2", "a1")
	latest, err := src.Recording(t.Context(), activity.KindActivity, activity.Latest)
	if err != nil || latest.Activity.Name != "b3" || latest.Activity.Origin != activity.FromFiles ||
		list.KnownUntil.Day() != 3 {
		t.Errorf("the latest is %+v (%v), and the data ends on %v", latest, err, list.KnownUntil)
	}
}

func TestAChangedFileIsNotServedFromTheCache(t *testing.T) {
	table := []byte("Activity ID,Activity Date,Filename\n1,2024-03-01 09:30:00,a.fit\n")
	dir := t.TempDir()
	archive := files.New(files.Options{Path: dir})
	defer archive.Close()
	src := source.New(source.Options{Files: []source.Backend{archive}})
	for _, seconds := range []int{10, 20} {
		filetest.Files{"activities.csv": table, "a.fit": filetest.Ride(t, march(1), seconds)}.Write(t, dir)
		first, err := src.Recording(t.Context(), activity.KindActivity, "1")
		if err != nil || first.Set.Len() != seconds+1 {
			t.Fatalf("got %+v, %v; want %d samples", first, err, seconds+1)
		}
		if again, _ := src.Recording(t.Context(), activity.KindActivity, "1"); again != first {
			t.Error("the file was read twice")
		}
	}
}
