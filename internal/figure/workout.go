package figure

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/streams"
)

// This file has what the reading of a workout needs beyond the table.

// easyBelow is the share of its threshold under which a stream is easy going.
var easyBelow = map[streams.Key]float64{streams.Power: 0.76, streams.Speed: 0.85}

// Reading returns the reps, climbs and pauses of a span. Where a threshold is
// known, the harder part of an easy day is no effort.
func (s Subject) Reading(sp streams.Span) analysis.Reading {
	r := analysis.Read(s.Recording, sp)
	sustained := func(rep analysis.Rep) bool { return rep.Evidence == analysis.Sustained }
	if !slices.ContainsFunc(r.Session.Reps(), sustained) {
		return r // a threshold can be dear to look up
	}
	k := r.Session.Output.Key
	threshold := s.ThresholdOf(k)
	if threshold.Known() {
		r.Session = r.Session.Above(s.Set, easyBelow[k]*threshold.V)
	}
	return r
}

// WithoutStanding returns the subject without the time in which the athlete stood
// still with the timer running. Its duration is its moving time.
func (s Subject) WithoutStanding() Subject {
	all := s.Set.Totals(s.Steps...)
	runs := analysis.Underway(s.Set, s.Steps...)
	standing := all.Counted - s.Set.Totals(runs...).Counted
	if !(standing > 0) || len(runs) == 0 {
		return s
	}
	s.Steps, s.Samples, s.stated = runs, runs, nil
	if s.share != nil {
		share := *s.share
		share.Seconds -= standing
		s.share = &share
	}
	return s
}

// Output returns the mean of what a session is judged by.
func (s Subject) Output(o analysis.Output) Value {
	if o.Adjusted {
		return s.Get(GAP)
	}
	return s.Of(Avg, o.Key)
}

// ThresholdOf returns that day's threshold for power, speed or heart rate in this sport.
func (s Subject) ThresholdOf(k streams.Key) Value {
	var t profile.Threshold
	var why analysis.Reason
	switch k {
	case streams.Power:
		t, why = s.Profile.FTP()
	case streams.Speed:
		t, why = s.Profile.Pace()
	default:
		heart, lacking := s.Profile.Heart()
		t, why = heart.Threshold, lacking
	}
	if why != analysis.Supported {
		return none(why, t)
	}
	v := number(t.Value)
	v.Basis = []profile.Threshold{t}
	return v
}

// ShareOfThreshold returns the output as a percentage of its threshold.
func (s Subject) ShareOfThreshold(o analysis.Output) Value {
	threshold := s.ThresholdOf(o.Key)
	if !threshold.Known() {
		return threshold
	}
	v := number(100 * s.Output(o).V / threshold.V)
	v.Basis = threshold.Basis
	return v
}

// Bounds returns the lowest and the highest reading that a target allows. high is
// infinite for the top zone. If low is not known, it says why.
func (s Subject) Bounds(t activity.Target) (low Value, high float64) {
	switch {
	case t.Zone > 0:
		zones, why := s.Profile.Zones(t.Key)
		if why != analysis.Supported {
			return none(why, zones.Threshold), math.NaN()
		}
		floors := append(slices.Clone(zones.Floors), math.Inf(1))
		zone := min(t.Zone, len(zones.Floors))
		low = number(floors[zone-1])
		if !zones.Own() {
			low.Basis = []profile.Threshold{zones.Threshold}
		}
		return low, floors[zone]
	case t.Percent:
		whole := s.ThresholdOf(t.Key)
		if t.Key == streams.HeartRate {
			whole = s.Get(Threshold(profile.MaxHR))
		}
		return whole.times(t.Low.Float() / 100), whole.V * t.High.Float() / 100
	}
	return number(t.Low.Float()), t.High.Float()
}

// DurableSeconds is the least moving time of a ride that has a durability.
const DurableSeconds = 2 * 3600

// Thirds returns the parts of a span in which the first and the last third of its
// work was done: fresh and late, for durability.
func (s Subject) Thirds(sp streams.Span) (fresh, late streams.Span, why analysis.Reason) {
	why = analysis.PowerReason(s.Recording, sp)
	if why != analysis.Supported {
		return fresh, late, why
	}
	if !(s.Set.Totals(sp).Moving >= DurableSeconds) {
		return fresh, late, analysis.TooShort
	}
	fresh, late = sp, sp
	third := analysis.Work(s.Set, sp) / 3
	var done float64
	for i := sp.First + 1; done < 2*third && i <= sp.Last; i++ {
		if done < third {
			fresh.Last = i
		}
		done += analysis.Work(s.Set, streams.Span{First: i - 1, Last: i})
		late.First = i
	}
	return fresh, late, analysis.Supported
}

// PercentMore returns by how many percent one value is above another.
func PercentMore(from, to Value) float64 { return 100 * (to.V/from.V - 1) }
