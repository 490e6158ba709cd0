package features

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/stat/distuv"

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
	trendBlocks     = 60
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
	t.Slope, t.Margin, t.P = lowFrequencyTest(x, y)
	switch info := set.Info(k); {
	case t.P >= 0.05:
		t.Confidence = Low
	case t.Seconds >= longEnough && (coverage >= 0.9 || info.SkipZero && coverage >= 0.7) && math.Abs(t.Change()) >= info.Notable:
		t.Confidence = High
	default:
		t.Confidence = Medium
	}
	return t
}

// lowFrequencyTest returns the slope of y on x, half of its 95% interval, and
// the two-sided p-value. With z_j and u_j the projections of y and x on
// cos(πj(i+½)/n), and weights w_j = c² + (πj)², each persistence c gives
//
//	b = Σwuz / Σwu²,  R = Σw(z - bu)²,  t = b / √(R / (ν·Σwu²)),
//	L = (Σ ln w - ln Σwu² - ν ln R) / 2
//
// with ν one less than the number of cosines. Among the c whose likelihood L is
// within 1 of the best, the smallest |t| is reported.
func lowFrequencyTest(x, y []float64) (slope, margin, p float64) {
	n := len(y)
	u, z := make([]float64, 2*n/5), make([]float64, 2*n/5)
	var size float64
	for i := range n {
		first := math.Cos(math.Pi * (float64(i) + 0.5) / float64(n))
		before, cos := 1.0, first
		for j := range z {
			u[j], z[j] = u[j]+x[i]*cos, z[j]+(y[i]-y[0])*cos
			before, cos = cos, 2*first*cos-before
		}
		size = max(size, math.Abs(y[i]-y[0]))
	}
	if size <= 1e-9*math.Abs(y[0]) { // constant but for rounding
		return 0, 0, 1
	}
	type fit struct{ slope, se, likelihood float64 }
	freedom := float64(len(z) - 1)
	fits := make([]fit, 0, 9)
	best := math.Inf(-1)
	for _, c := range [...]float64{0, 2, 4, 8, 16, 32, 64, 128, 10000} {
		weight := func(j int) float64 { return c*c + math.Pi*math.Pi*float64((j+1)*(j+1)) }
		var uu, uz, residual float64
		product := 1.0 // at most 1e8^24, well within range
		for j := range z {
			uu, uz, product = uu+weight(j)*u[j]*u[j], uz+weight(j)*u[j]*z[j], product*weight(j)
		}
		b := uz / uu
		for j := range z {
			residual += weight(j) * (z[j] - b*u[j]) * (z[j] - b*u[j])
		}
		if residual == 0 {
			return b, 0, 0
		}
		f := fit{b, math.Sqrt(residual / (freedom * uu)), (math.Log(product) - math.Log(uu) - freedom*math.Log(residual)) / 2}
		fits, best = append(fits, f), max(best, f.likelihood)
	}
	least := math.Inf(1)
	student := distuv.StudentsT{Sigma: 1, Nu: freedom}
	for _, f := range fits {
		if t := math.Abs(f.slope / f.se); f.likelihood >= best-1 && t < least {
			least, slope, margin = t, f.slope, f.se
		}
	}
	return slope, margin * criticalT()[len(z)-1], 2 * student.Survival(least)
}

// criticalT holds Student's t at 97.5% for each degree of freedom that a test
// can have. Inverting the distribution anew took a third of a short test's time.
var criticalT = sync.OnceValue(func() (t [2 * trendBlocks / 5]float64) {
	for nu := 1; nu < len(t); nu++ {
		t[nu] = distuv.StudentsT{Sigma: 1, Nu: float64(nu)}.Quantile(0.975)
	}
	return t
})
