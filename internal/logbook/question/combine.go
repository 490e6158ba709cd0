package question

import (
	"cmp"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/units"
)

// A key tells one row from the others. Its labels are indices.
type key struct {
	labels [query.MaxBands]int
	family activity.Sport // empty unless the rows are divided by it
}

// A group is what makes one row.
type group struct {
	key
	shares []contribution // oldest first
}

// A contribution is one activity's part in a row.
type contribution struct {
	*member
	*query.Part
}

// A table is the rows while they are being made.
type table struct {
	*Answer
	labels  [query.MaxBands][]Label // each once, in the order of their first activities
	indices [query.MaxBands]map[Label]int
	groups  []*group
	wholes  map[key]float64 // the seconds that a share is of
}

// combine makes the rows from what each chosen activity gave.
func (a *Answer) combine(members []*member) error {
	a.Lacks, a.Each = map[string]int{}, make([]Measuring, len(a.selected.Items))
	var giving, lacking []*member
	for _, m := range members {
		a.cover(m, a.selected)
		if a.gives(m) {
			giving = append(giving, m)
		} else {
			lacking = append(lacking, m)
		}
	}
	a.BySport = a.dividesBySport(giving)
	t := &table{Answer: a, wholes: map[key]float64{}}
	if err := t.divide(giving); err != nil {
		return err
	}
	slices.SortStableFunc(t.groups, t.compare)
	for _, g := range t.groups {
		a.Rows = append(a.Rows, t.row(g))
	}
	a.Overall = t.overall()
	a.findTrends(lacking)
	a.sortRows()
	return nil
}

// gives reports whether an activity has what the question needs. It may still have no sample that matches.
func (a *Answer) gives(m *member) bool {
	o := &m.selected
	if o.Lacks != "" || o.unread && o.Parts == nil {
		return false
	}
	counted := slices.ContainsFunc(a.Items, func(item Item) bool { return item.Kind == Activities || item.Kind == Days })
	return counted || o.Parts == nil || slices.ContainsFunc(o.Parts, hasFigure)
}

func hasFigure(p query.Part) bool { return slices.ContainsFunc(p.Tallies, figure.Tally.Known) }

// dividesBySport reports whether rows would otherwise combine distance, pace or power across families of sport.
func (a *Answer) dividesBySport(members []*member) bool {
	bound := slices.ContainsFunc(a.Measures(), sportBound)
	for _, g := range a.Groupings {
		switch {
		case g.Kind == OfActivity, g.Name == "sport":
			return false
		case g.Kind == OfReadings:
			bound = bound || boundQuantity(g.Readings.Quantity)
		case g.Kind == OfFigure:
			bound = bound || slices.ContainsFunc(g.Figure.Items(), func(i int) bool {
				return sportBound(a.whole.Items[i].Measure)
			})
		}
	}
	members = slices.DeleteFunc(slices.Clone(members), func(m *member) bool { return m.selected.Parts == nil })
	return bound && slices.ContainsFunc(members, func(m *member) bool { return m.family != members[0].family })
}

// index returns the number of a label of the i-th grouping.
func (t *table) index(i int, label Label) int {
	n, known := t.indices[i][label]
	if !known {
		if t.indices[i] == nil {
			t.indices[i] = map[Label]int{}
		}
		n = len(t.labels[i])
		t.indices[i][label], t.labels[i] = n, append(t.labels[i], label)
	}
	return n
}

// label returns the label of each member in each grouping of whole activities.
func (t *table) label(members []*member) (labels [query.MaxBands][]Label, err error) {
	for i, g := range t.Groupings {
		switch g.Kind {
		case OfReadings:
		case OfFigure:
			for _, m := range members {
				labels[i] = append(labels[i], t.binOf(g, m))
			}
		default:
			var unread string
			labels[i], unread, err = g.Label(t.Scope, activitiesOf(members))
			if err != nil {
				return labels, err
			}
			t.WhyUnread = cmp.Or(t.WhyUnread, unread)
		}
	}
	return labels, nil
}

// divide puts every part of every member into its group.
func (t *table) divide(members []*member) error {
	if slices.ContainsFunc(t.Groupings, func(g Grouping) bool { return g.Kind == Streak }) {
		members = slices.DeleteFunc(members, func(m *member) bool { return m.selected.Parts == nil })
	}
	labels, err := t.label(members)
	if err != nil {
		return err
	}
	byKey := map[key]*group{}
	for n, m := range members {
		if slices.ContainsFunc(labels[:], func(own []Label) bool { return own != nil && own[n].None }) {
			t.Ungrouped++
			continue
		}
		var k key
		if t.BySport {
			k.family = m.family
		}
		for i, own := range labels {
			if own != nil {
				k.labels[i] = t.index(i, own[n])
			}
		}
		if !t.sharesOfBand() {
			t.wholes[t.wholeKey(k)] += m.selected.Readable
		}
		for i := range m.selected.Parts {
			part := &m.selected.Parts[i]
			k = t.withBands(k, part)
			if byKey[k] == nil {
				byKey[k] = &group{key: k}
				t.groups = append(t.groups, byKey[k])
			}
			byKey[k].shares = append(byKey[k].shares, contribution{m, part})
			t.addToBand(k, part)
		}
	}
	return nil
}

func (t *table) withBands(k key, part *query.Part) key {
	for i := range t.Groupings {
		if g := &t.Groupings[i]; g.Kind == OfReadings {
			band := part.Bands[g.band]
			k.labels[i] = t.index(i, Label{Order: float64(band.Number) + band.Low, Band: band})
		}
	}
	return k
}

