// Package plots makes the charts of plot with their captions, and the data of the interactive view.
package plots

import (
	"cmp"
	"errors"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/fit"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
)

// Args are the arguments of plot.
type Args struct {
	ID    toolkit.Ref `json:"id"`
	Chart string      `json:"chart" enum:"streams,laps,zones,curve,route,fitness,compare"`
	Keys  []string    `json:"keys"`
	toolkit.RangeArgs
	Over    string      `json:"over" enum:"time,distance"`
	Against toolkit.Ref `json:"against" help:"Id to overlay"`
	After   string      `json:"after" help:"Date, for fitness or a season's curve"`
	Before  string      `json:"before"`
	toolkit.ThresholdArgs
}

// A Plot is a chart with what its caption says.
type Plot struct {
	chart.Figure
	heading string
	lines   []string // the most important first
	next    string   // the call that gives the figures in full
	meta    map[string]any
}

// A selection is the part of a recording that is drawn.
type selection struct{ render.Selection }

// Activity draws any of the charts that are about one activity. against is the
// second one, for a comparison.
func Activity(of, against render.Selection, args Args, maxTokens int) (Plot, error) {
	s := selection{of}
	if s.Span.Len() < 2 {
		return Plot{}, toolkit.WithCalls(errors.New("one sample makes no chart"), s.RangeCall("get_streams", "mode", "page"))
	}
	draw := map[string]func(selection, Args) (Plot, error){
		"streams": plotStreams,
		"laps":    plotLaps,
		"zones":   plotZones,
		"curve":   plotBests,
		"route":   plotRoute,
		"compare": func(s selection, args Args) (Plot, error) { return plotCompare(s, selection{against}, args, maxTokens) },
	}[args.Chart]
	p, err := draw(s, args)
	if err != nil && !errors.As(err, new(toolkit.DeadEnd)) {
		err = toolkit.WithCalls(err, format.Call("get_streams", "id", s.Activity.ID, "mode", "features"))
	}
	p.Title, p.Subtitle = cmp.Or(p.Title, plotName(s.Activity)), cmp.Or(p.Subtitle, s.plotSubtitle())
	p.heading = cmp.Or(p.heading, s.Heading(maxTokens/2))
	return p, err
}

// Kind returns the chart that was named, or that the other arguments imply.
func (a Args) Kind() string {
	switch {
	case a.Against.ID != "" && (a.Chart == "" || a.Chart == "streams"):
		return "compare"
	case a.Chart == "" && a.ID.ID == "" && a.After+a.Before != "":
		return "fitness"
	}
	return cmp.Or(a.Chart, "streams")
}

// Check refuses an argument that the chart would ignore.
func (a Args) Check() error {
	fitness, compare, dated := a.Chart == "fitness", a.Chart == "compare", a.After+a.Before != ""
	var problem string
	switch {
	case dated && !fitness && (a.Chart != "curve" || a.ID.ID != ""):
		problem = "after and before are for the fitness chart, and for a curve without an id: choose part of an activity with from and to"
	case (fitness || dated) && a.From+a.To != "", fitness && a.Keys != nil:
		problem = "this chart covers many activities: it takes the dates after and before, and from and to (or keys, for fitness) do not apply"
	case compare && a.Against.ID == "":
		return toolkit.WithCalls(errors.New("name the second activity's id in against"), format.Call("list_activities"))
	case !compare && a.Against.ID != "":
		problem = "against overlays streams, so it does not go with the " + a.Chart + " chart"
	case a.Over != "" && !compare && a.Chart != "streams":
		problem = "over is for the streams and compare charts"
	default:
		return nil
	}
	return toolkit.WithCalls(errors.New(problem), format.Call("plot", "id", a.ID.ID, "chart", a.Chart, "against", render.TextIf(compare, a.Against.ID)))
}

// Reply gives the caption what it needs, and the image the rest of the budget.
func (p Plot) Reply(maxTokens int) (toolkit.Reply, error) {
	const imageTokens = 500 // the tallest chart can still be read at this cost
	room := maxTokens - imageTokens
	p.lines = slices.DeleteFunc(p.lines, func(line string) bool { return line == "" })
	next := format.Labelled("Figures:", p.next)
	k := len(p.lines)
	caption := fit.Text(room, func() string {
		var rest string
		if k < len(p.lines) {
			rest = "(" + format.Plural(len(p.lines)-k, "more line does", "more lines do") + " not fit.)"
		}
		return format.Lines(format.Shorten(p.heading, room*3/5), format.Lines(p.lines[:k]...), rest, next)
	}, fit.Lower(&k, 0))
	image, err := p.PNG(maxTokens - budget.Estimate(caption))
	return toolkit.Reply{Text: caption, PNG: image, Meta: p.meta}, err
}

// plotName returns what an image calls an activity.
func plotName(a *activity.Activity) string {
	if name := chart.Legible(a.Name); len(name) >= len(a.Name)/3 && name != "" {
		return name
	}
	return a.Sport.Label() + " " + a.ID // it has no name, or one in a script that the font lacks
}

// plotSubtitle returns the sport, the date and the size of the selection.
func (s selection) plotSubtitle() string {
	size := format.Extent(s.Set, s.Span, s.Style)
	if s.Span == s.Set.All() {
		distance := render.Get(s.Subject, figure.Distance)
		elapsed := format.Labelled("elapsed", render.Get(s.Subject, figure.Elapsed).Text())
		size = format.Dots(render.TextIf(distance.V > 0, distance.Text()), elapsed)
	}
	return format.Dots(s.Activity.Sport.Label(), format.Date(s.Activity.Start), size, s.Activity.Device)
}
