package analysis

import (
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
	OddHeartRates                 // resting, threshold and maximum heart rate are not in that order
)

// PowerReason returns why a span of the recording has no power to work with, or Supported.
func PowerReason(rec *activity.Recording, sp streams.Span) Reason {
	switch {
	case rec.Activity.EstimatedPower:
		return EstimatedPower
	case !rec.Set.Has(streams.Power):
		return NoPower
	}
	switch mean := rec.Set.Mean(streams.Power, sp); {
	case mean.Coverage > 0 && mean.Coverage < minCoverage:
		return PatchyPower
	case !(mean.Clean >= 1):
		return NoPower
	}
	return Supported
}

// HeartRateReason returns why a span has no heart rate to work with, or Supported.
func HeartRateReason(s *streams.Set, sp streams.Span) Reason {
	switch mean := s.Mean(streams.HeartRate, sp); {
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
