package question

import (
	"math"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/query"
)

// relativeKinds are the functions that set a row's total against those of the other rows.
var relativeKinds = map[string]ItemKind{"cumulative": Running, "cumsum": Running, "share": PartOfAll}

func isRelative(call expr.Call) bool {
	_, named := relativeKinds[call.Text]
	return named && len(call.Arguments) == 1
}

// relative reads cumulative(distance) or share(distance).
func (p *Plan) relative(call expr.Call) Item {
	inner, single := call.Arguments[0].AsTerm().(expr.Call)
	if !single || isRelative(inner) {
		call.Fail("%s takes one figure that adds up, as in %[1]s(distance)", call.Text)
	}
	of := p.item(inner)
	if !p.Items[of].addsUp() {
		inner.Fail("%s takes a figure that adds up, such as distance, duration or activities", call.Text)
	}
	p.relatives = append(p.relatives, call)
	item := Item{Kind: relativeKinds[call.Text], Of: of, Measure: p.Items[of].Measure}
	if item.Kind == PartOfAll {
		item.Measure = query.Measure{Def: figure.Share}
	}
	return item
}

// checkRelatives fails unless one grouping makes the rows that they go over.
func (p *Plan) checkRelatives() {
	if len(p.relatives) > 0 && len(p.Groupings) != 1 {
		call := p.relatives[0]
		call.NeedsGroups("month", "%s(…) goes over rows, so it needs exactly one grouping", call.Text)
	}
}

// relate fills in the relative items. The rows are in the order of their labels.
func (t *table) relate() {
	if len(t.relatives) == 0 {
		return
	}
	for i, item := range t.Items {
		if item.Kind == Running || item.Kind == PartOfAll {
			t.relateItem(i, item)
		}
	}
	for n := range t.Rows {
		t.workOut(&t.Rows[n])
	}
}

// relateItem adds up each family of sport by itself, if the figure means something else in each.
func (t *table) relateItem(i int, item Item) {
	base := t.Items[item.Of]
	apart := base.Def != nil && sportBound(base.Measure)
	series := func(r Row) activity.Sport {
		if apart {
			return r.Sport
		}
		return ""
	}
	sums := map[activity.Sport]float64{}
	for _, r := range t.Rows {
		if own := r.Cells[item.Of].V; !math.IsNaN(own) {
			sums[series(r)] += own
		}
		r.Cells[i] = plain(sums[series(r)])
	}
	if item.Kind == Running {
		return
	}
	for _, r := range t.Rows {
		r.Cells[i] = plain(100 * r.Cells[item.Of].V / sums[series(r)])
	}
}
