package query

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/derive"
	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

const (
	maxDerived = 16 // streams that one query computes
	maxListed  = 40 // names of streams in a message
)

// A Field is a stream as a query names it: speed and pace are one stream, but
// two fields.
type Field struct {
	Key      streams.Key
	Quantity units.Quantity
	stored   bool // named as in rows of samples, so a bare number is in m/s
	// Own describes a stream that only the recording knows, and level is then the one that it is a reading of.
	Own   figure.Own
	level streams.Key
}

// Level returns the stream that the field is a reading of: that of smooth(watts) is power.
func (f Field) Level() streams.Key {
	if f.Key.Own() {
		return f.level
	}
	return f.Key
}

var (
	pace = Field{Key: streams.Speed, Quantity: units.Pace}
	// lengthOfTime stands for a duration, which unlike the time is no place on an axis.
	lengthOfTime = Field{Key: streams.Moving, Quantity: units.Time}
)

// String returns the field's name in the language.
func (f Field) String() string {
	switch {
	case f.Own.Name != "":
		return f.Own.Name
	case f.Quantity == units.Pace:
		return "pace"
	case f.Key == streams.Speed:
		return "speed"
	}
	return strings.TrimSuffix(f.Key.String(), "_smooth")
}

// fieldNamed finds the field of a stream's name or alias.
func fieldNamed(name string) (Field, bool) {
	k, ok := streams.ParseKey(name)
	if name == "pace" {
		return pace, true
	}
	return Field{Key: k, Quantity: k.Quantity(units.Other), stored: k == streams.Speed && name == k.String()}, ok
}

// fieldNames returns every name of a field, the usual ones first.
func fieldNames() []string {
	var names, aliases []string
	for _, k := range slices.Concat(streams.Keys(), streams.FurtherKeys()) {
		names = append(names, Field{Key: k}.String())
		aliases = append(append(aliases, k.String()), k.Info(units.Other).Aliases...)
	}
	return append(names, aliases...)
}

// recorded lists the fields that the recording has.
func (b *binder) recorded() string {
	var names []string
	for _, k := range b.Set.Keys() {
		if k == streams.Speed {
			names = append(names, pace.String())
		}
		if k != streams.LatLng {
			names = append(names, Field{Key: k}.String())
		}
	}
	further, derived := derive.Offered(b.Set)
	names = slices.Concat(names, further, derived)
	if len(names) > maxListed {
		names = append(names[:maxListed], "…")
	}
	return strings.Join(names, ", ")
}

// isField reports whether a name is that of a stream, or is meant to be one that is derived.
func (b *binder) isField(name string) bool {
	_, found := b.Set.Find(name)
	return found || strings.Contains(name, "(") || b.Set.IsUnread(name)
}

// field finds the stream of a name, and computes it if it is a derived one. Others
// are the further words that are valid in its place.
func (b *binder) field(name expr.Word, others ...string) Field {
	f, known := fieldNamed(name.Text)
	if f.Key == streams.LatLng {
		name.Fail("positions cannot be queried: get_streams with keys=latlng lists them")
	}
	if known && !f.Key.Derived() {
		return f
	}
	found, cached := b.found[name.Text]
	if !cached {
		found = b.find(name, others)
	}
	f = Field{Key: found.Key, Quantity: found.Key.Quantity(units.Other), level: found.Level}
	if f.Key.Own() {
		f.Own = figure.OwnOf(b.Set, f.Key)
		f.Quantity = f.Own.Quantity
	}
	if found.Pace {
		f.Quantity = units.Pace
	}
	return f
}

// find looks up a stream that is declared or derived, and adds it to the query's set.
func (b *binder) find(name expr.Word, others []string) derive.Stream {
	found, err := derive.Find(b.Set, b.Profile, name.Text)
	if unknown, ok := errors.AsType[derive.UnknownError](err); ok {
		declared, _ := derive.Offered(b.Set)
		name.Part(unknown.Name).Unknown("stream", slices.Concat(fieldNames(), declared, others), b.recorded())
	}
	if err != nil {
		name.Fail("%v", err)
	}
	b.checkUnit(name, found.Level)
	if b.found == nil {
		b.found = map[string]derive.Stream{}
	}
	b.found[name.Text] = found
	if !found.Computed || !found.Set.Has(found.Key) {
		return found
	}
	if len(b.Derived) == maxDerived {
		name.Fail("there are too many derived streams: the limit is %d", maxDerived)
	}
	b.Subject.Subject = b.WithSet(found.Set)
	b.subject, b.Derived = b.Subject, append(b.Derived, found)
	for _, t := range found.Basis {
		if b.many && !slices.Contains(b.Thresholds, t) { // one recording's answer names them with the stream
			b.Thresholds = append(b.Thresholds, t)
		}
	}
	return found
}

