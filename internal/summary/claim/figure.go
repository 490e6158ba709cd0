package claim

import (
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Figure is a row of the figure table, with its stream if it takes one.
type Figure struct {
	Def    *figure.Def
	Stream streams.Key
}

// Mean returns the figure that a stream's bare name stands for.
func Mean(k streams.Key) Figure { return Figure{figure.Avg, k} }

// labels holds the rows that a claim can be about. None needs the athlete's thresholds.
var labels = map[*figure.Def]string{
	figure.Avg:         "mean",
	figure.Percentile:  "median",
	figure.Max:         "peak",
	figure.Min:         "minimum",
	figure.First:       "starting",
	figure.Last:        "closing",
	figure.NP:          "normalized power",
	figure.Variability: "variability index",
	figure.Work:        "work",
	figure.GAP:         "grade-adjusted pace",
	figure.VAM:         "VAM",
	figure.Gain:        "elevation gain",
	figure.EF:          "efficiency factor",
	figure.Decoupling:  "aerobic decoupling",
	figure.Duration:    "duration",
	figure.Elapsed:     "elapsed time",
	figure.Distance:    "distance",
}

// Figure finds a figure by its name in a query: "heartrate", "max(watts)", "np".
func (w *Workout) Figure(name string) (Figure, bool) {
	name = strings.TrimSpace(name)
	if k, ok := w.Stream(name); ok {
		return Mean(k), true
	}
	row, argument, called := strings.Cut(strings.TrimSuffix(name, ")"), "(")
	row = strings.ReplaceAll(strings.ToLower(row), " ", "_")
	def := figure.Named(row)
	switch {
	case labels[def] == "", def == figure.Percentile && row != "median":
		return Figure{}, false
	case called != (def.Takes != figure.Nothing): // it lacks its stream, or takes none
		return Figure{}, false
	case !called:
		return Figure{Def: def}, true
	}
	k, ok := w.Stream(argument)
	return Figure{def, k}, ok
}

// Records reports whether the recording has what a figure of that name is made from.
func (w *Workout) Records(name string) bool {
	f, ok := w.Figure(name)
	switch {
	case ok && f.ofAStream():
		return w.Set.Has(f.Stream)
	case ok && f.Def == figure.Decoupling: // an uneven effort has none, though nothing is lacking
		return w.Set.Has(streams.HeartRate)
	}
	return ok && w.Get(f.Def).Known()
}

// Stream finds a stream that has a level, by its name or an alias.
func (w *Workout) Stream(name string) (streams.Key, bool) {
	k, ok := w.Set.Find(name)
	return k, ok && w.Info(k).Measured
}

// StreamName returns what a model is to call a stream.
func (w *Workout) StreamName(k streams.Key) string {
	switch k {
	case streams.Speed, streams.Power, streams.Grade:
		return strings.ToLower(w.Info(k).Label)
	}
	return w.Info(k).Name
}

// OtherFigures names the figures besides the means that the chosen streams can give.
func (w *Workout) OtherFigures() []string {
	chosen := func(k streams.Key) bool { return slices.Contains(w.Keys, k) }
	var names []string
	offer := func(def *figure.Def, wanted bool) {
		if wanted && w.Get(def).Known() {
			names = append(names, def.Name)
		}
	}
	offer(figure.NP, chosen(streams.Power))
	offer(figure.GAP, chosen(streams.Speed))
	offer(figure.Decoupling, chosen(streams.HeartRate))
	offer(figure.Gain, chosen(streams.Altitude))
	offer(figure.VAM, chosen(streams.Altitude) && len(w.parts[Climb]) > 0)
	offer(figure.Duration, true)
	offer(figure.Distance, !w.Set.Has(streams.Time))
	return names
}

func (f Figure) ofAStream() bool { return f.Def != nil && f.Def.Takes != figure.Nothing }

func (w *Workout) quantity(f Figure) units.Quantity {
	if f.ofAStream() {
		return w.Info(f.Stream).Quantity
	}
	return f.Def.Quantity
}

// subject returns what the figures of a place are of.
func (w *Workout) subject(p Place) figure.Subject {
	if len(p.Parts) == 1 && p.Parts[0].share != nil {
		return w.OverShare(*p.Parts[0].share)
	}
	return w.Over(p.Spans()...)
}

// measure returns a figure of all the parts of a place together.
func (w *Workout) measure(f Figure, p Place) figure.Value {
	const median = 50
	return w.subject(p).Measure(f.Def, figure.Args{Stream: f.Stream, Percent: median})
}

// measureEach returns a figure of each part, or fails if one has none.
func (w *Workout) measureEach(f Figure, p Place) ([]float64, error) {
	var values []float64
	for _, part := range p.Parts {
		v := w.measure(f, PlaceOf(part))
		if !v.Known() {
			return nil, ErrNoFigure
		}
		values = append(values, v.V)
	}
	return values, nil
}

// proportional reports whether a change of the figure can be given in percent.
// That of a temperature or an altitude cannot: its zero is arbitrary.
func (w *Workout) proportional(f Figure) bool {
	if !f.ofAStream() {
		return f.Def != figure.Decoupling
	}
	return w.Info(f.Stream).Min >= 0
}

// leastChange returns the least change from a level that counts as one.
func (w *Workout) leastChange(f Figure, level float64) float64 {
	const leastPoints = 1 // of a figure that is a percentage
	switch {
	case w.proportional(f):
		return math.Abs(level) * format.EvenSplit / 100
	case f.ofAStream():
		return w.notable(f.Stream, level) / 2
	}
	return leastPoints
}

// notable returns the least change of a stream that an athlete would notice.
func (w *Workout) notable(k streams.Key, level float64) float64 {
	const usualShare = 0.05 // for a stream of which nothing is known
	notable := w.Info(k).Notable
	if notable > 0 {
		return notable
	}
	return usualShare * math.Abs(level)
}

// direction returns whether going from one value to another is Rising, Falling or Flat.
func (w *Workout) direction(f Figure, from, to float64) Predicate {
	least := w.leastChange(f, from)
	switch {
	case to-from > least:
		return Rising
	case from-to > least:
		return Falling
	}
	return Flat
}

// standsOut rates the change from one value to another, from 0 to 1.
func (w *Workout) standsOut(f Figure, from, to float64) float64 {
	const large = 8 // least changes
	if from == to {
		return 0
	}
	return min(1, math.Abs(to-from)/(large*w.leastChange(f, from)))
}
