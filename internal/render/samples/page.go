package samples

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/pager"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// terseBelow is the budget under which a page's frame is cut to the least, to
// leave room for rows.
const terseBelow = 2500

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
	if i := slices.IndexFunc(recent.all, func(l *layout) bool { return l.key == key }); i >= 0 {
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
		return rd, toolkit.WithCalls(fmt.Errorf("%w within the limit of %s tokens: ask for fewer keys", err, units.Count(r.Total)), r.call("features"))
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
			return toolkit.Reply{}, toolkit.WithCalls(fmt.Errorf("there is no page %d: the pages are 1 to %d (%s, at a limit of %s)", number, rd.plan.Pages(), r.size(r.rowsCost()), units.Count(r.Total)),
				r.call("page", "page", max(1, min(number, rd.plan.Pages()))))
		}
	case cursor != nil && cursor.Layout != rd.plan.Layout():
		return toolkit.Reply{}, toolkit.WithCalls(fmt.Errorf("the token budget or the laps have changed since this cursor was made, so the pages are cut differently; its first sample is now on page %d of %d", number, rd.plan.Pages()),
			r.call("page", "page", number, "split", r.args.Split))
	}
	return toolkit.Reply{Text: rd.page(number, spent)}, nil
}

// A frame is what surrounds the rows of one page.
type frame struct {
	number, pages  int
	where          string // the laps, times and distances
	span           streams.Span
	spent          int // by the reading, this page included
	next, previous string
}

func (rd reading) page(number, spent int) string {
	f := frame{number: number, pages: rd.plan.Pages(), span: rd.plan.Page(number)}
	f.where = format.Dots(rd.partsOn(f.span), format.Extent(rd.Set, f.span, rd.Style))
	rows := rd.rows.Text(f.span)
	// The total is printed on the page that it counts, so measure the page first.
	f.spent = min(spent+budget.Estimate(rd.render(rd.linked(f), ""))+len(rows), math.MaxInt32)
	return rd.render(rd.linked(f), rows)
}

// linked returns the frame with cursors to its neighbours, which carry its total.
func (rd reading) linked(f frame) frame {
	if f.number < f.pages {
		f.next = rd.cursor(rd.plan.Page(f.number+1).First, f.spent, rd.plan.Layout())
	}
	if f.number > 1 {
		f.previous = rd.cursor(rd.plan.Page(f.number-1).First, f.spent, rd.plan.Layout())
	}
	return f
}

// partsOn names the laps that a page's rows are in, or else the kilometres or miles.
func (rd reading) partsOn(span streams.Span) string {
	parts := rd.division.Parts
	first := sort.Search(len(parts), func(p int) bool { return parts[p].Span.Last >= span.First })
	last := sort.Search(len(parts), func(p int) bool { return parts[p].Span.Last >= span.Last })
	if first < len(parts) && format.Numbered(rd.division.Split) {
		through := parts[min(last, len(parts)-1)].Number
		return format.PartName(rd.division.Split, laps.Part{Number: parts[first].Number, Through: through})
	}
	if !(rd.Set.At(streams.Distance, rd.Set.Len()-1) > 0) {
		return ""
	}
	unit := laps.Split{Method: laps.ByDistance, Length: units.Kilometre}
	if rd.Style.System == units.Imperial {
		unit.Length = units.Mile
	}
	number := func(i int) int { return max(1, int(math.Ceil(rd.Set.At(streams.Distance, i)/unit.Length))) }
	return format.PartName(unit, laps.Part{Number: number(span.First), Through: number(span.Last)})
}

func (rd reading) cursor(row, spent int, layout uint16) string {
	return pager.Cursor{
		Kind: rd.kind, ID: rd.Activity.ID, Keys: rd.keys, Derived: rd.derivedNames(),
		Span: rd.Span, Split: rd.split, MaxTokens: rd.Lowered,
		Row: row, Spent: spent, Data: pager.Fingerprint(rd.Set), Layout: layout,
	}.String()
}

// frameCost returns the most that any page of the reading can cost without its rows.
func (rd reading) frameCost() int {
	last := rd.Span.Last
	end := streams.Span{First: max(last-1, 0), Last: last}
	// A cursor costs its length at most, and digits cost exactly that.
	cursor := fmt.Sprintf("%0*d", len(rd.cursor(last, math.MaxInt32, 0)), 0)
	return budget.Estimate(rd.render(frame{
		number: last + 1, pages: last + 1, span: end, spent: math.MaxInt32, next: cursor, previous: cursor,
		where: "laps 9999–9999 · " + format.Extent(rd.Set, end, rd.Style),
	}, "")) + 4
}

func (rd reading) render(f frame, rows string) string {
	var crowded, next, previous string
	half := rd.ContextTokens > 0 && f.spent > rd.ContextTokens/2
	if f.next != "" {
		next = "Next: " + format.Call("get_streams", "cursor", f.next, "notes", "<your conclusions>")
	}
	if f.previous != "" {
		previous = "Previous: " + format.Call("get_streams", "cursor", f.previous)
	}
	position := fmt.Sprintf("Page %s of %s", units.Count(f.number), units.Count(f.pages))
	total := fmt.Sprintf("This reading has sent about %s tokens so far.", format.About(f.spent))
	advice := "Write down your conclusions on this page before you ask for the next: this one may be removed."
	if f.next == "" {
		advice = "This is the last page. Write down your conclusions: it may be removed."
	}
	if rd.Budget < terseBelow {
		if half {
			crowded = "⚠️ Over half the context is spent unless old pages are removed: use mode=features or from, to."
		}
		return format.Lines(rd.marker("page", f.number), crowded, format.Dots(format.Quote(cmp.Or(rd.Activity.Name, rd.Activity.ID), 24), position, f.where),
			rd.rows.Units(), rd.rows.Header(), rows, "Write down your conclusions first: this page supersedes earlier ones and may be removed. "+total, next, previous)
	}
	if half {
		crowded = fmt.Sprintf("⚠️ This reading has sent over half of your %s-token context, which it still fills unless the host removes earlier pages. Narrow the range with from and to, or use %s",
			units.Count(rd.ContextTokens), format.Call("get_streams", "id", rd.Activity.ID, "kind", toolkit.KindArgument(rd.kind), "mode", "features"))
	}
	samples := fmt.Sprintf("samples %s–%s of %s", units.Count(f.span.First+1), units.Count(f.span.Last+1), units.Count(rd.Set.Len()))
	return format.Lines(rd.marker("page", f.number), crowded, rd.Heading(rd.Budget/2),
		render.DerivedNotes(rd.derived, rd.Style), "📄 "+format.Dots(position, f.where, samples),
		rd.rows.Units()+". As recorded, sensor faults included; an empty cell is a missing sample.", rd.rows.Header(), rows,
		advice, supersedes+" "+total, next, previous)
}
