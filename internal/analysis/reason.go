package analysis

import (
	"cmp"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A Reason is why the data cannot support a result.
type Reason uint8

// The reasons.
const (
	Supported       Reason = iota // no reason: the result stands
	NoTime                        // no time stream
	NoDistance                    // no distance covered
	NoAltitude                    // no altitude stream
	NoPower                       // no power stream
	EstimatedPower                // power is a guess, not a meter's
	PatchyPower                   // the meter worked for under 70% of the time
	NoHeartRate                   // no heart-rate stream
	PatchyHeartRate               // the sensor worked for under 70% of the time
	TooShort                      // less time or distance than the method needs
	Unsteady                      // the method needs an even effort
	Repeats                       // the method needs an even effort, and these were intervals
	NoFTP                         // a ride, but no FTP is known
	NotCycling                    // FTP belongs to another sport
	NoMaxHR                       // neither maximum nor threshold heart rate is known
	NoPace                        // a run or a swim, but no threshold pace is known
	NotPaced                      // only runs and swims have a threshold pace
	NotOnFoot                     // the method is for running and walking
	NoZones                       // the stream has no zones
	NoReadings                    // too few readings count
	NoWindow                      // no unbroken run of readings is as long as the window
	NoVariation                   // the method needs readings that vary
	NoTrend                       // a trend needs one unbroken run of enough readings
	Broken                        // the method needs one unbroken run of samples
	TooFast                       // faster than the world record
	OddHeartRates                 // resting, threshold and maximum heart rate are not in that order
	NotTold                       // it needs a threshold that only the athlete can give
	Unmeasurable                  // the activity lacks a stream or a threshold that it takes
	Unrecorded                    // the activity has only totals
)

// Lacking returns the reason that a stream was not recorded.
func Lacking(k streams.Key) Reason {
	if k > streams.Moving {
		return Unmeasurable
	}
	return cmp.Or(map[streams.Key]Reason{
		streams.Time:      NoTime,
		streams.Distance:  NoDistance,
		streams.Altitude:  NoAltitude,
		streams.Power:     NoPower,
		streams.HeartRate: NoHeartRate,
	}[k], NoReadings)
}

// PowerReason returns why a span of the recording has no power to work with, or Supported.
func PowerReason(rec *activity.Recording, spans ...streams.Span) Reason {
	switch {
	case rec.Activity.EstimatedPower:
		return EstimatedPower
	case !rec.Set.Has(streams.Power):
		return NoPower
	}
	switch mean := rec.Set.Mean(streams.Power, spans...); {
	case mean.Coverage > 0 && mean.Coverage < minCoverage:
		return PatchyPower
	case !(mean.Clean >= 1):
		return NoPower
	}
	return Supported
}

// HeartRateReason returns why a span has no heart rate to work with, or Supported.
func HeartRateReason(s *streams.Set, spans ...streams.Span) Reason {
	switch mean := s.Mean(streams.HeartRate, spans...); {
	case mean.Coverage == 0:
		return NoHeartRate
	case mean.Coverage < minCoverage:
		return PatchyHeartRate
	case !(mean.Value > 0):
		return NoHeartRate
	}
	return Supported
}

// SpikyPower reports whether the meter gave impossible readings three times or
// more. Such a meter also gives false readings that are just possible.
func SpikyPower(s *streams.Set) bool {
	spikes := 0
	for _, f := range s.Faults(streams.Power) {
		if f.Kind == streams.Impossible {
			spikes++
		}
	}
	return spikes >= 3
}
