package route

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A trip is a walk through waypoints, in metres, at 4 m/s.
type trip struct {
	through []point
	every   int     // s between samples
	noise   float64 // m; the error wanders, as a receiver's does
	wait    int     // s stood at the second waypoint
}

func (tr trip) record(t testing.TB, seed uint64) *streams.Set {
	rng := rand.New(rand.NewPCG(seed, 5))
	var way []point
	for i := 1; i < len(tr.through); i++ {
		from, to := tr.through[i-1], tr.through[i]
		steps := math.Round(from.apart(to) / 4)
		for n := range int(steps) {
			way = append(way, from.toward(to, float64(n)/steps))
		}
		if i == 1 {
			way = append(way, slices.Repeat([]point{to}, tr.wait)...)
		}
	}
	way = append(way, tr.through[len(tr.through)-1])
	data := streams.Data{Columns: map[streams.Key][]float64{}, Gait: units.OnFoot}
	var drift point
	for second, p := range way {
		drift = point{0.9*drift.x + 0.436*tr.noise*rng.NormFloat64(), 0.9*drift.y + 0.436*tr.noise*rng.NormFloat64()}
		if second%max(1, tr.every) != 0 && second != len(way)-1 {
			continue
		}
		data.Columns[streams.Time] = append(data.Columns[streams.Time], float64(second))
		data.Columns[streams.LatLng] = append(data.Columns[streams.LatLng], 60+(p.y+drift.y)/111_195)
		// The courses straddle the date line, where a degree is half as wide as at the equator.
		data.Longitudes = append(data.Longitudes, math.Remainder(179.995+(p.x+drift.x)/55_597, 360))
	}
	set, err := streams.New(data)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// The road is 2 km with two corners, which takes 500 s.
var (
	road    = []point{{0, 0}, {800, 0}, {800, 600}, {1400, 600}}
	before  = []point{{-400, 0}}
	after   = []point{{1800, 600}}
	back    = []point{{1400, 600}, {800, 600}, {800, 0}, {0, 0}}
	roundTo = []point{{1800, 600}, {1800, -500}, {-400, -500}, {-400, 0}}
)

func shifted(way []point, by point) (moved []point) {
	for _, p := range way {
		moved = append(moved, point{p.x + by.x, p.y + by.y})
	}
	return moved
}

func TestPasses(t *testing.T) {
	with := func(middle ...point) []point { return slices.Concat(before, road[:1], middle, road[1:], after) }
	for name, c := range map[string]struct {
		trip
		want int
	}{
		"within a longer run":      {trip{through: with()}, 1},
		"the road alone":           {trip{through: road}, 1},
		"a sample every 10 s":      {trip{through: with(), every: 10}, 1},
		"a sample every 25 s":      {trip{through: with(), every: 25}, 1},
		"a wait before the start":  {trip{through: slices.Concat(before, []point{{-30, 0}}, road, after), wait: 200}, 1},
		"three laps":               {trip{through: slices.Repeat(slices.Concat(before, road, roundTo), 3)}, 3},
		"out, back and out":        {trip{through: slices.Concat(before, road, after, back, before, road, after)}, 2},
		"turning at each end":      {trip{through: slices.Concat(road, back, road)}, 2},
		"the other way":            {trip{through: slices.Concat(after, back, before)}, 0},
		"a parallel road":          {trip{through: shifted(with(), point{-35, 35})}, 0},
		"a parallel road for half": {trip{through: with(point{50, 60}, point{750, 60})}, 0},
		"a detour":                 {trip{through: with(point{300, 0}, point{300, -150}, point{450, -150}, point{450, 0})}, 0},
		"a side trip":              {trip{through: with(point{300, 0}, point{300, -200}, point{300, 0})}, 0},
		"turning back for a bit":   {trip{through: with(point{600, 0}, point{300, 0})}, 0},
		"a short cut":              {trip{through: slices.Concat(before, road[:1], road[2:], after)}, 0},
		"giving up early":          {trip{through: slices.Concat(before, road[:3], []point{{1300, 600}})}, 0},
		"joining late":             {trip{through: slices.Concat([]point{{100, -300}, {100, 0}}, road[1:], after)}, 0},
	} {
		for seed := range uint64(30) {
			c.noise = float64(seed%3) * 2.5
			own := trip{through: road, every: []int{1, 8}[seed%2], noise: c.noise}.record(t, seed+100)
			course, err := NewCourse(own, own.All())
			if err != nil {
				t.Fatal(err)
			}
			set := c.record(t, seed)
			passes := course.Passes(set, set.All())
			if len(passes) != c.want {
				t.Errorf("%s, seed %d: %d passes, want %d", name, seed, len(passes), c.want)
			}
			// Each of the four ends is off by the noise, at 4 m/s; this allows four times their sum's SD.
			for _, p := range passes {
				if math.Abs(p.Seconds-500) > 0.1+2*c.noise {
					t.Errorf("%s, seed %d: %.1f s, want 500", name, seed, p.Seconds)
				}
			}
		}
	}
}

func TestLapsOfATrack(t *testing.T) {
	lap := []point{{0, 0}, {64, 0}, {64, 72}, {-64, 72}, {-64, 0}}
	for seed := range uint64(10) {
		set := trip{through: append(slices.Repeat(lap, 10), lap[0]), noise: 3}.record(t, seed)
		for laps, want := range map[int]int{1: 10, 3: 3} {
			course, _ := NewCourse(set, streams.Span{First: 100, Last: 100 + 100*laps})
			if got := course.Passes(set, set.All()); len(got) != want {
				t.Errorf("seed %d: %d passes of %d laps, want %d", seed, len(got), laps, want)
			}
		}
	}
}

func TestRoutes(t *testing.T) {
	loop := slices.Concat(before, road, roundTo)
	reversed := slices.Clone(loop)
	slices.Reverse(reversed)
	var sketches []*Sketch
	for i, tr := range []trip{
		{through: loop},
		{through: loop, every: 10},
		{through: reversed},
		{through: slices.Concat([]point{{-400, 150}}, loop)},
		{through: slices.Repeat(loop, 2)},
		{through: shifted(loop, point{120, 120})},
		{through: slices.Concat(before, []point{{-400, 600}}, roundTo)},
		{through: []point{{0, 0}, {20, 0}}},
	} {
		tr.noise = 4
		sketches = append(sketches, SketchOf(tr.record(t, uint64(i))))
	}
	if got, want := Group(sketches), []int{0, 0, 2, 0, 4, 5, 6, -1}; !slices.Equal(got, want) {
		t.Errorf("routes = %v, want %v", got, want)
	}
}
