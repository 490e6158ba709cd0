package samples

import (
	"fmt"

	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/units"
)

// rowsOrNotice returns every row if all of them fit, and otherwise only the notice.
func rowsOrNotice(r Request) (toolkit.Reply, error) {
	rows := format.NewRows(r.Set, r.keys)
	if r.Span.Len() < r.Budget { // a row costs a token at least
		text := format.Lines(r.marker("rows", 0), r.about(r.Budget),
			"All "+format.Plural(r.Span.Len(), "sample", "samples")+", as recorded; an empty cell is a missing sample.",
			rows.Units(), rows.Header(), rows.Text(r.Span), supersedes)
		if format.Fits(text, r.Budget) {
			return toolkit.Reply{Text: text}, nil
		}
	}
	return noticeReply(r)
}

func noticeReply(r Request) (toolkit.Reply, error) {
	overview, err := featuresReply(r)
	if err != nil {
		return toolkit.Reply{}, err
	}
	title := format.Title(r.Activity)
	if r.Span != r.Set.All() {
		title = "This range of " + title
	}
	text := format.Sections(
		format.Lines(r.marker("notice", 0),
			"⚠️ Output too long, use summary or a different mode.",
			fmt.Sprintf("%s has %s, and the limit is %s. Sizes are ceilings: most models count fewer tokens.",
				title, r.size(), units.Count(r.Total)),
			r.notRecorded(), r.moreStreams()),
		format.Lines(
			fmt.Sprintf("1. 📊 Derived features (at most %s tokens; start here)",
				format.About(min(budget.Estimate(overview.Text), r.Budget/100*100))),
			"   "+r.call("features", "split", r.args.Split),
			"2. "+r.summaryOffer(),
			fmt.Sprintf("3. 📄 Paginated reading (%s; fewer with keys, from, to)", r.pageCount()),
			"   "+r.call("page", "page", 1)),
	)
	whole := format.Sections(text, format.Lines(r.queryHint(), supersedes))
	if format.Fits(whole, r.Budget) {
		return toolkit.Reply{Text: whole}, nil
	}
	return toolkit.Reply{Text: format.Sections(text, supersedes)}, nil
}

// size says how much data the request selects.
func (r Request) size() string {
	return fmt.Sprintf("%s × %s: at most %s tokens", format.Plural(r.Span.Len(), "sample", "samples"),
		format.Plural(len(r.keys), "stream", "streams"), format.About(r.rowsCost()))
}

// rowsCost returns the estimated tokens of all the selected rows.
func (r Request) rowsCost() (tokens int) {
	rows := format.NewRows(r.Set, r.keys)
	for i := r.Span.First; i <= r.Span.Last; i++ {
		tokens += rows.Cost(i)
	}
	return tokens
}

// pageCount says how many pages the request has.
func (r Request) pageCount() string {
	reading, err := newReading(r)
	if err != nil {
		return "no row fits this limit"
	}
	return format.Plural(reading.plan.Pages(), "page", "pages")
}
