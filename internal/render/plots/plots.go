// Package plots describes the charts of plot, once each. A [Plot] becomes an image
// with a caption for the model, or a frame for the interactive view.
package plots

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"unicode"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/derive"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/fit"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/internal/view"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A Plot is a chart with what is said of it.
type Plot struct {
	chart.Figure
	heading string
	lines   []string // the most important first
	next    string   // the call that gives the figures in full

	of     *activity.Activity // if it is of one
	detail string             // how to read it, for the view
	ask    chart.Ask
	zoom   *view.Zoom
}

// A Canvas is what a chart is drawn for.
type Canvas struct {
	Tokens int // the budget of the reply
	points int // the most that a line is to have
	width  int // of the view; 0 for an image
	// first and last are the samples that the view has zoomed to, unless both are 0.
	first, last int
}

const (
	mostPoints    = 370    // about two page units each, and enough for a year of days
	imageTokens   = 500    // the tallest chart can still be read at this cost
	captionTokens = 10_000 // the most that a caption takes, however large the budget
)

// Image returns the canvas for an image within a budget.
func Image(maxTokens int) Canvas {
	return Canvas{Tokens: min(maxTokens, captionTokens), points: mostPoints}
}

func (c Canvas) interactive() bool { return c.width > 0 }

// A selection is the part of a recording that is drawn.
type selection struct {
	render.Selection
	Canvas
	named []derive.Stream // the streams that the caller named
}

// Activity draws any of the charts that are about one activity.
func Activity(of render.Selection, args Args, on Canvas) (Plot, error) {
	draw := map[string]func(selection, Args) (Plot, error){
		"streams": plotStreams,
		"laps":    plotLaps,
		"zones":   plotZones,
		"curve":   plotBests,
		"route":   plotRoute,
	}[args.Chart]
	s, err := on.selectIn(of, args.Keys)
	if err != nil {
		return Plot{}, err
	}
	p, err := draw(s, args)
	if err != nil {
		return Plot{}, s.leadOn(err)
	}
	p.of = s.Activity
	p.heading = s.Heading(on.Tokens / 2)
	p.Title = on.name(s.Activity)
	p.Subtitle = cmp.Or(p.Subtitle, s.subtitle())
	p.detail = format.Lines(p.detail, s.derivation())
	p.ask = cmp.Or(p.ask, s.askAbout(render.TextIf(s.Span != s.Set.All(), "this range"), s.Span))
	return p, nil
}

// leadOn gives an error a next call, if it has none.
func (s selection) leadOn(err error) error {
	if errors.As(err, new(toolkit.DeadEnd)) {
		return err
	}
	return toolkit.WithCalls(err, format.Call("get_streams", "id", s.Activity.ID, "mode", "features"))
}

// caption returns the plot's words within a budget.
func (p Plot) caption(maxTokens int) string {
	lines := slices.DeleteFunc(slices.Clone(p.lines), func(line string) bool { return line == "" })
	heading := format.Shorten(p.heading, maxTokens*3/5)
	next := format.Labelled("Figures:", p.next)
	k := len(lines)
	return fit.Text(maxTokens, func() string {
		var rest string
		if k < len(lines) {
			rest = "(" + format.Plural(len(lines)-k, "more line does", "more lines do") + " not fit.)"
		}
		return format.Lines(heading, format.Lines(lines[:k]...), rest, next)
	}, fit.Lower(&k, 0))
}

// Reply gives the caption what it needs, and the image the rest of the budget.
func (p Plot) Reply(args Args, maxTokens int) (toolkit.Reply, error) {
	var id string
	if p.of != nil {
		id = p.of.ID
	}
	reply := toolkit.Reply{
		Text: p.caption(min(maxTokens-imageTokens, captionTokens)),
		Meta: map[string]any{view.RequestKey: args.request(id)},
	}
	words, err := json.Marshal(reply)
	if err != nil {
		return reply, err
	}
	maxBytes := (view.MaxResultBytes - len(words)) * 3 / 4 // an image travels in base64
	reply.PNG, err = p.PNG(maxTokens-budget.Estimate(reply.Text), maxBytes)
	return reply, err
}

// name returns what a chart calls an activity.
func (c Canvas) name(a *activity.Activity) string {
	return c.legible(a.Name, a.Sport.Label()+" "+a.ID)
}

// legible returns someone's words for a chart, or a stand-in if there are none,
// or if they are for an image and in a script that its font lacks.
func (c Canvas) legible(text, standIn string) string {
	const longest = 200 // tokens
	if c.interactive() {
		return cmp.Or(format.Shorten(format.Defuse(text), longest), standIn)
	}
	drawn := chart.Legible(text)
	if drawn == "" || 2*letters(drawn) < letters(text) {
		return standIn
	}
	return drawn
}

func letters(text string) (n int) {
	for _, r := range text {
		if unicode.IsLetter(r) {
			n++
		}
	}
	return n
}

// subtitle returns the sport, the date and the size of the selection.
func (s selection) subtitle() string {
	size := format.Extent(s.Set, s.Span, s.Style)
	if s.Span == s.Set.All() {
		distance := render.Get(s.Subject, figure.Distance)
		elapsed := format.Labelled("elapsed", render.Get(s.Subject, figure.Elapsed).Text())
		size = format.Dots(render.TextIf(distance.V > 0, distance.Text()), elapsed)
	}
	return format.Dots(s.Activity.Sport.Label(), format.Date(s.Activity.Start), size, s.Activity.Device)
}

// within returns the selection of another span of the same recording.
func (s selection) within(span streams.Span) selection {
	s.Selection = s.Within(span)
	return s
}

// nameTokens is the most that is shown of an activity's name when it is pointed at.
const nameTokens = 30
