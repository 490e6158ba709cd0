package logbook

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/units"
)

// RecentDays is how far back from a sport's last activity its efforts still say
// what the athlete can do now.
const RecentDays = 90

// Records are the bests of one family of sports.
type Records struct {
	Sport activity.Sport
	// Count is its activities, Read those whose recording was searched, and Unread
	// those that may hold a record but were not searched.
	Count, Read, Unread int
	// Indoor counts activities left out of Times because a machine or a motor had
	// a hand in the distance, and Spiky those left out of Power for a faulty meter.
	Indoor, Spiky int

	// Excluded counts those that the athlete left out of records, and ByHand those that were typed in.
	Excluded, ByHand int
	// Doubted are those that would hold a record, or may, if their distance or their climbing could be believed.
	Doubted []*activity.Activity

	Rankings     map[Event]Ranking
	Power, Times []Record // the first of each ranking, shortest first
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
	motorized := strings.HasPrefix(name, "EBike") || strings.HasPrefix(name, "EMountain")
	return !Indoors(a) && !motorized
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

// unsearched reports whether an entry's recording may hold a record, but has not been read.
func (e *Entry) unsearched() bool {
	return e.Digest == nil && promising(e.Activity)
}

func (r *Records) fill(entries []Entry) {
	r.Count = len(entries)
	for i := range entries {
		r.tally(&entries[i])
	}
	r.fillExtremes(entries)
	r.Rankings = rankings(entries)
	r.Power, r.Times = firsts(r.Rankings)

	since := r.Until.AddDate(0, 0, -RecentDays)
	if old := slices.IndexFunc(entries, func(e Entry) bool { return e.Start.Before(since) }); old >= 0 {
		entries = entries[:old]
	}
	power, times := firsts(rankings(entries))
	switch r.Sport {
	case activity.Ride:
		r.Critical = criticalPower(power)
	case activity.Run:
		r.Critical = criticalSpeed(times)
		r.Predictions = predict(append(times, results(entries)...))
	case activity.Swim:
		r.Critical = criticalSpeed(times)
	}
}

// tally counts an entry under what was, or was not, searched of it.
func (r *Records) tally(e *Entry) {
	switch {
	case e.Standing.NoRecords:
		r.Excluded++
		return
	case e.Manual:
		r.ByHand++
	case e.Digest != nil:
		r.Read++
	case e.unsearched():
		r.Unread++
	}
	if e.Digest != nil && e.Digest.Spiky {
		r.Spiky++
	}
	if !timed(e.Activity) {
		r.Indoor++
	}
}

// fillExtremes finds the activities that went furthest, lasted longest and climbed most.
func (r *Records) fillExtremes(entries []Entry) {
	most := func(holder **activity.Activity, a *activity.Activity, of func(*activity.Activity) float64) {
		if of(a) > 0 && (*holder == nil || of(a) >= of(*holder)) {
			*holder = a
		}
	}
	gain := func(a *activity.Activity) float64 { return a.ElevationGain.Or(0) }
	var steepest *activity.Activity // of those whose climbing is doubted
	for _, e := range entries {
		switch {
		case e.Standing.NoRecords:
			continue
		case DoubtedDistance(e.Activity):
			r.Doubted = append(r.Doubted, e.Activity)
			continue
		case e.Doubted.Gain:
			most(&steepest, e.Activity, gain)
		default:
			most(&r.Hilliest, e.Activity, gain)
		}
		most(&r.Furthest, e.Activity, func(a *activity.Activity) float64 { return a.Distance.Or(0) })
		most(&r.Longest, e.Activity, Hours)
	}
	if steepest != nil && (r.Hilliest == nil || gain(steepest) > gain(r.Hilliest)) {
		r.Doubted = slices.Insert(r.Doubted, 0, steepest)
	}
}

// DoubtedDistance reports whether an activity's distance cannot be the athlete's own work.
func DoubtedDistance(a *activity.Activity) bool {
	return Impossible(a) || a.Doubted.Distance && !a.Standing.OfficialDistance.Known()
}

// compareEvents puts distances before durations, and the shorter first.
func compareEvents(a, b Event) int {
	return cmp.Or(cmp.Compare(a.Seconds, b.Seconds), cmp.Compare(a.Metres, b.Metres))
}

// firsts returns the best of each duration and of each distance, the shortest first.
func firsts(all map[Event]Ranking) (power, times []Record) {
	for _, event := range slices.SortedFunc(maps.Keys(all), compareEvents) {
		if event.Metres > 0 {
			times = append(times, all[event][0])
		} else {
			power = append(power, all[event][0])
		}
	}
	return power, times
}

// results returns the official and hand-entered results at unusual distances, which set no record but show form.
func results(entries []Entry) (found []Record) {
	for i := range entries {
		r, ok := entries[i].whole()
		if ok && r.Basis != Totals && !r.atUsualDistance() && !r.Activity.Standing.NoRecords {
			found = append(found, r)
		}
	}
	return found
}
