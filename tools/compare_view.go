package tools

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/compare"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A compareView words a comparison. The entries are A, B, C and so on.
type compareView struct {
	entries      []compare.Entry
	style        units.Style
	whole, mixed bool // no range was given; the sports move differently
	rows         []compare.Row
	race         compare.Race
	raced        bool
}

func compareLetter(entry int) string { return string(rune('A' + entry)) }

// fit gives up, in turn, legs of the race, the race, the differences, and the
// activities' names.
func (v compareView) fit(maxTokens int) string {
	full := format.Sections(v.headings(true, maxTokens), v.figures(true))
	for _, legs := range []float64{12, 6, 3} {
		if text := format.Sections(full, v.byDistance(legs)); format.Fits(text, maxTokens) {
			return text
		}
	}
	const short = "No room for %s: compare two at a time, or raise the token limit."
	for _, text := range []string{
		format.Sections(v.headings(false, maxTokens), v.figures(true), v.byDistance(3)),
		format.Sections(full, fmt.Sprintf(short, "the times by distance")),
		format.Sections(v.headings(false, maxTokens), v.figures(true), fmt.Sprintf(short, "names and times by distance")),
	} {
		if format.Fits(text, maxTokens) {
			return text
		}
	}
	all := v.rows
	text, _ := format.FitCount(maxTokens, len(all), func(k int) string {
		v.rows = all[:k]
		return format.Sections(v.headings(false, maxTokens), v.figures(false), fmt.Sprintf(short, "more"))
	})
	return text
}

func (v compareView) headings(named bool, maxTokens int) string {
	var lines, warnings []string
	for i, e := range v.entries {
		a, letter := e.Activity, compareLetter(i)
		line := format.Dots("id "+a.ID, format.Date(a.Start))
		if named {
			line = format.Dots(format.Heading(a), "id "+a.ID)
		}
		own := a.Warnings
		if e.Set == nil {
			own = append(slices.Clip(own), "It has no recording, only totals")
		} else if own = slices.Concat(own, e.Set.Notes()); named && !v.whole {
			line = format.Dots(line, format.Extent(e.Set, e.Span, v.style))
		}
		if a.EstimatedPower && (a.AveragePower.Known() || e.Set != nil && e.Set.Has(streams.Power)) {
			own = append(slices.Clip(own), "Its power is an estimate, not a meter's")
		}
		for _, w := range own {
			warnings = append(warnings, letter+": "+w)
		}
		lines = append(lines, letter+": "+line)
	}
	return format.Lines(format.Lines(lines...), format.Shorten(format.Warnings(warnings...), maxTokens/8))
}

