package clean

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// addUpSteps mends a distance stream that holds the length of each step instead of their sum.
func (c *cleaner) addUpSteps() {
	const (
		fewest     = 10   // samples
		oftenFalls = 0.2  // share of the samples; a counter that restarts falls once a lap
		agrees     = 0.25 // share by which the sum may differ from another measure of the distance
	)
	if c.metres == nil {
		return
	}
	recorded := c.set.Raw(streams.Distance)
	repeats := func(i int) bool { return i > 0 && c.seconds[i] == 0 && recorded[i] == recorded[i-1] }
	var sum, highest, last float64
	var falls, readings int
	for i, v := range recorded {
		if !(v >= 0) || repeats(i) {
			continue
		}
		if v < last {
			falls++
		}
		sum += v
		highest = max(highest, v)
		last = v
		readings++
	}
	// A running total, added up again, soon comes to more than the sport allows.
	top := streams.Speed.Info(c.gait).Max
	if readings < fewest || highest == 0 || sum > top*c.set.Totals(c.set.All()).Recorded || highest > sum/2 {
		return
	}
	byStep := float64(falls) > oftenFalls*float64(readings)
	other := max(c.a.Distance.Or(0), c.trackLength())
	if other > 2*highest || c.set.Has(streams.LatLng) {
		byStep = highest < other/2 && (byStep || near(sum, other, agrees))
	}
	if !byStep {
		return
	}
	distance := make([]float64, len(recorded))
	for i := 1; i < len(recorded); i++ {
		distance[i] = distance[i-1]
		if recorded[i] > 0 && !repeats(i) {
			distance[i] += recorded[i]
		}
		c.moved = append(c.moved, i)
	}
	c.replace(streams.Distance, distance)
	c.measureSteps()
	if c.a.Distance.Positive().Float() <= highest { // the source took the last step for the whole
		c.a.Distance, c.a.AverageSpeed = activity.Some(sum), activity.Number{}
	}
	c.note("The distance was recorded step by step, and is added up.")
}

// trackLength returns the metres from fix to fix, or 0 without positions.
func (c *cleaner) trackLength() (metres float64) {
	for i := 1; c.set.Has(streams.LatLng) && i < c.set.Len(); i++ {
		metres += activity.Some(c.apart(i-1, i)).Or(0)
	}
	return metres
}

// apart returns the metres between the positions of two samples, or NaN.
func (c *cleaner) apart(i, j int) float64 {
	lat, lng := c.set.Raw(streams.LatLng), c.set.Longitudes()
	if lat == nil {
		return math.NaN()
	}
	return streams.Apart(lat[i], lng[i], lat[j], lng[j])
}

// inPool reports whether the distance is counted in lengths, and stands still between them.
func (c *cleaner) inPool() bool { return c.gait == units.Swimming && !c.set.Has(streams.LatLng) }

// smoothStairs spreads a distance that is updated only every few samples over the samples between.
func (c *cleaner) smoothStairs() {
	const (
		fewest = 10  // stairs
		often  = 0.3 // share of the distance that is in steps after one without any
		lateBy = 3   // times the usual wait, beyond which the athlete stood still
	)
	var waits, rises []float64
	var inStairs, total, wait float64
	for i := 1; i < len(c.metres); i++ {
		wait += c.set.Recorded()[i]
		if c.metres[i] == 0 {
			continue
		}
		total += c.metres[i]
		if c.metres[i-1] == 0 {
			inStairs += c.metres[i]
			waits, rises = append(waits, wait), append(rises, c.metres[i])
		}
		wait = 0
	}
	if c.inPool() || len(waits) < fewest || inStairs < often*total {
		return
	}
	usual := median(waits)
	c.stair = median(rises)
	for i := 2; i < len(c.metres); i++ {
		if c.metres[i] == 0 || !c.counts(i) {
			continue
		}
		first, seconds := i, c.seconds[i]
		for first > 1 && c.metres[first-1] == 0 && c.counts(first-1) && seconds <= lateBy*usual {
			first--
			seconds += c.seconds[first]
		}
		for seconds > lateBy*usual && first < i { // the athlete stood still
			seconds -= c.seconds[first]
			first++
		}
		c.spread(first, i)
	}
	c.commitSteps()
}

