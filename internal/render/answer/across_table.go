package answer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/logbook/question"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/units"
)

// nameTokens is the most that a name costs in a row.
const nameTokens = 20

// A table is the rows as lines. A line has one row or, if the table is wide, one for each zone.
type table struct {
	Across
	lines  [][]question.Row
	zones  int           // the columns of a wide table; otherwise 0
	styles []units.Style // of the rows, each once
	mixed  bool          // the rows are of several sports
	worded map[int][]string
}

func (v Across) table() *table {
	t := &table{Across: v, worded: map[int][]string{}}
	wide := len(v.Groupings) == 2 && v.Groupings[1].Readings.Kind == query.InZones &&
		len(v.Columns) == 1 && v.Sort < 0 && !v.Reversed && !v.BySport
	for i, r := range v.Rows {
		if !slices.Contains(t.styles, r.Style) {
			t.styles = append(t.styles, r.Style)
		}
		t.mixed = t.mixed || v.sportOf(r) != v.sportOf(v.Rows[0])
		if wide {
			t.zones = max(t.zones, r.Labels[1].Band.Number)
		}
		if wide && i > 0 && r.Labels[0] == v.Rows[i-1].Labels[0] {
			last := len(t.lines) - 1
			t.lines[last] = t.lines[last][:len(t.lines[last])+1] // a line is a window on v.Rows
		} else {
			t.lines = append(t.lines, v.Rows[i:i+1])
		}
	}
	return t
}

// placed returns how many lines from an offset on it takes to give each sport so many.
func (t *table) placed(offset, each int) int {
	counts := map[activity.Sport]int{}
	for i, line := range t.lines[offset:] {
		counts[line[0].Sport]++
		if counts[line[0].Sport] > each {
			return i
		}
	}
	return len(t.lines) - offset
}

// text returns so many lines from an offset on, under a header.
func (t *table) text(offset, n int) string {
	var rows [][]string
	partial := false
	for i := offset; i < offset+n; i++ {
		if t.worded[i] == nil {
			t.worded[i] = t.line(t.lines[i])
		}
		rows = append(rows, t.worded[i])
		partial = partial || t.partial(t.lines[i][0])
	}
	var title string
	if t.zones > 0 {
		title = t.title(0) + " by zone of " + t.Groupings[1].Readings.String() + ":"
	}
	return format.Lines(title, format.Table(t.header(), rows), render.TextIf(partial, "* not all of it is covered"))
}

// groupings returns those that have columns of their own.
func (t *table) groupings() []question.Grouping {
	if t.zones > 0 {
		return t.Groupings[:1]
	}
	return t.Groupings
}

// counted reports whether the rows end with their number of activities.
func (t *table) counted() bool {
	selected := slices.ContainsFunc(t.Columns, func(f *query.Formula) bool {
		i, single := f.Item()
		return single && t.Items[i].Kind == question.Activities
	})
	return !selected && !t.ByActivity()
}

// sportOf returns the sport of a row's activity, such as a trail run. A row of several has their family.
func (v Across) sportOf(r question.Row) activity.Sport {
	i := slices.IndexFunc(v.Groupings, func(g question.Grouping) bool { return g.Kind == question.OfActivity })
	if i < 0 {
		return r.Sport
	}
	return r.Labels[i].Activity.Sport
}

func (t *table) namesSport() bool { return t.BySport || t.ByActivity() && t.mixed }

func (t *table) header() (header []string) {
	for _, g := range t.groupings() {
		header = append(header, t.groupHeader(g)...)
	}
	if t.namesSport() {
		header = append(header, "sport")
	}
	for zone := range t.zones {
		header = append(header, "Z"+strconv.Itoa(zone+1))
	}
	if t.zones > 0 {
		return header
	}
	for i := range t.Columns {
		header = append(header, t.title(i))
	}
	if t.counted() {
		header = append(header, "activities")
	}
	return header
}

// title returns a column's name, with its unit unless that differs from row to row.
func (t *table) title(column int) string {
	unit := render.TextIf(t.oneUnit(column), t.Unit(column, t.styles[0]))
	return strings.TrimSpace(t.ColumnName(column) + " " + unit)
}

func (t *table) oneUnit(column int) bool {
	differs := func(s units.Style) bool { return t.Unit(column, s) != t.Unit(column, t.styles[0]) }
	return !slices.ContainsFunc(t.styles[1:], differs)
}

func (t *table) groupHeader(g question.Grouping) []string {
	switch {
	case g.Kind == question.OfActivity:
		return []string{"id", "date", "name"}
	case g.Name == "week":
		return []string{"week from"}
	case g.Kind == question.OfFigure:
		return []string{t.formulaName(g.Figure, t.WholeMeasures())}
	case g.Readings.Kind == query.InZones:
		return []string{"zone(" + g.Readings.String() + ")"}
	case g.Kind == question.OfReadings:
		return []string{g.Readings.String()}
	}
	return []string{g.Name}
}

