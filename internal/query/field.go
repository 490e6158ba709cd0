package query

import (
	"errors"
	"slices"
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
	if name.Text == "" {
		name.Fail("expected a stream by its name, without arithmetic")
	}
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
	b.subject = b.Subject
	b.Derived = append(b.Derived, found)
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
		at.Fail("this recording has no speed stream, only time and distance: " +
			"avg(pace) and best(pace, 1km) work from those")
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
