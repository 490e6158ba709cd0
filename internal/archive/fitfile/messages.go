package fitfile

import (
	"fmt"
	"math"
	"strings"

	"github.com/muktihari/fit/kit/datetime"
	"github.com/muktihari/fit/profile/basetype"
	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/profile/untyped/fieldnum"
	"github.com/muktihari/fit/proto"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/archive/track"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

const (
	maxSessions = 1000
	maxEvents   = 200_000 // of the timer, and of pool lengths
)

// A file collects the messages of a FIT file. Its times are Unix seconds.
type file struct {
	err   error // a limit was passed
	other bool  // the file is of another kind than an activity
	seen  bool  // a file_id came by; those of chained parts do not count

	samples  track.Samples
	sessions []summary
	laps     []summary
	lengths  []length
	timer    []timerEvent
	beats    heartbeats
	packed   odometer
	devPower []devField

	device     string
	sport      activity.Sport // the last that was announced
	indoors    bool
	thresholds activity.Thresholds
	offset     activity.Number // local time minus the file's time, in seconds
}

type timerEvent struct {
	at      float64
	running bool
}

// A devField identifies a field that an app added to the records.
type devField struct {
	app, num uint8
	base     basetype.BaseType
	scale    float64
}

// OnMesg takes in one message, which is valid only during the call.
func (f *file) OnMesg(m proto.Message) {
	switch m.Num {
	case typedef.MesgNumRecord:
		f.record(&m)
	case typedef.MesgNumHr:
		f.beats.add(&m)
	case typedef.MesgNumEvent:
		f.event(&m)
	case typedef.MesgNumLength:
		f.lengths = append(f.lengths, readLength(m))
		f.limit(len(f.lengths), maxEvents, "pool lengths")
	case typedef.MesgNumLap:
		f.laps = append(f.laps, readLap(m))
		f.limit(len(f.laps), track.MaxLaps, "laps")
	case typedef.MesgNumSession:
		f.sessions = append(f.sessions, readSession(m))
		f.limit(len(f.sessions), maxSessions, "activities")
	case typedef.MesgNumActivity:
		f.offset = activity.Some(moment(&m, fieldnum.ActivityLocalTimestamp) - moment(&m, proto.FieldNumTimestamp))
	case typedef.MesgNumSport:
		f.sport, f.indoors = sportOf(typedef.Sport(m.FieldValueByNum(fieldnum.SportSport).Uint8()), typedef.SubSport(m.FieldValueByNum(fieldnum.SportSubSport).Uint8()))
	case typedef.MesgNumZonesTarget:
		// Each leg of a multisport event announces its own, and a run's is no cycling FTP.
		if f.sport == "" || f.sport.Gait() == units.Cycling {
			f.thresholds.FTP = track.Positive(number(&m, fieldnum.ZonesTargetFunctionalThresholdPower))
		}
		track.Fill(&f.thresholds.MaxHR, track.Positive(number(&m, fieldnum.ZonesTargetMaxHeartRate)))
		track.Fill(&f.thresholds.ThresholdHR, track.Positive(number(&m, fieldnum.ZonesTargetThresholdHeartRate)))
	case typedef.MesgNumUserProfile:
		f.thresholds.Weight = track.Positive(number(&m, fieldnum.UserProfileWeight))
		f.thresholds.RestHR = track.Positive(number(&m, fieldnum.UserProfileRestingHeartRate))
	case typedef.MesgNumFieldDescription:
		f.describe(m)
	case typedef.MesgNumFileId:
		f.identify(m)
	}
}

func (f *file) limit(n, most int, what string) {
	if n > most {
		f.err = fmt.Errorf("it has more than the limit of %s %s", units.Count(most), what)
	}
}

func (f *file) identify(m proto.Message) {
	if id := mesgdef.NewFileId(&m); !f.seen {
		f.seen, f.device = true, deviceName(id)
		f.other = id.Type != typedef.FileActivity && id.Type != typedef.FileActivitySummary && id.Type != typedef.FileInvalid
	}
}

// describe notes an app's field if it is the power, as from a Stryd foot pod.
func (f *file) describe(m proto.Message) {
	d := mesgdef.NewFieldDescription(&m)
	name := strings.ToLower(strings.Join(d.FieldName, ""))
	native := d.NativeFieldNum == fieldnum.RecordPower && (d.NativeMesgNum == typedef.MesgNumRecord || d.NativeMesgNum == typedef.MesgNumInvalid)
	if (native || name == "power" || name == "rp_power" || name == "running power") && len(f.devPower) < 16 {
		field := devField{app: d.DeveloperDataIndex, num: d.FieldDefinitionNumber, base: d.FitBaseTypeId, scale: 1}
		if d.Scale != basetype.Uint8Invalid && d.Scale != 0 {
			field.scale = float64(d.Scale)
		}
		f.devPower = append(f.devPower, field)
	}
}

func (f *file) event(m *proto.Message) {
	at := moment(m, proto.FieldNumTimestamp)
	if typedef.Event(m.FieldValueByNum(fieldnum.EventEvent).Uint8()) != typedef.EventTimer || math.IsNaN(at) {
		return
	}
	switch typedef.EventType(m.FieldValueByNum(fieldnum.EventEventType).Uint8()) {
	case typedef.EventTypeStart:
		f.timer = append(f.timer, timerEvent{at, true})
	case typedef.EventTypeStop, typedef.EventTypeStopAll, typedef.EventTypeStopDisable, typedef.EventTypeStopDisableAll:
		f.timer = append(f.timer, timerEvent{at, false})
	}
	f.limit(len(f.timer), maxEvents, "timer events")
}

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
				s.Set(streams.Power, float(field.Value, d.base)/d.scale)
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
		}
	}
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

// number returns the first of the fields that has a value, in its unit, or NaN.
func number(m *proto.Message, nums ...byte) float64 {
	for _, num := range nums {
		if field := m.FieldByNum(num); field != nil {
			if v := scaled(field); !math.IsNaN(v) {
				return v
			}
		}
	}
	return math.NaN()
}

// moment returns a time field in Unix seconds, or NaN.
func moment(m *proto.Message, num byte) float64 { return number(m, num) + epoch }

var epoch = float64(datetime.Epoch().Unix())

func scaled(field *proto.Field) float64 {
	// Subtracting first keeps a value such as 12.2 m free of rounding noise.
	return (float(field.Value, field.BaseType) - field.Offset*field.Scale) / field.Scale
}

// float returns a single number as it is stored, or NaN.
func float(v proto.Value, base basetype.BaseType) float64 {
	if !v.Valid(base) {
		return math.NaN()
	}
	switch v.Type() {
	case proto.TypeUint8:
		return float64(v.Uint8())
	case proto.TypeInt8:
		return float64(v.Int8())
	case proto.TypeUint16:
		return float64(v.Uint16())
	case proto.TypeInt16:
		return float64(v.Int16())
	case proto.TypeUint32:
		return float64(v.Uint32())
	case proto.TypeInt32:
		return float64(v.Int32())
	case proto.TypeFloat32:
		return float64(v.Float32())
	case proto.TypeFloat64:
		return v.Float64()
	}
	return math.NaN()
}
