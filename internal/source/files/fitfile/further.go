package fitfile

import (
	"fmt"
	"math"
	"slices"

	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/profile/untyped/fieldnum"
	"github.com/muktihari/fit/proto"

	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// sensors reads the fields of a record that Strava has no stream for. Which of
// them there are is in the table of package streams, by their names in FIT's profile.
type sensors struct {
	fields [math.MaxUint8 + 1]*sensorField // by number, once seen
	means  []mean                          // of the record under way
}

// A sensorField is what becomes of one field of the records.
type sensorField struct {
	keys    []streams.Key // the streams that it goes into
	convert conversion
	skipped bool // it has been named as unread
}

// A mean joins the readings that one record has for a stream, such as those of two legs.
type mean struct {
	key    streams.Key
	sum, n float64
}

// A conversion brings a reading to the unit that a stream is stored in.
type conversion struct{ scale, offset float64 }

func (c conversion) apply(v float64) float64 {
	const precision = 1e6 // rounds away what the arithmetic adds
	return math.Round((v*c.scale+c.offset)*precision) / precision
}

// conversionTo returns the conversion from a unit. If that is no unit of the
// stream, it reports false and returns one that changes nothing.
func conversionTo(k streams.Key, unit string) (conversion, bool) {
	q := k.Quantity(units.Other)
	zero, ok := units.From(q, 0, unit)
	if !ok {
		return conversion{scale: 1}, false
	}
	one, _ := units.From(q, 1, unit)
	return conversion{scale: one - zero, offset: zero}, true
}

// streamsOf returns the streams that a field of FIT's profile goes into.
func streamsOf(name string) []streams.Key {
	return slices.DeleteFunc(streams.FurtherKeys(), func(k streams.Key) bool {
		return !slices.Contains(k.Info(units.Other).Fields, name)
	})
}

// take reads a field of the current record, or notes that it is left out.
func (r *sensors) take(field *proto.Field, s *track.Samples) {
	f := r.fields[field.Num]
	if f == nil {
		f = &sensorField{keys: streamsOf(field.Name)}
		if len(f.keys) > 0 {
			f.convert, _ = conversionTo(f.keys[0], field.Units)
		}
		r.fields[field.Num] = f
	}
	if len(f.keys) == 0 {
		f.skip(field, s)
		return
	}
	v := scaled(field)
	if field.Num == fieldnum.RecordLeftRightBalance {
		v = rightShare(v)
	}
	if math.IsNaN(v) {
		return
	}
	for _, k := range f.keys {
		r.add(k, f.convert.apply(v))
	}
}

// skip names a field as unread, once it holds something.
func (f *sensorField) skip(field *proto.Field, s *track.Samples) {
	if f.skipped || field.Num == proto.FieldNumTimestamp || !field.Value.Valid(field.BaseType) || scaled(field) == 0 {
		return
	}
	f.skipped = true
	if field.Name == "unknown" {
		s.Skip(fmt.Sprint(streams.Undocumented, field.Num))
	} else {
		s.Skip(field.Name)
	}
}

// rightShare decodes a balance, whose top bit says that the rest is the right
// leg's share. Without that bit the side is not stated, and is taken to be the
// left, as other readers take it. A share of 0 is no reading.
func rightShare(stored float64) float64 {
	const right = float64(typedef.LeftRightBalanceRight)
	switch {
	case stored >= right:
		return stored - right
	case stored > 0:
		return 100 - stored
	}
	return stored
}

// add notes a reading. A zero does not lower the mean: it is what a meter on one
// leg writes for the other.
func (r *sensors) add(k streams.Key, v float64) {
	i := slices.IndexFunc(r.means, func(m mean) bool { return m.key == k })
	if i < 0 {
		i = len(r.means)
		r.means = append(r.means, mean{key: k})
	}
	if v != 0 {
		r.means[i].sum += v
		r.means[i].n++
	}
}

// flush gives the last sample the readings of its record.
func (r *sensors) flush(s *track.Samples) {
	for _, m := range r.means {
		s.Set(m.key, m.sum/max(m.n, 1))
	}
	r.means = r.means[:0]
}
