package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/logbook/question"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/stats"
	"github.com/mcp-strava/mcp-strava/units"
)

const mostTrendPanels = 6

// A series is the rows of one group of the other grouping, or all rows if there is none.
type series struct {
	chart.Entry
	label question.Label
}

// series returns the series in order, as far as there are colours for them.
func (t *trend) series(rows []question.Row) (all []series) {
	palette := chart.Palette()
	if len(t.Groupings) < 2 {
		return []series{{Entry: chart.Entry{Color: palette[0]}}}
	}
	other := 1 - t.along
	weights := map[question.Label]int{}
	for _, r := range rows {
		label := r.Labels[other]
		if _, seen := weights[label]; !seen {
			all = append(all, series{chart.Entry{Label: t.name(other, label, r.Style)}, label})
		}
		weights[label] += r.Activities
	}
	if len(all) > len(palette) {
		const warning = "only the %d of %d series that have the most activities are drawn"
		t.warnings = append(t.warnings, fmt.Sprintf(warning, len(palette), len(all)))
		slices.SortStableFunc(all, func(a, b series) int { return weights[b.label] - weights[a.label] })
		all = all[:len(palette)]
	}
	slices.SortStableFunc(all, func(a, b series) int { return cmp.Compare(a.label.Order, b.label.Order) })
	for i := range all {
		all[i].Color = palette[i]
		if t.Groupings[other].Kind == question.OfReadings && len(all) > 1 {
			all[i].Color = chart.Ramp(float64(i) / float64(len(all)-1)) // zones and bins have an order
		}
	}
	return all
}

// addsUp reports whether a column is a total or a share, whose parts make a whole.
func (t *trend) addsUp(column int) bool {
	i, single := t.Columns[column].Item()
	if !single || t.ByActivity() {
		return false
	}
	item := t.Items[i]
	if item.Kind == question.Across {
		return item.Statistic == question.Sum
	}
	return item.Combine == figure.Summed || item.Def == figure.Share
}

// stacks reports whether the series' bars can stand on each other. One day or one
// activity can count in several series, and a bar cannot stand on one that hangs down.
func (t *trend) stacks(p part) bool {
	i, _ := t.Columns[p.column].Item()
	kind := t.Items[i].Kind
	other := t.Groupings[1-t.along]
	twice := kind == question.Days || kind == question.Activities && other.Kind == question.OfReadings
	ofOther := t.Items[i].Def == figure.Share && t.along != 0 // a share is of the first grouping
	hangs := slices.ContainsFunc(p.rows, func(r question.Row) bool { return r.Values[p.column].V < 0 })
	return !twice && !ofOther && !hangs
}

// stack draws totals as bars and anything else as points, with a panel for each column.
func (t *trend) stack() chart.Stack {
	places := t.places()
	if t.Timeline() < 0 && len(places) > t.points {
		const warning = "only the first %d of %s bins are drawn: make them wider"
		t.warnings = append(t.warnings, fmt.Sprintf(warning, t.points, units.Count(len(places))))
		places = places[:t.points]
	}
	stack := chart.Stack{X: t.spread(places)}
	var rows []question.Row
	columns := map[question.Label]chart.Column{}
	stride := 1 + max(len(places)-1, 0)/t.points
	for i, p := range places {
		rows = append(rows, p.rows...)
		columns[p.label] = p.Column
		if i%stride == 0 {
			stack.Columns = append(stack.Columns, p.Column)
		}
	}
	if stride > 1 && t.interactive() {
		const warning = "all are drawn, but only one in %d can be pointed at: choose a shorter period for each"
		t.warnings = append(t.warnings, fmt.Sprintf(warning, stride))
	}
	all := t.series(rows)
	if len(t.Groupings) > 1 {
		for _, s := range all {
			stack.Legend = append(stack.Legend, s.Entry)
		}
	}
	parts := t.parts(rows, mostTrendPanels)
	for i, p := range parts {
		if len(t.Groupings) == 1 {
			all[0].Color = chart.Palette()[i]
		}
		stack.Panels = append(stack.Panels, t.panel(p, all, columns, len(parts) > 1))
	}
	return stack
}

