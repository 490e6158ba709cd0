package answer

// What the answer's chart needs to word things as its table does.

import (
	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/logbook/question"
)

// Cell returns a value without its unit but with its marks of doubt, or "" if there is none.
func (v Across) Cell(r question.Row, column int) string { return v.cell(r, column, false) }

// Holder returns the activity that a column's best or extreme is from, or nil.
func (v Across) Holder(r question.Row, column int) *activity.Activity { return v.holder(r, column) }

// GroupingName says what the rows are grouped by.
func (v Across) GroupingName(g question.Grouping) string {
	if g.Kind != question.OfFigure && g.Kind != question.OfReadings {
		return g.Name
	}
	return (&table{Across: v}).groupHeader(g)[0]
}
