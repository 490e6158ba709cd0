// Package demo is a made-up athlete, for trying the tools without an account.
// The same day always gives the same activities, and no track is anyone's.
package demo

import (
	"context"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/units"
)

// The ids of the three newest activities. Fourteen months of training precede them.
const (
	LongRide     = "1001" // five hours with power, ten laps, a sprint and a heart-rate dropout
	TrackSession = "1002" // 6 × 800 m with laps
	RunNoLaps    = "1003" // an hour with five surges and no lap button
)

// Label ends every reply that is about the demo athlete.
const Label = "🧪 Demo athlete: generated sample data, not a real person's."

const (
	ftp   = 260
	maxHR = 188
)

// An Athlete is a source of the demo's activities.
type Athlete struct {
	entries []entry // newest first
}

type entry struct {
	start     time.Time
	id        string
	recording func() *activity.Recording
}

// New returns the athlete whose newest activity was on the day before now.
func New(now time.Time) *Athlete {
	a := &Athlete{}
	add := func(id string, daysAgo, hour int, w workout) {
		start := time.Date(now.Year(), now.Month(), now.Day()-daysAgo, hour, 0, 0, 0, time.UTC)
		recording := sync.OnceValue(func() *activity.Recording { return w.record(id, start) })
		a.entries = append(a.entries, entry{start, id, recording})
	}
	add(LongRide, 1, 8, longRide(18_000))
	add(TrackSession, 3, 18, trackSession())
	add(RunNoLaps, 4, 7, fartlek())
	for day := 6; day < historyDays; day++ {
		plan := training
		if day >= buildDays {
			plan = earlier
		}
		if w, ok := plan(day); ok {
			w.gear = gear(w.sport, day)
			add(strconv.Itoa(1000-day), day, 7+day%3*5, w)
		}
	}
	return a
}

// Ride returns the long ride stretched to a number of samples, for benchmarks.
func Ride(samples int) *activity.Recording {
	return longRide(samples).record(LongRide, time.Date(2026, time.June, 7, 8, 0, 0, 0, time.UTC))
}

// Recording returns an activity's samples.
func (a *Athlete) Recording(_ context.Context, kind activity.Kind, id string) (*activity.Recording, error) {
	if kind != activity.KindActivity {
		return nil, fmt.Errorf("the demo athlete has activities only, so the %s is %w", kind, activity.ErrUnavailable)
	}
	for _, e := range a.entries {
		if e.id == id || id == activity.Latest {
			return e.recording(), nil
		}
	}
	return nil, fmt.Errorf("activity %s was %w among the demo athlete's", id, activity.ErrNotFound)
}

// Activity returns an activity with its laps.
func (a *Athlete) Activity(ctx context.Context, id string) (*activity.Activity, error) {
	rec, err := a.Recording(ctx, activity.KindActivity, id)
	if err != nil {
		return nil, err
	}
	return rec.Activity, nil
}

// List returns the activities that the filter selects.
func (a *Athlete) List(_ context.Context, filter activity.Filter) (activity.Listing, error) {
	var list activity.Listing
	period := activity.Filter{After: filter.After, Before: filter.Before}
	for _, e := range a.entries {
		if !period.Matches(&activity.Activity{Start: e.start}) || !filter.Matches(e.recording().Activity) {
			continue
		}
		list.More = filter.Limit > 0 && len(list.Activities) == filter.Limit
		if list.More {
			break
		}
		list.Activities = append(list.Activities, e.recording().Activity)
	}
	return list, nil
}

// Athlete returns the profile.
func (a *Athlete) Athlete(context.Context) (*activity.Athlete, error) {
	return &activity.Athlete{
		ID: "1", Name: "Sam Sample", Sex: "F", Units: units.Metric, Location: time.UTC,
		Thresholds: activity.Thresholds{
			FTP: activity.Some(ftp), MaxHR: activity.Some(maxHR), ThresholdHR: activity.Some(169),
			RestHR: activity.Some(48), Weight: activity.Some(66),
		},
	}, nil
}

// Zones returns no zones: the athlete has only thresholds.
func (a *Athlete) Zones(context.Context) (activity.Zones, error) { return activity.Zones{}, nil }