// checkUnit fails if a declared stream has another unit here than in the other recordings.
func (b *binder) checkUnit(at expr.Word, k streams.Key) {
	here := b.Set.Info(k)
	for _, f := range b.fields {
		if f.Name == here.Name && !strings.EqualFold(f.Info().Unit, here.Unit) {
			at.Fail("its %s is in another unit", here.Name)
		}
	}
}

// Searched returns the set that the query is about, with the streams that it derived.
func (q *Query) Searched() *streams.Set { return q.subject.Set }

// need fails unless the recording has the stream.
func (b *binder) need(at expr.Place, k streams.Key) {
	switch {
	case b.Set.Has(k):
	case k == streams.Speed && b.hasMotion():
		at.Fail("this recording has no speed stream, only time and distance: avg(pace) and best(pace, 1km) work from those")
	default:
		at.Lacks("this recording has no %s; it has %s", Field{Key: k, Own: figure.OwnOf(b.Set, k)}, b.recorded())
	}
}

// hasMotion reports whether speeds can be had from time and distance.
func (s Subject) hasMotion() bool {
	return s.Set.Has(streams.Time) && s.Set.At(streams.Distance, s.Set.Len()-1) > s.Set.At(streams.Distance, 0)
}

// readings returns the values of a stream for conditions and bins, or nil.
func (s Subject) readings(k streams.Key) []float64 {
	if k == streams.Grade {
		return analysis.Grades(s.Set)
	}
	return s.Set.Values(k)
}

// A value is an amount in stored units, as it was read.
type value struct {
	stored   float64
	quantity units.Quantity // pace or speed as the unit says, whatever the field
	text     string
}

// value reads an amount of a field.
func (b *binder) value(f Field, a expr.Amount) value {
	if a.Threshold.Text != "" {
		return b.threshold(f, a)
	}
	q, unit := f.Quantity, a.Unit
	if f.Level() == streams.Speed {
		q, unit = motionUnit(f, a.Number, unit)
	}
	if q == units.Foreign {
		if unit != "" && !strings.EqualFold(unit, f.Own.Unit) {
			a.Fail("%s is in the unit that its file declares: write the number alone", f)
		}
		v := plainNumber(a.Place, a.Number)
		return value{v, q, strings.TrimSpace(a.Number + " " + f.Own.Unit)}
	}
	if q == units.Plain { // the number of a lap or a zone
		return value{plainNumber(a.Place, a.Number+unit), q, a.Number}
	}
	v, err := b.Style.Parse(q, a.Number+unit)
	if err != nil {
		a.Fail("%v", err)
	}
	if q == units.Distance && unit == "" && v > b.farthest() {
		a.Fail("a bare distance is in %[1]s, and %[2]s %[1]s is past the end: give the unit, as in %[2]sm",
			b.Style.Unit(q), a.Number)
	}
	if f == lengthOfTime {
		return value{v, q, units.Duration(v)}
	}
	return value{v, q, exact(b.Style, q, v)}
}

func plainNumber(at expr.Place, text string) float64 {
	v, err := strconv.ParseFloat(text, 64)
	if err != nil || math.Abs(v) > 1e9 {
		at.Fail("%.24q is not a plain number", text)
	}
	return v
}

// motionUnit decides whether an amount is a speed or a pace. Its form outranks
// the field's name: "speed < 4:30" can only be about a pace.
func motionUnit(f Field, number, unit string) (units.Quantity, string) {
	switch {
	case unit == "min" || unit == "" && strings.Contains(number, ":"):
		return units.Pace, ""
	case strings.HasPrefix(strings.TrimPrefix(unit, "min"), "/"):
		return units.Pace, unit
	case unit != "":
		return units.Speed, unit
	case f.stored:
		return units.Speed, "m/s"
	}
	return f.Quantity, ""
}

// exact prints a stored value with its unit and the decimals that it needs, so
// that a bound of 169.2 is not shown as 169.
func exact(style units.Style, q units.Quantity, v float64) string {
	switch q {
	case units.Time:
		return units.Clock(v)
	case units.Pace:
		return style.Format(q, v)
	case units.Grade, units.Percent, units.Balance:
		return trimmed(v) + style.Unit(q)
	}
	return trimmed(style.Convert(q, v)) + " " + style.Unit(q)
}

// trimmed prints a number with up to three decimals.
func trimmed(v float64) string {
	return strings.TrimSuffix(strings.TrimRight(units.Fixed(v, 3), "0"), ".")
}
