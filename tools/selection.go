package tools

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// rangeArgs are the arguments that select part of a recording.
type rangeArgs struct {
	From string `json:"from" help:"Like 45:00, 12.5km or lap 3"`
	To   string `json:"to"`
}

// A selection is the part of a recording that a call is about.
type selection struct {
	*activity.Recording
	rangeArgs
	span  streams.Span
	style units.Style
}

// open fetches a recording and finds a range in it.
func (c *call) open(ctx context.Context, kind activity.Kind, r ref, within rangeArgs) (selection, error) {
	id, err := r.as(kind)
	if err != nil {
		return selection{}, err
	}
	rec, err := c.Source.Recording(ctx, kind, id)
	if err != nil {
		return selection{}, sourceError(err, kind, id)
	}
	s := selection{Recording: rec, rangeArgs: within, style: c.style(ctx, rec.Activity.Sport)}
	if s.span, err = laps.Range(rec, within.From, within.To); err != nil {
		return s, withCalls(err, format.Call("get_streams", "id", rec.Activity.ID, "kind", kindArgument(kind), "mode", "features"))
	}
	return s, nil
}

// kindArgument returns the kind as get_streams needs to be told it.
func kindArgument(kind activity.Kind) string {
	if kind == activity.KindActivity {
		return ""
	}
	return string(kind)
}

// heading returns the lines that open a reply about the selection: the
// activity, the range if it is not all of it, and what is amiss with the data,
// within a fifth of the budget.
func (s selection) heading(maxTokens int) string {
	var within string
	if s.span != s.Set.All() {
		within = format.Labelled("Range:", format.Extent(s.Set, s.span, s.style))
	}
	warnings := slices.Concat(s.Activity.Warnings, s.Set.Notes())
	if s.DetailErr != nil {
		warnings = append(warnings, "The name, sport and laps could not be fetched: "+s.DetailErr.Error())
	}
	return format.Lines(format.Heading(s.Activity), within, format.Shorten(format.Warnings(warnings...), maxTokens/5))
}

// position returns a sample's time or distance as from, to and at read it.
func (s selection) position(i int) string {
	switch {
	case s.Set.Has(streams.Time):
		return units.Clock(s.Set.At(streams.Time, i))
	case s.Set.Has(streams.Distance):
		return fmt.Sprintf("%.0fm", s.Set.At(streams.Distance, i))
	}
	return ""
}

// rangeCall returns a call about the same range of the same activity.
func (s selection) rangeCall(tool string, pairs ...any) string {
	return format.Call(tool, slices.Concat([]any{"id", s.Activity.ID}, pairs, []any{"from", s.From, "to", s.To})...)
}
