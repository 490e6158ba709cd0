package claim

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// This file evaluates trends and comparisons.

var comparatives = map[Predicate]Predicate{Rising: Higher, Falling: Lower, Flat: Same}

// difference words one value against another, to go before a name: "7.1% slower than".
func (w *Workout) difference(f Figure, from, to float64) string {
	outcome := comparatives[w.direction(f, from, to)]
	switch {
	case outcome == Same:
		return "about the same as"
	case w.proportional(f) && from > 0:
		return units.Fixed(100*math.Abs(to/from-1), 1) + "% " + w.word(f, outcome) + " than"
	}
	return w.word(f, outcome) + " than"
}

func (w *Workout) comparison(c Claim) (Finding, error) {
	v := w.measure(c.Figure, c.Over)
	base := w.measure(c.Figure, c.Than)
	if !v.Known() || !base.Known() {
		return Finding{}, ErrNoFigure
	}
	outcome := comparatives[w.direction(c.Figure, base.V, v.V)]
	// The claim may have been turned round, so its percentage may be of either value.
	size := min(w.changeTruth(c.Figure, c.Value, base.V, v.V), w.changeTruth(c.Figure, c.Value, v.V, base.V))
	return Finding{
		Text: sentence("%s in %s was %s in %s: %s against %s", w.label(c.Figure), w.where(c.Over),
			w.difference(c.Figure, base.V, v.V), w.where(c.Than), w.doubted(c.Figure, v), w.doubted(c.Figure, base)),
		Truth: max(agreement(c.Says, outcome), size),
		size:  w.standsOut(c.Figure, base.V, v.V),
	}, nil
}

// trendAcross evaluates how a figure moves from part to part. It has a
// direction if its last value against its first has, and most pairs of values agree.
func (w *Workout) trendAcross(c Claim) (Finding, error) {
	values, err := w.measureEach(c.Figure, c.Over)
	if err != nil {
		return Finding{}, err
	}
	first, last := values[0], values[len(values)-1]
	outcome := w.direction(c.Figure, first, last)
	if tendency(values) != outcome {
		outcome = Flat
	}
	f := Finding{Truth: max(agreement(c.Says, outcome), w.changeTruth(c.Figure, c.Value, first, last))}
	var unevenly string
	if outcome != Flat {
		f.size = w.standsOut(c.Figure, first, last)
		if !everyStep(values, outcome) {
			unevenly = ", though not at every step"
		}
	}
	if c.EveryStep && !everyStep(values, c.Says) {
		f.Truth = Refuted
	}
	f.Text = sentence("%s %s across %s%s: %s%s; the last was %s the first",
		w.label(c.Figure), w.word(c.Figure, outcome), w.where(c.Over), unevenly, w.listed(c.Figure, values),
		w.pooledWarnings(c.Figure, c.Over), w.difference(c.Figure, first, last))
	return f, nil
}

// tendency returns the way that most pairs of an earlier and a later value go.
func tendency(values []float64) Predicate {
	balance := 0
	for i, earlier := range values {
		for _, later := range values[i+1:] {
			balance += cmp.Compare(later, earlier)
		}
	}
	switch {
	case balance > 0:
		return Rising
	case balance < 0:
		return Falling
	}
	return Flat
}

// everyStep reports whether each value is beyond the one before, in the direction given.
func everyStep(values []float64, direction Predicate) bool {
	for i := 1; i < len(values); i++ {
		if direction == Rising && values[i] <= values[i-1] || direction == Falling && values[i] >= values[i-1] {
			return false
		}
	}
	return true
}

// A drift is how a figure moves inside one part.
type drift struct {
	outcome Predicate
	halves  [2]float64
	tested  string // the trend of a stream in words, if it has one
}

