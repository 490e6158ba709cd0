package question

import (
	"cmp"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/query"
)

// A key tells one row from the others. Its labels are indices.
type key struct {
	labels [query.MaxBands]int
	family activity.Sport // empty unless the rows are divided by it
}

// A group is what makes one row.
type group struct {
	key
	contributions []contribution // oldest first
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
	a.Lacks = map[string]int{}
	a.Each = make([]Measuring, len(a.selected.Items))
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
	t.relate()
	a.Overall, a.Empty = t.overall(), t.emptyPeriods()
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
	isCount := func(item Item) bool { return item.Kind == Activities || item.Kind == Days }
	counted := slices.ContainsFunc(a.Items, isCount)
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
		t.indices[i][label] = n
		t.labels[i] = append(t.labels[i], label)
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
			byKey[k].contributions = append(byKey[k].contributions, contribution{m, part})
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
		order := cmp.Or(cmp.Compare(t.labels[i][own].Order, t.labels[i][other].Order), own-other)
		if order != 0 {
			return order
		}
		if i == 0 && x.family != y.family {
			break
		}
	}
	return cmp.Compare(x.family, y.family)
}
