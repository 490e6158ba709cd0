package tools_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/source/files"
	"github.com/mcp-strava/mcp-strava/internal/store"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/tools"
	"github.com/mcp-strava/mcp-strava/units"
)

// historyHost connects to a source together with its history.
func historyHost(tb testing.TB, opts source.Options, env tools.Env) *hosttest.Host {
	src, st := source.New(opts), store.New(tb.TempDir())
	tb.Cleanup(func() { _ = st.Close() })
	env.Source, env.History = src, src.History(st)
	return hosttest.Connect(tb, env)
}

func historyFiles(tb testing.TB, path string) source.Options {
	archive := files.New(files.Options{
		Path: path, Location: time.UTC, Digest: logbook.Encode, DigestVersion: logbook.DigestVersion,
	})
	tb.Cleanup(archive.Close)
	return source.Options{Files: []source.Backend{archive}}
}

// historyFolder writes an hour of running or riding for each of the days before end.
func historyFolder(tb testing.TB, days int, end time.Time) string {
	dir := tb.TempDir()
	for day := range days {
		start, sport, step := end.AddDate(0, 0, -1-day), "running", 0.0008
		if day%2 == 1 {
			sport, step = "cycling", 0.0022
		}
		var gpx strings.Builder
		fmt.Fprintf(&gpx, `<gpx><trk><name>Day %d</name><type>%s</type><trkseg>`, day, sport)
		for i := range 121 {
			fmt.Fprintf(&gpx, `<trkpt lat="%.5f" lon="1"><time>%s</time><extensions><power>%d</power>`+
				`<TrackPointExtension><hr>%d</hr></TrackPointExtension></extensions></trkpt>`,
				step*float64(i), start.Add(time.Duration(30*i)*time.Second).Format(time.RFC3339), 200+day%50, 110+i*2/3)
		}
		gpx.WriteString(`</trkseg></trk></gpx>`)
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(day, ".gpx")), []byte(gpx.String()), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	return dir
}

func TestAnalysisGolden(t *testing.T) {
	metric := historyHost(t, source.Options{Demo: hosttest.Demo}, tools.Env{})
	for name, c := range map[string]struct {
		tool string
		args hosttest.Args
	}{
		"analyze_ride":    {"analyze_activity", hosttest.Args{"id": demo.LongRide}},
		"analyze_no_laps": {"analyze_activity", hosttest.Args{"id": demo.RunNoLaps}},
		"analyze_small":   {"analyze_activity", hosttest.Args{"id": demo.TrackSession, "max_tokens": 1000}},
		"training":        {"get_training", hosttest.Args{}},
		"training_week":   {"get_training", hosttest.Args{"after": "last week", "before": "last week", "sport": "run"}},
		"records":         {"get_records", hosttest.Args{}},
		"records_ride":    {"get_records", hosttest.Args{"sport": "ride", "after": "30d"}},
	} {
		testenv.Golden(t, name, metric.Text(c.tool, c.args))
	}
	imperial := hosttest.Connect(t, tools.Env{Units: units.Imperial})
	testenv.Golden(t, "analyze_imperial", imperial.Text("analyze_activity", hosttest.Args{
		"id": demo.LongRide, "aspects": "climbs,pacing", "to": "100km",
	}))
}

func TestAnalysisNamesItsThresholds(t *testing.T) {
	args := hosttest.Args{"id": demo.LongRide, "aspects": "load,zones"}
	hosttest.Contains(t, hosttest.Connect(t, tools.Env{}).Text("analyze_activity", args), "FTP 260 W (athlete profile)")
	h := hosttest.Connect(t, tools.Env{Thresholds: activity.Thresholds{FTP: activity.Some(280)}})
	hosttest.Contains(t, h.Text("analyze_activity", args), "FTP 280 W (setting)")
	args["ftp"], args["max_hr"] = "300", 200
	hosttest.Contains(t, h.Text("analyze_activity", args),
		"FTP 300 W (argument)", "Z2|166–225|", "from max HR 200 bpm (argument)", "Z5|180+|")
	args["ftp"] = 3000
	hosttest.Contains(t, h.Error("analyze_activity", args), "from 30 to 700 W", "Try: analyze_activity")
	hosttest.Contains(t, h.Error("get_training", hosttest.Args{"max_hr": 150, "threshold_hr": 160}),
		"must be below max_hr")
}

func TestAnalysisDeclines(t *testing.T) {
	strava, ride := stravatest.New(t), demo.Ride(3000)
	guessed := *ride.Activity
	guessed.EstimatedPower = true
	id := strava.AddRecording(&activity.Recording{Activity: &guessed, Set: ride.Set})
	h := historyHost(t, source.Options{Strava: strava.Client()}, tools.Env{})
	text := h.Text("analyze_activity", hosttest.Args{"id": id, "ftp": 250})
	hosttest.Contains(t, text,
		"No normalized power, IF or TSS, as the power is Strava's estimate",
		"No TRIMP, as no heart-rate threshold is known", "from the athlete's own zones")
	if strings.Contains(text, " W") || strings.Contains(text, "|W|") {
		t.Errorf("estimated power is shown:\n%s", text)
	}
	brief := hosttest.Args{"id": demo.LongRide, "from": "100", "to": "120"}
	hosttest.Contains(t, hosttest.Connect(t, tools.Env{}).Text("analyze_activity", brief),
		"No normalized power, IF or TSS, as this is too short", "it needs 20 min")
}

