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
	Value        float64 // to sort by; NaN for none
	Timed        bool    // it is a length of time
	Pace         bool    // it is shown as a pace, and Value is the speed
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
	row := result.Rows[0]
	texts := v.tableRow("", row)[1:]
	cells := make([]Cell, len(q.Columns))
	for i, column := range q.Columns {
		cell := Cell{Header: v.title(column), Text: texts[i]}
		if item, single := column.Item(); single {
			def := q.Measures[item].Def
			cell.Value = row.Cells[item].V
			cell.Timed = def != nil && def.Quantity == units.Time
			cell.Pace = strings.Contains(cell.Header, "min/")
		} else {
			amount := v.amount(column, row)
			cell.Value = amount.V
			cell.Timed = amount.Clocked()
		}
		cells[i] = cell
	}
	return cells, nil
}
