package fitfile

import (
	"fmt"
	"math"

	"github.com/muktihari/fit/kit/datetime"
	"github.com/muktihari/fit/profile/basetype"
	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/profile/untyped/fieldnum"
	"github.com/muktihari/fit/proto"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/units"
)

const (
	maxSessions     = 1000
	maxDescriptions = 2000
	maxEvents       = 200_000 // of the timer, and of pool lengths
)

// A file collects the messages of a FIT file. Its times are Unix seconds.
type file struct {
	err      error // a limit was passed
	other    bool  // the file is of another kind than an activity
	repaired bool  // see [file.repair]
	seen     bool  // a file_id came by; those of chained parts do not count

	samples   track.Samples
	sessions  []summary
	laps      []summary
	workout   workout
	lengths   []length
	timer     []timerEvent
	beats     heartbeats
	packed    odometer
	sensors   sensors
	declared  declared
	described int // developer fields

	device       string
	sport        activity.Sport // the last that was announced
	indoors      bool
	thresholds   activity.Thresholds
	zones        zoneSettings // of the whole file
	sessionZones map[int]zoneSettings
	offset       activity.Number // local time minus the file's time, in seconds
}

type timerEvent struct {
	at      float64
	running bool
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
	case typedef.MesgNumWorkoutStep:
		f.workout.add(&m)
	case typedef.MesgNumSession:
		session := readSession(m)
		session.index = len(f.sessions)
		f.sessions = append(f.sessions, session)
		f.limit(len(f.sessions), maxSessions, "activities")
	case typedef.MesgNumActivity:
		f.offset = activity.Some(moment(&m, fieldnum.ActivityLocalTimestamp) - moment(&m, proto.FieldNumTimestamp))
	case typedef.MesgNumSport:
		sport := typedef.Sport(m.FieldValueByNum(fieldnum.SportSport).Uint8())
		sub := typedef.SubSport(m.FieldValueByNum(fieldnum.SportSubSport).Uint8())
		f.sport, f.indoors = sportOf(sport, sub)
	case typedef.MesgNumZonesTarget:
		// Each leg of a multisport event announces its own, and a run's is no cycling FTP.
		if f.sport == "" || f.sport.Gait() == units.Cycling {
			f.thresholds.FTP = track.Positive(number(&m, fieldnum.ZonesTargetFunctionalThresholdPower))
		}
		track.Fill(&f.thresholds.MaxHR, track.Positive(number(&m, fieldnum.ZonesTargetMaxHeartRate)))
		track.Fill(&f.thresholds.ThresholdHR, track.Positive(number(&m, fieldnum.ZonesTargetThresholdHeartRate)))
	case typedef.MesgNumTimeInZone:
		f.timeInZone(m)
	case typedef.MesgNumHrZone:
		f.zones.heart = addBound(f.zones.heart, number(&m, fieldnum.HrZoneHighBpm))
	case typedef.MesgNumPowerZone:
		f.zones.power = addBound(f.zones.power, number(&m, fieldnum.PowerZoneHighValue))
	case typedef.MesgNumUserProfile:
		f.thresholds.Weight = track.Positive(number(&m, fieldnum.UserProfileWeight))
		f.thresholds.RestHR = track.Positive(number(&m, fieldnum.UserProfileRestingHeartRate))
	case typedef.MesgNumFieldDescription:
		f.declared.describe(m)
		f.described++
		f.limit(f.described, maxDescriptions, "developer fields")
	case typedef.MesgNumFileId:
		f.identify(m)
	}
}

func (f *file) limit(n, most int, what string) {
	if n > most {
		f.err = fmt.Errorf("it has more than the limit of %s %s", units.Count(most), what)
	}
}

// identify reads the first file_id message.
func (f *file) identify(m proto.Message) {
	if f.seen {
		return
	}
	f.seen = true
	id := mesgdef.NewFileId(&m)
	f.device = deviceName(id)
	switch id.Type {
	case typedef.FileActivity, typedef.FileActivitySummary, typedef.FileInvalid:
	default:
		f.other = true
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
	case proto.TypeUint64:
		return float64(v.Uint64())
	case proto.TypeInt64:
		return float64(v.Int64())
	case proto.TypeFloat32:
		return float64(v.Float32())
	case proto.TypeFloat64:
		return v.Float64()
	}
	return math.NaN()
}
