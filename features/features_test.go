package features

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mcp-strava/mcp-strava/internal/stats"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

type columns = map[streams.Key][]float64

func generate(n int, f func(i int) float64) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = f(i)
	}
	return x
}

// ride returns the columns as a recording at one sample a second.
func ride(c columns) *streams.Set {
	n := 0
	for _, col := range c {
		n = len(col)
	}
	c[streams.Time] = generate(n, func(i int) float64 { return float64(i) })
	set, err := streams.New(streams.Data{Columns: c, Gait: units.Cycling})
	if err != nil {
		panic(err)
	}
	return set
}

// wander returns an hour of stationary AR(1) noise of unit variance, of which a share is white.
func wander(random *rand.Rand, phi, white float64) []float64 {
	x := random.NormFloat64()
	return generate(3600, func(int) float64 {
		x = phi*x + math.Sqrt(1-phi*phi)*random.NormFloat64()
		return math.Sqrt(1-white)*x + math.Sqrt(white)*random.NormFloat64()
	})
}

func ExampleTrendOf() {
	set := ride(columns{streams.Power: generate(3600, func(i int) float64 {
		return 250 - float64(i)/120 + 5*math.Sin(float64(i)/9)
	})})
	trend := TrendOf(set, streams.Power, set.All())
	fmt.Printf("%.0f W in the hour, significant: %t\n", trend.Change(), trend.Significant())
	// Output: -30 W in the hour, significant: true
}

func TestLowFrequencyCheckValue(t *testing.T) {
	x := generate(60, func(i int) float64 { return (float64(i) + 0.5) / 60 })
	y := generate(60, func(i int) float64 { return math.Sin(float64(i)) + math.Cos(0.3*float64(i)) + 0.05*float64(i) })
	slope, margin, p := stats.Trend(x, y)
	if statistic := slope / margin * 2.0687; math.Abs(statistic-3.020) > 0.001 || math.Abs(p-0.006) > 0.0005 {
		t.Errorf("t = %.4f, p = %.4f; want 3.020 and 0.006", statistic, p)
	}
}

func TestTrendsAreHonest(t *testing.T) {
	const runs = 400
	significant := func(k streams.Key, phi, white, drift float64) (share float64) {
		random := rand.New(rand.NewPCG(uint64(1000*phi), uint64(10*white)))
		for range runs {
			noise := wander(random, phi, white)
			set := ride(columns{k: generate(3600, func(i int) float64 {
				return 140 + 3*(noise[i]+drift*float64(i)/3600)
			})})
			if TrendOf(set, k, set.All()).Significant() {
				share += 1.0 / runs
			}
		}
		return share
	}
	for _, k := range []streams.Key{streams.Power, streams.HeartRate} { // heart rate loses its first ten minutes
		for _, white := range []float64{0, 0.2} {
			for _, phi := range []float64{0, 0.9, 0.98, 0.995} {
				share := significant(k, phi, white, 0)
				t.Logf("%v, φ %v, white %v: %.1f%% false", k, phi, white, 100*share)
				if share > 0.06 {
					t.Error("too many false trends")
				}
			}
			share := significant(k, 0.9, white, 2)
			t.Logf("%v, white %v: %.1f%% of drifts found", k, white, 100*share)
			if share < 0.9 {
				t.Error("too few drifts found")
			}
		}
	}
}

func TestNeitherWarmUpNorDropoutIsATrend(t *testing.T) {
	noise := wander(rand.New(rand.NewPCG(3, 3)), 0.9, 0)
	set := ride(columns{streams.HeartRate: generate(3600, func(i int) float64 {
		if i > 3000 {
			return 0
		}
		return 150 - 60*math.Exp(-float64(i)/60) + 2*noise[i]
	})})
	s := describe(set, streams.HeartRate, set.All())
	if s.Trend.Significant() || s.Trend.WarmUp < 599 || set.At(streams.HeartRate, s.Min) < 80 || len(s.Faults) != 1 {
		t.Errorf("trend %+v, minimum %v, faults %v", s.Trend, set.At(streams.HeartRate, s.Min), s.Faults)
	}
}

func TestASteadyHourHasNoFindings(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 9))
		phi := []float64{0, 0.9, 0.995}[seed%3]
		around := func(level, sd, grain float64) []float64 {
			noise := wander(random, phi, 0.2)
			return generate(3600, func(i int) float64 { return math.Round((level+sd*noise[i])/grain) * grain })
		}
		set := ride(columns{
			streams.HeartRate: around(145, 2.5, 1), streams.Power: around(210, 12, 1),
			streams.Cadence: around(90, 2, 1),
			streams.Speed:   around(9, 0.4, 0.1), streams.Altitude: around(100, 1, 0.2),
			streams.Temperature: around(18, 0.5, 1),
		})
		for _, s := range New(set, streams.Keys(), set.All(), laps.Division{}).Streams {
			if len(s.Spikes)+len(s.Steps)+len(s.Turns)+len(s.Faults) > 0 {
				t.Errorf("seed %d, %v: spikes %v, steps %v, turns %v, faults %v",
					seed, s.Key, s.Spikes, s.Steps, s.Turns, s.Faults)
			}
		}
	}
}

