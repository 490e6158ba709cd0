package claim

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

const (
	steadySpread      = 0.05 // the most that the figures of steady parts spread, as a share of their mean
	steadySpeedRange  = 0.25 // the widest range of the middle four fifths of a steady speed, as a share of it
	steadyVariability = 1.05 // the highest variability index of steady power
	steadySize        = 0.3  // how far a steadiness stands out, beside a change
)

// steadinessAcross evaluates whether the parts' figures are alike.
func (w *Workout) steadinessAcross(c Claim) (Finding, error) {
	values, err := w.measureEach(c.Figure, c.Over)
	if err != nil {
		return Finding{}, err
	}
	level := mean(values)
	spread := slices.Max(values) - slices.Min(values)
	limit := 2 * w.leastChange(c.Figure, level)
	var percent string
	if w.proportional(c.Figure) && level > 0 {
		limit = steadySpread * level
		percent = ", a spread of " + units.Fixed(100*spread/level, 1) + "%"
	}
	f := Finding{outcome: Uneven, size: steadySize}
	if spread <= limit {
		f.outcome, f.shown = Steady, c.Over.Spans()
	}
	v := w.measure(c.Figure, c.Over)
	f.Truth = max(agreement(c.Says, f.outcome), w.valueTruth(c.Figure, c.Value, v))
	f.Text = sentence("%s was %s across %s: %s%s%s", w.label(c.Figure), f.outcome, w.where(c.Over),
		w.listed(c.Figure, values), w.pooledWarnings(c.Figure, c.Over), percent)
	return f, nil
}

// swing says whether a stream is steady in a place, and why: it is if four
// fifths of the time lie within a notable change of their middle. Power swings
// from stroke to stroke, so there a low variability index is enough.
func (w *Workout) swing(k streams.Key, p Place) (outcome Predicate, why string, err error) {
	subject := w.subject(p)
	low := subject.Measure(figure.Percentile, figure.Args{Stream: k, Percent: 10}).V
	high := subject.Measure(figure.Percentile, figure.Args{Stream: k, Percent: 90}).V
	if math.IsNaN(low + high) {
		return "", "", ErrNoFigure
	}
	steady := high-low <= 2*w.notable(k, (low+high)/2)
	if k == streams.Speed { // what a runner hardly notices is much of a walker's speed
		steady = steady && high-low <= steadySpeedRange*(low+high)/2
	}
	why = fmt.Sprintf("80%% of the time between %s and %s", w.number(Mean(k), low), w.text(Mean(k), high))
	if k == streams.Power && len(p.Parts) == 1 {
		index := subject.Get(figure.Variability)
		if index.Known() {
			steady = index.V <= steadyVariability
			why += ", variability index " + w.number(Figure{Def: figure.Variability}, index.V)
		}
	}
	if steady {
		return Steady, why, nil
	}
	return Uneven, why, nil
}

// steadinessWithin evaluates whether a stream holds its level inside each part.
func (w *Workout) steadinessWithin(c Claim) (Finding, error) {
	if c.Figure.Def != figure.Avg {
		return Finding{}, ErrNoFigure
	}
	var outcomes []Predicate
	for _, part := range c.Over.Parts {
		outcome, _, err := w.swing(c.Figure.Stream, PlaceOf(part))
		if err != nil {
			return Finding{}, err
		}
		outcomes = append(outcomes, outcome)
	}
	f := Finding{size: steadySize}
	f.outcome, f.Truth = w.tally(c, outcomes)
	f.Truth = max(f.Truth, w.valueTruth(c.Figure, c.Value, w.measure(c.Figure, c.Over)))
	if f.outcome != "" {
		f.shown = c.Over.Spans()
	}
	_, why, err := w.swing(c.Figure.Stream, c.Over)
	f.Text = sentence("%s %s: %s", w.sampledLabel(c.Figure), w.counted(c, outcomes), why)
	return f, err
}
