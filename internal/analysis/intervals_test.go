package analysis

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

func newRecording(t interface{ Fatal(...any) }, gait units.Gait, cols columns) *activity.Recording {
	return &activity.Recording{Activity: &activity.Activity{}, Set: newSet(t, gait, cols)}
}

// wandering multiplies a column by AR(1) noise of the given relative SD.
func wandering(col []float64, seed uint64, phi, sd float64) []float64 {
	random, noise := rand.New(rand.NewPCG(seed, 1)), 0.0
	col = slices.Clone(col)
	for i := range col {
		noise = phi*noise + math.Sqrt(1-phi*phi)*random.NormFloat64()
		col[i] = max(0, col[i]*(1+sd*noise))
	}
	return col
}

// effort returns a recording whose power, or whose speed on foot, is the column.
func effort(t *testing.T, gait units.Gait, col []float64) *activity.Recording {
	if gait == units.OnFoot {
		return newRecording(t, gait, columns{streams.Distance: summed(col)})
	}
	return newRecording(t, gait, columns{streams.Power: col})
}

func TestIntervalsInGeneratedWorkouts(t *testing.T) {
	times := func(n int, pairs ...float64) []float64 { return slices.Repeat(pairs, n) }
	for name, c := range map[string]struct {
		gait units.Gait
		main []float64 // level and seconds; whatever is above the warm-up is work
	}{
		"6 × 3 min":        {units.Cycling, times(6, 312, 180, 120, 120)},
		"2 × 20 min":       {units.Cycling, times(2, 260, 1200, 130, 300)},
		"3 × 10 min tempo": {units.Cycling, times(3, 210, 600, 140, 240)},
		"3 sets of 30/30":  {units.Cycling, times(3, append(times(8, 360, 30, 120, 30), 120, 300)...)},
		"tabata":           {units.Cycling, times(8, 420, 20, 60, 10)},
		"sprints":          {units.Cycling, times(5, 800, 12, 130, 228)},
		"pyramid": {units.Cycling, []float64{
			320, 60, 120, 120, 310, 120, 120, 120, 300, 180, 120, 120, 290, 240, 120, 120,
			300, 180, 120, 120, 310, 120, 120, 120, 320, 60,
		}},
		"two kinds":                           {units.Cycling, slices.Concat(times(3, 250, 480, 130, 180), times(5, 400, 45, 110, 90))},
		"3 × 15 min tempo, close to the rest": {units.Cycling, times(3, 185, 900, 150, 600)},
		"one block":                           {units.Cycling, []float64{215, 1200}},
		"one hard 4 min":                      {units.Cycling, []float64{320, 240}},
		"six unlike blocks": {units.Cycling, []float64{
			250, 400, 140, 900, 230, 1100, 145, 500, 270, 260, 140, 1500,
			240, 700, 150, 420, 225, 1500, 140, 800, 260, 330,
		}},
		"a tempo run":       {units.OnFoot, []float64{3.6, 1500}},
		"8 × 400 m":         {units.OnFoot, times(8, 5, 80, 2.2, 90)},
		"standing rests":    {units.OnFoot, times(5, 4.4, 227, 0, 90)},
		"fartlek":           {units.OnFoot, times(10, 4.1, 60, 3, 60)},
		"3 × 2 km, jogging": {units.OnFoot, times(3, 4, 500, 2.6, 120)},
	} {
		easy, sd := 150.0, 0.1
		if c.gait == units.OnFoot {
			easy, sd = 3, 0.04
		}
		plan := slices.Concat([]float64{easy, 900}, c.main, []float64{easy * 0.9, 600})
		var want []streams.Span
		for i, at := 0, 0; i < len(plan); i, at = i+2, at+int(plan[i+1]) {
			if plan[i] > easy {
				want = append(want, streams.Span{First: at, Last: at + int(plan[i+1])})
			}
		}
		const runs = 10
		right := 0
		for seed := range uint64(runs) {
			rec := effort(t, c.gait, wandering(held(plan...), seed, 0.8, sd))
			if slices.EqualFunc(Intervals(rec, rec.Set.All(), nil).Reps(), want, func(r Rep, sp streams.Span) bool {
				off := max(math.Abs(float64(r.Span.First-sp.First)), math.Abs(float64(r.Span.Last-sp.Last)))
				return off <= max(4, 0.05*float64(sp.Len()))
			}) {
				right++
			}
		}
		t.Logf("%s: %d of %d", name, right, runs)
		if right < runs-1 {
			t.Errorf("%s: every rep is right in only %d of %d runs", name, right, runs)
		}
	}
}

