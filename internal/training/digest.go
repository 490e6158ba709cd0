package training

import (
	"bytes"
	"encoding/binary"
	"math"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// DigestVersion names the layout and the methods of a stored digest. Change it
// with either, and every stored digest is made anew.
const DigestVersion = "1"

// Durations are the lengths, in seconds, for which best power is kept.
var Durations = [...]float64{5, 15, 30, 60, 120, 180, 300, 480, 600, 720, 1200, 1800, 3600, 7200, 14400}

// Distances are the lengths, in metres, for which best times are kept.
var Distances = [...]float64{100, 200, 400, 800, 1000, 1500, units.Mile, 2000, 3000, 5000, 10000, 15000, HalfMarathon, 40000, Marathon, 100000}

// The road distances that have a name, in metres.
const (
	HalfMarathon = 21097.5
	Marathon     = 42195.0
)

// A Best is one point of an activity's curve. A Value of 0 means that there is none.
type Best struct {
	Value float32 // W for a duration, s for a distance
	Start float32 // on the activity's time axis
}

// A Digest is what training history needs of one recording. Nothing in it
// depends on a threshold.
type Digest struct {
	NP, Seconds float64 // normalized power and the time it covers; 0 without a meter
	Spiky       bool    // see [analysis.SpikyPower]
	Power       [len(Durations)]Best
	Times       [len(Distances)]Best
	// HeartRate is empty unless the sensor worked for most of the time, and is
	// then scaled up to all of it.
	HeartRate analysis.Histogram
}

// Encode returns the stored form of a recording's digest: a few hundred bytes.
func Encode(rec *activity.Recording) []byte { return digestOf(rec).encode() }

func digestOf(rec *activity.Recording) (d Digest) {
	s, all := rec.Set, rec.Set.All()
	if !s.Has(streams.Time) {
		return d
	}
	if analysis.PowerReason(rec, all) == analysis.Supported {
		if np, seconds := analysis.NormalizedPower(s, all); np > 0 {
			d.NP, d.Seconds, d.Spiky = np, seconds, analysis.SpikyPower(s)
		}
		for i, seconds := range Durations {
			if e, ok := analysis.BestMean(s, streams.Power, all, seconds); ok {
				d.Power[i] = Best{float32(e.Value), float32(e.Start)}
			}
		}
	}
	for i, metres := range Distances {
		if !Raced(s.Gait(), metres) {
			continue
		}
		if e, ok := analysis.BestTime(s, all, metres); ok && Humanly(s.Gait(), e) {
			d.Times[i] = Best{float32(e.Seconds), float32(e.Start)}
		}
	}
	if analysis.HeartRateReason(s, all) == analysis.Supported {
		d.HeartRate = analysis.HeartHistogram(s, all)
		floats.Scale(s.Totals(all).Counted/floats.Sum(d.HeartRate.Seconds), d.HeartRate.Seconds)
	}
	return d
}

// Raced reports whether one of the [Distances] is a usual one for a gait.
func Raced(gait units.Gait, metres float64) bool {
	switch gait {
	case units.OnFoot:
		return metres >= 400 && metres != 1500 && metres != 2000 && metres != 40000
	case units.Swimming:
		return metres <= 5000 && metres != units.Mile
	case units.Rowing:
		return metres >= 1000 && metres <= Marathon && metres != 1500 && metres != units.Mile && metres != 40000
	}
	return metres >= 5000 && math.Mod(metres, 5000) == 0 && metres != 15000
}

// Humanly reports whether an effort on foot or in the water is slower than about
// the world record. One that is not comes from a car, a bicycle or a bad fix.
func Humanly(gait units.Gait, e analysis.Effort) bool {
	switch gait {
	case units.OnFoot:
		return e.Value < max(9.3*math.Pow(e.Distance/400, -0.19), 6.65*math.Pow(e.Distance/5000, -0.05))
	case units.Swimming:
		return e.Value < 2.25*math.Pow(e.Distance/100, -0.07)
	}
	return true
}

// fields calls visit with each figure of the digest but the histogram's, in stored order.
func (d *Digest) fields(visit func(*float32)) {
	for _, curve := range [][]Best{d.Power[:], d.Times[:]} {
		for i := range curve {
			if visit(&curve[i].Value); curve[i].Value != 0 {
				visit(&curve[i].Start)
			}
		}
	}
}

// encode writes the version, and then each figure as a varint of hundredths.
func (d Digest) encode() []byte {
	data := []byte(DigestVersion + ":")
	put := func(v float64) { data = binary.AppendUvarint(data, uint64(math.Round(100*max(0, min(v, 1e12))))) }
	spiky := 0.0
	if d.Spiky {
		spiky = 1
	}
	for _, v := range []float64{d.NP, d.Seconds, spiky, float64(d.HeartRate.Lowest), float64(len(d.HeartRate.Seconds))} {
		put(v)
	}
	for _, seconds := range d.HeartRate.Seconds {
		put(seconds)
	}
	d.fields(func(v *float32) {
		*v = float32(math.Round(float64(*v)*100) / 100)
		put(float64(*v))
	})
	return data
}

// Decode reads what [Encode] wrote. It returns nil for anything else, such as a
// digest of another version.
func Decode(data []byte) *Digest {
	data, ok := bytes.CutPrefix(data, []byte(DigestVersion+":"))
	if !ok {
		return nil
	}
	next := func() float64 {
		v, n := binary.Uvarint(data)
		if n <= 0 {
			ok = false
			return 0
		}
		data = data[n:]
		return float64(v) / 100
	}
	d := &Digest{NP: next(), Seconds: next(), Spiky: next() != 0}
	lowest, bins := next(), next()
	if lowest+bins > 300 {
		return nil
	}
	d.HeartRate = analysis.Histogram{Lowest: int(lowest), Seconds: make([]float64, int(bins))}
	for i := range d.HeartRate.Seconds {
		d.HeartRate.Seconds[i] = next()
	}
	d.fields(func(v *float32) { *v = float32(next()) })
	if !ok || len(data) > 0 {
		return nil
	}
	return d
}

// An Entry is one activity of the history.
type Entry struct {
	*activity.Activity
	Date   time.Time // the calendar date that it counts on; see [calendar.Day]
	Digest *Digest   // nil if the recording has not been read, or there is none
}
