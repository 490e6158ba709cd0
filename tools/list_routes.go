package tools

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/render/listing"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
)

type listRoutesArgs struct {
	Search string `json:"search"`
	Cursor string `json:"cursor"`
}

func listRoutesTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name:        "list_routes",
		Description: "The athlete's saved routes and planned courses.",
		Effect:      toolkit.Reads,
		Example:     format.Call("list_routes"),
	}, listRoutes)
}

func listRoutes(ctx context.Context, c *call, args listRoutesArgs) (toolkit.Reply, error) {
	cursor, err := toolkit.ReadCursor("list_routes", args.Cursor, &args.Search)
	if err = cmp.Or(err, render.CheckSearch(args.Search)); err != nil {
		return toolkit.Reply{}, err
	}
	list, err := allFromCatalog(ctx, c, Catalog.Routes)
	if err != nil {
		return toolkit.Reply{}, catalogError(err, "list_activities")
	}
	routes := slices.DeleteFunc(slices.Clone(list.Items), func(r activity.Route) bool {
		return !render.HoldsWords(args.Search, r.Name, r.Description)
	})
	title := format.Dots("🗺️ "+format.Plural(len(routes), "route", "routes"), render.SearchLabel(args.Search))
	head := format.Lines(title, render.IncompleteNote(list.Incomplete))
	if len(routes) == 0 {
		wider := render.TextIf(args.Search != "", "Try: "+format.Call("list_routes"))
		return toolkit.Reply{Text: format.Lines(head, wider)}, nil
	}
	table := listing.Routes(routes, render.Style{Style: c.style(ctx, "")}, c.location(ctx))
	table.From = toolkit.ResumeAt(cursor, routes, func(r activity.Route) string { return r.ID })
	table.Next = func(offset int) string {
		next := toolkit.Cursor{Offset: offset, LastID: routes[offset-1].ID, Args: []string{args.Search}}
		return next.Next("list_routes")
	}
	return toolkit.Reply{Text: render.FitParts(c.Budget, []string{head}, []render.Part{table}, nil)}, nil
}
