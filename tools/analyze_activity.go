package tools

import (
	"context"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

func analyzeActivityTool() definition {
	return define(spec{
		name: "analyze_activity",
		description: "Coach's analysis of one workout: intervals and repeats (no laps needed), fade, climbs and hills (VAM), time in heart rate and power zones, " +
			"best efforts (power curve, fastest km), pacing, negative split, grade-adjusted pace, cardiac drift, normalized power, IF, TSS, TRIMP. " +
			"Omit aspects for all that apply.",
		effect:  reads,
		example: format.Call("analyze_activity", "id", "latest", "aspects", []string{"intervals", "zones"}),
	}, analyzeActivity)
}

type analyzeArgs struct {
	ID      ref      `json:"id" required:"true"`
	Aspects []string `json:"aspects" enum:"intervals,climbs,zones,best_efforts,pacing,decoupling,load"`
	rangeArgs
	thresholdArgs
}

// An analyzer renders the aspects of one selection.
type analyzer struct {
	selection
	args    analyzeArgs
	profile analysis.Profile
	zonesOf func(streams.Key) (analysis.Zones, bool)
	asked   bool // the aspects were named, so they are shown in full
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
	moved, sensed := set.Totals(a.span).Distance > 0, set.Has(streams.HeartRate) || set.Has(streams.Power)
	outdoors := moved && gait != units.Swimming && gait != units.Rowing && set.Has(streams.Altitude)
	endurance := gait != units.Other || set.Has(streams.Power)
	return []aspect{
		{"load", sensed, a.load},
		{"intervals", endurance, a.intervals},
		{"zones", sensed, a.zones},
		{"best_efforts", moved || set.Has(streams.Power), a.bestEfforts},
		{"climbs", outdoors, a.climbs},
		{"pacing", moved && gait != units.Other, a.pacing},
		{"decoupling", endurance && set.Has(streams.HeartRate), a.decoupling},
	}
}

func analyzeActivity(ctx context.Context, c *call, args analyzeArgs) (reply, error) {
	if err := args.check(); err != nil {
		return reply{}, withCalls(err, format.Call("analyze_activity", "id", args.ID.id, "aspects", args.Aspects))
	}
	s, err := c.open(ctx, activity.KindActivity, args.ID, args.rangeArgs)
	if err != nil {
		return reply{}, err
	}
	a := analyzer{s, args, c.profile(ctx, s.Activity, args.thresholdArgs), func(k streams.Key) (analysis.Zones, bool) {
		return c.zones(ctx, s.Activity, k, args.thresholdArgs)
	}, len(args.Aspects) > 0}
	var names []string
	var views []aspectView
	for _, asp := range a.aspects() {
		if slices.Contains(args.Aspects, asp.name) || !a.asked && asp.suits {
			names, views = append(names, asp.name), append(views, asp.view())
		}
	}
	return reply{text: a.fit(c.Budget, names, views)}, nil
}

// Tables have so many rows in the overview, and when their aspect is named.
const analysisBriefRows, analysisFullRows = 12, 200

// fit shortens the tables first, and then leaves the last aspects for another call.
func (a analyzer) fit(maxTokens int, names []string, views []aspectView) string {
	head := format.Lines(a.heading(maxTokens/2), a.caveats())
	if len(views) == 0 {
		return format.Sections(head, format.Lines("Nothing to analyze: there is no distance, heart rate or power.",
			"Try: "+format.Call("get_streams", "id", a.Activity.ID, "mode", "features")))
	}
	render := func(shown, rows int) string {
		parts := []string{head}
		for _, view := range views[:shown] {
			parts = append(parts, view(rows))
		}
		if shown < len(views) {
			parts = append(parts, "No room for the rest: "+a.again(names[shown:], a.From))
		}
		return format.Sections(parts...)
	}
	most := analysisBriefRows
	if a.asked {
		most = analysisFullRows
	}
	// A few rows of each table say more than further headlines would.
	_, shown := format.FitCount(maxTokens, len(views), func(k int) string { return render(k, 3) })
	text, _ := format.FitCount(maxTokens, most, func(rows int) string { return render(max(shown, 1), rows) })
	if !format.Fits(text, maxTokens) {
		head = "" // the answer matters more than whose it is
		text = render(1, 0)
	}
	return text
}

// again returns the call for some aspects, from another position on.
func (a analyzer) again(aspects []string, from string) string {
	return format.Call("analyze_activity", append([]any{"id", a.Activity.ID, "aspects", aspects, "from", from, "to", a.To}, a.args.pairs()...)...)
}

// table returns the first rows of an aspect's table, and the call for the others.
// start gives the sample at which a row begins, if the rows follow each other.
func (a analyzer) table(name string, header []string, all [][]string, rows int, start func(row int) int) string {
	if rows >= len(all) {
		return format.Table(header, all)
	}
	from := a.From
	if start != nil && rows > 0 && len(a.args.Aspects) == 1 && a.Set.Has(streams.Time) {
		from = a.position(start(rows))
	}
	return format.Lines(format.Table(header, all[:rows]),
		format.Plural(len(all)-rows, "more row", "more rows")+": "+a.again([]string{name}, from))
}

// caveats returns the sensor faults that bear on every aspect.
func (a analyzer) caveats() string {
	var warnings []string
	for _, k := range []streams.Key{streams.HeartRate, streams.Power} {
		if coverage := a.Set.Mean(k, a.span).Coverage; coverage > 0 && coverage < 0.95 {
			warnings = append(warnings, k.Info(a.Set.Gait()).Label+" has readings for only "+percentText(max(1, 100*coverage), 0)+" of the time")
		}
	}
	if jumped := analysis.Jumped(a.Set, a.span); jumped > max(100, 0.01*a.Set.Totals(a.span).Distance) {
		warnings = append(warnings, a.style.Format(units.Distance, jumped)+" of the distance came in jumps, as from a GPS fault: they are in the pacing, but in no best effort")
	}
	if analysis.SpikyPower(a.Set) {
		warnings = append(warnings, "The power meter gave impossible readings, which are left out; short peaks may be false too")
	}
	return format.Warnings(warnings...)
}

// declined says why a result is not given.
func (a analyzer) declined(title string, why analysis.Reason) aspectView {
	return fixedView(title + ": not given, as " + a.because(why) + ".")
}

func fixedView(lines ...string) aspectView {
	return func(int) string { return format.Lines(lines...) }
}

// because puts a reason in words that follow "as".
func (a analyzer) because(why analysis.Reason) string {
	return map[analysis.Reason]string{
		analysis.NoTime:          "the recording has no time stream",
		analysis.NoDistance:      "no distance was recorded",
		analysis.NoAltitude:      "no altitude was recorded",
		analysis.NoPower:         "no power was recorded",
		analysis.EstimatedPower:  "the power is Strava's estimate, not a meter's",
		analysis.PatchyPower:     "power has readings for under 70% of the time",
		analysis.NoHeartRate:     "no heart rate was recorded",
		analysis.PatchyHeartRate: "heart rate has readings for under 70% of the time",
		analysis.TooShort:        "this is too short",
		analysis.NoFTP:           "no FTP is known (pass ftp, or set MCP_STRAVA_FTP)",
		analysis.NotCycling:      "FTP is for cycling only",
		analysis.NoMaxHR:         "no heart-rate threshold is known (pass max_hr or threshold_hr, or set MCP_STRAVA_MAX_HR)",
		analysis.OddHeartRates:   "resting, threshold and max heart rate do not rise in that order (pass rest_hr, threshold_hr and max_hr)",
	}[why]
}

// changeText puts a change in percent in words: "4.0% slower", "level".
func changeText(percent float64, up, down string) string {
	switch {
	case percent >= 0.05:
		return percentText(percent, 1) + " " + up
	case percent <= -0.05:
		return percentText(-percent, 1) + " " + down
	}
	return "level"
}
