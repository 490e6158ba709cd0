package plots

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/streams"
)

// plotCompare lays the same range of two activities over each other, both starting at zero.
func plotCompare(a, b selection, args Args, maxTokens int) (Plot, error) {
	next := format.Call("compare_activities", "ids", []string{a.Activity.ID, b.Activity.ID}, "from", a.From, "to", a.To)
	keys, note, err := plotSharedKeys(a, b, args.Keys)
	if err != nil {
		return Plot{}, err
	}
	preferred := streams.Time
	if a.Set.Gait() == b.Set.Gait() && slices.Contains(b.plotAxes(), streams.Distance) {
		preferred = streams.Distance
	}
	over, err := a.plotOver(args.Over, preferred)
	if err != nil {
		return Plot{}, err
	}
	if len(keys) == 0 || !slices.Contains(b.plotAxes(), over) {
		return Plot{}, toolkit.WithCalls(fmt.Errorf("the two activities do not both have these streams over %s", over), a.RangeCall("plot"), b.RangeCall("plot"))
	}

	stack := chart.Stack{X: a.plotAxis(over), Panels: make([]chart.Panel, len(keys))}
	slowest := min(a.plotSlowest(), b.plotSlowest())
	var headings, details []string
	length := func(s selection) float64 { return s.Set.At(over, s.Span.Last) - s.Set.At(over, s.Span.First) }
	for i, s := range []selection{a, b} {
		letter, paint := "AB"[i:i+1], []chart.Color{chart.Blue, chart.Vermillion}[i]
		stack.Legend = append(stack.Legend, chart.Entry{Color: paint, Label: letter + ": " + format.Commas(format.Date(s.Activity.Start), plotName(s.Activity))})
		headings = append(headings, letter+[]string{" (blue): ", " (orange): "}[i]+s.Heading(maxTokens/4))
		// Both get columns of one width, so that neither looks the smoother for being longer.
		const columns = 240 // fewer than for one line, or the two would tangle
		reduced := chart.Reduce(s.Set, s.Span, over, keys, max(2, int(columns*length(s)/max(length(a), length(b)))))
		for j := range reduced.X {
			reduced.X[j] -= s.Set.At(over, s.Span.First)
		}
		details = append(details, s.plotDetail(reduced, over))
		for j, k := range keys {
			panel := &stack.Panels[j]
			panel.Y, panel.Color, panel.Short = a.plotAxis(k), chart.Ink, k == streams.Altitude
			panel.Y.Slowest = slowest
			panel.Layers = append(panel.Layers, reduced.Line(j, paint))
			panel.Note = strings.TrimPrefix(panel.Note+"  |  "+letter+": "+s.plotFigures(k), "  |  ")
		}
	}
	if a.From != "" {
		stack.X.Label += " from the start of the range"
	}
	lines := []string{"📈 Overlaid by " + over.String() + ". " + details[0], note}
	for _, panel := range stack.Panels {
		lines = append(lines, panel.Y.Label+": "+strings.ReplaceAll(panel.Note, "  |  ", "; "))
	}
	subtitle := "From " + cmp.Or(a.From, "start") + " to " + cmp.Or(a.To, "finish")
	return Plot{
		Figure:  chart.Figure{Title: "Two activities compared", Subtitle: subtitle, Drawing: stack},
		heading: format.Lines(headings...), lines: lines, next: next,
	}, nil
}

// plotSharedKeys is [selection.plotKeys] for the streams that b has too, in the same unit.
func plotSharedKeys(a, b selection, names []string) (keys []streams.Key, note string, err error) {
	keys, note, err = a.plotKeys(names, streams.Speed, streams.HeartRate, streams.Power, streams.Altitude)
	keys = slices.DeleteFunc(keys, func(k streams.Key) bool {
		unshared := !b.plottable(k) || a.Style.Unit(k.Quantity(a.Set.Gait())) != b.Style.Unit(k.Quantity(b.Set.Gait()))
		if unshared && names != nil {
			note = format.Lines(note, format.Warnings("B has no "+k.String()+" in the same unit, so it is left out"))
		}
		return unshared
	})
	return keys, note, err
}
