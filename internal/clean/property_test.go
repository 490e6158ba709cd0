package clean_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A damage is one way in which recordings go wrong.
type damage struct {
	name   string
	silent bool // nothing is set aside, so there need be no warning
	do     func(o outing, random *rand.Rand) outing
}

// somewhere returns a point in the middle three fifths of an outing.
func somewhere(o outing, random *rand.Rand) int {
	return len(o.points)/5 + random.IntN(3*len(o.points)/5)
}

// insert returns the outing with some steps after point i. Each of them is the
// metres north and east that move makes of its number. The athlete rests in them.
func insert(o outing, i int, seconds float64, move func(n int) (north, east float64)) outing {
	from := o.points[i]
	p, points := from, slices.Clone(o.points[:i+1])
	p.pulse, p.cadence, p.watts = 85, 0, 0
	for n := range int(seconds / o.step) {
		north, east := move(n)
		p.at, p.north, p.east = p.at+o.step, p.north+north, p.east+east
		p.distance += math.Hypot(north, east)
		points = append(points, p)
	}
	for _, later := range o.points[i+1:] {
		later.at += p.at - from.at
		later.distance += p.distance - from.distance
		later.north, later.east = later.north+p.north-from.north, later.east+p.east-from.east
		points = append(points, later)
	}
	o.points = points
	return o
}

// drive returns the steps of a car that stops at the lights every few minutes.
func drive(o outing, random *rand.Rand) func(int) (float64, float64) {
	top := 11 + 8*random.Float64()
	if o.sport == activity.Ride {
		top = 24 + 8*random.Float64()
	}
	return func(n int) (float64, float64) {
		cycle := math.Mod(float64(n)*o.step, 300)
		return 0, o.step * top * max(0, min(1, (cycle-20)/15, (300-cycle)/15))
	}
}

// drift returns the steps of a fix that wanders about one spot.
func drift(o outing) func(int) (float64, float64) {
	return func(n int) (float64, float64) {
		turn := float64(n) * o.step / 15
		return 0.4 * o.step * math.Cos(turn), 0.4 * o.step * math.Sin(turn)
	}
}

// displace moves the points from first up to but not including end to the east.
func displace(o outing, first, end int, metres float64) outing {
	moved := o.with(func(i int, p *point) {
		if i >= first && i < end {
			p.east += metres
		}
	})
	for i := 1; i < len(moved.points); i++ {
		p, before := &moved.points[i], moved.points[i-1]
		p.distance = before.distance + math.Hypot(p.north-before.north, p.east-before.east)
	}
	return moved
}

func retime(o outing, first, end int, seconds float64) outing {
	return o.with(func(i int, p *point) {
		if i >= first && i < end {
			p.at += seconds
		}
	})
}

