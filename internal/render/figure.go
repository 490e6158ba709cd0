package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Figure is a value with all that it takes to word it.
type Figure struct {
	figure.Value
	Def  *figure.Def
	Args figure.Args
	Of   figure.Subject
}

// Get measures a figure that takes nothing.
func Get(s figure.Subject, d *figure.Def) Figure { return Measure(s, d, figure.Args{}) }

// Of measures a figure of a stream. Speed is shown as the sport has it, and its maximum is the fastest.
func Of(s figure.Subject, d *figure.Def, k streams.Key) Figure {
	f := Measure(s, d, figure.Args{Stream: k})
	f.Args.Pace = f.quantity() == units.Speed && d.Takes != figure.Nothing && s.Style.Motion() == units.Pace
	return f
}

// Measure measures any figure.
func Measure(s figure.Subject, d *figure.Def, args figure.Args) Figure {
	return Figure{s.Measure(d, args), d, args.In(s.Set), s}
}

func (f Figure) quantity() units.Quantity { return f.Args.Quantity(f.Def) }

// Number prints the value without its unit.
func (f Figure) Number() string { return f.number(f.V) }

func (f Figure) number(v float64) string {
	decimals := f.Def.Decimals
	if f.Def.Difference {
		decimals = f.Of.Style.Finer(f.quantity(), v, decimals)
	}
	switch {
	case f.Def.Signed:
		return strings.TrimSuffix(units.Signed(v, decimals), ".0")
	case f.Def.Difference, f.Def.Takes == figure.Nothing && f.Def.Quantity == units.Plain:
		return units.Fixed(v, decimals)
	}
	return format.Reading(f.Of.Style, f.quantity(), v)
}

// Unit returns the unit as a column's title gives it.
func (f Figure) Unit() string {
	style, q := f.Of.Style, f.quantity()
	switch {
	case f.Def.Unitless:
		return ""
	case q == units.Foreign:
		return f.Args.Own.Unit
	case f.Def.PerHour:
		return style.Unit(q) + "/h"
	case f.Def.Difference && q == units.Pace:
		return "s" + style.Unit(q)
	}
	return format.UnitName(style, q)
}

// Text prints the value with its unit, or nothing if there is none.
func (f Figure) Text() string {
	text, unit := f.Number(), f.Unit()
	switch {
	case !f.Known():
		return ""
	case strings.HasPrefix(unit, "%"):
		return text + unit
	case unit == "" || text == "stopped":
		return text
	}
	if f.quantity() == units.Pace {
		unit = strings.TrimPrefix(unit, "min")
	}
	return text + " " + unit
}

// differs reports whether the value is the source's own, and the samples show another.
func (f Figure) differs() bool {
	return format.Differs(f.Of.Style, f.quantity(), f.V, f.Sampled)
}

// AsRecorded returns what follows a source's own figure that the samples do not
// bear out: " as recorded (samples: 648)". Otherwise it returns nothing.
func (f Figure) AsRecorded() string {
	return TextIf(f.differs(), " as recorded (samples: "+f.number(f.Sampled)+")")
}

// Why says why there is no value, in words that follow "as".
func (f Figure) Why() string {
	if share, sparse := f.Warning(figure.Sparse); sparse {
		return "only " + format.Coverage(streams.Average{Coverage: share}) + " have a reading"
	}
	if f.Def == figure.NP && (f.Reason == analysis.TooShort || f.Reason == analysis.PatchyPower) {
		return "it needs 30 s, with readings in 70% of them"
	}
	return Because(f.Reason, f.Basis...)
}

// WithoutFaults returns the mean without dropouts and stuck readings, where the
// one that Strava would show, which counts them, reads differently.
func (f Figure) WithoutFaults() string {
	clean, faulty := f.Warning(figure.Faulty)
	return TextIf(faulty && f.number(clean) != f.Number(), " ("+f.number(clean)+" without sensor faults)")
}

// ShareOfTime returns what follows the time in a condition: " (12.5% of 1:20:00)". Otherwise it returns nothing.
func (f Figure) ShareOfTime() string {
	isPart := f.Def == figure.Duration && f.Known() && f.Seconds > 0
	return TextIf(isPart, " ("+Percent(100*f.V/f.Seconds, 1)+" of "+units.Duration(f.Seconds)+")")
}

