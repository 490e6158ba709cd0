package figure

import (
	"math"

	"github.com/mcp-strava/mcp-strava/features"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A Value is a figure of one subject, with all that is needed to trust it.
type Value struct {
	// V is in stored units, or NaN if there is none.
	V float64
	// Sampled is what the samples give. It is V, unless that is the source's own figure.
	Sampled float64
	// Reason is why there is none.
	Reason   analysis.Reason
	Warnings []Warning
	// At is the samples that it stands for, if Placed: an extreme, or a best effort.
	At     streams.Span
	Placed bool
	// Seconds is the time that it covers, for a best effort and for what rests on power or heart rate.
	Seconds float64
	// Basis is the thresholds that it rests on, or lacks.
	Basis  []profile.Threshold
	Method Method         // of a load
	Trend  features.Trend // of a trend
}

// Known reports whether there is a figure.
func (v Value) Known() bool { return !math.IsNaN(v.V) }

// A Warning is a doubt about a value.
type Warning struct {
	Kind   Doubt
	Amount float64
}

// A Doubt is a kind of [Warning].
type Doubt uint8

// The doubts.
const (
	Glitch     Doubt = iota // a peak that no other sensor saw
	Faulty                  // it counts sensor faults, as Strava does; Amount is the figure without them
	Doubted                 // it rests on the stream Amount, which cleaning doubts; see [activity.Doubts]
	Sparse                  // only the share Amount of the samples have a reading
	ScaledUp                // from the share Amount of the time that has a reading
	Estimated               // the power is a guess, not a meter's
	Brief                   // it needs Amount seconds to say much
	Shifted                 // the effort changed by Amount percent, so it is not drift alone
	Uneven                  // the effort had a variability of Amount, so it is only a rough guide
	Superhuman              // faster than the world record, so the distance is faulty
	DryStrap                // see [analysis.DryStrap]; Amount is the peak after the warm-up
)

// Warning returns the amount of a doubt, and whether the value has it.
func (v Value) Warning(kind Doubt) (amount float64, has bool) {
	for _, w := range v.Warnings {
		if w.Kind == kind {
			return w.Amount, true
		}
	}
	return 0, false
}

// Has reports whether the value carries a doubt.
func (v Value) Has(kind Doubt) bool {
	_, has := v.Warning(kind)
	return has
}

func (v *Value) warn(kind Doubt, amount float64) {
	v.Warnings = append(v.Warnings, Warning{kind, amount})
}

// number returns a value without any doubt, or none if x is no finite number.
func number(x float64) Value {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return none(analysis.NoReadings)
	}
	return Value{V: x, Sampled: x}
}

func none(why analysis.Reason, lacking ...profile.Threshold) Value {
	return Value{V: math.NaN(), Sampled: math.NaN(), Reason: why, Basis: lacking}
}

// times returns v with its figure multiplied.
func (v Value) times(factor float64) Value {
	v.V, v.Sampled = v.V*factor, v.Sampled*factor
	return v
}
