package question

import (
	"fmt"
	"maps"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A Plan is a request that has been read.
type Plan struct {
	// Columns are the items of select. Their own items are Items.
	Columns   []*query.Formula
	Items     []Item
	Groupings []Grouping
	// Labels are the words of select that name a row, such as "month". They add no column.
	Labels []string
	// Sort is the column that the rows are sorted by, or -1 for their labels.
	Sort     int
	Reversed bool // lowest first; of labels, the newest first
	// Readings say how where and samples were read, for one sport of each gait.
	Readings []Reading
	// Subject stands in for the recordings, to name their streams.
	Subject figure.Subject
	// AssumedReserve is the W′ in kJ that a wbal assumes, or 0.
	AssumedReserve float64

	where     condition // nil without one
	whole     *asking   // of whole activities: what where and bin(figure, n) look at
	selected  *asking   // of the samples of each row
	reader    query.Reader
	scope     Scope
	relatives []expr.Call // of cumulative and share(figure)
}

// A Reading is how the conditions were read for the activities of one gait.
type Reading struct {
	Sport   activity.Sport
	Samples string
}

// An asking is some measures that are taken of each activity.
type asking struct {
	query.Asked
	key  string // names all that the measures depend on
	laps bool
}

// index returns the place of an item, adding it if need be.
func (a *asking) index(item query.Item) int {
	i := slices.IndexFunc(a.Items, func(other query.Item) bool { return other.Measure == item.Measure })
	if i >= 0 {
		return i
	}
	if len(a.Items) == query.MaxMeasures {
		item.Call.Fail("there are too many items: the limit is %d", query.MaxMeasures)
	}
	a.Items = append(a.Items, item)
	return len(a.Items) - 1
}

// newPlan reads a request for activities of some sports, the commonest first.
func newPlan(s Scope, r Request, sports []activity.Sport, fields []streams.Field) (*Plan, error) {
	p := &Plan{Sort: -1, whole: &asking{}, selected: &asking{}, scope: s}
	p.reader = query.NewReader(sports[0], s.System, fields, otherItems())
	err := expr.Catch(func() {
		named := p.columns(r.Select)
		if tree := expr.Choice(r.Where, p.vocabulary()); tree != nil {
			p.where = p.condition(tree)
		}
		p.samples(r.Samples, sports, fields)
		for _, g := range expr.GroupAcross(r.GroupBy, query.MaxBands) {
			p.group(g)
		}
		p.addDefaults()
		p.sort(r.Sort, named)
		p.checkCombined()
		p.checkRelatives()
	})
	if err != nil {
		return nil, err
	}
	p.Subject = p.reader.Subject()
	p.AssumedReserve = p.reader.AssumedReserve()
	p.whole.Fields, p.selected.Fields = fields, fields
	clock := fmt.Sprint(s.Period.OwnClocks, s.Period.Now.Location(), fields)
	p.whole.key = fmt.Sprintf("%q", []string{"where", r.Where, r.GroupBy, clock})
	p.selected.key = p.selectedKey(r, clock)
	p.whole.laps, p.selected.laps = p.reader.Laps(), p.reader.Laps()
	return p, nil
}

// columns reads select, and returns the items that it gives names to.
func (p *Plan) columns(items []string) map[string]expr.Term {
	named := map[string]expr.Term{}
	for _, typed := range items {
		selection := expr.SelectAcross(typed, labelWords())
		for _, term := range selection.Terms {
			p.column(term)
		}
		maps.Copy(named, selection.Named)
		p.Labels = append(p.Labels, selection.Labels...)
	}
	return named
}

// selectedKey leaves out what does not change the measuring, so that another
// order, period or calendar grouping finds the same results in memory.
func (p *Plan) selectedKey(r Request, clock string) string {
	parts := []string{"select", r.Samples, clock}
	for _, item := range p.selected.Items {
		names := p.Subject.Set.Name(item.Stream) + " " + p.Subject.Set.Name(item.Other)
		parts = append(parts, fmt.Sprint(item.Name, item.Args, item.When, names))
		if item.When != "" { // its numbers may be bare, and then depend on the sport
			parts = append(parts, item.Call.To(item.Call.End))
		}
	}
	if p.selected.Bands != nil {
		parts = append(parts, r.GroupBy)
	}
	return fmt.Sprintf("%q", parts)
}

// samples reads the condition on samples. Bare numbers are in each sport's own units.
func (p *Plan) samples(typed string, sports []activity.Sport, fields []streams.Field) {
	tree := expr.Samples(typed)
	p.selected.Samples = tree
	for i, sport := range sports {
		reading := Reading{Sport: sport}
		switch {
		case tree == nil:
		case i == 0:
			reading.Samples = p.reader.Samples(tree)
		default:
			other := query.NewReader(sport, p.scope.System, fields, nil)
			_ = expr.Catch(func() { reading.Samples = other.Samples(tree) }) // its activities will say what they lack
		}
		p.Readings = append(p.Readings, reading)
	}
}

// addDefaults selects what a request leaves unsaid.
func (p *Plan) addDefaults() {
	if p.Columns != nil {
		return
	}
	typed := "duration, distance"
	if p.selected.Bands != nil {
		typed = "duration, share"
	}
	for _, term := range expr.SelectAcross(typed, nil).Terms {
		p.column(term)
	}
}

// sort reads the order of the rows. An item that is not selected is added.
func (p *Plan) sort(typed string, named map[string]expr.Term) {
	term, ascending, _ := expr.Sort(typed)
	if term == nil {
		return
	}
	call, isCall := term.(expr.Call)
	switch {
	case !isCall || !call.Plain():
	case named[call.Text] != nil:
		term = named[call.Text]
	case slices.Contains(labelWords(), call.Text):
		p.Reversed = !ascending
		return
	}
	p.Sort = p.column(term)
	p.Reversed = ascending
}

// checkCombined fails if a figure that only one activity can have is asked of several.
func (p *Plan) checkCombined() {
	if p.ByActivity() {
		return
	}
	for _, item := range p.Items {
		if item.Kind != Measured || item.Combine != figure.OneByOne {
			continue
		}
		call := p.selected.Items[item.measured].Call
		call.NeedsGroups("activity", "%s is of one activity, so it needs group_by=activity, "+
			"or a figure around it, as in avg(%s)", item.Name, call.To(call.End))
	}
}

// ByActivity reports whether each row is of one activity.
func (p *Plan) ByActivity() bool {
	return slices.ContainsFunc(p.Groupings, func(g Grouping) bool { return g.Kind == OfActivity })
}

// OfSamples reports whether the rows are of some of the activities' samples only.
func (p *Plan) OfSamples() bool { return !p.selected.Whole() }

// Measures returns what is measured of each row's activities. [Item.Inner] and [Coverage] count by it.
func (p *Plan) Measures() []query.Measure { return measuresOf(p.selected) }

// WholeMeasures returns what where and [Grouping.Figure] look at.
func (p *Plan) WholeMeasures() []query.Measure { return measuresOf(p.whole) }

func measuresOf(a *asking) (measures []query.Measure) {
	for _, item := range a.Items {
		measures = append(measures, item.Measure)
	}
	return measures
}
