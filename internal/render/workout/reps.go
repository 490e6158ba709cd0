package workout

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/stats"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

func (a analyzer) intervals() aspectView {
	const title = "🔁 Intervals"
	session := a.reading().Session
	if session.Reason != analysis.Supported {
		return a.declined(title, session.Reason)
	}
	reps := session.Reps()
	if len(reps) == 0 {
		return fixedView(title + ": no efforts stand out in " + a.outputName(session.Output) + ".")
	}
	headline := fmt.Sprintf("%s: %s, %s", title, format.Plural(len(reps), "effort", "efforts"), a.origin(session))
	header, all := a.repTable(session, true)
	sets, basis := a.setTexts(session), a.repBasis(session)
	return func(rows int) string {
		lines, before := []string{headline}, 0
		for i, g := range session.Groups {
			if i > 0 && before >= rows {
				break // the table says that there are more
			}
			lines = append(lines, sets[i])
			before += len(g.Reps)
		}
		table := a.table("intervals", header, all, rows, func(row int) int {
			return (reps[row-1].Span.Last + reps[row].Span.First) / 2
		})
		return format.Lines(format.Lines(lines...), table, render.TextIf(rows > 0, basis))
	}
}

// origin says what shows the efforts.
func (a analyzer) origin(session analysis.Session) string {
	var planned, lapped, found int
	for _, r := range session.Reps() {
		switch {
		case r.Evidence == analysis.Planned:
			planned++
		case r.Lap:
			lapped++
		default:
			found++
		}
	}
	by, all := a.outputName(session.Output), planned+lapped+found
	part := func(n int, source string) string {
		return render.TextIf(n > 0, render.TextIf(n < all, fmt.Sprint(n, " "))+source)
	}
	return format.Commas(part(planned, "from the device's work steps"),
		part(lapped, "from the laps"+render.TextIf(found == 0, ", by "+by)), part(found, "found in "+by))
}

// overReps returns the subject for some reps, without the stops within them that are long enough to name.
func (a analyzer) overReps(spans ...streams.Span) figure.Subject {
	if slices.ContainsFunc(spans, func(sp streams.Span) bool { return a.standingIn(sp) != nil }) {
		return a.Over(spans...).WithoutStanding()
	}
	return a.Over(spans...)
}

// repTable returns a row for each rep. The full one has what a coach looks at besides.
func (a analyzer) repTable(session analysis.Session, full bool) (header []string, rows [][]string) {
	header = slices.Concat([]string{"#", "start", "time", a.Style.Unit(units.Distance)}, a.meanHeader(),
		[]string{"of threshold", "W/kg", "cadence", "peak HR", "rest", "HR peak to low", "HR drop in 60 s", "stood"})
	repeats := func(g analysis.Group) bool { return len(g.Reps) > 1 }
	isSet := session.IsSet() || slices.ContainsFunc(session.Groups, repeats)
	for i, r := range session.Reps() {
		rep := a.overReps(r.Span)
		distance := render.Get(rep, figure.Distance)
		row := slices.Concat([]string{
			strconv.Itoa(i + 1), format.Moment(a.Set, r.Span.First, a.Style), render.Get(rep, figure.Duration).Number(),
			render.TextIf(distance.V > 0, distance.Number()),
		}, a.meanCells(rep))
		rested := isSet && !math.IsNaN(r.Rest)
		rest := render.TextIf(rested, render.Get(a.Over(r.Break).AsSampled(), figure.Elapsed).Number())
		stood := render.TextIf(a.standingIn(r.Span) != nil, a.stoodIn(r.Span))
		if !full {
			rows = append(rows, append(row, "", "", "", "", rest, "", "", stood))
			continue
		}
		rows = append(rows, append(row, render.Percent(rep.ShareOfThreshold(session.Output).V, 0), a.perKilo(rep),
			render.Of(rep, figure.Avg, streams.Cadence).Number(),
			render.Of(a.Over(r.Crest), figure.Max, streams.HeartRate).Number(), rest,
			render.TextIf(rested, a.Style.Number(units.HeartRate, r.Recovery)),
			render.TextIf(isSet, a.Style.Number(units.HeartRate, r.MinuteRecovery)), stood))
	}
	return header, rows
}

// perKilo returns a meter's mean power for the weight of that day, without its unit.
func (a analyzer) perKilo(s figure.Subject) string {
	power := s.Of(figure.Avg, streams.Power)
	if !power.Known() || power.Has(figure.Estimated) {
		return ""
	}
	return strings.TrimSuffix(render.WattsPerKilo(power.V, a.Profile), " W/kg")
}

// repBasis says what the shares of threshold and the W/kg rest on, or what they lack.
func (a analyzer) repBasis(session analysis.Session) string {
	threshold := a.ThresholdOf(session.Output.Key)
	basis := threshold.Basis
	var lacking string
	if !threshold.Known() {
		basis, lacking = nil, "No share of threshold, as "+render.Because(threshold.Reason, threshold.Basis...)+"."
	}
	if a.perKilo(a.Subject) != "" {
		basis = append(basis, a.Profile.Get(profile.Weight))
	}
	return format.Lines(render.TextIf(basis != nil, "At "+render.Thresholds(basis, a.Style)+"."), lacking)
}

