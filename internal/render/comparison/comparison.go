// Package comparison words the reply of compare_activities.
package comparison

import (
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/compare"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/fit"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A view words a comparison. The entries are A, B, C and so on.
type view struct {
	entries      []compare.Entry
	style        units.Style
	whole, mixed bool // no range was given; the sports move differently
	race         compare.Race
	raced        bool
}

func letterOf(entry int) string { return string(rune('A' + entry)) }

// Text compares the entries, which are whole activities or ranges of them. To fit,
// it gives up, in turn, splits of the race, names, the race, the differences, and figures.
func Text(entries []compare.Entry, within toolkit.RangeArgs, maxTokens int) string {
	v := view{entries: entries, style: entries[0].Style, whole: strings.TrimSpace(within.From+within.To) == ""}
	v.mixed = slices.ContainsFunc(entries, func(e compare.Entry) bool { return e.Style.Gait != v.style.Gait })
	if v.mixed {
		v.style.Gait = units.Other
	}
	v.race, v.raced = compare.NewRace(entries, strings.TrimSpace(within.From) == "")
	all := v.rows()
	const mostSplits = 12
	splits, rows := mostSplits, len(all)
	named, raced, differences := 1, 1, 1 // each is shown unless it is lowered to 0
	return fit.Text(maxTokens, func() string {
		race := "No room for the times by distance: compare two at a time, or raise the token limit."
		if raced > 0 {
			race = v.byDistance(float64(splits))
		}
		more := render.TextIf(rows < len(all), "Some figures are left out too.")
		figures := v.figures(all[:rows], differences > 0)
		return format.Sections(v.headings(named > 0, maxTokens), figures, format.Lines(race, more))
	}, fit.Lower(&splits, 3), fit.Lower(&named, 0), fit.Lower(&raced, 0), fit.Lower(&differences, 0),
		fit.Lower(&rows, 0))
}

func (v view) headings(named bool, maxTokens int) string {
	var lines, warnings []string
	for i, e := range v.entries {
		a, letter := e.Activity, letterOf(i)
		line := format.Dots("id "+a.ID, format.Date(a.Start))
		if named {
			line = format.Dots(format.Heading(a), "id "+a.ID)
		}
		if e.Set != nil && named && !v.whole {
			line = format.Dots(line, format.Extent(e.Set, e.Span, v.style))
		}
		for _, w := range warningsOf(e) {
			warnings = append(warnings, letter+": "+w)
		}
		lines = append(lines, letter+": "+line)
	}
	return format.Lines(format.Lines(lines...), format.Shorten(format.Warnings(warnings...), maxTokens/8))
}

// warningsOf returns what is amiss with an entry's data.
func warningsOf(e compare.Entry) []string {
	a := e.Activity
	warnings := slices.Clone(a.Warnings)
	if e.Set == nil {
		warnings = append(warnings, "It has no recording, only totals")
	} else {
		warnings = append(warnings, e.Set.Notes()...)
	}
	if a.EstimatedPower && (a.AveragePower.Known() || e.Set != nil && e.Set.Has(streams.Power)) {
		warnings = append(warnings, "Its power is an estimate, not a meter's")
	}
	return warnings
}

// A row is one figure of every entry.
type row struct {
	name     string
	quantity units.Quantity
	values   []float64
}

// rows returns the figures that any entry has.
func (v view) rows() (rows []row) {
	time := figure.Duration
	if v.whole {
		time = figure.MovingTime
	}
	motion := strings.ToLower(streams.Speed.Info(v.style.Gait).Label)
	for _, f := range []struct {
		name   string
		def    *figure.Def
		stream streams.Key
		shown  bool
	}{
		{"distance", figure.Distance, 0, true},
		{"time", time, 0, true},
		{"elapsed", figure.Elapsed, 0, true},
		{motion, figure.Avg, streams.Speed, true},
		{"grade-adjusted", figure.GAP, 0, !v.mixed},
		{"climbing", figure.Gain, 0, true},
		{"avg HR", figure.Avg, streams.HeartRate, true},
		{"max HR", figure.Max, streams.HeartRate, true},
		{"avg power", figure.Avg, streams.Power, true},
		{"normalized power", figure.NP, 0, v.mixed || v.style.Gait == units.Cycling},
		{"max power", figure.Max, streams.Power, true},
		{"cadence", figure.Avg, streams.Cadence, !v.mixed},
		{"temperature", figure.Avg, streams.Temperature, true},
	} {
		args := figure.Args{Stream: f.stream}
		r := row{name: f.name, quantity: args.Quantity(f.def)}
		if f.stream == streams.Speed {
			r.quantity = v.style.Motion()
		}
		for _, e := range v.entries {
			value := e.Measure(f.def, args).V
			if value == 0 && (f.def == figure.Distance || f.def == figure.GAP || f.stream == streams.Speed) {
				value = math.NaN() // nothing measured it
			}
			r.values = append(r.values, value)
		}
		if f.shown && slices.ContainsFunc(r.values, func(x float64) bool { return !math.IsNaN(x) }) {
			rows = append(rows, r)
		}
	}
	return rows
}

// figures returns the table of figures, each with its difference from A's.
func (v view) figures(shown []row, differences bool) string {
	header := []string{"figure"}
	for i := range v.entries {
		header = append(header, letterOf(i))
	}
	var rows [][]string
	for _, r := range shown {
		cells := []string{strings.TrimSpace(r.name + " " + format.UnitName(v.style, r.quantity))}
		for i, value := range r.values {
			cell := v.style.Number(r.quantity, value)
			if d := v.difference(r.quantity, r.values[0], value); differences && i > 0 && d != "" {
				cell += " (" + d + ")"
			}
			cells = append(cells, cell)
		}
		rows = append(rows, cells)
	}
	basis := "Totals are as recorded; time leaves out pauses."
	if !v.whole {
		basis = "Figures cover " + v.basis() + "."
	}
	if differences {
		basis = "In brackets: the difference from A. " + basis
	}
	return format.Lines(format.Table(header, rows), basis)
}

// difference returns b minus a as they are shown, so that the table adds up.
func (v view) difference(q units.Quantity, a, b float64) string {
	_, decimals, _ := strings.Cut(v.style.Number(q, a), ".")
	pow := math.Pow10(len(decimals))
	d := (math.Round(v.style.Convert(q, b)*pow) - math.Round(v.style.Convert(q, a)*pow)) / pow
	switch {
	case math.IsNaN(d):
		return ""
	case d == 0:
		return "="
	case q == units.Time || q == units.Pace:
		return gapText(d)
	}
	return units.Signed(d, len(decimals))
}

func gapText(seconds float64) string {
	if seconds >= 0.5 {
		return "+" + units.Duration(seconds)
	}
	return units.Duration(seconds)
}

// basis names the time that the samples' figures count.
func (v view) basis() string {
	var names, each []string
	for i, e := range v.entries {
		if e.Set != nil {
			names = append(names, e.Set.Basis())
			each = append(each, e.Set.Basis()+" for "+letterOf(i))
		}
	}
	if len(slices.Compact(names)) == 1 {
		return names[0]
	}
	return format.Commas(each...)
}
