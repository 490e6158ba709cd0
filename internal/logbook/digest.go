package logbook

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// DigestVersion names the layout and the methods of a stored digest. Change it
// with either, and every stored digest is made anew.
const DigestVersion = "3"

// Durations are the lengths, in seconds, for which best power is kept.
var Durations = [...]float64{5, 15, 30, 60, 120, 180, 300, 480, 600, 720, 1200, 1800, 3600, 7200, 14400}

// Distances are the lengths, in metres, for which best times are kept.
var Distances = [...]float64{
	100, 200, 400, 800, 1000, 1500, units.Mile, 2000, 3000,
	5000, 10000, 15000, HalfMarathon, 40000, Marathon, 100000,
}

// The road distances that have a name, in metres.
const (
	HalfMarathon = analysis.HalfMarathon
	Marathon     = analysis.Marathon
)

// A Best is one point of an activity's curve. A Value of 0 means that there is none.
type Best struct {
	Value float64 // W for a duration, s for a distance
	Start float64 // on the activity's time axis
}

// A Digest is what the logbook needs of one recording.
type Digest struct {
	figure.Exertion
	Spiky  bool    // see [analysis.SpikyPower]
	Ramp   bool    // see [analysis.EndsARamp]
	HeldHR float64 // see [analysis.HeldHeartRate]
	Power  [len(Durations)]Best
	Times  [len(Distances)]Best
	Sheet  figure.Sheet // it comes last, and takes what is left of the stored form
}

// Encode returns the stored form of a recording's digest: a few hundred bytes.
func Encode(rec *activity.Recording) []byte {
	whole := figure.Whole(rec, nil, units.Style{})
	d := measure(whole, Durations[:], true)
	d.Sheet = whole.Sheet()
	c := coder{data: []byte(DigestVersion + ":")}
	d.code(&c)
	return c.data
}

// digestOf returns all of a recording's digest, as it would be read from the store.
func digestOf(rec *activity.Recording) *Digest { return Decode(Encode(rec)) }

// evidenceOf returns no more of it than thresholds and loads rest on, which takes a third of the time.
func evidenceOf(rec *activity.Recording) *Digest {
	var c coder
	whole := figure.Whole(rec, nil, units.Style{})
	measure(whole, tellingDurations, profile.Paced(rec.Activity.Sport)).code(&c)
	d := &Digest{}
	d.code(&coder{data: c.data, reading: true}) // rounded as a stored one is
	return d
}

// measure returns a digest without its sheet, with the best power over some durations, and maybe the best times.
func measure(whole figure.Subject, durations []float64, times bool) *Digest {
	set := whole.Set
	d := &Digest{Exertion: whole.Exertion(), HeldHR: analysis.HeldHeartRate(set)}
	// A meter that ran for only a part gives no mean, but its gaps count as zero and so make no false best.
	why := analysis.PowerReason(whole.Recording, set.All())
	if why == analysis.Supported || why == analysis.PatchyPower {
		d.Spiky = analysis.SpikyPower(set)
		d.Ramp = analysis.EndsARamp(set)
		for _, seconds := range durations {
			if v := whole.Measure(figure.Best, figure.Args{Stream: streams.Power, Seconds: seconds}); v.Known() {
				d.Power[slices.Index(Durations[:], seconds)] = Best{v.V, set.At(streams.Time, v.At.First)}
			}
		}
	}
	for i, metres := range Distances {
		if !times || !Raced(set.Gait(), metres) {
			continue
		}
		v := whole.Measure(figure.Best, figure.Args{Stream: streams.Speed, Metres: metres})
		if v.Known() && !v.Has(figure.Superhuman) {
			d.Times[i] = Best{v.Seconds, set.At(streams.Time, v.At.First)}
		}
	}
	return d
}

// bestPower returns the best watts for one of the [Durations], or 0.
func (d *Digest) bestPower(seconds float64) float64 {
	return d.Power[slices.Index(Durations[:], seconds)].Value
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

// A coder writes or reads the parts of a digest, so that their order is stated once.
type coder struct {
	data            []byte
	reading, failed bool
}

// number codes a figure as a float32, with its bytes reversed so that a round one is short.
func (c *coder) number(v *float64) {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, uint64(bits.ReverseBytes32(math.Float32bits(float32(*v)))))
		return
	}
	stored, n := binary.Uvarint(c.data)
	if n <= 0 {
		c.failed = true
		return
	}
	*v = float64(math.Float32frombits(bits.ReverseBytes32(uint32(stored))))
	c.data = c.data[n:]
}

// count codes a whole number from 0 to most.
func (c *coder) count(n *int, most int) {
	v := float64(*n)
	c.number(&v)
	if v >= 0 && v <= float64(most) {
		*n = int(v)
	} else {
		c.failed = true
	}
}

func (c *coder) flag(on *bool) {
	var n int
	if *on {
		n = 1
	}
	c.count(&n, 1)
	*on = n == 1
}

func (d *Digest) code(c *coder) {
	const highestBPM = 300
	for _, v := range []*float64{&d.NP, &d.PowerSeconds, &d.Speed, &d.Seconds, &d.HeldHR} {
		c.number(v)
	}
	c.flag(&d.Spiky)
	c.flag(&d.Ramp)
	bins := len(d.Heart.Seconds)
	c.count(&d.Heart.Lowest, highestBPM)
	c.count(&bins, highestBPM)
	if c.reading {
		d.Heart.Seconds = make([]float64, bins)
	}
	for i := range d.Heart.Seconds {
		c.number(&d.Heart.Seconds[i])
	}
	for _, curve := range [][]Best{d.Power[:], d.Times[:]} {
		for i := range curve {
			c.number(&curve[i].Value)
			c.number(&curve[i].Start)
		}
	}
	if c.reading {
		d.Sheet = c.data
	} else {
		c.data = append(c.data, d.Sheet...)
	}
}

// Decode reads what [Encode] wrote. It returns nil for anything else, such as a
// digest of another version.
func Decode(data []byte) *Digest {
	data, ok := bytes.CutPrefix(data, []byte(DigestVersion+":"))
	if !ok {
		return nil
	}
	d, c := &Digest{}, coder{data: data, reading: true}
	d.code(&c)
	if c.failed || !d.Sheet.Complete() {
		return nil
	}
	return d
}
