package listing

import (
	"slices"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/units"
)

// RouteHeading returns the line that says which route a reply is about.
func RouteHeading(r *activity.Route) string {
	return format.Dots(strings.TrimSpace("🗺️ Route "+render.QuotedIfAny(r.Name)), routeTags(r), "id "+r.ID)
}

func routeTags(r *activity.Route) string {
	return format.Commas(render.TextIf(r.Sport != "", r.Sport.Label()), r.Terrain,
		render.TextIf(r.Starred, "starred"), render.TextIf(r.Private, "private"))
}

func routeFacts(r *activity.Route, style render.Style, zone *time.Location, quoteTokens int) string {
	created, updated := format.Date(r.Created.In(zone)), format.Date(r.Updated.In(zone))
	return format.Lines(
		format.Labelled("📏", format.Dots(
			style.Fact("", units.Distance, r.Distance),
			style.Fact("climb", units.Elevation, r.ElevationGain),
			style.Fact("estimated moving time", units.Time, r.EstimatedTime))),
		format.Labelled("✏️", format.Dots(
			format.Labelled("by", render.QuotedIfAny(r.Author)),
			format.Labelled("created", created),
			render.TextIf(updated != created, format.Labelled("updated", updated)))),
		render.LabelledBlock("📝 Description:", r.Description, quoteTokens),
		format.Labelled("View on Strava:", r.URL))
}

// Route returns a route with its waypoints and segments or, if one of those is resumed, its rows from an offset on.
func Route(r *activity.Route, style render.Style, zone *time.Location, resumed string, offset, maxTokens int) string {
	facts := format.Lines(RouteHeading(r), routeFacts(r, style, zone, maxTokens/8))
	further := format.Lines(
		"Profile: "+toolkit.FeaturesCall(activity.KindRoute, r.ID),
		"For a watch: "+format.Call("export", "id", r.ID, "kind", "route"))

	segments := Segments(r.Segments, style)
	segments.Name, segments.Title = "segments", "🚩 Segments"
	waypoints := render.Part{Name: "waypoints", Title: "📍 Waypoints", N: len(r.Waypoints), Row: func(i int) []string {
		w := r.Waypoints[i]
		at := style.Fact("At", units.Distance, w.Distance)
		return []string{format.Dots(at, format.Name(w.Name), render.QuotedIfAny(w.Description))}
	}}
	parts := slices.DeleteFunc([]render.Part{waypoints, segments}, func(p render.Part) bool {
		return p.N == 0 || resumed != "" && p.Name != resumed
	})
	from := func(name string, offset int) string {
		return toolkit.Cursor{Offset: offset, Args: []string{r.ID, name}}.Next("get_route")
	}
	for i, p := range parts {
		parts[i].From = offset
		parts[i].Next = func(offset int) string { return from(p.Name, offset) }
	}
	heads := []string{format.Lines(facts, further), facts}
	if resumed != "" {
		heads = []string{RouteHeading(r)}
	}
	return render.FitParts(maxTokens, heads, parts, func(names []string) string {
		for i, name := range names {
			names[i] = name + ": " + from(name, 0)
		}
		return format.Lines(names...)
	})
}

// Routes returns a table of routes.
func Routes(routes []activity.Route, style render.Style, zone *time.Location) render.Part {
	return render.Part{
		N: len(routes), Limit: render.CatalogRows,
		Header: []string{
			"id", "name", "kind", style.Unit(units.Distance), style.Column("climb", units.Elevation),
			"estimated time", "created",
		},
		Row: func(i int) []string {
			r := &routes[i]
			return []string{
				r.ID, render.QuotedIfAny(r.Name), routeTags(r),
				style.Cell(units.Distance, r.Distance), style.Cell(units.Elevation, r.ElevationGain),
				style.Cell(units.Time, r.EstimatedTime), format.Date(r.Created.In(zone)),
			}
		},
	}
}
