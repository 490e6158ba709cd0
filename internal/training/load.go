package training

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Method is how an activity's load was arrived at, best first.
type Method uint8

// The methods. All give about 100 for an hour at threshold.
const (
	ByPower         Method = iota // TSS from normalized power
	ByListedPower                 // TSS from the listing's weighted power
	ByHeartRate                   // TRIMP over all samples
	ByMeanHeartRate               // TRIMP at the listing's mean, which reads low for an uneven effort
	ByDuration                    // hours, at the load per hour that is usual for the athlete in that sport
	Unmeasured                    // not even a duration: no load

	NumMethods
)

// usualLoadPerHour stands in where no activity of a sport has a measured load.
// It is an easy to moderate effort, an intensity factor of about 0.7.
const usualLoadPerHour = 50

// Hours returns an activity's [activity.Figures.Time], or 0.
func Hours(a *activity.Activity) float64 { return a.Time().Positive().Or(0) / 3600 }

// metered reports whether the listing shows power from a meter.
func metered(a *activity.Activity) bool {
	return !a.EstimatedPower && a.WeightedPower.Or(a.AveragePower.Or(0)) > 0
}

// A Scale is what loads are measured against.
type Scale struct {
	FTP   analysis.Threshold
	Heart analysis.Heart
	// HeartReason is why Heart cannot be used, if it cannot.
	HeartReason analysis.Reason
}

// scaleOf completes the profile from the entries, which are newest first: a
// threshold that it lacks is taken from the newest file that saved one, and
// failing that, the maximum heart rate is the highest that was seen.
func scaleOf(entries []Entry, p analysis.Profile) Scale {
	for _, e := range entries {
		p = p.With(DeviceThresholds(e.Activity), analysis.FromDevice)
	}
	if !p.MaxHR.Known() && !p.ThresholdHR.Known() {
		p = p.With(activity.Thresholds{MaxHR: activity.Some(highestHeartRate(entries))}, analysis.FromHistory)
	}
	scale := Scale{FTP: p.FTP}
	scale.Heart, scale.HeartReason = p.Heart()
	return scale
}

// DeviceThresholds returns the thresholds in an activity's file. A watch keeps
// a threshold power for running in the same place as FTP, so only a ride's counts.
func DeviceThresholds(a *activity.Activity) activity.Thresholds {
	t := a.Thresholds
	if a.Sport.Gait() != units.Cycling {
		t.FTP = activity.Number{}
	}
	return t
}

// highestHeartRate returns the 95th percentile of the activities' maxima, which
// passes over the odd spike, or NaN if fewer than five have one.
func highestHeartRate(entries []Entry) float64 {
	var maxima []float64
	for _, e := range entries {
		if bpm := e.MaxHeartRate.Or(0); bpm >= 100 && bpm <= 220 {
			maxima = append(maxima, bpm)
		}
	}
	if len(maxima) < 5 {
		return math.NaN()
	}
	slices.Sort(maxima)
	return math.Round(maxima[(len(maxima)-1)*95/100])
}

// measure returns an activity's load by the best method that its data allow.
// With ByDuration the load is still to be estimated.
func (sc Scale) measure(e Entry) (float64, Method) {
	d, seconds := e.Digest, 3600*Hours(e.Activity)
	if sc.FTP.Known() && e.Sport.Gait() == units.Cycling && !e.EstimatedPower {
		switch np := e.WeightedPower.Or(0); {
		case d != nil && d.NP > 0:
			return analysis.TSS(d.NP, d.Seconds, sc.FTP.Value), ByPower
		case d == nil && np > 0 && np < 2*sc.FTP.Value && seconds > 0:
			return analysis.TSS(np, seconds, sc.FTP.Value), ByListedPower
		}
	}
	if sc.HeartReason == analysis.Supported {
		switch bpm := e.AverageHeartRate.Or(0); {
		case d != nil && len(d.HeartRate.Seconds) > 0:
			return sc.Heart.Stress(d.HeartRate.TRIMP(sc.Heart)), ByHeartRate
		case bpm > 0 && seconds > 0:
			return sc.Heart.Stress(sc.Heart.TRIMP(bpm, seconds)), ByMeanHeartRate
		}
	}
	if seconds > 0 {
		return 0, ByDuration
	}
	return 0, Unmeasured
}

// loads returns the load of each entry and how it was arrived at.
func (sc Scale) loads(entries []Entry) (loads []float64, methods []Method) {
	loads, methods = make([]float64, len(entries)), make([]Method, len(entries))
	type total struct{ load, hours float64 }
	measured := map[activity.Sport]total{}
	for i, e := range entries {
		if loads[i], methods[i] = sc.measure(e); methods[i] < ByDuration {
			t := measured[e.Sport.Family()]
			measured[e.Sport.Family()] = total{t.load + loads[i], t.hours + Hours(e.Activity)}
		}
	}
	for i, e := range entries {
		if methods[i] == ByDuration {
			perHour := float64(usualLoadPerHour)
			if t := measured[e.Sport.Family()]; t.hours >= 1 {
				perHour = t.load / t.hours
			}
			loads[i] = perHour * min(Hours(e.Activity), 24) // longer is a watch left running
		}
	}
	return loads, methods
}

// ForLoad returns the activities whose recordings would improve on the listing's
// load, those that weigh most on the fitness of the given day first.
func ForLoad(activities []*activity.Activity, day time.Time) []*activity.Activity {
	return ranked(activities, func(a *activity.Activity) float64 {
		weight := Hours(a) * math.Exp(-day.Sub(a.Start).Hours()/24/fitnessDays)
		switch {
		case a.WeightedPower.Known() && a.Sport.Gait() == units.Cycling:
			return weight / 4 // the listing is close already
		case metered(a) || a.AverageHeartRate.Known():
			return weight
		}
		return 0
	})
}

// ranked returns the recorded activities of positive worth, the highest first.
func ranked(activities []*activity.Activity, worth func(*activity.Activity) float64) []*activity.Activity {
	worths := make(map[*activity.Activity]float64, len(activities))
	var out []*activity.Activity
	for _, a := range activities {
		if w := worth(a); w > 0 && !a.Manual {
			out, worths[a] = append(out, a), w
		}
	}
	slices.SortStableFunc(out, func(a, b *activity.Activity) int { return cmp.Compare(worths[b], worths[a]) })
	return out
}
