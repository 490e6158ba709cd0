package tools

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/render/listing"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
)

const (
	listDefaultRows = 20
	listMaxRows     = 5000
	listShift       = 10 // uploads between two pages that a cursor allows for
)

type listActivitiesArgs struct {
	logbook.PeriodArgs
	Search string `json:"search" help:"Words in the name"`
	Sort   string `json:"sort" enum:"newest,oldest,distance,time,elevation,speed,effort"`
	Limit  int    `json:"limit"`
	Cursor string `json:"cursor"`
}

func listActivitiesTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name: "list_activities",
		Description: "Find recent or past workouts: runs, rides, swims. With after or sort, totals cover every match " +
			"(mileage this month; longest ride ever: sort=distance). " +
			"For one period, as last week or 2025, give it as both after and before.",
		Effect:  toolkit.Reads,
		Example: format.Call("list_activities", "after", "30d", "sport", "run"),
	}, listActivities)
}

// resume checks the arguments, after taking them from the cursor if there is one.
func (args *listActivitiesArgs) resume() (toolkit.Cursor, error) {
	var limit string
	cursor, err := toolkit.ReadCursor("list_activities", args.Cursor,
		&args.After, &args.Before, &args.Sport, &args.Search, &args.Sort, &limit)
	earlier, _ := strconv.Atoi(limit) // 0 without a cursor
	args.Limit = min(cmp.Or(args.Limit, earlier, listDefaultRows), listMaxRows)
	args.Search = strings.TrimSpace(args.Search)
	if args.Limit < 0 {
		err = errors.New("the argument limit must be 1 or more")
	}
	return cursor, cmp.Or(err, render.CheckSearch(args.Search))
}

func listActivities(ctx context.Context, c *call, args listActivitiesArgs) (toolkit.Reply, error) {
	cursor, err := args.resume()
	var p logbook.Period
	if err == nil {
		p, err = c.period(ctx, args.PeriodArgs)
	}
	if err != nil {
		return toolkit.Reply{}, toolkit.WithCalls(err, format.Call("list_activities", "after", "30d"))
	}
	// Without a first day or a ranking, only the newest are read: a whole history
	// takes a good part of Strava's rate limit.
	order := listing.OrderNamed(args.Sort)
	filter := activity.Filter{Search: args.Search}
	if strings.TrimSpace(args.After) == "" && order.Key == nil {
		filter.Limit = cursor.Offset + args.Limit + min(cursor.Offset, listShift)
	}
	list, err := p.List(ctx, c.Source, filter)
	if err != nil {
		return toolkit.Reply{}, err
	}
	found := list.Activities
	style := render.Style{Style: c.style(ctx, "")}
	count := "Activities"
	if !list.More {
		count = render.TextIf(list.Incomplete != "", "At least ") + format.Plural(len(found), "activity", "activities")
	}
	head := format.Lines(
		format.Dots("📋 "+count, render.Period(p), render.SearchLabel(args.Search)),
		render.Notes(p, list, c.Budget/5))
	if len(found) == 0 {
		nearest := render.TextIf(args.Search == "", listing.Nearest(c.book(ctx).Nearest(p), style))
		return toolkit.Reply{Text: format.Lines(head, nearest, noActivitiesFound(ctx, c, p, args))}, nil
	}

	table := listing.Activities(found, style)
	lacksEffort := func(a *activity.Activity) bool { return !a.RelativeEffort.Known() }
	if args.Sort == "effort" && slices.ContainsFunc(found, lacksEffort) {
		reading, err := c.book(ctx).WithDigests(list)
		if err != nil {
			return toolkit.Reply{}, err
		}
		order = listing.ByLoad(c.book(ctx), reading.Entries)
		table = listing.WithLoad(table, found, order)
	}
	table.Title, table.Limit, table.Open = order.Title, args.Limit, list.More
	if unranked := order.Apply(found); unranked > 0 {
		table.Note = format.Plural(unranked, "activity lacks", "activities lack") +
			" that figure, or one that counts for records, and cannot be ranked."
	}
	table.From = toolkit.ResumeAt(cursor, found, func(a *activity.Activity) string { return a.ID })
	same := p.Args()
	same.After = cmp.Or(same.After, render.TextIf(filter.Limit == 0, "all"))
	carried := []string{same.After, same.Before, same.Sport, args.Search, args.Sort, strconv.Itoa(args.Limit)}
	table.Next = func(offset int) string {
		return toolkit.Cursor{Offset: offset, LastID: found[max(offset, 1)-1].ID, Args: carried}.Next("list_activities")
	}
	var totals string
	switch {
	case args.Cursor != "":
	case list.More:
		totals = "For totals, give after: a date, or all."
	case len(found) > 1:
		totals = listing.Totals(found, style, c.Budget/4)
	}
	heads := []string{format.Lines(head, totals, listing.Devices(found)), format.Lines(head, totals), head}
	return toolkit.Reply{Text: render.FitParts(c.Budget, heads, []render.Part{table}, nil)}, nil
}

// noActivitiesFound says what there is instead, and how to see it.
func noActivitiesFound(ctx context.Context, c *call, p logbook.Period, args listActivitiesArgs) string {
	if p.Sport == "" && args.Search == "" {
		return render.TextIf(!p.After.IsZero() || !p.Before.IsZero(), "For the newest: "+format.Call("list_activities"))
	}
	p.Sport = ""
	wider := "Try: " + format.Call("list_activities", "after", p.Args().After, "before", p.Args().Before)
	if p.After.IsZero() || args.Search != "" { // a second search would take as many requests again
		return wider
	}
	list, _ := p.List(ctx, c.Source, activity.Filter{}) // after an error there is just no hint
	var sports []string
	for _, t := range activity.SumBy(list.Activities, func(s activity.Sport) activity.Sport { return s }) {
		sports = append(sports, t.Sport.Label())
	}
	return format.Lines(format.Labelled("Sports on these days:", format.Shorten(format.Commas(sports...), 150)), wider)
}