// sharesOfBand reports whether a share is of the time in a zone or a bin, as that is the first of two groupings.
func (t *table) sharesOfBand() bool {
	return len(t.Groupings) == 2 && t.Groupings[0].Kind == OfReadings
}

func (t *table) addToBand(k key, part *query.Part) {
	for i := range part.Tallies {
		if t.selected.Items[i].Def == figure.Share && t.sharesOfBand() && part.Tallies[i].Known() {
			t.wholes[t.wholeKey(k)] += part.Tallies[i].V
		}
	}
}

// wholeKey returns the key of what a row's share is of: its first grouping, if
// anything divides that further, and otherwise all the rows.
func (t *table) wholeKey(k key) key {
	k.labels[1] = 0
	narrowed := t.selected.Samples != nil && len(t.Groupings) == 1 && t.Groupings[0].Kind != OfReadings
	if len(t.Groupings) < 2 && !narrowed {
		k.labels[0] = 0
	}
	if !t.OfSamples() { // then the families are shares too
		k.family = ""
	}
	return k
}

// compare orders two groups by their labels.
func (t *table) compare(x, y *group) int {
	for i := range t.Groupings {
		own, other := x.labels[i], y.labels[i]
		if order := cmp.Or(cmp.Compare(t.labels[i][own].Order, t.labels[i][other].Order), own-other); order != 0 {
			return order
		}
		if i == 0 && x.family != y.family {
			break
		}
	}
	return cmp.Compare(x.family, y.family)
}

func (t *table) row(g *group) Row {
	first := g.shares[0]
	r := Row{Sport: first.family, Style: first.style}
	for i := range t.Groupings {
		r.Labels = append(r.Labels, t.labels[i][g.labels[i]])
	}
	for _, c := range g.shares {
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
	r.Values = make([]query.Amount, len(t.Columns))
	for i, column := range t.Columns {
		r.Values[i] = evaluate(column, r.Style, func(i int) query.Amount { return t.amount(i, r.Style, r.Cells[i].V) })
	}
	return r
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
		return plain(float64(count(g.shares, item.Kind == Days)))
	case Across:
		return t.across(item, g)
	}
	total := figure.Total{Def: item.Def, Args: item.Args}
	picks := item.Combine.Picks() && !t.ByActivity()
	for i, c := range g.shares {
		if own := c.Tallies[item.measured]; !picks || t.mayHold(c.member, own) {
			total.Add(own, i)
		}
	}
	cell := Cell{Value: total.Value(style)}
	switch {
	case item.Combine == figure.Shared:
		return plain(100 * cell.V / t.wholes[t.wholeKey(g.key)])
	case picks && cell.Known():
		cell.From = g.shares[total.From].Activity
	}
	return cell
}

// count returns how many activities, or how many days, have time in a row.
func count(shares []contribution, days bool) (n int) {
	seen := map[time.Time]bool{}
	for _, c := range shares {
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

// mayHold reports whether an activity's figures may be a best or an extreme, and notes it if not.
func (t *table) mayHold(m *member, figures ...figure.Tally) bool {
	if !slices.ContainsFunc(figures, figure.Tally.Known) {
		return true
	}
	if !m.Standing.NoRecords && !slices.ContainsFunc(figures, figure.Tally.Unbelievable) {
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
	for _, c := range g.shares {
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
		if picks && !t.ByActivity() && slices.ContainsFunc(inner, func(i int) bool { return !t.mayHold(c.member, c.Tallies[i]) }) {
			continue
		}
		values, owners = append(values, v), append(owners, c)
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

// sortRows puts the rows in the order of sort, those without a figure last. Rows
// that are divided by sport are ranked within it, the first of each coming first.
func (a *Answer) sortRows() {
	if a.Sort < 0 {
		if a.Reversed {
			slices.Reverse(a.Rows)
		}
		return
	}
	type ranked struct {
		*Row
		merit float64
		place int
	}
	rows := make([]ranked, len(a.Rows))
	unsorted := slices.Clone(a.Rows)
	for i, r := range unsorted {
		rows[i] = ranked{Row: &unsorted[i], merit: a.merit(r)}
	}
	slices.SortStableFunc(rows, func(x, y ranked) int { return cmp.Compare(y.merit, x.merit) }) // NaN is the least
	if a.BySport {
		places := map[activity.Sport]int{}
		for i := range rows {
			rows[i].place = places[rows[i].Sport]
			places[rows[i].Sport]++
		}
		slices.SortStableFunc(rows, func(x, y ranked) int { return x.place - y.place })
	}
	for i := range rows {
		a.Rows[i] = *rows[i].Row
	}
}

// Tied returns how many rows after the n-th have the same value as it in the column of sort.
func (a *Answer) Tied(n int) (tied int) {
	if a.Sort < 0 || a.BySport {
		return 0
	}
	for _, r := range a.Rows[n+1:] {
		if a.merit(r) != a.merit(a.Rows[n]) {
			break
		}
		tied++
	}
	return tied
}

// merit is higher for a row that comes earlier.
func (a *Answer) merit(r Row) float64 {
	value := r.Values[a.Sort]
	merit := value.V
	if value.Quantity == units.Pace {
		merit = -merit
	}
	// Rows can differ in their units, but stored values do not. That of a pace is a speed.
	if i, single := a.Columns[a.Sort].Item(); single && a.Items[i].Def != nil && !math.IsNaN(merit) {
		merit = r.Cells[i].V
	}
	if a.Reversed {
		return -merit
	}
	return merit
}
