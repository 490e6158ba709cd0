package workout

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/stats"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// This file has the aspects of analyze_activity that cut it into stretches.

// stretchHeader names the cells of [analyzer.stretchCells].
func (a analyzer) stretchHeader() []string {
	motion := a.Style.Unit(a.Style.Motion())
	if a.Style.Motion() == units.Pace {
		motion = "pace " + motion
	}
	return []string{motion, "grade-adjusted", "W", "avg HR"}
}

func (a analyzer) stretchCells(s figure.Subject) []string {
	positive := func(f render.Figure) string {
		return cmp.Or(render.TextIf(f.V > 0, a.Style.Number(f.Args.Quantity(f.Def), f.V)), units.Absent)
	}
	power := render.Of(s, figure.Avg, streams.Power)
	return []string{
		positive(render.Of(s, figure.Avg, streams.Speed)),
		positive(render.Get(s, figure.GAP)),
		cmp.Or(render.TextIf(!power.Has(figure.Estimated), power.Number()), units.Absent),
		render.Of(s, figure.Avg, streams.HeartRate).Number(),
	}
}

// output returns the mean of what a session is judged by.
func output(s figure.Subject, o analysis.Output) float64 {
	if o.Adjusted {
		return s.Get(figure.GAP).V
	}
	return s.Of(figure.Avg, o.Key).V
}

// percentMore returns by how many percent b is above a.
func percentMore(a, b float64) float64 { return 100 * (b/a - 1) }

func (a analyzer) intervals() aspectView {
	const title = "🔁 Intervals"
	parts, _ := laps.Recorded(a.Recording) // without laps, the data alone decides
	spans := make([]streams.Span, len(parts))
	for i, part := range parts {
		spans[i] = part.Span
	}
	session := analysis.Intervals(a.Recording, a.Span, spans)
	if session.Reason != analysis.Supported {
		return a.declined(title, session.Reason)
	}
	if len(session.Groups) == 0 {
		return fixedView(title + ": no repeated hard efforts stand out in " + a.outputName(session.Output) + ".")
	}
	var reps []analysis.Rep
	var all [][]string
	var firstRows []int // of each group
	marked := 0
	for _, g := range session.Groups {
		firstRows = append(firstRows, len(reps))
		for _, r := range g.Reps {
			rep := a.Over(r.Span)
			reps = append(reps, r)
			if r.Lap {
				marked++
			}
			all = append(all, slices.Concat(
				[]string{strconv.Itoa(len(reps)), format.Moment(a.Set, r.Span.First, a.Style), units.Duration(rep.Get(figure.Elapsed).V), a.repDistance(rep.Get(figure.Distance).V)},
				a.stretchCells(rep),
				[]string{a.Style.Number(units.HeartRate, r.PeakHR), units.Duration(r.Rest), a.Style.Number(units.HeartRate, r.Recovery)}))
		}
	}
	origin := "found in " + a.outputName(session.Output)
	if marked == len(reps) {
		origin = "from the laps, by " + a.outputName(session.Output)
	} else if marked > 0 {
		origin = fmt.Sprintf("%d from the laps and %d %s", marked, len(reps)-marked, origin)
	}
	header := slices.Concat([]string{"#", "start", "time", a.Style.Unit(units.Distance)}, a.stretchHeader(), []string{"peak HR", "rest", "HR drop"})
	return func(rows int) string {
		lines := []string{fmt.Sprintf("%s: %s, %s", title, format.Plural(len(reps), "effort", "efforts"), origin)}
		for i, g := range session.Groups {
			if i > 0 && firstRows[i] >= rows {
				break // the table says that there are more
			}
			lines = append(lines, a.groupText(session.Output, g))
		}
		return format.Lines(format.Lines(lines...), a.table("intervals", header, all, rows, func(row int) int {
			return (reps[row-1].Span.Last + reps[row].Span.First) / 2
		}))
	}
}

func (a analyzer) repDistance(metres float64) string {
	if !(metres > 0) {
		return ""
	}
	return a.Style.Number(units.Distance, metres)
}

// groupText sums up a set: "6 × 3:00 at 312 W, rests of 2:00, last one 4.0% down on the first".
func (a analyzer) groupText(o analysis.Output, g analysis.Group) string {
	var times, distances, levels []float64
	for _, r := range g.Reps {
		rep := a.Over(r.Span)
		times = append(times, rep.Get(figure.Elapsed).V)
		distances = append(distances, rep.Get(figure.Distance).V)
		levels = append(levels, output(rep, o))
	}
	distance, change := stats.Median(distances), percentMore(levels[0], levels[len(levels)-1])
	text := fmt.Sprintf("%d × %s", len(g.Reps), units.Duration(stats.Median(slices.Clone(times))))
	if o.Key == streams.Speed && distance > 0 {
		text += " (" + a.Style.Format(units.Distance, distance) + ")"
	}
	text += " at " + a.outputValue(o, stat.Mean(levels, times))
	if o.Adjusted {
		text += " grade-adjusted"
	}
	if len(g.Reps) == 1 {
		return text
	}
	fade := render.Change(change, "up on", "down on")
	if o.Key == streams.Speed {
		fade = render.Change(change, "faster than", "slower than")
	}
	if fade == "level" {
		fade += " with"
	}
	return format.Commas(text, "rests of "+units.Duration(g.Rest), "last one "+fade+" the first")
}

func (a analyzer) climbs() aspectView {
	const title = "⛰️ Climbs"
	climbs, why := analysis.Climbs(a.Recording, a.Span)
	if why != analysis.Supported {
		return a.declined(title, why)
	}
	if len(climbs) == 0 {
		return fixedView(title + ": none of 500 m or more (from 5.5% at that length, or 2% from 4 km).")
	}
	var distance, rise, seconds float64
	all := make([][]string, len(climbs))
	ranks, everyAscent := a.ascents(climbs)
	for i, c := range climbs {
		climb := a.Over(c.Span)
		duration := render.Get(climb, figure.Duration)
		distance, rise, seconds = distance+c.Distance, rise+c.Rise, seconds+duration.V
		var category string
		if c.Category() != "" {
			category = c.Category() + " (" + units.Fixed(c.Score(), 0) + ")"
		}
		all[i] = slices.Concat([]string{
			format.When(a.Set, c.Span.First, a.Style), a.Style.Number(units.Distance, c.Distance), a.Style.Number(units.Elevation, c.Rise),
			a.Style.Format(units.Grade, c.Grade()), category, duration.Number(), render.Get(climb, figure.VAM).Number(),
		}, a.stretchCells(climb), ranks[i:i+1])
	}
	height := a.Style.Unit(units.Elevation)
	header := append([]string{"start", a.Style.Unit(units.Distance), "rise " + height, "grade", "category (score)", "time", "VAM " + height + "/h"}, a.stretchHeader()...)
	header = append(header, "rank among own ascents")
	headline := format.Commas(fmt.Sprintf("%s: %d", title, len(climbs)), "rising "+a.Style.Format(units.Elevation, rise)+" over "+a.Style.Format(units.Distance, distance),
		format.Labelled("in", units.Duration(seconds)))
	return func(rows int) string {
		return format.Lines(headline, a.table("climbs", header, all, rows, func(row int) int { return climbs[row-1].Span.Last }), everyAscent)
	}
}