// Doubts returns the warnings that are to follow the value.
func (f Figure) Doubts() string {
	var text string
	for _, w := range f.Warnings {
		switch w.Kind {
		case figure.Glitch:
			text += "; ⚠️ probably a glitch, so ask for best(" + StreamName(f.Args.Stream, f.Args.Pace) + ", 5s)"
		case figure.Sparse:
			text += ", from the " + format.Coverage(streams.Average{Coverage: w.Amount}) + " with a reading"
		case figure.ScaledUp:
			text += ", scaled up from the " + Percent(100*w.Amount, 0) + " of the time that has a heart rate"
		case figure.Shifted:
			text += "; the second half was " + Change(w.Amount, "harder", "easier") + ", so this is not drift alone"
		case figure.Doubted:
			text += "; ⚠️ the " + strings.ToLower(streams.Key(w.Amount).Info(units.Other).Label) + " is doubted"
		case figure.Uneven:
			text += "; only a rough guide, as the effort was uneven (variability " + units.Fixed(w.Amount, 2) + ")"
		case figure.DryStrap:
			text += "; ⚠️ it came in the first minute, when a dry strap reads high; after ten minutes the highest is " +
				units.Fixed(w.Amount, 0)
		case figure.Superhuman:
			text += "; ⚠️ " + Because(analysis.TooFast)
		}
	}
	return text
}

// Cell returns the value as a table has it: short, with its place and a mark of doubt.
func (f Figure) Cell() string {
	text := f.Number()
	switch {
	case !f.Known():
		return text
	case f.Def == figure.Trend:
		return format.TrendIn(f.Trend, f.trendQuantity(), f.Of.Style)
	case f.Placed && f.Def.Takes == figure.AWindow:
		text += " from " + format.Moment(f.Of.Set, f.At.First, f.Of.Style)
	case f.Placed && !f.differs() && (f.Def == figure.Min || f.Def == figure.Max):
		text += " at " + format.Moment(f.Of.Set, f.At.First, f.Of.Style)
	}
	doubted := f.Has(figure.Glitch) || f.Has(figure.DryStrap) || f.Has(figure.Superhuman)
	text += TextIf(f.Has(figure.Doubted), " (doubted)")
	return text + f.WithoutFaults() + TextIf(doubted, " (glitch?)") + TextIf(f.Has(figure.ScaledUp), " (scaled up)")
}

// trendQuantity returns what a trend is given in: that of speed is as the sport has it.
func (f Figure) trendQuantity() units.Quantity {
	if q := f.quantity(); q != units.Speed && q != units.Pace {
		return q
	}
	return f.Of.Style.Motion()
}

// Answer returns the value with its unit, its place, a meaning, which may be
// empty, its doubts and what it rests on; or why there is none.
func (f Figure) Answer(meaning string) string {
	style, text := f.Of.Style, f.Text()
	var place string
	switch {
	case !f.Known():
		return "none, as " + f.Why()
	case f.Def == figure.Trend:
		return f.Cell()
	case f.Def == figure.Load:
		text += " " + LoadMethods[f.Method]
	case f.Placed && f.Def.Takes == figure.AWindow:
		text, place = f.window(), " at "+format.Extent(f.Of.Set, f.At, style)
	case f.Placed:
		place = " at " + format.When(f.Of.Set, f.At.First, style)
	}
	if f.differs() {
		place = " as recorded (samples: " + f.number(f.Sampled) + place + ")"
	}
	text = format.Commas(text+f.ShareOfTime()+place, meaning) + f.WithoutFaults() + f.Doubts()
	return format.Commas(text, format.Labelled("at", Thresholds(f.Basis, style)))
}

// window returns a best effort with its time or its distance.
func (f Figure) window() string {
	switch {
	case f.Args.Metres > 0:
		return units.Duration(f.Seconds) + " elapsed (" + f.Text() + ")"
	case f.Args.Stream == streams.Speed:
		return f.Text() + " (" + f.Of.Style.Format(units.Distance, f.V*f.Seconds) + ")"
	}
	return f.Text()
}

// StreamName returns a stream's name in a query.
func StreamName(k streams.Key, pace bool) string {
	field := query.Field{Key: k}
	if pace {
		field.Quantity = units.Pace
	}
	return field.String()
}

// ItemName returns a figure as it is written in a query: "p95(cadence)", "best(watts, 5 min)".
func ItemName(d *figure.Def, args figure.Args) string {
	stream := cmp.Or(args.Own.Name, StreamName(args.Stream, args.Pace))
	switch d.Takes {
	case figure.Nothing:
		return d.Name
	case figure.TwoStreams:
		return fmt.Sprintf("%s(%s, %s)", d.Name, stream, cmp.Or(args.OtherOwn.Name, StreamName(args.Other, false)))
	case figure.AShareOfTime:
		return fmt.Sprintf("p%g(%s)", args.Percent, stream)
	case figure.AWindow:
		length := laps.Split{Method: laps.ByTime, Length: args.Seconds}
		if args.Metres > 0 {
			length = laps.Split{Method: laps.ByDistance, Length: args.Metres}
		}
		name := format.SplitName(length)
		name = cmp.Or(map[string]string{"km": "1 km", "mile": "1 mi"}[name], name)
		return fmt.Sprintf("%s(%s, %s)", d.Name, stream, name)
	}
	return d.Name + "(" + stream + ")"
}
