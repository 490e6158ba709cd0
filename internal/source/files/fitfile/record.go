package fitfile

import (
	"math"
	"slices"
	"strings"

	"github.com/muktihari/fit/profile"
	"github.com/muktihari/fit/profile/basetype"
	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/profile/untyped/fieldnum"
	"github.com/muktihari/fit/proto"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/streams"
)

// record adds one sample.
func (f *file) record(m *proto.Message) {
	const degrees = 180.0 / (1 << 31)
	at := moment(m, proto.FieldNumTimestamp)
	if math.IsNaN(at) || f.err != nil {
		return
	}
	s := &f.samples
	if f.err = s.Add(); f.err != nil {
		return
	}
	s.Set(streams.Time, at)
	for _, field := range m.DeveloperFields { // first, so that the device's own power wins
		for _, d := range f.devPower {
			if d.app == field.DeveloperDataIndex && d.num == field.Num {
				s.Set(streams.Power, d.read(field.Value))
			}
		}
	}
	speed, altitude, cadence, fraction := math.NaN(), math.NaN(), math.NaN(), 0.0
	for i := range m.Fields {
		switch field := &m.Fields[i]; field.Num {
		case fieldnum.RecordPositionLat:
			s.Set(streams.LatLng, scaled(field)*degrees)
		case fieldnum.RecordPositionLong:
			s.Set(track.Longitude, scaled(field)*degrees)
		case fieldnum.RecordDistance:
			s.Set(streams.Distance, scaled(field))
		case fieldnum.RecordSpeed:
			s.Set(streams.Speed, scaled(field))
		case fieldnum.RecordEnhancedSpeed:
			speed = scaled(field)
		case fieldnum.RecordAltitude:
			s.Set(streams.Altitude, scaled(field))
		case fieldnum.RecordEnhancedAltitude:
			altitude = scaled(field)
		case fieldnum.RecordHeartRate:
			s.Set(streams.HeartRate, scaled(field))
		case fieldnum.RecordCadence:
			cadence = scaled(field)
		case fieldnum.RecordFractionalCadence:
			fraction = activity.Some(scaled(field)).Or(0)
		case fieldnum.RecordPower:
			s.Set(streams.Power, scaled(field))
		case fieldnum.RecordTemperature:
			s.Set(streams.Temperature, scaled(field))
		case fieldnum.RecordGrade:
			s.Set(streams.Grade, scaled(field))
		case fieldnum.RecordCompressedSpeedDistance:
			f.packed.unpack(field.Value.SliceUint8(), s)
		default:
			f.sensors.take(field, s)
		}
	}
	f.sensors.flush(s)
	f.declared.take(m.DeveloperFields, s)
	s.Set(streams.Speed, speed)
	s.Set(streams.Altitude, altitude)
	s.Set(streams.Cadence, cadence+fraction)
}

// An odometer follows the distance of old foot pods, which wraps every 256 m.
type odometer struct{ sixteenths uint32 }

// unpack reads 12 bits of speed in cm/s and 12 of distance in 1/16 m.
func (o *odometer) unpack(b []byte, s *track.Samples) {
	if len(b) != 3 || b[0]&b[1]&b[2] == 0xFF {
		return
	}
	speed, distance := twelveBits(b, 0), twelveBits(b, 1)
	o.sixteenths += (distance - o.sixteenths) & 0xFFF
	s.Set(streams.Speed, float64(speed)/100)
	s.Set(streams.Distance, float64(o.sixteenths)/16)
}

// twelveBits returns the i-th of the 12-bit numbers packed into b.
func twelveBits(b []byte, i int) uint32 {
	at := i * 3 / 2
	return (uint32(b[at]) | uint32(b[at+1])<<8) >> (i % 2 * 4) & 0xFFF
}

// A devField identifies a field that an app added to the records.
type devField struct {
	app, num uint8
	base     basetype.BaseType
	scale    float64
}

// describe notes an app's field if it is the power, as from a Stryd foot pod.
// Each leg of a multisport event can give the same numbers to other apps' fields.
func (f *file) describe(m proto.Message) {
	d := mesgdef.NewFieldDescription(&m)
	field := devField{app: d.DeveloperDataIndex, num: d.FieldDefinitionNumber, base: d.FitBaseTypeId, scale: 1}
	if d.Scale != basetype.Uint8Invalid && d.Scale != 0 {
		field.scale = float64(d.Scale)
	}
	f.devPower = slices.DeleteFunc(f.devPower, func(old devField) bool { return old.app == field.app && old.num == field.num })
	name := strings.ToLower(strings.Join(d.FieldName, ""))
	native := d.NativeFieldNum == fieldnum.RecordPower && (d.NativeMesgNum == typedef.MesgNumRecord || d.NativeMesgNum == typedef.MesgNumInvalid)
	if (native || name == "power" || name == "rp_power" || name == "running power") && field.base.Valid() && len(f.devPower) < 16 {
		f.devPower = append(f.devPower, field)
	}
	f.described++
	f.limit(f.described, maxDescriptions, "developer fields")
}

// read returns the field's reading. The decoder goes by the first description
// of a field, so its bytes are read again by the current one.
func (d devField) read(v proto.Value) float64 {
	var buffer [16]byte
	raw, err := v.MarshalAppend(buffer[:0], proto.LittleEndian)
	if err != nil {
		return math.NaN()
	}
	raw = append(raw, make([]byte, 8)...)[:d.base.Size()]
	if v, err = proto.UnmarshalValue(raw, proto.LittleEndian, d.base, profile.ProfileType(d.base&basetype.BaseTypeNumMask), false); err != nil {
		return math.NaN()
	}
	return float(v, d.base) / d.scale
}