func TestSpikesAreJudgedByOtherSensors(t *testing.T) {
	noise := wander(rand.New(rand.NewPCG(4, 4)), 0.5, 0.5)
	watts := generate(3600, func(i int) float64 { return 200 + 15*noise[i] })
	cadence := generate(3600, func(int) float64 { return 90 })
	copy(watts[1000:], []float64{1050, 1100, 1020})
	copy(cadence[1000:], []float64{104, 112, 115})
	watts[2000] = 1900
	copy(watts[3000:], []float64{800, 810, 820, 800})
	set := ride(columns{streams.Power: watts, streams.Cadence: cadence})
	s := describe(set, streams.Power, set.All())
	want := []Spike{
		{2000, streams.Span{First: 2000, Last: 2000}, 1, Glitch},
		{1001, streams.Span{First: 1000, Last: 1002}, 3, Effort},
		{3002, streams.Span{First: 3000, Last: 3003}, 4, Uncertain},
	}
	if !slices.Equal(s.Spikes, want) || s.Max != 2000 || s.SoundMax != 1001 {
		t.Errorf("spikes %v, maximum at %d, sound maximum at %d; want %v", s.Spikes, s.Max, s.SoundMax, want)
	}
	if !slices.Contains(s.Shape[:4], s.Max) || !slices.Contains(s.Shape[:4], s.Min) {
		t.Errorf("the shape %v lacks an extreme", s.Shape)
	}
}

func TestStepsAreFoundAndDriftIsNot(t *testing.T) {
	noise := wander(rand.New(rand.NewPCG(5, 5)), 0.9, 0.3)
	set := ride(columns{
		streams.Power:     generate(3600, func(i int) float64 { return 150 + 150*float64(i/600%2) + 12*noise[i] }),
		streams.HeartRate: generate(3600, func(i int) float64 { return 110 + float64(i)/60 + noise[i] }),
	})
	found := seriesOf(set, streams.Power, set.All()).steps()
	slices.SortFunc(found, func(a, b Step) int { return a.At - b.At })
	if len(found) != 5 {
		t.Fatalf("steps = %v, want 5", found)
	}
	for i, s := range found {
		if math.Abs(float64(s.At-600*(i+1))) > 10 || math.Abs(math.Abs(s.After-s.Before)-150) > 12 {
			t.Errorf("step %d = %+v, want 150 W at %d", i, s, 600*(i+1))
		}
	}
	if drift := seriesOf(set, streams.HeartRate, set.All()).steps(); drift != nil {
		t.Errorf("a steady drift has steps: %v", drift)
	}
}

// Pruning must not change the answer of the plain quadratic search.
func TestSegmentIsOptimal(t *testing.T) {
	const penalty, shortest = 6, 3
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 6))
		y := generate(60, func(i int) float64 { return 3*float64(i/7%2) + 1.5*random.NormFloat64() })
		cost := func(from, to int) float64 {
			var sum, squares float64
			for _, v := range y[from:to] {
				sum, squares = sum+v, squares+v*v
			}
			return squares - sum*sum/float64(to-from) + penalty
		}
		best := generate(len(y)+1, func(i int) float64 { return 1e9 * float64(i) })
		for to := range best {
			for from := 0; from <= to-shortest; from++ {
				best[to] = min(best[to], best[from]+cost(from, to))
			}
		}
		var got float64
		edges := segment(y, penalty, shortest)
		for e := 1; e < len(edges); e++ {
			got += cost(edges[e-1], edges[e])
		}
		if math.Abs(got-best[len(y)]) > 1e-6 {
			t.Errorf("seed %d: cost %v, and the best is %v", seed, got, best[len(y)])
		}
	}
}

func TestTurns(t *testing.T) {
	set := ride(columns{streams.Altitude: generate(1601, func(i int) float64 {
		angle := math.Pi * float64(i) / 400
		return 200 - 100*math.Cos(angle) + 4*math.Sin(8*angle)*math.Sin(angle)
	})})
	got := describe(set, streams.Altitude, set.All()).Turns
	if len(got) != 3 {
		t.Fatalf("turns = %v, want summit, valley, summit", got)
	}
	for i, turn := range got {
		if turn.Summit != (i != 1) || math.Abs(float64(turn.At-400*(i+1))) > 30 {
			t.Errorf("turn %d = %+v", i, turn)
		}
	}
}

func TestComparison(t *testing.T) {
	lap := func(number int, metres, seconds float64) laps.Part {
		return laps.Part{Number: number, Distance: metres, Time: seconds, Speed: metres / seconds}
	}
	partial := lap(5, 100, 20)
	partial.Partial = true
	c := compare([]laps.Part{lap(1, 1200, 300), lap(2, 20, 2), lap(3, 0, 60), lap(4, 600, 300), partial})
	if c.Ranked != 2 || c.Fastest.Number != 1 || c.Slowest.Number != 4 || math.Abs(c.Variation-1.0/3) > 1e-9 {
		t.Errorf("comparison = %+v", c)
	}
	// 500 m at 5 m/s, then 500 m at 2.5 m/s.
	set := ride(columns{streams.Distance: generate(301, func(i int) float64 {
		return min(5*float64(i), 250+2.5*float64(i))
	})})
	if c := New(set, nil, set.All(), laps.Division{}).Comparison; c.FirstHalf != 100 || c.SecondHalf != 200 {
		t.Errorf("halves of %v and %v s, want 100 and 200", c.FirstHalf, c.SecondHalf)
	}
}
