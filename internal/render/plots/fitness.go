package plots

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/render/season"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/units"
)

// grainNames are what a block of days is called.
var grainNames = map[logbook.Grain]string{
	logbook.Daily: "day", logbook.Weekly: "week", logbook.Monthly: "month", logbook.Yearly: "year",
}

// Fitness draws fitness, fatigue, form and load, as get_training works them out:
// by day or, if there are too many days, by week or month.
func Fitness(r season.Training, on Canvas) (Plot, error) {
	if len(r.Days) < 2 {
		return Plot{}, toolkit.WithCalls(errors.New("this chart needs two days or more with known training"),
			format.Call("plot", "chart", "fitness", "after", "1 year ago"), format.Call("list_activities"))
	}
	grain := logbook.Daily
	blocks := drawnBlocks(r, grain)
	for len(blocks) > on.points && grain < logbook.Yearly {
		grain++
		blocks = drawnBlocks(r, grain)
	}
	stack := fitnessStack(blocks, grain)
	if on.interactive() {
		describeBlocks(stack.Columns, r, blocks, grain, on)
	}

	first, last := r.Days[0], r.Days[len(r.Days)-1]
	peak := slices.MaxFunc(r.Days, func(a, b logbook.Day) int { return cmp.Compare(a.Fitness, b.Fitness) })
	var caveat string
	if r.Began.AddDate(0, 0, logbook.WarmUpDays*9/10).After(first.Date) {
		caveat = "builds up from 0 on " + format.Date(r.Began)
	}
	detail := render.TextIf(grain != logbook.Daily, "Lines join the last days of each "+grainNames[grain]+".")
	sports := "all sports"
	if r.Period.Sport != "" {
		sports = "only " + format.Quote(r.Period.Sport, nameTokens)
	}
	days := logbook.PeriodArgs{After: first.Date.Format(time.DateOnly), Before: r.Args.Before, Sport: r.Args.Sport}
	return Plot{
		Figure: chart.Figure{
			Title: "Fitness and form", Drawing: stack,
			Subtitle: format.Dots(format.Date(blocks[0].First)+" to "+format.Date(last.Date), sports, caveat),
		},
		heading: format.Lines(r.Title(), render.Notes(r.Period, r.Listing, on.Tokens/8), format.Warnings(r.Unread)),
		lines: []string{
			r.State(),
			"Highest fitness: " + units.Fixed(peak.Fitness, 0) + " on " + format.Date(peak.Date) + ".",
			detail,
		},
		next:   r.Args.Call("get_training", days),
		detail: detail,
		ask:    askAboutDays("this period", first.Date, last.Date),
	}, nil
}

// drawnBlocks leaves out the time before any training, but for a week that shows the rise from zero.
func drawnBlocks(r season.Training, grain logbook.Grain) []logbook.Block {
	start := r.Began.AddDate(0, 0, -7)
	return slices.DeleteFunc(r.Blocks(grain), func(b logbook.Block) bool { return b.Last.Date.Before(start) })
}

func fitnessStack(blocks []logbook.Block, grain logbook.Grain) chart.Stack {
	fitness := chart.Line{Name: "Fitness", Color: chart.Blue, Fill: true}
	fatigue := chart.Line{Name: "Fatigue", Color: chart.Vermillion, Thin: true}
	form := chart.Line{Name: "Form", Color: chart.Green, Fill: true}
	loads := chart.Bars{Name: "Load", Color: chart.Grey}
	stack := chart.Stack{
		X: chart.Axis{Dates: true},
		Legend: []chart.Entry{
			{Label: "Fitness (CTL, 42 days)", Color: fitness.Color},
			{Label: "Fatigue (ATL, 7 days)", Color: fatigue.Color},
		},
	}
	var days []float64
	for _, b := range blocks {
		day := chart.Day(b.Last.Date)
		column := chart.Column{From: chart.Day(b.First) - 0.5, To: day + 0.5, At: day}
		stack.Columns = append(stack.Columns, column)
		days = append(days, day)
		fitness.Y = append(fitness.Y, b.Last.Fitness)
		fatigue.Y = append(fatigue.Y, b.Last.Fatigue)
		form.Y = append(form.Y, b.Last.Form())
		load := b.Total.Load
		if grain == logbook.Daily {
			load = b.Last.Load
		}
		loads.Bars = append(loads.Bars, chart.Bar{From: column.From, To: column.To, Value: load, Partial: b.Partial})
	}
	fitness.X, fatigue.X, form.X = days, days, days

	whole := func(v float64) string { return units.Fixed(v, 0) }
	signed := func(v float64) string { return units.Signed(v, 0) }
	panel := func(label, note string, word func(float64) string, paint chart.Color, layers ...chart.Layer) chart.Panel {
		y := chart.Axis{Label: label, Zero: true, MinSpan: 10, Print: word}
		return chart.Panel{Y: y, Color: paint, Notes: []string{note}, Layers: layers, Short: len(layers) == 1}
	}
	last := blocks[len(blocks)-1].Last
	state := "last day: fitness " + whole(last.Fitness) + " · fatigue " + whole(last.Fatigue)
	stack.Panels = []chart.Panel{
		panel("Fitness and fatigue", state, whole, chart.Ink, fitness, fatigue),
		panel("Form (TSB): fresh above zero", "last day: "+signed(last.Form()), signed, form.Color, form),
		panel("Load per "+grainNames[grain], "100 is an hour at threshold", whole, loads.Color, loads),
	}
	return stack
}

// describeBlocks names each block's column, and offers its activities and its week to ask about.
func describeBlocks(columns []chart.Column, r season.Training, blocks []logbook.Block, grain logbook.Grain, on Canvas) {
	const mostActivities = 4 // of one day
	byDate := map[time.Time][]*activity.Activity{}
	for _, a := range slices.Backward(r.Covered().Activities) {
		date := calendar.Day(r.Period.Local(a.Start))
		byDate[date] = append(byDate[date], a)
	}
	for i, b := range blocks {
		column := &columns[i]
		if grain != logbook.Daily {
			column.Label = format.Dots(format.Date(b.First)+" to "+format.Date(b.Last.Date),
				format.Plural(b.Total.Count, "activity", "activities"))
			column.Asks = []chart.Ask{askAboutDays("this "+grainNames[grain], b.First, b.Last.Date)}
			continue
		}
		done := byDate[b.First]
		labels := []string{format.Date(b.First)}
		for j, a := range done[:min(len(done), mostActivities)] {
			ask := askAboutActivity(a)
			name := format.Shorten(on.name(a), nameTokens)
			if len(done) > 1 {
				number := strconv.Itoa(j + 1)
				ask.About = "activity " + number
				name = number + ". " + name
			}
			column.Asks = append(column.Asks, ask)
			labels = append(labels, name)
		}
		monday := calendar.Monday(b.First)
		column.Asks = append(column.Asks, askAboutDays("this week", monday, monday.AddDate(0, 0, 6)))
		column.Label = strings.Join(labels, "\n")
	}
}
