package query

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/features"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Cell is one measure of one group.
type Cell struct {
	// Value is in stored units, or NaN if the group cannot give it. SD and Change
	// are differences, and are in the unit shown: seconds for a pace.
	Value float64
	// At is the sample of an extreme, a first or a last reading; otherwise -1.
	At int
	// Glitch marks a peak that no other sensor saw; see [features.IsGlitch].
	Glitch bool
	// Effort is the window of a Best that has a Value.
	Effort analysis.Effort
	// Average is the whole of an Avg.
	Average streams.Average
	// Trend is untested unless the group is one stretch.
	Trend features.Trend
}

// ofSamples reports whether the measure looks at samples rather than at the
// steps between them.
func (m Measure) ofSamples() bool {
	return slices.Contains([]Func{Min, Max, First, Last, Change, Count}, m.Func)
}

// ofPeak reports whether the measure is the stream's highest reading.
func (m Measure) ofPeak() bool {
	return m.Func == Max && m.Quantity != units.Pace || m.Func == Min && m.Quantity == units.Pace
}

func (e *evaluator) row(g Group) Row {
	r := Row{Group: g, Duration: e.duration(g.steps...), AsRecorded: g.lap != nil && !e.filter.stops}
	if r.AsRecorded {
		r.Duration = g.lap.Time
	}
	for _, m := range e.Measures {
		c := Cell{At: -1}
		switch {
		case m.Func == Best:
			c.Effort = e.best(m, g.steps)
			c.Value = c.Effort.Value
		case m.Func == Trend:
			if c.Value = math.NaN(); len(g.steps) == 1 {
				c.Trend = features.TrendOf(e.set, m.Key, g.steps[0])
			}
			if c.Trend.Confidence != features.Untested {
				c.Value = c.Trend.Slope
			}
		case m.Func == Avg:
			c.Average = e.set.Mean(m.Key, g.steps...)
			if c.Value = c.Average.Value; r.AsRecorded && m.Key == streams.Speed {
				c.Value = g.lap.Speed
			}
		case m.ofSamples():
			c.Value, c.At = e.reading(m, g.samples)
			c.Glitch = c.At >= 0 && m.ofPeak() && features.IsGlitch(e.set, m.Key, c.At)
		default:
			c.Value = e.figure(m, r)
		}
		r.Cells = append(r.Cells, c)
	}
	return r
}

// figure returns a measure that is one number over the steps of a row.
func (e *evaluator) figure(m Measure, r Row) float64 {
	set, steps := e.set, r.steps
	switch m.Func {
	case Percentile:
		p := m.Percent / 100
		if m.Quantity == units.Pace {
			p = 1 - p
		}
		return set.Quantiles(m.Key, []float64{p}, steps...)[0]
	case SD:
		var around float64
		if m.Quantity == units.Pace {
			around = set.Mean(m.Key, steps...).Value
		}
		return math.Abs(e.subject.Style.Delta(m.Quantity, set.SD(m.Key, steps...), around))
	case Corr:
		return correlation(set, m.Key, m.Other.Key, steps)
	case NP:
		watts, _ := analysis.NormalizedPower(set, steps...)
		return watts
	case Work:
		if math.IsNaN(set.Mean(streams.Power, steps...).Value) {
			return math.NaN()
		}
		return analysis.Work(set, steps...) / 1000
	case GAP:
		return analysis.GradeAdjustedSpeed(set, steps...)
	case Gain, Loss, VAM:
		gain, loss := set.Climbing(steps...)
		return map[Func]float64{Gain: gain, Loss: loss, VAM: gain / r.Duration * 3600}[m.Func]
	case Duration:
		return r.Duration
	case Share:
		return 100 * r.Duration / e.total
	case Runs:
		return float64(len(steps))
	}
	t := set.Totals(steps...)
	if e.skipPause {
		t.Elapsed = t.Recorded
	}
	if r.AsRecorded {
		t.Distance, t.Moving = r.lap.Distance, r.lap.Time
		t.Elapsed = max(t.Moving, e.subject.Activity.Laps[r.lap.Number-1].ElapsedTime.Or(t.Elapsed))
	}
	if !set.Has(streams.Distance) {
		t.Distance = math.NaN()
	}
	return map[Func]float64{Distance: t.Distance, Elapsed: t.Elapsed, Moving: t.Moving, Stopped: t.Elapsed - t.Moving}[m.Func]
}

