package answer

import (
	"fmt"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/logbook/question"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/units"
)

// overall says what a reader would otherwise work out from the rows: their total, its mean, the longest break.
func (v Across) overall() string {
	if !v.Break.First.IsZero() {
		days := int(v.Break.Last.Sub(v.Break.First)/(24*time.Hour)) + 1
		return fmt.Sprintf("The longest break between streaks: %s off, %s to %s.",
			format.Plural(days, "day", "days"), dayText(v.Break.First), dayText(v.Break.Last))
	}
	if v.Total == nil || v.Args.Limit > 0 {
		return ""
	}
	var totals, means []string
	for i, column := range v.Columns {
		item, single := column.Item()
		isShare := single && v.Items[item].Def == figure.Share
		if isShare || v.ByActivity() && !v.AddsUp(i) { // by activity, a column may be one that does not combine
			continue
		}
		totals = append(totals, format.Labelled(v.ColumnName(i), v.cell(*v.Total, i, true)))
		if v.PerPeriod != nil && v.AddsUp(i) {
			means = append(means, format.Labelled(v.ColumnName(i), v.mean(i)))
		}
	}
	name := v.Groupings[0].Name
	periods := strings.TrimSuffix(units.Fixed(v.Periods, 1), ".0")
	return format.Lines(
		format.Sentence(format.Labelled("In all:", format.Commas(totals...))),
		format.Sentence(format.Labelled("Per "+name+", over "+periods+":", format.Commas(means...))))
}

// mean prints a column per period. A count gets a decimal.
func (v Across) mean(column int) string {
	item, _ := v.Columns[column].Item()
	cell := v.PerPeriod.Cells[item]
	if kind := v.Items[item].Kind; kind == question.Activities || kind == question.Days {
		return render.TextIf(cell.Known(), units.Fixed(cell.V, 1))
	}
	return v.cell(*v.PerPeriod, column, true)
}
