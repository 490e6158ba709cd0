package analysis

import (
	"math"
	"sort"

	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// An Effort is the best over some duration or distance.
type Effort struct {
	Value    float64      // the stream's mean; for a distance, the speed
	Seconds  float64      // elapsed
	Distance float64      // m; NaN unless the effort is one of speed
	Start    float64      // on the time axis; it can lie between two samples
	Span     streams.Span // the samples that enclose it
}

// windowCoverage is the share of a window that needs readings, for streams in
// which a gap cannot be read as zero.
const windowCoverage = 0.9

// BestMean returns the highest mean of a stream over any window of so many
// elapsed seconds within the span, the earliest of equals:
//
//	max (S(t+d) − S(t)) / d   S being the stream's integral over elapsed time
//
// For power and speed, pauses and dropouts count as zero, so that two efforts
// never join; speed is taken from the distance, without GPS jumps. For any other
// stream they are left out, and may take up a tenth of the window at most.
// It reports false if no window fits.
func BestMean(s *streams.Set, k streams.Key, sp streams.Span, seconds float64) (Effort, bool) {
	c := integral(s, k)
	if c == nil || !(seconds > 0) || sp.Len() < 2 {
		return Effort{}, false
	}
	t := s.Values(streams.Time)
	from, mean, ok := c.between(t[sp.First], t[sp.Last]).steepest(seconds, 1)
	if !ok {
		return Effort{}, false
	}
	span := enclose(t, sp, from, from+seconds)
	e := Effort{Value: mean, Seconds: seconds, Distance: math.NaN(), Start: from, Span: span}
	if k == streams.Speed {
		e.Distance = mean * seconds
	}
	return e, true
}

// Shortfall is the share of a distance by which samples may end short of it and
// still count, at their own pace: a watch that shows 5.00 km may have saved 4,996 m.
const Shortfall = 0.001

// BestTime returns the least elapsed time in which so many metres were covered
// within the span, interpolating between samples, with GPS jumps taken out.
// It reports false if the span is shorter than that by more than the [Shortfall].
func BestTime(s *streams.Set, sp streams.Span, metres float64) (Effort, bool) {
	d, t := travelled(s), s.Values(streams.Time)
	if d == nil || !(metres > 0) || sp.Len() < 2 {
		return Effort{}, false
	}
	c := curve{x: d[sp.First : sp.Last+1], y: t[sp.First : sp.Last+1]}
	covered := d[sp.Last] - d[sp.First]
	if covered < metres*(1-Shortfall) {
		return Effort{}, false
	}
	from, pace, ok := c.steepest(min(metres, covered), -1)
	if !ok || pace <= 0 {
		return Effort{}, false
	}
	i := sort.Search(len(c.x), func(i int) bool { return c.x[i] > from+slack }) - 1 // set off as late as possible
	start := c.y[i]
	if i+1 < len(c.x) {
		start += (c.y[i+1] - c.y[i]) * max(0, from-c.x[i]) / (c.x[i+1] - c.x[i])
	}
	seconds := pace * metres
	span := enclose(t, sp, start, start+seconds)
	return Effort{Value: 1 / pace, Seconds: seconds, Distance: metres, Start: start, Span: span}, true
}

// slack absorbs rounding when positions on an axis are compared.
const slack = 1e-6

// enclose returns the fewest samples of sp that cover the times from and to.
func enclose(t []float64, sp streams.Span, from, to float64) streams.Span {
	first := sort.SearchFloat64s(t, from+slack) - 1
	return sp.Intersect(streams.Span{First: first, Last: sort.SearchFloat64s(t, to-slack)})
}

// The road distances that have a name, in metres.
const (
	HalfMarathon = 21097.5
	Marathon     = 42195.0
)

// Humanly reports whether a speed over a distance, on foot or in the water, is
// below about that of the world record. One that is not comes from a car, a
// bicycle or a bad fix.
func Humanly(gait units.Gait, metres, speed float64) bool {
	// record scales the best speed over one distance, in m/s, by a power law.
	record := func(best, over, exponent float64) float64 { return best * math.Pow(metres/over, exponent) }
	switch gait {
	case units.OnFoot:
		return speed < max(record(9.3, 400, -0.19), record(6.65, 5000, -0.05))
	case units.Swimming:
		return speed < record(2.25, 100, -0.07)
	}
	return true
}