// damages are in the order in which they can befall a recording: on the road, in a sensor, in the file.
var damages = []damage{
	{name: "a drive home", do: func(o outing, r *rand.Rand) outing {
		return insert(o, len(o.points)-1, 900, drive(o, r))
	}},
	{name: "a drive to the start", do: func(o outing, r *rand.Rand) outing { return insert(o, 0, 600, drive(o, r)) }},
	{name: "standing at the end", do: func(o outing, _ *rand.Rand) outing {
		return insert(o, len(o.points)-1, 900, drift(o))
	}},
	{name: "standing at the start", do: func(o outing, _ *rand.Rand) outing { return insert(o, 0, 400, drift(o)) }},
	{name: "a stray fix", do: func(o outing, r *rand.Rand) outing {
		i := somewhere(o, r)
		return displace(o, i, i+1, 200+600*r.Float64())
	}},
	{name: "a position that jumps and stays", do: func(o outing, r *rand.Rand) outing {
		return displace(o, somewhere(o, r), len(o.points), 300+600*r.Float64())
	}},
	{name: "a tunnel", silent: true, do: func(o outing, r *rand.Rand) outing {
		i := somewhere(o, r)
		for o.points[i].cadence == 0 || o.points[i+int(60/o.step)].cadence == 0 { // on the athlete's own way
			i = somewhere(o, r)
		}
		o.points = slices.Delete(slices.Clone(o.points), i+1, i+int(45/o.step))
		return o
	}},
	{name: "altitude that drops to zero", do: func(o outing, r *rand.Rand) outing {
		at := somewhere(o, r)
		return o.with(func(i int, p *point) {
			if i < 3 || i >= at && i < at+8 {
				p.altitude = 0
			}
		})
	}},
	{name: "an altimeter that is reset", do: func(o outing, r *rand.Rand) outing {
		at := somewhere(o, r)
		return o.with(func(i int, p *point) {
			if i >= at && p.altitude != 0 {
				p.altitude += 300
			}
		})
	}},
	{name: "sparse sensors", silent: true, do: func(o outing, _ *rand.Rand) outing {
		return o.with(func(i int, p *point) {
			if i%3 != 1 {
				p.pulse, p.cadence, p.watts = none, none, none
			}
		})
	}},
	{name: "distance given by step", silent: true, do: func(o outing, _ *rand.Rand) outing {
		return o.with(func(i int, p *point) { p.distance -= o.points[max(i-1, 0)].distance })
	}},
	{name: "a clock that is set late", do: func(o outing, _ *rand.Rand) outing { return retime(o, 0, 2, -48*86400) }},
	{name: "a clock that jumps ahead", do: func(o outing, r *rand.Rand) outing {
		return retime(o, len(o.points)/2+r.IntN(len(o.points)/3), len(o.points), 2*86400)
	}},
	{name: "a clock that is set back", do: func(o outing, r *rand.Rand) outing {
		return retime(o, len(o.points)/2+r.IntN(len(o.points)/3), len(o.points), []float64{-3600, -300}[r.IntN(2)])
	}},
	{name: "points out of order", do: func(o outing, r *rand.Rand) outing {
		o.points = slices.Clone(o.points)
		i, j := somewhere(o, r), somewhere(o, r)
		o.points[i], o.points[i+1] = o.points[i+1], o.points[i]
		o.points = slices.Concat(o.points[:j], o.points[j+20:j+60], o.points[j:j+20], o.points[j+60:])
		return o
	}},
	{name: "a stretch that comes again", do: func(o outing, r *rand.Rand) outing {
		o.points = slices.Concat(o.points[:somewhere(o, r)], o.points)
		return o
	}},
	{name: "every point twice", silent: true, do: func(o outing, _ *rand.Rand) outing {
		var twice []point
		for _, p := range o.points {
			twice = append(twice, p, p)
		}
		o.points = twice
		return o
	}},
}

// truth returns the totals and records of an undamaged outing, by the plainest means.
func truth(o outing) map[string]float64 {
	last := o.points[len(o.points)-1]
	want := map[string]float64{
		"distance": last.distance, "moving time": last.at, "elapsed time": last.at, "speed": last.distance / last.at,
		"1 km": math.Inf(1), "5 km": math.Inf(1),
	}
	for i, p := range o.points[1:] {
		want["gain"] += max(0, p.altitude-o.points[i].altitude)
		want["heart rate"] += p.pulse * o.step / last.at
		want["power"] += p.watts * o.step / last.at
	}
	for i, from := range o.points {
		var joules float64
		for j := i + 1; j < len(o.points); j++ {
			p, before := o.points[j], o.points[j-1]
			joules += p.watts * o.step
			if p.at-from.at == 300 {
				want["5 min"] = max(want["5 min"], joules/300)
			}
			for name, metres := range map[string]float64{"1 km": 1000, "5 km": 5000} {
				over := p.distance - from.distance - metres
				if over >= 0 && over < p.distance-before.distance {
					want[name] = min(want[name], p.at-from.at-o.step*over/(p.distance-before.distance))
				}
			}
		}
	}
	return want
}

