package tools

import (
	"context"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/render/listing"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
)

type getRouteArgs struct {
	ID     toolkit.Ref `json:"id"`
	Cursor string      `json:"cursor"`
}

func getRouteTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name:        "get_route",
		Description: "A route's distance, climbing, waypoints and segments.",
		Effect:      toolkit.Reads,
		OtherID:     true,
		Example:     format.Call("list_routes"),
	}, getRoute)
}

func fetchRoute(ctx context.Context, c *call, r toolkit.Ref) (*activity.Route, error) {
	id, err := catalogID(r, activity.KindRoute)
	if err != nil {
		return nil, err
	}
	route, err := fromCatalog(ctx, c, Catalog.Route, id)
	return route, catalogError(err, "list_routes")
}

func getRoute(ctx context.Context, c *call, args getRouteArgs) (toolkit.Reply, error) {
	var resumed string
	cursor, err := toolkit.ReadCursor("get_route", args.Cursor, &args.ID.ID, &resumed)
	if err != nil {
		return toolkit.Reply{}, err
	}
	r, err := fetchRoute(ctx, c, args.ID)
	if err != nil {
		return toolkit.Reply{}, err
	}
	style := render.Style{Style: c.style(ctx, r.Sport)}
	text := listing.Route(r, style, c.location(ctx), resumed, cursor.Offset, c.Budget)
	return toolkit.Reply{Text: text}, nil
}
