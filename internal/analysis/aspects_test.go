package analysis

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

func TestDecoupling(t *testing.T) {
	drift := held(100, 600, 140, 1200, 147, 1200)
	for name, c := range map[string]struct {
		gait units.Gait
		cols columns
		want Reason
	}{
		"ride":       {units.Cycling, columns{streams.Power: held(200, 3000), streams.HeartRate: drift}, Supported},
		"run":        {units.OnFoot, columns{streams.Distance: summed(held(3, 3000)), streams.HeartRate: drift}, Supported},
		"short":      {units.Cycling, columns{streams.Power: held(200, 1700), streams.HeartRate: drift[:1701]}, TooShort},
		"uneven":     {units.Cycling, columns{streams.Power: held(slices.Repeat([]float64{300, 300, 50, 300}, 5)...), streams.HeartRate: drift}, Unsteady},
		"speed only": {units.Cycling, columns{streams.Distance: summed(held(8, 3000)), streams.HeartRate: drift}, NoPower},
		"strap lost": {units.Cycling, columns{streams.Power: held(200, 3000), streams.HeartRate: held(140, 2300, 0, 700)}, PatchyHeartRate},
	} {
		rec := newRecording(t, c.gait, c.cols)
		d := DecouplingOf(rec, rec.Set.All())
		if d.Reason != c.want {
			t.Errorf("%s: reason %v, want %v", name, d.Reason, c.want)
		} else if c.want == Supported {
			near(t, name, d.Percent, 4.76, 0.005)
		}
	}
}

// course returns a ride at 5 m/s over stretches given as grade and metres.
func course(t *testing.T, pairs ...float64) *activity.Recording {
	var rates []float64
	for i := 0; i < len(pairs); i += 2 {
		rates = append(rates, 5*pairs[i]/100, pairs[i+1]/5)
	}
	altitude := summed(held(rates...))
	distance := summed(held(5, float64(len(altitude)-1)))
	return newRecording(t, units.Cycling, columns{streams.Altitude: altitude, streams.Distance: distance})
}

func TestClimbs(t *testing.T) {
	type found struct {
		start, metres, gain float64
		category            string
	}
	for name, c := range map[string]struct {
		course []float64
		want   []found
	}{
		"flat ends trimmed":  {[]float64{0.5, 2000, 8, 3000, 0.5, 500, -5, 2000}, []found{{2000, 3000, 240, "3"}}},
		"a dip is bridged":   {[]float64{6, 4000, -5, 200, 6, 4000}, []found{{0, 8200, 470, "2"}}},
		"a descent parts":    {[]float64{7, 1000, -7, 500, 10, 9000}, []found{{0, 1000, 70, ""}, {1500, 9000, 900, "HC"}}},
		"after a false flat": {[]float64{3, 200, 1, 15000, 9, 1000}, []found{{15200, 1000, 90, "4"}}},
		"long and gentle":    {[]float64{2.5, 8000}, []found{{0, 8000, 200, ""}}},
		"short or shallow":   {[]float64{12, 400, -12, 400, 4, 1000}, nil},
	} {
		rec := course(t, c.course...)
		climbs, _ := Climbs(rec, rec.Set.All())
		var got []found
		for _, climb := range climbs {
			foot := rec.Set.At(streams.Distance, climb.Span.First)
			got = append(got, found{foot, climb.Distance, math.Round(climb.Rise), climb.Category()})
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: climbs = %v, want %v", name, got, c.want)
		}
	}
	lift := newRecording(t, units.Cycling, columns{
		streams.Time:     {0, 10, 20, 30, 900, 910, 920},
		streams.Distance: {0, 50, 100, 150, 2000, 2050, 2100},
		streams.Altitude: {0, 0, 0, 0, 600, 600, 600},
	})
	if climbs, _ := Climbs(lift, lift.Set.All()); climbs != nil {
		t.Errorf("a lift ride during a pause is a climb: %+v", climbs)
	}
}

func analyzeAll(rec *activity.Recording, sp streams.Span, laps []streams.Span) {
	Intervals(rec, sp, laps)
	Climbs(rec, sp)
	PacingOf(rec.Set, sp)
	DecouplingOf(rec, sp)
	NormalizedPower(rec.Set, sp)
	HeartHistogram(rec.Set, sp)
	for _, length := range []float64{5, 60, 300, 1200, 3600} {
		BestMean(rec.Set, streams.Power, sp, length)
		BestTime(rec.Set, sp, length)
	}
}

// Whatever the samples and the range, every aspect ends without a panic.
func TestOddRecordings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, cols := rapid.IntRange(1, 40).Draw(t, "n"), columns{}
		for _, k := range []streams.Key{
			streams.Time, streams.Distance, streams.Altitude, streams.Speed, streams.HeartRate, streams.Power,
		} {
			values := rapid.SampledFrom([]float64{math.NaN(), -5, 0, 0, 0.3, 1, 5, 25, 29, 140, 700, 1e7})
			col := rapid.SliceOfN(values, n, n).Draw(t, k.String())
			if k <= streams.Distance && rapid.Bool().Draw(t, "rising") {
				for i, v := range col {
					if !(v > 0) {
						col[i] = 0
					}
				}
				cols[k] = summed(col)
			} else if rapid.Bool().Draw(t, "recorded") {
				cols[k] = col
			}
		}
		set, err := streams.New(streams.Data{Columns: cols, Gait: units.Gait(rapid.IntRange(0, 4).Draw(t, "gait"))})
		if err != nil {
			return
		}
		cuts := slices.Sorted(slices.Values(rapid.SliceOfN(rapid.IntRange(0, n-1), 2, 7).Draw(t, "cuts")))
		var laps []streams.Span
		for i := 1; i < len(cuts); i++ {
			laps = append(laps, streams.Span{First: cuts[i-1], Last: cuts[i]})
		}
		rec := &activity.Recording{Activity: &activity.Activity{}, Set: set}
		for _, sp := range []streams.Span{set.All(), laps[0]} {
			analyzeAll(rec, sp, laps)
			climbs, _ := Climbs(rec, sp)
			for _, c := range climbs {
				if c.Span.Intersect(sp) != c.Span || !(c.Rise > 0) {
					t.Fatalf("a climb of %v m over %v, in the range %v", c.Rise, c.Span, sp)
				}
			}
			e, ok := BestMean(set, streams.Power, sp, 5)
			if ok && (e.Span.Intersect(sp) != e.Span || math.IsNaN(e.Value)) {
				t.Fatalf("a best effort of %v W over %v, in the range %v", e.Value, e.Span, sp)
			}
		}
	})
}

// BenchmarkAnalysis is every aspect of a day at 1 Hz that nothing has read before.
func BenchmarkAnalysis(b *testing.B) {
	for range b.N {
		b.StopTimer()
		rec := demo.Ride(86_400)
		b.StartTimer()
		analyzeAll(rec, rec.Set.All(), nil)
	}
}
