package listing

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/units"
)

// Point prints a position.
func Point(p *activity.Point) string {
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
	return format.Commas(render.TextIf(s.Sport != "", s.Sport.Label()), render.TextIf(s.Starred, "starred"),
		render.TextIf(s.Private, "private"), render.TextIf(s.Hazardous, "hazardous"))
}

// Segments returns a table of segments.
func Segments(segments []activity.Segment, style render.Style) render.Part {
	style = style.Of("")
	return render.Part{
		N: len(segments), Limit: render.CatalogRows,
		Header: []string{
			"id", "name", "kind", style.Unit(units.Distance), "grade %", "max grade %",
			style.Column("low to high", units.Elevation), "climb category", "your PR", "set on", "place",
		},
		Row: func(i int) []string {
			s := &segments[i]
			record := render.TextIf(s.Best.OverallRank.Or(0) == 1, " (course record)")
			return []string{
				s.ID, render.QuotedIfAny(s.Name), segmentTags(s), style.Cell(units.Distance, s.Distance),
				style.Cell(units.Grade, s.Grade), style.Cell(units.Grade, s.MaxGrade),
				style.Cell(units.Elevation, s.Rise), climbCategory(s),
				style.Cell(units.Time, s.Best.ElapsedTime) + record,
				format.Date(s.Best.Start), render.QuotedIfAny(s.Place),
			}
		},
	}
}

// SegmentFacts returns what is known of a segment, but for its efforts.
func SegmentFacts(s *activity.Segment, style render.Style) string {
	var legend, best string
	if s.LocalLegend != "" {
		efforts := render.Counted(s.LocalLegendEfforts, "effort in 90 days", "efforts in 90 days")
		legend = "local legend " + format.Commas(format.Quote(s.LocalLegend, 30), efforts)
	}
	if s.Best.ElapsedTime.Known() {
		best = format.Commas(
			style.Fact("PR", units.Time, s.Best.ElapsedTime),
			style.Fact("", style.Motion(), effortSpeed(s.Best)),
			format.Labelled("on", format.Date(s.Best.Start)),
			format.Labelled("in activity", s.Best.ActivityID))
	}
	return format.Lines(
		format.Labelled("📏", format.Dots(
			style.Fact("", units.Distance, s.Distance),
			style.Fact("avg grade", units.Grade, s.Grade),
			style.Fact("max grade", units.Grade, s.MaxGrade),
			format.Labelled("climb category", climbCategory(s)))),
		format.Labelled("⛰️ Elevation:", format.Commas(
			style.Fact("gain", units.Elevation, s.ElevationGain),
			style.Fact("lowest", units.Elevation, s.ElevationLow),
			style.Fact("highest", units.Elevation, s.ElevationHigh))),
		format.Labelled("📍", format.Dots(
			render.QuotedIfAny(s.Place),
			format.Labelled("start", Point(s.Start)),
			format.Labelled("end", Point(s.End)))),
		format.Labelled("👑", format.Dots(format.Labelled("KOM", s.KOM), format.Labelled("QOM", s.QOM), legend)),
		format.Labelled("👥", format.Dots(
			render.Counted(s.Efforts, "effort", "efforts"),
			render.Counted(s.Athletes, "athlete", "athletes"),
			render.Counted(s.Stars, "star", "stars"),
			format.Labelled("created", format.Date(s.Created)))),
		format.Labelled("🏅 You:", format.Dots(best, render.Counted(s.OwnEfforts, "effort", "efforts"))),
		format.Labelled("View on Strava:", s.URL),
	)
}

// RankedEfforts returns the athlete's efforts of a period, the fastest first.
func RankedEfforts(
	s *activity.Segment, p logbook.Period, style render.Style,
	fetch func(after, before time.Time) (activity.List[activity.Effort], error),
) render.Part {
	title := format.Dots("⏱️ Your efforts", render.Days(p))
	if s.OwnEfforts.Or(1) == 0 {
		return render.Part{Title: title + ": none."}
	}
	list, err := fetch(p.Margins())
	if err != nil {
		return render.FailedPart(title, err)
	}
	efforts := slices.DeleteFunc(slices.Clone(list.Items), func(e activity.Effort) bool {
		return !p.Holds(&activity.Activity{Start: e.Start})
	})
	if len(efforts) == 0 {
		return render.Part{Title: title + ": none.", Note: render.IncompleteNote(list.Incomplete)}
	}
	const untimed = 1e12 // seconds, so that an effort without a time comes last
	seconds := func(e activity.Effort) float64 { return e.ElapsedTime.Positive().Or(untimed) }
	slices.SortFunc(efforts, func(a, b activity.Effort) int {
		return cmp.Or(cmp.Compare(seconds(a), seconds(b)), a.Start.Compare(b.Start), cmp.Compare(a.ID, b.ID))
	})
	rank := func(e activity.Effort) string { // equal times share one
		faster, _ := slices.BinarySearchFunc(efforts, seconds(e), func(other activity.Effort, own float64) int {
			return cmp.Compare(seconds(other), own)
		})
		return render.TextIf(e.ElapsedTime.Positive().Known(), strconv.Itoa(faster+1))
	}
	newest := slices.MaxFunc(efforts, func(a, b activity.Effort) int { return a.Start.Compare(b.Start) })
	latest := "Most recent: " + format.Commas(
		format.Date(newest.Start), style.Cell(units.Time, newest.ElapsedTime), format.Labelled("rank", rank(newest)))
	return render.Part{
		Title: format.Dots(title, "fastest first"), N: len(efforts), Limit: render.CatalogRows,
		Note: format.Lines(render.TextIf(len(efforts) > 1, latest), render.IncompleteNote(list.Incomplete)),
		Header: append([]string{
			"rank", "time", "behind", style.Column(style.MotionName(), style.Motion()),
			"start", "activity id", "effort id",
		}, style.SensorColumns()...),
		Row: func(i int) []string {
			e := efforts[i]
			behind := activity.Some(e.ElapsedTime.Float() - seconds(efforts[0])).Positive()
			return append([]string{
				rank(e), style.Cell(units.Time, e.ElapsedTime.Positive()), style.Cell(units.Time, behind),
				style.Cell(style.Motion(), effortSpeed(e)),
				format.DateTime(e.Start), e.ActivityID, e.ID,
			}, style.SensorCells(e.Figures, e.EstimatedPower)...)
		},
	}
}

// SegmentHeading returns the line that says which segment a reply is about.
func SegmentHeading(s *activity.Segment) string {
	return format.Dots(strings.TrimSpace("🚩 Segment "+render.QuotedIfAny(s.Name)), segmentTags(s), "id "+s.ID)
}