func TestNoIntervalsInWanderOrTraffic(t *testing.T) {
	const runs = 40
	var repeats, blocks int
	for seed := range uint64(runs) {
		random := rand.New(rand.NewPCG(seed, 2))
		var town []float64
		for range 15 {
			town = append(town, 3.2, 30+math.Floor(240*random.ExpFloat64()), 0, 10+math.Floor(40*random.Float64()))
		}
		for _, rec := range []*activity.Recording{
			effort(t, units.Cycling, wandering(held(190, 3600), seed, 0.98, 0.35)),
			effort(t, units.OnFoot, wandering(held(3, 3600), seed, 0.99, 0.08)),
			effort(t, units.OnFoot, wandering(held(town...), seed, 0.9, 0.05)),
		} {
			reps := Intervals(rec, rec.Set.All(), nil).Reps()
			if slices.ContainsFunc(reps, func(r Rep) bool { return r.Evidence != Sustained }) {
				repeats++
			} else if len(reps) > 0 {
				blocks++
			}
		}
	}
	t.Logf("of %d: repeats in %d, a block in %d", 3*runs, repeats, blocks)
	if repeats > 3*runs/40 || blocks > 3*runs/20 {
		t.Error("over 2.5% of the recordings without intervals are given repeats, or over 5% a block")
	}
}

func TestGroupFigures(t *testing.T) {
	plan := slices.Concat([]float64{150, 600},
		slices.Repeat([]float64{300, 180, 100, 120}, 5), []float64{288, 180, 150, 600})
	heart := slices.Concat([]float64{120, 600},
		slices.Repeat([]float64{170, 180, 130, 120}, 5), []float64{175, 180, 120, 600})
	rec := newRecording(t, units.Cycling, columns{streams.Power: held(plan...), streams.HeartRate: held(heart...)})
	groups := Intervals(rec, rec.Set.All(), nil).Groups
	if len(groups) != 1 || len(groups[0].Reps) != 6 {
		t.Fatalf("groups = %+v, want one of six", groups)
	}
	g := groups[0]
	near(t, "seconds", g.Reps[2].Elapsed, 180, 0)
	near(t, "rest", g.Rest, 120, 0)
	near(t, "level", g.Reps[5].Level, 288, 1e-9)
	near(t, "recovery", g.Reps[0].Recovery, 40, 0)
	near(t, "recovery in a minute after the last", g.Reps[5].MinuteRecovery, 55, 0)
	near(t, "rest after the last", g.Reps[5].Rest, math.NaN(), 0)
}

func TestLapsAsIntervals(t *testing.T) {
	cutAt := func(bounds ...int) (laps []streams.Span) {
		for i := 1; i < len(bounds); i++ {
			laps = append(laps, streams.Span{First: bounds[i-1], Last: bounds[i]})
		}
		return laps
	}
	twoEfforts := held(120, 600, 165, 300, 130, 200, 168, 300, 125, 500)
	heartOnly := newRecording(t, units.Cycling, columns{streams.HeartRate: twoEfforts})
	marked := cutAt(0, 600, 900, 1100, 1400, 1900)
	if s := Intervals(heartOnly, heartOnly.Set.All(), marked); len(s.Reps()) != 2 || s.Output.Key != streams.HeartRate {
		t.Errorf("marked laps without power: %+v", s)
	}
	even := cutAt(0, 300, 600, 900, 1200, 1500, 1800, 1900)
	for name, laps := range map[string][]streams.Span{"no laps": nil, "automatic laps": even} {
		if s := Intervals(heartOnly, heartOnly.Set.All(), laps); s.Reason != NoPower {
			t.Errorf("%s without power: %+v", name, s)
		}
	}
}
