package logbook

import (
	"math"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
)

// promising reports whether an activity's recording may hold a record.
func promising(a *activity.Activity) bool {
	return !a.Manual && !a.Standing.NoRecords && (metered(a) || timed(a) && a.Distance.Or(1) > 0)
}

// ForRecords returns the activities whose recordings may hold a record, the
// likeliest first. Each is ranked within its sport by peak power, by sustained
// power, by speed for its distance and by distance, and its best rank counts.
// Races and recent activities move up.
func ForRecords(activities []*activity.Activity) []*activity.Activity {
	const (
		powerFade  = 0.07 // the exponent by which power falls with duration
		likelier   = 3    // times, for a race or a recent activity
		otherSport = 10   // times less, outside cycling, running and swimming
		unranked   = 1e-9 // the worth of an activity that shows no sign, but may hold a record
	)
	weights := []float64{1, 3, 3, 1} // of the signs below: a whole hard effort holds many records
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
		func(a *activity.Activity) float64 { return power(a, a.WeightedPower) * math.Pow(Hours(a), powerFade) },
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
				w := weights[i] / float64(place+1)
				if a.Race || family[0].Start.Sub(a.Start) < RecentDays*24*time.Hour {
					w *= likelier
				}
				if sport != activity.Ride && sport != activity.Run && sport != activity.Swim {
					w /= otherSport
				}
				worth[a] = max(worth[a], w)
			}
		}
	}
	return ranked(activities, func(a *activity.Activity) float64 {
		if !promising(a) {
			return 0
		}
		return max(worth[a], unranked)
	})
}
