package activityfile_test

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/source/files/activityfile"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/streams"
)

// recorded is a session or a lap as the device summed it up.
type recorded struct {
	Timer    float64 `json:"timer_s"`
	Distance float64 `json:"distance_m"`
	HR       float64 `json:"avg_hr"`
	Power    float64 `json:"avg_power"`
	NumLaps  int     `json:"num_laps"`
}

// misses are the figures that differ from the device's, with the value that the
// samples give.
var misses = map[string]float64{
	"multisport-long-triathlon-power-fenix5x.fit/1/heart rate": math.NaN(), // under 1% of its samples have a reading
	"multisport-triathlon-chained-fr920xt.fit/2/distance":      144,        // its records cover 2 m more than its total
	"multisport-triathlon-chained-fr920xt.fit/4/distance":      34.4,       // likewise
	"ride-power-spikes-osynce.fit/1/power":                     160,        // the device counts spikes of 21,733 W
	"ride-power-edge705.tcx/1/power":                           192,        // what its own points average
	"ride-power-edge705.tcx/1/heart rate":                      135,        // four long gaps are left out
}

// warned counts the warnings of the files that have faults.
var warned = map[string]int{
	"ride-power-spikes-osynce.fit":        1,
	"hike-20km-smart-recording-fr645.fit": 1, // its position jumps, as in the next
	"run-stops-strava.gpx":                1,
}