// reading returns a measure of single samples, and the sample that has it.
func (e *evaluator) reading(m Measure, samples []streams.Span) (float64, int) {
	var at int
	switch m.Func {
	case Count:
		return float64(count(samples)), -1
	case Change:
		first, last := e.edge(m.Key, samples, false), e.edge(m.Key, samples, true)
		if first < 0 {
			return math.NaN(), -1
		}
		style := e.subject.Style
		return style.Convert(m.Quantity, e.set.At(m.Key, last)) - style.Convert(m.Quantity, e.set.At(m.Key, first)), -1
	case First, Last:
		at = e.edge(m.Key, samples, m.Func == Last)
	default:
		at = e.extreme(m, samples)
	}
	if at < 0 {
		return math.NaN(), -1
	}
	return e.set.At(m.Key, at), at
}

// edge returns the first or the last sample that has a true reading, or -1.
func (e *evaluator) edge(k streams.Key, samples []streams.Span, last bool) int {
	values := e.set.Values(k)
	for n := range samples {
		sp := samples[n]
		i, step := sp.First, 1
		if last {
			sp = samples[len(samples)-1-n]
			i, step = sp.Last, -1
		}
		for ; i >= sp.First && i <= sp.Last; i += step {
			if !math.IsNaN(values[i]) {
				return i
			}
		}
	}
	return -1
}

// extreme returns the sample of a minimum or a maximum, the earliest of equals,
// or -1. The lowest pace is the highest speed; the highest is the slowest that
// is still a pace.
func (e *evaluator) extreme(m Measure, samples []streams.Span) int {
	lowest, highest := e.set.Extremes(m.Key, samples...)
	if m.ofPeak() {
		return highest
	}
	values := e.set.Values(m.Key)
	hasPace := func(i int) bool { return !math.IsNaN(e.subject.Style.Convert(units.Pace, values[i])) }
	if m.Quantity != units.Pace || lowest < 0 || hasPace(lowest) {
		return lowest
	}
	lowest = -1
	for _, sp := range samples {
		for i := sp.First; i <= sp.Last; i++ {
			if (lowest < 0 || values[i] < values[lowest]) && hasPace(i) {
				lowest = i
			}
		}
	}
	return lowest
}

// best returns the best window that lies within one stretch, the earliest of equals.
func (e *evaluator) best(m Measure, steps []streams.Span) analysis.Effort {
	best := analysis.Effort{Value: math.NaN()}
	axis, length := e.set.Values(streams.Time), m.Seconds
	if m.Metres > 0 {
		axis, length = e.set.Values(streams.Distance), m.Metres
	}
	for _, sp := range steps {
		if axis[sp.Last]-axis[sp.First] < length-1e-6 {
			continue
		}
		var effort analysis.Effort
		var ok bool
		if m.Metres > 0 {
			effort, ok = analysis.BestTime(e.set, sp, m.Metres)
		} else {
			effort, ok = analysis.BestMean(e.set, m.Key, sp, m.Seconds)
		}
		if ok && (math.IsNaN(best.Value) || effort.Value > best.Value+1e-9) {
			best = effort
		}
	}
	return best
}

// correlation returns Pearson's r, weighted by time, over the steps that count
// towards the statistics of both streams; NaN if either is constant there.
func correlation(set *streams.Set, a, b streams.Key, steps []streams.Span) float64 {
	xs, ys, skipZero := set.Values(a), set.Values(b), b.Info(set.Gait()).SkipZero
	var x0, y0, n, sx, sy, sxx, syy, sxy float64
	for i, w := range set.Samples(a, steps...) {
		if math.IsNaN(ys[i]) || skipZero && ys[i] == 0 {
			continue
		}
		if n == 0 { // sums about the first reading keep their precision
			x0, y0 = xs[i], ys[i]
		}
		x, y := xs[i]-x0, ys[i]-y0
		n, sx, sy, sxx, syy, sxy = n+w, sx+w*x, sy+w*y, sxx+w*x*x, syy+w*y*y, sxy+w*x*y
	}
	return (n*sxy - sx*sy) / math.Sqrt((n*sxx-sx*sx)*(n*syy-sy*sy))
}
