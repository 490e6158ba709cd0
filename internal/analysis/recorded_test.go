package analysis

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files/activityfile"
	"github.com/mcp-strava/mcp-strava/internal/stats"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
)

// recorded reads a device file, or a folder of Strava's replies, under data.
func recorded(t *testing.T, name string) []*activity.Recording {
	t.Helper()
	path := testenv.Shared(t, "data/"+name)
	if !strings.HasPrefix(name, "api/") {
		recs, err := activityfile.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		return recs
	}
	server := stravatest.New(t)
	id, client := server.AddFolder(path), server.Client()
	a, err := client.Activity(t.Context(), id)
	if err != nil {
		t.Fatal(err)
	}
	samples, err := client.Streams(t.Context(), activity.KindActivity, id)
	if err != nil {
		t.Fatal(err)
	}
	samples.Gait = a.Sport.Gait()
	set, err := streams.New(samples.Data)
	if err != nil {
		t.Fatal(err)
	}
	return []*activity.Recording{{Activity: a, Set: set}}
}

func TestNormalizedPowerAgainstDevices(t *testing.T) {
	var files map[string]struct {
		Sessions []struct {
			NP float64 `json:"normalized_power"`
		}
	}
	testenv.ReadJSON(t, testenv.Shared(t, "data/files/expected.json"), &files)
	checked := 0
	for name, file := range files {
		for i, session := range file.Sessions {
			if session.NP == 0 {
				continue
			}
			s := recorded(t, "files/"+name)[i].Set
			impossible := func(f streams.Fault) bool { return f.Kind == streams.Impossible }
			if slices.ContainsFunc(s.Faults(streams.Power), impossible) { // a device counts its own spikes
				t.Logf("%s has impossible readings", name)
				continue
			}
			np, _ := NormalizedPower(s, s.All())
			near(t, name, np, session.NP, 0.025*session.NP)
			t.Logf("%s: %.1f W, device %.0f W (%+.1f%%)", name, np, session.NP, change(session.NP, np))
			checked++
		}
	}
	if checked < 5 {
		t.Errorf("only %d sessions were checked", checked)
	}
}

func TestRunningAgainstStrava(t *testing.T) {
	for _, name := range []string{"api/run-hill-repeats", "api/run-smart-recording-pauses"} {
		var strava struct {
			Splits []struct {
				Distance float64
				Speed    float64 `json:"average_speed"`
				Adjusted float64 `json:"average_grade_adjusted_speed"`
			} `json:"splits_metric"`
			Best []struct {
				Distance float64
				Seconds  float64 `json:"elapsed_time"`
			} `json:"best_efforts"`
		}
		testenv.ReadJSON(t, testenv.Shared(t, "data/"+name+"/activity.json"), &strava)
		s := recorded(t, name)[0].Set
		var worstSplit, worstBest float64
		for i, split := range strava.Splits[:len(strava.Splits)-1] {
			start := 1000 * float64(i)
			sp := streams.Span{First: s.Search(streams.Distance, start), Last: s.Search(streams.Distance, start+1000)}
			hills := GradeAdjustedSpeed(s, sp) / s.Mean(streams.Speed, sp).Value
			worstSplit = max(worstSplit, math.Abs(change(split.Adjusted/split.Speed, hills)))
		}
		for _, best := range strava.Best {
			e, _ := BestTime(s, s.All(), best.Distance)
			worstBest = max(worstBest, math.Abs(e.Seconds-best.Seconds))
		}
		t.Logf("%s: grade adjustment within %.1f%% in %d km, %d best efforts within %.1f s",
			name, worstSplit, len(strava.Splits)-1, len(strava.Best), worstBest)
		if !(worstSplit < 3) || !(worstBest < 4) || len(strava.Best) == 0 {
			t.Errorf("%s is too far from Strava", name)
		}
	}
}

// workouts are the recordings whose laps mark intervals, with the work laps
// (model-labelled from the laps' figures).
var workouts = map[string][]int{
	"files/run-intervals-5x3min-power-fr965.fit": {3, 5, 7, 9, 11},
	"files/run-track-intervals-fr25.fit":         {2, 4, 6, 8, 11, 13},
	"files/ride-indoor-power-edge800.fit":        {2, 4},
	"files/ride-power-laps-edge810-vector.fit":   {5, 7},
	"files/swim-pool-fr935.fit":                  {3, 5, 7, 9, 11, 13, 15, 17, 19, 21},
	"api/ride-intervals-privacy-trimmed":         {2, 4, 6},
	"api/run-hill-repeats":                       {3, 5, 7, 9, 11, 13, 15, 17},
}

func TestIntervalsAgainstHiddenLaps(t *testing.T) {
	var offs []float64
	var marked, others int
	for name, work := range workouts {
		rec := recorded(t, name)[0]
		clock := rec.Set.Values(streams.Time)
		hidden, shown := Intervals(rec, rec.Set.All(), nil).Reps(), Read(rec, rec.Set.All()).Session.Reps()
		others += len(hidden)
		parts, _ := laps.Recorded(rec)
		for _, part := range parts {
			if !slices.Contains(work, part.Number) {
				continue
			}
			marked++
			lap := part.Span
			i := slices.IndexFunc(hidden, func(r Rep) bool { return matches(rec.Set, r.Span, lap) })
			if i >= 0 {
				found := hidden[i].Span
				offs = append(offs, math.Abs(clock[found.First]-clock[lap.First]))
				offs = append(offs, math.Abs(clock[found.Last]-clock[lap.Last]))
				others--
			}
			if !slices.ContainsFunc(shown, func(r Rep) bool { return r.Lap && r.Span == lap }) {
				t.Errorf("%s: lap %d is not taken as an effort", name, part.Number)
			}
		}
	}
	found := len(offs) / 2
	t.Logf("%d of %d laps found, and %d other efforts; the ends are %.0f s off at the median",
		found, marked, others, stats.Median(offs))
	if 10*found < 9*marked || 4*others > marked || stats.Median(offs) > 3 {
		t.Error("under 90% of the laps are found, or with too many others, or too far from their ends")
	}
}

// An ordinary activity may hold a sustained effort, such as a climb, but no set of repeats.
func TestNoRepeatsInOrdinaryActivities(t *testing.T) {
	var paths []string
	for _, folder := range []string{"data/api", "data/files"} {
		found, _ := filepath.Glob(filepath.Join(testenv.Shared(t, folder), "*-*"))
		paths = append(paths, found...)
	}
	checked := 0
	for _, path := range paths {
		name := filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
		if _, ok := workouts[name]; ok {
			continue
		}
		for _, rec := range recorded(t, name) {
			session := Intervals(rec, rec.Set.All(), nil)
			if session.Reason == Supported {
				checked++
			}
			if slices.ContainsFunc(session.Reps(), func(r Rep) bool { return r.Evidence != Sustained }) {
				t.Errorf("%s: repeats in %+v", name, session.Groups)
			}
		}
	}
	t.Logf("%d recordings checked", checked)
	if checked < 20 {
		t.Error("too few recordings were checked")
	}
}
