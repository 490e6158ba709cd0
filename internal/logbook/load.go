package logbook

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/units"
)

// usualDays is how far to either side of a day the loads reach that a guess from duration follows.
const usualDays = 42

// Load returns the load of an entry.
func (b *Book) Load(e *Entry) figure.Value {
	return b.subject(&activity.Recording{Activity: e.Activity}).LoadFrom(e.exertion())
}

func (e *Entry) exertion() *figure.Exertion {
	if e.Digest == nil {
		return nil
	}
	return &e.Digest.Exertion
}

// usualLoad returns the load per hour of the measured activities around a, in its family of sports.
func (b *Book) usualLoad(a *activity.Activity) float64 {
	var load, hours float64
	day := b.Day(a)
	if day.IsZero() {
		return figure.EasyLoadPerHour
	}
	b.expect(day, day, usualDays+heartDays)
	for _, e := range b.around(day, usualDays) {
		if e.Sport.Family() != a.Sport.Family() {
			continue
		}
		if e.measured == nil {
			e.measured = new(b.subject(&activity.Recording{Activity: e.Activity}).MeasuredLoad(e.exertion()).V)
		}
		if !math.IsNaN(*e.measured) {
			load += *e.measured
			hours += Hours(e.Activity)
		}
	}
	if hours < 1 {
		return figure.EasyLoadPerHour
	}
	return load / hours
}

// measurable reports whether an activity's recording can give a load or show a threshold.
func measurable(a *activity.Activity) bool {
	return !a.Manual && (metered(a) || a.AverageHeartRate.Known() || profile.Paced(a.Sport) && a.Distance.Or(0) > 0)
}

// forLoad returns the activities whose recordings would improve on the listing's
// load, those that weigh most on the fitness of the given day first.
func forLoad(activities []*activity.Activity, day time.Time) []*activity.Activity {
	return ranked(activities, func(a *activity.Activity) float64 {
		days := day.Sub(a.Start).Abs().Hours() / 24
		weight := max(Hours(a)*math.Exp(-days/fitnessDays), math.SmallestNonzeroFloat32)
		switch {
		case !measurable(a):
			return 0
		case a.WeightedPower.Known() && a.Sport.Gait() == units.Cycling:
			return weight / 4 // the listing is close already
		}
		return weight
	})
}

// Hours returns an activity's [activity.Figures.Time], or 0.
func Hours(a *activity.Activity) float64 { return a.Time().Positive().Or(0) / 3600 }

// metered reports whether the listing shows power from a meter.
func metered(a *activity.Activity) bool {
	return !a.EstimatedPower && a.WeightedPower.Or(a.AveragePower.Or(0)) > 0
}

// ranked returns the recorded activities of positive worth, the highest first.
func ranked(activities []*activity.Activity, worth func(*activity.Activity) float64) []*activity.Activity {
	worths := make(map[*activity.Activity]float64, len(activities))
	var out []*activity.Activity
	for _, a := range activities {
		if w := worth(a); w > 0 && !a.Manual {
			out = append(out, a)
			worths[a] = w
		}
	}
	slices.SortStableFunc(out, func(a, b *activity.Activity) int { return cmp.Compare(worths[b], worths[a]) })
	return out
}
