package tools

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// This file has the aspects of analyze_activity that cut it into stretches.

// stretchHeader names the cells of [analyzer.stretchCells].
func (a analyzer) stretchHeader() []string {
	motion := a.style.Unit(a.style.Motion())
	if a.style.Motion() == units.Pace {
		motion = "pace " + motion
	}
	return []string{motion, "grade-adjusted", "W", "avg HR"}
}

func (a analyzer) stretchCells(st analysis.Stretch) []string {
	if !(st.Speed > 0) {
		st.Speed = math.NaN()
	}
	return []string{
		a.style.Number(a.style.Motion(), st.Speed), a.style.Number(units.Pace, st.Adjusted),
		a.style.Number(units.Power, st.Power), a.style.Number(units.HeartRate, st.HeartRate),
	}
}

func (a analyzer) intervals() aspectView {
	const title = "🔁 Intervals"
	parts, _ := laps.Recorded(a.Recording) // without laps, the data alone decides
	spans := make([]streams.Span, len(parts))
	for i, part := range parts {
		spans[i] = part.Span
	}
	session := analysis.Intervals(a.Recording, a.span, spans)
	if session.Reason != analysis.Supported {
		return a.declined(title, session.Reason)
	}
	if len(session.Groups) == 0 {
		return fixedView(title + ": no repeated hard efforts stand out in " + a.outputName(session.Output) + ".")
	}
	var reps []analysis.Rep
	var all [][]string
	var firstRows []int // of each group
	marked := 0
	for _, g := range session.Groups {
		firstRows = append(firstRows, len(reps))
		for _, r := range g.Reps {
			if reps = append(reps, r); r.Lap {
				marked++
			}
			all = append(all, slices.Concat(
				[]string{strconv.Itoa(len(reps)), format.Moment(a.Set, r.Span.First, a.style), units.Duration(r.Elapsed), a.repDistance(r.Distance)},
				a.stretchCells(r.Stretch),
				[]string{a.style.Number(units.HeartRate, r.PeakHR), units.Duration(r.Rest), a.style.Number(units.HeartRate, r.Recovery)}))
		}
	}
	origin := "found in " + a.outputName(session.Output)
	if marked == len(reps) {
		origin = "from the laps, by " + a.outputName(session.Output)
	} else if marked > 0 {
		origin = fmt.Sprintf("%d from the laps and %d %s", marked, len(reps)-marked, origin)
	}
	header := slices.Concat([]string{"#", "start", "time", a.style.Unit(units.Distance)}, a.stretchHeader(), []string{"peak HR", "rest", "HR drop"})
	return func(rows int) string {
		lines := []string{fmt.Sprintf("%s: %s, %s", title, format.Plural(len(reps), "effort", "efforts"), origin)}
		for i, g := range session.Groups {
			if i > 0 && firstRows[i] >= rows {
				break // the table says that there are more
			}
			lines = append(lines, a.groupText(session.Output, g))
		}
		return format.Lines(format.Lines(lines...), a.table("intervals", header, all, rows, func(row int) int {
			return (reps[row-1].Span.Last + reps[row].Span.First) / 2
		}))
	}
}

func (a analyzer) repDistance(metres float64) string {
	if !(metres > 0) {
		return ""
	}
	return a.style.Number(units.Distance, metres)
}

// groupText sums up a set: "6 × 3:00 at 312 W, rests of 2:00, last one 4.0% down on the first".
func (a analyzer) groupText(o analysis.Output, g analysis.Group) string {
	text := fmt.Sprintf("%d × %s", len(g.Reps), units.Duration(g.Seconds))
	if o.Key == streams.Speed && g.Distance > 0 {
		text += " (" + a.style.Format(units.Distance, g.Distance) + ")"
	}
	text += " at " + a.outputValue(o, g.Level)
	if o.Adjusted {
		text += " grade-adjusted"
	}
	if len(g.Reps) == 1 {
		return text
	}
	fade := changeText(g.Fade, "up on", "down on")
	if o.Key == streams.Speed {
		fade = changeText(g.Fade, "faster than", "slower than")
	}
	if fade == "level" {
		fade += " with"
	}
	return format.Commas(text, "rests of "+units.Duration(g.Rest), "last one "+fade+" the first")
}

