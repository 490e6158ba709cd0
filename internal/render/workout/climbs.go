package workout

import (
	"fmt"
	"slices"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

func (a analyzer) climbs() aspectView {
	const title = "⛰️ Climbs"
	climbs, why := a.reading().Climbs, a.reading().NoClimbs
	if why != analysis.Supported {
		return a.declined(title, why)
	}
	if len(climbs) == 0 {
		return fixedView(title + ": none of 500 m or more (from 5.5% at that length, or 2% from 4 km).")
	}
	header, all := a.climbTable(climbs, true)
	ranks, everyAscent := a.ascents(climbs)
	header = append(header, "rank among own ascents")
	for i := range all {
		all[i] = append(all[i], ranks[i])
	}
	headline := fmt.Sprintf("%s: %d, %s", title, len(climbs), a.climbed(climbs))
	return func(rows int) string {
		table := a.table("climbs", header, all, rows, func(row int) int { return climbs[row-1].Span.Last })
		return format.Lines(headline, table, a.climbStops(climbs[:min(rows, len(climbs))]), everyAscent)
	}
}

// climbed adds up climbs: "rising 931 m over 14.83 km, in 55:45".
func (a analyzer) climbed(climbs []analysis.Climb) string {
	var spans []streams.Span
	for _, c := range climbs {
		spans = append(spans, c.Span)
	}
	all := a.Over(spans...).AsSampled()
	return format.Commas("rising "+render.Get(all, figure.Rise).Text()+" over "+render.Get(all, figure.Distance).Text(),
		format.Labelled("in", render.Get(all.WithoutStanding(), figure.Duration).Text()))
}

// climbTable returns a row for each climb, without standing still. The full one has what a coach looks at besides.
func (a analyzer) climbTable(climbs []analysis.Climb, full bool) (header []string, rows [][]string) {
	height := a.Style.Unit(units.Elevation)
	header = slices.Concat([]string{
		"start", a.Style.Unit(units.Distance), "rise " + height, "grade", "category (score)", "time",
		"VAM " + height + "/h",
	}, a.meanHeader(), []string{"of threshold", "W/kg"})
	for _, c := range climbs {
		whole := a.Over(c.Span)
		climb := whole.WithoutStanding()
		row := slices.Concat([]string{
			format.When(a.Set, c.Span.First, a.Style), render.Get(whole, figure.Distance).Number(),
			render.Get(whole, figure.Rise).Number(), a.Style.Format(units.Grade, c.Grade()),
			render.TextIf(full && c.Category() != "", c.Category()+" ("+units.Fixed(c.Score(), 0)+")"),
			render.Get(climb, figure.Duration).Number(), render.Get(whole, figure.VAM).Number(),
		}, a.meanCells(climb))
		if !full {
			rows = append(rows, row)
			continue
		}
		session := a.reading().Session
		judged := session.Reason == analysis.Supported && session.Output.Key != streams.HeartRate
		var share string
		if judged {
			share = render.Percent(climb.ShareOfThreshold(session.Output).V, 0)
		}
		rows = append(rows, append(row, share, a.perKilo(climb)))
	}
	return header, rows
}

// climbStops names the stops that the figures of the climbs leave out.
func (a analyzer) climbStops(climbs []analysis.Climb) string {
	var stops []analysis.Pause
	for _, c := range climbs {
		stops = append(stops, a.pausesIn(c.Span)...)
	}
	return render.TextIf(stops != nil, "Stops on the climbs are left out: "+a.pauseList(stops, namedStops)+".")
}
