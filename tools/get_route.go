package tools

import (
	"context"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/units"
)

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
