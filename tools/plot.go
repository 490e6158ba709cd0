package tools

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/view"
	"github.com/mcp-strava/mcp-strava/units"
)

type plotArgs struct {
	ID    ref      `json:"id"`
	Chart string   `json:"chart" enum:"streams,laps,zones,curve,route,fitness,compare"`
	Keys  []string `json:"keys"`
	rangeArgs
	Over    string `json:"over" enum:"time,distance"`
	Against ref    `json:"against" help:"Id to overlay"`
	After   string `json:"after" help:"Date, for fitness or a season's curve"`
	Before  string `json:"before"`
}

func plotTool() definition {
	return define(spec{
		name: "plot",
		description: "Draw a chart (graph image): heart rate, pace, power, elevation profile; lap splits; time in zones; " +
			"power or pace curve; route map; fitness and form; two activities overlaid.",
		effect:  reads,
		example: format.Call("plot", "id", activity.Latest, "chart", "streams", "keys", []string{"heartrate", "pace"}),
		meta:    map[string]any{"ui": map[string]any{"resourceUri": view.URI}},
	}, plot)
}

// A plotted is a chart with what its caption says.
type plotted struct {
	chart.Figure
	heading string
	lines   []string // the most important first
	next    string   // the call that gives the figures in full
	meta    map[string]any
}

func plot(ctx context.Context, c *call, args plotArgs) (reply, error) {
	args.Chart = args.kind()
	if err := args.check(); err != nil {
		return reply{}, err
	}
	draw := c.plotActivity
	switch {
	case args.Chart == "fitness":
		draw = c.plotFitness
	case args.After+args.Before != "":
		draw = c.plotRecords
	}
	p, err := draw(ctx, args)
	if err != nil {
		return reply{}, err
	}
	return p.reply(c.Budget)
}

// plotActivity draws any of the charts that are about one activity.
func (c *call) plotActivity(ctx context.Context, args plotArgs) (plotted, error) {
	s, err := c.open(ctx, activity.KindActivity, cmp.Or(args.ID, ref{id: activity.Latest}), args.rangeArgs)
	if err != nil {
		return plotted{}, err
	}
	if s.span.Len() < 2 {
		return plotted{}, withCalls(errors.New("one sample makes no chart"), s.rangeCall("get_streams", "mode", "page"))
	}
	draw := map[string]func(context.Context, selection, plotArgs) (plotted, error){
		"streams": c.plotStreams, "laps": c.plotLaps, "zones": c.plotZones,
		"curve": c.plotCurve, "route": c.plotRoute, "compare": c.plotCompare,
	}[args.Chart]
	p, err := draw(ctx, s, args)
	if err != nil {
		if !errors.As(err, new(deadEnd)) {
			err = withCalls(err, format.Call("get_streams", "id", s.Activity.ID, "mode", "features"))
		}
		return plotted{}, err
	}
	p.Title, p.Subtitle = cmp.Or(p.Title, plotName(s.Activity)), cmp.Or(p.Subtitle, s.plotSubtitle())
	p.heading = cmp.Or(p.heading, s.heading(c.Budget/2))
	return p, nil
}

// kind returns the chart that was named, or that the other arguments imply.
func (a plotArgs) kind() string {
	switch {
	case a.Against.id != "" && (a.Chart == "" || a.Chart == "streams"):
		return "compare"
	case a.Chart == "" && a.ID.id == "" && a.After+a.Before != "":
		return "fitness"
	}
	return cmp.Or(a.Chart, "streams")
}

// check refuses an argument that the chart would ignore.
func (a plotArgs) check() error {
	fitness, compare, dated := a.Chart == "fitness", a.Chart == "compare", a.After+a.Before != ""
	var problem string
	switch {
	case dated && !fitness && (a.Chart != "curve" || a.ID.id != ""):
		problem = "after and before are for the fitness chart, and for a curve without an id: choose part of an activity with from and to"
	case (fitness || dated) && a.From+a.To != "", fitness && a.Keys != nil:
		problem = "this chart covers many activities: it takes the dates after and before, and from and to (or keys, for fitness) do not apply"
	case compare && a.Against.id == "":
		return withCalls(errors.New("name the second activity's id in against"), format.Call("list_activities"))
	case !compare && a.Against.id != "":
		problem = "against overlays streams, so it does not go with the " + a.Chart + " chart"
	case a.Over != "" && !compare && a.Chart != "streams":
		problem = "over is for the streams and compare charts"
	default:
		return nil
	}
	return withCalls(errors.New(problem), format.Call("plot", "id", a.ID.id, "chart", a.Chart, "against", textIf(compare, a.Against.id)))
}

// reply gives the caption what it needs, and the image the rest of the budget.
func (p plotted) reply(maxTokens int) (reply, error) {
	const imageTokens = 500 // the tallest chart can still be read at this cost
	room := maxTokens - imageTokens
	p.lines = slices.DeleteFunc(p.lines, func(line string) bool { return line == "" })
	next := format.Labelled("Figures:", p.next)
	caption, _ := format.FitCount(room, len(p.lines), func(k int) string {
		var rest string
		if k < len(p.lines) {
			rest = "(" + format.Plural(len(p.lines)-k, "more line does", "more lines do") + " not fit.)"
		}
		return format.Lines(format.Shorten(p.heading, room*3/5), format.Lines(p.lines[:k]...), rest, next)
	})
	image, err := p.PNG(maxTokens - budget.Estimate(caption))
	return reply{text: caption, png: image, meta: p.meta}, err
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
	size := format.Extent(s.Set, s.span, s.style)
	if t := s.Set.Totals(s.span); s.span == s.Set.All() { // the source's totals, as the athlete knows them
		size = format.Labelled("elapsed", units.Duration(s.Activity.ElapsedTime.Or(t.Elapsed)))
		if metres := s.Activity.Distance.Or(t.Distance); metres > 0 {
			size = format.Dots(s.style.Format(units.Distance, metres), size)
		}
	}
	return format.Dots(s.Activity.Sport.Label(), format.Date(s.Activity.Start), size, s.Activity.Device)
}
