package samples

import (
	"fmt"
	"slices"
	"strings"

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

var summarySections = []struct {
	kind  summarizer.Kind
	title string
}{
	{summarizer.Insight, "💡 Key insights"},
	{summarizer.Pattern, "🔁 Patterns"},
	{summarizer.Advice, "🎯 What to do"},
}

// fit returns as many findings as fit in maxTokens, and the footer.
func (v summaryView) fit(maxTokens int) string {
	// The best of each kind come first, so that a small budget still has advice.
	rank, seen := make([]int, len(v.Findings)), map[summarizer.Kind]int{}
	order := make([]int, len(v.Findings))
	for i, f := range v.Findings {
		order[i], rank[i] = i, seen[f.Kind]
		if seen[f.Kind]++; f.Unsure {
			rank[i] = len(v.Findings)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return rank[a] - rank[b] })
	text, _ := format.FitCount(maxTokens, len(order), func(k int) string {
		var shown []summarizer.Finding
		for _, i := range order[:k] {
			shown = append(shown, v.Findings[i])
		}
		return format.Sections(v.missing(maxTokens/5), v.findings(shown), v.footer(shown, maxTokens))
	})
	return text
}

func (v summaryView) missing(maxTokens int) string {
	if len(v.Missing) == 0 {
		return ""
	}
	text, _ := format.FitCount(maxTokens, len(v.Missing), func(k int) string { return "Not read: " + v.periods(v.Missing, max(k, 1)) + "." })
	return text
}

// periods lists the first k spans, and counts the rest.
func (v summaryView) periods(spans []streams.Span, k int) string {
	var names []string
	for _, sp := range spans[:min(k, len(spans))] {
		names = append(names, format.Period(v.of.Set, sp, v.of.Style))
	}
	if k < len(spans) {
		names = append(names, fmt.Sprintf("%d more up to %s", len(spans)-k, format.Moment(v.of.Set, spans[len(spans)-1].Last, v.of.Style)))
	}
	return format.Commas(names...)
}

func (v summaryView) findings(shown []summarizer.Finding) string {
	var sections, unsure []string
	for _, section := range summarySections {
		var lines []string
		for _, f := range shown {
			if f.Kind == section.kind && f.Unsure {
				unsure = append(unsure, v.finding(f))
			} else if f.Kind == section.kind {
				lines = append(lines, "- "+v.finding(f))
			}
		}
		if lines != nil {
			sections = append(sections, section.title+"\n"+format.Lines(lines...))
		}
	}
	return format.Sections(append(sections, format.Labelled("Unsure (may repeat the above):", format.Dots(unsure...)))...)
}

// finding returns a finding with a mark after each checked figure.
func (v summaryView) finding(f summarizer.Finding) string {
	var b strings.Builder
	from := 0
	for _, figure := range f.Figures {
		b.WriteString(f.Text[from:figure.End])
		switch from = figure.End; figure.Status {
		case summarizer.Confirmed:
			b.WriteString(" ✓")
		case summarizer.Contradicted:
			b.WriteString(" [⚠️ wrong: " + figure.Truth(v.of.Set, v.of.Style) + "]")
		}
	}
	b.WriteString(f.Text[from:])
	var where, often string
	spans := slices.DeleteFunc(slices.Clone(f.Spans), func(sp streams.Span) bool { return sp == v.of.Span })
	if len(spans) == len(f.Spans) {
		where = v.periods(spans, 3)
	}
	if f.Seen > 1 {
		often = fmt.Sprintf("seen %d times", f.Seen)
	}
	if note := format.Dots(where, often); note != "" {
		b.WriteString(" (" + note + ")")
	}
	return b.String()
}

func (v summaryView) footer(shown []summarizer.Finding, maxTokens int) string {
	var leftOut string
	if n := len(v.Findings) - len(shown); n > 0 {
		leftOut = format.Plural(n, "more finding", "more findings") + " did not fit; a larger budget shows them at no cost."
	}
	figures := summaryFigures(shown)
	tokens := fmt.Sprintf("%s tokens in, %s out, in %s", units.Count(v.Usage.Input), units.Count(v.Usage.Output), format.Plural(v.Usage.Calls, "call", "calls"))
	if v.Usage.Estimated {
		tokens += " (estimated)"
	}
	var stored string
	if v.Stored {
		stored = "stored answer, no new call"
	}
	return format.Lines(leftOut, format.Shorten(format.Warnings(v.Warnings...), maxTokens/6),
		fmt.Sprintf("Figures: %d confirmed (✓), %d wrong, %d unchecked. All else is the small model's word.",
			figures[summarizer.Confirmed], figures[summarizer.Contradicted], figures[summarizer.Unchecked]),
		format.Dots("🤖 "+format.Shorten(format.Defuse(v.Model), 40), format.Plural(v.Samples, "sample", "samples")+" read", tokens, stored))
}

// summaryFigures counts the figures of findings by status.
func summaryFigures(findings []summarizer.Finding) map[summarizer.Status]int {
	counts := map[summarizer.Status]int{summarizer.Confirmed: 0, summarizer.Contradicted: 0, summarizer.Unchecked: 0}
	for _, f := range findings {
		for _, figure := range f.Figures {
			counts[figure.Status]++
		}
	}
	return counts
}
