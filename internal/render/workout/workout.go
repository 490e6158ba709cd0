// Package workout words the reading of one workout: the reply of analyze_activity,
// and the story that opens the features.
package workout

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/fit"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// An analyzer renders the aspects of one selection.
type analyzer struct {
	render.Selection
	reading func() analysis.Reading
	plan    []analysis.PlannedSet // the call's target,
	target  string                // and how it was written
	named   []string              // the aspects that were asked for
	asked   bool                  // some were, so they are shown in full
}

func newAnalyzer(s render.Selection) analyzer {
	return analyzer{Selection: s, reading: sync.OnceValue(func() analysis.Reading { return s.Reading(s.Span) })}
}

// An aspectView is one aspect's text with at most so many rows in its table.
type aspectView func(rows int) string

// An aspect is one kind of analysis.
type aspect struct {
	name  string
	suits bool // it is shown when no aspects are named
	view  func() aspectView
}

func (a analyzer) aspects() []aspect {
	set, gait := a.Set, a.Set.Gait()
	moved := set.Totals(a.Span).Distance > 0
	sensed := set.Has(streams.HeartRate) || set.Has(streams.Power)
	outdoors := moved && gait != units.Swimming && gait != units.Rowing && set.Has(streams.Altitude)
	paced := moved && profile.Paced(a.Activity.Sport)
	endurance := gait != units.Other || set.Has(streams.Power)
	return []aspect{
		{"plan", a.plan != nil || len(a.steps()) > 0, a.againstPlan},
		{"load", sensed || paced, a.load},
		{"intervals", endurance, a.intervals},
		{"zones", sensed || paced, a.zones},
		{"best_efforts", moved || set.Has(streams.Power), a.bestEfforts},
		{"climbs", outdoors, a.climbs},
		{"pacing", moved && gait != units.Other, a.pacing},
		{"decoupling", endurance && set.Has(streams.HeartRate), a.decoupling},
		{"durability", gait == units.Cycling && a.durable(), a.durability},
	}
}

// Text returns the named aspects of a selection, or without names all that suit it.
// It shortens the tables first, and then leaves the last aspects for another call.
// target, if any, is the workout that was planned.
func Text(s render.Selection, named []string, target string, maxTokens int) (string, error) {
	a := newAnalyzer(s)
	a.named, a.asked = named, len(named) > 0
	a.target = strings.Join(strings.Fields(target), " ")
	if a.target != "" {
		plan, err := analysis.ParseTarget(a.target, a.Style)
		if err != nil {
			return "", toolkit.WithCalls(fmt.Errorf("cannot read the target: %w", err),
				a.RangeCall("analyze_activity", "target", a.exampleTarget()))
		}
		a.plan = plan
	}
	var names []string
	var views []aspectView
	for _, asp := range a.aspects() {
		if slices.Contains(named, asp.name) || asp.suits && (!a.asked || asp.name == "plan" && a.plan != nil) {
			names = append(names, asp.name)
			views = append(views, asp.view())
		}
	}
	head := format.Lines(a.Heading(maxTokens/2), a.caveats())
	if len(views) == 0 {
		return format.Sections(head, format.Lines("Nothing to analyze: there is no distance, heart rate or power.",
			"Try: "+toolkit.FeaturesCall(activity.KindActivity, a.Activity.ID))), nil
	}
	rows, shown, headed := analysisBriefRows, len(views), 1
	if a.asked {
		rows = analysisFullRows
	}
	return fit.Text(maxTokens, func() string {
		parts := []string{render.TextIf(headed > 0, head)}
		for _, view := range views[:shown] {
			parts = append(parts, view(rows))
		}
		if shown < len(views) {
			parts = append(parts, "No room for the rest: "+a.again(names[shown:], a.From))
		}
		return format.Sections(parts...)
	}, fit.Lower(&rows, 3), fit.Lower(&shown, 1), fit.Lower(&rows, 0), fit.Lower(&headed, 0)), nil
}

// Tables have so many rows in the overview, and when their aspect is named.
const analysisBriefRows, analysisFullRows = 12, 200

// again returns the call for some aspects, from another position on.
func (a analyzer) again(aspects []string, from string) string {
	a.From = from
	target := render.TextIf(slices.Contains(aspects, "plan"), a.target)
	return a.RangeCall("analyze_activity", "aspects", aspects, "target", target)
}

// table returns the first rows of an aspect's table, and the call for the others.
// start gives the sample at which a row begins, if the rows follow each other.
func (a analyzer) table(name string, header []string, all [][]string, rows int, start func(row int) int) string {
	if rows >= len(all) {
		return format.Table(header, all)
	}
	from := a.From
	if start != nil && rows > 0 && len(a.named) == 1 && a.Set.Has(streams.Time) {
		from = a.Position(start(rows))
	}
	return format.Lines(format.Table(header, all[:rows]),
		format.Plural(len(all)-rows, "more row", "more rows")+": "+a.again([]string{name}, from))
}

// caveats returns the sensor faults that bear on every aspect.
func (a analyzer) caveats() string {
	const (
		wellCovered  = 0.95 // of the time
		notableJump  = 100  // metres
		notableShare = 0.01 // of the distance
	)
	var warnings []string
	for _, k := range []streams.Key{streams.HeartRate, streams.Power} {
		coverage := a.Set.Mean(k, a.Span).Coverage
		if coverage > 0 && coverage < wellCovered {
			share := render.Percent(max(1, 100*coverage), 0)
			warnings = append(warnings, k.Info(a.Set.Gait()).Label+" has readings for only "+share+" of the time")
		}
	}
	jumped := analysis.Jumped(a.Set, a.Span)
	if jumped > max(notableJump, notableShare*a.Set.Totals(a.Span).Distance) {
		warnings = append(warnings, a.Style.Format(units.Distance, jumped)+
			" of the distance came in jumps, as from a GPS fault: they are in the pacing, but in no best effort")
	}
	if analysis.SpikyPower(a.Set) {
		warnings = append(warnings,
			"The power meter gave impossible readings, which are left out; short peaks may be false too")
	}
	return format.Warnings(warnings...)
}

// declined says why a result is not given.
func (a analyzer) declined(title string, why analysis.Reason, lacking ...profile.Threshold) aspectView {
	return fixedView(title + ": not given, as " + render.Because(why, lacking...) + ".")
}

func fixedView(lines ...string) aspectView {
	return func(int) string { return format.Lines(lines...) }
}
