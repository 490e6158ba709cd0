package answer

// What the answer's chart needs to word things as its table does.

import (
	"cmp"

	"github.com/mcp-strava/mcp-strava/internal/logbook/question"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/units"
)

// Cell returns a value without its unit but with its marks of doubt, or "" if there is none.
func (v Across) Cell(r question.Row, column int) string { return v.cell(r, column, false) }

// GroupingName says what the rows are grouped by.
func (v Across) GroupingName(g question.Grouping) string {
	if g.Kind != question.OfFigure && g.Kind != question.OfReadings {
		return g.Name
	}
	return (&table{Across: v}).groupHeader(g)[0]
}

// GroupingUnit returns the unit of a grouping's bins, or "" if it has none.
func (v Across) GroupingUnit(g question.Grouping, style units.Style) (unit string) {
	switch {
	case g.Kind == question.OfFigure:
		_, unit = v.BinAmount(g, style, 1).Shown()
	case g.Kind == question.OfReadings && g.Readings.Kind != query.InZones:
		unit = cmp.Or(g.Readings.Own.Unit, style.Unit(g.Readings.Quantity))
	}
	return unit
}