// At the least budget every reply fits, and every call that it prints works.
func TestAnalysisFitsAndLeadsOn(t *testing.T) {
	follow := func(h *hosttest.Host, tool string, args hosttest.Args) {
		for _, next := range hosttest.Suggestions(h.Call(tool, args).Text) {
			h.Text(next.Tool, next.Args)
		}
	}
	everything := func(t *testing.T, opts source.Options, ids ...string) {
		h := historyHost(t, opts, tools.Env{Budget: 1000, Notes: []string{demo.Label}})
		for _, id := range ids {
			for _, aspects := range []string{
				"", "intervals", "climbs", "zones", "best_efforts", "load,pacing,decoupling",
			} {
				follow(h, "analyze_activity", hosttest.Args{"id": id, "aspects": aspects, "ftp": 250, "max_hr": 190})
			}
		}
		for _, after := range []string{"", "all", "7d", "2024", "2100"} {
			for _, sport := range []string{"", "ride", "run", "curling"} {
				follow(h, "get_training", hosttest.Args{"after": after, "sport": sport})
				follow(h, "get_records", hosttest.Args{"after": after, "sport": sport})
			}
		}
	}
	t.Run("demo", func(t *testing.T) {
		everything(t, source.Options{Demo: hosttest.Demo}, demo.LongRide, demo.TrackSession)
	})
	t.Run("devices", func(t *testing.T) {
		opts := historyFiles(t, testenv.Shared(t, "data/files"))
		list, err := opts.Files[0].List(t.Context(), activity.Filter{})
		if err != nil || len(list.Activities) < 24 {
			t.Fatalf("%d activities, %v", len(list.Activities), err)
		}
		var ids []string
		for _, a := range list.Activities {
			ids = append(ids, a.ID)
		}
		everything(t, opts, ids...)
	})
}

func TestTrainingFromFiles(t *testing.T) {
	h := historyHost(t, historyFiles(t, historyFolder(t, 14, hosttest.Now.AddDate(0, 0, -28))), tools.Env{})
	// The rides of the last week are an hour each at 201, 203 and 205 W.
	week := hosttest.Args{"after": "2026-05-04", "sport": "ride", "ftp": 203}
	hosttest.Contains(t, h.Text("get_training", week),
		"3 activities · 3:00:00 moving · load 300", "3 by power", "later days are unknown", "starts from 0")
	week["ftp"] = 406
	hosttest.Contains(t, h.Text("get_training", week), "load 75")
	hosttest.Contains(t, h.Text("get_records", hosttest.Args{"sport": "ride"}),
		"7 activities, recordings searched: 7", "20min|213 W|", `"Day 13"`, "cannot all have been all-out")
}

func TestRecordsFromStravaSayWhatTheyCover(t *testing.T) {
	strava, ride := stravatest.New(t), demo.Ride(300)
	for i := range 35 {
		a := *ride.Activity
		a.ID, a.Start = fmt.Sprint(100+i), hosttest.Now.AddDate(0, 0, -1-i)
		strava.AddRecording(&activity.Recording{Activity: &a, Set: ride.Set})
	}
	h := historyHost(t, source.Options{Strava: strava.Client()}, tools.Env{})
	hosttest.Contains(t, h.Text("get_records", hosttest.Args{}),
		"35 activities, recordings searched: 30, ⚠️ not searched: 5", "call again")
	text := h.Text("get_records", hosttest.Args{})
	if strings.Contains(text, "⚠️") || !strings.Contains(text, "searched: 35") {
		t.Errorf("the second call is not complete:\n%s", text)
	}
}

func TestTrainingFromStravaIsProvisionalUntilAllIsRead(t *testing.T) {
	strava, ride := stravatest.New(t), demo.Ride(300)
	for i := range 35 {
		a := *ride.Activity
		a.ID, a.Start = fmt.Sprint(100+i), hosttest.Now.AddDate(0, 0, -1-3*i)
		strava.AddRecording(&activity.Recording{Activity: &a, Set: ride.Set})
	}
	h := historyHost(t, source.Options{Strava: strava.Client()}, tools.Env{})
	hosttest.Contains(t, h.Text("get_training", nil), "Provisional")
	if text := h.Text("get_training", nil); strings.Contains(text, "Provisional") {
		t.Errorf("the second call is not complete:\n%s", text)
	}
}

// BenchmarkHistory is whole calls, over HTTP, on an indexed folder of 2,000 activities.
func BenchmarkHistory(b *testing.B) {
	h := historyHost(b, historyFiles(b, historyFolder(b, 2000, hosttest.Now)), tools.Env{})
	hosttest.Contains(b, h.Text("get_records", hosttest.Args{}), "1,000 activities, recordings searched: 1,000")
	for _, tool := range []string{"get_training", "get_records"} {
		b.Run(tool, func(b *testing.B) {
			for b.Loop() {
				h.Text(tool, hosttest.Args{"after": "all", "ftp": 250})
			}
		})
	}
}
