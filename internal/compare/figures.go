// Package compare sets activities side by side: their figures, and the time
// that each took over the same distances.
//
// A difference is only worth having between like things. So a figure is the
// source's own for every activity or comes from the samples for every one, and
// a race says whether its entrants were on the same road.
package compare

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// An Entry is one of the things compared.
type Entry struct {
	Activity *activity.Activity
	Set      *streams.Set // nil without a recording
	Span     streams.Span
}

// A Figure is something that activities are compared on.
type Figure uint8

// The figures, in the order in which they are returned.
const (
	Distance Figure = iota
	Time            // without pauses
	Elapsed
	Speed
	GradeAdjusted // speed, on foot
	Gain
	HeartRate
	MaxHeartRate
	Power
	Normalized
	MaxPower
	Cadence
	Temperature

	numFigures
)

// A Row is one figure of every entry, in stored units; NaN where it is unknown.
type Row struct {
	Figure   Figure
	Values   []float64
	Recorded bool // the values are the sources' own
}

// Rows returns the figures that any entry has. If whole is set, a figure is the
// one that the athlete has seen, unless the samples give it for more entries.
func Rows(entries []Entry, whole bool) (rows []Row) {
	known := func(values []float64) int { return len(slices.DeleteFunc(slices.Clone(values), math.IsNaN)) }
	var own, sampled [numFigures][]float64
	for _, e := range entries {
		recorded, measured := e.recorded(), e.measured()
		for f := range numFigures {
			own[f], sampled[f] = append(own[f], recorded[f].Float()), append(sampled[f], measured[f].Float())
		}
	}
	if whole && known(own[Speed]) >= known(sampled[Speed]) {
		// The hills' effect goes on the pace that is shown beside it.
		for i, speed := range own[Speed] {
			sampled[GradeAdjusted][i] *= speed / sampled[Speed][i]
		}
	}
	for f := range numFigures {
		switch {
		case whole && known(own[f]) >= max(1, known(sampled[f])):
			rows = append(rows, Row{f, own[f], true})
		case known(sampled[f]) > 0:
			rows = append(rows, Row{f, sampled[f], false})
		}
	}
	return rows
}

// recorded returns the source's figures. Its weighted power is left out:
// Strava's formula is not the devices'.
func (e Entry) recorded() [numFigures]activity.Number {
	a := e.Activity
	return [numFigures]activity.Number{
		Distance: a.Distance.Positive(), Time: a.MovingTime, Elapsed: a.ElapsedTime, Speed: a.AverageSpeed.Positive(),
		Gain: a.ElevationGain, HeartRate: a.AverageHeartRate, MaxHeartRate: a.MaxHeartRate,
		Power: a.AveragePower, Cadence: a.AverageCadence,
	}
}

func (e Entry) measured() (figures [numFigures]activity.Number) {
	s, sp := e.Set, e.Span
	if s == nil {
		return figures
	}
	mean := func(k streams.Key) activity.Number { return activity.Some(s.Mean(k, sp).Value) }
	peak := func(k streams.Key) activity.Number { return activity.Some(s.Peak(k, sp)) }
	t := s.Totals(sp)
	gain, _ := s.Climbing(sp)
	figures = [numFigures]activity.Number{
		Distance: activity.Some(t.Distance).Positive(), Time: activity.Some(t.Counted), Elapsed: activity.Some(t.Elapsed),
		Speed: mean(streams.Speed).Positive(), Gain: activity.Some(gain),
		HeartRate: mean(streams.HeartRate), MaxHeartRate: peak(streams.HeartRate),
		Power: mean(streams.Power), MaxPower: peak(streams.Power), Cadence: mean(streams.Cadence), Temperature: mean(streams.Temperature),
	}
	if s.Gait() == units.OnFoot {
		figures[GradeAdjusted] = activity.Some(analysis.GradeAdjustedSpeed(s, sp)).Positive()
	}
	if s.Gait() == units.Cycling && !e.Activity.EstimatedPower {
		watts, _ := analysis.NormalizedPower(s, sp)
		figures[Normalized] = activity.Some(watts)
	}
	return figures
}
