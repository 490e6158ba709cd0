package logbook

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/units"
)

// RecentDays is how far back from a sport's last activity its efforts still say
// what the athlete can do now.
const RecentDays = 90

// A Record is the best effort of one duration or distance.
type Record struct {
	Seconds  float64
	Distance float64 // m; 0 for a record of power
	Watts    float64 // 0 for a record of time
	Start    float64 // on the activity's time axis
	Activity *activity.Activity
}

// Records are the bests of one family of sports.
type Records struct {
	Sport activity.Sport
	// Count is its activities, Read those whose recording was searched, and Unread
	// those that may hold a record but were not searched.
	Count, Read, Unread int
	// Indoor counts activities left out of Times because a machine or a motor had
	// a hand in the distance, and Spiky those left out of Power for a faulty meter.
	Indoor, Spiky int

	Power, Times []Record // shortest first
	// The activities that went furthest, lasted longest and climbed most; nil if none did.
	Furthest, Longest, Hilliest *activity.Activity

	// What follows rests on the efforts of the RecentDays up to Until.
	Until       time.Time
	Critical    Critical // of power in cycling, and of speed in running and swimming
	Predictions []Prediction
}

// timed reports whether an activity's distance is the athlete's own work on real ground.
func timed(a *activity.Activity) bool {
	if gait := a.Sport.Gait(); gait == units.Swimming || gait == units.Rowing {
		return true // a pool and an ergometer measure well
	}
	name := string(a.Sport)
	return !a.Trainer && !strings.HasPrefix(name, "Virtual") && !strings.HasPrefix(name, "EBike") && !strings.HasPrefix(name, "EMountain")
}

// promising reports whether an activity's recording may hold a record.
func promising(a *activity.Activity) bool {
	return !a.Manual && (metered(a) || timed(a) && a.Distance.Or(1) > 0)
}

// RecordsOf returns the records of each family of sports among the entries, which
// are newest first, the family with the most activities first.
func RecordsOf(entries []Entry) []Records {
	var all []Records
	families := map[activity.Sport][]Entry{}
	for _, e := range entries {
		family := e.Sport.Family()
		if family == "Transition" { // of a triathlon: its furthest and longest are no feats
			continue
		}
		if families[family] == nil {
			all = append(all, Records{Sport: family, Until: e.Start})
		}
		families[family] = append(families[family], e)
	}
	for i := range all {
		all[i].fill(families[all[i].Sport])
	}
	slices.SortStableFunc(all, func(a, b Records) int { return b.Count - a.Count })
	return all
}

func (r *Records) fill(entries []Entry) {
	most := func(holder **activity.Activity, a *activity.Activity, of func(*activity.Activity) float64) {
		if of(a) > 0 && (*holder == nil || of(a) >= of(*holder)) {
			*holder = a
		}
	}
	r.Count = len(entries)
	for _, e := range entries {
		most(&r.Furthest, e.Activity, func(a *activity.Activity) float64 { return a.Distance.Or(0) })
		most(&r.Hilliest, e.Activity, func(a *activity.Activity) float64 { return a.ElevationGain.Or(0) })
		most(&r.Longest, e.Activity, Hours)
		if !timed(e.Activity) {
			r.Indoor++
		}
		switch {
		case e.Digest != nil:
			if r.Read++; e.Digest.Spiky {
				r.Spiky++
			}
		case promising(e.Activity):
			r.Unread++
		}
	}
	r.Power, r.Times = bests(entries)
	since := r.Until.AddDate(0, 0, -RecentDays)
	if old := slices.IndexFunc(entries, func(e Entry) bool { return e.Start.Before(since) }); old >= 0 {
		entries = entries[:old]
	}
	switch power, times := bests(entries); r.Sport {
	case activity.Ride:
		r.Critical = criticalPower(power)
	case activity.Run:
		r.Critical, r.Predictions = criticalSpeed(times), predict(times)
	case activity.Swim:
		r.Critical = criticalSpeed(times)
	}
}

// bests returns the best of each duration and distance. Of equals, the first to be set stands.
func bests(entries []Entry) (power, times []Record) {
	power, times = make([]Record, len(Durations)), make([]Record, len(Distances))
	for _, e := range entries {
		if e.Digest == nil {
			continue
		}
		for i, b := range e.Digest.Power {
			if watts := b.Value; watts > 0 && watts >= power[i].Watts && !e.Digest.Spiky && !e.EstimatedPower {
				power[i] = Record{Seconds: Durations[i], Watts: watts, Start: b.Start, Activity: e.Activity}
			}
		}
		onGround := timed(e.Activity)
		for i, b := range e.Digest.Times {
			if seconds := b.Value; seconds > 0 && onGround && (times[i].Activity == nil || seconds <= times[i].Seconds) {
				times[i] = Record{Seconds: seconds, Distance: Distances[i], Start: b.Start, Activity: e.Activity}
			}
		}
	}
	unset := func(r Record) bool { return r.Activity == nil }
	return slices.DeleteFunc(power, unset), slices.DeleteFunc(times, unset)
}

// ForRecords returns the activities whose recordings may hold a record, the
// likeliest first. Each is ranked within its sport by peak power, by sustained
// power, by speed for its distance and by distance, and its best rank counts.
// Races and recent activities move up.
func ForRecords(activities []*activity.Activity) []*activity.Activity {
	power := func(a *activity.Activity, watts activity.Number) float64 {
		if !metered(a) {
			return 0
		}
		return watts.Or(a.AveragePower.Or(0))
	}
	ground := func(a *activity.Activity, v float64) float64 {
		if !timed(a) {
			return 0
		}
		return v
	}
	signs := []func(*activity.Activity) float64{
		func(a *activity.Activity) float64 { return power(a, a.MaxPower) },
		func(a *activity.Activity) float64 { return power(a, a.WeightedPower) * math.Pow(Hours(a), 0.07) },
		func(a *activity.Activity) float64 {
			return ground(a, a.AverageSpeed.Or(0)*math.Pow(a.Distance.Or(0), riegel-1))
		},
		func(a *activity.Activity) float64 { return ground(a, a.Distance.Or(0)) },
	}
	families := map[activity.Sport][]*activity.Activity{}
	for _, a := range activities {
		families[a.Sport.Family()] = append(families[a.Sport.Family()], a)
	}
	worth := make(map[*activity.Activity]float64, len(activities))
	for sport, family := range families {
		for i, sign := range signs {
			for place, a := range ranked(family, sign) {
				w := []float64{1, 3, 3, 1}[i] / float64(place+1) // a whole hard effort holds many records
				if a.Race || family[0].Start.Sub(a.Start) < RecentDays*24*time.Hour {
					w *= 3
				}
				if sport != activity.Ride && sport != activity.Run && sport != activity.Swim {
					w /= 10
				}
				worth[a] = max(worth[a], w)
			}
		}
	}
	return ranked(activities, func(a *activity.Activity) float64 {
		if !promising(a) {
			return 0
		}
		return max(worth[a], 1e-9)
	})
}
