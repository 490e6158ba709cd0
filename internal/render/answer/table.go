package answer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// table returns k of the rows under a header, and says how to get the others.
func (v queryView) table(cells [][]string, k int) string {
	if k == 0 {
		return "Not one row fits the token limit: select fewer things, or shorten the condition."
	}
	header := []string{v.groupName()}
	for _, column := range v.Columns {
		header = append(header, v.title(column))
	}
	rows := cells[:k:k]
	if v.Grouping.Kind == query.Stretches {
		rows = nil
		for _, i := range v.Longest(k) {
			rows = append(rows, cells[i])
		}
	}
	if v.All != nil {
		rows = append(rows, v.tableRow("all", *v.All))
	}
	var legend []string
	for i, m := range v.Measures {
		if !slices.ContainsFunc(v.Rows, func(r query.Row) bool { return r.Cells[i].Known() }) {
			legend = append(legend, v.answer(m, v.Rows[0].Cells[i]))
		} else if meaning := v.meaning(m); meaning != "" {
			legend = append(legend, itemName(m)+": "+meaning)
		}
	}
	if slices.ContainsFunc(v.Rows[:k], func(r query.Row) bool { return r.Partial }) {
		legend = append(legend, "* partial")
	}
	return format.Lines(format.Table(header, rows), v.extremes(), strings.Join(legend, "; "), v.leftOut(k))
}

// title returns a column's name with its unit.
func (v queryView) title(column *query.Formula) string {
	_, unit := v.amount(column, v.Rows[0]).Shown()
	if i, single := column.Item(); single {
		unit = v.figure(v.Measures[i], figure.Value{}).Unit()
	}
	return strings.TrimSpace(v.name(column) + " " + unit)
}

// extremes names the fastest and the slowest of many whole splits.
func (v queryView) extremes() string {
	const many = 6
	isMeanSpeed := func(m query.Measure) bool { return m.Def == figure.Avg && m.Stream == streams.Speed }
	i := slices.IndexFunc(v.Measures, isMeanSpeed)
	if i < 0 || v.Grouping.Kind != query.Splits || v.Grouping.Split.Method == laps.ByLap || len(v.Rows) < v.Groups {
		return ""
	}
	whole := slices.DeleteFunc(slices.Clone(v.Rows), func(r query.Row) bool { return r.Partial || !(r.Cells[i].V > 0) })
	if len(whole) < many {
		return ""
	}
	bySpeed := func(x, y query.Row) int { return cmp.Compare(x.Cells[i].V, y.Cells[i].V) }
	name := func(r query.Row) string { return v.label(r) + " at " + v.figure(v.Measures[i], r.Cells[i]).Text() }
	fastest, slowest := slices.MaxFunc(whole, bySpeed), slices.MinFunc(whole, bySpeed)
	return "Fastest: " + name(fastest) + "; slowest: " + name(slowest) + "."
}

func (v queryView) leftOut(k int) string {
	switch kind := v.Grouping.Kind; {
	case k == v.Groups:
		return ""
	case kind == query.Stretches:
		return fmt.Sprintf("These are the %d longest of %s; from and to bring others.", k, units.Count(v.Groups))
	case kind != query.Splits:
		return fmt.Sprintf("These are the first %d of %s groups: "+
			"select less, widen the groups, or narrow them with where.", k, units.Count(v.Groups))
	}
	rest, end := v.Selection, v.Rows[k-1]
	switch split := v.Grouping.Split; split.Method {
	case laps.ByLap:
		rest.From = "lap " + strconv.Itoa(v.Next(k).Number)
	case laps.ByTime:
		rest.From = strconv.FormatFloat(v.Set.At(streams.Time, end.Span.Last), 'f', -1, 64)
	default:
		rest.From = strconv.FormatFloat(v.Set.At(streams.Distance, end.Span.Last), 'f', -1, 64) + "m"
	}
	return fmt.Sprintf("These are the first %d of %s rows. Next: %s", k, units.Count(v.Groups), Call(rest, v.request))
}

func (v queryView) groupName() string {
	switch g := v.Grouping; g.Kind {
	case query.Splits:
		return "per " + format.SplitName(g.Split)
	case query.Fractions:
		if g.Ends > 0 {
			return "end by " + g.String()
		}
		return [...]string{2: "half", "third", "quarter"}[g.Parts] + " by " + g.String()
	case query.InZones:
		return "zone " + v.Style.Unit(g.Quantity)
	case query.Bins:
		return strings.TrimSpace(g.String() + " " + cmp.Or(g.Own.Unit, format.UnitName(v.Style, g.Quantity)))
	}
	return "stretch"
}

func (v queryView) label(r query.Row) string {
	switch g := v.Grouping; g.Kind {
	case query.Splits:
		label := format.PartLabel(g.Split, laps.Part{Number: r.Number, Through: r.Number})
		if r.Partial {
			label += "*"
		}
		return label
	case query.Fractions:
		name := strconv.Itoa(r.Number)
		if g.Ends > 0 {
			name = [...]string{1: "first", "last"}[r.Number]
		}
		return name + " (" + format.Period(v.Set, r.Span, v.Style) + ")"
	case query.InZones:
		return "Z" + strconv.Itoa(r.Number) + " " + render.ZoneBounds(g.Zones, r.Number-1, v.Style)
	case query.Bins:
		return binText(g, r.Low, r.High)
	}
	return format.When(v.Set, r.Span.First, v.Style) + "–" + format.Moment(v.Set, r.Span.Last, v.Style)
}

func (v queryView) tableRow(label string, r query.Row) []string {
	row := []string{label}
	for _, column := range v.Columns {
		if i, single := column.Item(); single {
			row = append(row, v.figure(v.Measures[i], r.Cells[i]).Cell())
			continue
		}
		doubted := slices.ContainsFunc(column.Items(), func(i int) bool { return r.Cells[i].Has(figure.Glitch) })
		row = append(row, amountCell(v.amount(column, r))+render.TextIf(doubted, " (glitch?)"))
	}
	return row
}

// binText returns the bounds of a bin, which are in the unit shown.
func binText(g query.Grouping, low, high float64) string {
	bound := func(shown float64) string { return strconv.FormatFloat(math.Round(shown*1000)/1000, 'f', -1, 64) }
	if g.Quantity == units.Pace {
		bound = units.Duration
	}
	if math.IsInf(high, 1) {
		return bound(low) + "+"
	}
	return bound(low) + " to <" + bound(high)
}
