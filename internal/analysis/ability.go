package analysis

import (
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
)

// HeldHeartRate returns the highest heart rate that was reached or passed for half
// a minute in all, or 0. A dry strap reads high until it is damp, so a peak in the
// first ten minutes counts only if the rest of a longer recording comes near it.
func HeldHeartRate(s *streams.Set) float64 {
	const (
		held = 30 // s
		near = 15 // bpm
	)
	top := func(sp streams.Span) float64 {
		h := HeartHistogram(s, sp)
		var seconds float64
		for i, more := range slices.Backward(h.Seconds) {
			seconds += more
			if seconds >= held {
				return float64(h.Lowest + i)
			}
		}
		return 0
	}
	if !s.Has(streams.Time) {
		return 0
	}
	warm := afterWarmUp(s)
	overall, later := top(s.All()), top(warm)
	onlyEarly := s.Totals(warm).Counted >= warmUp && overall > later+near
	_, peak := s.Extremes(streams.HeartRate, s.All())
	_, dry := DryStrap(s, peak)
	if onlyEarly || dry {
		return later
	}
	return overall
}

// DryStrap reports whether a heart rate is one that a dry strap gives: in the first minute, sooner
// than a heart can get to its peak, and above later, the peak after the warm-up of a longer recording.
func DryStrap(s *streams.Set, i int) (later float64, dry bool) {
	const soon = 60 // s
	if i < 0 || !s.Has(streams.Time) || s.At(streams.Time, i)-s.At(streams.Time, 0) > soon {
		return 0, false
	}
	warm := afterWarmUp(s)
	later = s.Peak(streams.HeartRate, warm)
	return later, s.Totals(warm).Counted >= warmUp && s.At(streams.HeartRate, i) > later
}

// EndsARamp reports whether the best minute of power is the last of a ramp test:
// eight minutes or more of even steps upwards, no sprint, and then giving up.
func EndsARamp(s *streams.Set) bool {
	const (
		steps    = 8    // minutes
		lowStart = 0.75 // of the best minute, at most, so many minutes before it
		sprint   = 1.15 // of the best minute, over 15 s
		gaveUp   = 0.7  // of the best minute, at most, in the minute after it
	)
	top, ok := BestMean(s, streams.Power, s.All(), 60)
	if !ok || top.Start-60*steps < s.At(streams.Time, 0) {
		return false
	}
	work := integral(s, streams.Power)
	minutes := work.binned(top.Start-60*steps, top.Start+60+slack, 60)
	usual := (top.Value - minutes[0]) / steps
	for i := 1; i < len(minutes); i++ {
		if step := minutes[i] - minutes[i-1]; step < usual/3 || step > 2*usual {
			return false
		}
	}
	burst, _ := BestMean(s, streams.Power, top.Span, 15)
	if end := top.Start + 60; end+60 <= s.At(streams.Time, s.Len()-1) {
		if work.binned(end, end+60+slack, 60)[0] > gaveUp*top.Value {
			return false
		}
	}
	return minutes[0] <= lowStart*top.Value && burst.Value <= sprint*top.Value
}
