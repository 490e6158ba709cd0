package tools

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/training"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// This file has the aspects of analyze_activity that say how hard it was.

func (a analyzer) load() aspectView {
	l := analysis.LoadOf(a.Recording, a.span, a.profile)
	lines := []string{"🏋️ Load"}
	if l.Power == analysis.Supported {
		lines = append(lines, format.Dots(
			"Normalized power "+a.style.Format(units.Power, l.NP)+" over "+units.Duration(l.Seconds),
			format.Labelled("variability", units.Fixed(l.Variability, 2)), "work "+a.style.Format(units.Energy, l.Work)))
		if own := a.Activity.WeightedPower.Float(); a.span == a.Set.All() && math.Abs(own/l.NP-1) > 0.01 {
			lines = append(lines, "The activity's own weighted average, by its source's formula, is "+a.style.Format(units.Power, own)+".")
		}
		if l.Seconds < analysis.SteadySeconds {
			lines = append(lines, "Under 20 min, normalized power says little.")
		}
		if l.Stress == analysis.Supported {
			lines = append(lines, fmt.Sprintf("IF %s · TSS %s, at %s", units.Fixed(l.Intensity, 2), units.Fixed(l.TSS, 0), thresholdText("FTP", a.profile.FTP, "W")))
		} else {
			lines = append(lines, "No IF or TSS, as "+a.because(l.Stress)+".")
		}
	} else if a.asked || l.Power != analysis.NoPower {
		lines = append(lines, "No normalized power, IF or TSS, as "+a.because(l.Power)+".")
	}
	if l.HeartRate == analysis.Supported {
		lines = append(lines, fmt.Sprintf("TRIMP %s (hrTSS %s) over %s, at %s",
			units.Fixed(l.TRIMP, 0), units.Fixed(l.HRTSS, 0), units.Duration(l.HeartSeconds), heartText(l.Heart)))
	} else if a.asked || l.HeartRate != analysis.NoHeartRate {
		lines = append(lines, "No TRIMP, as "+a.because(l.HeartRate)+".")
	}
	if len(lines) == 1 {
		lines = append(lines, "Not given, as there is neither power nor heart rate.")
	}
	return fixedView(lines...)
}

func (a analyzer) zones() aspectView {
	heart := a.zonesIn(streams.HeartRate, "❤️ Heart-rate zones", analysis.HeartRateReason(a.Set, a.span), analysis.NoMaxHR)
	noZones := analysis.NoFTP
	if a.Set.Gait() != units.Cycling {
		noZones = analysis.NotCycling
	}
	power := a.zonesIn(streams.Power, "⚡ Power zones", analysis.PowerReason(a.Recording, a.span), noZones)
	switch {
	case a.Set.Has(streams.HeartRate) && (!a.Set.Has(streams.Power) || !a.asked && noZones == analysis.NotCycling):
		power = ""
	case a.Set.Has(streams.Power) && !a.Set.Has(streams.HeartRate):
		heart = ""
	}
	return fixedView(heart, power)
}

// zonesIn returns the time in the zones of one stream, or why there is none.
func (a analyzer) zonesIn(k streams.Key, title string, sensor, noZones analysis.Reason) string {
	switch {
	case !a.Set.Has(streams.Time):
		return a.declined(title, analysis.NoTime)(0)
	case sensor != analysis.Supported && sensor != analysis.PatchyHeartRate: // time in zones needs no whole
		return a.declined(title, sensor)(0)
	}
	z, ok := a.zonesOf(k)
	if !ok {
		return a.declined(title, noZones)(0)
	}
	times := z.Times(a.Set, a.span)
	total := floats.Sum(times)
	rows := make([][]string, len(times))
	for i, seconds := range times {
		rows[i] = []string{"Z" + strconv.Itoa(i+1), zoneBounds(z, i), units.Duration(seconds), percentText(100*seconds/total, 0)}
	}
	return format.Lines(title+", from "+zonesOrigin(z), format.Table([]string{"zone", k.Info(a.Set.Gait()).Unit, a.Set.Basis(), "share"}, rows))
}