// results returns the figures of [truth] as they are listed, and as the samples give them.
func results(rec *activity.Recording) (listed, sampled map[string]float64) {
	a, set := rec.Activity, rec.Set
	listed = map[string]float64{
		"distance": a.Distance.Float(), "moving time": a.MovingTime.Float(), "elapsed time": a.ElapsedTime.Float(),
		"speed": a.Speed().Float(), "gain": a.ElevationGain.Float(), "heart rate": a.AverageHeartRate.Float(),
	}
	totals := set.Totals(set.All())
	gain, _ := set.Climbing(set.All())
	km, _ := analysis.BestTime(set, set.All(), 1000)
	fiveKM, _ := analysis.BestTime(set, set.All(), 5000)
	fiveMinutes, _ := analysis.BestMean(set, streams.Power, set.All(), 300)
	sampled = map[string]float64{
		"distance": totals.Distance, "moving time": totals.Moving, "elapsed time": totals.Elapsed, "gain": gain,
		"speed":      set.Mean(streams.Speed, set.All()).Value,
		"heart rate": set.Mean(streams.HeartRate, set.All()).Value,
		"power":      set.Mean(streams.Power, set.All()).Value,
		"1 km":       km.Seconds, "5 km": fiveKM.Seconds, "5 min": fiveMinutes.Value,
	}
	return listed, sampled
}

// A specimen is an undamaged outing with its true figures.
type specimen struct {
	outing
	want map[string]float64
}

func specimens() (all []specimen) {
	for i, sport := range []activity.Sport{activity.Run, activity.Ride, activity.Run, activity.Ride} {
		o := wander(sport, []float64{5, 5, 3, 2}[i], rand.New(rand.NewPCG(1, uint64(i))))
		all = append(all, specimen{o, truth(o)})
	}
	return all
}

// unmended are the cases that get a warning but not the clean figures: the clock is
// set back within a few samples of another fault in the order.
var unmended = []string{
	"a clock that jumps ahead and a clock that is set back, in a Ride every 2 s from fit",
	"a clock that is set back and points out of order, in a Ride every 5 s from fit",
}

func TestDamagedRecordingsGiveTheCleanFigures(t *testing.T) {
	all := specimens()
	everything := os.Getenv("MCP_STRAVA_TEST_LIMITS") != ""
	n := 0
	for i, first := range damages {
		for j, second := range damages[i:] {
			n++
			for c := range len(all) * len(sources) {
				s, source := all[c/len(sources)], sources[c%len(sources)]
				// Each damage meets every source alone, and each pair meets one.
				if !everything && (j == 0 && s.step != 5 || j > 0 && c != n%(len(all)*len(sources))) {
					continue
				}
				random := rand.New(rand.NewPCG(uint64(n), uint64(c)))
				name, o := first.name, first.do(s.outing, random)
				if j > 0 {
					name, o = name+" and "+second.name, second.do(o, random)
				}
				name = fmt.Sprintf("%s, in a %s every %g s from %s", name, s.sport, s.step, source)
				rec := o.through(t, source)
				if !slices.Contains(unmended, name) {
					wantFigures(t, name, rec, s.want, first.name == "a tunnel" || second.name == "a tunnel")
				}
				swallowed := first.name == "a stray fix" && second.name == "a tunnel" // if it lay in the tunnel
				if len(rec.Activity.Warnings) == 0 && (!first.silent || !second.silent) && !swallowed {
					t.Errorf("%s: there is no warning", name)
				}
			}
		}
	}
}

// wantFigures holds a recording to within 2% of the truth. In a tunnel, the power was lost.
func wantFigures(t *testing.T, name string, rec *activity.Recording, want map[string]float64, tunnel bool) {
	t.Helper()
	listed, sampled := results(rec)
	var misses []string
	for kind, got := range map[string]map[string]float64{"listed": listed, "sampled": sampled} {
		for figure, v := range got {
			lost := tunnel && figure == "5 min" && v < want[figure]
			if !lost && !(math.Abs(v/want[figure]-1) <= 0.02) {
				misses = append(misses, fmt.Sprintf("%s %s %.1f, want %.1f", kind, figure, v, want[figure]))
			}
		}
	}
	if off := rec.Activity.Start.Sub(start).Abs(); off.Minutes() > 1 {
		misses = append(misses, fmt.Sprint("the start is off by ", off))
	}
	if misses != nil {
		slices.Sort(misses)
		t.Errorf("%s: %q; warnings %q", name, misses, rec.Activity.Warnings)
	}
}

