package clean

import (
	"math"
	"strings"

	"github.com/mcp-strava/mcp-strava/streams"
)

// hardlyAny is the share of the time below which a sensor shows no work.
const hardlyAny = 0.1

// idle reports whether a sensor that works elsewhere shows hardly any work in a stretch.
func (j *journey) idle(s stretch) bool {
	const (
		resting, exerted = 100, 120 // bpm
		answers          = 120      // s in which the heart answers an effort
	)
	if j.sensed && s.worked >= hardlyAny {
		return false
	}
	pulse := j.set.Mean(streams.HeartRate, s.Span).Value
	if j.sensed { // a heart that beats faster than usual speaks for a sensor that dropped out
		return !(pulse > j.usualPulse)
	}
	return s.seconds >= answers && pulse < resting && j.topPulse > exerted
}

// outrunsRunner reports whether a stretch beats the world record, or is brisk without a step.
func (j *journey) outrunsRunner(s stretch) bool {
	// The records fall from 8.9 m/s for a minute to 6.9 m/s for ten.
	const forAMinute, tiring = 8.9, -0.11
	return s.speed > forAMinute*math.Pow(s.seconds/60, tiring) || j.idle(s)
}

const (
	// sprinting is the speed, in m/s, of 400 m in 50 s.
	sprinting = 8
	// trafficSeconds is the length of stretch that is tested for stop-and-go traffic.
	trafficSeconds = 600
)

// sprints reports whether the step to sample i and one beside it are at a sprinter's
// speed. One step alone can be that fast from a clock that is rounded.
func (j *journey) sprints(i int) bool {
	fast := func(i int) bool { return i < len(j.metres) && j.speed(i) >= sprinting }
	return fast(i) && (fast(i-1) || fast(i+1))
}

// stopsAndGoes reports whether a stretch holds more sprinting than any runner's
// session does. Traffic does that, while its stops keep the mean below the records.
func (j *journey) stopsAndGoes(s stretch) bool {
	const (
		mostSprinted = 0.4  // share of the time: ten times 200 m in 24 s, one every minute
		straight     = 0.75 // share of the distance that is headway on a road; scattered positions make less
	)
	if s.worked >= hardlyAny || s.speed < mostSprinted*sprinting {
		return false
	}
	var sprinted float64
	for i := s.First + 1; i <= s.Last; i++ {
		if j.sprints(i) {
			sprinted += j.seconds[i]
		}
	}
	winding := func() bool { return j.headway(s.Span) < straight*s.speed*s.seconds }
	return sprinted > mostSprinted*s.seconds && !winding()
}

// outclimbsRunner reports whether a stretch gains or loses height as only a lift does. An
// altimeter can drift as fast, but then the athlete keeps their stride and their speed.
func (j *journey) outclimbsRunner(s stretch) bool {
	const (
		liftFall = 1.5 // m/s
		faster   = 1.5 // times the usual speed
	)
	rate := (j.set.At(streams.Altitude, s.Last) - j.set.At(streams.Altitude, s.First)) / s.seconds
	return (rate > liftRise || rate < -liftFall) && s.worked < hardlyAny && s.speed > faster*j.usualSpeed
}

// outridesCyclist reports whether a stretch needs more power than the slope and the rider can have given.
func (j *journey) outridesCyclist(s stretch) bool {
	const (
		// A heavy rider in a tuck, in thin air.
		drag, weight, rolling = 0.1, 900, 0.003 // N per (m/s)², N, and its share

		// The watts that may come from elsewhere than the slope.
		coasting = 300 // the wind and a bunch
		burst    = 750 // and a strong rider for a few minutes
		lasting  = 500 // or for longer
		long     = 300 // s

		// The speeds that need no slope to be judged, in m/s.
		steepestDescent = 32 // for minutes
		unknownSlope    = 27
		longestDescent  = 22 // for long

		descending = -0.03
		pedalling  = 0.3 // share of the time
	)
	if s.worked >= pedalling {
		return false // behind a motorbike or on a track, but riding
	}
	rise := j.set.At(streams.Altitude, s.Last) - j.set.At(streams.Altitude, s.First)
	streamlined := j.a.Sport == "Velomobile" || strings.HasPrefix(string(j.a.Sport), "E")
	switch {
	case s.speed > steepestDescent:
		return true
	case !j.hilly || !known(rise) || streamlined:
		return s.speed > unknownSlope || s.seconds >= long && s.speed > longestDescent
	case rise < descending*s.speed*s.seconds:
		return false
	}
	watts := drag*s.speed*s.speed*s.speed + weight*(rolling*s.speed+rise/s.seconds)
	switch {
	case j.idle(s):
		return watts > coasting
	case s.seconds >= long:
		return watts > lasting
	}
	return watts > burst
}
