package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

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

func routeHeading(r *activity.Route) string {
	return format.Dots(strings.TrimSpace("🗺️ Route "+quotedIfAny(r.Name)), routeTags(r), "id "+r.ID)
}

type getRouteArgs struct {
	ID     ref    `json:"id"`
	Cursor string `json:"cursor"`
}

func getRouteTool() definition {
	return define(spec{
		name:        "get_route",
		description: "A route's distance, climbing, waypoints and segments.",
		effect:      reads,
		example:     format.Call("list_routes"),
	}, getRoute)
}

func fetchRoute(ctx context.Context, c *call, r ref) (*activity.Route, error) {
	id, err := catalogID(r, activity.KindRoute)
	if err != nil {
		return nil, err
	}
	route, err := fromCatalog(ctx, c, Catalog.Route, id)
	return route, catalogError(err, "list_routes")
}

func getRoute(ctx context.Context, c *call, args getRouteArgs) (reply, error) {
	var resumed string
	cursor, err := readListCursor("get_route", args.Cursor, &args.ID.id, &resumed)
	if err != nil {
		return reply{}, err
	}
	r, err := fetchRoute(ctx, c, args.ID)
	if err != nil {
		return reply{}, err
	}
	style, zone := figureStyle{c.style(ctx, r.Sport)}, c.location(ctx)
	created, updated := format.Date(r.Created.In(zone)), format.Date(r.Updated.In(zone))
	summary := format.Lines(routeHeading(r),
		format.Labelled("📏", format.Dots(style.fact("", units.Distance, r.Distance), style.fact("climb", units.Elevation, r.ElevationGain), style.fact("estimated moving time", units.Time, r.EstimatedTime))),
		format.Labelled("✏️", format.Dots(format.Labelled("by", quotedIfAny(r.Author)), format.Labelled("created", created), textIf(updated != created, format.Labelled("updated", updated)))),
		labelledBlock("📝 Description:", r.Description, c.Budget/8), format.Labelled("View on Strava:", r.URL))
	further := format.Lines("Profile: "+format.Call("get_streams", "id", r.ID, "kind", "route", "mode", "features"), "For a watch: "+format.Call("export", "id", r.ID, "kind", "route"))

	segments := segmentTable(r.Segments, style)
	segments.name, segments.title = "segments", "🚩 Segments"
	waypoints := listPart{name: "waypoints", title: "📍 Waypoints", n: len(r.Waypoints), row: func(i int) []string {
		w := r.Waypoints[i]
		return []string{format.Dots(style.fact("At", units.Distance, w.Distance), format.Name(w.Name), quotedIfAny(w.Description))}
	}}
	parts := slices.DeleteFunc([]listPart{waypoints, segments}, func(p listPart) bool { return p.n == 0 || resumed != "" && p.name != resumed })
	from := func(name string, offset int) string {
		return listCursor{offset: offset, args: []string{r.ID, name}}.next("get_route")
	}
	for i, p := range parts {
		parts[i].from, parts[i].next = cursor.offset, func(offset int) string { return from(p.name, offset) }
	}
	heads := []string{format.Lines(summary, further), summary}
	if resumed != "" {
		heads = []string{routeHeading(r)}
	}
	return reply{text: fitParts(c.Budget, heads, parts, func(names []string) string {
		for i, name := range names {
			names[i] = name + ": " + from(name, 0)
		}
		return format.Lines(names...)
	})}, nil
}

// catalogID returns the id of a segment or a route.
func catalogID(r ref, kind activity.Kind) (string, error) {
	id, err := r.as(kind)
	switch {
	case err != nil:
		return "", withCalls(err, openCall(r))
	case id == "" || id == activity.Latest:
		return "", withCalls(fmt.Errorf("give the id of a %s, or its address on strava.com", kind), format.Call("list_"+string(kind)+"s"))
	}
	return id, nil
}

// catalogError adds the next call to an error of the catalog, which may be nil.
// list is the tool that finds the things that were asked about.
func catalogError(err error, list string) error {
	switch {
	case errors.Is(err, activity.ErrUnavailable):
		return withCalls(err, format.Call("list_activities"))
	case errors.Is(err, activity.ErrNotFound):
		return withCalls(err, format.Call(list))
	}
	return err
}
