package samples

import (
	"fmt"
	"slices"
	"sync"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/pager"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A reading is a request cut into pages.
type reading struct {
	Request
	rows *format.Rows
	*layout
}

// A layout is where a reading's pages and laps begin.
type layout struct {
	key      string // all that it depends on, but the samples
	plan     *pager.Plan
	division laps.Division
}

// recentLayouts are a set's last few layouts, so that turning a page costs the
// same however long the activity is.
type recentLayouts struct {
	sync.Mutex
	all []*layout
}

func newReading(r Request) (reading, error) {
	const kept = 4
	rd := reading{Request: r, rows: format.NewRows(r.Set, r.keys)}
	capacity := r.Budget - rd.frameCost()
	key := fmt.Sprintf("%v %v %v %v %d %p", r.keys, r.Span, r.split, r.Style, capacity, r.Activity)
	recent := streams.Memo(r.Set, (*recentLayouts)(nil), func() *recentLayouts { return &recentLayouts{} })
	recent.Lock()
	defer recent.Unlock()
	i := slices.IndexFunc(recent.all, func(l *layout) bool { return l.key == key })
	if i >= 0 {
		rd.layout = recent.all[i]
		return rd, nil
	}
	division, err := r.divide()
	if err != nil {
		return rd, err
	}
	starts := make([]int, len(division.Parts))
	for p := 1; p < len(starts); p++ {
		starts[p] = division.Parts[p-1].Span.Last + 1
	}
	plan, err := pager.New(r.Span, rd.rows.Cost, capacity, starts)
	if err != nil {
		err = fmt.Errorf("%w within the limit of %s tokens: ask for fewer keys", err, units.Count(r.Total))
		return rd, toolkit.WithCalls(err, r.call("features"))
	}
	rd.layout = &layout{key, plan, division}
	recent.all = append(recent.all[max(0, len(recent.all)+1-kept):], rd.layout)
	return rd, nil
}

// pageReply returns the page that the arguments name, else the cursor's, else the first.
func pageReply(r Request, cursor *pager.Cursor) (toolkit.Reply, error) {
	rd, err := newReading(r)
	if err != nil {
		return toolkit.Reply{}, err
	}
	number, spent := 1, 0
	if cursor != nil {
		number, spent = rd.plan.Find(cursor.Row), cursor.Spent
	}
	switch {
	case r.args.At != "":
		row, err := laps.Locate(r.Recording, r.args.At)
		if err == nil && (row < r.Span.First || row > r.Span.Last) {
			err = fmt.Errorf("%.40q is outside the range %s", r.args.At, format.Extent(r.Set, r.Span, r.Style))
		}
		if err != nil {
			return toolkit.Reply{}, toolkit.WithCalls(fmt.Errorf("at: %w", err), r.call("page", "page", 1))
		}
		number = rd.plan.Find(row)
	case r.args.Page != nil:
		number = *r.args.Page
		if number < 1 || number > rd.plan.Pages() {
			err := fmt.Errorf("there is no page %d: the pages are 1 to %d (%s, at a limit of %s)",
				number, rd.plan.Pages(), r.size(), units.Count(r.Total))
			nearest := max(1, min(number, rd.plan.Pages()))
			return toolkit.Reply{}, toolkit.WithCalls(err, r.call("page", "page", nearest))
		}
	case cursor != nil && cursor.Layout != rd.plan.Layout():
		err := fmt.Errorf("the token budget or the laps have changed since this cursor was made, "+
			"so the pages are cut differently; its first sample is now on page %d of %d", number, rd.plan.Pages())
		return toolkit.Reply{}, toolkit.WithCalls(err, r.call("page", "page", number, "split", r.args.Split))
	}
	return toolkit.Reply{Text: rd.page(number, spent)}, nil
}
