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
	// A cursor carries only texts.
	radius := strconv.FormatFloat(args.RadiusKm, 'g', 4, 64)
	climbs := render.TextIf(args.Climbs, "1")
	cursor, err := toolkit.ReadCursor("list_segments", args.Cursor,
		&args.Near, &radius, &args.Sport, &climbs, &args.Search)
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
	segments := slices.DeleteFunc(slices.Clone(list.Items), func(s activity.Segment) bool { return !args.wants(s) })
	title := format.Dots(
		"🚩 "+format.Plural(len(segments), one, many),
		cmp.Or(where, format.Labelled("sport", render.QuotedIfAny(args.Sport))),
		render.TextIf(args.Climbs, "categorised climbs only"),
		render.SearchLabel(args.Search))
	head := format.Lines(title, render.IncompleteNote(list.Incomplete))
	if len(segments) == 0 {
		return toolkit.Reply{Text: format.Lines(head, "For those that you passed: "+latestSegments)}, nil
	}
	table := listing.Segments(segments, render.Style{Style: c.style(ctx, "")})
	table.From = toolkit.ResumeAt(cursor, segments, func(s activity.Segment) string { return s.ID })
	carried := []string{args.Near, radius, args.Sport, climbs, args.Search}
	table.Next = func(offset int) string {
		return toolkit.Cursor{Offset: offset, LastID: segments[offset-1].ID, Args: carried}.Next("list_segments")
	}
	return toolkit.Reply{Text: render.FitParts(c.Budget, []string{head}, []render.Part{table}, nil)}, nil
}

// latestSegments is the call for the segments of the latest activity.
var latestSegments = format.Call("get_activity", "id", activity.Latest, "include", []string{"segments"})

// wants reports whether a segment is of the sport, the kind and the words that were asked for.
func (args listSegmentsArgs) wants(s activity.Segment) bool {
	if args.Climbs && s.Category.Or(0) < 1 {
		return false
	}
	return s.Sport.Matches(args.Sport) && render.HoldsWords(args.Search, s.Name, s.Place)
}

// exploreSegments returns the segments near a place, and words for where it looked.
func exploreSegments(
	ctx context.Context, c *call, args listSegmentsArgs,
) (list activity.List[activity.Segment], where string, err error) {
	if c.Catalog == nil {
		return list, "", catalogError(errNoCatalog, "")
	}
	example := format.Call("list_segments", "near", "45.09,6.07", "sport", "ride")
	area, sport, err := searchArea(ctx, c, args)
	if err != nil {
		return list, "", toolkit.WithCalls(err, example)
	}
	named := strings.TrimSpace(args.Sport)
	switch {
	case named == "" && sport.Gait() == units.OnFoot, activity.Run.Matches(named) && !activity.Ride.Matches(named):
		sport = activity.Run
	case activity.Ride.Matches(named):
		sport = activity.Ride
	default:
		err = errors.New("segments can be explored only for the sports ride and run")
		return list, "", toolkit.WithCalls(err, example)
	}
	minCategory := 0
	if args.Climbs {
		minCategory = 1
	}
	list, err = c.Catalog.ExploreSegments(ctx, area, sport, minCategory)
	if errors.Is(err, activity.ErrUnavailable) {
		err = toolkit.WithCalls(err, latestSegments)
	}
	where = fmt.Sprintf("for %ss between %s and %s",
		strings.ToLower(string(sport)), listing.Point(&area.SouthWest), listing.Point(&area.NorthEast))
	return list, where, err
}

// searchArea reads near: a point, two corners, or an activity, whose start and sport it takes.
func searchArea(ctx context.Context, c *call, args listSegmentsArgs) (area activity.Area, _ activity.Sport, _ error) {
	km := cmp.Or(args.RadiusKm, nearDefaultKm)
	if km < 0 || km > nearMaxKm {
		return area, "", fmt.Errorf("radius_km must be above 0 and at most %d", nearMaxKm)
	}
	if len(args.Near) > render.MaxSearch {
		return area, "", errNear
	}
	points := readPoints(args.Near)
	switch len(points) {
	case 1:
		return points[0].Around(km * units.Kilometre), "", nil
	case 2:
		a, b := points[0], points[1]
		area.SouthWest = activity.Point{Lat: min(a.Lat, b.Lat), Lng: min(a.Lng, b.Lng)}
		area.NorthEast = activity.Point{Lat: max(a.Lat, b.Lat), Lng: max(a.Lng, b.Lng)}
		return area, "", nil
	}
	var r toolkit.Ref
	if err := r.UnmarshalText([]byte(args.Near)); err != nil {
		return area, "", errNear
	}
	if r.ID != activity.Latest && !strings.ContainsAny(r.ID, "0123456789") { // the name of a place
		return area, "", errNear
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
	round := func(degrees float64) float64 { return math.Round(100*degrees) / 100 }
	start := activity.Point{Lat: round(s.Set.At(streams.LatLng, first)), Lng: round(s.Set.Longitudes()[first])}
	return start.Around(km * units.Kilometre), s.Activity.Sport, nil
}

var errNear = errors.New("the argument near must be a latitude (-90 to 90) and a longitude in degrees, " +
	"or an activity's id. Names are not looked up: give the place's coordinates")

// readPoints reads pairs of a latitude and a longitude. It returns nil if the text holds anything else.
func readPoints(text string) (points []activity.Point) {
	fields := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(", ;()[]", r) })
	if len(fields)%2 != 0 {
		return nil
	}
	for pair := range slices.Chunk(fields, 2) {
		lat, latErr := strconv.ParseFloat(pair[0], 64)
		lng, lngErr := strconv.ParseFloat(pair[1], 64)
		onEarth := math.Abs(lat) <= 90 && math.Abs(lng) <= 180
		if latErr != nil || lngErr != nil || !onEarth {
			return nil
		}
		points = append(points, activity.Point{Lat: lat, Lng: lng})
	}
	return points
}
