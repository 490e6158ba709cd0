package logbook

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/profile"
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
		for k, v := range map[streams.Key]float64{
			streams.Distance: speed * float64(i), streams.Power: watts, streams.HeartRate: bpm,
		} {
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
	return Entry{Activity: a, Date: a.Start, Digest: Decode(Encode(&activity.Recording{Activity: a, Set: set}))}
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
	near(t, "best 20 min", stored.Value, best.Value, 0.006)
	near(t, "its start", stored.Start, best.Start, 0)
	if len(data) > 800 {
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
	book := bookOf(t, entries, profile.Values{profile.FTP: 250, profile.MaxHR: 190})
	methods := []figure.Method{
		figure.ByPower, figure.ByListedPower, figure.ByHeartRate, figure.ByDuration, figure.ByDuration,
		figure.ByMeanHeartRate, figure.Unmeasured,
	}
	for i, want := range []float64{100, 25, 100, 50, 25, 100, 0} {
		load := book.Load(&entries[i])
		near(t, "load "+strconv.Itoa(i), some(load.V).Or(0), want, 0.01)
		if load.Method != methods[i] {
			t.Errorf("load %d is by method %d, want %d", i, load.Method, methods[i])
		}
	}
}

// shelf is a source of entries, with their digests.
type shelf []Entry

func (s shelf) List(_ context.Context, filter activity.Filter) (list activity.Listing, _ error) {
	for _, e := range s {
		if filter.Matches(e.Activity) {
			list.Activities = append(list.Activities, e.Activity)
		}
	}
	return list, nil
}

func (s shelf) Digests(context.Context, []*activity.Activity, []*activity.Activity) (map[string][]byte, string, error) {
	digests := map[string][]byte{}
	for _, e := range s {
		if e.Digest != nil {
			c := coder{data: []byte(DigestVersion + ":")}
			e.Digest.code(&c)
			digests[e.ID] = c.data
		}
	}
	return digests, "", nil
}

func bookOf(t *testing.T, entries []Entry, settings profile.Values) *Book {
	athlete := profile.Athlete{Settings: settings}
	return Open(t.Context(), Options{Source: shelf(entries), Digests: shelf(entries), Athlete: athlete})
}

func TestOneSpikeIsNoMaximum(t *testing.T) {
	var entries []Entry
	for i, bpm := range []float64{170, 219, 186, 150, 181, 160} {
		a := &activity.Activity{Sport: "Run", Start: monday.AddDate(0, 0, -i)}
		a.Thresholds.FTP = some(380)
		a.MaxHeartRate = some(bpm)
		entries = append(entries, Entry{Activity: a})
	}
	p := bookOf(t, entries, profile.Values{}).Profile(&activity.Activity{Sport: "Ride", Start: monday})
	most := p.Get(profile.MaxHR)
	if most.Value != 186 || most.Method != profile.ByListedMaxima || p.Get(profile.FTP).Known() {
		t.Errorf("max HR = %+v and FTP = %+v, want 186 by a percentile, and no FTP from runs", most, p.Get(profile.FTP))
	}
}

// Whatever days are asked for, each has the load, fitness and fatigue that it has among all days.
func TestADayDoesNotDependOnThePeriod(t *testing.T) {
	for seed := range uint64(6) {
		rng := rand.New(rand.NewPCG(seed, 12))
		var entries []Entry
		for ago := 0; ago < 1200; ago += 1 + rng.IntN(16) {
			sport := []activity.Sport{"Ride", "Run", "Yoga"}[rng.IntN(3)]
			watts, bpm := float64(rng.IntN(2)*(120+rng.IntN(200))), float64(rng.IntN(2)*(120+rng.IntN(75)))
			e := steady(t, sport, ago, 1250+rng.IntN(300), 2.5+2*rng.Float64(), watts, bpm)
			if rng.IntN(6) == 0 {
				e.Thresholds.FTP = some(float64(150 + rng.IntN(150)))
			}
			entries = append(entries, e)
		}
		all, err := bookOf(t, entries, profile.Values{}).Report(monday.AddDate(0, 0, -1200), monday, "")
		if err != nil || all.Methods[figure.ByPower] == 0 ||
			all.Methods[figure.ByHeartRate] == 0 || all.Methods[figure.ByDuration] == 0 {
			t.Fatalf("seed %d: methods %v, %v", seed, all.Methods, err)
		}
		for range 15 {
			first := rng.IntN(1100)
			last := first + rng.IntN(100)
			part, _ := bookOf(t, entries, profile.Values{}).Report(all.Days[first].Date, all.Days[last].Date, "")
			for i, got := range part.Days {
				want := all.Days[first+i]
				if got.Load != want.Load || math.Abs(got.Fitness-want.Fitness) > 1e-6 ||
					math.Abs(got.Form()-want.Form()) > 1e-6 {
					t.Fatalf("seed %d, days %d to %d: %+v, and among all days %+v", seed, first, last, got, want)
				}
			}
		}
	}
}

func TestReport(t *testing.T) {
	entries := []Entry{
		steady(t, "Ride", 0, 3600, 8, 250, 0), steady(t, "GravelRide", 1, 3600, 7, 250, 0),
		steady(t, "Run", 3, 1800, 3, 0, 0), steady(t, "Ride", 30, 3600, 8, 250, 0),
	}
	r, _ := bookOf(t, entries, profile.Values{profile.FTP: 250}).Report(monday.AddDate(0, 0, -7), monday, "")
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
	if len(races) != 3 || units.Duration(races[1].Seconds) != "41:42" ||
		races[1].Fast >= races[1].Seconds || races[1].Slow <= races[1].Seconds {
		t.Errorf("races = %+v, want 10 km in 41:42 within its range, and no marathon", races)
	}
}

func TestLikeliestRecordsComeFirst(t *testing.T) {
	var listed []*activity.Activity
	for i := range 50 {
		listed = append(listed, &activity.Activity{
			ID: strconv.Itoa(i), Sport: "Run", Start: monday.AddDate(0, 0, -i),
			Figures: activity.Figures{Distance: some(8000), AverageSpeed: some(3)},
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
	still := &activity.Activity{Figures: activity.Figures{MovingTime: some(0), ElapsedTime: some(1800)}}
	near(t, "hours", Hours(still), 0.5, 0)
}

func TestEffortsWithRestsGiveNoCriticalSpeed(t *testing.T) {
	swim := &activity.Activity{}
	records := []Record{
		{Seconds: 232, Distance: 200, Activity: swim},
		{Seconds: 466, Distance: 400, Activity: swim},
		{Seconds: 1485, Distance: 1000, Activity: swim},
	}
	if c := criticalSpeed(records); c.Doubt != Fitted {
		t.Errorf("without an average to hold them against: %+v", c)
	}
	swim.AverageSpeed = activity.Some(100.0 / 115)
	if c := criticalSpeed(records); c.Doubt != Implausible {
		t.Errorf("1 km at 2:29 in a swim at 1:55 per 100 m: %+v", c)
	}
}

func TestTransitionsHoldNoRecords(t *testing.T) {
	if all := RecordsOf([]Entry{{Activity: &activity.Activity{Sport: "Transition"}}}); len(all) != 0 {
		t.Errorf("records = %+v", all)
	}
}
