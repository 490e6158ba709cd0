package workout

import (
	"slices"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

func (a analyzer) bestEfforts() aspectView {
	const title = "🏆 Best efforts"
	if !a.Set.Has(streams.Time) {
		return a.declined(title, analysis.NoTime)
	}
	gait := a.Set.Gait()
	noPower := analysis.PowerReason(a.Recording, a.Span)
	durations := logbook.Durations[:]
	if !a.asked {
		durations = render.BriefDurations
	}
	var power, times [][]string
	var notes []string
	if noPower == analysis.Supported && (a.asked || gait != units.OnFoot) {
		for _, seconds := range durations {
			best := render.Measure(a.Subject, figure.Best, figure.Args{Stream: streams.Power, Seconds: seconds})
			if best.Known() {
				perKilo := render.WattsPerKilo(best.V, a.Profile)
				power = append(power, a.effortRow(render.EffortDuration(seconds), best.Text(), perKilo, best.At))
			}
		}
	} else if noPower != analysis.Supported && noPower != analysis.NoPower {
		notes = append(notes, "No best power, as "+render.Because(noPower)+".")
	}
	for _, metres := range logbook.Distances {
		if !logbook.Raced(gait, metres) {
			continue
		}
		best := a.Measure(figure.Best, figure.Args{Stream: streams.Speed, Metres: metres})
		if best.Known() && !best.Has(figure.Superhuman) {
			pace := a.Style.Format(a.Style.Motion(), best.V)
			name := render.EffortDistance(metres)
			times = append(times, a.effortRow(name, units.Duration(best.Seconds), pace, best.At))
		} else if best.Known() && len(notes) == 0 {
			notes = append(notes, "Stretches faster than the world record are left out: the distance is faulty there.")
		}
	}
	if !a.asked && len(power) > 0 {
		times = nil
	}
	all := slices.Concat(power, times)
	switch {
	case len(all) > 0 || len(notes) > 0:
	case noPower != analysis.Supported && !(a.Set.Totals(a.Span).Distance > 0):
		return fixedView(title + ": not given, as neither power nor distance was recorded.")
	default:
		return a.declined(title, analysis.TooShort)
	}
	if len(power) > 0 && a.Profile.Get(profile.Weight).Known() {
		notes = append(notes, "W/kg at "+render.Threshold(a.Profile.Get(profile.Weight), a.Style)+".")
	}
	header := []string{"effort", "best", "that is", "from", "avg HR"}
	return func(rows int) string {
		table := a.table("best_efforts", header, all, rows, nil)
		if rows < len(all) && len(a.named) == 1 { // asking again would show no more
			table = format.Lines(format.Table(header, all[:rows]),
				"No room for the others; ask like this: "+
					a.RangeCall("query_streams", "select", []string{a.bestQuery(power, rows)}))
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

func (a analyzer) effortRow(name, best, equivalent string, sp streams.Span) []string {
	pulse := render.Of(a.Over(sp), figure.Avg, streams.HeartRate)
	return []string{name, best, equivalent, format.When(a.Set, sp.First, a.Style), pulse.Number()}
}