func (a analyzer) climbs() aspectView {
	const title = "⛰️ Climbs"
	climbs, why := analysis.Climbs(a.Recording, a.span)
	if why != analysis.Supported {
		return a.declined(title, why)
	}
	if len(climbs) == 0 {
		return fixedView(title + ": none of 500 m or more (from 5.5% at that length, or 2% from 4 km).")
	}
	var total analysis.Stretch
	all := make([][]string, len(climbs))
	for i, c := range climbs {
		total.Distance, total.Rise, total.Counted = total.Distance+c.Distance, total.Rise+c.Rise, total.Counted+c.Counted
		var category string
		if c.Category() != "" {
			category = c.Category() + " (" + units.Fixed(c.Score(), 0) + ")"
		}
		all[i] = slices.Concat([]string{
			format.When(a.Set, c.Span.First, a.style), a.style.Number(units.Distance, c.Distance), a.style.Number(units.Elevation, c.Rise),
			a.style.Format(units.Grade, c.Grade()), category, units.Duration(c.Counted), a.style.Number(units.Elevation, c.VAM()),
		}, a.stretchCells(c.Stretch))
	}
	height := a.style.Unit(units.Elevation)
	header := append([]string{"start", a.style.Unit(units.Distance), "gain " + height, "grade", "category (score)", "time", "VAM " + height + "/h"}, a.stretchHeader()...)
	headline := format.Commas(fmt.Sprintf("%s: %d", title, len(climbs)), "gaining "+a.style.Format(units.Elevation, total.Rise)+" over "+a.style.Format(units.Distance, total.Distance),
		format.Labelled("in", units.Duration(total.Counted)))
	return func(rows int) string {
		return format.Lines(headline, a.table("climbs", header, all, rows, func(row int) int { return climbs[row-1].Span.Last }))
	}
}

func (a analyzer) pacing() aspectView {
	const title = "⏱️ Pacing"
	p := analysis.PacingOf(a.Recording, a.span)
	if p.Reason != analysis.Supported {
		return a.declined(title, p.Reason)
	}
	speed, adjusted, power := p.Change()
	split := "even split"
	if speed <= -format.EvenSplit {
		split = "positive split"
	} else if speed >= format.EvenSplit {
		split = "negative split"
	}
	lines := []string{fmt.Sprintf("%s: %s, second half %s (%s, then %s of %s)", title, split, changeText(speed, "faster", "slower"),
		units.Duration(p.Halves[0].Counted), units.Duration(p.Halves[1].Counted), a.Set.Basis())}
	switch {
	case !math.IsNaN(adjusted):
		line := "Grade-adjusted, it was " + changeText(adjusted, "faster", "slower")
		if math.Abs(speed) >= format.EvenSplit && (math.Abs(adjusted) < format.EvenSplit || adjusted*speed < 0) {
			line += ", so the hills explain the split"
		}
		lines = append(lines, line+". Whole: "+a.style.Format(units.Pace, p.Whole.Speed)+", grade-adjusted "+a.style.Format(units.Pace, p.Whole.Adjusted)+".")
	case !math.IsNaN(power) && !math.IsInf(power, 0):
		lines = append(lines, "Its power was "+changeText(power, "higher", "lower")+".")
	case a.Set.Gait() == units.Cycling:
		lines = append(lines, "Without power throughout, hills and wind cannot be told from effort.")
	}
	if stopped := p.Whole.Elapsed - p.Whole.Counted; stopped >= 30 {
		lines = append(lines, "Stops of "+units.Duration(stopped)+" in all are left out.")
	}
	if standing := p.Whole.Counted - p.Whole.Moving; standing >= max(30, 0.02*p.Whole.Counted) {
		lines = append(lines, fmt.Sprintf("These times include standing still with the timer running: %s, then %s.",
			units.Duration(p.Halves[0].Counted-p.Halves[0].Moving), units.Duration(p.Halves[1].Counted-p.Halves[1].Moving)))
	}
	if own := a.Activity.Mean(streams.Speed); a.span == a.Set.All() && math.Abs(own/p.Whole.Speed-1) > 0.01 {
		lines = append(lines, "The activity's own average, over its own time and distance, is "+a.style.Format(a.style.Motion(), own)+".")
	}
	var all [][]string
	for i, q := range p.Quarters {
		rise := units.Signed(a.style.Convert(units.Elevation, q.Rise), 0)
		all = append(all, slices.Concat([]string{strconv.Itoa(i + 1), units.Duration(q.Counted), rise}, a.stretchCells(q)))
	}
	header := append([]string{"quarter (" + a.style.Format(units.Distance, p.Quarter) + ")", "time", "net " + a.style.Unit(units.Elevation)}, a.stretchHeader()...)
	return fixedView(append(lines, format.Table(header, all))...)
}
