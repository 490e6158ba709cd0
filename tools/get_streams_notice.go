package tools

import (
	"fmt"

	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/units"
)

// rowsOrNotice returns every row if all of them fit, and otherwise only the notice.
func rowsOrNotice(c *call, r streamRequest) (reply, error) {
	rows := format.NewRows(r.Set, r.keys)
	if r.span.Len() < c.Budget { // a row costs a token at least
		text := format.Lines(r.marker("rows", 0), r.about(c.Budget),
			"All "+format.Plural(r.span.Len(), "sample", "samples")+", as recorded; an empty cell is a missing sample.",
			rows.Units(), rows.Header(), rows.Text(r.span), supersedes)
		if format.Fits(text, c.Budget) {
			return reply{text: text}, nil
		}
	}
	return noticeReply(c, r)
}

func noticeReply(c *call, r streamRequest) (reply, error) {
	overview, err := featuresReply(c, r)
	if err != nil {
		return reply{}, err
	}
	title, tokens := format.Title(r.Activity), r.rowsCost()
	if r.span != r.Set.All() {
		title = "This range of " + title
	}
	text := format.Sections(
		format.Lines(r.marker("notice", 0),
			"⚠️ Output too long, use summary or a different mode.",
			fmt.Sprintf("%s has %s, and the limit is %s.", title, r.size(tokens), units.Count(c.total)),
			r.notRecorded()),
		format.Lines(
			fmt.Sprintf("1. 📊 Derived features (about %s tokens; start here)", format.About(min(budget.Estimate(overview.text), c.Budget/100*100))),
			"   "+r.call(c, "features", "split", r.args.Split),
			fmt.Sprintf("2. 🤖 AI summary (%s)", summaryOption(c.Summaries, tokens)),
			"   "+r.call(c, "summary", "prompt", "<your question>"),
			fmt.Sprintf("3. 📄 Paginated reading (%s; fewer with keys, from, to)", r.pageCount(c)),
			"   "+r.call(c, "page", "page", 1)),
	)
	if whole := format.Sections(text, format.Lines(r.queryHint(), supersedes)); format.Fits(whole, c.Budget) {
		return reply{text: whole}, nil
	}
	return reply{text: format.Sections(text, supersedes)}, nil
}

// size says how much data the request selects, given its [streamRequest.rowsCost].
func (r streamRequest) size(tokens int) string {
	return fmt.Sprintf("%s × %s: about %s tokens", format.Plural(r.span.Len(), "sample", "samples"),
		format.Plural(len(r.keys), "stream", "streams"), format.About(tokens))
}

// rowsCost returns the estimated tokens of all the selected rows.
func (r streamRequest) rowsCost() (tokens int) {
	rows := format.NewRows(r.Set, r.keys)
	for i := r.span.First; i <= r.span.Last; i++ {
		tokens += rows.Cost(i)
	}
	return tokens
}

// pageCount says how many pages the request has.
func (r streamRequest) pageCount(c *call) string {
	reading, err := newReading(c, r)
	if err != nil {
		return "no row fits this limit"
	}
	return format.Plural(reading.plan.Pages(), "page", "pages")
}
