package analysis

import (
	"math"

	"github.com/mcp-strava/mcp-strava/streams"
)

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
		values := s.Values(k)
		recorded := s.Recorded()
		skipZero := s.Info(k).SkipZero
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
			v, w := values[i], recorded[i]
			if w > 0 && !math.IsNaN(v) && (v != 0 || !skipZero) {
				if t[i]-w > t[i-1]+slack { // the step began with a pause
					knot(t[i] - w)
				}
				sum += v * w
				covered += w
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
		limit := streams.Speed.Info(s.Gait()).Max
		usual := s.Mean(streams.Speed, s.All()).Value
		out := make([]float64, len(d))
		recorded := s.Recorded()
		out[0] = d[0]
		speeding := false
		var dropped float64 // m
		moved := 0          // the last sample at which the distance grew
		for i := 1; i < len(d); i++ {
			step, dt := d[i]-d[i-1], t[i]-t[i-1]
			excess := step / (limit * max(1, t[i]-t[moved]))
			carried := dt > 0 && recorded[i] == 0 && step > usual*dt
			switch {
			case carried, excess > 2, excess > 1 && speeding:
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
