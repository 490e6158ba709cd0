package analysis

import (
	"math"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Basis is what a set of zones is built on.
type Basis uint8

// The bases.
const (
	OwnZones      Basis = iota // the athlete set the bounds
	OfFTP                      // Coggan's seven: up to 55, 75, 90, 105, 120 and 150%, and above
	OfThresholdHR              // Coggan's five: up to 68, 83, 94 and 105%, and above
	OfMaxHR                    // five: under 60, 70, 80 and 90%, and above
)

// Zones divide a stream's readings into bands.
type Zones struct {
	Key streams.Key
	// Floors are the least reading of each zone, rising from 0. A zone ends
	// just under the floor of the next.
	Floors    []float64
	Basis     Basis
	Threshold Threshold // what the floors are shares of, unless Basis is OwnZones
}

// Zones returns the zones of heart rate, or of power in cycling, and false for
// any other stream or if the profile gives no ground for them.
//
// The athlete's own zones come first, unless the call names a threshold or a
// setting replaces the FTP that they were made from. Of threshold and maximum
// heart rate, the one with the higher origin is used, and threshold on a tie.
func (p Profile) Zones(k streams.Key, gait units.Gait) (Zones, bool) {
	switch {
	case k == streams.Power && gait == units.Cycling:
		if z, ok := ownZones(k, p.Own.Power); ok && p.FTP.Origin < FromSetting {
			return z, true
		}
		return shares(k, OfFTP, p.FTP, 55, 75, 90, 105, 120, 150)
	case k == streams.HeartRate:
		if z, ok := ownZones(k, p.Own.HeartRate); ok && max(p.MaxHR.Origin, p.ThresholdHR.Origin) < FromArgument {
			return z, true
		}
		if p.ThresholdHR.Origin >= p.MaxHR.Origin {
			return shares(k, OfThresholdHR, p.ThresholdHR, 68, 83, 94, 105)
		}
		return shares(k, OfMaxHR, p.MaxHR, 60, 70, 80, 90)
	}
	return Zones{}, false
}

func ownZones(k streams.Key, own []activity.Zone) (Zones, bool) {
	z := Zones{Key: k, Floors: []float64{0}, Threshold: Threshold{Origin: FromAthlete}}
	for i := 1; i < len(own); i++ {
		if !(own[i].Min > z.Floors[i-1]) {
			return Zones{}, false
		}
		z.Floors = append(z.Floors, own[i].Min)
	}
	return z, len(own) > 1
}

func shares(k streams.Key, basis Basis, of Threshold, percents ...float64) (Zones, bool) {
	if !of.Known() {
		return Zones{}, false
	}
	z := Zones{Key: k, Floors: []float64{0}, Basis: basis, Threshold: of}
	for _, percent := range percents {
		floor := math.Floor(of.Value*percent/100) + 1
		if basis == OfMaxHR {
			floor = math.Ceil(of.Value * percent / 100)
		}
		z.Floors = append(z.Floors, floor)
	}
	return z, true
}

// index returns the zone of a reading, counting from 0.
func (z Zones) index(reading float64) int {
	i := 0
	for i+1 < len(z.Floors) && reading >= z.Floors[i+1] {
		i++
	}
	return i
}

// Times returns the seconds of the spans spent in each zone, with the weights of
// the mean. Time without a true reading is in no zone.
func (z Zones) Times(s *streams.Set, spans ...streams.Span) []float64 {
	seconds, values := make([]float64, len(z.Floors)), s.Values(z.Key)
	for i, w := range s.Samples(z.Key, spans...) {
		seconds[z.index(values[i])] += w
	}
	return seconds
}
