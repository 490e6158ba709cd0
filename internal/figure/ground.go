package figure

import (
	"math"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

func duration(s Subject, _ Args) Value {
	switch {
	case s.share != nil:
		return number(s.share.Seconds)
	case s.IsLap():
		return number(s.stated.MovingTime.Float())
	case s.Selection.Clock == nil:
		return number(s.Set.Totals(s.Steps...).Counted)
	}
	var seconds float64
	for _, sp := range s.Steps {
		seconds += s.Selection.Clock[sp.Last] - s.Selection.Clock[sp.First]
	}
	return number(seconds)
}

func elapsed(s Subject, _ Args) Value {
	t := s.Set.Totals(s.Steps...)
	if s.share != nil {
		t.Elapsed += s.share.Seconds - t.Counted
	}
	if s.Selection.SkipsPauses {
		return number(t.Recorded)
	}
	return number(t.Elapsed)
}

func movingTime(s Subject, _ Args) Value {
	t := s.Set.Totals(s.Steps...)
	if s.share != nil {
		return number(t.Moving + s.share.Seconds - t.Counted)
	}
	return number(t.Moving)
}

func stopped(s Subject, _ Args) Value {
	s.share = nil // both times must be of the same samples
	return number(max(0, s.Get(Elapsed).V-s.Get(MovingTime).V))
}

func distance(s Subject, _ Args) Value {
	switch {
	case s.share != nil:
		return number(s.share.Metres)
	case s.IsLap() && s.stated.Distance.Known():
		return number(s.stated.Distance.Float()) // even if it is 0, as for a rest
	}
	return number(s.Set.Totals(s.Steps...).Distance)
}

func gain(s Subject, _ Args) Value {
	up, _ := s.Set.Climbing(s.Steps...)
	return number(up)
}

func loss(s Subject, _ Args) Value {
	_, down := s.Set.Climbing(s.Steps...)
	return number(down)
}

func rise(s Subject, _ Args) Value {
	metres := math.NaN()
	for _, sp := range s.Steps {
		if own := analysis.Rise(s.Set, sp); !math.IsNaN(own) {
			metres = activity.Some(metres).Or(0) + own
		}
	}
	return number(metres)
}

func vam(s Subject, _ Args) Value {
	return number(3600 * s.Get(Rise).V / s.WithoutStanding().Get(Duration).V)
}

func gainRate(s Subject, _ Args) Value { return number(3600 * s.Get(Gain).V / s.Get(Duration).V) }

// gradeAdjusted puts the hills' effect on the mean speed that is shown beside it.
func gradeAdjusted(s Subject, _ Args) Value {
	switch {
	case s.Set.Gait() != units.OnFoot:
		return none(analysis.NotOnFoot)
	case analysis.Grades(s.Set) == nil:
		return none(analysis.NoAltitude)
	}
	hills := analysis.GradeAdjustedSpeed(s.Set, s.Steps...) / s.Set.Mean(streams.Speed, s.Steps...).Value
	return number(hills * s.Of(Avg, streams.Speed).V)
}

func fade(s Subject, _ Args) Value {
	if len(s.Steps) != 1 {
		return none(analysis.Broken)
	}
	p := analysis.PacingOf(s.Set, s.Steps[0])
	if p.Reason != analysis.Supported {
		return none(p.Reason)
	}
	speed := func(half streams.Share) Value { return s.OverShare(half).WithoutStanding().Of(Avg, streams.Speed) }
	return number(-PercentMore(speed(p.Halves[0]), speed(p.Halves[1])))
}

func share(s Subject, _ Args) Value {
	whole := s.Selection.Whole
	if whole == 0 {
		whole = s.Set.Totals(s.Set.All()).Counted
	}
	return number(100 * s.Get(Duration).V / whole)
}

func samples(s Subject, _ Args) Value {
	n := 0
	for _, sp := range s.Samples {
		n += sp.Len()
	}
	return number(float64(n))
}

func stretches(s Subject, _ Args) Value { return number(float64(len(s.Steps))) }
