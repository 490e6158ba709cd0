package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/sportname"
)

// periodArgs are the arguments that select activities by date and sport.
type periodArgs struct {
	After  string `json:"after" help:"Inclusive: 2026-03-15, this month, 7d"`
	Before string `json:"before" help:"Exclusive"`
	Sport  string `json:"sport"`
}

// zoneSpread is the most that two clocks on Earth differ by.
const zoneSpread = 26 * time.Hour

// A period is the days and the sport that a call is about.
type period struct {
	// after is the first moment and before the one past the last, in the
	// athlete's zone. Each is zero if there is no such bound.
	after, before time.Time
	sport         string
	now           time.Time // in the athlete's zone

	// ownClocks says that an activity belongs to the day on which it started
	// where it took place, as in Strava's own calendar. That is so unless a
	// setting or the arguments name a zone.
	ownClocks bool
	// ranOn says that after alone named a week, month or year that is over, so
	// the period may be longer than was meant.
	ranOn bool
	// stopsShort says that before named a day that people often mean to include.
	stopsShort bool
}

// period reads the arguments. The period starts where after starts and ends
// where before starts; if that leaves nothing, as when both are "last week", it
// ends where before ends.
func (c *call) period(ctx context.Context, args periodArgs) (period, error) {
	zone := c.location(ctx)
	p := period{sport: strings.TrimSpace(args.Sport), now: c.Now.In(zone)}
	if len(p.sport) > 40 {
		return p, errors.New("the argument sport is too long: name one, such as run, ride, swim or TrailRun")
	}
	if activity.Sport("?").Matches(p.sport) {
		p.sport = "" // "all"
	} else if sport, known := sportname.Parse(p.sport); known && !sport.Matches(p.sport) {
		p.sport = string(sport) // "trail running", "strength training"
	}
	first, last, err := calendar.ParseBounds(args.After, args.Before, calendar.WallClock(p.now))
	if err != nil {
		return p, err
	}
	moment := func(d calendar.Date, t time.Time) time.Time {
		switch {
		case t.IsZero():
			return t
		case d.Zoned:
			return t.In(zone)
		}
		return calendar.OnClock(t, zone)
	}
	p.after, p.before = moment(first, first.Start), moment(last, last.Start)
	if !p.before.IsZero() && !p.before.After(p.after) {
		if p.before = moment(last, last.End); !p.before.After(p.after) {
			return p, fmt.Errorf("the date in after (%s) must be earlier than that in before (%s)", boundLabel(p.after), boundLabel(moment(last, last.Start)))
		}
	}
	p.ownClocks = c.Location == nil && !first.Zoned && !last.Zoned
	p.ranOn = p.before.IsZero() && first.End.Sub(first.Start) > 24*time.Hour && first.End.Before(calendar.WallClock(p.now))
	p.stopsShort = last.End.Sub(last.Start) == 24*time.Hour && last.Start.Day() != 1 && p.before.Equal(moment(last, last.Start))
	return p, nil
}

// local returns when an activity started, in the athlete's zone, on the day
// that the period counts it under.
func (p period) local(start time.Time) time.Time {
	if p.ownClocks && !start.IsZero() {
		return calendar.OnClock(calendar.WallClock(start), p.now.Location())
	}
	return start.In(p.now.Location())
}

// holds reports whether the period selects a.
func (p period) holds(a *activity.Activity) bool {
	start := p.local(a.Start)
	if start.IsZero() && (!p.after.IsZero() || !p.before.IsZero()) {
		return false
	}
	return a.Sport.Matches(p.sport) && !start.Before(p.after) && (p.before.IsZero() || start.Before(p.before))
}

// margins returns bounds between which the period lies on every clock.
func (p period) margins() (after, before time.Time) {
	if !p.after.IsZero() {
		after = p.after.Add(-zoneSpread)
	}
	if !p.before.IsZero() {
		before = p.before.Add(zoneSpread)
	}
	return after, before
}

