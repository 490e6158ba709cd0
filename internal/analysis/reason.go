package analysis

import (
	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Reason is why the data cannot support a result.
type Reason uint8

// The reasons.
const (
	Supported       Reason = iota // no reason: the result stands
	NoTime                        // no time stream
	NoDistance                    // no distance covered
	NoAltitude                    // no altitude stream
	NoPower                       // no power stream
	EstimatedPower                // power is a guess, not a meter's
	PatchyPower                   // the meter worked for under 70% of the time
	NoHeartRate                   // no heart-rate stream
	PatchyHeartRate               // the sensor worked for under 70% of the time
	TooShort                      // less time or distance than the method needs
	Unsteady                      // the method needs an even effort
	Repeats                       // the method needs an even effort, and these were intervals
	NoFTP                         // a ride, but no FTP is known
	NotCycling                    // FTP belongs to another sport
	NoMaxHR                       // neither maximum nor threshold heart rate is known
	OddHeartRates                 // resting, threshold and maximum heart rate are not in that order
)

// PowerReason returns why a span of the recording has no power to work with, or Supported.
func PowerReason(rec *activity.Recording, sp streams.Span) Reason {
	switch {
	case rec.Activity.EstimatedPower:
		return EstimatedPower
	case !rec.Set.Has(streams.Power):
		return NoPower
	}
	switch mean := rec.Set.Mean(streams.Power, sp); {
	case mean.Coverage > 0 && mean.Coverage < minCoverage:
		return PatchyPower
	case !(mean.Clean >= 1):
		return NoPower
	}
	return Supported
}

// HeartRateReason returns why a span has no heart rate to work with, or Supported.
func HeartRateReason(s *streams.Set, sp streams.Span) Reason {
	switch mean := s.Mean(streams.HeartRate, sp); {
	case mean.Coverage == 0:
		return NoHeartRate
	case mean.Coverage < minCoverage:
		return PatchyHeartRate
	case !(mean.Value > 0):
		return NoHeartRate
	}
	return Supported
}

// SpikyPower reports whether the meter gave impossible readings three times or
// more. Such a meter also gives false readings that are just possible.
func SpikyPower(s *streams.Set) bool {
	spikes := 0
	for _, f := range s.Faults(streams.Power) {
		if f.Kind == streams.Impossible {
			spikes++
		}
	}
	return spikes >= 3
}

// An Output is the stream that measures how hard the athlete worked.
type Output struct {
	Key      streams.Key // Power or Speed
	Adjusted bool        // speed is grade-adjusted
}

// outputOf picks speed on foot and in the water, and power otherwise, with the
// other as second choice. A cyclist's speed is no choice at all: it says more
// about the road and the wind than about the rider.
func outputOf(rec *activity.Recording, sp streams.Span) (Output, Reason) {
	s := rec.Set
	if !s.Has(streams.Time) {
		return Output{}, NoTime
	}
	moves, noPower := s.Mean(streams.Speed, sp).Value > 0, PowerReason(rec, sp)
	bySpeed := s.Gait() == units.OnFoot || s.Gait() == units.Swimming
	switch {
	case moves && (bySpeed || noPower != Supported && s.Gait() == units.Rowing):
		return Output{streams.Speed, s.Gait() == units.OnFoot && GradeAdjustedSpeed(s, sp) > 0}, Supported
	case noPower == Supported:
		return Output{Key: streams.Power}, Supported
	case bySpeed:
		return Output{}, NoDistance
	}
	return Output{}, noPower
}

// mean returns the output's mean over the spans, without dropouts.
func (o Output) mean(s *streams.Set, spans ...streams.Span) float64 {
	if o.Adjusted {
		return GradeAdjustedSpeed(s, spans...)
	}
	return s.Mean(o.Key, spans...).Clean
}

type adjustedKey struct{}

// integral returns the output summed over elapsed time.
func (o Output) integral(s *streams.Set) *curve {
	if !o.Adjusted {
		return integral(s, o.Key)
	}
	return streams.Memo(s, adjustedKey{}, func() *curve {
		d, grades := travelled(s), Grades(s)
		flat := make([]float64, len(d))
		for i := 1; i < len(d); i++ {
			flat[i] = flat[i-1] + gradeFactor(grades[i])*(d[i]-d[i-1])
		}
		return &curve{x: s.Values(streams.Time), y: flat}
	})
}

// binned returns the mean slope of c in each whole bin between two values of x.
func (c curve) binned(from, to, width float64) []float64 {
	bins := make([]float64, int((to-from)/width))
	j := 1
	at := func(x float64) float64 {
		for j < len(c.x)-1 && c.x[j] < x {
			j++
		}
		if c.x[j] == c.x[j-1] {
			return c.y[j]
		}
		return c.y[j] - (c.y[j]-c.y[j-1])*(c.x[j]-x)/(c.x[j]-c.x[j-1])
	}
	for i, before := 0, 0.0; i < len(bins); i++ {
		if i == 0 {
			before = at(from)
		}
		after := at(from + float64(i+1)*width)
		bins[i], before = (after-before)/width, after
	}
	return bins
}
