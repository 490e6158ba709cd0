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

func listSegmentsTool() definition {
	return define(spec{
		name:        "list_segments",
		description: "Starred segments with PRs, or explore popular segments and climbs near a place.",
		effect:      reads,
		example:     format.Call("list_segments"),
	}, listSegments)
}

func listSegments(ctx context.Context, c *call, args listSegmentsArgs) (reply, error) {
	radius, climbs := strconv.FormatFloat(args.RadiusKm, 'g', 4, 64), textIf(args.Climbs, "1")
	cursor, err := readListCursor("list_segments", args.Cursor, &args.Near, &radius, &args.Sport, &climbs, &args.Search)
	if err = cmp.Or(err, checkSearch(args.Search+args.Sport)); err != nil {
		return reply{}, err
	}
	args.RadiusKm, _ = strconv.ParseFloat(radius, 64) // written just above, or by an earlier call
	args.Climbs = climbs != ""

	var list activity.List[activity.Segment]
	one, many, where := "starred segment", "starred segments", ""
	if args.Near = strings.TrimSpace(args.Near); args.Near == "" {
		list, err = allFromCatalog(ctx, c, Catalog.StarredSegments)
		err = catalogError(err, "list_activities")
	} else {
		one, many = "popular segment", "popular segments"
		list, where, err = exploreSegments(ctx, c, args)
	}
	if err != nil {
		return reply{}, err
	}
	segments := slices.DeleteFunc(slices.Clone(list.Items), func(s activity.Segment) bool {
		return !s.Sport.Matches(args.Sport) || args.Climbs && s.Category.Or(0) < 1 || !holdsWords(args.Search, s.Name, s.Place)
	})
	head := format.Lines(
		format.Dots("🚩 "+format.Plural(len(segments), one, many), where, textIf(where == "", format.Labelled("sport", quotedIfAny(args.Sport))),
			textIf(args.Climbs, "categorised climbs only"), searchLabel(args.Search)),
		incompleteNote(list.Incomplete))
	if len(segments) == 0 {
		return reply{text: format.Lines(head, "For those that you passed: "+format.Call("get_activity", "id", activity.Latest, "include", []string{"segments"}))}, nil
	}
	table := segmentTable(segments, figureStyle{c.style(ctx, "")})
	table.from = resumeAt(cursor, segments, func(s activity.Segment) string { return s.ID })
	table.next = func(offset int) string {
		return listCursor{offset, segments[offset-1].ID, []string{args.Near, radius, args.Sport, climbs, args.Search}}.next("list_segments")
	}
	return reply{text: fitParts(c.Budget, []string{head}, []listPart{table}, nil)}, nil
}

// exploreSegments returns the segments near a place, and words for where it looked.
func exploreSegments(ctx context.Context, c *call, args listSegmentsArgs) (list activity.List[activity.Segment], where string, err error) {
	if c.Catalog == nil {
		return list, "", catalogError(errNoCatalog, "")
	}
	example := format.Call("list_segments", "near", "45.09,6.07", "sport", "ride")
	area, sport, err := searchArea(ctx, c, args)
	if err != nil {
		return list, "", withCalls(err, example)
	}
	switch named := strings.TrimSpace(args.Sport); {
	case named == "" && sport.Gait() == units.OnFoot, activity.Run.Matches(named) && !activity.Ride.Matches(named):
		sport = activity.Run
	case activity.Ride.Matches(named):
		sport = activity.Ride
	default:
		return list, "", withCalls(errors.New("segments can be explored only for the sports ride and run"), example)
	}
	minCategory := 0
	if args.Climbs {
		minCategory = 1
	}
	if list, err = c.Catalog.ExploreSegments(ctx, area, sport, minCategory); errors.Is(err, activity.ErrUnavailable) {
		err = withCalls(err, format.Call("get_activity", "id", activity.Latest, "include", []string{"segments"}))
	}
	return list, fmt.Sprintf("for %ss between %s and %s", strings.ToLower(string(sport)), pointLabel(&area.SouthWest), pointLabel(&area.NorthEast)), err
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
	var r ref
	switch valid := len(args.Near) <= listMaxSearch && !slices.ContainsFunc(n, math.IsNaN); {
	case valid && len(n) == 2:
		return activity.Point{Lat: n[0], Lng: n[1]}.Around(km * units.Kilometre), "", nil
	case valid && len(n) == 4:
		area.SouthWest, area.NorthEast = activity.Point{Lat: min(n[0], n[2]), Lng: min(n[1], n[3])}, activity.Point{Lat: max(n[0], n[2]), Lng: max(n[1], n[3])}
		return area, "", nil
	case len(args.Near) > listMaxSearch, r.UnmarshalText([]byte(args.Near)) != nil, r.id != activity.Latest && !strings.ContainsAny(r.id, "0123456789"):
		return area, "", errors.New("the argument near must be a latitude (-90 to 90) and a longitude in degrees, or an activity's id. Names are not looked up: give the place's coordinates")
	}
	s, err := c.open(ctx, activity.KindActivity, r, rangeArgs{})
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

func pointLabel(p *activity.Point) string {
	if p == nil {
		return ""
	}
	return units.Fixed(p.Lat, 4) + "," + units.Fixed(p.Lng, 4)
}

// climbCategory returns a climb's category as riders know it, from 4 up to HC.
func climbCategory(s *activity.Segment) string {
	return map[float64]string{1: "4", 2: "3", 3: "2", 4: "1", 5: "HC"}[s.Category.Or(0)]
}

func segmentTags(s *activity.Segment) string {
	return format.Commas(textIf(s.Sport != "", s.Sport.Label()), textIf(s.Starred, "starred"), textIf(s.Private, "private"), textIf(s.Hazardous, "hazardous"))
}

func segmentTable(segments []activity.Segment, style figureStyle) listPart {
	style = style.of("")
	return listPart{
		n: len(segments), limit: catalogRows,
		header: []string{"id", "name", "kind", style.Unit(units.Distance), "grade %", "max grade %", style.column("low to high", units.Elevation), "climb category", "your PR", "set on", "place"},
		row: func(i int) []string {
			s := &segments[i]
			return []string{
				s.ID, quotedIfAny(s.Name), segmentTags(s), style.cell(units.Distance, s.Distance), style.cell(units.Grade, s.Grade), style.cell(units.Grade, s.MaxGrade),
				style.cell(units.Elevation, s.Rise), climbCategory(s), style.cell(units.Time, s.Best.ElapsedTime) + textIf(s.Best.OverallRank.Or(0) == 1, " (course record)"),
				format.Date(s.Best.Start), quotedIfAny(s.Place),
			}
		},
	}
}
