package answer

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/logbook/question"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/units"
)

// TrendText says where the first column is going, or nothing if the rows are no series over time.
func (v Across) TrendText() string {
	if len(v.Trends) == 0 || len(v.Rows) == 1 || v.Listing.Incomplete != "" {
		return ""
	}
	title := "Trend" + render.TextIf(len(v.Columns) > 1, " of "+v.ColumnName(0))
	tested := slices.DeleteFunc(slices.Clone(v.Trends), func(t question.Trend) bool { return !t.Tested })
	if len(tested) == 0 {
		return fmt.Sprintf("%s: not tested, as that takes %d points.", title, question.LeastPoints)
	}
	const mostInFull = 3 // series whose trend is given though it does not stand out
	var lines []string
	for _, t := range tested {
		if t.Significant() || len(tested) <= mostInFull {
			lines = append(lines, format.Commas(title, v.SeriesName(t))+": "+v.trendText(t))
		}
	}
	others := len(tested) - len(lines)
	switch {
	case len(lines) == 0:
		return fmt.Sprintf("%s: in none of the %d series is it distinguishable from wander.", title, others)
	case others > 0:
		lines = append(lines, fmt.Sprintf("In the other %d series it is not distinguishable from wander.", others))
	}
	return format.Lines(lines...)
}

// SeriesName tells one series from the others. It is empty if there are none.
func (v Across) SeriesName(t question.Trend) string {
	var names []string
	if t.Label != nil {
		names = append(names, v.LabelText(v.Groupings[1-v.Timeline()], *t.Label, t.Style))
	}
	if t.Sport != "" && len(v.Trends) > 1 {
		names = append(names, t.Sport.Label())
	}
	return format.Commas(names...)
}

func (v Across) trendText(t question.Trend) string {
	const daysPerYear = 365.25
	if t.Slope == 0 && t.Margin == 0 {
		return "none, it is constant."
	}
	days, per := daysPerYear/12, "a month"
	if name := v.Groupings[v.Timeline()].Name; name == "year" || name == "quarter" {
		days, per = daysPerYear, "a year"
	}
	scale, unit := query.Amount{V: days, Unit: t.Unit.Unit}.Shown()
	change, margin := t.Slope*scale, t.Margin*scale
	switch {
	case t.Unit.Clocked() && unit == "" && math.Abs(change)+margin >= 60:
		change, margin, unit = change/60, margin/60, "min"
	case t.Unit.Clocked():
		unit = "s" + unit
	case unit == "%":
		unit = "points"
	}
	// Two digits of the larger of the two.
	places := min(max(0, 1-int(math.Floor(math.Log10(max(math.Abs(change), margin))))), 6)
	size := strings.TrimSpace(units.Signed(change, places) + " " + unit)
	if t.Unit.Quantity == units.Pace {
		direction := " slower"
		if change < 0 {
			change, direction = -change, " faster"
		}
		size = units.Fixed(change, places) + " " + unit + direction
	}
	verdict := "not distinguishable from wander"
	if t.Significant() {
		verdict = "it stands out from wander"
	}
	return fmt.Sprintf("%s %s (95%% CI %s to %s): %s%s.", size, per, units.Fixed(change-margin, places),
		units.Fixed(change+margin, places), verdict, v.amongMany(t))
}

// amongMany explains an interval that leaves out zero, where the trend still does not stand out.
func (v Across) amongMany(t question.Trend) string {
	return render.TextIf(!t.Significant() && math.Abs(t.Slope) > t.Margin, ", among this many series")
}