// figures returns the table of figures, each with its difference from A's.
func (v compareView) figures(differences bool) string {
	motion := v.style.Motion()
	kinds := [...]struct {
		name     string
		quantity units.Quantity
	}{
		compare.Distance: {"distance", units.Distance}, compare.Time: {"time", units.Time}, compare.Elapsed: {"elapsed", units.Time},
		compare.Speed:         {strings.ToLower(streams.Speed.Info(v.style.Gait).Label), motion},
		compare.GradeAdjusted: {"grade-adjusted", motion}, compare.Gain: {"climbing", units.Elevation},
		compare.HeartRate: {"avg HR", units.HeartRate}, compare.MaxHeartRate: {"max HR", units.HeartRate},
		compare.Power: {"avg power", units.Power}, compare.Normalized: {"normalized power", units.Power}, compare.MaxPower: {"max power", units.Power},
		compare.Cadence: {"cadence", units.Cadence}, compare.Temperature: {"temperature", units.Temperature},
	}
	header := []string{"figure"}
	for i := range v.entries {
		header = append(header, compareLetter(i))
	}
	var rows [][]string
	basis := "Figures cover " + v.basis() + "."
	for _, r := range v.rows {
		kind := kinds[r.Figure]
		if v.mixed && (r.Figure == compare.Cadence || r.Figure == compare.GradeAdjusted) {
			continue
		}
		if r.Figure == compare.Time && r.Recorded {
			basis = "Totals are as recorded; time leaves out pauses."
		}
		row := []string{strings.TrimSpace(kind.name + " " + format.UnitName(v.style, kind.quantity))}
		for i, value := range r.Values {
			cell := v.style.Number(kind.quantity, value)
			if d := v.difference(kind.quantity, r.Values[0], value); differences && i > 0 && d != "" {
				cell += " (" + d + ")"
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	if differences {
		basis = "In brackets: the difference from A. " + basis
	}
	return format.Lines(format.Table(header, rows), basis)
}

// difference returns b minus a as they are shown, so that the table adds up.
func (v compareView) difference(q units.Quantity, a, b float64) string {
	_, decimals, _ := strings.Cut(v.style.Number(q, a), ".")
	pow := math.Pow10(len(decimals))
	d := (math.Round(v.style.Convert(q, b)*pow) - math.Round(v.style.Convert(q, a)*pow)) / pow
	switch {
	case math.IsNaN(d):
		return ""
	case d == 0:
		return "="
	case q == units.Time || q == units.Pace:
		return compareGap(d)
	}
	return units.Signed(d, len(decimals))
}

func compareGap(seconds float64) string {
	if seconds >= 0.5 {
		return "+" + units.Duration(seconds)
	}
	return units.Duration(seconds)
}

// basis names the time that the samples' figures count.
func (v compareView) basis() string {
	var names, each []string
	for i, e := range v.entries {
		if e.Set != nil {
			names, each = append(names, e.Set.Basis()), append(each, e.Set.Basis()+" for "+compareLetter(i))
		}
	}
	if len(slices.Compact(names)) == 1 {
		return names[0]
	}
	return format.Commas(each...)
}

// byDistance returns where time was won and lost, in at most about so many legs.
func (v compareView) byDistance(most float64) string {
	switch {
	case v.mixed:
		return "The sports differ, so times are not compared by distance."
	case !v.raced:
		return "Times are not compared by distance: that needs 100 m recorded in each."
	}
	perUnit := v.style.Store(units.Distance, 1)
	length := perUnit / 10
	for i := 0; length < 50 || (v.race.To-v.race.From)/length > most; i++ {
		length *= [...]float64{2, 2.5, 2}[i%3]
	}
	legs, unit := v.race.Legs(length), v.style.Unit(units.Distance)
	place := func(leg compare.Leg) string {
		number := func(metres float64) string {
			text := v.style.Number(units.Distance, metres)
			if strings.Contains(text, ".") {
				text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
			}
			return text
		}
		return number(leg.From) + "–" + number(leg.To)
	}
	title := "By distance, in " + v.basis()
	if v.race.Relative {
		title += ", from the start of each range"
	}
	header := []string{unit, "A"}
	rows := make([][]string, len(legs))
	for i, leg := range legs {
		rows[i] = []string{place(leg), units.Duration(leg.Times[0])}
		for e := 1; e < len(v.entries); e++ {
			rows[i] = append(rows[i], compareGap(leg.Times[e]-leg.Times[0]))
		}
	}
	var verdicts []string
	for e := 1; e < len(v.entries); e++ {
		header = append(header, compareLetter(e))
		gap, facts := legs[len(legs)-1].Gaps[e], []string{"level with A"}
		if gap >= 0.5 {
			facts[0] = units.Duration(gap) + " behind A"
		} else if gap <= -0.5 {
			facts[0] = units.Duration(-gap) + " ahead of A"
		}
		facts[0] += " at " + v.style.Format(units.Distance, v.race.To)
		won, lost := compare.Swings(legs, e)
		if won >= 0 && len(legs) > 1 {
			facts = append(facts, "won most in "+place(legs[won])+" "+unit)
		}
		if lost >= 0 && len(legs) > 1 {
			facts = append(facts, "lost most in "+place(legs[lost])+" "+unit)
		}
		route := [...]string{compare.SameRoute: " Same route.", compare.OtherRoute: " ⚠️ Not the same road, only equal distances."}[v.race.Route(e)]
		verdicts = append(verdicts, compareLetter(e)+": "+format.Commas(facts...)+"."+route)
	}
	return format.Lines(title+" (A's time for each part, then the others' difference; + is slower):", format.Table(header, rows), format.Lines(verdicts...))
}
