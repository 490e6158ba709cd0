package figure

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/features"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// sparseBelow is the share of the samples with a reading under which a mean says so.
const sparseBelow = 0.9

func mean(s Subject, args Args) Value {
	k := args.Stream
	if k == streams.Speed && s.share != nil {
		return number(s.share.Metres / s.share.Seconds)
	}
	if k == streams.Speed && s.IsLap() && s.stated.Distance.Or(1) == 0 {
		return number(0) // a rest: what its first sample shows belongs to the lap before
	}
	avg := s.Set.Mean(k, s.Steps...)
	v := number(avg.Value)
	if k == streams.Speed {
		return v
	}
	faulty := s.Set.Faults(k) != nil
	if faulty && v.Known() && avg.Clean != avg.Value && !math.IsNaN(avg.Clean) {
		v.warn(Faulty, avg.Clean)
	}
	// A gap in power counts as zeros, so its mean is of all the time or there is none.
	partial := v.Known() && k != streams.Power || !v.Known() && (faulty || k == streams.Power)
	if partial && avg.Coverage > 0 && avg.Coverage < sparseBelow {
		v.warn(Sparse, avg.Coverage)
	}
	return v
}

// reading returns the value of sample i, or none if i is -1.
func reading(s Subject, k streams.Key, i int) Value {
	if i < 0 {
		return none(analysis.NoReadings)
	}
	v := number(s.Set.At(k, i))
	v.At, v.Placed = streams.Span{First: i, Last: i}, true
	return v
}

func highest(s Subject, args Args) Value {
	if args.Pace {
		return slowest(s, args.Stream)
	}
	_, i := s.Set.Extremes(args.Stream, s.Samples...)
	v := reading(s, args.Stream, i)
	if v.Known() && features.IsGlitch(s.Set, args.Stream, i) {
		v.warn(Glitch, 0)
	}
	if args.Stream == streams.HeartRate {
		if later, dry := analysis.DryStrap(s.Set, i); dry {
			v.warn(DryStrap, later)
		}
	}
	return v
}

func lowest(s Subject, args Args) Value {
	if args.Pace {
		return highest(s, Args{Stream: args.Stream})
	}
	i, _ := s.Set.Extremes(args.Stream, s.Samples...)
	return reading(s, args.Stream, i)
}

// slowest returns the lowest speed that is still a pace, the earliest of equals.
func slowest(s Subject, k streams.Key) Value {
	speeds := s.Set.Values(k)
	at := -1
	for _, sp := range s.Samples {
		for i := sp.First; i <= sp.Last; i++ {
			if (at < 0 || speeds[i] < speeds[at]) && !math.IsNaN(s.Style.Convert(units.Pace, speeds[i])) {
				at = i
			}
		}
	}
	return reading(s, k, at)
}

func percentile(s Subject, args Args) Value {
	share := args.Percent / 100
	if args.Pace {
		share = 1 - share
	}
	return number(s.Set.Quantiles(args.Stream, []float64{share}, s.Steps...)[0])
}

// Quantity returns how the figure is shown.
func (args Args) Quantity(d *Def) units.Quantity {
	switch {
	case d.Takes == Nothing:
		return d.Quantity
	case args.Pace:
		return units.Pace
	case args.Stream.Own():
		return args.Own.Quantity
	}
	return args.Stream.Quantity(units.Other)
}

// shown returns the quantity of the stream.
func (args Args) shown() units.Quantity { return args.Quantity(&Def{Takes: AStream}) }

func deviation(s Subject, args Args) Value {
	var around float64
	if args.Pace {
		around = s.Set.Mean(args.Stream, s.Steps...).Value
	}
	return number(math.Abs(s.Style.Delta(args.shown(), s.Set.SD(args.Stream, s.Steps...), around)))
}

func first(s Subject, args Args) Value {
	values := s.Set.Values(args.Stream)
	for _, sp := range s.Samples {
		for i := sp.First; i <= sp.Last; i++ {
			if !math.IsNaN(values[i]) {
				return reading(s, args.Stream, i)
			}
		}
	}
	return none(analysis.NoReadings)
}

func last(s Subject, args Args) Value {
	values := s.Set.Values(args.Stream)
	for _, sp := range slices.Backward(s.Samples) {
		for i := sp.Last; i >= sp.First; i-- {
			if !math.IsNaN(values[i]) {
				return reading(s, args.Stream, i)
			}
		}
	}
	return none(analysis.NoReadings)
}

func change(s Subject, args Args) Value {
	from, to := first(s, args).V, last(s, args).V
	return number(s.Style.Convert(args.shown(), to) - s.Style.Convert(args.shown(), from))
}

// best returns the best window that lies within one run of steps, the earliest of equals.
func best(s Subject, args Args) Value {
	const slack = 1e-6 // absorbs rounding
	axis, length := streams.Time, args.Seconds
	if args.Metres > 0 {
		axis, length = streams.Distance, args.Metres*(1-analysis.Shortfall)
	}
	var top analysis.Effort
	var found bool
	for _, sp := range s.acrossPauses() {
		if !(s.Set.At(axis, sp.Last)-s.Set.At(axis, sp.First) >= length-slack) {
			continue
		}
		var effort analysis.Effort
		var ok bool
		if args.Metres > 0 {
			effort, ok = analysis.BestTime(s.Set, sp, args.Metres)
		} else {
			effort, ok = analysis.BestMean(s.Set, args.Stream, sp, args.Seconds)
		}
		if ok && (!found || effort.Value > top.Value+1e-9) {
			top, found = effort, true
		}
	}
	if !found {
		return none(analysis.NoWindow)
	}
	v := number(top.Value)
	v.At, v.Placed, v.Seconds = top.Span, true, top.Seconds
	if args.Stream == streams.Speed && !analysis.Humanly(s.Set.Gait(), top.Value*top.Seconds, top.Value) {
		v.warn(Superhuman, 0)
	}
	return v
}

// acrossPauses joins the steps that only a pause parts. A best effort may span one, which counts as zero.
func (s Subject) acrossPauses() (joined []streams.Span) {
	const leastPause = 0.5 // s
	paused := func(i int) bool {
		return s.Set.At(streams.Time, i)-s.Set.At(streams.Time, i-1)-s.Set.Recorded()[i] > leastPause
	}
	for _, sp := range s.Steps {
		last := len(joined) - 1
		if last >= 0 && sp.First <= joined[last].Last+1 && paused(joined[last].Last+1) {
			joined[last].Last = sp.Last
		} else {
			joined = append(joined, sp)
		}
	}
	return joined
}

func correlation(s Subject, args Args) Value {
	if !s.Set.Has(args.Other) {
		return none(analysis.Lacking(args.Other))
	}
	v := number(s.moments(args).correlation())
	if !v.Known() {
		return none(analysis.NoVariation)
	}
	return v
}

func trend(s Subject, args Args) Value {
	if len(s.Steps) != 1 {
		return none(analysis.NoTrend)
	}
	t := features.TrendOf(s.Set, args.Stream, s.Steps[0])
	if t.Confidence == features.Untested {
		return none(analysis.NoTrend)
	}
	v := number(t.Slope)
	v.Trend = t
	return v
}
