package fitfile

import (
	"github.com/muktihari/fit/profile/untyped/fieldnum"
	"github.com/muktihari/fit/proto"

	"github.com/mcp-strava/mcp-strava/activity"
)

// readVerdicts reads what the athlete and the device made of a session.
func readVerdicts(m *proto.Message, s *activity.Setting) {
	const exertionScale = 10 // the file has 10 to 100 for 1 to 10
	within := func(v, least, most float64) activity.Number {
		if v < least || v > most {
			return activity.Number{}
		}
		return activity.Some(v)
	}
	s.PerceivedExertion = within(number(m, fieldnum.SessionWorkoutRpe)/exertionScale, 1, 10)
	s.Feel = within(number(m, fieldnum.SessionWorkoutFeel), 0, 100)
	s.AerobicEffect = within(number(m, fieldnum.SessionTotalTrainingEffect), 0, 5)
	s.AnaerobicEffect = within(number(m, fieldnum.SessionTotalAnaerobicTrainingEffect), 0, 5)
	if s.AerobicEffect.Or(0) == 0 && s.AnaerobicEffect.Or(0) == 0 { // the device had no heart rate
		s.AerobicEffect, s.AnaerobicEffect = activity.Number{}, activity.Number{}
	}
}
