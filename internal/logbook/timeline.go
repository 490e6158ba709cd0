package logbook

import (
	"math"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/profile"
)

// A Step is a threshold from a date on.
type Step struct {
	profile.Threshold
	Since  time.Time        // zero if it holds from the start
	Sports []activity.Sport // nil for all sports
}

// Timeline returns how each threshold has changed from a date, which may be
// zero, up to today: the newest step first, and of one date by kind.
func (b *Book) Timeline(from, today time.Time) ([]Step, error) {
	b.expect(from, today, heartDays)
	if _, err := b.hold(nil); err != nil {
		return nil, err
	}
	entries := b.between(from, today)
	sports := b.sportsOf(entries)
	var all []Step
	for k := range profile.NumKinds {
		first := len(all)
		for _, sport := range sports {
			for _, step := range b.steps(k, sport, entries, today) {
				i := slices.IndexFunc(all[first:], func(other Step) bool {
					return sameThreshold(other.Threshold, step.Threshold) && other.Since.Equal(step.Since)
				})
				if i < 0 {
					all = append(all, step)
				} else {
					all[first+i].Sports = append(all[first+i].Sports, sport)
				}
			}
		}
	}
	for i, step := range all {
		if len(step.Sports) == len(sports) && step.Kind != profile.FTP && step.Kind != profile.ThresholdPace {
			all[i].Sports = nil
		}
	}
	slices.SortStableFunc(all, func(x, y Step) int { return y.Since.Compare(x.Since) })
	return all, nil
}

// sportsOf returns the sports that have thresholds of their own.
func (b *Book) sportsOf(entries []*Entry) []activity.Sport {
	sports := []activity.Sport{activity.Ride, activity.Run}
	if slices.ContainsFunc(entries, func(e *Entry) bool { return e.showing().sport == activity.Swim }) {
		sports = append(sports, activity.Swim)
	}
	for _, e := range b.Athlete.Entries {
		if e.Sport != "" && !slices.Contains(sports, e.Sport) {
			sports = append(sports, e.Sport)
		}
	}
	return sports
}

// steps returns the changes of one threshold in one sport, oldest first. It is
// looked at on the day of each activity and of each entry, and today.
func (b *Book) steps(k profile.Kind, sport activity.Sport, entries []*Entry, today time.Time) (steps []Step) {
	var moments []Entry
	for _, e := range entries {
		if k == profile.Weight || e.showing().sport == sport {
			moments = append(moments, *e)
		}
	}
	practised := len(moments) > 0
	for _, e := range append([]profile.Entry{{Since: today}}, b.Athlete.Entries...) {
		moments = append(moments, Entry{Activity: &activity.Activity{}, Date: e.Since})
	}
	slices.SortStableFunc(moments, func(x, y Entry) int { return x.Date.Compare(y.Date) })
	for _, e := range moments {
		t := b.Athlete.On(e.Date, &activity.Activity{Sport: sport, Thresholds: e.Thresholds}).Get(k)
		step := Step{Threshold: t, Since: e.Date, Sports: []activity.Sport{sport}}
		switch {
		case !t.Known(), len(steps) > 0 && sameThreshold(steps[len(steps)-1].Threshold, t):
			continue
		case len(steps) > 0 && drifts(steps[len(steps)-1].Threshold, t):
			continue
		case t.Told() || t.Origin == profile.FromAthlete:
			step.Since = t.Date
		case !practised, e.ID == "": // no activity was measured against it
			continue
		}
		steps = append(steps, step)
	}
	return steps
}

// sameThreshold reports whether nothing has changed that an athlete would count as a step.
func sameThreshold(a, b profile.Threshold) bool {
	sameOrigin := a.Origin == b.Origin && (!a.Told() || a.Date.Equal(b.Date))
	return a.Value == b.Value && (sameOrigin || saved(a) && saved(b))
}

func saved(t profile.Threshold) bool {
	return t.Origin == profile.FromActivity || t.Origin == profile.FromNearby
}

// drifts reports whether a resting heart rate or a weight moved from a to b by no more
// than a watch's daily readings do.
func drifts(a, b profile.Threshold) bool {
	share := map[profile.Kind]float64{profile.RestHR: 0.1, profile.Weight: 0.02}[a.Kind]
	return saved(a) && saved(b) && math.Abs(b.Value/a.Value-1) < share
}

// Present returns the day whose thresholds count as the current ones: today, or
// where the data ends before that, its last day or that of the athlete's last entry.
func (b *Book) Present(ever Period, knownUntil time.Time) time.Time {
	day := ever.LastDay(knownUntil)
	for _, e := range b.Athlete.Entries {
		if e.Since.After(day) && !e.Since.After(calendar.Day(ever.Now)) {
			day = e.Since
		}
	}
	return day
}
