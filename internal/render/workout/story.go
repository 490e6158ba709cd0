package workout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A Story is the reading of a workout in brief, for the features. Its parts are
// worded once, and can then be had at any length.
type Story struct {
	a        analyzer
	findings []string

	repHeader, climbHeader []string
	repRows, climbRows     [][]string
	repLevels              []string
	repUnit                string
}

// Tell reads a selection.
func Tell(selection render.Selection) Story {
	a := newAnalyzer(selection)
	s := Story{a: a}
	session := a.reading().Session
	efforts, prominent := a.repFinding(), session.Prominent()
	s.findings = slices.DeleteFunc([]string{
		a.planFinding(), render.TextIf(prominent, efforts), a.effortFinding(), a.climbFinding(), a.pacingFinding(),
		a.pauseFinding(), render.TextIf(!prominent, efforts), a.driftFinding(), a.peakFinding(),
	}, func(line string) bool { return line == "" })
	s.repHeader, s.repRows = a.repTable(session, false)
	s.climbHeader, s.climbRows = a.climbTable(a.reading().Climbs, false)
	o := a.shownOutput(session.Output, session.Reps())
	q := o.Key.Quantity(a.Set.Gait())
	s.repUnit = a.outputName(o) + " (" + format.UnitName(a.Style, q) + ")"
	for _, r := range session.Reps() {
		s.repLevels = append(s.repLevels, a.Style.Number(q, a.overReps(r.Span).Output(o).V))
	}
	return s
}

// Session returns the intervals.
func (s Story) Session() analysis.Session { return s.a.reading().Session }

// Findings returns at most so many of the things that matter most, the first first.
func (s Story) Findings(most int) string {
	var lines []string
	for _, line := range s.findings[:min(most, len(s.findings))] {
		lines = append(lines, "• "+format.Sentence(line))
	}
	return format.Lines(lines...)
}

// Reps returns the efforts as a table, or else only the level of at most so many.
func (s Story) Reps(table bool, most int) string {
	n := len(s.repRows)
	switch {
	case n == 0:
		return ""
	case table:
		title := "🔁 " + format.Plural(n, "effort", "efforts") + ", " + s.a.origin(s.Session())
		return format.Lines(title, format.Table(s.repHeader, s.repRows))
	}
	return format.Lines("🔁 Each effort's "+s.repUnit+": "+strings.Join(s.repLevels[:min(most, n)], " ")+
		render.TextIf(most < n, fmt.Sprintf(" and %d more", n-most)),
		"In full: "+s.a.again([]string{"intervals"}, s.a.From))
}

// Climbs returns at most so many of the biggest climbs, in order.
func (s Story) Climbs(most int) string {
	climbs := s.a.reading().Climbs
	if most == 0 || len(climbs) == 0 {
		return ""
	}
	order := make([]int, len(climbs))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(climbs[j].Rise, climbs[i].Rise) })
	var rows [][]string
	var shown []analysis.Climb
	for _, i := range slices.Sorted(slices.Values(order[:min(most, len(order))])) {
		rows = append(rows, s.climbRows[i])
		shown = append(shown, climbs[i])
	}
	title := "⛰️ Climbs" + render.TextIf(most < len(climbs), fmt.Sprintf(", the %d biggest of %d", most, len(climbs)))
	title += render.TextIf(s.a.Set.Has(streams.Time), " (VAM: rise per hour)")
	return format.Lines(title, format.Table(s.climbHeader, rows), s.a.climbStops(shown))
}

// Pauses lists at most so many of the longest pauses, and always the longest. The
// rests of a set are in the table of its reps.
func (s Story) Pauses(most int) string {
	all := s.a.reading().Pauses
	pauses := slices.DeleteFunc(slices.Clone(all), s.a.isRest)
	if len(pauses) == 0 {
		return ""
	}
	title := "⏸️ Pauses" + render.TextIf(len(pauses) < len(all), " besides the rests")
	return title + ": " + s.a.pauseList(pauses, max(1, most))
}
