package workout

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

func (a analyzer) planFinding() string {
	steps := a.steps()
	if len(steps) == 0 {
		return ""
	}
	tally, rows, _ := a.judge(steps)
	if len(rows) == 1 {
		planned, done, verdict := rows[0][2], rows[0][3], rows[0][4]
		return fmt.Sprintf("The device planned %s, and recorded %s (%s)", planned, done, verdict)
	}
	return "Of the work steps that the device recorded, " + tally
}

// repFinding sums up the sets that hold the most work.
func (a analyzer) repFinding() string {
	const most = 3
	session := a.reading().Session
	if len(session.Groups) == 0 {
		return ""
	}
	groups := slices.Clone(session.Groups)
	seconds := func(g analysis.Group) float64 { return a.Set.Totals(spansOf(g.Reps)...).Moving }
	slices.SortStableFunc(groups, func(x, y analysis.Group) int { return cmp.Compare(seconds(y), seconds(x)) })
	main := groups[0]
	if len(groups) > most {
		reps, which := session.Reps(), "the main set"
		if len(main.Reps) == 1 || !session.IsSet() {
			longest := slices.MaxFunc(reps, func(x, y analysis.Rep) int { return cmp.Compare(x.Moving, y.Moving) })
			main, which = analysis.Group{Reps: []analysis.Rep{longest}}, "the longest"
		}
		all := a.overReps(spansOf(reps)...)
		o := a.shownOutput(session.Output, reps)
		return fmt.Sprintf("%d efforts, %s in all%s%s; %s %s", len(reps), render.Get(all, figure.Duration).Text(),
			at(a.level(o, spansOf(reps)...)), render.TextIf(o.Adjusted, " grade-adjusted"),
			which, a.setText(session.Output, main))
	}
	label := "Sustained effort" + render.TextIf(len(session.Reps()) > 1, "s") + ": "
	if session.IsSet() {
		label = "Intervals: "
	}
	return label + strings.Join(a.setTexts(session), "; then ")
}

// effortFinding says how fast and how hard it was as a whole.
func (a analyzer) effortFinding() string {
	power := measuredMean(a.Subject, streams.Power)
	np := render.Get(a.Subject, figure.NP)
	if power != "" && np.Known() && !np.Has(figure.Brief) {
		power += " (normalized " + np.Text() + ")"
	}
	speed, pulse := measuredMean(a.Subject, streams.Speed), measuredMean(a.Subject, streams.HeartRate)
	return format.Labelled("On average", format.Commas(speed, power, pulse))
}

// measuredMean returns a stream's mean with its unit, or nothing if it has none or is an estimate.
func measuredMean(s figure.Subject, k streams.Key) string {
	f := render.Of(s, figure.Avg, k)
	return render.TextIf(f.V > 0 && !f.Has(figure.Estimated), f.Text())
}

func (a analyzer) climbFinding() string {
	climbs := a.reading().Climbs
	if len(climbs) == 0 {
		return ""
	}
	text := format.Plural(len(climbs), "climb", "climbs") + ", " + a.climbed(climbs)
	if len(climbs) == 1 {
		return text
	}
	top := slices.MaxFunc(climbs, func(x, y analysis.Climb) int { return cmp.Compare(x.Rise, y.Rise) })
	return fmt.Sprintf("%s; the biggest %s at %s from %s", text, render.Get(a.Over(top.Span), figure.Rise).Text(),
		a.Style.Format(units.Grade, top.Grade()), format.When(a.Set, top.Span.First, a.Style))
}

// pauseFinding speaks of the pauses where they are a good part of the day, and no rests of a set.
func (a analyzer) pauseFinding() string {
	const (
		notable      = 0.03 // of the elapsed time
		worthTelling = 60   // s of each kind of stop from which the two are told apart
	)
	pauses, sampled := a.reading().Pauses, a.AsSampled()
	stopped := render.Get(sampled, figure.Stopped)
	if len(pauses) == 0 || stopped.V < notable*sampled.Get(figure.Elapsed).V || a.reading().Session.IsWorkout() {
		return ""
	}
	text := fmt.Sprintf("Stopped for %s in all, with %s of %d s or more",
		stopped.Text(), format.Plural(len(pauses), "pause", "pauses"), analysis.MinPause)
	total := a.Set.Totals(a.Span)
	off := total.Elapsed - total.Recorded
	if min(off, stopped.V-off) >= worthTelling {
		text += "; the recording was paused for " + units.Duration(off) + " of that"
	}
	return text
}

// pacingFinding compares the halves, unless they would set work against rest.
func (a analyzer) pacingFinding() string {
	p := analysis.PacingOf(a.Set, a.Span)
	if p.Reason != analysis.Supported || a.reading().Session.IsWorkout() {
		return ""
	}
	first, second := a.moving(p.Halves[0]), a.moving(p.Halves[1])
	power := change(first, second, streams.Power)
	adjusted := figure.PercentMore(first.Get(figure.GAP), second.Get(figure.GAP))
	text := "Halves by distance: " + a.split(p.Halves)
	switch {
	case math.Abs(adjusted-change(first, second, streams.Speed)) >= format.EvenSplit:
		return text + "; grade-adjusted, " + render.Change(adjusted, "faster", "slower")
	case a.Set.Gait() == units.Cycling && analysis.PowerReason(a.Recording, a.Span) == analysis.Supported &&
		!math.IsNaN(power) && !math.IsInf(power, 0):
		return text + "; power was " + render.Change(power, "higher", "lower")
	}
	return text
}

// driftFinding gives the decoupling where it tells of endurance: not where the effort itself changed.
func (a analyzer) driftFinding() string {
	f := render.Get(a.Subject, figure.Decoupling)
	telling := f.Known() && !f.Has(figure.Shifted) && !a.reading().Session.IsWorkout()
	return render.TextIf(telling, "Aerobic decoupling "+decouplingText(f))
}

// peakFinding gives the highest heart rate, and the best five minutes of power.
func (a analyzer) peakFinding() string {
	const seconds = 300
	var power string
	best := render.Measure(a.Subject, figure.Best, figure.Args{Stream: streams.Power, Seconds: seconds})
	if best.V > 0 && analysis.PowerReason(a.Recording, a.Span) == analysis.Supported {
		power = "best " + render.EffortDuration(seconds) + " " + best.Text() + " from " +
			format.Moment(a.Set, best.At.First, a.Style)
	}
	peak := render.Of(a.Subject, figure.Max, streams.HeartRate)
	believed := peak.Known() && !peak.Has(figure.Glitch)
	return format.Commas(power, render.TextIf(believed, "highest heart rate "+peak.Text()))
}
