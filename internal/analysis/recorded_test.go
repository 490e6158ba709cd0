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
			if session.NP == 0 || strings.Contains(name, "osynce") { // that device counted its own spikes
				continue
			}
			s := recorded(t, "files/"+name)[i].Set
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
			sp := streams.Span{First: s.Search(streams.Distance, 1000*float64(i)), Last: s.Search(streams.Distance, 1000*float64(i+1))}
			worstSplit = max(worstSplit, math.Abs(change(split.Adjusted/split.Speed, GradeAdjustedSpeed(s, sp)/s.Mean(streams.Speed, sp).Value)))
		}
		for _, best := range strava.Best {
			e, _ := BestTime(s, s.All(), best.Distance)
			worstBest = max(worstBest, math.Abs(e.Seconds-best.Seconds))
		}
		t.Logf("%s: grade adjustment within %.1f%% in %d km, %d best efforts within %.1f s", name, worstSplit, len(strava.Splits)-1, len(strava.Best), worstBest)
		if !(worstSplit < 3) || !(worstBest < 4) || len(strava.Best) == 0 {
			t.Errorf("%s is too far from Strava", name)
		}
	}
}

func repsOf(session Session) (reps []Rep) {
	for _, g := range session.Groups {
		reps = append(reps, g.Reps...)
	}
	return reps
}

// workouts are the recordings whose laps mark intervals, with the work laps
// (model-labelled from the laps' figures), those of them that the data alone
// does not show, and the efforts found that have no lap.
var workouts = map[string]struct {
	work, missed []int
	unmarked     int
}{
	"files/run-intervals-5x3min-power-fr965.fit": {work: []int{3, 5, 7, 9, 11}},
	"files/run-track-intervals-fr25.fit":         {work: []int{2, 4, 6, 8, 11, 13}, unmarked: 1},
	"files/ride-indoor-power-edge800.fit":        {work: []int{2, 4}},
	"files/ride-power-laps-edge810-vector.fit":   {work: []int{5, 7}, missed: []int{5, 7}},
	"files/swim-pool-fr935.fit":                  {work: []int{3, 5, 7, 9, 11, 13, 15, 17, 19, 21}},
	"api/ride-intervals-privacy-trimmed":         {work: []int{2, 4, 6}},
	"api/run-hill-repeats":                       {work: []int{3, 5, 7, 9, 11, 13, 15, 17}, unmarked: 4},
}

func TestIntervalsAgainstHiddenLaps(t *testing.T) {
	var offs []float64
	for name, want := range workouts {
		rec := recorded(t, name)[0]
		clock := rec.Set.Values(streams.Time)
		parts, _ := laps.Recorded(rec)
		var spans []streams.Span
		for _, part := range parts {
			spans = append(spans, part.Span)
		}
		hidden, shown := repsOf(Intervals(rec, rec.Set.All(), nil)), repsOf(Intervals(rec, rec.Set.All(), spans))
		for _, part := range parts {
			if !slices.Contains(want.work, part.Number) {
				continue
			}
			// A match shares more than half of the time that either covers.
			lap := part.Span
			i := slices.IndexFunc(hidden, func(r Rep) bool {
				both := r.Span.Intersect(lap)
				return 2*(clock[both.Last]-clock[both.First]) > clock[max(lap.Last, r.Span.Last)]-clock[min(lap.First, r.Span.First)]
			})
			if (i < 0) != slices.Contains(want.missed, part.Number) {
				t.Errorf("%s, lap %d: found without laps = %v", name, part.Number, i >= 0)
			} else if i >= 0 {
				start, end := clock[hidden[i].Span.First]-clock[lap.First], clock[hidden[i].Span.Last]-clock[lap.Last]
				if offs = append(offs, math.Abs(start), math.Abs(end)); max(math.Abs(start), math.Abs(end)) > 10 {
					t.Logf("%s, lap %d: start %+.0f s, end %+.0f s", name, part.Number, start, end)
				}
			}
			if !slices.ContainsFunc(shown, func(r Rep) bool { return r.Lap && r.Span == lap }) {
				t.Errorf("%s: lap %d is not taken as an effort", name, part.Number)
			}
		}
		if n := len(want.work) - len(want.missed) + want.unmarked; len(hidden) != n {
			t.Errorf("%s: %d efforts without laps, want %d", name, len(hidden), n)
		}
	}
	t.Logf("%d laps matched; their ends are %.0f s off at the median", len(offs)/2, stats.Median(offs))
	if stats.Median(offs) > 3 {
		t.Error("the ends are too far from the laps'")
	}
}

func TestNoIntervalsInOrdinaryActivities(t *testing.T) {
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
			// That ride does hold eight surges, one every 100 s or so.
			if n := len(repsOf(session)); n > 0 && (n != 8 || !strings.Contains(name, "wahoo")) {
				t.Errorf("%s: %d efforts", name, n)
			}
		}
	}
	if t.Logf("%d recordings checked", checked); checked < 20 {
		t.Error("too few recordings were checked")
	}
}