// driftIn tests a stream for a trend, as the features do. Where that finds
// none, a notable difference between its halves counts. Any other figure goes by its halves.
func (w *Workout) driftIn(f Figure, part Part) (drift, error) {
	middle := (part.Span.First + part.Span.Last) / 2
	halves := PlaceOf(
		Part{Span: streams.Span{First: part.Span.First, Last: middle}},
		Part{Span: streams.Span{First: middle, Last: part.Span.Last}})
	if part.Family == All && len(w.parts[Half]) > 0 {
		halves = w.Every(Half)
	}
	values, err := w.measureEach(f, halves)
	if err != nil {
		return drift{}, err
	}
	d := drift{outcome: w.direction(f, values[0], values[1]), halves: [2]float64(values)}
	if f.Def != figure.Avg {
		return d, nil
	}
	trend := w.subject(PlaceOf(part)).Of(figure.Trend, f.Stream).Trend
	switch {
	case trend.Significant():
		d.outcome = w.direction(f, trend.Level, trend.Level+trend.Change())
		d.tested = format.Trend(trend, f.Stream, w.Style)
	case math.Abs(values[1]-values[0]) < w.notable(f.Stream, values[0]):
		d.outcome = Flat
	}
	return d, nil
}

// trendWithin evaluates how a figure moves inside each part.
func (w *Workout) trendWithin(c Claim) (Finding, error) {
	var drifts []drift
	var outcomes []Predicate
	var early, late []float64
	for _, part := range c.Over.Parts {
		d, err := w.driftIn(c.Figure, part)
		if err != nil {
			return Finding{}, err
		}
		drifts = append(drifts, d)
		outcomes = append(outcomes, d.outcome)
		early, late = append(early, d.halves[0]), append(late, d.halves[1])
	}
	from, to := mean(early), mean(late)
	var f Finding
	f.outcome, f.Truth = w.tally(c, outcomes)
	f.Truth = max(f.Truth, w.changeTruth(c.Figure, c.Value, from, to))
	if c.Value.Digits != "" { // a change may also be reckoned from end to end
		f.Truth = min(f.Truth, max(Unclear, agreement(c.Says, f.outcome)))
	}
	if f.outcome != "" {
		f.shown = c.Over.Spans()
	}
	if f.outcome == Rising || f.outcome == Falling {
		f.size = w.standsOut(c.Figure, from, to)
	}
	halves := fmt.Sprintf("%s in the first half and %s in the second%s", w.text(c.Figure, from), w.text(c.Figure, to),
		w.pooledWarnings(c.Figure, c.Over))
	switch {
	case len(drifts) > 1:
		halves = "on average " + halves
	case f.outcome != Flat && drifts[0].tested != "":
		halves = drifts[0].tested + "; " + halves
	}
	f.Text = sentence("%s %s: %s", w.sampledLabel(c.Figure), w.counted(c, outcomes), halves)
	return f, nil
}

// tally returns the outcome that all the parts share, if any, and how the claim stands to them.
func (w *Workout) tally(c Claim, outcomes []Predicate) (shared Predicate, truth Truth) {
	if len(slices.Compact(slices.Clone(outcomes))) == 1 {
		return outcomes[0], agreement(c.Says, outcomes[0])
	}
	if c.Says == "" {
		return "", Holds
	}
	return "", Unclear
}

// counted words the outcomes inside the parts: "rose within 4 and fell within 1 of the 5 reps".
func (w *Workout) counted(c Claim, outcomes []Predicate) string {
	phrase := func(outcome Predicate) string {
		if c.Kind == Steadiness {
			return "was " + string(outcome)
		}
		return w.word(c.Figure, outcome)
	}
	if len(outcomes) == 1 {
		return phrase(outcomes[0]) + " within " + w.where(c.Over)
	}
	counts := map[Predicate]int{}
	for _, outcome := range outcomes {
		counts[outcome]++
	}
	if len(counts) == 1 {
		return phrase(outcomes[0]) + " within each of " + w.where(c.Over)
	}
	var phrases []string
	for _, outcome := range Predicates[c.Kind] {
		if counts[outcome] > 0 {
			phrases = append(phrases, fmt.Sprint(phrase(outcome), " within ", counts[outcome]))
		}
	}
	last := len(phrases) - 1
	return format.Commas(phrases[:last]...) + " and " + phrases[last] + " of " + w.where(c.Over)
}
