package answer

import (
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Cell is one item of select, measured and worded. It holds nothing of its recording.
type Cell struct {
	Header, Text string
	Value        float64 // to sort by: the higher the faster, for a pace; NaN for none
	Timed        bool    // it is a length of time
}

// Cells measures the items of select on a subject of one span. It fails only if
// they cannot be read, or the recording lacks what one needs.
func Cells(s figure.Subject, items ...string) ([]Cell, error) {
	q, err := query.Parse(query.Request{Select: items}, query.Subject{Subject: s, Span: s.Steps[0]})
	if err != nil {
		return nil, err
	}
	result, err := q.Run()
	if err != nil || len(result.Rows) == 0 {
		return nil, err
	}
	v := queryView{Selection: render.Selection{Subject: s, Span: s.Steps[0]}, Query: q, Result: result}
	row := v.tableRow("", result.Rows[0])[1:]
	cells := make([]Cell, len(row))
	for i, m := range q.Measures {
		header := strings.TrimSpace(render.ItemName(m.Def, m.Args) + " " + v.figure(m, figure.Value{}).Unit())
		cells[i] = Cell{header, row[i], result.Rows[0].Cells[i].V, m.Def != nil && m.Def.Quantity == units.Time}
	}
	return cells, nil
}