// wantUnchanged fails unless cleaning left a recording as it was.
func wantUnchanged(t *testing.T, name string, o outing) {
	t.Helper()
	for _, source := range sources {
		rec := o.through(t, source)
		if rec.Activity.Warnings != nil || rec.Set.Len() != len(o.points) || rec.Set.Aside() != nil {
			t.Errorf("%s from %s: %d of %d samples, warnings %q",
				name, source, rec.Set.Len(), len(o.points), rec.Activity.Warnings)
			continue
		}
		for _, k := range rec.Set.Keys() {
			if &rec.Set.Raw(k)[0] != &rec.Set.Mended(k)[0] {
				t.Errorf("%s from %s: %s was mended", name, source, k)
			}
		}
		if source == "api" && rec.Activity.Figures != o.stated() {
			t.Errorf("%s: the source's figures became %+v", name, rec.Activity.Figures)
		}
	}
}

func TestUndamagedRecordingsAreUnchanged(t *testing.T) {
	for _, s := range specimens() {
		wantUnchanged(t, string(s.sport), s.outing)
		wantFigures(t, string(s.sport), s.through(t, "gpx"), s.want, false)
	}
}

func TestRealEffortsAreUnchanged(t *testing.T) {
	jog := leg{seconds: 300, speed: 2.8, pulse: 140, cadence: 82, watts: 200}
	ride := leg{seconds: 600, speed: 6, grade: 0.04, pulse: 150, cadence: 80, watts: 250}
	rest := leg{seconds: 90, pulse: 120}
	sprint := leg{seconds: 10, speed: 10, pulse: 165, cadence: 130, watts: 900}
	lift := leg{seconds: 400, speed: 5, grade: 0.3}
	piste := leg{seconds: 120, speed: 22, grade: -0.22}
	bare := func(legs ...leg) []leg {
		for i := range legs {
			legs[i].pulse = 0
		}
		return legs
	}
	descent := leg{seconds: 300, speed: 25, grade: -0.07, pulse: 110}
	atSea := route(activity.Run, 1, jog, jog, jog).with(func(i int, p *point) {
		p.altitude = max(0, math.Round(3*math.Sin(float64(i)/40)))
	})
	for name, o := range map[string]outing{
		"a descent at 90 km/h":         route(activity.Ride, 1, ride, descent, ride),
		"the same without sensors":     route(activity.Ride, 5, bare(ride, descent, ride)...),
		"and without altitude":         route(activity.Ride, 5, ride, descent, ride).with(func(_ int, p *point) { p.altitude = 400 }),
		"an hour behind a motorbike":   route(activity.Ride, 5, ride, leg{3600, 19, 0, 170, 105, 330}),
		"a sprint on the track":        route(activity.Run, 1, jog, rest, sprint, rest, sprint, jog),
		"one that fills two samples":   route(activity.Run, 5, bare(jog, rest, sprint, rest, jog)...),
		"a cyclist's sprint":           route(activity.Ride, 1, ride, leg{12, 20, 0, 180, 130, 1500}, ride),
		"800 m in 1:50":                route(activity.Run, 1, bare(jog, leg{seconds: 110, speed: 7.27}, jog)...),
		"a marathoner's 20 km/h":       route(activity.Run, 5, bare(jog, leg{seconds: 3600, speed: 5.7})...),
		"a lift-served ski day":        route("AlpineSki", 2, lift, piste, leg{seconds: 400}, lift, piste, lift, piste),
		"a run at sea level":           atSea,
		"an altimeter that settles":    route(activity.Run, 5, bare(leg{seconds: 200, speed: 2.8, grade: 0.4}, jog, jog)...),
		"a fast bunch, by heart rate":  pulseOnly(route(activity.Ride, 5, ride, leg{seconds: 600, speed: 15, pulse: 135})),
		"a descent at a resting pulse": pulseOnly(route(activity.Ride, 5, ride, leg{600, 18, -0.06, 85, 0, 0})),
		"a vertical kilometre":         route(activity.Run, 5, jog, leg{2000, 1.6, 0.31, 180, 70, 350}),
		"drills on the spot, then off": route(activity.Run, 5, leg{seconds: 400, pulse: 130, cadence: 80, watts: 90}, jog, jog),
		"a stop for lunch":             retime(route(activity.Ride, 5, ride, ride), 100, 999, 3600),
		"a night in a hut":             retime(route("Walk", 5, leg{seconds: 2000, speed: 1.2}), 200, 999, 14*3600),
	} {
		wantUnchanged(t, name, o)
	}
}
