// Package passes words the reply of find_efforts: the passes over one stretch of road.
package passes

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/render/answer"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// Args are the arguments of find_efforts.
type Args struct {
	ID toolkit.Ref `json:"id" required:"true"`
	toolkit.RangeArgs
	Select []string `json:"select" help:"As in query_streams"`
	Sort   string   `json:"sort" help:"An item or date; asc reverses. Default: fastest"`
	Limit  int      `json:"limit"`
	After  string   `json:"after"`
	Before string   `json:"before"`
}

const usualRows = 10

// A pass has a cell for each column.
type pass = logbook.Pass[[]answer.Cell]

// A Question is what is asked of each pass over a selection.
type Question struct {
	render.Selection
	args    Args
	items   []string
	columns []answer.Cell // as they are for the selection itself
	order   order
}

// An order is sort as it was read.
type order struct {
	column   int // or byTime, or byDate
	reversed bool
}

const byTime, byDate = -1, -2

// NewQuestion reads the arguments against the selection.
func NewQuestion(s render.Selection, args Args) (Question, error) {
	q := Question{Selection: s, args: args, items: args.Select}
	if !s.Set.Has(streams.Time) {
		return q, errors.New("this recording has no times, so its passes cannot be ranked")
	}
	if args.Limit < 0 {
		return q, errors.New("the argument limit must be 1 or more")
	}
	if len(q.items) == 0 {
		q.items = usualItems(s)
	}
	if err := q.readSort(); err != nil {
		return q, toolkit.WithCalls(err, s.RangeCall("find_efforts"))
	}
	return q, nil
}

func usualItems(s render.Selection) []string {
	var items []string
	if s.Set.Has(streams.Distance) {
		items = append(items, "avg("+render.StreamName(streams.Speed, s.Style.Motion() == units.Pace)+")")
	}
	for _, k := range []streams.Key{streams.HeartRate, streams.Power} {
		if s.Set.Has(k) {
			items = append(items, "avg("+k.String()+")")
		}
	}
	return items
}

// readSort settles the order and the columns, of which the item to sort by is one.
func (q *Question) readSort() (err error) {
	item, ascending := strings.CutSuffix(strings.ToLower(strings.TrimSpace(q.args.Sort)), " asc")
	item, descending := strings.CutSuffix(item, " desc")
	var sorted []answer.Cell
	switch item {
	case "", "fastest", "rank", "time", "elapsed":
		q.order = order{byTime, descending}
	case "slowest":
		q.order = order{byTime, true}
	case "date", "newest", "oldest":
		q.order = order{byDate, ascending || item == "oldest"}
	default:
		sorted, err = answer.Cells(q.Subject, item)
		q.items = append(slices.Clip(q.items), item)
	}
	if err == nil && len(q.items) > 0 {
		q.columns, err = answer.Cells(q.Subject, q.items...)
	}
	if err == nil && len(sorted) > 0 {
		q.order.column = slices.IndexFunc(q.columns, func(c answer.Cell) bool { return c.Header == sorted[0].Header })
		q.order.reversed = ascending || sorted[0].Timed && !descending // the least time is the best
	}
	return err
}

// Survey measures the columns on a pass. One that its recording lacks stays empty.
func (q Question) Survey() logbook.Survey[[]answer.Cell] {
	items, columns := q.items, q.columns
	measure := func(s figure.Subject) []answer.Cell {
		cells := slices.Repeat([]answer.Cell{{Value: math.NaN()}}, len(columns))
		for _, item := range items {
			measured, _ := answer.Cells(s, item)
			for _, cell := range measured {
				if i := slices.IndexFunc(columns, func(c answer.Cell) bool { return c.Header == cell.Header }); i >= 0 {
					cells[i] = cell
				}
			}
		}
		return cells
	}
	return logbook.Survey[[]answer.Cell]{Key: fmt.Sprintf("%q", items), System: q.Style.System, Measure: measure}
}

// sorted returns the passes in the order that was asked for, those without the figure last, and words for it.
func (q Question) sorted(passes []pass) ([]pass, string) {
	key := func(p pass) float64 { return -p.Elapsed }
	name, first, last := "", "fastest", "slowest"
	switch column := q.order.column; {
	case column == byDate:
		key = func(p pass) float64 { return float64(p.Activity.Start.Unix()) + p.Start }
		first, last = "newest", "oldest"
	case column >= 0:
		key = func(p pass) float64 { return p.Figures[column].Value }
		name = q.columns[column].Header + " "
		if !q.columns[column].Pace {
			first, last = "highest", "lowest"
		}
	}
	sign := 1.0
	if q.order.reversed {
		sign, first = -1, last
	}
	passes = slices.Clone(passes)
	slices.SortStableFunc(passes, func(a, b pass) int { return cmp.Compare(sign*key(b), sign*key(a)) })
	return passes, name + first + " first"
}
