package clean

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
)

// mendAltitude removes the 0 m that stands for "no reading", and the leaps of an altimeter that is reset.
func (c *cleaner) mendAltitude() {
	recorded := c.set.Values(streams.Altitude)
	zeros := c.falseZeros(recorded)
	altitude := recorded
	if zeros != nil {
		altitude = slices.Clone(recorded)
		for _, sp := range zeros {
			for i := sp.First; i <= sp.Last; i++ {
				altitude[i] = math.NaN()
				c.lifted = append(c.lifted, i)
			}
		}
		c.note("Set aside as false: altitude of 0 at %s.", c.where(zeros))
	}
	leaps := c.leaps(altitude)
	if leaps != nil {
		altitude = level(altitude, leaps)
		for _, sp := range leaps {
			c.lifted = append(c.lifted, sp.Last)
		}
		c.note("Set aside as false: leaps in altitude at %s.", c.where(leaps))
	}
	if zeros != nil || leaps != nil {
		c.replace(streams.Altitude, altitude)
	}
}

// falseZeros returns the runs of 0 m that the altitude leaps into or out of. At sea level it does neither.
func (c *cleaner) falseZeros(altitude []float64) (runs []streams.Span) {
	const (
		leastLeap = 8   // m
		steepest  = 0.3 // of the ground covered
	)
	// edge says of the step between two samples whether it is a cliff, and whether it is a slope.
	edge := func(from, to int) (cliff, slope bool) {
		if from < 0 || to >= len(altitude) {
			return false, false
		}
		height := math.Abs(altitude[to] - altitude[from])
		ground := c.set.At(streams.Distance, to) - c.set.At(streams.Distance, from)
		cliff = height >= leastLeap && !(height <= steepest*ground)
		return cliff, height < leastLeap
	}
	for i := 0; i < len(altitude); i++ {
		if altitude[i] != 0 {
			continue
		}
		before := i - 1
		for before >= 0 && !known(altitude[before]) {
			before--
		}
		run := streams.Span{First: i, Last: i}
		for ; i < len(altitude) && (altitude[i] == 0 || !known(altitude[i])); i++ {
			if altitude[i] == 0 {
				run.Last = i
			}
		}
		cliffBefore, slopeBefore := edge(before, run.First)
		cliffAfter, slopeAfter := edge(run.Last, i)
		if (cliffBefore || cliffAfter) && !slopeBefore && !slopeAfter {
			runs = append(runs, run)
		}
	}
	return runs
}

// leaps returns the steps in which the altitude changes faster than anyone climbs or descends.
func (c *cleaner) leaps(altitude []float64) (leaps []streams.Span) {
	const (
		leastLeap = 30 // m
		fastest   = 5  // m/s up or down, beyond the ground covered
	)
	clock := c.set.Values(streams.Time)
	if clock == nil || !c.set.Has(streams.Distance) {
		return nil
	}
	last := -1
	for i, metres := range altitude {
		if !known(metres) {
			continue
		}
		if last >= 0 && math.Abs(metres-altitude[last]) >= leastLeap {
			ground := c.set.At(streams.Distance, i) - c.set.At(streams.Distance, last)
			if math.Abs(metres-altitude[last]) > ground+fastest*(clock[i]-clock[last]) {
				leaps = append(leaps, streams.Span{First: last, Last: i})
			}
		}
		last = i
	}
	return leaps
}

// level returns the altitude without its leaps. The longest stretch between two keeps its height.
func level(altitude []float64, leaps []streams.Span) []float64 {
	leveled := slices.Clone(altitude)
	var shift, trusted float64
	longest := leaps[0].Last
	for n, leap := range leaps {
		shift -= altitude[leap.Last] - altitude[leap.First]
		end := len(altitude)
		if n+1 < len(leaps) {
			end = leaps[n+1].Last
		}
		for i := leap.Last; i < end; i++ {
			leveled[i] += shift
		}
		if end-leap.Last > longest {
			trusted, longest = shift, end-leap.Last
		}
	}
	for i := range leveled {
		leveled[i] -= trusted
	}
	return leveled
}