// list returns the period's activities, newest first. Of filter, only Search
// and Limit count. Show [period.notes] with whatever is made of them.
func (c *call) list(ctx context.Context, p period, filter activity.Filter) (activity.Listing, error) {
	filter.After, filter.Before = p.margins()
	filter.Sport = ""
	if filter.Limit > 0 { // otherwise one cached listing serves every sport
		filter.Sport = p.sport
	}
	for wanted := filter.Limit; ; filter.Limit = 2*filter.Limit + 10 {
		list, err := c.Source.List(ctx, filter)
		lastDay := p
		lastDay.after, lastDay.before = p.before, p.before.AddDate(0, 0, 1)
		if p.stopsShort && slices.ContainsFunc(list.Activities, lastDay.holds) {
			list.Warnings = append([]string{"What took place on " + format.Date(p.before) + " itself is not counted: before is exclusive."}, list.Warnings...)
		}
		list.Activities = slices.DeleteFunc(slices.Clone(list.Activities), func(a *activity.Activity) bool { return !p.holds(a) })
		if err != nil || !list.More || len(list.Activities) >= wanted { // or else the margin took up the limit
			return list, err
		}
	}
}

// days returns the days that are covered: "Mon 1 Jun 2026 to Mon 8 Jun 2026 (today)".
func (p period) days() string {
	today := format.Date(p.now)
	last := today
	switch {
	case p.before.IsZero() && p.after.IsZero():
		return "all dates"
	case p.after.After(p.now):
		return "from " + boundLabel(p.after) + ", which is in the future (today is " + today + ")"
	case p.before.IsZero() || p.before.After(p.now):
	case startsDay(p.before):
		last = format.Date(p.before.Add(-time.Second))
	default:
		last = boundLabel(p.before)
	}
	text := boundLabel(p.after) + " to " + last
	switch {
	case p.after.IsZero():
		text = "up to and including " + last
	case boundLabel(p.after) == last:
		text = last
	}
	if last == today {
		text += " (today)"
	}
	if !p.ownClocks {
		zone, _ := cmp.Or(p.after, p.before).Zone()
		text += ", " + zone + " time"
	}
	return text
}

func startsDay(t time.Time) bool { return t.Add(-time.Second).Day() != t.Day() }

func boundLabel(t time.Time) string {
	if startsDay(t) {
		return format.Date(t)
	}
	return format.DateTime(t)
}

// label returns the sport, if one was named, and the days.
func (p period) label() string {
	if p.sport == "" {
		return p.days()
	}
	return format.Dots("sport "+format.Quote(p.sport, 30), p.days())
}

// args returns arguments that select the same period on any later day.
func (p period) args() periodArgs {
	bound := func(t time.Time) string {
		switch {
		case t.IsZero():
			return ""
		case !p.ownClocks:
			return t.Format(time.RFC3339)
		case startsDay(t):
			return t.Format(time.DateOnly)
		}
		return t.Format(time.DateTime)
	}
	return periodArgs{bound(p.after), bound(p.before), p.sport}
}

// notes returns the warnings that go with any figure made from a listing of the
// period: that the search stopped early, that the data ends before the period
// does, and what the source left out.
func (p period) notes(list activity.Listing, maxTokens int) string {
	var notes []string
	if list.Incomplete != "" {
		notes = append(notes, "Incomplete, so totals and rankings may be too low. "+list.Incomplete)
	}
	end := p.now
	if !p.before.IsZero() && p.before.Before(end) {
		end = p.before.Add(-time.Second)
	}
	if until := p.local(list.KnownUntil); !until.IsZero() && calendar.Day(until).Before(calendar.Day(end)) {
		notes = append(notes, "The data ends on "+format.Date(until)+": later days are unknown, not rest days.")
	}
	if p.ranOn {
		notes = append(notes, "This runs up to today. For only the week, month or year in after, give the same words as before.")
	}
	notes = append(notes, list.Warnings...)
	text, shown := format.FitCount(maxTokens, len(notes), func(k int) string {
		if k == len(notes) {
			return format.Warnings(notes...)
		}
		return format.Lines(format.Warnings(notes[:k]...), "⚠️ "+format.Plural(len(notes)-k, "more warning does", "more warnings do")+" not fit.")
	})
	if shown == 0 {
		return format.Shorten(format.Warnings(notes...), maxTokens)
	}
	return text
}
