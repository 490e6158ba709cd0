package clean

import (
	"math"

	"github.com/mcp-strava/mcp-strava/activity"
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
		shortest  = 120  // s
		long      = 300  // s; a shorter wait does harm only if the fix drifts
		matters   = 0.02 // share of the time
		hardlyAny = 0.1  // share of it at work
		resting   = 0.9  // of the heart rate on the move
	)
	seconds := c.set.Totals(sp).Recorded
	drifts := c.set.Totals(sp).Distance > crawl*seconds/2
	if seconds < shortest || seconds < long && !drifts || seconds < matters*c.set.Totals(moving).Recorded {
		return false
	}
	var worked float64
	for i := sp.First + 1; i <= sp.Last; i++ {
		if c.working(i) {
			worked += c.set.Recorded()[i]
		}
	}
	var beats, timed float64
	for i := sp.First + 1; i <= sp.Last; i++ {
		if bpm := c.set.At(streams.HeartRate, i); known(bpm) {
			beats, timed = beats+bpm*c.set.Recorded()[i], timed+c.set.Recorded()[i]
		}
	}
	// A position that does not even wander may be a lost fix, and then the heart tells.
	lostFix := c.set.Totals(sp).Distance == 0 && beats/timed > resting*c.set.Mean(streams.HeartRate, moving).Value
	return worked < hardlyAny*seconds && !lostFix
}

// keepOnly sets aside all but a span.
func (c *cleaner) keepOnly(keep streams.Span, why string) {
	var ends []streams.Span
	kept := c.set.Kept()
	for _, sp := range []streams.Span{{First: kept.First, Last: keep.First}, {First: keep.Last, Last: kept.Last}} {
		if sp.Len() > 1 {
			ends = append(ends, sp)
		}
	}
	if ends != nil {
		c.setAside(why, ends...)
	}
}

// cropAs crops the recording as the athlete did on Strava, which keeps the whole
// file but lists only the time and distance of what is left.
func (c *cleaner) cropAs(listed *activity.Activity) {
	const (
		leastCut = 30   // s
		agrees   = 0.03 // share by which Strava's distance may differ from the samples'
		asGood   = 0.01 // share of it within which two places fit alike
	)
	clock, distance := c.set.Values(streams.Time), c.set.Values(streams.Distance)
	seconds, metres := listed.ElapsedTime.Positive().Float(), listed.Distance.Positive().Float()
	if clock == nil || !(seconds < clock[len(clock)-1]-clock[0]-leastCut) {
		return
	}
	window := func(first int) streams.Span {
		last := min(c.set.Search(streams.Time, clock[first]+seconds), len(clock)-1)
		return streams.Span{First: first, Last: last}
	}
	misfit := func(sp streams.Span) float64 {
		switch {
		case !near(clock[sp.Last]-clock[sp.First], seconds, agrees):
			return math.Inf(1)
		case distance == nil || !known(metres):
			return 0
		}
		return math.Abs((distance[sp.Last]-distance[sp.First])/metres - 1)
	}
	// A device that lists its timer time as elapsed has cropped nothing.
	whole := c.set.Totals(c.set.All())
	if near(whole.Recorded, seconds, asGood) && !(math.Abs(whole.Distance/metres-1) > asGood) {
		return
	}
	stated := 0
	if !listed.Start.IsZero() && !c.a.Start.IsZero() {
		stated = min(c.set.Search(streams.Time, listed.Start.Sub(c.a.Start).Seconds()), len(clock)-1)
	}
	best := window(stated)
	if misfit(best) > asGood {
		for first := range clock {
			if sp := window(first); misfit(sp) < misfit(best) {
				best = sp
			}
		}
	}
	if misfit(best) <= agrees {
		c.keepOnly(best, "as cropped on Strava")
	}
}

// calibrate scales the distance of a run on a treadmill to the total that the athlete entered afterwards.
func (c *cleaner) calibrate(listed *activity.Activity) {
	const (
		matters   = 0.01
		sameTime  = 0.05
		mostWrong = 2 // times that a watch can be off by
	)
	indoors := c.a.Trainer || !c.set.Has(streams.LatLng)
	if c.gait != units.OnFoot || !indoors || c.metres == nil {
		return
	}
	stated := c.a
	if listed != nil && listed.Distance.Positive().Known() {
		stated = listed
	}
	totals := c.set.Totals(c.set.All())
	factor := stated.Distance.Float() / totals.Distance
	whole := near(stated.ElapsedTime.Or(stated.Time().Or(c.lapSeconds())), totals.Elapsed, sameTime) ||
		near(stated.Time().Or(c.lapSeconds()), totals.Recorded, sameTime)
	if !whole || len(c.set.Aside()) > 0 || !(factor > 1.0/mostWrong && factor < mostWrong) || near(factor, 1, matters) {
		return
	}
	change := streams.Mending{Columns: map[streams.Key][]float64{}}
	for _, k := range []streams.Key{streams.Distance, streams.Speed} {
		if !c.set.Has(k) {
			continue
		}
		scaled := make([]float64, c.set.Len())
		for i, v := range c.set.Values(k) {
			scaled[i] = math.Round(v*factor*1000) / 1000
		}
		change.Columns[k] = scaled
	}
	c.set = c.set.Mend(change)
	c.measureSteps()
	c.note("Distance and pace are scaled by %s%% to the calibrated total.", units.Signed(100*(factor-1), 0))
}

// lapSeconds returns the time of all the laps, or NaN if one has none.
func (c *cleaner) lapSeconds() (seconds float64) {
	for _, lap := range c.a.Laps {
		seconds += lap.Time().Float()
	}
	return seconds
}