func open(t testing.TB, name string) []*activity.Recording {
	t.Helper()
	recordings, err := activityfile.Open(testenv.Shared(t, "data/files/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return recordings
}

// sumLaps returns the totals of a TCX file, which has only laps.
func sumLaps(laps []recorded) (sum recorded) {
	for _, lap := range laps {
		sum.Timer, sum.Distance = sum.Timer+lap.Timer, sum.Distance+lap.Distance
		sum.HR, sum.Power = sum.HR+lap.HR*lap.Timer, sum.Power+lap.Power*lap.Timer
	}
	sum.HR, sum.Power = sum.HR/sum.Timer, sum.Power/sum.Timer
	return sum
}

func TestSamplesAgreeWithTheDevices(t *testing.T) {
	dir := testenv.Shared(t, "data/files")
	var expected map[string]struct {
		Format         string
		Sessions, Laps []recorded
	}
	testenv.ReadJSON(t, filepath.Join(dir, "expected.json"), &expected)
	paths, _ := filepath.Glob(filepath.Join(dir, "*-*"))
	if len(paths) != 24 {
		t.Fatalf("found %d files, want 24", len(paths))
	}
	compared, missed := 0, 0
	for _, path := range paths {
		name := filepath.Base(path)
		recordings, want := open(t, name), expected[name]
		if want.Format == "tcx" {
			want.Sessions = []recorded{sumLaps(want.Laps)}
		}
		if len(recordings) != max(1, len(want.Sessions)) {
			t.Fatalf("%s has %d legs, want %d", name, len(recordings), len(want.Sessions))
		}
		laps := 0
		for i, rec := range recordings {
			a, s := rec.Activity, rec.Set
			laps += len(a.Laps)
			if len(s.Notes()) > 0 || len(a.Warnings) != warned[name] || a.Start.IsZero() {
				t.Errorf("%s: start %v, notes %q, warnings %q", name, a.Start, s.Notes(), a.Warnings)
			}
			if want.Sessions == nil {
				continue
			}
			check := func(figure string, got, device, tolerance float64) {
				key := fmt.Sprintf("%s/%d/%s", name, i+1, figure)
				if device == 0 {
					return
				}
				compared++
				known, isMiss := misses[key]
				switch {
				case isMiss && (math.Abs(got-known) <= 0.5 || math.IsNaN(got) && math.IsNaN(known)):
					missed++
				case isMiss || !(math.Abs(got-device) <= tolerance):
					t.Errorf("%s = %.1f, and the device says %.1f", key, got, device)
				}
			}
			w, totals := want.Sessions[i], s.Totals(s.All())
			check("distance", totals.Distance, w.Distance, 0.01*w.Distance)
			check("timer", totals.Recorded, w.Timer, 0.01*w.Timer)
			check("heart rate", s.Mean(streams.HeartRate, s.All()).Value, w.HR, 1)
			check("power", s.Mean(streams.Power, s.All()).Value, w.Power, 0.02*w.Power)
			if len(recordings) > 1 && len(a.Laps) != w.NumLaps {
				t.Errorf("%s: leg %d has %d laps, want %d", name, i+1, len(a.Laps), w.NumLaps)
			}
		}
		if laps != len(want.Laps) {
			t.Errorf("%s has %d laps, want %d", name, laps, len(want.Laps))
		}
	}
	t.Logf("%d of %d figures agree", compared-missed, compared)
}

func TestLapsCoverTheirOwnSamples(t *testing.T) {
	for _, name := range []string{"run-track-intervals-fr25.fit", "run-footpod-compressed-speed-fr70.fit",
		"swim-pool-fr935.fit",
		"ride-smart-recording-gaps-edge500.fit", "run-leading-whitespace-polar-v800.tcx"} {
		rec := open(t, name)[0]
		for i, lap := range rec.Activity.Laps {
			got, want := rec.Set.Totals(lap.Span).Distance, lap.Distance.Or(0)
			if math.Abs(got-want) > max(20, 0.01*want) {
				t.Errorf("%s: the samples of lap %d cover %.0f m, and the device says %.0f", name, i+1, got, want)
			}
		}
	}
}

func TestARestInThePoolHasNoPace(t *testing.T) {
	rest := open(t, "swim-pool-fr935.fit")[0].Activity.Laps[5]
	if rest.Distance.Or(1) != 0 || rest.MaxSpeed.Known() || rest.AverageCadence.Known() {
		t.Errorf("got %+v", rest)
	}
}

func TestPowerSpikesAreFlaggedAndLeftOut(t *testing.T) {
	rec := open(t, "ride-power-spikes-osynce.fit")[0]
	a, s := rec.Activity, rec.Set
	theSpike := func(f streams.Fault) bool { return f.Kind == streams.Impossible && f.Worst == 21733 }
	if !slices.ContainsFunc(s.Faults(streams.Power), theSpike) ||
		len(a.Warnings) != 1 || !strings.Contains(a.Warnings[0], "21,733 W") {
		t.Errorf("the spikes are not flagged: %q", a.Warnings)
	}
	// The device says 773 W, although its own maximum is 446 W.
	if np, _ := analysis.NormalizedPower(s, s.All()); np < 160 || np > 250 || a.WeightedPower.Known() {
		t.Errorf("normalized power is %.0f W, and the activity's %v", np, a.WeightedPower)
	}
}

// In the triathlon, the run's app reuses the number of a field of the ride's.
func TestRunningPowerFromAnApp(t *testing.T) {
	for name, leg := range map[string]int{
		"run-treadmill-pauses-fr945.fit": 0, "multisport-long-triathlon-power-fenix5x.fit": 4,
	} {
		s := open(t, name)[leg].Set
		if watts := s.Mean(streams.Power, s.All()).Value; !(watts > 150 && watts < 250) {
			t.Errorf("%s: mean power is %g W", name, watts)
		}
	}
}

func TestGPXDistanceAgreesWithTheApp(t *testing.T) {
	const stated = 2697.7 // in the file's own statistics
	if got := open(t, "hike-phone-opentracks.gpx")[0].Activity.Distance.Float(); !(math.Abs(got/stated-1) < 0.01) {
		t.Errorf("distance = %.0f m, want %.0f", got, stated)
	}
}

func BenchmarkOpen(b *testing.B) {
	for _, name := range []string{
		"ride-power-laps-edge810-vector.fit", "ride-power-strava.gpx.gz", "ride-power-edge705.tcx",
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				open(b, name)
			}
		})
	}
}
