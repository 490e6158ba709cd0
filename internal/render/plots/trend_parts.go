package plots

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/logbook/question"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/units"
)

// This file divides the rows of a trend among its panels.

// A part is the rows that share a panel: those of one sport, if the answer keeps sports apart.
type part struct {
	column int
	sport  activity.Sport
	rows   []question.Row
}

// parts returns a part for each column and sport that has a value, the commonest sport first, as far as there is room.
func (t *trend) parts(rows []question.Row, most int) (parts []part) {
	// Rows of single activities are not divided by sport, but a ride's speed does not go with a run's.
	mixed := slices.ContainsFunc(rows, func(r question.Row) bool { return r.Sport != rows[0].Sport })
	apart := t.BySport || mixed && (t.unitsDiffer(rows) || t.trendsBySport())
	bySport := map[activity.Sport][]question.Row{}
	counts := map[activity.Sport]int{}
	var sports []activity.Sport
	for _, r := range rows {
		var sport activity.Sport
		if apart {
			sport = r.Sport
		}
		if bySport[sport] == nil {
			sports = append(sports, sport)
		}
		bySport[sport] = append(bySport[sport], r)
		counts[sport] += r.Activities
	}
	slices.SortStableFunc(sports, func(a, b activity.Sport) int { return counts[b] - counts[a] })
	for column := range t.Columns {
		for _, sport := range sports {
			known := func(r question.Row) bool { return !math.IsNaN(r.Values[column].V) }
			if slices.ContainsFunc(bySport[sport], known) {
				parts = append(parts, part{column, sport, bySport[sport]})
			}
		}
	}
	if len(parts) > most {
		const warning = "only %d of %d panels are drawn: select fewer items, or name a sport"
		t.warnings = append(t.warnings, fmt.Sprintf(warning, most, len(parts)))
	}
	return parts[:min(len(parts), most)]
}

func (t *trend) unitsDiffer(rows []question.Row) bool {
	for column := range t.Columns {
		first := t.Unit(column, rows[0].Style)
		if slices.ContainsFunc(rows, func(r question.Row) bool { return t.Unit(column, r.Style) != first }) {
			return true
		}
	}
	return false
}

func (t *trend) trendsBySport() bool {
	return slices.ContainsFunc(t.Trends, func(line question.Trend) bool { return line.Sport != "" })
}

// title returns a part's column with its unit, and its sport.
func (t *trend) title(p part) string {
	title := withUnit(t.ColumnName(p.column), t.Unit(p.column, p.rows[0].Style))
	return format.Dots(title, render.TextIf(p.sport != "", p.sport.Label()))
}

// axis returns a part's axis, and how an amount becomes a value on it.
func (t *trend) axis(p part) (chart.Axis, func(query.Amount) float64) {
	style := p.rows[0].Style
	y := chart.Axis{Label: t.title(p)}
	blank := t.Blank(p.column, style)
	positive := !slices.ContainsFunc(p.rows, func(r question.Row) bool { return r.Values[p.column].V <= 0 })
	switch {
	case blank.Clocked() && blank.Quantity == units.Pace && positive:
		y.Style, y.Quantity = style, units.Pace
	case blank.Clocked():
		y.Quantity = units.Time
	}
	return y, func(a query.Amount) float64 {
		shown, _ := a.Shown()
		return y.Style.Store(y.Quantity, shown)
	}
}
