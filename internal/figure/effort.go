package figure

import (
	"math"

	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/streams"
)

func normalizedPower(s Subject, _ Args) Value {
	if why := analysis.PowerReason(s.Recording, s.Steps...); why != analysis.Supported {
		return none(why)
	}
	watts, seconds := analysis.NormalizedPower(s.Set, s.Steps...)
	if math.IsNaN(watts) {
		return none(analysis.TooShort)
	}
	v := number(watts)
	v.Seconds = seconds
	if seconds < analysis.SteadySeconds {
		v.warn(Brief, analysis.SteadySeconds)
	}
	return v
}

func variability(s Subject, _ Args) Value {
	np := s.Get(NP)
	return np.times(np.Seconds / analysis.Work(s.Set, s.Steps...))
}

func work(s Subject, _ Args) Value {
	mean := s.Set.Mean(streams.Power, s.Steps...)
	switch {
	case math.IsNaN(mean.Value) && mean.Coverage > 0:
		return none(analysis.PatchyPower)
	case math.IsNaN(mean.Value):
		return none(analysis.NoReadings)
	}
	return number(analysis.Work(s.Set, s.Steps...) / 1000)
}

func efficiency(s Subject, _ Args) Value {
	output, e, why := analysis.EfficiencyOf(s.Recording, s.Steps...)
	if why != analysis.Supported {
		return none(why)
	}
	if output.Key == streams.Speed {
		return number(60 * e.Factor()) // its usual unit is metres a minute
	}
	return number(e.Factor())
}

func decoupling(s Subject, _ Args) Value {
	if len(s.Steps) != 1 {
		return none(analysis.Broken)
	}
	d := analysis.DecouplingOf(s.Recording, s.Steps[0])
	if d.Reason != analysis.Supported {
		return none(d.Reason)
	}
	v := number(d.Percent)
	if d.Shifted {
		v.warn(Shifted, d.Shift)
	}
	if d.Uneven {
		v.warn(Uneven, d.Variability)
	}
	return v
}
