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
	"github.com/mcp-strava/mcp-strava/internal/render"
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
	a, style := w.After, c.style(ctx, w.After.Sport)
	title, next := "✅ Created on Strava: activity "+a.ID, ""
	if w.Repeated {
		title = "Already on Strava, so not created again: activity " + a.ID
		next = "update_activity can change all but its start, duration and distance. " + writeAgain("create a second one", args.Repeat)
	} else if a.Sport != draft.Sport {
		next = format.Warnings("Strava saved it as another sport than " + draft.Sport.Label())
	}
	facts := []string{format.Labelled("⏱️", units.Clock(a.ElapsedTime.Float()))}
	if a.Distance.Or(0) > 0 {
		facts = append(facts, "📏 "+style.Format(units.Distance, a.Distance.Float()), format.Labelled("💨", style.Format(style.Motion(), a.AverageSpeed.Float())))
	}
	facts = append(facts, render.TextIf(a.Commute, "commute"), render.TextIf(a.Trainer, "trainer"))
	return toolkit.Reply{Text: format.Lines(title, format.Heading(a), format.Dots(facts...), format.Block(a.Description, c.Budget/5),
		format.Labelled("View on Strava:", a.URL), next)}, nil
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
	seconds, err := units.ParseTime(args.Duration)
	switch bare := strings.Trim(args.Duration, " 0123456789.") == ""; {
	case err != nil:
		return d, fmt.Errorf("duration: %w", err)
	case seconds < createMinUnitless && (bare || strings.Count(args.Duration, ":") == 1):
		return d, fmt.Errorf("the duration %.20q would be only %.0f seconds: give its unit, as in 45min, 6h30min or 90s", args.Duration, seconds)
	case seconds < 1 || seconds > createMaxSeconds:
		return d, errors.New("the duration must be from 1 second to 30 days")
	}
	d.Seconds = int(math.Round(seconds))
	if distance := strings.TrimSpace(args.Distance); distance != "" && distance != "0" {
		metres, err := units.ParseLength(distance)
		if err != nil {
			return d, err
		}
		if metres/seconds > createMaxSpeed {
			return d, fmt.Errorf("%.20q in %s is over 200 km/h: check the distance and the duration", distance, units.Clock(seconds))
		}
		d.Distance = activity.Some(metres)
	}
	return d, nil
}

// dayAndClock splits a start into its day, time of day and am or pm. A zone after
// them is dropped: Strava itself writes local times with a Z.
var dayAndClock = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(.+?)(?:[\s,]+(?:AT\s+)?|T)(\d\d?(?::\d\d){0,2})(?:\.0+)?\s*([AP]M)?(?:Z|[+-]\d\d:\d\d)?$`)
})

// createStart reads a day and a time of day as a wall clock, given the wall clock now.
func createStart(text string, now time.Time) (time.Time, error) {
	parts := dayAndClock().FindStringSubmatch(strings.ToUpper(strings.TrimSpace(text)))
	for _, layout := range []string{"15:04", "15:04:05", "3:04PM", "3PM"} {
		if parts == nil {
			break
		}
		clock, err := time.Parse(layout, parts[2]+parts[3])
		if err != nil {
			continue
		}
		day, err := calendar.Parse(parts[1], now, now)
		if err != nil {
			return time.Time{}, err
		}
		if day.End.Sub(day.Start) != 24*time.Hour {
			break
		}
		start := day.Start.Add(clock.Sub(calendar.Day(clock)))
		if start.Year() < 1971 || start.After(now.Add(24*time.Hour)) { // the athlete may be in another zone
			return start, fmt.Errorf("the start %s is in the future or before 1971; today is %s", format.DateTime(start), format.Date(now))
		}
		return start, nil
	}
	return time.Time{}, fmt.Errorf("cannot read %.40q as a start: give the day and the local time, as in %s 18:30 or yesterday 7am", text, now.Format(time.DateOnly))
}
