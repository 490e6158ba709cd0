package plots

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// overlaid names the things that are laid over each other, in the order of [chart.Palette].
var overlaid = []struct{ letter, color string }{{"A", "blue"}, {"B", "orange"}, {"C", "green"}}

// Compare lays the same range of two activities over each other, both starting at zero.
func Compare(first, second render.Selection, args Args, on Canvas) (Plot, error) {
	a, errA := on.selectIn(first, args.Keys)
	b, errB := on.selectIn(second, nil)
	if err := cmp.Or(errA, errB); err != nil {
		return Plot{}, err
	}
	b = b.likewise(a)
	keys, note, err := sharedKeys(a, b)
	if err != nil {
		return Plot{}, a.leadOn(err)
	}
	preferred := streams.Time
	if a.Set.Gait() == b.Set.Gait() && slices.Contains(b.axes(), streams.Distance) {
		preferred = streams.Distance
	}
	over, err := a.over(args.Over, preferred)
	if err != nil {
		return Plot{}, a.leadOn(err)
	}
	if len(keys) == 0 || !slices.Contains(b.axes(), over) {
		err := fmt.Errorf("the two activities do not both have these streams over %s", over)
		return Plot{}, toolkit.WithCalls(err, a.RangeCall("plot"), b.RangeCall("plot"))
	}

	stack, detail := overlay(a, b, keys, over)
	lines := []string{"📈 Overlaid by " + over.String() + ". " + detail, note}
	for i, panel := range stack.Panels {
		lines = append(lines, a.title(keys[i])+": "+strings.Join(panel.Notes, "; "))
	}
	ids := []string{a.Activity.ID, b.Activity.ID}
	subtitle := "From " + cmp.Or(a.From, "start") + " to " + cmp.Or(a.To, "finish")
	question := "How do activities " + strings.Join(ids, " and ") + " compare"
	if a.From+a.To != "" {
		question += " " + strings.ToLower(subtitle)
	}
	return Plot{
		Figure:  chart.Figure{Title: "Two activities compared", Subtitle: subtitle, Drawing: stack},
		heading: format.Lines("A (blue): "+a.Heading(on.Tokens/4), "B (orange): "+b.Heading(on.Tokens/4)),
		lines:   lines,
		next:    format.Call("compare_activities", "ids", ids, "from", a.From, "to", a.To),
		of:      a.Activity,
		detail:  detail,
		ask:     chart.Ask{About: "these two", Question: question + "?"},
	}, nil
}

// overlay returns a panel for each stream with both activities in it, and how much a point stands for.
func overlay(a, b selection, keys []streams.Key, over streams.Key) (stack chart.Stack, detail string) {
	stack.X = a.axis(over)
	if a.From != "" {
		stack.X.Label += " from the start of the range"
	}
	for _, k := range keys {
		panel := chart.Panel{Y: a.axis(k), Color: chart.Ink, Short: k == streams.Altitude}
		panel.Y.Slowest = min(panel.Y.Slowest, b.slowest(b.counterpart(a, k)))
		stack.Panels = append(stack.Panels, panel)
	}
	length := func(s selection) float64 { return s.Set.At(over, s.Span.Last) - s.Set.At(over, s.Span.First) }
	longest := max(length(a), length(b))
	for i, s := range []selection{a, b} {
		letter, paint := overlaid[i].letter, chart.Palette()[i]
		name := format.Commas(format.Date(s.Activity.Start), s.name(s.Activity))
		stack.Legend = append(stack.Legend, chart.Entry{Color: paint, Label: letter + ": " + name})

		// Both get columns of one width, so that neither looks the smoother for being longer.
		// There are fewer than for one line, or the two would tangle.
		columns := float64(s.columns(len(keys))*2/3) * length(s) / longest
		var own []streams.Key
		for _, k := range keys {
			own = append(own, s.counterpart(a, k))
		}
		reduced := chart.Reduce(s.Set, s.Span, over, own, max(2, int(columns)))
		floats.AddConst(-s.Set.At(over, s.Span.First), reduced.X)
		floats.AddConst(-s.Set.At(over, s.Span.First), reduced.Edges)
		for j, k := range own {
			panel := &stack.Panels[j]
			line := reduced.Line(j, paint)
			line.Name = letter + ": " + panel.Y.Label
			panel.Layers = append(panel.Layers, line)
			panel.Notes = append(panel.Notes, letter+": "+s.figures(k))
		}
		if length(s) == longest {
			stack.Columns = columnsAlong(reduced, over, s.Style)
			detail = s.detail(reduced, over)
		}
	}
	return stack, detail
}

// columnsAlong returns a reduction's columns, labelled with their places on the axis.
func columnsAlong(r chart.Reduction, over streams.Key, style units.Style) (columns []chart.Column) {
	for i, x := range r.X {
		label := style.Format(over.Quantity(style.Gait), x)
		columns = append(columns, chart.Column{From: r.Edges[i], To: r.Edges[i+1], At: x, Label: label})
	}
	return columns
}

// likewise returns the selection with those of another's named streams that it can have.
func (s selection) likewise(other selection) selection {
	for _, found := range other.named {
		if more, err := s.naming([]string{found.Name}); err == nil {
			s = more
		}
	}
	return s
}

// counterpart returns the key of another recording's stream in this one, where a
// declared or a smoothed stream has a key of its own. Without one, it is a key that cannot be drawn.
func (s selection) counterpart(other selection, k streams.Key) streams.Key {
	own, ok := s.Set.Find(other.Set.Name(k))
	if !ok {
		return streams.Moving
	}
	return own
}

// unit returns what a stream's readings are shown in.
func (s selection) unit(k streams.Key) string {
	info := s.Set.Info(k)
	return cmp.Or(s.Style.Unit(info.Quantity), info.Unit)
}

// sharedKeys is [selection.keys] for the streams that b has too, in the same unit.
func sharedKeys(a, b selection) (keys []streams.Key, note string, err error) {
	keys, note, err = a.keys(streams.Speed, streams.HeartRate, streams.Power, streams.Altitude)
	keys, unshared := divide(keys, func(k streams.Key) bool {
		other := b.counterpart(a, k)
		return b.plottable(other) && a.unit(k) == b.unit(other)
	})
	if unshared != nil && a.named != nil {
		lacks := "B has no " + a.plainNames(unshared...) + " in the same unit, so that is left out"
		note = format.Lines(note, format.Warnings(lacks))
	}
	return keys, note, err
}
