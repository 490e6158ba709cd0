package analysis

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// What is assumed of a heart of which only one of maximum and threshold is known.
const (
	usualRestHR    = 60
	thresholdOfMax = 0.9
)

// A Heart is the three heart rates that TRIMP needs. Those of Unknown origin
// were assumed: rest as 60 bpm, and threshold as 90% of the maximum.
type Heart struct {
	Rest, Threshold, Max Threshold
	Female               bool
}

// Heart completes the profile's heart rates, or says why it cannot.
func (p Profile) Heart() (Heart, Reason) {
	h := Heart{p.RestHR, p.ThresholdHR, p.MaxHR, p.Female}
	// A figure that contradicts one of higher origin is out of date.
	if h.Threshold.Value >= h.Max.Value && h.Threshold.Origin > h.Max.Origin {
		h.Max = Threshold{}
	} else if h.Threshold.Value >= h.Max.Value && h.Threshold.Origin < h.Max.Origin {
		h.Threshold = Threshold{}
	}
	switch {
	case !h.Max.Known() && !h.Threshold.Known():
		return h, NoMaxHR
	case !h.Max.Known():
		h.Max.Value = math.Round(h.Threshold.Value / thresholdOfMax)
	case !h.Threshold.Known():
		h.Threshold.Value = math.Round(h.Max.Value * thresholdOfMax)
	}
	if !h.Rest.Known() {
		h.Rest.Value = usualRestHR
	}
	if h.Rest.Value >= h.Threshold.Value || h.Threshold.Value >= h.Max.Value {
		return h, OddHeartRates
	}
	return h, Supported
}

// TRIMP returns Banister's training impulse for some seconds at one heart rate:
//
//	minutes · x · a · e^(b·x)   x = (bpm − rest) / (max − rest), within 0 to 1
//
// with a = 0.64 and b = 1.92, or 0.86 and 1.67 for women.
func (h Heart) TRIMP(bpm, seconds float64) float64 {
	a, b := 0.64, 1.92
	if h.Female {
		a, b = 0.86, 1.67
	}
	x := max(0, min(1, (bpm-h.Rest.Value)/(h.Max.Value-h.Rest.Value)))
	return seconds / 60 * x * a * math.Exp(b*x)
}

// Stress puts a TRIMP on the scale of TSS, where an hour at threshold is 100.
func (h Heart) Stress(trimp float64) float64 { return 100 * trimp / h.TRIMP(h.Threshold.Value, 3600) }

// A Histogram is the seconds spent at each whole heart rate from Lowest up.
type Histogram struct {
	Lowest  int
	Seconds []float64
}

// HeartHistogram returns the time at each heart rate, with the weights of the mean.
func HeartHistogram(s *streams.Set, sp streams.Span) Histogram {
	lowest, highest := s.Extremes(streams.HeartRate, sp)
	if lowest < 0 {
		return Histogram{}
	}
	values := s.Values(streams.HeartRate)
	whole := func(i int) int { return int(values[i] + 0.5) }
	h := Histogram{Lowest: whole(lowest), Seconds: make([]float64, whole(highest)-whole(lowest)+1)}
	for i, w := range s.Samples(streams.HeartRate, sp) {
		h.Seconds[whole(i)-h.Lowest] += w
	}
	return h
}

// TRIMP adds up [Heart.TRIMP] over the histogram.
func (g Histogram) TRIMP(h Heart) (sum float64) {
	for i, seconds := range g.Seconds {
		if seconds > 0 {
			sum += h.TRIMP(float64(g.Lowest+i), seconds)
		}
	}
	return sum
}

// A Load is how much a stretch of training took out of the athlete.
type Load struct {
	// Power is why there is no NP and nothing that follows from it.
	Power       Reason
	NP, Seconds float64
	Variability float64 // NP over mean power in the same seconds
	Work        float64 // kJ

	// Stress is why there is no Intensity and no TSS although there is NP.
	Stress         Reason
	Intensity, TSS float64

	// HeartRate is why there is no TRIMP.
	HeartRate    Reason
	Heart        Heart
	TRIMP, HRTSS float64
	HeartSeconds float64 // with a reading
}

// LoadOf returns the load of a span by power and by heart rate.
func LoadOf(rec *activity.Recording, sp streams.Span, p Profile) Load {
	s := rec.Set
	if !s.Has(streams.Time) {
		return Load{Power: NoTime, HeartRate: NoTime}
	}
	l := Load{Power: PowerReason(rec, sp), HeartRate: HeartRateReason(s, sp)}
	if l.Power == Supported {
		if l.NP, l.Seconds = NormalizedPower(s, sp); math.IsNaN(l.NP) {
			l.Power = TooShort
		}
		joules := Work(s, sp)
		l.Work, l.Variability = joules/1000, l.NP*l.Seconds/joules
	}
	switch {
	case s.Gait() != units.Cycling:
		l.Stress = NotCycling
	case !p.FTP.Known():
		l.Stress = NoFTP
	default:
		l.Intensity, l.TSS = l.NP/p.FTP.Value, TSS(l.NP, l.Seconds, p.FTP.Value)
	}
	if l.HeartRate == Supported {
		l.Heart, l.HeartRate = p.Heart()
	}
	if l.HeartRate == Supported {
		histogram := HeartHistogram(s, sp)
		l.TRIMP, l.HeartSeconds = histogram.TRIMP(l.Heart), floats.Sum(histogram.Seconds)
		l.HRTSS = l.Heart.Stress(l.TRIMP)
	}
	return l
}
