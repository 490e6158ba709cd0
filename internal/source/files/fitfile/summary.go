package fitfile

import (
	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/profile/untyped/fieldnum"
	"github.com/muktihari/fit/proto"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
)

// A summary is a lap or a session: the device's own figures for a period.
type summary struct {
	index   int // of a session, in the file
	start   float64
	timer   activity.Number
	pool    float64 // m, the length of the pool
	purpose purpose // of a lap
	activity.Activity
}

func (s *summary) end() float64 { return s.start + s.ElapsedTime.Or(s.timer.Or(0)) }

// unswap puts right the timer time and the elapsed time, which some writers confuse.
func (s *summary) unswap() {
	if s.timer.Float() > s.ElapsedTime.Float()+rounding {
		s.timer, s.ElapsedTime = s.ElapsedTime, s.timer
	}
}

func positive(m *proto.Message, nums ...byte) activity.Number {
	return track.Positive(number(m, nums...))
}

// cadenceOf joins the two fields that hold a cadence.
func cadenceOf(m *proto.Message, whole, fraction byte) activity.Number {
	return track.Positive(number(m, whole) + positive(m, fraction).Or(0))
}

// begin returns when a period started, which a few writers leave to be worked out.
func begin(m *proto.Message, start byte, elapsed activity.Number) float64 {
	return activity.Some(moment(m, start)).Or(moment(m, proto.FieldNumTimestamp) - elapsed.Or(0))
}

func readLap(m proto.Message) summary {
	s := summary{timer: positive(&m, fieldnum.LapTotalTimerTime), purpose: lapPurpose(&m)}
	s.Figures = activity.Figures{
		Distance:         positive(&m, fieldnum.LapTotalDistance),
		ElapsedTime:      positive(&m, fieldnum.LapTotalElapsedTime),
		ElevationGain:    activity.Some(number(&m, fieldnum.LapTotalAscent)),
		ElevationLoss:    positive(&m, fieldnum.LapTotalDescent),
		AverageSpeed:     positive(&m, fieldnum.LapEnhancedAvgSpeed, fieldnum.LapAvgSpeed),
		MaxSpeed:         positive(&m, fieldnum.LapEnhancedMaxSpeed, fieldnum.LapMaxSpeed),
		AverageHeartRate: positive(&m, fieldnum.LapAvgHeartRate),
		MaxHeartRate:     positive(&m, fieldnum.LapMaxHeartRate),
		AverageCadence:   cadenceOf(&m, fieldnum.LapAvgCadence, fieldnum.LapAvgFractionalCadence),
		AveragePower:     positive(&m, fieldnum.LapAvgPower),
		MaxPower:         positive(&m, fieldnum.LapMaxPower),
	}
	s.start = begin(&m, fieldnum.LapStartTime, s.ElapsedTime)
	s.unswap()
	s.MovingTime = s.timer
	s.Sport, _ = sportOf(typedef.Sport(m.FieldValueByNum(fieldnum.LapSport).Uint8()), typedef.SubSportGeneric)
	return s
}

func readSession(m proto.Message) summary {
	s := summary{timer: positive(&m, fieldnum.SessionTotalTimerTime), pool: number(&m, fieldnum.SessionPoolLength)}
	s.Figures = activity.Figures{
		Distance:         positive(&m, fieldnum.SessionTotalDistance),
		ElapsedTime:      positive(&m, fieldnum.SessionTotalElapsedTime),
		ElevationGain:    activity.Some(number(&m, fieldnum.SessionTotalAscent)),
		ElevationLoss:    positive(&m, fieldnum.SessionTotalDescent),
		AverageSpeed:     positive(&m, fieldnum.SessionEnhancedAvgSpeed, fieldnum.SessionAvgSpeed),
		MaxSpeed:         positive(&m, fieldnum.SessionEnhancedMaxSpeed, fieldnum.SessionMaxSpeed),
		AverageHeartRate: positive(&m, fieldnum.SessionAvgHeartRate),
		MaxHeartRate:     positive(&m, fieldnum.SessionMaxHeartRate),
		AverageCadence:   cadenceOf(&m, fieldnum.SessionAvgCadence, fieldnum.SessionAvgFractionalCadence),
		AveragePower:     positive(&m, fieldnum.SessionAvgPower),
		MaxPower:         positive(&m, fieldnum.SessionMaxPower),
	}
	s.start = begin(&m, fieldnum.SessionStartTime, s.ElapsedTime)
	s.unswap()
	s.WeightedPower = positive(&m, fieldnum.SessionNormalizedPower)
	s.Work = track.Positive(number(&m, fieldnum.SessionTotalWork) / 1000)
	s.Calories = positive(&m, fieldnum.SessionTotalCalories)
	s.Thresholds.FTP = positive(&m, fieldnum.SessionThresholdPower)
	sub := typedef.SubSport(m.FieldValueByNum(fieldnum.SessionSubSport).Uint8())
	s.Sport, s.Trainer = sportOf(typedef.Sport(m.FieldValueByNum(fieldnum.SessionSport).Uint8()), sub)
	readVerdicts(&m, &s.Setting)
	s.Commute = sub == typedef.SubSportCommuting
	return s
}
