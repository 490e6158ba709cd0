package plots

import (
	"errors"
	"time"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/render/season"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/units"
)

// Fitness draws fitness, fatigue, form and each day's load, as get_training works them out.
func Fitness(r season.Training, maxTokens int) (Plot, error) {
	if len(r.Days) < 2 {
		return Plot{}, toolkit.WithCalls(errors.New("this chart needs two days or more with known training"),
			format.Call("plot", "chart", "fitness", "after", "1 year ago"), format.Call("list_activities"))
	}
	fitness, fatigue := chart.Line{Color: chart.Blue, Fill: true}, chart.Line{Color: chart.Vermillion, Thin: true}
	form, loads := chart.Line{Color: chart.Green, Fill: true}, chart.Bars{Color: chart.Grey, Pale: 0.2}
	var days []float64
	peak := r.Days[0]
	for _, d := range r.Days {
		x := chart.Day(d.Date)
		days, fitness.Y, fatigue.Y, form.Y = append(days, x), append(fitness.Y, d.Fitness), append(fatigue.Y, d.Fatigue), append(form.Y, d.Form())
		loads.Bars = append(loads.Bars, chart.Bar{From: x - 0.5, To: x + 0.5, Value: d.Load})
		if d.Fitness > peak.Fitness {
			peak = d
		}
	}
	fitness.X, fatigue.X, form.X = days, days, days
	last := r.Days[len(r.Days)-1]
	axis := func(label string) chart.Axis { return chart.Axis{Label: label, Zero: true, MinSpan: 10} }
	stack := chart.Stack{
		X:      chart.Axis{Dates: true},
		Legend: []chart.Entry{{Label: "Fitness (CTL, 42 days)", Color: fitness.Color}, {Label: "Fatigue (ATL, 7 days)", Color: fatigue.Color}},
		Panels: []chart.Panel{
			{
				Y: axis("Fitness and fatigue"), Color: chart.Ink, Layers: []chart.Layer{fatigue, fitness},
				Note: "last day: fitness " + units.Fixed(last.Fitness, 0) + " · fatigue " + units.Fixed(last.Fatigue, 0),
			},
			{
				Y: axis("Form (TSB): fresh above zero"), Color: form.Color, Layers: []chart.Layer{form}, Short: true,
				Note: "last day: " + units.Signed(last.Form(), 0),
			},
			{Y: axis("Daily load"), Color: loads.Color, Layers: []chart.Layer{loads}, Short: true, Note: "100 is an hour at threshold"},
		},
	}
	var caveat string
	if r.History-len(r.Days) < logbook.WarmUpDays*9/10 {
		caveat = "builds up from 0 on " + format.Date(last.Date.AddDate(0, 0, 1-r.History))
	}
	return Plot{
		Figure: chart.Figure{
			Title: "Fitness and form", Drawing: stack,
			Subtitle: format.Dots(format.Date(r.Days[0].Date)+" to "+format.Date(last.Date), "all sports", caveat),
		},
		heading: format.Lines(r.Title(), render.Notes(r.Period, r.Listing, maxTokens/8), format.Warnings(r.Unread)),
		lines: []string{
			r.State(), "Highest fitness: " + units.Fixed(peak.Fitness, 0) + " on " + format.Date(peak.Date) + ".",
		},
		next: r.Args.Call("get_training", logbook.PeriodArgs{After: r.Days[0].Date.Format(time.DateOnly), Before: r.Args.Before}),
	}, nil
}
