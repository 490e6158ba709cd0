package workout

import (
	"fmt"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// This file has the aspects that set the end of an activity against its start.

func (a analyzer) decoupling() aspectView {
	const title = "💓 Aerobic decoupling"
	d := analysis.DecouplingOf(a.Recording, a.Span)
	per, output := " m/min per bpm", a.outputName(d.Output)
	if d.Output.Key == streams.Power {
		per, output = " W per bpm", "normalized power"
	}
	efficiency := "Efficiency factor " + render.Get(a.Subject, figure.EF).Number() + per
	const advice = "; choose a steady part with from and to."
	if d.Reason == analysis.Unsteady && a.reading().Session.IsWorkout() {
		d.Reason = analysis.Repeats
	}
	switch d.Reason {
	case analysis.Supported:
	case analysis.TooShort:
		return fixedView(title + ": not given, as it needs 20 min after the activity's first 10.")
	case analysis.Repeats:
		return fixedView(title+": not given, as these were intervals"+advice, efficiency)
	case analysis.Unsteady:
		why := fmt.Sprintf("the effort was too uneven (variability of %s after the first 10 min %s, limit %s)",
			a.outputName(d.Output), units.Fixed(d.Variability, 3), units.Fixed(d.Output.MaxVariability(), 2))
		return fixedView(title+": not given, as "+why+advice, efficiency)
	default:
		return a.declined(title, d.Reason)
	}
	half := func(name string, e analysis.Efficiency) string {
		return fmt.Sprintf("%s half %s at %s",
			name, a.outputValue(d.Output, e.Output), a.Style.Format(units.HeartRate, e.HeartRate))
	}
	return fixedView(title+" "+decouplingText(render.Get(a.Subject, figure.Decoupling)),
		fmt.Sprintf("By %s, %s (the activity's first 10 min never count): %s, %s",
			output, format.Period(a.Set, d.Span, a.Style), half("first", d.Halves[0]), half("second", d.Halves[1])),
		efficiency)
}

// decouplingText returns a decoupling with what it means, or with its caveats.
func decouplingText(f render.Figure) string {
	const halfDigit = 0.05 // the figure is judged as it is printed, to one decimal
	switch {
	case f.Doubts() != "":
		return f.Text() + f.Doubts()
	case f.V >= 5-halfDigit:
		return f.Text() + ": output per heartbeat fell; coaches look for under 5%"
	case f.V <= -halfDigit:
		return f.Text() + ": the second half was the more efficient"
	}
	return f.Text() + ": under the 5% that coaches take for good endurance"
}

// durableEfforts are the lengths, in seconds, whose best power is compared fresh and late.
var durableEfforts = []float64{60, 300, 1200}

func (a analyzer) durable() bool {
	_, _, why := a.Thirds(a.Span)
	return why == analysis.Supported
}

func (a analyzer) durability() aspectView {
	const title = "🔋 Durability"
	fresh, late, why := a.Thirds(a.Span)
	if why == analysis.TooShort {
		needed := render.EffortDuration(figure.DurableSeconds)
		return fixedView(title + ": not given, as it needs " + needed + " of moving.")
	}
	if why != analysis.Supported {
		return a.declined(title, why)
	}
	var rows [][]string
	for _, seconds := range durableEfforts {
		args := figure.Args{Stream: streams.Power, Seconds: seconds}
		before := render.Measure(a.Over(fresh), figure.Best, args)
		after := render.Measure(a.Over(late), figure.Best, args)
		if before.V > 0 && after.Known() {
			change := render.Change(figure.PercentMore(before.Value, after.Value), "up", "down")
			rows = append(rows, []string{render.EffortDuration(seconds), before.Cell(), after.Cell(), change})
		}
	}
	workUpTo := func(i int) string {
		return render.Get(a.Over(streams.Span{First: a.Span.First, Last: i}), figure.Work).Text()
	}
	return fixedView(
		fmt.Sprintf("%s: best power fresh (the first third of the work, to %s) against late (the last third, from %s)",
			title, workUpTo(fresh.Last), workUpTo(late.First)),
		format.Table([]string{"effort", "fresh W", "late W", "change"}, rows),
		"It shows what was ridden: a fall is fatigue only if the late efforts were as hard a try.")
}
