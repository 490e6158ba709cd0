package fitfile

import (
	"github.com/muktihari/fit/profile/basetype"
	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/profile/untyped/fieldnum"
	"github.com/muktihari/fit/proto"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A purpose is what a lap or a workout step was for.
type purpose struct {
	role activity.Role
	step activity.Step
}

// A workout is the steps of a structured workout, by their numbers.
type workout map[int]purpose

var roles = map[typedef.Intensity]activity.Role{
	typedef.IntensityActive:   activity.Work,
	typedef.IntensityInterval: activity.Work,
	typedef.IntensityRest:     activity.Rest,
	typedef.IntensityRecovery: activity.Rest,
	typedef.IntensityWarmup:   activity.WarmUp,
	typedef.IntensityCooldown: activity.CoolDown,
}

// lapPurpose returns a lap's own intensity, and the number of its step.
func lapPurpose(m *proto.Message) purpose {
	p := purpose{role: roles[typedef.Intensity(m.FieldValueByNum(fieldnum.LapIntensity).Uint8())]}
	p.step.Number = stepNumber(typedef.MessageIndex(m.FieldValueByNum(fieldnum.LapWktStepIndex).Uint16()))
	return p
}

// stepNumber counts from 1, and is 0 for none.
func stepNumber(index typedef.MessageIndex) int {
	if index == typedef.MessageIndexInvalid {
		return 0
	}
	return int(index&typedef.MessageIndexMask) + 1
}

// add takes in a workout_step message.
func (w *workout) add(m *proto.Message) {
	read := mesgdef.NewWorkoutStep(m)
	step := activity.Step{Number: stepNumber(read.MessageIndex), Target: targetOf(read)}
	if step.Number == 0 {
		return
	}
	switch length := float64(read.DurationValue); {
	case read.DurationValue == basetype.Uint32Invalid:
	case read.DurationType == typedef.WktStepDurationTime:
		step.Seconds = activity.Some(length / 1000).Positive()
	case read.DurationType == typedef.WktStepDurationDistance:
		step.Metres = activity.Some(length / 100).Positive()
	}
	if *w == nil {
		*w = workout{}
	}
	(*w)[step.Number] = purpose{roles[read.Intensity], step}
}

// targetOf reads a step's target. FIT tells a reading from a percentage by adding an offset to it.
func targetOf(step *mesgdef.WorkoutStep) activity.Target {
	const (
		wattsOffset = 1000
		beatsOffset = 100
		mostZones   = 10
	)
	var t activity.Target
	switch step.TargetType {
	case typedef.WktStepTargetSpeed, typedef.WktStepTargetSpeedLap:
		t.Key = streams.Speed
	case typedef.WktStepTargetHeartRate, typedef.WktStepTargetHeartRateLap:
		t.Key = streams.HeartRate
	case typedef.WktStepTargetPower, typedef.WktStepTargetPower3S, typedef.WktStepTargetPower10S,
		typedef.WktStepTargetPower30S, typedef.WktStepTargetPowerLap:
		t.Key = streams.Power
	default:
		return activity.Target{}
	}
	if step.TargetValue >= 1 && step.TargetValue <= mostZones {
		t.Zone = int(step.TargetValue)
		return t
	}
	low := float64(min(step.CustomTargetValueLow, step.CustomTargetValueHigh))
	high := float64(max(step.CustomTargetValueLow, step.CustomTargetValueHigh))
	switch {
	case high == 0 || high == float64(basetype.Uint32Invalid):
		return activity.Target{}
	case t.Key == streams.Speed:
		low, high = low/1000, high/1000
	case t.Key == streams.Power && high > wattsOffset:
		low, high = max(0, low-wattsOffset), high-wattsOffset
	case t.Key == streams.Power, high <= beatsOffset:
		t.Percent = true
	case high > 2*beatsOffset: // below that the offset is left out, as in a Garmin's suggested workouts
		low, high = max(0, low-beatsOffset), high-beatsOffset
	}
	t.Low, t.High = activity.Some(low), activity.Some(high)
	return t
}

// describe returns the lap with its role and its step. A number that names no
// step of the file is dropped: some devices write one on every lap.
func (w workout) describe(lap activity.Lap, own purpose) activity.Lap {
	planned := w[own.step.Number]
	lap.Role, lap.Step = own.role, planned.step
	if planned.role != "" {
		lap.Role = planned.role
	}
	return lap
}
