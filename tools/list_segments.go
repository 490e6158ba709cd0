package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/render/listing"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

const (
	nearDefaultKm = 5
	nearMaxKm     = 200
)

type listSegmentsArgs struct {
	Near     string  `json:"near" help:"lat,lng or an activity id"`
	RadiusKm float64 `json:"radius_km"`
	Sport    string  `json:"sport"`
	Climbs   bool    `json:"climbs"`
	Search   string  `json:"search"`
	Cursor   string  `json:"cursor"`
}

func listSegmentsTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name:        "list_segments",
		Description: "Starred segments with PRs, or explore popular segments and climbs near a place.",
		Effect:      toolkit.Reads,
		Example:     format.Call("list_segments"),
	}, listSegments)
}

func listSegments(ctx context.Context, c *call, args listSegmentsArgs) (toolkit.Reply, error) {
	radius, climbs := strconv.FormatFloat(args.RadiusKm, 'g', 4, 64), render.TextIf(args.Climbs, "1")
	cursor, err := toolkit.ReadCursor("list_segments", args.Cursor, &args.Near, &radius, &args.Sport, &climbs, &args.Search)
	if err = cmp.Or(err, render.CheckSearch(args.Search+args.Sport)); err != nil {
		return toolkit.Reply{}, err
	}
	args.RadiusKm, _ = strconv.ParseFloat(radius, 64) // written just above, or by an earlier call
	args.Climbs = climbs != ""

	var list activity.List[activity.Segment]
	one, many, where := "starred segment", "starred segments", ""
	args.Near = strings.TrimSpace(args.Near)
	if args.Near == "" {
		list, err = allFromCatalog(ctx, c, Catalog.StarredSegments)
		err = catalogError(err, "list_activities")
	} else {
		one, many = "popular segment", "popular segments"
		list, where, err = exploreSegments(ctx, c, args)
	}
	if err != nil {
		return toolkit.Reply{}, err
	}
	segments := slices.DeleteFunc(slices.Clone(list.Items), func(s activity.Segment) bool {
		return !s.Sport.Matches(args.Sport) || args.Climbs && s.Category.Or(0) < 1 || !render.HoldsWords(args.Search, s.Name, s.Place)
	})
	head := format.Lines(
		format.Dots("🚩 "+format.Plural(len(segments), one, many), where, render.TextIf(where == "", format.Labelled("sport", render.QuotedIfAny(args.Sport))),
			render.TextIf(args.Climbs, "categorised climbs only"), render.SearchLabel(args.Search)),
		render.IncompleteNote(list.Incomplete))
	if len(segments) == 0 {
		return toolkit.Reply{Text: format.Lines(head, "For those that you passed: "+format.Call("get_activity", "id", activity.Latest, "include", []string{"segments"}))}, nil
	}
	table := listing.Segments(segments, render.Style{Style: c.style(ctx, "")})
	table.From = toolkit.ResumeAt(cursor, segments, func(s activity.Segment) string { return s.ID })
	table.Next = func(offset int) string {
		return toolkit.Cursor{Offset: offset, LastID: segments[offset-1].ID, Args: []string{args.Near, radius, args.Sport, climbs, args.Search}}.Next("list_segments")
	}
	return toolkit.Reply{Text: render.FitParts(c.Budget, []string{head}, []render.Part{table}, nil)}, nil
}

// exploreSegments returns the segments near a place, and words for where it looked.
func exploreSegments(ctx context.Context, c *call, args listSegmentsArgs) (list activity.List[activity.Segment], where string, err error) {
	if c.Catalog == nil {
		return list, "", catalogError(errNoCatalog, "")
	}
	example := format.Call("list_segments", "near", "45.09,6.07", "sport", "ride")
	area, sport, err := searchArea(ctx, c, args)
	if err != nil {
		return list, "", toolkit.WithCalls(err, example)
	}
	switch named := strings.TrimSpace(args.Sport); {
	case named == "" && sport.Gait() == units.OnFoot, activity.Run.Matches(named) && !activity.Ride.Matches(named):
		sport = activity.Run
	case activity.Ride.Matches(named):
		sport = activity.Ride
	default:
		return list, "", toolkit.WithCalls(errors.New("segments can be explored only for the sports ride and run"), example)
	}
	minCategory := 0
	if args.Climbs {
		minCategory = 1
	}
	list, err = c.Catalog.ExploreSegments(ctx, area, sport, minCategory)
	if errors.Is(err, activity.ErrUnavailable) {
		err = toolkit.WithCalls(err, format.Call("get_activity", "id", activity.Latest, "include", []string{"segments"}))
	}
	return list, fmt.Sprintf("for %ss between %s and %s", strings.ToLower(string(sport)), listing.Point(&area.SouthWest), listing.Point(&area.NorthEast)), err
}

// searchArea reads near: a point, two corners, or an activity, whose start and sport it takes.
func searchArea(ctx context.Context, c *call, args listSegmentsArgs) (area activity.Area, _ activity.Sport, _ error) {
	km := cmp.Or(args.RadiusKm, nearDefaultKm)
	if km < 0 || km > nearMaxKm {
		return area, "", fmt.Errorf("radius_km must be above 0 and at most %d", nearMaxKm)
	}
	var n []float64
	for _, field := range strings.FieldsFunc(args.Near, func(r rune) bool { return strings.ContainsRune(", ;()[]", r) }) {
		v, err := strconv.ParseFloat(field, 64)
		if err != nil || !(math.Abs(v) <= float64(90*(1+len(n)%2))) {
			v = math.NaN()
		}
		n = append(n, v)
	}
	var r toolkit.Ref
	switch valid := len(args.Near) <= render.MaxSearch && !slices.ContainsFunc(n, math.IsNaN); {
	case valid && len(n) == 2:
		return activity.Point{Lat: n[0], Lng: n[1]}.Around(km * units.Kilometre), "", nil
	case valid && len(n) == 4:
		area.SouthWest, area.NorthEast = activity.Point{Lat: min(n[0], n[2]), Lng: min(n[1], n[3])}, activity.Point{Lat: max(n[0], n[2]), Lng: max(n[1], n[3])}
		return area, "", nil
	case len(args.Near) > render.MaxSearch, r.UnmarshalText([]byte(args.Near)) != nil, r.ID != activity.Latest && !strings.ContainsAny(r.ID, "0123456789"):
		return area, "", errors.New("the argument near must be a latitude (-90 to 90) and a longitude in degrees, or an activity's id. Names are not looked up: give the place's coordinates")
	}
	s, err := c.open(ctx, activity.KindActivity, r, toolkit.RangeArgs{})
	if err != nil {
		return area, "", err
	}
	first := slices.IndexFunc(s.Set.Values(streams.LatLng), func(lat float64) bool { return !math.IsNaN(lat) })
	if first < 0 {
		return area, "", fmt.Errorf("activity %s has no GPS positions to search near", s.Activity.ID)
	}
	// A start is often a home, so it is rounded to about a kilometre.
	start := activity.Point{Lat: math.Round(100*s.Set.At(streams.LatLng, first)) / 100, Lng: math.Round(100*s.Set.Longitudes()[first]) / 100}
	return start.Around(km * units.Kilometre), s.Activity.Sport, nil
}
