package clean

import (
	"math"

	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// setStandingAside takes out the time that a device ran before the athlete set off or after they arrived.
func (c *cleaner) setStandingAside() {
	if c.gait != units.OnFoot && c.gait != units.Cycling || !c.outdoors() || !c.set.Has(streams.LatLng) {
		return
	}
	kept := c.set.Kept()
	start, end := c.leaves(kept.First, kept.Last), c.leaves(kept.Last, kept.First)
	if start < 0 || end < 0 || start >= end {
		return // it never gets anywhere, as on a treadmill
	}
	moving := streams.Span{First: start, Last: end}
	var ends []streams.Span
	for _, sp := range []streams.Span{{First: kept.First, Last: start}, {First: end, Last: kept.Last}} {
		if c.stoodThrough(sp, moving) {
			ends = append(ends, sp)
		}
	}
	if ends != nil {
		c.setAside("as standing before or after the activity", ends...)
	}
}

// leaves goes from one end of the recording towards the other, and returns the
// sample at which the athlete leaves that spot, or -1 if they never do.
func (c *cleaner) leaves(end, other int) int {
	const drift = 30 // m that a fix wanders
	direction := 1
	if other < end {
		direction = -1
	}
	lat := c.set.Values(streams.LatLng)
	spot := end
	for spot != other && !known(lat[spot]) {
		spot += direction
	}
	if math.Abs(c.set.At(streams.Distance, spot)-c.set.At(streams.Distance, end)) > drift {
		return end // it was on the move before it had a fix
	}
	i, inside := spot, spot
	for ; i != other && !(known(lat[i]) && c.apart(spot, i) > drift); i += direction {
		if known(lat[i]) {
			inside = i
		}
	}
	if i == other {
		return -1
	}
	// The last few steps within the drift were taken in leaving.
	const purposeful = 0.5 // m/s away from the spot
	clock := c.set.Values(streams.Time)
	for i = inside; i != spot; i -= direction {
		if !(c.apart(spot, i)-c.apart(spot, i-direction) > purposeful*math.Abs(clock[i]-clock[i-direction])) {
			break
		}
	}
	return i
}

// stoodThrough reports whether a span in one spot is long, and no warm-up or exercise there.
func (c *cleaner) stoodThrough(sp, moving streams.Span) bool {
	const (
		shortest = 120  // s
		long     = 300  // s; a shorter wait does harm only if the fix drifts
		matters  = 0.02 // share of the time
		resting  = 0.9  // of the heart rate on the move
	)
	seconds := c.set.Totals(sp).Recorded
	drifts := c.set.Totals(sp).Distance > crawl*seconds/2
	if seconds < shortest || seconds < long && !drifts || seconds < matters*c.set.Totals(moving).Recorded {
		return false
	}
	var worked, beats, timed float64
	for i := sp.First + 1; i <= sp.Last; i++ {
		ran := c.set.Recorded()[i]
		if c.working(i) {
			worked += ran
		}
		if bpm := c.set.At(streams.HeartRate, i); known(bpm) {
			beats += bpm * ran
			timed += ran
		}
	}
	// A position that does not even wander may be a lost fix, and then the heart tells.
	lostFix := c.set.Totals(sp).Distance == 0 && beats/timed > resting*c.set.Mean(streams.HeartRate, moving).Value
	return worked < hardlyAny*seconds && !lostFix
}
