package clean

import (
	"math"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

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
		matters   = 0.01 // share of the distance
		sameTime  = 0.05 // share by which the stated time may differ from the samples'
		mostWrong = 2    // times that a watch can be off by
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
	likely := factor > 1.0/mostWrong && factor < mostWrong
	if !whole || len(c.set.Aside()) > 0 || !likely || near(factor, 1, matters) {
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
