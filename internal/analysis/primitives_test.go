package analysis

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

type columns = map[streams.Key][]float64

// newSet returns a set of the columns, sampled each second unless they hold a time.
func newSet(t interface{ Fatal(...any) }, gait units.Gait, cols columns) *streams.Set {
	if cols[streams.Time] == nil {
		var clock []float64
		for _, col := range cols {
			for len(clock) < len(col) {
				clock = append(clock, float64(len(clock)))
			}
		}
		cols[streams.Time] = clock
	}
	s, err := streams.New(streams.Data{Columns: cols, Gait: gait})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// held returns a column that holds each value for so many seconds, given in pairs.
func held(pairs ...float64) []float64 {
	col := []float64{pairs[0]}
	for i := 0; i < len(pairs); i += 2 {
		col = append(col, slices.Repeat(pairs[i:i+1], int(pairs[i+1]))...)
	}
	return col
}

// summed turns a column of rates, one a second, into a running total.
func summed(rates []float64) []float64 {
	total := make([]float64, len(rates))
	for i := 1; i < len(rates); i++ {
		total[i] = total[i-1] + rates[i]
	}
	return total
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > tolerance {
		t.Errorf("%s = %v, want %v ± %v", what, got, want, tolerance)
	}
}

func TestNormalizedPower(t *testing.T) {
	nan := math.NaN()
	for name, c := range map[string]struct {
		cols        columns
		np, seconds float64
	}{
		"two levels":      {columns{streams.Power: held(100, 1800, 300, 1800)}, 252.8, 3600},
		"one minute":      {columns{streams.Power: held(200, 60)}, 200, 60},
		"too short":       {columns{streams.Power: held(200, 29)}, nan, 29},
		"dropout cut out": {columns{streams.Power: held(200, 100, nan, 20, 200, 100)}, 200, 200},
		"mostly dropout":  {columns{streams.Power: held(200, 100, nan, 100)}, nan, 100},
		"pause cut out":   {columns{streams.Time: {0, 10, 20, 30, 630, 640, 650}, streams.Power: held(200, 6)}, 200, 50},
		"broken clock":    {columns{streams.Time: {0, 1e12, 2e12, 3e12, 4e12}, streams.Power: held(200, 4)}, nan, 0},
		"no power":        {columns{streams.HeartRate: held(140, 60)}, nan, 0},
	} {
		s := newSet(t, units.Cycling, c.cols)
		np, seconds := NormalizedPower(s, s.All())
		near(t, name, np, c.np, 0.05)
		near(t, name+", seconds", seconds, c.seconds, 0)
	}
}

func TestBestMeansNeedNotFall(t *testing.T) {
	s := newSet(t, units.Cycling, columns{streams.Power: {0, 300, 0, 300}})
	for seconds, want := range map[float64]float64{2: 150, 3: 200} {
		best, _ := BestMean(s, streams.Power, s.All(), seconds)
		near(t, "best", best.Value, want, 0)
	}
}

// On irregular samples with pauses and gaps, the figures equal those of a plain 1 s grid.
func TestPowerAgainstGrid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		clock, watts := []float64{0}, []float64{0}
		var elapsed, recorded []float64
		steps := rapid.SampledFrom([][]int{{1}, {2}, {1, 1, 1, 1, 1, 2, 3, 7, 100}}).Draw(t, "steps")
		for i := range rapid.IntRange(8, 90).Draw(t, "n") {
			step, w := steps[0], float64(rapid.IntRange(0, 900).Draw(t, "watts"))
			if i%3 == 0 {
				step = rapid.SampledFrom(steps).Draw(t, "step")
			}
			clock, watts = append(clock, clock[i]+float64(step)), append(watts, w)
			if step > 30 {
				w = 0
			} else {
				recorded = append(recorded, slices.Repeat([]float64{w}, step)...)
			}
			elapsed = append(elapsed, slices.Repeat([]float64{w}, step)...)
		}
		means := func(grid []float64, d int) (out []float64) {
			for i := 0; i+d <= len(grid); i++ {
				sum := 0.0
				for _, w := range grid[i : i+d] {
					sum += w
				}
				out = append(out, sum/float64(d))
			}
			return out
		}
		s := newSet(t, units.Cycling, columns{streams.Time: clock, streams.Power: watts})
		d := rapid.IntRange(1, 120).Draw(t, "duration")
		got, ok := BestMean(s, streams.Power, s.All(), float64(d))
		if all := means(elapsed, d); ok != (len(all) > 0) ||
			ok && (math.Abs(got.Value-slices.Max(all)) > 1e-6 ||
				got.Start != float64(slices.Index(all, slices.Max(all)))) {
			t.Fatalf("best %d s = %+v, %v; the grid has %v", d, got, ok, all)
		}
		fourth, rolled := 0.0, means(recorded, 30)
		for _, m := range rolled {
			fourth += math.Pow(m, 4) / float64(len(rolled))
		}
		np, _ := NormalizedPower(s, s.All())
		if math.IsNaN(np) != (len(rolled) == 0) || math.Abs(np-math.Pow(fourth, 0.25)) > 1e-6 {
			t.Fatalf("NP = %v, want %v", np, math.Pow(fourth, 0.25))
		}
	})
}

