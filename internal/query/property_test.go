package query_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// randomRide has uneven steps, repeated times, pauses, stops and gaps.
func randomRide(rng *rand.Rand) *raw {
	n := 40 + rng.IntN(200)
	r := &raw{time: []float64{float64(rng.IntN(3))}, distance: []float64{0}, readings: map[string][]float64{}}
	moving, timer := []float64{0}, []float64{0}
	longest, pauses := 1+rng.IntN(7), 0
	for i := 1; i < n; i++ {
		step := float64(1 + rng.IntN(longest))
		ran, going := step, float64(min(1, rng.IntN(12)))
		switch {
		case i == 1:
			going = 1
		case rng.IntN(40) == 0 && pauses < 4:
			step, ran, going, pauses = float64(100+rng.IntN(200)), float64(rng.IntN(3)), 0, pauses+1
		case rng.IntN(60) == 0:
			step, ran = 0, 0
		}
		r.time, timer, moving = append(r.time, r.time[i-1]+step), append(timer, ran), append(moving, going)
		ridden := going * step * float64(4+rng.IntN(8))
		r.distance = append(r.distance, r.distance[i-1]+ridden+min(step, float64(rng.IntN(3))))
		if rng.IntN(30) == 0 || i == n-1 {
			r.lapEnds = append(r.lapEnds, i)
		}
	}
	if rng.IntN(3) > 0 {
		r.moving = moving
	}
	if rng.IntN(3) == 0 {
		r.timer = timer
	}
	walk := func(name string, start, stride, low, high float64, gaps bool) {
		for v, gap := start, 0; len(r.readings[name]) < n; gap-- {
			v = min(high, max(low, v+stride*float64(rng.IntN(9)-4)))
			if gaps && len(r.readings[name]) > 0 && rng.IntN(40) == 0 {
				gap = 1 + rng.IntN(12)
			}
			reading := v
			if gap > 0 {
				reading = math.NaN()
			}
			r.readings[name] = append(r.readings[name], reading)
		}
	}
	walk("heartrate", 140, 0.5, 90, 190, true)
	walk("cadence", 30, 5, 0, 110, true)
	walk("watts", 200, 10, 10, 600, false)
	walk("grade", 0, 0.25, -12, 12, true)
	walk("speed", 8, 0.25, 1, 20, false)
	return r
}

func (r *raw) subject(t testing.TB, span streams.Span) query.Subject {
	columns := map[streams.Key][]float64{streams.Time: r.time, streams.Distance: r.distance, streams.Moving: r.moving}
	for name, values := range r.readings {
		k, _ := streams.ParseKey(name)
		columns[k] = values
	}
	set, err := streams.New(streams.Data{Columns: columns, Gait: units.Cycling, Timer: r.timer})
	if err != nil {
		t.Fatal(err)
	}
	a := &activity.Activity{ID: "1", Sport: activity.Ride}
	first := 0
	for _, last := range r.lapEnds {
		a.Laps, first = append(a.Laps, activity.Lap{Span: streams.Span{First: first, Last: last}}), last
	}
	s := subjectOf(&activity.Recording{Activity: a, Set: set}, units.Metric)
	s.Span = span
	return s
}

// A drawn is a random condition, as text and as a predicate.
type drawn struct {
	text     string
	holds    predicate
	readings bool // it looks at a sensor
}

func (r *raw) randomCondition(rng *rand.Rand, depth int) drawn {
	if depth == 0 {
		return r.randomComparison(rng)
	}
	a, b := r.randomCondition(rng, rng.IntN(depth)), r.randomCondition(rng, rng.IntN(depth))
	switch readings := a.readings || b.readings; rng.IntN(3) {
	case 0:
		both := func(i int, step bool) truth { return min(a.holds(i, step), b.holds(i, step)) }
		return drawn{"(" + a.text + " and " + b.text + ")", both, readings}
	case 1:
		either := func(i int, step bool) truth { return max(a.holds(i, step), b.holds(i, step)) }
		return drawn{"(" + a.text + " or " + b.text + ")", either, readings}
	}
	return drawn{"not " + a.text, func(i int, step bool) truth { return -a.holds(i, step) }, a.readings}
}

