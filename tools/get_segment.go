package tools

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/units"
)

type getSegmentArgs struct {
	ID     ref    `json:"id"`
	After  string `json:"after"`
	Before string `json:"before"`
	Cursor string `json:"cursor"`
}

func getSegmentTool() definition {
	return define(spec{
		name:        "get_segment",
		description: "A segment's grade, KOM, QOM and local legend, and the athlete's own efforts ranked.",
		effect:      reads,
		example:     format.Call("list_segments"),
	}, getSegment)
}

func getSegment(ctx context.Context, c *call, args getSegmentArgs) (reply, error) {
	cursor, err := readListCursor("get_segment", args.Cursor, &args.ID.id, &args.After, &args.Before)
	if err != nil {
		return reply{}, err
	}
	id, err := catalogID(args.ID, activity.KindSegment)
	if err != nil {
		return reply{}, err
	}
	p, err := c.period(ctx, periodArgs{After: args.After, Before: args.Before})
	if err != nil {
		return reply{}, withCalls(err, format.Call("get_segment", "id", id))
	}
	s, err := fromCatalog(ctx, c, Catalog.Segment, id)
	if err != nil {
		return reply{}, catalogError(err, "list_segments")
	}
	style := figureStyle{c.style(ctx, s.Sport)}
	heading := format.Dots(strings.TrimSpace("🚩 Segment "+quotedIfAny(s.Name)), segmentTags(s), "id "+s.ID)
	summary := format.Lines(heading, segmentSummary(s, style))
	heads := []string{format.Lines(summary, "Profile: "+format.Call("get_streams", "id", s.ID, "kind", "segment", "mode", "features")), summary}
	if args.Cursor != "" {
		heads = []string{heading}
	}
	efforts := rankedEfforts(ctx, c, s, p, style)
	efforts.from = cursor.offset
	efforts.next = func(offset int) string {
		return listCursor{offset: offset, args: []string{s.ID, p.args().After, p.args().Before}}.next("get_segment")
	}
	return reply{text: fitParts(c.Budget, heads, []listPart{efforts}, func([]string) string { return "your efforts: " + efforts.next(0) })}, nil
}

func segmentSummary(s *activity.Segment, style figureStyle) string {
	var legend, best string
	if s.LocalLegend != "" {
		legend = "local legend " + format.Commas(format.Quote(s.LocalLegend, 30), counted(s.LocalLegendEfforts, "effort in 90 days", "efforts in 90 days"))
	}
	if s.Best.ElapsedTime.Known() {
		best = format.Commas(style.fact("PR", units.Time, s.Best.ElapsedTime), style.fact("", style.Motion(), effortSpeed(s.Best)),
			format.Labelled("on", format.Date(s.Best.Start)), format.Labelled("in activity", s.Best.ActivityID))
	}
	return format.Lines(
		format.Labelled("📏", format.Dots(style.fact("", units.Distance, s.Distance), style.fact("avg grade", units.Grade, s.Grade), style.fact("max grade", units.Grade, s.MaxGrade),
			format.Labelled("climb category", climbCategory(s)))),
		format.Labelled("⛰️ Elevation:", format.Commas(style.fact("gain", units.Elevation, s.ElevationGain), style.fact("lowest", units.Elevation, s.ElevationLow), style.fact("highest", units.Elevation, s.ElevationHigh))),
		format.Labelled("📍", format.Dots(quotedIfAny(s.Place), format.Labelled("start", pointLabel(s.Start)), format.Labelled("end", pointLabel(s.End)))),
		format.Labelled("👑", format.Dots(format.Labelled("KOM", s.KOM), format.Labelled("QOM", s.QOM), legend)),
		format.Labelled("👥", format.Dots(counted(s.Efforts, "effort", "efforts"), counted(s.Athletes, "athlete", "athletes"), counted(s.Stars, "star", "stars"), format.Labelled("created", format.Date(s.Created)))),
		format.Labelled("🏅 You:", format.Dots(best, counted(s.OwnEfforts, "effort", "efforts"))),
		format.Labelled("View on Strava:", s.URL),
	)
}

// rankedEfforts returns the athlete's efforts of a period, the fastest first.
func rankedEfforts(ctx context.Context, c *call, s *activity.Segment, p period, style figureStyle) listPart {
	title := format.Dots("⏱️ Your efforts", p.days())
	if s.OwnEfforts.Or(1) == 0 {
		return listPart{title: title + ": none."}
	}
	after, before := p.margins()
	list, err := c.Catalog.SegmentEfforts(ctx, s.ID, after, before)
	if err != nil {
		return failedPart(title, err)
	}
	efforts := slices.DeleteFunc(slices.Clone(list.Items), func(e activity.Effort) bool { return !p.holds(&activity.Activity{Start: e.Start}) })
	if len(efforts) == 0 {
		return listPart{title: title + ": none.", note: incompleteNote(list.Incomplete)}
	}
	seconds := func(e activity.Effort) float64 { return e.ElapsedTime.Positive().Or(1e12) }
	slices.SortFunc(efforts, func(a, b activity.Effort) int {
		return cmp.Or(cmp.Compare(seconds(a), seconds(b)), a.Start.Compare(b.Start), cmp.Compare(a.ID, b.ID))
	})
	rank := func(e activity.Effort) string { // equal times share one
		faster, _ := slices.BinarySearchFunc(efforts, seconds(e), func(o activity.Effort, t float64) int { return cmp.Compare(seconds(o), t) })
		return textIf(e.ElapsedTime.Positive().Known(), strconv.Itoa(faster+1))
	}
	newest := slices.MaxFunc(efforts, func(a, b activity.Effort) int { return a.Start.Compare(b.Start) })
	latest := "Most recent: " + format.Commas(format.Date(newest.Start), style.cell(units.Time, newest.ElapsedTime), format.Labelled("rank", rank(newest)))
	return listPart{
		title: format.Dots(title, "fastest first"), n: len(efforts), limit: catalogRows, note: format.Lines(textIf(len(efforts) > 1, latest), incompleteNote(list.Incomplete)),
		header: append([]string{"rank", "time", "behind", style.column(style.motion(), style.Motion()), "start", "activity id", "effort id"}, style.sensorColumns()...),
		row: func(i int) []string {
			e := efforts[i]
			behind := activity.Some(e.ElapsedTime.Float() - seconds(efforts[0])).Positive()
			return append([]string{
				rank(e), style.cell(units.Time, e.ElapsedTime.Positive()), style.cell(units.Time, behind), style.cell(style.Motion(), effortSpeed(e)),
				format.DateTime(e.Start), e.ActivityID, e.ID,
			}, style.sensorCells(e.Figures, e.EstimatedPower)...)
		},
	}
}
