package fitfile

import (
	"math"
	"slices"
	"strings"

	"github.com/muktihari/fit/profile"
	"github.com/muktihari/fit/profile/basetype"
	"github.com/muktihari/fit/profile/factory"
	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/profile/untyped/fieldnum"
	"github.com/muktihari/fit/proto"

	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/streams"
)

// maxDeclaredCells bounds the memory of a file's developer fields, at 8 bytes
// each: all that may be declared for three days at 1 Hz.
const maxDeclaredCells = 16 << 20

// declared reads every numeric developer field as a stream of its own.
type declared struct {
	described map[[2]uint8]*declaredField // by app and number
	read      []*declaredField            // those that have a column, in order
}

// A declaredField is a field that an app added to the records.
type declaredField struct {
	title, unit   string
	base          basetype.BaseType
	scale, offset float64
	native        uint8 // the field of the profile that the app says it is like
	power         bool  // it is the power, as from a Stryd foot pod
	// decodedAs is the type of the first description under its numbers, which the decoder
	// goes by. Each leg of a multisport event can give those numbers to another field.
	decodedAs basetype.BaseType

	key     streams.Key // 0 until it has a column
	skipped bool
}

var powerTitles = []string{"power", "rp_power", "running power"}

func (d *declared) describe(m proto.Message) {
	desc := mesgdef.NewFieldDescription(&m)
	f := &declaredField{
		title:     strings.Join(desc.FieldName, ""),
		unit:      strings.Join(desc.Units, ""),
		base:      desc.FitBaseTypeId,
		decodedAs: desc.FitBaseTypeId,
		scale:     1,
		native:    basetype.Uint8Invalid,
	}
	if desc.Scale != basetype.Uint8Invalid && desc.Scale != 0 {
		f.scale = float64(desc.Scale)
	}
	if desc.Offset != basetype.Sint8Invalid {
		f.offset = float64(desc.Offset)
	}
	if desc.NativeMesgNum == typedef.MesgNumRecord || desc.NativeMesgNum == typedef.MesgNumInvalid {
		f.native = desc.NativeFieldNum
	}
	f.power = f.native == fieldnum.RecordPower || slices.Contains(powerTitles, strings.ToLower(f.title))

	numbers := [2]uint8{desc.DeveloperDataIndex, desc.FieldDefinitionNumber}
	if before := d.described[numbers]; before != nil {
		f.decodedAs = before.decodedAs
	}
	if d.described == nil {
		d.described = map[[2]uint8]*declaredField{}
	}
	d.described[numbers] = f
}

// read returns a value's number, or NaN if it has none. It reports false for text, and for several numbers.
func (f *declaredField) read(v proto.Value) (float64, bool) {
	size := int(f.base.Size())
	switch {
	case !f.base.Valid() || f.base == basetype.String || v.Size() > max(size, int(f.decodedAs.Size())):
		return math.NaN(), false
	case f.base != f.decodedAs: // its bytes are read again, as what they are
		raw, err := v.MarshalAppend(nil, proto.LittleEndian)
		if err != nil {
			return math.NaN(), false
		}
		raw = append(raw, make([]byte, size)...)[:size]
		kind := profile.ProfileType(f.base & basetype.BaseTypeNumMask)
		v, err = proto.UnmarshalValue(raw, proto.LittleEndian, f.base, kind, false)
		if err != nil {
			return math.NaN(), false
		}
	}
	return float(v, f.base)/f.scale - f.offset, true
}

// take gives the last sample the developer fields of its record.
func (d *declared) take(fields []proto.DeveloperField, s *track.Samples) {
	for _, field := range fields {
		f := d.described[[2]uint8{field.DeveloperDataIndex, field.Num}]
		if f == nil {
			continue
		}
		v, numeric := f.read(field.Value)
		if f.power {
			s.Set(streams.Power, v)
		}
		switch {
		case f.skipped:
		case !numeric:
			f.skip(s)
		case !math.IsNaN(v) && d.open(f, s):
			s.Set(f.key, v)
		}
	}
	for len(d.read)*s.Len() > maxDeclaredCells {
		last := d.read[len(d.read)-1]
		d.read = d.read[:len(d.read)-1]
		last.skip(s)
		s.Drop(last.key)
	}
}

// open gives a field its column, or reports false if there is no room for one.
func (d *declared) open(f *declaredField, s *track.Samples) bool {
	if f.key != 0 {
		return true
	}
	key, ok := s.Declare(f.title, f.unit)
	if !ok || (len(d.read)+1)*s.Len() > maxDeclaredCells {
		f.skip(s)
		return false
	}
	f.key = key
	d.read = append(d.read, f)
	return true
}

func (f *declaredField) skip(s *track.Samples) {
	f.skipped = true
	s.Skip(f.title)
}

// basics are those of Strava's streams that an app may bring from a machine, such
// as a rower, and nativeBasics the fields of the profile that mean them.
var (
	basics       = []streams.Key{streams.Distance, streams.Speed, streams.Cadence, streams.HeartRate}
	nativeBasics = map[uint8]streams.Key{
		fieldnum.RecordDistance: streams.Distance, fieldnum.RecordSpeed: streams.Speed,
		fieldnum.RecordCadence: streams.Cadence, fieldnum.RecordHeartRate: streams.HeartRate,
	}
)

// settle lets an app's field stand in for a well-known stream that the device did
// not record, as a foot pod's ground time does. A field that is then just a copy of
// the stream of the same name is not kept twice.
func (d *declared) settle(t *track.Track) {
	for _, f := range d.read {
		own := t.Column(f.key)
		named, isNamed := streams.ParseKey(f.title)
		meant := streamsOf(factory.CreateField(typedef.MesgNumRecord, f.native).Name)
		if isNamed && !named.Derived() && slices.Contains(streams.FurtherKeys(), named) {
			meant = []streams.Key{named}
		}
		if k, native := nativeBasics[f.native]; native {
			meant = []streams.Key{k}
		}
		if isNamed && slices.Contains(basics, named) {
			meant = []streams.Key{named}
		}
		for _, k := range meant {
			if standIn(t, k, own, f.unit) && isNamed && k == named {
				t.Drop(f.key)
			}
		}
		if isNamed && slices.EqualFunc(own, t.Column(named), same) {
			t.Drop(f.key)
		}
	}
}

// standIn fills a stream that has no readings from a column in some unit, and
// reports whether it did. An app's balance is not taken: nothing says which leg it is.
func standIn(t *track.Track, k streams.Key, from []float64, unit string) bool {
	isReading := func(v float64) bool { return v > 0 }
	convert, ok := conversionTo(k, unit)
	wanted := k != streams.Balance && !slices.ContainsFunc(t.Column(k), isReading)
	if !ok || !wanted || !slices.ContainsFunc(from, isReading) {
		return false
	}
	column := t.Make(k)
	for i, v := range from {
		if isReading(v) || v == 0 && slices.Contains(basics, k) {
			column[i] = convert.apply(v)
		}
	}
	return true
}

func same(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
