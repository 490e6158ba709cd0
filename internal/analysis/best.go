package analysis

import (
	"math"
	"sort"

	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// An Effort is the best stretch of some duration or distance.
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
	e := Effort{Value: mean, Seconds: seconds, Distance: math.NaN(), Start: from, Span: enclose(t, sp, from, from+seconds)}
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
	return Effort{Value: 1 / pace, Seconds: seconds, Distance: metres, Start: start, Span: enclose(t, sp, start, start+seconds)}, true
}

// slack absorbs rounding when positions on an axis are compared.
const slack = 1e-6

// enclose returns the fewest samples of sp that cover the times from and to.
func enclose(t []float64, sp streams.Span, from, to float64) streams.Span {
	first := sort.SearchFloat64s(t, from+slack) - 1
	return sp.Intersect(streams.Span{First: first, Last: sort.SearchFloat64s(t, to-slack)})
}

type integralKey streams.Key

// integral returns a stream summed over elapsed time, or nil without the stream.
func integral(s *streams.Set, k streams.Key) *curve {
	t := s.Values(streams.Time)
	if k == streams.Speed && travelled(s) != nil {
		return &curve{x: t, y: travelled(s)}
	}
	if t == nil || !s.Has(k) {
		return nil
	}
	return streams.Memo(s, integralKey(k), func() *curve {
		values, recorded, skipZero := s.Values(k), s.Recorded(), s.Info(k).SkipZero
		const usualPauses = 64 // each adds a knot
		x, y := s.Room(len(t) + usualPauses)[:0], s.Room(len(t) + usualPauses)[:0]
		var covers []float64
		gapsAreZero := k == streams.Power || k == streams.PowerToWeight || k == streams.Speed
		if !gapsAreZero {
			covers = s.Room(len(t) + usualPauses)[:0]
		}
		var sum, covered float64
		knot := func(at float64) {
			x, y = append(x, at), append(y, sum)
			if !gapsAreZero {
				covers = append(covers, covered)
			}
		}
		knot(t[0])
		for i := 1; i < len(t); i++ {
			if v, w := values[i], recorded[i]; w > 0 && !math.IsNaN(v) && (v != 0 || !skipZero) {
				if t[i]-w > t[i-1]+slack { // the step began with a pause
					knot(t[i] - w)
				}
				sum, covered = sum+v*w, covered+w
			}
			knot(t[i])
		}
		return &curve{x, y, covers}
	})
}

type travelledKey struct{}

// travelled returns the distance that the athlete can be credited with at each
// sample, or nil without time and distance. A step faster than the sport allows
// is spread over the samples in which the distance stood still before it, and
// dropped as a GPS jump if that is still too fast; a lone step of up to twice the
// limit is only a fix catching up, and stays. Ground covered during a pause at
// more than the recording's mean speed, as in a car or a lift, is dropped too.
func travelled(s *streams.Set) []float64 {
	return streams.Memo(s, travelledKey{}, func() []float64 {
		t, d := s.Values(streams.Time), s.Values(streams.Distance)
		if t == nil || d == nil || d[len(d)-1] == d[0] {
			return nil
		}
		limit, usual := streams.Speed.Info(s.Gait()).Max, s.Mean(streams.Speed, s.All()).Value
		out, recorded := make([]float64, len(d)), s.Recorded()
		out[0] = d[0]
		speeding := false
		for i, moved, dropped := 1, 0, 0.0; i < len(d); i++ {
			step, dt := d[i]-d[i-1], t[i]-t[i-1]
			excess := step / (limit * max(1, t[i]-t[moved]))
			switch {
			case dt > 0 && recorded[i] == 0 && step > usual*dt, excess > 2, excess > 1 && speeding:
				dropped += step
			case step > limit*max(1, dt):
				for j := moved + 1; j < i; j++ {
					out[j] += step * (t[j] - t[moved]) / (t[i] - t[moved])
				}
			}
			speeding = excess > 1
			out[i] = max(out[i-1], d[i]-dropped)
			if step > 0 {
				moved = i
			}
		}
		return out
	})
}

// Humanly reports whether a speed over a distance, on foot or in the water, is
// below about that of the world record. One that is not comes from a car, a
// bicycle or a bad fix.
func Humanly(gait units.Gait, metres, speed float64) bool {
	switch gait {
	case units.OnFoot:
		return speed < max(9.3*math.Pow(metres/400, -0.19), 6.65*math.Pow(metres/5000, -0.05))
	case units.Swimming:
		return speed < 2.25*math.Pow(metres/100, -0.07)
	}
	return true
}
