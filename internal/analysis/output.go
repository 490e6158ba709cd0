package analysis

import (
	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// An Output is the stream that measures how hard the athlete worked.
type Output struct {
	Key      streams.Key // Power or Speed
	Adjusted bool        // speed is grade-adjusted
}

// outputOf picks speed on foot and in the water, and power otherwise, with the
// other as second choice. A cyclist's speed is no choice at all: it says more
// about the road and the wind than about the rider.
func outputOf(rec *activity.Recording, spans ...streams.Span) (Output, Reason) {
	s := rec.Set
	if !s.Has(streams.Time) {
		return Output{}, NoTime
	}
	moves := s.Mean(streams.Speed, spans...).Value > 0
	noPower := PowerReason(rec, spans...)
	bySpeed := s.Gait() == units.OnFoot || s.Gait() == units.Swimming
	switch {
	case moves && (bySpeed || noPower != Supported && s.Gait() == units.Rowing):
		trusted := rec.Activity == nil || !rec.Activity.Doubted.Gain // false hills would pass for effort
		adjusted := trusted && s.Gait() == units.OnFoot && GradeAdjustedSpeed(s, spans...) > 0
		return Output{streams.Speed, adjusted}, Supported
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

// spread returns how much the output varies with effort, power being 1.
func (o Output) spread() float64 {
	if o.Key == streams.Power {
		return 1
	}
	return 0.5
}
