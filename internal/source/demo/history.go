package demo

import (
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
)

// training returns the workout of a day in the past, in a build with an easy
// week in every four, and false on a rest day.
func training(daysAgo int) (workout, bool) {
	week := daysAgo / 7
	volume, form := 1-0.02*float64(week), 1-0.003*float64(week)
	if week%4 == 3 {
		volume *= 0.65
	}
	steady := func(minutes, effort float64) step {
		return step{seconds: int(60 * minutes * volume), effort: effort * form}
	}
	w := workout{sport: activity.Ride, seed: uint64(daysAgo), altitude: park, loop: 40_000}
	switch daysAgo % 7 {
	case 1:
		w.name, w.altitude, w.loop = "Weekend ride", hills, 80_000
		w.steps = []step{steady(170, 0.69)}
	case 3:
		w.name, w.sport, w.loop = "Tempo run", activity.Run, 10_000
		w.steps = []step{steady(15, 0.76), steady(24, 1.01), steady(10, 0.72)}
	case 4:
		w.name, w.sport, w.loop = "Easy run", activity.Run, 8000
		w.steps = []step{steady(45, 0.76)}
	case 6:
		repeats := [][]step{
			slices.Repeat([]step{{seconds: 180, effort: 1.24 * form}, {seconds: 180, effort: 0.5}}, 5),
			slices.Repeat([]step{{seconds: 1200, effort: 1.03 * form}, {seconds: 300, effort: 0.5}}, 2),
		}[week%2]
		w.name = "Bike intervals"
		w.steps = slices.Concat([]step{steady(20, 0.6)}, repeats, []step{steady(12, 0.52)})
	default:
		return w, false
	}
	return w, true
}

// The days that the history reaches back, and those of the present build.
const historyDays, buildDays = 430, 118

// races are by the days that they lie back, with their metres and the effort that each allows.
var races = map[int]struct {
	name           string
	metres, effort float64
}{
	127: {"Harbour 10 km", 10_000, 1.04},
	218: {"Lakeside half marathon", 21_100, 0.98},
	302: {"Harbour 10 km", 10_000, 1.04},
	414: {"Park 5 km", 5000, 1.08},
}

// earlier returns the workout of a day before the present build, when the athlete
// was less fit and the watch took fewer samples, and false on a rest day.
func earlier(daysAgo int) (workout, bool) {
	w, ok := training(daysAgo%28 + 7)
	minutes := func(n, effort float64) []step { return []step{{seconds: int(60 * n), effort: effort}} }
	race, raced := races[daysAgo]
	indoors := daysAgo > 310 && daysAgo < 380
	switch {
	case daysAgo > 250 && daysAgo < 264: // ill
		return w, false
	case raced:
		w = workout{name: race.name, sport: activity.Run, race: true, altitude: park, loop: 10_000}
		w.steps, ok = []step{{metres: race.metres, effort: race.effort}}, true
	case daysAgo%14 == 5:
		w = workout{name: "To work", sport: activity.Ride, commute: true, altitude: park, loop: 25_000}
		w.steps, ok = []step{{metres: 12_000, effort: 0.55}}, true
	case daysAgo%14 == 1 && !indoors:
		w.name, w.sport, w.loop, w.altitude = "Long run", activity.Run, 12_000, park
		w.steps = minutes(85, 0.79)
	case indoors && w.sport == activity.Ride:
		w.name, w.indoor, w.altitude = "On the trainer", true, track
		w.steps = minutes(60, 0.74)
	}
	w.seed, w.every = uint64(daysAgo), 5
	w.unfit = 0.0003 * float64(daysAgo-buildDays)
	return w, ok
}

// gear returns what the athlete used on a day.
func gear(sport activity.Sport, daysAgo int) string {
	switch {
	case sport == activity.Ride:
		return "Road bike"
	case daysAgo > 200:
		return "Old trainers"
	}
	return "Blue trainers"
}
