package features

import (
	"math"

	"github.com/mcp-strava/mcp-strava/internal/stats"

	"github.com/mcp-strava/mcp-strava/streams"
)

// A Confidence is how far a trend can be relied on.
type Confidence uint8

// The confidences.
const (
	Untested Confidence = iota // too few samples, or no time stream
	Low                        // not distinguishable from wander
	Medium                     // significant, but short, small, patchy or made of steps
	High                       // significant over 20 minutes or more, and large enough to matter
)

// A Trend is a steady rise or fall, in the stream's unit per counted second.
type Trend struct {
	Slope      float64
	Margin     float64 // the 95% interval is Slope ± Margin
	P          float64 // two-sided
	Seconds    float64 // the counted time that was tested
	WarmUp     float64 // the seconds left out before that
	Level      float64 // the stream's mean over the tested time
	Confidence Confidence
}

// Significant reports whether the trend stands out from wander at the 5% level.
func (t Trend) Significant() bool { return t.Confidence >= Medium }

// Change returns the rise over the whole tested time.
func (t Trend) Change() float64 { return t.Slope * t.Seconds }

const (
	trendBlocks     = stats.MostTrendPoints
	minTrendSamples = 15
	longEnough      = 20 * 60 // s
)

// TrendOf tests a stream for a linear trend over a span, with pauses removed.
// Heart rate at the start of an activity is still rising to meet the effort, so
// there up to ten minutes, a sixth of the span, are left out.
//
// The stream is averaged into 60 blocks and projected on 24 slow cosines. The
// slope is fitted under nine degrees of persistence, from white noise to a
// random walk, and of those that explain the data about equally well the one
// least favourable to a trend is kept. The idea is Müller and Watson's.
func TrendOf(set *streams.Set, k streams.Key, span streams.Span) Trend {
	var t Trend
	if !set.Has(streams.Time) {
		return t
	}
	t.Seconds = set.Totals(span).Counted
	if k == streams.HeartRate && span.First == 0 && t.Seconds >= longEnough {
		for warmUp := min(600, t.Seconds/6); t.WarmUp < warmUp && span.First < span.Last; {
			span.First++
			t.WarmUp += set.Weights()[span.First]
		}
		t.Seconds -= t.WarmUp
	}
	tested := seriesOf(set, k, span)
	parts, weight := tested.blocks(trendBlocks), tested.weight
	if len(parts) < minTrendSamples {
		return Trend{}
	}
	x, y := make([]float64, len(parts)), make([]float64, len(parts))
	for i, b := range parts {
		x[i], y[i] = b.at, b.mean
		t.Level += b.mean * b.weight / weight
	}
	coverage := weight / t.Seconds
	// A sensor that came late or died early says nothing about the rest.
	t.Seconds = x[len(x)-1] - x[0] + (parts[0].weight+parts[len(x)-1].weight)/2
	t.Slope, t.Margin, t.P = stats.Trend(x, y)
	info := set.Info(k)
	covered := coverage >= 0.9 || info.SkipZero && coverage >= 0.7 // the zeros that it skips are no gap
	switch {
	case t.P >= 0.05:
		t.Confidence = Low
	case t.Seconds >= longEnough && covered && math.Abs(t.Change()) >= info.Notable:
		t.Confidence = High
	default:
		t.Confidence = Medium
	}
	return t
}
