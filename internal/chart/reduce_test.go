package chart

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/streams"
)

func newSet(t interface{ Fatal(...any) }, d streams.Data) *streams.Set {
	set, err := streams.New(d)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func temperatures(t interface{ Fatal(...any) }, times, temps []float64) *streams.Set {
	return newSet(t, streams.Data{Columns: map[streams.Key][]float64{streams.Time: times, streams.Temperature: temps}})
}

// steady returns n seconds of one temperature, a stream that is never cleaned.
func steady(n int) (times, temps []float64) {
	for i := range n {
		times, temps = append(times, float64(i)), append(temps, 20)
	}
	return times, temps
}

func TestReduceLosesNoSampleAndNoExtreme(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		times, temps := steady(rapid.IntRange(2, 300).Draw(t, "samples"))
		for i := 1; i < len(times); i++ {
			times[i] = times[i-1] + rapid.SampledFrom([]float64{0, 1, 1, 1, 5, 600}).Draw(t, "step")
			temps[i] = float64(rapid.IntRange(-12, 40).Draw(t, "reading"))
			if temps[i] < -5 {
				temps[i] = math.NaN()
			}
		}
		set := temperatures(t, times, temps)
		first := rapid.IntRange(0, len(times)-2).Draw(t, "first")
		span := streams.Span{First: first, Last: rapid.IntRange(first+1, len(times)-1).Draw(t, "last")}
		columns := rapid.IntRange(1, 100).Draw(t, "columns")
		r := Reduce(set, span, streams.Time, []streams.Key{streams.Temperature}, columns)

		next, trace := span.First, r.Traces[0]
		for c, sp := range r.Spans {
			if sp.First != next {
				t.Fatalf("column %d starts at sample %d, want %d", c, sp.First, next)
			}
			next = sp.Last + 1
			readings := slices.DeleteFunc(slices.Clone(temps[sp.First:next]), math.IsNaN)
			if len(readings) == 0 {
				if !math.IsNaN(trace.Mean[c]) {
					t.Fatalf("column %d has no reading, and a mean of %v", c, trace.Mean[c])
				}
				continue
			}
			lo, hi := slices.Min(readings), slices.Max(readings)
			if trace.Min[c] != lo || trace.Max[c] != hi || !(trace.Mean[c] >= lo && trace.Mean[c] <= hi) {
				t.Fatalf("column %d of %v is %v, %v, %v", c, readings, trace.Min[c], trace.Mean[c], trace.Max[c])
			}
		}
		if next != span.Last+1 || !slices.IsSorted(r.X) {
			t.Fatalf("the columns end before sample %d of %v, at %v", next, span, r.X)
		}
	})
}

func TestReduceWeighsByTime(t *testing.T) {
	set := newSet(t, streams.Data{Columns: map[streams.Key][]float64{
		streams.Time: {0, 1, 10, 20}, streams.Temperature: {50, 10, 20, 20},
	}})
	r := Reduce(set, streams.Span{First: 0, Last: 3}, streams.Time, []streams.Key{streams.Temperature}, 1)
	if got := r.Traces[0].Mean[0]; got != 19 { // (1·10 + 9·20) / 10
		t.Errorf("the mean is %v, want 19", got)
	}
}

func TestReduceKeepsGaps(t *testing.T) {
	times, temps := steady(10_000)
	for i := range times {
		if i >= 2070 && i < 2130 { // across the edge between two columns of 100 s
			temps[i] = math.NaN()
		}
		if i >= 7000 {
			times[i] += 80
		}
	}
	set := temperatures(t, times, temps)
	r := Reduce(set, set.All(), streams.Time, []streams.Key{streams.Temperature}, 100)
	var gaps []float64
	for c, mean := range r.Traces[0].Mean {
		if math.IsNaN(mean) {
			gaps = append(gaps, r.X[c])
		}
	}
	if len(gaps) < 2 || gaps[0] < 2070 || gaps[len(gaps)-2] > 2130 || gaps[len(gaps)-1] != 7039.5 {
		t.Errorf("there are gaps at %v, want the dropout at 2070–2130 and the pause around 7039.5", gaps)
	}
}

func BenchmarkReduce(b *testing.B) {
	set := demo.Ride(100_000).Set
	keys := []streams.Key{streams.Speed, streams.HeartRate, streams.Power, streams.Cadence, streams.Altitude}
	for b.Loop() {
		Reduce(set, set.All(), streams.Time, keys, 360)
	}
}
