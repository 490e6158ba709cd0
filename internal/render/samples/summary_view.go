package samples

import (
	"fmt"
	"slices"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/summarizer"
	"github.com/mcp-strava/mcp-strava/units"
)

// A summaryView prints a summary of a selection.
type summaryView struct {
	*summarizer.Summary
	of render.Selection
}

// observes reports whether a finding is about the data, rather than an opinion.
func observes(f summarizer.Finding) bool {
	return f.Kind != summarizer.Advice && f.Kind != summarizer.Cause
}

// summarySections holds the titles of a reply's sections, in order.
var summarySections = [...]string{
	"💡 Findings",
	"💬 In the model's own words (unchecked unless marked)",
	"🎯 The model's opinion (unchecked unless marked)",
}

// sectionOf returns the index in [summarySections] of where a finding goes.
func sectionOf(f summarizer.Finding) int {
	switch {
	case f.Worded:
		return 0
	case observes(f):
		return 1
	}
	return 2
}

// fit returns as many findings as fit in maxTokens, and the footer.
func (v summaryView) fit(maxTokens int) string {
	// The best of each section come first, so that a small budget still has advice.
	var seen [len(summarySections)]int
	rank, order := make([]int, len(v.Findings)), make([]int, len(v.Findings))
	for i, f := range v.Findings {
		order[i], rank[i] = i, seen[sectionOf(f)]
		seen[sectionOf(f)]++
	}
	slices.SortStableFunc(order, func(a, b int) int { return rank[a] - rank[b] })
	text, _ := format.FitCount(maxTokens, len(order), func(k int) string {
		var shown []summarizer.Finding
		for _, i := range order[:k] {
			shown = append(shown, v.Findings[i])
		}
		return format.Sections(v.missing(maxTokens/5), findingsText(shown), v.footer(len(shown), maxTokens))
	})
	return text
}

func (v summaryView) missing(maxTokens int) string {
	if len(v.Missing) == 0 {
		return ""
	}
	text, _ := format.FitCount(maxTokens, len(v.Missing), func(k int) string {
		return "Not read: " + v.periods(v.Missing, max(k, 1)) + "."
	})
	return text
}

// periods lists the first k spans, and counts the rest.
func (v summaryView) periods(spans []streams.Span, k int) string {
	var names []string
	for _, sp := range spans[:min(k, len(spans))] {
		names = append(names, format.Period(v.of.Set, sp, v.of.Style))
	}
	if k < len(spans) {
		end := format.Moment(v.of.Set, spans[len(spans)-1].Last, v.of.Style)
		names = append(names, fmt.Sprintf("%d more up to %s", len(spans)-k, end))
	}
	return format.Commas(names...)
}

func findingsText(shown []summarizer.Finding) string {
	var lines [len(summarySections)][]string
	for _, f := range shown {
		lines[sectionOf(f)] = append(lines[sectionOf(f)], "- "+f.Text+mark(f))
	}
	var sections []string
	for i, title := range summarySections {
		if lines[i] != nil {
			sections = append(sections, title+"\n"+format.Lines(lines[i]...))
		}
	}
	return format.Sections(sections...)
}

// mark returns what follows a finding to say how it stands to the data.
func mark(f summarizer.Finding) string {
	switch f.Status {
	case summarizer.Confirmed:
		return " ✓"
	case summarizer.Corrected:
		return " (corrected)"
	case summarizer.Contradicted:
		return " [⚠️ wrong: " + f.Correction + "]"
	}
	return ""
}

func (v summaryView) footer(shown, maxTokens int) string {
	var leftOut, claims, sentences, stored string
	if shown < len(v.Findings) {
		leftOut = format.Plural(len(v.Findings)-shown, "more finding", "more findings") +
			" did not fit; a larger budget shows them at no cost."
	}
	if v.Tally != (summarizer.Tally{}) {
		claims = fmt.Sprintf(
			"Claims: %d confirmed, %d corrected, %d dropped; %s merged. The server wrote every finding.",
			v.Tally.Confirmed, v.Tally.Corrected, v.Tally.Dropped, format.Plural(v.Tally.Repeats, "repeat", "repeats"))
	}
	if slices.ContainsFunc(v.Findings, func(f summarizer.Finding) bool { return !f.Worded && observes(f) }) {
		counts := sentenceCounts(v.Findings)
		sentences = fmt.Sprintf("The model's sentences: %d confirmed, %d wrong, %d unchecked.",
			counts[summarizer.Confirmed], counts[summarizer.Contradicted], counts[summarizer.Unchecked])
	}
	tokens := fmt.Sprintf("%s tokens in, %s out, in %s",
		units.Count(v.Usage.Input), units.Count(v.Usage.Output), format.Plural(v.Usage.Calls, "call", "calls"))
	if v.Usage.Estimated {
		tokens += " (estimated)"
	}
	if v.Stored {
		stored = "stored answer, no new call"
	}
	const nameTokens = 40
	model := "🤖 " + format.Shorten(format.Defuse(v.Model), nameTokens)
	return format.Lines(leftOut, format.Shorten(format.Warnings(v.Warnings...), maxTokens/6), claims, sentences,
		format.Dots(model, format.Plural(v.Samples, "sample", "samples")+" read", tokens, stored))
}

func noCounts() map[summarizer.Status]int {
	return map[summarizer.Status]int{summarizer.Confirmed: 0, summarizer.Contradicted: 0, summarizer.Unchecked: 0}
}

// sentenceCounts counts the model's own sentences about the data by status.
func sentenceCounts(findings []summarizer.Finding) map[summarizer.Status]int {
	counts := noCounts()
	for _, f := range findings {
		if !f.Worded && observes(f) {
			counts[f.Status]++
		}
	}
	return counts
}

// figureCounts counts the values in the model's own sentences by status.
func figureCounts(findings []summarizer.Finding) map[summarizer.Status]int {
	counts := noCounts()
	for _, f := range findings {
		for _, figure := range f.Figures {
			counts[figure.Status]++
		}
	}
	return counts
}