func TestBestMeanLeavesGapsOutOfHeartRate(t *testing.T) {
	s := newSet(t, units.OnFoot, columns{streams.HeartRate: held(190, 20, 0, 100, 160, 50, 0, 5, 160, 45)})
	e, _ := BestMean(s, streams.HeartRate, s.All(), 100)
	near(t, "best 100 s", e.Value, 160, 1e-9)
}

func TestBestTime(t *testing.T) {
	for name, c := range map[string]struct {
		speeds         []float64
		seconds, start float64
	}{
		"fast middle":        {held(3, 100, 5, 200, 3, 100), 200, 100},
		"between samples":    {held(3, 400), 1000.0 / 3, 0},
		"after standing":     {held(0, 60, 4, 250, 0, 60), 250, 60},
		"GPS jump":           {held(4, 100, 500, 1, 4, 150), 251, 0},
		"distance in bursts": {append([]float64{0}, slices.Repeat([]float64{0, 0, 0, 0, 20}, 60)...), 250, 0},
	} {
		s := newSet(t, units.OnFoot, columns{streams.Distance: summed(c.speeds)})
		e, _ := BestTime(s, s.All(), 1000)
		near(t, name, e.Seconds, c.seconds, 1e-6)
		near(t, name+", start", e.Start, c.start, 1e-6)
		if _, ok := BestTime(s, s.All(), 5000); ok {
			t.Errorf("%s: found 5 km in a shorter run", name)
		}
	}
}

func TestGradeAdjustedSpeed(t *testing.T) {
	for grade, factor := range map[float64]float64{-40: 1.5, -10: 0.87, 0: 1, 7.5: 1.35, 20: 2.3} {
		altitude := summed(held(3*grade/100, 300))
		s := newSet(t, units.OnFoot, columns{streams.Distance: summed(held(3, 300)), streams.Altitude: altitude})
		near(t, "speed", GradeAdjustedSpeed(s, s.All()), 3*factor, 1e-6)
	}
	s := newSet(t, units.OnFoot, columns{streams.Distance: summed(held(3, 300))})
	near(t, "without altitude", GradeAdjustedSpeed(s, s.All()), math.NaN(), 0)
}

// On irregular samples with standstills, no start gives a better time, and the
// one reported is reached.
func TestBestTimeAgainstEveryStart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		clock, distance := []float64{0}, []float64{0}
		var reached, left []float64 // when each whole metre was first reached, and left
		for i := range rapid.IntRange(2, 40).Draw(t, "n") {
			step, speed := rapid.IntRange(1, 6).Draw(t, "step"), rapid.IntRange(0, 6).Draw(t, "speed")
			for m := range step * speed {
				left = append(left, clock[i]+float64(m)/float64(speed))
				reached = append(reached, clock[i]+float64(m+1)/float64(speed))
			}
			clock, distance = append(clock, clock[i]+float64(step)), append(distance, distance[i]+float64(step*speed))
		}
		metres, want := rapid.IntRange(1, 150).Draw(t, "metres"), math.Inf(1)
		for from := 0; from+metres <= len(left); from++ {
			want = min(want, reached[from+metres-1]-left[from])
		}
		s := newSet(t, units.OnFoot, columns{streams.Time: clock, streams.Distance: distance})
		got, ok := BestTime(s, s.All(), float64(metres))
		if ok == math.IsInf(want, 1) || ok && math.Abs(got.Seconds-want) > 1e-6 {
			t.Fatalf("best %d m = %+v, %v; want %v s", metres, got, ok, want)
		}
	})
}
