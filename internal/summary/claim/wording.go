package claim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// This file puts figures into words.

// Cell returns a figure of a part without its unit, for a table.
func (w *Workout) Cell(f Figure, part Part) string {
	return w.number(f, w.measure(f, PlaceOf(part)).V)
}

// streamLabel names a stream within a sentence. A file's own name for one stays as it is, in its quotes.
func (w *Workout) streamLabel(k streams.Key) string {
	if k.Own() {
		return w.Info(k).Label
	}
	return strings.ToLower(w.Info(k).Label)
}

// label names a figure within a sentence: "mean power", "normalized power".
func (w *Workout) label(f Figure) string {
	if f.ofAStream() {
		return labels[f.Def] + " " + w.streamLabel(f.Stream)
	}
	return labels[f.Def]
}

// Unit returns the unit in which a figure is shown.
func (w *Workout) Unit(f Figure) string {
	q := w.quantity(f)
	switch {
	case q == units.Time:
		return ""
	case f.Def.PerHour:
		return w.Style.Unit(q) + "/h"
	default:
		return w.Style.Unit(q)
	}
}

// standstill is what a pace is printed as where there is none.
const standstill = "stopped"

// number prints a value without its unit.
func (w *Workout) number(f Figure, v float64) string {
	if w.quantity(f) == units.Plain {
		return units.Fixed(v, f.Def.Decimals)
	}
	return format.Reading(w.Style, w.quantity(f), v)
}

// text prints values with one unit after the last.
func (w *Workout) text(f Figure, values ...float64) string {
	var numbers []string
	for _, v := range values {
		numbers = append(numbers, w.number(f, v))
	}
	text := strings.Join(numbers, ", ")
	unit := w.Unit(f)
	switch {
	case text == standstill:
		return "a standstill"
	case unit == "%" || unit == "":
		return text + unit
	}
	return text + " " + unit
}

// doubted prints a value with its unit and its warnings.
func (w *Workout) doubted(f Figure, v figure.Value) string {
	text := w.text(f, v.V)
	if format.Differs(w.Style, w.quantity(f), v.V, v.Sampled) {
		text += " as recorded (samples: " + w.number(f, v.Sampled) + ")"
	}
	return text + w.warnings(f, v)
}

// warnings returns the doubts about a value, each in brackets.
func (w *Workout) warnings(f Figure, v figure.Value) (text string) {
	for _, warning := range v.Warnings {
		switch warning.Kind {
		case figure.Glitch:
			text += " (probably a glitch)"
		case figure.Estimated:
			text += " (estimated, not a meter's)"
		case figure.Shifted:
			text += " (the effort changed too, so this is not drift alone)"
		case figure.Uneven:
			text += " (a rough guide, as the effort was uneven)"
		case figure.Sparse:
			text += " (from the " + format.Coverage(streams.Average{Coverage: warning.Amount}) + " with a reading)"
		case figure.Faulty:
			clean := w.number(f, warning.Amount)
			if clean != w.number(f, v.V) && clean != w.number(f, v.Sampled) {
				text += " (" + clean + " without sensor faults)"
			}
		}
	}
	return text
}

// pooledWarnings returns the doubts about a figure in a place, to follow the figures of its parts.
// It gives no value without the faults: that of the whole would be read as the last part's.
func (w *Workout) pooledWarnings(f Figure, p Place) string {
	v := w.measure(f, p)
	all := w.warnings(f, v)
	faulty := func(warning figure.Warning) bool { return warning.Kind == figure.Faulty }
	v.Warnings = slices.DeleteFunc(slices.Clone(v.Warnings), faulty)
	text := w.warnings(f, v)
	if text != all {
		text += " (sensor faults included)"
	}
	return text
}

// word returns a predicate as it is said of a figure: a pace is not "higher" but "faster".
func (w *Workout) word(f Figure, p Predicate) string {
	if w.quantity(f) == units.Pace {
		return cmp.Or(paceWords[p], verbs[p], string(p))
	}
	return cmp.Or(verbs[p], string(p))
}

var (
	verbs     = map[Predicate]string{Rising: "rose", Falling: "fell", Flat: "showed no steady trend"}
	paceWords = map[Predicate]string{
		Highest: "fastest", Lowest: "slowest", Higher: "faster", Lower: "slower",
		Rising: "quickened", Falling: "slowed",
	}
)

func sentence(layout string, args ...any) string {
	return format.Sentence(fmt.Sprintf(layout, args...))
}

// maxListed is the most parts whose figures a sentence lists.
const maxListed = 8

// listed returns the figures of some parts, or of many the first, the last and the range.
func (w *Workout) listed(f Figure, values []float64) string {
	if len(values) <= maxListed {
		return w.text(f, values...)
	}
	return fmt.Sprintf("first %s, last %s, all between %s and %s", w.number(f, values[0]),
		w.number(f, values[len(values)-1]), w.number(f, slices.Min(values)), w.text(f, slices.Max(values)))
}

// sampledLabel names a figure whose samples are meant: "power" rather than "mean power".
func (w *Workout) sampledLabel(f Figure) string {
	if f.Def == figure.Avg {
		return w.streamLabel(f.Stream)
	}
	return w.label(f)
}
