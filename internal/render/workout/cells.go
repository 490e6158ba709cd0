package workout

import (
	"cmp"

	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// This file has the cells that the tables of reps, climbs and quarters share.

// meanHeader names the cells of [analyzer.meanCells].
func (a analyzer) meanHeader() []string {
	motion := a.Style.Unit(a.Style.Motion())
	if a.Style.Motion() == units.Pace {
		motion = "pace " + motion
	}
	return []string{motion, "grade-adjusted", "W", "avg HR"}
}

func (a analyzer) meanCells(s figure.Subject) []string {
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