func (r *raw) randomComparison(rng *rand.Rand) drawn {
	op := []string{"<", "<=", ">", ">="}[rng.IntN(4)]
	compare := func(a, b float64) truth {
		if math.IsNaN(a) {
			return unknown
		}
		return truthOf(map[string]bool{"<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}[op])
	}
	name := []string{"heartrate", "cadence", "watts", "grade", "speed", "time", "distance", "missing"}[rng.IntN(8)]
	switch name {
	case "missing":
		missing := func(i int, _ bool) truth { return truthOf(math.IsNaN(r.readings["heartrate"][i])) }
		return drawn{"heartrate is missing", missing, true}
	case "time", "distance":
		axis, unit := r.time, "s"
		if name == "distance" {
			axis, unit = r.distance, "m"
		}
		bound := axis[rng.IntN(len(axis))]
		return drawn{fmt.Sprint(name, op, bound, unit), func(i int, step bool) truth {
			if step && axis[i] > axis[i-1] { // the step lies before its sample; the axes are whole numbers
				return compare(axis[i]-0.5, bound)
			}
			return compare(axis[i], bound)
		}, false}
	}
	values := r.readings[name]
	bound := values[rng.IntN(len(values))]
	if math.IsNaN(bound) {
		bound = values[0]
	}
	text := fmt.Sprint(name, " ", op, " ", bound)
	if name == "speed" { // a bare number is in km/h
		text = fmt.Sprintf("speed %s %.1f", op, bound*3.6)
	}
	return drawn{text, func(i int, _ bool) truth { return compare(values[i], bound) }, true}
}

// parts divides what matches in the way that group_by says.
func (r *raw) parts(groupBy string, span streams.Span, all pick, pausesBreak bool) (picks []pick) {
	keep := func(list []int, in func(int) bool) []int {
		return slices.DeleteFunc(slices.Clone(list), func(i int) bool { return !in(i) })
	}
	between := func(first, last int) pick {
		return pick{
			keep(all.samples, func(i int) bool { return i >= first && i <= last }),
			keep(all.steps, func(i int) bool { return i > first && i <= last }),
		}
	}
	var ends []int
	switch groupBy {
	case "":
		return []pick{all}
	case "stretch":
		for _, steps := range r.stretches(all.steps, pausesBreak) {
			p := between(steps[0]-1, steps[len(steps)-1])
			if pausesBreak && r.paused(steps[0]) {
				p.samples = keep(p.samples, func(i int) bool { return i >= steps[0] })
			}
			picks = append(picks, p)
		}
		return picks
	case "bin(grade, 2)", "zone(watts)":
		name, floors := "watts", []float64{0, 144, 196, 235, 274, 313, 391, math.Inf(1)} // of an FTP of 260
		if groupBy != "zone(watts)" {
			name, floors = "grade", []float64{-12, -10, -8, -6, -4, -2, 0, 2, 4, 6, 8, 10, 12, 14}
		}
		for b := range len(floors) - 1 {
			in := func(i int) bool { return r.readings[name][i] >= floors[b] && r.readings[name][i] < floors[b+1] }
			if p := (pick{keep(all.samples, in), keep(all.steps, in)}); name == "watts" || r.duration(p.steps) > 0 {
				picks = append(picks, p)
			}
		}
		return picks
	case "lap":
		ends = r.lapEnds
	case "2min":
		for i := span.First + 1; i < span.Last; i++ {
			if math.Ceil(r.time[i]/120) != math.Ceil(r.time[i+1]/120) {
				ends = append(ends, i)
			}
		}
	case "half(time)":
		var seconds, all float64
		for i := span.First + 1; i <= span.Last; i++ {
			all += r.weight(i)
		}
		for ends = []int{span.First}; seconds < all/2; seconds += r.weight(ends[0]) {
			ends[0]++
		}
	}
	first := 0
	for _, last := range append(slices.Clone(ends), span.Last) {
		if p := between(first, last); len(p.steps) > 0 {
			picks = append(picks, p)
		}
		first = last
	}
	return picks
}

func TestAgainstNaiveReference(t *testing.T) {
	rows := 0
	for seed := range uint64(2000) {
		rng := rand.New(rand.NewPCG(seed, 7))
		r := randomRide(rng)
		span := streams.Span{Last: len(r.time) - 1}
		if rng.IntN(2) == 0 {
			span = streams.Span{First: rng.IntN(15), Last: span.Last - rng.IntN(15)}
		}
		groupBy := []string{"", "", "stretch", "lap", "2min", "half(time)", "bin(grade, 2)", "zone(watts)"}[rng.IntN(8)]
		c := drawn{holds: func(int, bool) truth { return yes }}
		if groupBy == "stretch" || rng.IntN(5) > 0 {
			c = r.randomCondition(rng, rng.IntN(4))
		}
		pausesBreak := c.readings || groupBy == "bin(grade, 2)" || groupBy == "zone(watts)"
		var all pick
		for i := span.First; i <= span.Last; i++ {
			if c.holds(i, false) == yes {
				all.samples = append(all.samples, i)
			}
			if i > span.First && c.holds(i, true) == yes && (!pausesBreak || !r.paused(i) || r.recorded(i) > 0) {
				all.steps = append(all.steps, i)
			}
		}
		percent, window := rng.IntN(101), 1+rng.IntN(40)
		request := query.Request{Where: c.text, GroupBy: groupBy, Select: []string{
			"avg(heartrate)", "avg(cadence)", "avg(speed)", "max(heartrate)", "min(cadence)",
			fmt.Sprintf("p%d(watts)", percent),
			"sd(grade)", "corr(heartrate, cadence)", fmt.Sprintf("best(watts, %ds)", window),
			"duration", "distance", "stretches",
		}}
		got, want := run(t, r.subject(t, span), request), r.parts(groupBy, span, all, pausesBreak)
		if got.Groups != len(want) {
			t.Fatalf("seed %d, %+v: %d groups, want %d", seed, request, got.Groups, len(want))
		}
		for n, row := range got.Rows {
			if groupBy == "stretch" {
				n = row.Number - 1
			}
			p := want[n]
			highest, lowest := r.extreme("heartrate", p.samples, 1), r.extreme("cadence", p.samples, -1)
			grades, stretches := r.seconds("grade", p.steps), r.stretches(p.steps, pausesBreak)
			speed := r.speed(p.steps)
			if row.AsRecorded && !math.IsNaN(speed) { // a lap's speed is all its distance over its time
				speed = r.covered(p.steps) / r.duration(p.steps)
			}
			for m, figure := range []float64{
				mean(r.seconds("heartrate", p.steps)), mean(r.seconds("cadence", p.steps)), speed,
				float64(highest), float64(lowest),
				percentile(r.seconds("watts", p.steps), percent), math.Sqrt(covariance(grades, grades)),
				r.correlation("heartrate", "cadence", p.steps), r.bestPower(r.joinedOverPauses(stretches), window),
				r.duration(p.steps), r.covered(p.steps), float64(len(stretches)),
			} {
				value := row.Cells[m].V
				if m == 3 || m == 4 {
					value = -1
				}
				if (m == 3 || m == 4) && row.Cells[m].Placed {
					value = float64(row.Cells[m].At.First)
				}
				if m < 2 && math.IsNaN(value) &&
					4*float64(len(r.seconds([]string{"heartrate", "cadence"}[m], p.steps))) < r.duration(p.steps) {
					continue // a signal for under a quarter of the time may give no mean
				}
				if math.IsNaN(value) != math.IsNaN(figure) || math.Abs(value-figure) > 1e-6 {
					t.Fatalf("seed %d, where %q by %q, row %d: %s is %v, want %v",
						seed, c.text, groupBy, n, request.Select[m], value, figure)
				}
			}
			rows++
		}
	}
	if rows < 5000 {
		t.Errorf("only %d rows were compared", rows)
	}
}
