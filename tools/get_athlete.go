package tools

import (
	"context"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/render/listing"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
)

type getAthleteArgs struct {
	Include []string `json:"include" enum:"stats,zones,gear,clubs,thresholds"`
	Cursor  string   `json:"cursor"`
}

func getAthleteTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name: "get_athlete",
		Description: "The athlete's profile, FTP, weight and other thresholds by date, year and all-time totals, " +
			"training zones, shoe and bike mileage, clubs.",
		Effect:  toolkit.Reads,
		Example: format.Call("get_athlete", "include", []string{"stats", "gear"}),
	}, getAthlete)
}

func getAthlete(ctx context.Context, c *call, args getAthleteArgs) (toolkit.Reply, error) {
	var resumed string
	cursor, err := toolkit.ReadCursor("get_athlete", args.Cursor, &resumed)
	if err != nil {
		return toolkit.Reply{}, err
	}
	a, err := c.Source.Athlete(ctx)
	if err != nil {
		return toolkit.Reply{}, err
	}
	ever, err := c.period(ctx, logbook.PeriodArgs{})
	if err != nil {
		return toolkit.Reply{}, err
	}
	newest, _ := c.Source.List(ctx, activity.Filter{Limit: 1}) // without it, the data is taken to reach today
	v := listing.Athlete{
		Own:    a,
		Style:  render.Style{Style: c.style(ctx, "")},
		Book:   c.book(ctx),
		Day:    c.book(ctx).Present(ever, newest.KnownUntil),
		Ever:   ever,
		Budget: c.Budget,
	}
	names := toolkit.WithoutRepeats(args.Include)
	if resumed != "" {
		names = []string{resumed}
	}
	asked := len(names) > 0
	if !asked {
		names = []string{"stats", "zones", "thresholds"}
	}
	var parts []render.Part
	for _, name := range names {
		p := c.athletePart(ctx, v, name)
		p.Name, p.From = name, cursor.Offset
		p.Next = func(offset int) string {
			return toolkit.Cursor{Offset: offset, Args: []string{name}}.Next("get_athlete")
		}
		if !asked && name == "thresholds" {
			p.Limit = timelinePreview
		}
		parts = append(parts, p)
	}
	return toolkit.Reply{Text: v.Text(parts, asked, resumed != "")}, nil
}

// timelinePreview is how many steps of the thresholds are shown unless they are asked for.
const timelinePreview = 8

// athletePart returns what one value of include asks for.
func (c *call) athletePart(ctx context.Context, v listing.Athlete, name string) render.Part {
	switch name {
	case "stats":
		return v.Stats(allFromCatalog(ctx, c, Catalog.Stats))
	case "zones":
		return v.Zones(c.Source.Zones(ctx))
	case "gear":
		return v.Gear(func(id string) (activity.Gear, error) { return fromCatalog(ctx, c, Catalog.Gear, id) })
	case "thresholds":
		var from time.Time
		if v.Own.URL != "" { // listing all of a history on Strava takes much of the rate limit
			from = v.Day.AddDate(-1, 0, 0)
		}
		steps, err := v.Book.Timeline(from, v.Day)
		return v.Timeline(steps, from, err)
	}
	return v.Clubs(allFromCatalog(ctx, c, Catalog.Clubs))
}
