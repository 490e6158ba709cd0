package training

import (
	"math"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

var (
	monday = time.Date(2026, time.June, 8, 0, 0, 0, 0, time.UTC)
	some   = activity.Some
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %v, want %v ± %v", what, got, want, tolerance)
	}
}

// steady returns an entry of one even effort, so many days before monday. A
// figure of 0 is not recorded.
func steady(t *testing.T, sport activity.Sport, daysAgo, seconds int, speed, watts, bpm float64) Entry {
	t.Helper()
	cols := map[streams.Key][]float64{}
	for i := range seconds + 1 {
		cols[streams.Time] = append(cols[streams.Time], float64(i))
		for k, v := range map[streams.Key]float64{streams.Distance: speed * float64(i), streams.Power: watts, streams.HeartRate: bpm} {
			if v > 0 || k == streams.Distance {
				cols[k] = append(cols[k], v)
			}
		}
	}
	set, err := streams.New(streams.Data{Columns: cols, Gait: sport.Gait()})
	if err != nil {
		t.Fatal(err)
	}
	a := &activity.Activity{ID: strconv.Itoa(daysAgo), Sport: sport, Start: monday.AddDate(0, 0, -daysAgo)}
	a.MovingTime, a.Distance = some(float64(seconds)), some(speed*float64(seconds))
	return Entry{a, a.Start, Decode(Encode(&activity.Recording{Activity: a, Set: set}))}
}

func TestFitness(t *testing.T) {
	days := fitnessOf(monday, slices.Repeat([]float64{100}, 42))
	near(t, "fitness", days[41].Fitness, 63.2, 0.05)
	near(t, "fatigue after a week", days[6].Fatigue, 63.2, 0.05)
	near(t, "form", days[41].Form(), 63.21-99.75, 0.01)
	if want := monday.AddDate(0, 0, 41); !days[41].Date.Equal(want) {
		t.Errorf("the last day is %v, want %v", days[41].Date, want)
	}
}

func TestDigestSurvivesStorage(t *testing.T) {
	rec := demo.Ride(7200)
	data := Encode(rec)
	d := Decode(data)
	np, _ := analysis.NormalizedPower(rec.Set, rec.Set.All())
	best, _ := analysis.BestMean(rec.Set, streams.Power, rec.Set.All(), 1200)
	stored := d.Power[slices.Index(Durations[:], 1200)]
	near(t, "NP", d.NP, np, 0.005)
	near(t, "best 20 min", float64(stored.Value), best.Value, 0.006)
	near(t, "its start", float64(stored.Start), best.Start, 0)
	if len(data) > 600 {
		t.Errorf("the digest takes %d bytes", len(data))
	}
	for n := range data {
		if Decode(data[:n]) != nil {
			t.Fatalf("the first %d bytes pass for a digest", n)
		}
	}
	if Decode(append([]byte("0"), data[1:]...)) != nil {
		t.Error("another version passes for this one")
	}
}

func TestLoadsByTheBestMethod(t *testing.T) {
	listed := func(e Entry, np, bpm float64) Entry {
		e.Digest, e.WeightedPower, e.AverageHeartRate = nil, some(np), some(bpm)
		return e
	}
	estimated := listed(steady(t, "Ride", 5, 3600, 8, 0, 0), 250, 171)
	estimated.EstimatedPower = true
	entries := []Entry{
		steady(t, "Ride", 0, 3600, 8, 250, 140),
		listed(steady(t, "VirtualRide", 1, 3600, 8, 0, 0), 125, 0),
		steady(t, "Run", 2, 3600, 3, 330, 171), // running power is not held against FTP
		steady(t, "TrailRun", 3, 1800, 3, 0, 0),
		steady(t, "Yoga", 4, 1800, 0, 0, 0),
		estimated,
		{Activity: &activity.Activity{Sport: "Workout"}},
	}
	p := analysis.Profile{}.With(activity.Thresholds{FTP: some(250), MaxHR: some(190)}, analysis.FromAthlete)
	loads, methods := scaleOf(entries, p).loads(entries)
	if want := []Method{ByPower, ByListedPower, ByHeartRate, ByDuration, ByDuration, ByMeanHeartRate, Unmeasured}; !slices.Equal(methods, want) {
		t.Errorf("methods = %v, want %v", methods, want)
	}
	for i, want := range []float64{100, 25, 100, 50, 25, 100, 0} {
		near(t, "load "+strconv.Itoa(i), loads[i], want, 0.01)
	}
	loads, _ = scaleOf(entries, p.With(activity.Thresholds{FTP: some(500)}, analysis.FromArgument)).loads(entries)
	near(t, "at twice the FTP", loads[0], 25, 0.01)
}

func TestScaleFromTheActivities(t *testing.T) {
	var entries []Entry
	for _, bpm := range []float64{170, 219, 186, 150, 181, 160} {
		entries = append(entries, Entry{Activity: &activity.Activity{Sport: "Run", Figures: activity.Figures{MaxHeartRate: some(bpm)}, Thresholds: activity.Thresholds{FTP: some(380)}}})
	}
	if sc := scaleOf(entries, analysis.Profile{}); sc.FTP.Known() || sc.Heart.Max != (analysis.Threshold{Value: 186, Origin: analysis.FromHistory}) {
		t.Errorf("scale = %+v, want no FTP and a maximum of 186", sc)
	}
}

