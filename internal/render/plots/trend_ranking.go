package plots

import (
	"cmp"
	"fmt"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/units"
)

const (
	mostRankings = 4
	rankingRoom  = 20 // rows on a page; a heading takes about one
)

// ranking draws a horizontal bar for each row, in the answer's order.
func (t *trend) ranking() (shares chart.Shares) {
	parts := t.parts(t.Rows, mostRankings)
	room := rankingRoom/len(parts) - 1
	for i, p := range parts {
		wanted := min(len(p.rows), cmp.Or(t.Args.Limit, len(p.rows)))
		group := chart.Group{Label: t.title(p)}
		if min(wanted, room) < len(p.rows) {
			group.Note = fmt.Sprintf("the first %d of %s", min(wanted, room), units.Count(len(p.rows)))
		}
		y, value := t.axis(p)
		if y.Quantity == units.Pace {
			group.Note = format.Dots(group.Note, "longer is faster")
		}
		for _, r := range p.rows[:min(wanted, room)] {
			var names []string
			for grouping, label := range r.Labels {
				names = append(names, t.name(grouping, label, r.Style))
			}
			text := cmp.Or(t.Cell(r, p.column), units.Absent) + render.TextIf(t.isPartial(r), " (partial)")
			group.Rows = append(group.Rows, chart.Row{
				Name: format.Dots(names...), Figure: text, Value: value(r.Values[p.column]),
				Color: chart.Palette()[i], Asks: t.asksAbout(r),
			})
		}
		shares = append(shares, group)
	}
	return shares
}
