package season

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/units"
)

// basis says how the loads were arrived at, and from which thresholds.
func (v Training) basis(thresholds bool) string {
	var counts, lacking []string
	for method, name := range render.LoadMethods {
		if n := v.Methods[method]; n > 0 {
			counts = append(counts, units.Count(n)+" "+name)
		}
	}
	if v.ScaledUp > 0 {
		counts = append(counts, units.Count(v.ScaledUp)+" scaled up over gaps in the heart rate")
	}
	for _, why := range v.Lacking {
		lacking = append(lacking, render.Because(why))
	}
	return format.Lines(
		format.Labelled("Loads (100 is an hour at threshold):", format.Commas(counts...)),
		render.TextIf(thresholds, "Fitness and fatigue are their 42-day and 7-day exponential means."),
		render.TextIf(thresholds, v.thresholds()),
		format.Labelled("Some loads are rough, as", strings.Join(lacking, "; ")))
}

// thresholds names those that the loads rest on.
func (v Training) thresholds() string {
	var texts []string
	var ranged bool
	for k := range profile.NumKinds {
		uses := slices.DeleteFunc(slices.Clone(v.Basis), func(use logbook.Use) bool { return use.Kind != k })
		if len(uses) > mostListed {
			texts = append(texts, v.thresholdRange(uses))
			ranged = true
			continue
		}
		for _, use := range uses {
			from := render.TextIf(len(uses) > 1, " from "+render.ShortDate(use.From))
			texts = append(texts, render.Threshold(use.Threshold, v.styleOf(use))+from)
		}
	}
	timeline := render.TextIf(ranged, ". By date: "+format.Call("get_athlete", "include", []string{"thresholds"}))
	return format.Labelled("Each at that day's thresholds:", format.Commas(texts...)+timeline)
}

// mostListed is how many values of one threshold are listed, rather than given as a range.
const mostListed = 2

func (v Training) styleOf(use logbook.Use) units.Style {
	return units.Style{System: v.System, Gait: use.Sport.Gait()}
}

// thresholdRange returns the lowest and the highest value of one threshold, and where the newest is from.
func (v Training) thresholdRange(uses []logbook.Use) string {
	byValue := func(a, b logbook.Use) int { return cmp.Compare(a.Value, b.Value) }
	low, high, newest := slices.MinFunc(uses, byValue), slices.MaxFunc(uses, byValue), uses[len(uses)-1]
	value := func(use logbook.Use) string { return render.ThresholdValue(use.Threshold, v.styleOf(use)) }
	return fmt.Sprintf("%s %s to %s (last %s, %s)", newest.Kind.Info("").Label, value(low), value(high),
		value(newest), render.Origin(newest.Threshold, v.styleOf(newest)))
}
