package samples

import (
	"cmp"
	"fmt"
	"math"
	"sort"

	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/pager"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// This file words a page.

// terseBelow is the budget under which a page's frame is cut to the least, to
// leave room for rows.
const terseBelow = 2500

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
	cost := budget.Estimate(rd.render(rd.linked(f), "")) + len(rows) // a character of a row costs a token
	f.spent = min(spent+cost, math.MaxInt32)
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
	widest := frame{
		number: last + 1, pages: last + 1, span: end, spent: math.MaxInt32, next: cursor, previous: cursor,
		where: "laps 9999–9999 · " + format.Extent(rd.Set, end, rd.Style),
	}
	const slack = 4
	return budget.Estimate(rd.render(widest, "")) + slack
}

// render returns a page: rows within their frame.
func (rd reading) render(f frame, rows string) string {
	if rd.Budget < terseBelow {
		return rd.renderTersely(f, rows)
	}
	var crowded string
	if rd.crowds(f) {
		features := format.Call("get_streams",
			"id", rd.Activity.ID, "kind", toolkit.KindArgument(rd.kind), "mode", "features")
		crowded = fmt.Sprintf("⚠️ This reading has sent over half of your %s-token context, "+
			"which it still fills unless the host removes earlier pages. Narrow the range with from and to, or use %s",
			units.Count(rd.ContextTokens), features)
	}
	samples := fmt.Sprintf("samples %s–%s of %s",
		units.Count(f.span.First+1), units.Count(f.span.Last+1), units.Count(rd.Set.Len()))
	advice := "Write down your conclusions on this page before you ask for the next: this one may be removed."
	if f.next == "" {
		advice = "This is the last page. Write down your conclusions: it may be removed."
	}
	return format.Lines(
		rd.marker("page", f.number), crowded, rd.Heading(rd.Budget/2), render.DerivedNotes(rd.derived, rd.Style),
		"📄 "+format.Dots(f.position(), f.where, samples),
		rd.rows.Units()+". As recorded, sensor faults included; an empty cell is a missing sample.",
		rd.rows.Header(), rows,
		advice, supersedes+" "+f.total(), f.calls())
}

func (rd reading) renderTersely(f frame, rows string) string {
	const (
		nameTokens = 24
		crowded    = "⚠️ Over half the context is spent unless old pages are removed: use mode=features or from, to."
		advice     = "Write down your conclusions first: this page supersedes earlier ones and may be removed."
	)
	name := format.Quote(cmp.Or(rd.Activity.Name, rd.Activity.ID), nameTokens)
	return format.Lines(
		rd.marker("page", f.number), render.TextIf(rd.crowds(f), crowded), format.Dots(name, f.position(), f.where),
		rd.rows.Units(), rd.rows.Header(), rows,
		advice+" "+f.total(), f.calls())
}

// crowds reports whether the pages so far fill over half of the model's context.
func (rd reading) crowds(f frame) bool { return rd.ContextTokens > 0 && f.spent > rd.ContextTokens/2 }

func (f frame) position() string {
	return fmt.Sprintf("Page %s of %s", units.Count(f.number), units.Count(f.pages))
}

func (f frame) total() string {
	return fmt.Sprintf("This reading has sent about %s tokens so far.", format.About(f.spent))
}

// calls returns the lines that lead to the neighbouring pages.
func (f frame) calls() string {
	var next, previous string
	if f.next != "" {
		next = "Next: " + format.Call("get_streams", "cursor", f.next, "notes", "<your conclusions>")
	}
	if f.previous != "" {
		previous = "Previous: " + format.Call("get_streams", "cursor", f.previous)
	}
	return format.Lines(next, previous)
}
