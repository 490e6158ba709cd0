package tools

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/render/listing"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/units"
)

func createActivityTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name:        "create_activity",
		Description: "Log a manual workout on Strava. It cannot be deleted from here. A repeated call creates it once.",
		Effect:      toolkit.AddsOnStrava,
	}, createActivity)
}

type createArgs struct {
	Name        string `json:"name" required:"true"`
	Sport       string `json:"sport" required:"true"`
	Start       string `json:"start" required:"true" help:"Local: 2026-03-15 18:30, or today 7:00"`
	Duration    string `json:"duration" required:"true" help:"Like 45min or 1:20:00"`
	Distance    string `json:"distance" help:"Like 10km"`
	Description string `json:"description"`
	writeArgs
}

// The bounds of a manual activity. Outside them lies a slip, such as minutes given as seconds.
const (
	createMaxSeconds  = 30 * 24 * 3600
	createMinUnitless = 15 * 60 // seconds; "6:30" may be a day's hike
	createMaxSpeed    = 60      // m/s
	createFirstYear   = 1971
)

func createActivity(ctx context.Context, c *call, args createArgs) (toolkit.Reply, error) {
	if c.Writer == nil {
		return toolkit.Reply{}, errNoWriter
	}
	draft, err := args.draft(calendar.WallClock(c.Now.In(c.location(ctx))))
	if err != nil {
		return toolkit.Reply{}, err
	}
	w, err := c.Writer.Create(ctx, draft, args.Repeat)
	if err != nil {
		return toolkit.Reply{}, err
	}
	a := w.After
	title, next := "✅ Created on Strava: activity "+a.ID, ""
	if w.Repeated {
		title = "Already on Strava, so not created again: activity " + a.ID
		next = "update_activity can change all but its start, duration and distance. " +
			writeAgain("create a second one", args.Repeat)
	} else if a.Sport != draft.Sport {
		next = format.Warnings("Strava saved it as another sport than " + draft.Sport.Label())
	}
	created := listing.Created(a, c.style(ctx, a.Sport), c.Budget/5)
	return toolkit.Reply{Text: format.Lines(title, created, next)}, nil
}

// draft checks the arguments. Nothing is guessed, since what is created cannot be taken back.
func (args createArgs) draft(now time.Time) (d activity.Draft, err error) {
	d = activity.Draft{
		Name: strings.TrimSpace(args.Name), Description: strings.TrimSpace(args.Description),
		Commute: args.Commute != nil && *args.Commute, Trainer: args.Trainer != nil && *args.Trainer,
	}
	if d.Name == "" {
		return d, errors.New("the argument name is missing")
	}
	d.Sport, err = writeSport(args.Sport)
	if err != nil {
		return d, err
	}
	d.Start, err = createStart(args.Start, now)
	if err != nil {
		return d, err
	}
	seconds, err := createDuration(args.Duration)
	if err != nil {
		return d, err
	}
	d.Seconds = int(math.Round(seconds))
	distance := strings.TrimSpace(args.Distance)
	if distance == "" || distance == "0" {
		return d, nil
	}
	metres, err := units.ParseLength(distance)
	if err != nil {
		return d, err
	}
	if metres/seconds > createMaxSpeed {
		return d, fmt.Errorf("%.20q in %s is over 200 km/h: check the distance and the duration",
			distance, units.Clock(seconds))
	}
	d.Distance = activity.Some(metres)
	return d, nil
}

// createDuration reads a duration in seconds.
func createDuration(text string) (float64, error) {
	seconds, err := units.ParseTime(text)
	if err != nil {
		return 0, fmt.Errorf("duration: %w", err)
	}
	unitless := strings.Trim(text, " 0123456789.") == "" || strings.Count(text, ":") == 1
	switch {
	case unitless && seconds < createMinUnitless:
		return 0, fmt.Errorf("the duration %.20q would be only %.0f seconds: "+
			"give its unit, as in 45min, 6h30min or 90s", text, seconds)
	case seconds < 1 || seconds > createMaxSeconds:
		return 0, errors.New("the duration must be from 1 second to 30 days")
	}
	return seconds, nil
}

// dayAndClock splits a start into its day, time of day and am or pm. A zone after
// them is dropped: Strava itself writes local times with a Z.
var dayAndClock = sync.OnceValue(func() *regexp.Regexp {
	const (
		day     = `(.+?)`
		between = `(?:[\s,]+(?:AT\s+)?|T)`
		clock   = `(\d\d?(?::\d\d){0,2})(?:\.0+)?\s*([AP]M)?`
		zone    = `(?:Z|[+-]\d\d:\d\d)?`
	)
	return regexp.MustCompile("^" + day + between + clock + zone + "$")
})

// createStart reads a day and a time of day as a wall clock, given the wall clock now.
func createStart(text string, now time.Time) (time.Time, error) {
	unreadable := fmt.Errorf("cannot read %.40q as a start: give the day and the local time, "+
		"as in %s 18:30 or yesterday 7am", text, now.Format(time.DateOnly))
	parts := dayAndClock().FindStringSubmatch(strings.ToUpper(strings.TrimSpace(text)))
	if parts == nil {
		return time.Time{}, unreadable
	}
	clock, ok := timeOfDay(parts[2] + parts[3])
	if !ok {
		return time.Time{}, unreadable
	}
	day, err := calendar.Parse(parts[1], now, now)
	if err != nil {
		return time.Time{}, err
	}
	if day.End.Sub(day.Start) != 24*time.Hour { // a week, a month or a year
		return time.Time{}, unreadable
	}
	start := day.Start.Add(clock)
	latest := now.Add(24 * time.Hour) // the athlete may be in another zone
	if start.Year() < createFirstYear || start.After(latest) {
		return start, fmt.Errorf("the start %s is in the future or before %d; today is %s",
			format.DateTime(start), createFirstYear, format.Date(now))
	}
	return start, nil
}

// timeOfDay reads "18:30" or "7AM" as the time since midnight.
func timeOfDay(text string) (time.Duration, bool) {
	for _, layout := range []string{"15:04", "15:04:05", "3:04PM", "3PM"} {
		if clock, err := time.Parse(layout, text); err == nil {
			return clock.Sub(calendar.Day(clock)), true
		}
	}
	return 0, false
}
