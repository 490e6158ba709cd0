package question

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/units"
)

func (t *table) row(g *group) Row {
	first := g.contributions[0]
	r := Row{Sport: first.family, Style: first.style}
	for i := range t.Groupings {
		r.Labels = append(r.Labels, t.labels[i][g.labels[i]])
	}
	for _, c := range g.contributions {
		if c.family != first.family {
			r.Sport = ""
		}
		if c.style != first.style {
			r.Style = units.Style{System: t.System}
		}
		if !c.Empty && (len(c.Tallies) == 0 || hasFigure(*c.Part)) {
			r.Activities++
		}
	}
	r.Cells = make([]Cell, len(t.Items))
	for i, item := range t.Items {
		r.Cells[i] = t.cell(item, g, r.Style)
	}
	t.workOut(&r)
	return r
}

// workOut gives a row the values of the columns, from its cells.
func (t *table) workOut(r *Row) {
	r.Values = make([]query.Amount, len(t.Columns))
	amount := func(i int) query.Amount { return t.amount(i, r.Style, r.Cells[i].V) }
	for i, column := range t.Columns {
		r.Values[i] = evaluate(column, r.Style, amount)
	}
}

// evaluate works out a formula. Its units can go together in one sport and not in another, where it has no value.
func evaluate(f *query.Formula, style units.Style, item func(int) query.Amount) query.Amount {
	a := query.Amount{V: math.NaN()}
	_ = expr.Catch(func() { a = f.Eval(style, item) })
	return a
}

func plain(v float64) Cell { return Cell{Value: figure.Value{V: v, Sampled: v}} }

func (t *table) cell(item Item, g *group, style units.Style) Cell {
	switch item.Kind {
	case Activities, Days:
		return plain(float64(count(g.contributions, item.Kind == Days)))
	case Across:
		return t.across(item, g)
	case Running, PartOfAll: // see [table.relate]
		return plain(math.NaN())
	}
	total := figure.Total{Def: item.Def, Args: item.Args}
	picks := item.Combine.Picks() && !t.ByActivity()
	for i, c := range g.contributions {
		if own := c.Tallies[item.measured]; !picks || t.mayHold(c.member, own) {
			total.Add(own, i)
		}
	}
	cell := Cell{Value: total.Value(style)}
	switch {
	case item.Combine == figure.Shared:
		return plain(100 * cell.V / t.wholes[t.wholeKey(g.key)])
	case picks && cell.Known():
		cell.From = g.contributions[total.From].Activity
	}
	return cell
}

// count returns how many activities, or how many days, have time in a row.
func count(contributions []contribution, days bool) (n int) {
	seen := map[time.Time]bool{}
	for _, c := range contributions {
		switch {
		case c.Empty:
		case !days:
			n++
		case !c.local.IsZero():
			seen[calendar.Day(c.local)] = true
		}
	}
	return n + len(seen)
}

// mayHold reports whether an activity's figure may be a best or an extreme, and notes it if not.
func (t *table) mayHold(m *member, own figure.Tally) bool {
	if !own.Known() || !m.Standing.NoRecords && !own.Unbelievable() {
		return true
	}
	if !slices.Contains(t.Barred, m.Activity) {
		t.Barred = append(t.Barred, m.Activity)
	}
	return false
}

// across returns a statistic of the figures of a row's activities.
func (t *table) across(item Item, g *group) Cell {
	picks := item.Statistic == Highest || item.Statistic == Lowest
	inner := item.Inner.Items()
	var values []float64 // of a pace, the time per metre
	var owners []contribution
	for _, c := range g.contributions {
		v := c.Tallies[inner[0]].V
		switch {
		case item.Def == nil:
			v = evaluate(item.Inner, c.style, func(i int) query.Amount {
				return t.selected.Items[i].Amount(c.style, c.Tallies[i].V)
			}).V
		case item.paced():
			v = 1 / v
		}
		if math.IsNaN(v) || math.IsInf(v, 0) {
			continue
		}
		barred := func(i int) bool { return !t.mayHold(c.member, c.Tallies[i]) }
		if picks && !t.ByActivity() && slices.ContainsFunc(inner, barred) {
			continue
		}
		values = append(values, v)
		owners = append(owners, c)
	}
	if len(values) == 0 {
		return Cell{Value: figure.Value{V: math.NaN(), Sampled: math.NaN(), Reason: analysis.NoReadings}}
	}
	v, from := statistic(item, values)
	if item.paced() {
		v = 1 / v
	}
	cell := plain(v)
	if picks {
		own := owners[from].Tallies[inner[0]]
		cell.From, cell.Warnings, cell.Seconds = owners[from].Activity, own.Warnings, own.Weight
	}
	return cell
}

// statistic returns that of some values and, if it is an extreme, the index of the first that has it.
func statistic(item Item, values []float64) (v float64, from int) {
	switch item.Statistic {
	case Highest:
		from = floats.MaxIdx(values)
	case Lowest:
		from = floats.MinIdx(values)
	case Sum:
		return floats.Sum(values), 0
	case Mean:
		return stat.Mean(values, nil), 0
	case Deviation:
		return stat.StdDev(values, nil), 0
	case Percentile: // between the two nearest, so that the median is the usual one
		slices.Sort(values)
		at := item.Percent / 100 * float64(len(values)-1)
		below, above := values[int(math.Floor(at))], values[int(math.Ceil(at))]
		return below + (above-below)*(at-math.Floor(at)), 0
	}
	return values[from], from
}
