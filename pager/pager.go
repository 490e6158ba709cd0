// Package pager cuts rows into pages that fit a budget, and makes the cursors
// that lead from one page to the next.
//
// A server cannot tell which conversation is calling, and may restart between
// two pages, so nothing is remembered: the same rows always give the same
// pages, and a cursor carries all that is needed to find its page again.
package pager

import (
	"errors"
	"hash/crc32"
	"sort"

	"github.com/mcp-strava/mcp-strava/streams"
)

// ErrRowTooLarge is returned when a single row is more than a page can hold.
var ErrRowTooLarge = errors.New("one row alone is more than a page holds")

// leastFill is how full pages must be for a boundary to be worth stopping at.
const leastFill = 0.75

// A Plan is the pages of a span. Together they hold every row exactly once.
type Plan struct {
	starts []int // of each page, and then the row after the last
	layout uint16
}

// New cuts a span into pages whose rows cost at most capacity. A page starts at
// one of the preferred rows, which are in order, wherever that leaves the pages
// before it three quarters full; a long lap is spread evenly to end with a page.
func New(span streams.Span, cost func(row int) int, capacity int, preferred []int) (*Plan, error) {
	n := span.Len()
	before := make([]int, n+1) // the cost of the rows before each
	for i := range n {
		c := cost(span.First + i)
		if c > capacity {
			return nil, ErrRowTooLarge
		}
		before[i+1] = before[i] + c
	}
	var stops []int
	for _, row := range preferred {
		if row > span.First && row <= span.Last {
			stops = append(stops, row-span.First)
		}
	}
	stops = append(stops, n)

	p := &Plan{}
	for start := 0; start < n; {
		p.starts = append(p.starts, span.First+start)
		stops = stops[sort.SearchInts(stops, start+1):]
		start = pageEnd(before, start, capacity, stops)
	}
	p.starts = append(p.starts, span.Last+1)
	sum := crc32.NewIEEE()
	for _, start := range p.starts {
		_, _ = sum.Write([]byte{byte(start), byte(start >> 8), byte(start >> 16)}) // a hash cannot fail
	}
	p.layout = uint16(sum.Sum32())
	return p, nil
}

// pageEnd returns the row after the page that begins at start. It aims at the
// stop that the fewest well-filled pages reach, the farthest of those.
func pageEnd(before []int, start, capacity int, stops []int) int {
	share, pages := capacity, 0
	for s, stop := range stops {
		cost := before[stop] - before[start]
		need := max(1, (cost+capacity-1)/capacity)
		if pages > 0 && need > pages {
			break
		}
		if float64(cost) >= leastFill*float64(need*capacity) || need == 1 && s == len(stops)-1 {
			share, pages = (cost+need-1)/need, need
		}
	}
	end := sort.SearchInts(before, before[start]+share)
	if end >= len(before) || before[end]-before[start] > capacity {
		end--
	}
	return max(end, start+1)
}

// Pages returns the number of pages.
func (p *Plan) Pages() int { return len(p.starts) - 1 }

// Page returns the rows of a page, counted from 1.
func (p *Plan) Page(number int) streams.Span {
	return streams.Span{First: p.starts[number-1], Last: p.starts[number] - 1}
}

// Find returns the page that holds a row, or the nearest one.
func (p *Plan) Find(row int) int { return max(1, min(sort.SearchInts(p.starts, row+1), p.Pages())) }

// Layout returns a fingerprint of where the pages begin.
func (p *Plan) Layout() uint16 { return p.layout }
