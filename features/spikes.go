package features

import (
	"cmp"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/internal/stats"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Verdict says what a spike probably was.
type Verdict uint8

// The verdicts.
const (
	Uncertain Verdict = iota // nothing confirms it or speaks against it
	Effort                   // another sensor rose with it
	Glitch                   // very high, and another sensor speaks against it
)

// A Spike is a brief rise far above its surroundings.
type Spike struct {
	Peak    int
	Span    streams.Span // the samples above half its height
	Seconds float64
	Verdict Verdict
}

const (
	spikeWindow = 30     // s on either side of a peak that are its surroundings
	briefSpike  = 2      // s up to which a spike is too brief for heart rate to show it
	sdPerMAD    = 1.4826 // a normal distribution's SD over its median absolute deviation
)

// spikes finds peaks that stand above the median of their surroundings by six
// robust deviations (a Hampel test) and by a floor, without which whole-numbered
// data has hundreds an hour. They must also be high for the span as a whole.
func spikes(set *streams.Set, k streams.Key, span streams.Span, p50, p90 float64) []Spike {
	if k > streams.Moving {
		return nil // no other sensor can tell whether such a peak was real
	}
	values, times := set.Values(k), set.Values(streams.Time)
	floor := 5 * set.Info(k).Notable
	if k == streams.Power {
		floor = max(floor, 0.75*p50)
	}
	var found []Spike
	var window []float64
	for i := span.First; i <= span.Last; i++ {
		if !(values[i] >= p90+floor/2) {
			continue
		}
		near := around(set, i, spikeWindow, spikeWindow).Intersect(span)
		if _, highest := set.Extremes(k, near); highest != i {
			i = max(i, highest-1)
			continue
		}
		window = slices.DeleteFunc(append(window[:0], values[near.First:near.Last+1]...), math.IsNaN)
		level := stats.Median(window)
		for j, v := range window {
			window[j] = math.Abs(v - level)
		}
		if values[i]-level > max(floor, 6*sdPerMAD*stats.Median(window)) {
			s := Spike{Peak: i, Span: streams.Span{First: i, Last: i}}
			half := (values[i] + level) / 2
			for s.Span.First > near.First && values[s.Span.First-1] > half {
				s.Span.First--
			}
			for s.Span.Last < near.Last && values[s.Span.Last+1] > half {
				s.Span.Last++
			}
			s.Seconds = times[s.Span.Last] - times[s.Span.First] + max(1, set.Recorded()[s.Span.First])
			s.Verdict = judge(set, k, s)
			// No other sensor shows a real stamp on the pedals either, so only a very high peak is a glitch.
			if s.Verdict == Glitch && values[i] < p90+3*floor {
				s.Verdict = Uncertain
			}
			found = append(found, s)
		}
		i = near.Last
	}
	slices.SortStableFunc(found, func(a, b Spike) int { return cmp.Compare(values[b.Peak], values[a.Peak]) })
	return found
}

// around returns the samples within some seconds before and after sample i. It
// is bounded in samples too, as time can stand still in a broken recording.
func around(set *streams.Set, i int, before, after float64) streams.Span {
	const mostSamples = 600
	t := set.At(streams.Time, i)
	return streams.Span{First: set.Search(streams.Time, t-before), Last: set.Search(streams.Time, t+after+1e-6) - 1}.
		Intersect(streams.Span{First: i - mostSamples, Last: i + mostSamples})
}

// judge asks the other sensors whether they saw a spike: cadence, speed or power
// within five seconds, or heart rate, which lags, within a minute.
func judge(set *streams.Set, k streams.Key, s Spike) Verdict {
	if implausibleStride(set, k, s) {
		return Glitch
	}
	witnesses := 0
	for _, other := range []streams.Key{streams.Cadence, streams.Speed, streams.Power, streams.HeartRate} {
		// Heart rate wanders by too much to vouch for the legs' turning.
		if other == k || !set.Has(other) || k == streams.Cadence && other == streams.HeartRate {
			continue
		}
		lag := 5.0
		if other == streams.HeartRate {
			lag = 60
		}
		before := around(set, s.Span.First, 15, 0)
		before.Last--
		during := streams.Span{First: s.Span.First, Last: around(set, s.Span.Last, 0, lag).Last}
		_, was := set.Extremes(other, before)
		_, is := set.Extremes(other, during)
		if was < 0 || is < 0 {
			continue
		}
		// Only a quick sensor can speak against a spike of a second or two.
		if other != streams.HeartRate {
			witnesses++
		}
		rose := set.At(other, is)-set.At(other, was) >= set.Info(other).Notable
		if rose && (other != streams.HeartRate || s.Seconds > briefSpike) {
			return Effort
		}
	}
	if s.Seconds <= briefSpike && witnesses > 0 {
		return Glitch
	}
	return Uncertain
}

// implausibleStride reports whether a spike of speed or cadence on foot would
// take steps longer than a sprinter's, as a GPS jump does, or shorter than a
// walker's, as a watch does that counts every step twice.
func implausibleStride(set *streams.Set, k streams.Key, s Spike) bool {
	const shortest, longest = 0.6, 2.7 // m
	if set.Gait() != units.OnFoot {
		return false
	}
	near := around(set, s.Peak, 5, 5)
	_, fastest := set.Extremes(streams.Speed, near)
	_, quickest := set.Extremes(streams.Cadence, near)
	if fastest < 0 || quickest < 0 {
		return false
	}
	stride := set.At(streams.Speed, fastest) / (2 * set.At(streams.Cadence, quickest) / 60)
	return k == streams.Speed && stride > longest || k == streams.Cadence && stride < shortest
}

// soundMax returns the highest sample of a span outside its glitches.
func soundMax(set *streams.Set, k streams.Key, span streams.Span, spikes []Spike) int {
	gaps := []streams.Span{{First: span.Last + 1}}
	for _, s := range spikes {
		if s.Verdict == Glitch {
			gaps = append(gaps, s.Span)
		}
	}
	slices.SortFunc(gaps, func(a, b streams.Span) int { return cmp.Compare(a.First, b.First) })
	best := -1
	for _, gap := range gaps {
		_, i := set.Extremes(k, streams.Span{First: span.First, Last: gap.First - 1})
		if i >= 0 && (best < 0 || set.At(k, i) > set.At(k, best)) {
			best = i
		}
		span.First = gap.Last + 1
	}
	return best
}

// IsGlitch reports whether a sample is the peak of a spike whose verdict is
// [Glitch]. It looks only at the minute around it, so it is cheap.
func IsGlitch(set *streams.Set, k streams.Key, peak int) bool {
	judged := k == streams.Speed || k == streams.HeartRate || k == streams.Cadence || k == streams.Power
	if !judged || !set.Has(streams.Time) {
		return false
	}
	near := around(set, peak, spikeWindow, spikeWindow)
	level := set.Quantiles(k, []float64{0.5}, near)[0]
	return slices.ContainsFunc(spikes(set, k, near, level, level), func(s Spike) bool {
		return s.Peak == peak && s.Verdict == Glitch
	})
}