// setTexts sums up each group of a session.
func (a analyzer) setTexts(session analysis.Session) []string {
	texts := make([]string, len(session.Groups))
	for i, g := range session.Groups {
		texts[i] = a.setText(session.Output, g)
	}
	return texts
}

// setText sums up a set: "6 × 3:00 at 312 W, rests of 2:00, last one 4.0% down on the first (318 → 305 W)".
func (a analyzer) setText(o analysis.Output, g analysis.Group) string {
	var seconds, metres float64 // means, as the level is one: the three then agree
	for _, r := range g.Reps {
		rep := a.overReps(r.Span)
		seconds += rep.Get(figure.Duration).V / float64(len(g.Reps))
		metres += rep.Get(figure.Distance).V / float64(len(g.Reps))
	}
	text := render.TextIf(len(g.Reps) > 1, fmt.Sprint(len(g.Reps), " × ")) + units.Duration(seconds)
	if o.Key == streams.Speed && metres > 0 {
		text += " (" + a.repLength(metres) + ")"
	}
	o = a.shownOutput(o, g.Reps)
	text += at(a.level(o, spansOf(g.Reps)...)) + render.TextIf(o.Adjusted, " grade-adjusted")
	text += a.overUnders(o, g.Reps)
	if len(g.Reps) == 1 {
		return text + " from " + format.Moment(a.Set, g.Reps[0].Span.First, a.Style)
	}
	return format.Commas(text, render.TextIf(g.Rest > 0, "rests of "+units.Duration(g.Rest)), a.fade(o, g.Reps))
}

// repLength prints a rep's distance. A short one on foot is in metres, as on any track.
func (a analyzer) repLength(metres float64) string {
	const short = 950
	if metres < short && a.Set.Gait() == units.OnFoot {
		return units.Fixed(metres, 0) + " m"
	}
	return a.Style.Format(units.Distance, metres)
}

// shownOutput returns plain pace, which the athlete saw on the watch, unless the reps were on hills.
func (a analyzer) shownOutput(o analysis.Output, reps []analysis.Rep) analysis.Output {
	const hilly = 10 // percent by which the grade changes a rep's pace
	o.Adjusted = o.Adjusted && slices.ContainsFunc(reps, func(r analysis.Rep) bool {
		rep := a.overReps(r.Span)
		return math.Abs(figure.PercentMore(rep.Of(figure.Avg, streams.Speed), rep.Get(figure.GAP))) > hilly
	})
	return o
}

// level returns the output over some efforts with its unit, or nothing if there is none.
func (a analyzer) level(o analysis.Output, spans ...streams.Span) string {
	return format.Labelled("", a.outputValue(o, a.overReps(spans...).Output(o).V))
}

// at returns " at 250 W", or nothing for no level.
func at(level string) string { return render.TextIf(level != "", " at "+level) }

func spansOf(reps []analysis.Rep) (spans []streams.Span) {
	for _, r := range reps {
		spans = append(spans, r.Span)
	}
	return spans
}

// fade sets the last rep of a set against the first.
func (a analyzer) fade(o analysis.Output, reps []analysis.Rep) string {
	first, last := reps[0].Span, reps[len(reps)-1].Span
	change := figure.PercentMore(a.overReps(first).Output(o), a.overReps(last).Output(o))
	fade := render.Change(change, "up on", "down on")
	if o.Key == streams.Speed {
		fade = render.Change(change, "faster than", "slower than")
	}
	switch {
	case math.IsNaN(change):
		return ""
	case fade == "level", a.level(o, first) == a.level(o, last):
		return "last one level with the first"
	}
	levels := a.level(o, first) + ", then " + a.level(o, last)
	if o.Key == streams.Speed && a.Style.Motion() == units.Pace { // the percentage is of speed
		pace := func(sp streams.Span) float64 {
			return math.Round(a.Style.Convert(units.Pace, a.overReps(sp).Output(o).V))
		}
		levels += ": " + units.Signed(pace(last)-pace(first), 0) + " s"
	}
	return fmt.Sprintf("last one %s the first (%s)", fade, levels)
}

// overUnders describes the overs and the unders, if most reps of a set have them.
func (a analyzer) overUnders(o analysis.Output, reps []analysis.Rep) string {
	var overs, unders []streams.Span
	var counts, times []float64
	for _, r := range reps {
		if r.Overs == nil {
			continue
		}
		overs = append(overs, r.Overs...)
		unders = append(unders, r.Unders()...)
		counts = append(counts, float64(len(r.Overs)))
		for _, over := range r.Overs {
			times = append(times, a.Over(over).Get(figure.Duration).V)
		}
	}
	if 2*len(counts) <= len(reps) {
		return ""
	}
	return fmt.Sprintf(" as over-unders (%.0f × %s at %s, the rest at %s)",
		stats.Median(counts), units.Duration(stats.Median(times)), a.level(o, overs...), a.level(o, unders...))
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
	case a.Style.Motion() == units.Pace:
		return "pace"
	}
	return "speed"
}

func (a analyzer) outputValue(o analysis.Output, v float64) string {
	return a.Style.Format(o.Key.Quantity(a.Set.Gait()), v)
}
