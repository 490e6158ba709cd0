package fitfile

import (
	"math"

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
	f.err = s.Add()
	if f.err != nil {
		return
	}
	s.Set(streams.Time, at)
	f.declared.take(m.DeveloperFields, s) // first, so that the device's own power wins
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
