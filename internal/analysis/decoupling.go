package analysis

import (
	"cmp"
	"math"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// What decoupling asks of the data.
const (
	warmUp        = 600  // s at the start of a recording that are left out
	SteadySeconds = 1200 // s that must remain
	largeShift    = 10   // % between the halves' power, above which the effort has changed
)

// The variability of power up to which an effort is steady, and up to which its
// decoupling is still a rough guide. Speed varies less: see [Output.spread].
const steadyVariability, roughVariability = 1.1, 1.4

// MaxVariability returns the most uneven output that has a decoupling.
func (o Output) MaxVariability() float64 { return 1 + (roughVariability-1)*o.spread() }

// An Efficiency is output set against heart rate.
type Efficiency struct {
	Output    float64 // normalized power, or speed
	HeartRate float64
}

// Factor returns the efficiency factor: output per heartbeat a minute.
func (e Efficiency) Factor() float64 { return e.Output / e.HeartRate }

// A Decoupling compares the efficiency of two halves.
type Decoupling struct {
	// Reason is why there are no Halves and no Percent. With Unsteady and
	// Repeats, the other fields still stand.
	Reason      Reason
	Output      Output
	Span        streams.Span // after the warm-up
	Variability float64      // the fourth-power mean of 30 s means of output, over its plain mean
	Halves      [2]Efficiency
	Percent     float64 // 100 · (EF₁ − EF₂) / EF₁: positive means fading
	// Shift is how many percent the second half's output is above the first's. With
	// Shifted it is so large that Percent shows a change of effort as much as drift.
	Shift   float64
	Shifted bool
	// Uneven says that the effort was not steady, so that Percent is only a rough guide.
	Uneven bool
}

// DecouplingOf returns the aerobic decoupling of a span. The recording's first
// ten minutes are left out, and the rest is halved by counted time.
func DecouplingOf(rec *activity.Recording, sp streams.Span) Decoupling {
	s := rec.Set
	var d Decoupling
	d.Output, d.Reason = outputOf(rec, sp)
	if d.Reason != Supported {
		return d
	}
	d.Reason = HeartRateReason(s, sp)
	if d.Reason != Supported {
		return d
	}
	selected := sp
	sp.First = min(sp.Last, max(sp.First, afterWarmUp(s).First))
	seconds := s.Totals(sp).Counted
	if seconds < SteadySeconds {
		d.Reason = TooShort
		return d
	}
	middle := after(s, sp, seconds/2)
	d.Span = sp
	d.Variability = d.Output.variability(s, sp)
	for i, half := range []streams.Span{{First: sp.First, Last: middle}, {First: middle, Last: sp.Last}} {
		d.Halves[i] = d.Output.efficiency(s, half)
		switch {
		case HeartRateReason(s, half) != Supported:
			d.Reason = PatchyHeartRate
		case d.Halves[i].Output > 0:
		case d.Output.Key == streams.Power:
			d.Reason = PatchyPower
		default:
			d.Reason = NoDistance
		}
	}
	switch {
	case d.Reason != Supported:
	case d.Variability > d.Output.MaxVariability():
		d.Reason = Unsteady
	case repeatedSeconds(s, d.Output, selected) > seconds/10:
		d.Reason = Repeats
	}
	d.Shift = change(d.Halves[0].Output, d.Halves[1].Output)
	d.Shifted = math.Abs(d.Shift) > largeShift*d.Output.spread()
	d.Uneven = d.Variability > 1+(steadyVariability-1)*d.Output.spread()
	d.Percent = 100 * (1 - d.Halves[1].Factor()/d.Halves[0].Factor())
	return d
}

// repeatedSeconds returns how much of a span was the work of sets.
func repeatedSeconds(s *streams.Set, o Output, sp streams.Span) (seconds float64) {
	for _, r := range foundEfforts(s, o, sp) {
		if r.Evidence != Sustained {
			seconds += s.Totals(r.Span).Counted
		}
	}
	return seconds
}

// afterWarmUp returns all of a recording but its first ten minutes.
func afterWarmUp(s *streams.Set) streams.Span {
	return streams.Span{First: after(s, s.All(), warmUp), Last: s.Len() - 1}
}

// after returns the sample at which so many counted seconds of the span have passed.
func after(s *streams.Set, sp streams.Span, seconds float64) int {
	i := sp.First
	for weights := s.Weights(); i < sp.Last && seconds > slack; seconds -= weights[i] {
		i++
	}
	return i
}

// EfficiencyOf returns the efficiency of the spans, without the recording's first ten minutes.
func EfficiencyOf(rec *activity.Recording, spans ...streams.Span) (Output, Efficiency, Reason) {
	s := rec.Set
	warm := afterWarmUp(s)
	var kept []streams.Span
	for _, sp := range spans {
		if shared := sp.Intersect(warm); shared.Len() > 1 {
			kept = append(kept, shared)
		}
	}
	if kept == nil {
		return Output{}, Efficiency{}, TooShort
	}
	output, why := outputOf(rec, spans...)
	why = cmp.Or(why, HeartRateReason(s, kept...))
	if why != Supported {
		return output, Efficiency{}, why
	}
	return output, output.efficiency(s, kept...), Supported
}

func (o Output) efficiency(s *streams.Set, spans ...streams.Span) Efficiency {
	e := Efficiency{Output: o.mean(s, spans...), HeartRate: s.Mean(streams.HeartRate, spans...).Value}
	if o.Key == streams.Power {
		e.Output, _ = NormalizedPower(s, spans...)
	}
	return e
}

// variability returns the variability index, and its like for speed.
func (o Output) variability(s *streams.Set, sp streams.Span) float64 {
	if o.Key == streams.Power {
		np, seconds := NormalizedPower(s, sp)
		return np * seconds / Work(s, sp)
	}
	normalized, mean := o.speeds(s, sp)
	return normalized / mean
}

// NormalizedSpeed is to speed what [NormalizedPower] is to power, over the time
// that means cover. On foot it is grade-adjusted. It is NaN under 30 s.
func NormalizedSpeed(s *streams.Set, spans ...streams.Span) float64 {
	adjusted := s.Gait() == units.OnFoot && Grades(s) != nil && travelled(s) != nil
	normalized, _ := Output{streams.Speed, adjusted}.speeds(s, spans...)
	return normalized
}

// speeds returns the fourth-power mean of the 30 s means of speed, and its plain mean.
func (o Output) speeds(s *streams.Set, spans ...streams.Span) (normalized, mean float64) {
	distance := travelled(s)
	speeds := s.Values(streams.Speed)
	weights := s.Weights()
	switch {
	case o.Adjusted:
		distance = o.integral(s).y
	case distance == nil && speeds == nil:
		return math.NaN(), math.NaN()
	}
	var roll rolling
	var metres, seconds float64
	for _, sp := range spans {
		for i := sp.First + 1; i <= sp.Last && seconds <= streams.MaxSamples; i++ {
			var speed float64
			w := weights[i]
			switch {
			case w == 0 || w > streams.MaxSamples || distance == nil && math.IsNaN(speeds[i]):
				continue
			case distance == nil:
				speed = speeds[i]
			default:
				speed = (distance[i] - distance[i-1]) / w
			}
			roll.add(speed, w)
			metres += speed * w
			seconds += w
		}
	}
	return roll.normalized(), metres / seconds
}
