package figure

import (
	"math"

	"github.com/mcp-strava/mcp-strava/features"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Combine is how the figures of several activities make one.
type Combine uint8

// The rules.
const (
	OneByOne     Combine = iota // they do not: each activity has its own
	Summed                      // Σx
	TimeWeighted                // Σwx / Σw, with w the seconds that x covers
	FourthPower                 // (Σwx⁴ / Σw)^¼
	Highest
	Lowest
	Pooled // from all their samples taken together, weighted by time
	Shared // Σ duration, as a percentage of a whole that only the question knows
)

// A Tally is one activity's figure with what it takes to combine it with others.
// It holds nothing of the recording.
type Tally struct {
	V        float64 // NaN if there is none
	Weight   float64 // the seconds that it covers
	Warnings []Warning
	Reason   analysis.Reason
	Method   Method

	pool  *pool           // of a Pooled figure
	trend *features.Trend // of a trend
}

// Known reports whether there is a figure.
func (t Tally) Known() bool { return !math.IsNaN(t.V) }

// Unbelievable reports whether a warning keeps the figure from being a record.
func (t Tally) Unbelievable() bool {
	v := Value{Warnings: t.Warnings}
	return v.Has(Superhuman) || v.Has(Doubted)
}

// NoTally returns the tally of an activity that has no such figure.
func NoTally(why analysis.Reason) Tally { return Tally{V: math.NaN(), Reason: why} }

// Tally returns what a value of this subject adds to a [Total].
func (s Subject) Tally(d *Def, args Args, v Value) Tally {
	t := Tally{V: v.V, Warnings: v.Warnings, Reason: v.Reason, Method: v.Method}
	switch {
	case !v.Known():
	case d == Trend:
		t.trend = &v.Trend
	case d == Best, d == Duration, d.Combine == FourthPower:
		t.Weight = v.Seconds
	case d.Combine == TimeWeighted:
		t.Weight = s.covered(d, args)
	case d.Combine == Pooled:
		t.pool = s.pool(d, args)
	case d.Combine == Shared:
		t.V = s.Get(Duration).V
	}
	return t
}

// covered returns the seconds that a mean is of.
func (s Subject) covered(d *Def, args Args) float64 {
	ofSpeed := d == GAP || d == Avg && args.Stream == streams.Speed
	if ofSpeed && s.stated != nil && s.stated.Distance.Or(0) > 0 {
		// So the mean speed of several activities is all their distance over all their time.
		return s.Get(Distance).V / s.Of(Avg, streams.Speed).V
	}
	switch {
	case s.Set == nil:
		return s.Activity.Time().Or(0)
	case d == Avg && !ofSpeed && args.Stream != streams.Power && s.Set.Has(args.Stream):
		var seconds float64 // with a reading; a gap in power counts as zeros
		for _, w := range s.Set.Samples(args.Stream, s.Steps...) {
			seconds += w
		}
		return seconds
	}
	return s.Get(Duration).V
}

// A Total combines the tallies of one figure. Its zero value needs Def and Args.
type Total struct {
	Def  *Def
	Args Args
	// Count is how many tallies had a figure.
	Count int
	// From is whose tally the total is, if Count is 1 or the figure is a best or an extreme.
	From int

	chosen      Tally // that of From
	sum, weight float64
	pooled      pooled
}

// leastWeight is that of a figure whose time is not known, so that it counts only if it is alone.
const leastWeight = 1e-9

// Add adds the tally of an activity that the caller knows by a number. Of equal extremes the first stays.
func (t *Total) Add(one Tally, who int) {
	if !one.Known() {
		return
	}
	if t.Count == 0 || t.beats(one.V, t.chosen.V) {
		t.chosen, t.From = one, who
	}
	t.Count++
	w := leastWeight
	if one.Weight > 0 && !math.IsInf(one.Weight, 0) {
		w = one.Weight
	}
	switch t.Def.Combine {
	case Summed, Shared:
		t.sum += one.V
		t.weight += one.Weight
	case TimeWeighted:
		t.sum += w * one.V
		t.weight += w
	case FourthPower:
		t.sum += w * math.Pow(one.V, 4)
		t.weight += w
	case Pooled:
		t.pooled.add(one.pool)
	}
}

// beats reports whether x is more extreme than y. The lowest pace is the highest speed.
func (t *Total) beats(x, y float64) bool {
	switch {
	case !t.Def.Combine.Picks():
		return false
	case t.Def == Best || (t.Def.Combine == Highest) != t.Args.Pace:
		return x > y
	}
	return x < y
}

// Picks reports whether the total is the figure of one of the activities.
func (c Combine) Picks() bool { return c == Highest || c == Lowest }

// Value returns the combined figure. It has the warnings of a figure that it was
// picked from or is made of alone.
func (t *Total) Value(style units.Style) Value {
	switch {
	case t.Count == 0:
		return none(analysis.NoReadings)
	case t.Count == 1 || t.Def.Combine.Picks():
		v := number(t.chosen.V)
		v.Warnings, v.Method, v.Seconds = t.chosen.Warnings, t.chosen.Method, t.chosen.Weight
		if t.chosen.trend != nil {
			v.Trend = *t.chosen.trend
		}
		return v
	}
	switch t.Def.Combine {
	case Summed, Shared:
		v := number(t.sum)
		v.Seconds = t.weight
		return v
	case TimeWeighted:
		return number(t.sum / t.weight)
	case FourthPower:
		return number(math.Pow(t.sum/t.weight, 0.25))
	case Pooled:
		return number(t.pooled.figure(t.Def, t.Args, style))
	}
	return none(analysis.Broken)
}