func (t *table) line(rows []question.Row) (cells []string) {
	r := rows[0]
	for i, g := range t.groupings() {
		label := r.Labels[i]
		if g.Kind == question.OfActivity {
			a := label.Activity
			name := render.TextIf(a.Name != "", format.Quote(a.Name, nameTokens)) +
				render.TextIf(a.Standing.NoRecords, " (excluded from records)")
			cells = append(cells, a.ID, dayText(label.First), strings.TrimSpace(name))
			continue
		}
		mark := render.TextIf(g.Kind == question.Calendar && t.Partial(label), "*")
		cells = append(cells, t.LabelText(g, label, r.Style)+mark)
	}
	if t.namesSport() {
		cells = append(cells, t.sportOf(r).Label())
	}
	if t.zones > 0 {
		zones := slices.Repeat([]string{units.Absent}, t.zones)
		for _, own := range rows {
			zones[own.Labels[1].Band.Number-1] = t.tableCell(own, 0)
		}
		return append(cells, zones...)
	}
	for i := range t.Columns {
		cells = append(cells, t.tableCell(r, i))
	}
	if t.counted() {
		cells = append(cells, units.Count(r.Activities))
	}
	return cells
}

func (t *table) partial(r question.Row) bool {
	for i, g := range t.Groupings {
		if g.Kind == question.Calendar && t.Partial(r.Labels[i]) {
			return true
		}
	}
	return false
}

func (t *table) tableCell(r question.Row, column int) string {
	text := cmp.Or(t.cell(r, column, !t.oneUnit(column)), units.Absent)
	if from := t.Holder(r, column); from != nil && !t.ByActivity() {
		text += " (id " + from.ID + ")"
	}
	return text
}

func dayText(day time.Time) string { return render.TextIf(day.Year() > 1, day.Format(time.DateOnly)) }

// LabelText names a group.
func (v Across) LabelText(g question.Grouping, label question.Label, style units.Style) string {
	switch g.Kind {
	case question.Calendar:
		return periodText(g.Name, label.First)
	case question.Streak:
		return dayText(label.First) + render.TextIf(label.Last.After(label.First), " to "+dayText(label.Last))
	case question.OfActivity:
		return label.Activity.ID
	case question.Typed:
		text := cmp.Or(render.TextIf(label.Text != "", format.Quote(label.Text, nameTokens)), "none")
		if label.Activity != nil {
			text += " (as id " + label.Activity.ID + ")"
		}
		return text
	case question.OfFigure:
		low, _, _ := strings.Cut(literalText(v.BinAmount(g, style, label.Band.Low)), " ")
		return low + " to <" + literalText(v.BinAmount(g, style, label.Band.High))
	case question.OfReadings:
		if g.Readings.Kind == query.InZones {
			return "Z" + strconv.Itoa(label.Band.Number)
		}
		unit := cmp.Or(g.Readings.Own.Unit, style.Unit(g.Readings.Quantity))
		return strings.TrimSpace(binText(g.Readings, label.Band.Low, label.Band.High) + " " + unit)
	}
	return label.Text
}

func periodText(name string, first time.Time) string {
	switch name {
	case "month":
		return first.Format("2006-01")
	case "quarter":
		return fmt.Sprintf("%d Q%d", first.Year(), (first.Month()+2)/3)
	case "year":
		return first.Format("2006")
	}
	return dayText(first)
}

// figure returns the figure that a column is, ready to be worded, unless it is arithmetic.
func (v Across) figure(column int, cells []question.Cell, style units.Style) (f render.Figure, ok bool) {
	i, single := v.Columns[column].Item()
	if !single || v.Items[i].Def == nil {
		return f, false
	}
	f = render.Figure{Def: v.Items[i].Def, Args: v.Items[i].Args, Of: v.Subject}
	f.Of.Style = style
	if cells != nil {
		f.Value = cells[i].Value
	}
	return f, true
}

// Unit returns the unit of a column, as its title gives it.
func (v Across) Unit(column int, style units.Style) string {
	if f, ok := v.figure(column, nil, style); ok {
		return f.Unit()
	}
	_, unit := v.Blank(column, style).Shown()
	return unit
}

// cell returns a value with its marks of doubt, or "" if there is none.
func (v Across) cell(r question.Row, column int, withUnit bool) string {
	f, single := v.figure(column, r.Cells, r.Style)
	switch {
	case single && !f.Known(), !single && math.IsNaN(r.Values[column].V):
		return ""
	case !single && withUnit:
		return amountText(r.Values[column])
	case !single:
		return amountCell(r.Values[column])
	}
	text := f.Cell()
	if withUnit && f.Def != figure.Trend {
		text = f.Text() + strings.TrimPrefix(text, f.Number())
	}
	if f.Def == figure.Best && f.Args.Metres > 0 {
		text += " in " + units.Duration(f.Args.Metres/f.V)
	}
	return text
}

// Holder returns the activity that a column's best or extreme is from, or nil.
func (v Across) Holder(r question.Row, column int) *activity.Activity {
	if i, single := v.Columns[column].Item(); single {
		return r.Cells[i].From
	}
	return nil
}
