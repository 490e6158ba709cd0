package claim

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// This file evaluates levels and extremes.

func (w *Workout) level(c Claim) (Finding, error) {
	v := w.measure(c.Figure, c.Over)
	each, err := w.measureEach(c.Figure, c.Over)
	several := len(c.Over.Parts) > 1
	// Only a mean pools into something that each part can be held against.
	pooled := v.Known() && (!several || c.Figure.Def == figure.Avg)
	if !pooled && err != nil {
		return Finding{}, err
	}
	f := Finding{Value: v.V, Truth: w.valueTruth(c.Figure, c.Value, v)}
	label, where := w.label(c.Figure), w.where(c.Over)
	switch {
	case !pooled:
		f.Text = sentence("%s in %s was %s", label, where, w.listed(c.Figure, each))
	case several && err == nil:
		f.Text = sentence("%s in %s was %s: %s", label, where, w.doubted(c.Figure, v), w.listed(c.Figure, each))
	default:
		f.Text = sentence("%s in %s was %s", label, where, w.doubted(c.Figure, v))
	}
	if err == nil && len(each) <= maxListed {
		f.shown = c.Over.Spans()
	}
	switch {
	case several && c.Scope == Within:
		f.Truth = Holds
		for _, part := range c.Over.Parts {
			f.Truth = max(f.Truth, w.valueTruth(c.Figure, c.Value, w.measure(c.Figure, PlaceOf(part))))
		}
	case several && err == nil && f.Truth == Refuted: // the plain mean of the parts may be meant
		plain := mean(each)
		f.Truth = max(Unclear, w.valueTruth(c.Figure, c.Value, figure.Value{V: plain, Sampled: plain}))
	}
	return f, nil
}

func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

// extremeIn returns the highest or the lowest reading of a place.
func (w *Workout) extremeIn(k streams.Key, says Predicate, p Place) (Figure, figure.Value) {
	switch {
	case says == Highest:
		return Figure{figure.Max, k}, w.subject(p).Of(figure.Max, k)
	case w.Info(k).Quantity == units.Pace: // the slowest that is still a pace
		return Figure{figure.Min, k}, w.subject(p).Measure(figure.Max, figure.Args{Stream: k, Pace: true})
	}
	return Figure{figure.Min, k}, w.subject(p).Of(figure.Min, k)
}

// peak evaluates an extreme among the samples of a place.
func (w *Workout) peak(c Claim) (Finding, error) {
	if !c.Figure.ofAStream() {
		return Finding{}, ErrNoFigure
	}
	k := c.Figure.Stream
	of, v := w.extremeIn(k, c.Says, c.Over)
	if !v.Known() || !v.Placed {
		return Finding{}, ErrNoFigure
	}
	value := w.text(of, v.V) + w.warnings(of, v) + ", at " + w.when(v.At.First, c.Over)
	if format.Differs(w.Style, w.quantity(of), v.V, v.Sampled) {
		value = fmt.Sprintf("%s as recorded; the samples have %s%s, at %s",
			w.text(of, v.V), w.number(of, v.Sampled), w.warnings(of, v), w.when(v.At.First, c.Over))
	}
	f := Finding{
		Text:    sentence("the %s %s in %s was %s", w.word(of, c.Says), w.streamLabel(k), w.where(c.Over), value),
		Truth:   w.valueTruth(of, c.Value, v),
		Value:   v.V,
		outcome: c.Says,
		shown:   []streams.Span{v.At},
	}
	if len(c.At.Parts) == 0 {
		return f, nil
	}
	// An equal reading elsewhere is as much the extreme as the first.
	const slackSeconds = 15
	_, there := w.extremeIn(k, c.Says, c.At)
	_, nearby := w.extremeIn(k, c.Says, w.Around(c.At, slackSeconds))
	switch {
	case there.Placed && c.Over.holds(there.At) && w.number(of, there.Sampled) == w.number(of, v.Sampled):
	case nearby.Placed && math.Abs(nearby.Sampled-v.Sampled) <= w.leastChange(of, v.Sampled):
		f.Truth = max(f.Truth, Unclear)
	default:
		f.Truth = Refuted
	}
	return f, nil
}

// ranking evaluates which of several parts has the extreme figure.
func (w *Workout) ranking(c Claim) (Finding, error) {
	values, err := w.measureEach(c.Figure, c.Over)
	if err != nil {
		return Finding{}, err
	}
	best, worst := slices.Max(values), slices.Min(values)
	if c.Says == Lowest {
		best, worst = worst, best
	}
	winner := PlaceOf(c.Over.Parts[slices.Index(values, best)])
	v := w.measure(c.Figure, winner)
	f := Finding{
		Text: sentence("of %s, %s had the %s %s: %s", w.name(c.Over), w.where(winner),
			w.word(c.Figure, c.Says), w.label(c.Figure), w.doubted(c.Figure, v)),
		Truth:   w.valueTruth(c.Figure, c.Value, v),
		Value:   best,
		outcome: c.Says,
		shown:   winner.Spans(),
		size:    w.standsOut(c.Figure, worst, best) / 2,
	}
	if len(c.At.Parts) == 0 || winner.holds(c.At.extent()) {
		return f, nil
	}
	named := w.measure(c.Figure, c.At).V
	if slices.Contains(c.Over.Spans(), c.At.extent()) && w.number(c.Figure, named) == w.number(c.Figure, best) {
		f.Truth = max(f.Truth, Unclear) // a tie
	} else {
		f.Truth = Refuted
	}
	return f, nil
}