// panel draws one part. If it is one of several, its series carry its title.
func (t *trend) panel(p part, all []series, columns map[question.Label]chart.Column, several bool) chart.Panel {
	y, value := t.axis(p)
	panel := chart.Panel{Y: y, Color: chart.Ink}
	single := len(t.Groupings) == 1
	if single {
		extremes := t.extremes(p)
		panel.Color, panel.Notes = all[0].Color, []string{extremes}
		t.figures = append(t.figures, format.Labelled("📈 Drawn, "+y.Label+":", extremes))
	}
	asBars := t.addsUp(p.column) && (single || t.stacks(p))
	panel.Y.Zero = t.addsUp(p.column)
	if y.Quantity == units.Pace && t.Timeline() >= 0 {
		panel.Y.Slowest = slowestUsual(p, value)
	}
	heights := map[question.Label]float64{}
	for _, s := range all {
		name := s.Label
		if several || single {
			name = format.Dots(name, y.Label)
		}
		bars := chart.Bars{Name: name, Color: s.Color, Labelled: single && len(p.rows) <= mostLabels}
		line := chart.Line{Name: name, Color: s.Color, Dots: true, Apart: t.ByActivity()}
		reached := math.Inf(1) // where the last point's place ends
		for _, r := range p.rows {
			v := value(r.Values[p.column])
			if math.IsNaN(v) || !single && r.Labels[1-t.along] != s.label {
				continue
			}
			label := r.Labels[t.along]
			column := columns[label]
			text := t.Cell(r, p.column)
			bars.Bars = append(bars.Bars, chart.Bar{
				From: column.From, To: column.To, Value: v, Base: heights[label], Partial: t.isPartial(r), Text: text,
			})
			heights[label] += v
			if column.From > reached && !line.Apart {
				addPoint(&line, (reached+column.From)/2, math.NaN(), "", false) // gaps stay gaps
			}
			addPoint(&line, column.At, v, text, t.isPartial(r))
			reached = column.To
		}
		if asBars {
			panel.Layers = append(panel.Layers, bars)
		} else {
			panel.Layers = append(panel.Layers, line)
		}
		if fitted, ok := t.fitted(p, s, value); ok && (single || !asBars) {
			panel.Layers = append(panel.Layers, fitted)
		}
	}
	return panel
}

func addPoint(line *chart.Line, x, y float64, text string, partial bool) {
	line.X, line.Y = append(line.X, x), append(line.Y, y)
	line.Texts = append(line.Texts, text)
	line.Partial = append(line.Partial, partial)
}

// slowestUsual returns the speed at which an axis of pace ends, so that a few hikes do not flatten a season of runs.
func slowestUsual(p part, value func(query.Amount) float64) float64 {
	const usual = 2.0 / 3 // of the median speed, or more
	var speeds []float64
	for _, r := range p.rows {
		speed := value(r.Values[p.column])
		if !math.IsNaN(speed) {
			speeds = append(speeds, speed)
		}
	}
	least := usual * stats.Median(speeds)
	return slices.Min(slices.DeleteFunc(speeds, func(speed float64) bool { return speed < least }))
}

// mostLabels is how many bars can show their values without a muddle.
const mostLabels = 30

// fitted returns a series' trend as a line, if it stands out from wander: any other would mislead.
func (t *trend) fitted(p part, s series, value func(query.Amount) float64) (chart.Line, bool) {
	i := slices.IndexFunc(t.Trends, func(line question.Trend) bool {
		ofSport := line.Sport == "" || p.sport == "" || line.Sport == p.sport
		ofSeries := line.Label == nil || *line.Label == s.label
		return ofSport && ofSeries
	})
	if i < 0 || p.column > 0 || !t.Trends[i].Significant() || t.TrendText() == "" || t.Args.Limit > 0 {
		return chart.Line{}, false
	}
	fitted := t.Trends[i]
	line := chart.Line{Color: s.Color, Thin: true, Guide: "trend"}
	if len(t.Groupings) == 1 {
		line.Color = chart.Ink
	}
	for _, end := range []question.Point{fitted.Points[0], fitted.Points[len(fitted.Points)-1]} {
		amount := fitted.Unit
		amount.V = fitted.At(end.Time)
		line.X, line.Y = append(line.X, dateOf(end.Time.UTC())), append(line.Y, value(amount))
	}
	return line, true
}

// extremes names a part's highest and lowest row.
func (t *trend) extremes(p part) string {
	unknown := func(r question.Row) bool { return math.IsNaN(r.Values[p.column].V) }
	rows := slices.DeleteFunc(slices.Clone(p.rows), unknown)
	if len(rows) < 2 {
		return ""
	}
	y, value := t.axis(p)
	byValue := func(a, b question.Row) int {
		return cmp.Compare(value(a.Values[p.column]), value(b.Values[p.column]))
	}
	word := func(label string, r question.Row) string {
		where := t.name(0, r.Labels[0], r.Style)
		if t.ByActivity() {
			where = format.Date(r.Labels[0].First)
		}
		return label + " " + t.Cell(r, p.column) + " (" + where + render.TextIf(t.isPartial(r), ", partial") + ")"
	}
	most, least := superlatives(y)
	highest, lowest := slices.MaxFunc(rows, byValue), slices.MinFunc(rows, byValue)
	hasLowest := !t.addsUp(p.column) // the lowest total is that of a period without a row
	return format.Dots(word(most, highest), render.TextIf(hasLowest, word(least, lowest)))
}
