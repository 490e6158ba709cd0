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

type getActivityArgs struct {
	ID      toolkit.Ref `json:"id" help:"Id, URL, latest or a date"`
	Include []string    `json:"include" enum:"laps,splits,best_efforts,segments,zones,comments,kudos,photos,lengths,legs"`
	Cursor  string      `json:"cursor"`
}

func getActivityTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name: "get_activity",
		Description: "One workout's details: distance, time, pace, heart rate, power, calories, gear, " +
			"description, laps, PRs.",
		Effect:  toolkit.Reads,
		Example: format.Call("get_activity", "id", activity.Latest, "include", []string{"laps"}),
	}, getActivity)
}

func getActivity(ctx context.Context, c *call, args getActivityArgs) (toolkit.Reply, error) {
	var resumed string
	cursor, err := toolkit.ReadCursor("get_activity", args.Cursor, &args.ID.ID, &resumed)
	if err != nil {
		return toolkit.Reply{}, err
	}
	id, err := args.ID.As(activity.KindActivity)
	if err != nil {
		return toolkit.Reply{}, toolkit.WithCalls(err, toolkit.OpenCall(args.ID))
	}
	a, err := c.Source.Activity(ctx, cmp.Or(id, activity.Latest))
	if err != nil {
		return toolkit.Reply{}, err
	}
	var feats string
	if resumed == "" && (len(args.Include) == 0 || slices.Contains(args.Include, "best_efforts")) {
		feats = c.feats(ctx, a)
	}
	v := listing.NewActivity(a, c.style(ctx, a.Sport), c.Budget)
	if resumed != "" {
		return toolkit.Reply{Text: v.Rest(c.activityPart(ctx, v, a.ID, resumed), cursor.Offset)}, nil
	}
	if len(args.Include) == 0 {
		return toolkit.Reply{Text: format.Sections(v.Overview(), feats)}, nil
	}
	var parts []render.Part
	for _, name := range toolkit.WithoutRepeats(args.Include) {
		parts = append(parts, c.activityPart(ctx, v, a.ID, name))
	}
	return toolkit.Reply{Text: format.Sections(v.With(parts), feats)}, nil
}

// activityPart returns what one value of include asks for. One that cannot be had
// says why, and does not fail the others.
func (c *call) activityPart(ctx context.Context, v listing.Activity, id, name string) (p render.Part) {
	switch name {
	case "laps":
		p = v.Laps()
	case "splits":
		p = v.Splits(func() (*activity.Recording, error) { return c.Source.Recording(ctx, activity.KindActivity, id) })
	case "lengths":
		p = v.Lengths()
	case "legs":
		p = v.Legs()
	case "best_efforts":
		p = v.BestEfforts()
	case "segments":
		p = v.SegmentEfforts()
	case "zones":
		p = v.Zones(fromCatalog(ctx, c, Catalog.ZoneTimes, id))
	case "comments":
		p = v.Comments(fromCatalog(ctx, c, Catalog.Comments, id))
	case "kudos":
		p = v.Kudos(fromCatalog(ctx, c, Catalog.Kudos, id))
	case "photos":
		p = v.Photos(fromCatalog(ctx, c, Catalog.Photos, id))
	}
	return v.Named(name, p)
}