func (a analyzer) bestEfforts() aspectView {
	const title = "🏆 Best efforts"
	if !a.Set.Has(streams.Time) {
		return a.declined(title, analysis.NoTime)
	}
	gait, noPower := a.Set.Gait(), analysis.PowerReason(a.Recording, a.span)
	durations := training.Durations[:]
	if !a.asked {
		durations = briefDurations
	}
	var power, times [][]string
	var notes []string
	if noPower == analysis.Supported && (a.asked || gait != units.OnFoot) {
		for _, e := range analysis.MeanCurve(a.Set, streams.Power, a.span, durations) {
			power = append(power, a.effortRow(effortDuration(e.Seconds), a.style.Format(units.Power, e.Value), wattsPerKilo(e.Value, a.profile), e))
		}
	} else if noPower != analysis.Supported && noPower != analysis.NoPower {
		notes = append(notes, "No best power, as "+a.because(noPower)+".")
	}
	distances := slices.DeleteFunc(slices.Clone(training.Distances[:]), func(m float64) bool { return !training.Raced(gait, m) })
	for _, e := range analysis.PaceCurve(a.Set, a.span, distances) {
		if training.Humanly(gait, e) {
			times = append(times, a.effortRow(effortDistance(e.Distance), units.Duration(e.Seconds), a.style.Format(a.style.Motion(), e.Value), e))
		} else if len(notes) == 0 {
			notes = append(notes, "Stretches faster than the world record are left out: the distance is faulty there.")
		}
	}
	if !a.asked && len(power) > 0 {
		times = nil
	}
	all := slices.Concat(power, times)
	switch {
	case len(all) > 0 || len(notes) > 0:
	case noPower != analysis.Supported && !(a.Set.Totals(a.span).Distance > 0):
		return fixedView(title + ": not given, as neither power nor distance was recorded.")
	default:
		return a.declined(title, analysis.TooShort)
	}
	if len(power) > 0 && a.profile.Weight.Known() {
		notes = append(notes, "W/kg at "+thresholdText("weight", a.profile.Weight, "kg")+".")
	}
	header := []string{"effort", "best", "that is", "from", "avg HR"}
	return func(rows int) string {
		table := a.table("best_efforts", header, all, rows, nil)
		if rows < len(all) && len(a.args.Aspects) == 1 { // asking again would show no more
			table = format.Lines(format.Table(header, all[:rows]),
				"No room for the others; ask like this: "+a.rangeCall("query_streams", "select", []string{a.bestQuery(power, rows)}))
		}
		return format.Lines(title+" (elapsed time, stops included)", table, format.Lines(notes...))
	}
}

// bestQuery returns an example of asking for one best effort.
func (a analyzer) bestQuery(power [][]string, shown int) string {
	if shown < len(power) {
		return "best(watts, " + power[shown][0] + ")"
	}
	return "best(speed, 1km)"
}

func (a analyzer) effortRow(name, best, equivalent string, e analysis.Effort) []string {
	return []string{name, best, equivalent, format.When(a.Set, e.Span.First, a.style), a.style.Number(units.HeartRate, a.Set.Mean(streams.HeartRate, e.Span).Value)}
}

func (a analyzer) decoupling() aspectView {
	const title = "💓 Aerobic decoupling"
	d := analysis.DecouplingOf(a.Recording, a.span)
	// The usual unit of speed for an efficiency factor is metres a minute.
	factor, per, output := 60.0, " m/min per bpm", a.outputName(d.Output)
	if d.Output.Key == streams.Power {
		factor, per, output = 1, " W per bpm", "normalized power"
	}
	efficiency := "Efficiency factor " + units.Fixed(factor*d.Whole.Factor(), 2) + per
	switch d.Reason {
	case analysis.Supported:
	case analysis.TooShort:
		return fixedView(title + ": not given, as it needs 20 min after the activity's first 10.")
	case analysis.Unsteady, analysis.Repeats:
		why := "these were intervals"
		if d.Reason == analysis.Unsteady {
			why = fmt.Sprintf("the effort was too uneven (variability of %s after the first 10 min %s, limit %s)", a.outputName(d.Output), units.Fixed(d.Variability, 3), units.Fixed(d.Output.MaxVariability(), 2))
		}
		return fixedView(title+": not given, as "+why+"; choose a steady part with from and to.", efficiency)
	default:
		return a.declined(title, d.Reason)
	}
	verdict := "under the 5% that coaches take for good endurance"
	switch {
	case d.Shifted:
		verdict = "but the second half was " + changeText(d.Shift, "harder", "easier") + ", so this is not drift alone"
	case d.Percent >= 4.95:
		verdict = "heart rate rose against output; coaches look for under 5%"
	case d.Percent <= -0.05:
		verdict = "the second half was the more efficient"
	}
	half := func(name string, e analysis.Efficiency) string {
		return fmt.Sprintf("%s half %s at %s", name, a.outputValue(d.Output, e.Output), a.style.Format(units.HeartRate, e.HeartRate))
	}
	return fixedView(title+" "+percentText(d.Percent, 1)+": "+verdict,
		fmt.Sprintf("By %s, %s (the activity's first 10 min never count): %s, %s", output, format.Period(a.Set, d.Whole.Span, a.style), half("first", d.Halves[0]), half("second", d.Halves[1])),
		efficiency)
}

// outputName says what an output is.
func (a analyzer) outputName(o analysis.Output) string {
	switch {
	case o.Key == streams.Power:
		return "power"
	case o.Key == streams.HeartRate:
		return "heart rate"
	case o.Adjusted:
		return "grade-adjusted pace"
	case a.style.Motion() == units.Pace:
		return "pace"
	}
	return "speed"
}

func (a analyzer) outputValue(o analysis.Output, v float64) string {
	return a.style.Format(o.Key.Quantity(a.Set.Gait()), v)
}
