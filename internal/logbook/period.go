package logbook

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
)

// zoneSpread is the most that two clocks on Earth differ by.
const zoneSpread = 26 * time.Hour

// PeriodArgs select activities by date and sport, as a call gives them.
type PeriodArgs struct {
	After  string `json:"after" help:"Inclusive: a date, this month, 7d"`
	Before string `json:"before" help:"Exclusive"`
	Sport  string `json:"sport"`
}

// A Period is the days and the sport that a call is about.
type Period struct {
	// After is the first moment and Before the one past the last, in the
	// athlete's zone. Each is zero if there is no such bound.
	After, Before time.Time
	Sport         string
	Now           time.Time // in the athlete's zone
	// OwnClocks says that an activity belongs to the day on which it started
	// where it took place, as in Strava's own calendar. That is so unless a
	// setting or the arguments name a zone.
	OwnClocks bool
	// RanOn says that after alone named a week, month or year that is over, so
	// the period may be longer than was meant.
	RanOn bool
	// stopsShort says that before named a day that people often mean to include.
	stopsShort bool
}

// NewPeriod reads the arguments at a moment in the athlete's zone, which zoneSet
// says a setting gave. The period starts where after starts and ends where
// before starts; if that leaves nothing, as when both are "last week", it ends
// where before ends.
func NewPeriod(args PeriodArgs, now time.Time, zoneSet bool) (Period, error) {
	const day = 24 * time.Hour
	const longestSport = 40 // bytes
	p := Period{Sport: strings.TrimSpace(args.Sport), Now: now}
	if len(p.Sport) > longestSport {
		return p, errors.New("the argument sport is too long: name one, such as run, ride, swim or TrailRun")
	}
	if activity.Sport("?").Matches(p.Sport) {
		p.Sport = "" // "all"
	}
	first, last, err := calendar.ParseBounds(args.After, args.Before, calendar.WallClock(now))
	if err != nil {
		return p, err
	}
	moment := func(d calendar.Date, t time.Time) time.Time {
		switch {
		case t.IsZero():
			return t
		case d.Zoned:
			return t.In(now.Location())
		}
		return calendar.OnClock(t, now.Location())
	}
	end := moment(last, last.Start)
	p.After = moment(first, first.Start)
	p.Before = end
	if !end.IsZero() && !end.After(p.After) {
		p.Before = moment(last, last.End)
	}
	if !end.IsZero() && !p.Before.After(p.After) {
		return p, fmt.Errorf("the date in after (%s) must be earlier than that in before (%s)",
			p.bound(p.After), p.bound(end))
	}
	p.OwnClocks = !zoneSet && !first.Zoned && !last.Zoned
	p.RanOn = end.IsZero() && first.End.Sub(first.Start) > day && first.End.Before(calendar.WallClock(now))
	p.stopsShort = last.End.Sub(last.Start) == day && last.Start.Day() != 1 && p.Before.Equal(end)
	return p, nil
}

// List returns the period's activities, newest first. Of filter, only Search and Limit count.
func (p Period) List(ctx context.Context, source Source, filter activity.Filter) (activity.Listing, error) {
	filter.After, filter.Before = p.Margins()
	filter.Sport = ""
	if filter.Limit > 0 { // otherwise one cached listing serves every sport
		filter.Sport = p.Sport
	}
	nextDay := p
	nextDay.After, nextDay.Before = p.Before, p.Before.AddDate(0, 0, 1)
	// The margins hold activities of other days, so a limit is raised until enough are left.
	for wanted := filter.Limit; ; filter.Limit = 2*filter.Limit + 10 {
		list, err := source.List(ctx, filter)
		if p.stopsShort && slices.ContainsFunc(list.Activities, nextDay.Holds) {
			day := p.Before.Format("Mon 2 Jan 2006")
			missed := "What took place on " + day + " itself is not counted: before is exclusive."
			list.Warnings = append([]string{missed}, list.Warnings...)
		}
		list.Activities = slices.DeleteFunc(slices.Clone(list.Activities), func(a *activity.Activity) bool {
			return !p.Holds(a)
		})
		if err != nil || !list.More || len(list.Activities) >= wanted {
			return list, err
		}
	}
}

// Args returns arguments that select the same period on any later day.
func (p Period) Args() PeriodArgs {
	if p.OwnClocks {
		return PeriodArgs{p.bound(p.After), p.bound(p.Before), p.Sport}
	}
	args := PeriodArgs{Sport: p.Sport}
	if !p.After.IsZero() {
		args.After = p.After.Format(time.RFC3339)
	}
	if !p.Before.IsZero() {
		args.Before = p.Before.Format(time.RFC3339)
	}
	return args
}

// bound returns a moment as an argument, without its zone.
func (Period) bound(t time.Time) string {
	switch {
	case t.IsZero():
		return ""
	case calendar.StartsDay(t):
		return t.Format(time.DateOnly)
	}
	return t.Format(time.DateTime)
}

// LastDay returns the last calendar date of the period that can be known: today
// at the latest, or that of knownUntil, which may be zero.
func (p Period) LastDay(knownUntil time.Time) time.Time {
	last := p.Now
	for _, end := range []time.Time{p.Before.Add(-time.Second), p.Local(knownUntil)} {
		if end.Year() > 1 && end.Before(last) {
			last = end
		}
	}
	return calendar.Day(last)
}

// Local returns when an activity started, in the athlete's zone, on the day
// that the period counts it under.
func (p Period) Local(start time.Time) time.Time {
	if p.OwnClocks && !start.IsZero() {
		return calendar.OnClock(calendar.WallClock(start), p.Now.Location())
	}
	return start.In(p.Now.Location())
}

// Holds reports whether the period selects a.
func (p Period) Holds(a *activity.Activity) bool {
	start := p.Local(a.Start)
	if start.IsZero() && (!p.After.IsZero() || !p.Before.IsZero()) {
		return false
	}
	return a.Sport.Matches(p.Sport) && !start.Before(p.After) && (p.Before.IsZero() || start.Before(p.Before))
}

// Margins returns bounds between which the period lies on every clock.
func (p Period) Margins() (after, before time.Time) {
	if !p.After.IsZero() {
		after = p.After.Add(-zoneSpread)
	}
	if !p.Before.IsZero() {
		before = p.Before.Add(zoneSpread)
	}
	return after, before
}
