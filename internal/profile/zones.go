package profile

import (
	"math"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/streams"
)

// Zones divide a stream's readings into bands.
type Zones struct {
	Key streams.Key
	// Floors are the least reading of each zone, rising from 0. A zone ends
	// just under the floor of the next.
	Floors []float64
	// Threshold is what the floors are shares of. For zones that the athlete set,
	// on a device or with a source, it has only its Origin.
	Threshold Threshold
}

// Own reports whether the athlete set the bounds themselves.
func (z Zones) Own() bool { return z.Threshold.Value == 0 }

// zoneEdges are where zones meet, in percent of each kind of threshold.
var zoneEdges = [NumKinds][]float64{
	FTP:           {55, 75, 90, 105, 120, 150}, // Coggan's seven
	ThresholdHR:   {68, 83, 94, 105},           // Coggan's five
	MaxHR:         {60, 70, 80, 90},
	ThresholdPace: {77.5, 87.7, 94.3, 103.4}, // of its speed; the fourth zone holds the threshold
}

// Zones returns the zones of heart rate, power or speed, or why there are none.
//
// They follow the order of thresholds: zones that the athlete set come before a
// threshold of the same origin, and after one that ranks higher. Of threshold
// and maximum heart rate the one that ranks higher is used, or on a tie the threshold.
func (p *Profile) Zones(k streams.Key) (Zones, analysis.Reason) {
	var t Threshold
	var missing analysis.Reason
	switch k {
	case streams.Power:
		t, missing = p.FTP()
	case streams.Speed:
		t, missing = p.Pace()
	case streams.HeartRate:
		t = p.Get(ThresholdHR)
		missing = analysis.NoMaxHR
		if most := p.Get(MaxHR); most.Origin > t.Origin {
			t = most
		}
	default:
		return Zones{}, analysis.NoZones
	}
	if z, ok := p.ownZones(k, t); ok {
		return z, analysis.Supported
	}
	if !t.Known() {
		return Zones{Threshold: t}, missing
	}
	z := Zones{Key: k, Floors: []float64{0}, Threshold: t}
	for _, percent := range zoneEdges[t.Kind] {
		floor := t.Value * percent / 100
		switch t.Kind {
		case MaxHR:
			floor = math.Ceil(floor)
		case FTP, ThresholdHR: // a zone goes up to its edge, and readings are whole
			floor = math.Floor(floor) + 1
		}
		z.Floors = append(z.Floors, floor)
	}
	return z, analysis.Supported
}

// FTP returns the threshold power, or why there is none.
func (p *Profile) FTP() (Threshold, analysis.Reason) {
	t := p.Get(FTP)
	switch {
	case t.Known():
		return t, analysis.Supported
	case p.sport != activity.Ride:
		return t, analysis.NotCycling
	}
	return t, analysis.NoFTP
}

// Pace returns the threshold pace, or why there is none.
func (p *Profile) Pace() (Threshold, analysis.Reason) {
	t := p.Get(ThresholdPace)
	switch {
	case t.Known():
		return t, analysis.Supported
	case !Paced(p.sport):
		return t, analysis.NotPaced
	}
	return t, analysis.NoPace
}

// ownZones returns the zones that the athlete set, unless the threshold t outranks
// them. Power zones fall with the FTP that they were made from.
func (p *Profile) ownZones(k streams.Key, t Threshold) (Zones, bool) {
	stands := func(origin Origin) bool {
		return t.Origin <= origin && (k != streams.Power || t.Passed.Origin != origin)
	}
	if z, ok := zonesFrom(k, p.activity.Zones, FromActivity); ok && stands(FromActivity) {
		return z, true
	}
	ofAnotherSport := k == streams.Speed || k == streams.Power && p.sport != activity.Ride
	if p.athlete.Zones == nil || ofAnotherSport || !stands(FromAthlete) {
		return Zones{}, false
	}
	return zonesFrom(k, p.athlete.Zones(), FromAthlete)
}

// zonesFrom returns a source's zones of a stream, if they rise as zones must.
func zonesFrom(k streams.Key, all activity.Zones, origin Origin) (Zones, bool) {
	own := map[streams.Key][]activity.Zone{streams.HeartRate: all.HeartRate, streams.Power: all.Power}[k]
	z := Zones{Key: k, Floors: []float64{0}, Threshold: Threshold{Origin: origin}}
	for i := 1; i < len(own); i++ {
		if !(own[i].Min > z.Floors[i-1]) {
			return Zones{}, false
		}
		z.Floors = append(z.Floors, own[i].Min)
	}
	return z, len(own) > 1
}

// Times returns the seconds of the spans spent in each zone, with the weights of
// the mean. Time without a true reading is in no zone.
func (z Zones) Times(s *streams.Set, spans ...streams.Span) []float64 {
	seconds := make([]float64, len(z.Floors))
	values := s.Values(z.Key)
	for i, w := range s.Samples(z.Key, spans...) {
		zone := 0
		for zone+1 < len(z.Floors) && values[i] >= z.Floors[zone+1] {
			zone++
		}
		seconds[zone] += w
	}
	return seconds
}
