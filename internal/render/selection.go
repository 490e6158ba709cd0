package render

import (
	"fmt"
	"slices"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Selection is the part of a recording that a call is about.
type Selection struct {
	figure.Subject // of the Span
	toolkit.RangeArgs
	Span streams.Span
	Book *logbook.Book // the athlete's other activities
	// Overrides are the call's own thresholds, which the calls that follow from it repeat.
	Overrides toolkit.ThresholdArgs
}

// Within returns the selection of another span of the same recording.
func (s Selection) Within(span streams.Span) Selection {
	s.Subject, s.Span = s.Over(span), span
	return s
}

// Heading returns the lines that open a reply about the selection: the
// activity, the range if it is not all of it, and what is amiss with the data,
// within a fifth of the budget.
func (s Selection) Heading(maxTokens int) string {
	var within string
	if s.Span != s.Set.All() {
		within = format.Labelled("Range:", format.Extent(s.Set, s.Span, s.Style))
	}
	warnings := slices.Concat(s.Activity.Warnings, s.Set.Notes())
	if s.DetailErr != nil {
		warnings = append(warnings, "The name, sport and laps could not be fetched: "+s.DetailErr.Error())
	}
	return format.Lines(format.Heading(s.Activity), within, format.Shorten(format.Warnings(warnings...), maxTokens/5))
}

// Position returns a sample's time or distance as from, to and at read it.
func (s Selection) Position(i int) string {
	switch {
	case s.Set.Has(streams.Time):
		return units.Clock(s.Set.At(streams.Time, i))
	case s.Set.Has(streams.Distance):
		return fmt.Sprintf("%.0fm", s.Set.At(streams.Distance, i))
	}
	return ""
}

// RangeCall returns a call about the same range of the same activity.
func (s Selection) RangeCall(tool string, pairs ...any) string {
	pairs = slices.Concat([]any{"id", s.Activity.ID}, pairs, []any{"from", s.From, "to", s.To})
	if slices.Contains([]string{"analyze_activity", "query_streams", "plot"}, tool) {
		pairs = append(pairs, s.Overrides.Pairs()...)
	}
	return format.Call(tool, pairs...)
}