// spread shares the metres of the steps to the samples from first to last evenly over their time.
func (c *cleaner) spread(first, last int) {
	metres, seconds := c.sum(first, last)
	for i := first; i <= last && seconds > 0; i++ {
		c.setStep(i, metres*c.seconds[i]/seconds)
	}
}

// sum adds up the steps to the samples from first to last.
func (c *cleaner) sum(first, last int) (metres, seconds float64) {
	for i := first; i <= last; i++ {
		metres += c.metres[i]
		seconds += c.seconds[i]
	}
	return metres, seconds
}

// around returns the median speeds of a few steps before first and of a few after last.
func (c *cleaner) around(first, last int) (before, after float64) {
	const reach = 5
	side := func(from, to int) float64 {
		speeds := make([]float64, 0, reach)
		for i := max(from, 1); i <= min(to, len(c.metres)-1); i++ {
			if c.counts(i) {
				speeds = append(speeds, c.speed(i))
			}
		}
		return median(speeds)
	}
	return side(first-reach, first-1), side(last+1, last+reach)
}

// settleGaps makes distance and time agree across the steps that look like
// pauses. Either the athlete carried on while nothing was recorded, and the time
// counts, or the ground does not.
func (c *cleaner) settleGaps() {
	const (
		longestTunnel = 300  // s without a fix that pass for carrying on
		slowest       = 0.6  // of the speed around the gap
		fastest       = 1.4  // likewise
		stroll        = 20   // m that anyone moves in a pause
		matters       = 0.01 // share of the distance
		mayLack       = 0.1  // share of a gap that the source's moving time need not cover
	)
	if c.inPool() || c.a.Sport == "AlpineSki" || c.a.Sport == "Snowboard" {
		return // a lift is part of the day
	}
	totals := c.set.Totals(c.set.All())
	byTimer := c.set.Basis() == "timer time"
	room := c.a.MovingTime.Float() - totals.Moving // the source may know that the athlete kept going
	var bridged []int
	var carried []streams.Span
	var metres float64
	for i := 1; i < len(c.metres); i++ {
		if c.counts(i) || c.seconds[i] == 0 || c.metres[i] < stroll {
			continue
		}
		before, after := c.around(i, i)
		speed := c.metres[i] / c.seconds[i]
		steady := speed >= max(crawl, slowest*min(before, after)) && speed <= fastest*max(before, after)
		sourceCountsIt := near(min(room, c.seconds[i]), c.seconds[i], mayLack)
		if !byTimer && steady && (c.seconds[i] <= longestTunnel || sourceCountsIt) {
			bridged = append(bridged, i)
			room -= c.seconds[i]
			continue
		}
		carried = append(carried, streams.Span{First: i - 1, Last: i})
		metres += c.metres[i]
	}
	if bridged != nil {
		c.bridge(bridged)
	}
	if metres <= matters*totals.Distance {
		return
	}
	for _, sp := range carried {
		before, _ := c.around(sp.Last, sp.Last)
		c.metres[sp.Last] = min(c.metres[sp.Last], before*c.set.Recorded()[sp.Last])
	}
	c.commitSteps()
	c.note("Set aside as covered during a pause: the distance of %s.", c.where(carried))
}

// bridge counts the steps to some samples as time on the move. The one reading
// of effort at the end of such a step cannot speak for all of it.
func (c *cleaner) bridge(samples []int) {
	change := streams.Mending{Bridged: samples, Columns: map[streams.Key][]float64{}}
	for _, k := range []streams.Key{streams.Power, streams.HeartRate, streams.Cadence} {
		if !c.set.Has(k) {
			continue
		}
		col := slices.Clone(c.set.Mended(k))
		for _, i := range samples {
			col[i] = math.NaN()
		}
		change.Columns[k] = col
	}
	c.set = c.set.Mend(change)
	c.moved = append(c.moved, samples...)
}