func TestReport(t *testing.T) {
	entries := []Entry{steady(t, "Ride", 0, 3600, 8, 250, 0), steady(t, "GravelRide", 1, 3600, 7, 250, 0), steady(t, "Run", 3, 1800, 3, 0, 0), steady(t, "Ride", 30, 3600, 8, 250, 0)}
	r := NewReport(entries, analysis.Profile{}.With(activity.Thresholds{FTP: some(250)}, analysis.FromSetting), monday.AddDate(0, 0, -7), monday)
	decayed := func(load, days float64) float64 { return load * (1 - math.Exp(-1.0/42)) * math.Exp(-days/42) }
	fitness := decayed(100, 0) + decayed(100, 1) + decayed(25, 3) + decayed(100, 30)
	near(t, "fitness", r.Days[7].Fitness, fitness, 1e-6)
	near(t, "ramp", r.Ramp, fitness-decayed(100, 23), 1e-6)
	near(t, "guessed", r.Guessed, decayed(25, 3)/fitness, 1e-6)
	weeks := r.Blocks(Weekly)
	if len(weeks) != 2 || weeks[0].Partial || !weeks[1].Partial || r.History != 31 ||
		weeks[0].Of("Ride").Distance != 25200 || weeks[0].Total.Seconds != 5400 || weeks[1].Total.Count != 1 {
		t.Errorf("weeks = %+v, history %d", weeks, r.History)
	}
}

func TestRecords(t *testing.T) {
	treadmill, unread := steady(t, "Run", 2, 1300, 5, 0, 0), steady(t, "Run", 4, 1300, 5, 0, 0)
	treadmill.Trainer, unread.Digest = true, nil
	spiky := steady(t, "Ride", 6, 400, 9, 900, 0)
	spiky.Digest.Spiky = true
	all := RecordsOf([]Entry{
		steady(t, "Run", 1, 1500, 4, 0, 0), treadmill, steady(t, "Run", 3, 1000, 11, 0, 0) /* by car */, unread,
		steady(t, "Ride", 5, 400, 9, 300, 0), spiky, steady(t, "TrailRun", 200, 1200, 4.5, 0, 0),
	})
	runs, rides := all[0], all[1]
	fiveK := runs.Times[len(runs.Times)-1]
	if fiveK.Distance != 5000 || fiveK.Activity.ID != "200" || runs.Read != 4 || runs.Unread != 1 || runs.Indoor != 1 {
		t.Errorf("runs = %+v", runs)
	}
	near(t, "5 km", fiveK.Seconds, 5000/4.5, 0.01)
	near(t, "predicted from recent runs only", runs.Predictions[0].Seconds, 1250, 0.01)
	if rides.Power[0].Watts != 300 || rides.Spiky != 1 || rides.Critical.Doubt != TooFew {
		t.Errorf("rides = %+v", rides)
	}
}

func TestModels(t *testing.T) {
	cp := criticalPower([]Record{{Seconds: 5, Watts: 1000}, {Seconds: 200, Watts: 350}, {Seconds: 1000, Watts: 270}})
	near(t, "CP", cp.Level, 250, 1e-6)
	near(t, "W′", cp.Reserve, 20000, 1e-6)
	if c := criticalPower([]Record{{Seconds: 180, Watts: 201}, {Seconds: 1200, Watts: 200}}); c.Doubt != Implausible {
		t.Errorf("a steady ride gives %+v", c)
	}
	cs := criticalSpeed([]Record{{Seconds: 200, Distance: 1000}, {Seconds: 1200, Distance: 5000}})
	near(t, "CS", cs.Level, 4, 1e-9)
	near(t, "D′", cs.Reserve, 200, 1e-6)
	races := predict([]Record{{Seconds: 60, Distance: 400}, {Seconds: 1200, Distance: 5000}})
	if len(races) != 3 || units.Duration(races[1].Seconds) != "41:42" || races[1].Fast >= races[1].Seconds || races[1].Slow <= races[1].Seconds {
		t.Errorf("races = %+v, want 10 km in 41:42 within its range, and no marathon", races)
	}
}

func TestLikeliestRecordsComeFirst(t *testing.T) {
	var listed []*activity.Activity
	for i := range 50 {
		listed = append(listed, &activity.Activity{
			ID: strconv.Itoa(i), Sport: "Run", Start: monday.AddDate(0, 0, -i), Figures: activity.Figures{Distance: some(8000), AverageSpeed: some(3)},
		})
	}
	listed[40].AverageSpeed, listed[30].Distance, listed[0].Manual, listed[1].Trainer = some(4), some(30000), true, true
	wanted := ForRecords(listed)
	if len(wanted) != 48 || !slices.Contains(wanted[:2], listed[40]) || !slices.Contains(wanted[:2], listed[30]) {
		t.Errorf("%d wanted, first %s and %s", len(wanted), wanted[0].ID, wanted[1].ID)
	}
}

// BenchmarkDigest is an hour at 1 Hz that nothing has read before.
func BenchmarkDigest(b *testing.B) {
	for range b.N {
		b.StopTimer()
		rec := demo.Ride(3600)
		b.StartTimer()
		Encode(rec)
	}
}

// A gym session can have a moving time of zero, and counts as in a listing's totals.
func TestHoursFallBackToElapsedTime(t *testing.T) {
	near(t, "hours", Hours(&activity.Activity{Figures: activity.Figures{MovingTime: some(0), ElapsedTime: some(1800)}}), 0.5, 0)
}
