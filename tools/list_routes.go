package tools

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/units"
)

type listRoutesArgs struct {
	Search string `json:"search"`
	Cursor string `json:"cursor"`
}

func listRoutesTool() definition {
	return define(spec{
		name:        "list_routes",
		description: "The athlete's saved routes and planned courses.",
		effect:      reads,
		example:     format.Call("list_routes"),
	}, listRoutes)
}

func listRoutes(ctx context.Context, c *call, args listRoutesArgs) (reply, error) {
	cursor, err := readListCursor("list_routes", args.Cursor, &args.Search)
	if err = cmp.Or(err, checkSearch(args.Search)); err != nil {
		return reply{}, err
	}
	list, err := allFromCatalog(ctx, c, Catalog.Routes)
	if err != nil {
		return reply{}, catalogError(err, "list_activities")
	}
	routes := slices.DeleteFunc(slices.Clone(list.Items), func(r activity.Route) bool { return !holdsWords(args.Search, r.Name, r.Description) })
	head := format.Lines(format.Dots("🗺️ "+format.Plural(len(routes), "route", "routes"), searchLabel(args.Search)), incompleteNote(list.Incomplete))
	if len(routes) == 0 {
		return reply{text: format.Lines(head, textIf(args.Search != "", "Try: "+format.Call("list_routes")))}, nil
	}
	style, zone := figureStyle{c.style(ctx, "")}, c.location(ctx)
	table := listPart{
		n: len(routes), from: resumeAt(cursor, routes, func(r activity.Route) string { return r.ID }), limit: catalogRows,
		header: []string{"id", "name", "kind", style.Unit(units.Distance), style.column("climb", units.Elevation), "estimated time", "created"},
		row: func(i int) []string {
			r := &routes[i]
			return []string{
				r.ID, quotedIfAny(r.Name), routeTags(r), style.cell(units.Distance, r.Distance), style.cell(units.Elevation, r.ElevationGain),
				style.cell(units.Time, r.EstimatedTime), format.Date(r.Created.In(zone)),
			}
		},
		next: func(offset int) string {
			return listCursor{offset, routes[offset-1].ID, []string{args.Search}}.next("list_routes")
		},
	}
	return reply{text: fitParts(c.Budget, []string{head}, []listPart{table}, nil)}, nil
}

func routeTags(r *activity.Route) string {
	return format.Commas(textIf(r.Sport != "", r.Sport.Label()), r.Terrain, textIf(r.Starred, "starred"), textIf(r.Private, "private"))
}
