package streams

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mcp-strava/mcp-strava/units"
)

type columns = map[Key][]float64

var nan = math.NaN()

// build returns a set at one sample a second, unless the columns have a time.
func build(t *testing.T, gait units.Gait, c columns) *Set {
	t.Helper()
	if c[Time] == nil {
		var times []float64
		for _, col := range c {
			for len(times) < len(col) {
				times = append(times, float64(len(times)))
			}
		}
		c[Time] = times
	}
	set, err := New(Data{Columns: c, Gait: gait})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// runs returns each value so many times, from pairs of value and count.
func runs(pairs ...float64) (col []float64) {
	for pair := range slices.Chunk(pairs, 2) {
		col = append(col, slices.Repeat(pair[:1], int(pair[1]))...)
	}
	return col
}

func same(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateNaNs(), cmpopts.EquateApprox(1e-9, 1e-9)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func ExampleSet_Mean() {
	set, _ := New(Data{Columns: map[Key][]float64{Time: {0, 1, 11}, Power: {100, 100, 200}}})
	fmt.Printf("%.1f W\n", set.Mean(Power, set.All()).Value)
	// Output: 190.9 W
}

func TestMean(t *testing.T) {
	for name, c := range map[string]struct {
		gait units.Gait
		key  Key
		data columns
		want Average
	}{
		"coasting counts":           {units.Cycling, Power, columns{Power: runs(200, 61, 0, 60), Cadence: runs(90, 61, 0, 60)}, Average{100, 100, 1}},
		"cadence leaves out zeros":  {units.Cycling, Cadence, columns{Cadence: runs(90, 61, 0, 60)}, Average{90, 90, 1}},
		"a pause does not count":    {units.Cycling, Power, columns{Time: {0, 1, 2, 602, 603}, Power: {200, 200, 200, 0, 200}}, Average{200, 200, 1}},
		"nor does standing":         {units.Cycling, HeartRate, columns{HeartRate: {150, 150, 140, 130}, Moving: {0, 1, 0, 0}}, Average{150, 150, 1}},
		"a trainer never moves":     {units.Cycling, HeartRate, columns{HeartRate: {150, 150, 140, 130}, Moving: {0, 0, 0, 0}}, Average{140, 140, 1}},
		"sparse samples are no gap": {units.Cycling, Power, columns{Time: {0, 60, 120, 180, 240}, Power: {0, 100, 100, 300, 300}}, Average{200, 200, 1}},
		"a brief null is zero":      {units.Cycling, Power, columns{Power: runs(200, 10, nan, 1)}, Average{180, 200, 10.0 / 11}},
		"a long null is left out":   {units.Cycling, Power, columns{Power: runs(200, 80, nan, 20)}, Average{200, 200, 0.8}},
		"no power while pedalling":  {units.Cycling, Power, columns{Power: runs(200, 81, 0, 20), Cadence: runs(90, 101)}, Average{160, 200, 81.0 / 101}},
		"no power while running":    {units.OnFoot, Power, columns{Power: {250, 0, 0, 0, 250}, Speed: runs(3, 5)}, Average{nan, 250, 0.4}},
		"Strava counts a stuck strap": {units.OnFoot, HeartRate, columns{HeartRate: slices.Concat(slices.Repeat([]float64{139, 141}, 150), runs(140, 1, 100, 301))},
			Average{(300*140 + 1 + 301*100) / 601.0, (300*140 + 1 + 100) / 301.0, 302.0 / 602}},
		"zero is no heart rate":     {units.OnFoot, HeartRate, columns{HeartRate: {150, 150, 0, 150}}, Average{150, 150, 0.75}},
		"impossible power":          {units.Cycling, Power, columns{Power: runs(200, 9, 21733, 1)}, Average{200, 200, 0.9}},
		"speed is distance by time": {units.OnFoot, Speed, columns{Distance: {0, 2, 8}, Speed: {0, 1, 2}}, Average{4, 4, 1}},
		"not recorded":              {units.OnFoot, Power, columns{HeartRate: {150, 150}}, Average{nan, nan, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			set := build(t, c.gait, c.data)
			same(t, set.Mean(c.key, set.All()), c.want)
		})
	}
}

func TestTimerOverridesMoving(t *testing.T) {
	set, err := New(Data{
		Columns: columns{Time: {0, 1, 101, 161}, Power: {0, 100, 200, 300}, Moving: {0, 1, 0, 1}},
		Timer:   []float64{0, 1, 3, 60},
	})
	if err != nil {
		t.Fatal(err)
	}
	same(t, set.Mean(Power, set.All()).Value, (100+3*200+60*300)/64.0)
	same(t, set.Totals(set.All()), Totals{Elapsed: 161, Recorded: 64, Moving: 61, Counted: 64, Distance: nan})
}

func TestFaults(t *testing.T) {
	lively := func(n int) (col []float64) {
		for i := range n {
			col = append(col, 140+float64(i%3))
		}
		return col
	}
	for name, c := range map[string]struct {
		key  Key
		col  []float64
		want []Fault
		max  float64
	}{
		"strap off":    {HeartRate, runs(150, 20, 0, 40, 150, 20), []Fault{{Dropout, Span{20, 59}, nan}}, 150},
		"too high":     {HeartRate, runs(150, 20, 255, 2, 150, 20), []Fault{{Impossible, Span{20, 21}, 255}}, 150},
		"a blip":       {HeartRate, runs(150, 20, 215, 3, 151, 20), []Fault{{Impossible, Span{20, 22}, 215}}, 151},
		"a leap stays": {HeartRate, runs(120, 20, 160, 40), nil, 160},
		"stuck":        {HeartRate, slices.Concat(lively(200), runs(171, 400), lively(50)), []Fault{{Frozen, Span{201, 599}, 171}}, 171},
		"a sprint":     {Power, runs(200, 20, 1100, 3, 200, 20), nil, 1100},
		"a spike":      {Power, runs(200, 20, 21733, 1, 200, 20), []Fault{{Impossible, Span{20, 20}, 21733}}, 200},
	} {
		t.Run(name, func(t *testing.T) {
			set := build(t, units.Cycling, columns{c.key: slices.Clone(c.col)})
			same(t, set.Faults(c.key), c.want)
			lowest, highest := set.Extremes(c.key, set.All())
			if set.At(c.key, highest) != c.max || set.At(c.key, lowest) < 120 {
				t.Errorf("extremes %v and %v, want a maximum of %v and no zero",
					set.At(c.key, lowest), set.At(c.key, highest), c.max)
			}
			same(t, set.Raw(c.key), c.col)
		})
	}
}

func TestBrokenAxes(t *testing.T) {
	for name, c := range map[string]struct{ in, want []float64 }{
		"one sample behind": {[]float64{10, 11, 3, 13, 14}, []float64{10, 11, 11, 13, 14}},
		"one sample ahead":  {[]float64{10, 11, 9000, 13, 14}, []float64{10, 11, 11, 13, 14}},
		"the clock resets":  {[]float64{100, 101, 0, 1, 2, 3, 4}, []float64{100, 101, 101, 102, 103, 104, 105}},
		"nulls":             {[]float64{nan, 5, nan, 7}, []float64{5, 5, 5, 7}},
	} {
		t.Run(name, func(t *testing.T) {
			set := build(t, units.Other, columns{Time: c.in})
			same(t, set.Values(Time), c.want)
			if notes := set.Notes(); len(notes) != 1 || !strings.Contains(notes[0], "backwards") {
				t.Errorf("notes = %q", notes)
			}
		})
	}
}

func TestUnequalAndEmpty(t *testing.T) {
	set := build(t, units.Other, columns{Time: {0, 1, 2}, HeartRate: {100, 101}, Power: {nan, nan, nan}})
	same(t, set.Raw(HeartRate), []float64{100, 101, nan})
	same(t, set.Keys(), []Key{Time, HeartRate})
	same(t, set.Notes(), []string{"The heartrate stream has only 2 of the 3 samples; it is taken to end early."})
	if _, err := New(Data{Columns: columns{Time: {}}}); !errors.Is(err, ErrEmpty) {
		t.Errorf("no samples: %v", err)
	}
	_, err := New(Data{Columns: columns{Time: make([]float64, MaxSamples+1)}})
	if err == nil || !strings.Contains(err.Error(), "2,000,000") {
		t.Errorf("too many samples: %v", err)
	}
}

// Each sample is repeated once for every second that it stands for, after which
// the textbook unweighted definitions apply.
func TestSpreadAgainstSecondBySecond(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		times, watts := []float64{0}, []float64{0}
		var seconds []float64
		for range 2 + random.IntN(300) {
			step, v := 1+random.IntN(7), math.Round(random.Float64()*4000)/float64(10+seed%2*90)
			times, watts = append(times, times[len(times)-1]+float64(step)), append(watts, v)
			seconds = append(seconds, runs(v, float64(step))...)
		}
		set := build(t, units.Cycling, columns{Time: times, Power: watts})
		slices.Sort(seconds)
		n := len(seconds)
		same(t, set.Quantiles(Power, []float64{0, 0.1, 0.5, 0.95, 1}, set.All()),
			[]float64{seconds[0], seconds[(n+9)/10-1], seconds[(n+1)/2-1], seconds[(95*n+99)/100-1], seconds[n-1]})
		var sum, squares float64
		for _, v := range seconds {
			sum, squares = sum+v, squares+v*v
		}
		same(t, set.SD(Power, set.All()), math.Sqrt(squares/float64(n)-sum*sum/float64(n*n)))
	}
}

func TestClimbing(t *testing.T) {
	set := build(t, units.Other, columns{Altitude: {0, 2, 0, 2, 4, 8, 4}})
	gain, loss := set.Climbing(set.All())
	same(t, []float64{gain, loss}, []float64{8, 4})

	lift := build(t, units.Other, columns{Time: {0, 1, 2, 900, 901}, Altitude: {0, 5, 5, 700, 705}})
	gain, _ = lift.Climbing(lift.All())
	same(t, gain, 10.0)
}

func TestParseKey(t *testing.T) {
	for name, want := range map[string]Key{
		"HR": HeartRate, "heart rate": HeartRate, "power": Power, "speed": Speed,
		"elevation": Altitude, "grade_smooth": Grade,
	} {
		if got, ok := ParseKey(name); !ok || got != want {
			t.Errorf("ParseKey(%q) = %v, %v", name, got, ok)
		}
	}
	if _, ok := ParseKey("wattz"); ok {
		t.Error("wattz is a key")
	}
}
