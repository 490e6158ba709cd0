package format

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/features"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A width is how much is said about each lap or split.
type width int

const (
	narrow   width = iota // time, distance, speed, and mean heart rate and power
	averages              // every stream's mean
	exertion              // also the extremes and trend of all but terrain and temperature
	wide                  // every stream's mean, extremes and trend
)

// partsTable returns the laps or splits, one to a row.
func partsTable(r *features.Report, rows []features.Row, w width, style units.Style) string {
	motion := style.Motion()
	header := []string{
		"split", "start", "time", style.Unit(units.Distance), "up/down " + style.Unit(units.Elevation),
		"vs avg", UnitName(style, motion),
	}
	if split := r.Division.Split; Numbered(split) {
		header[0] = SplitName(split) + " no"
	}
	const startColumn, distanceColumn, climbColumn, vsAverageColumn, speedColumn = 1, 3, 4, 5, 6
	var shown []int // the report's streams that get a column
	for s, stream := range r.Streams {
		k := stream.Key
		essential := k == streams.HeartRate || k == streams.Power || k > streams.Moving // a further key was asked for
		if k != streams.Speed && (w > narrow || essential) {
			shown = append(shown, s)
			header = append(header, r.Set.Info(k).Label)
		}
	}
	speed := slices.IndexFunc(r.Streams, func(s features.Stream) bool { return s.Key == streams.Speed })
	cells := make([][]string, len(rows))
	for i, row := range rows {
		label := PartLabel(r.Division.Split, row.Part)
		if row.Partial {
			label += "*"
		}
		line := []string{label, "", units.Duration(row.Time), "", "", "", ""}
		if r.Totals.Distance > 0 {
			line[distanceColumn] = style.Number(units.Distance, row.Distance)
			line[speedColumn] = style.Number(motion, row.Speed)
		}
		if speed >= 0 && w >= exertion {
			line[speedColumn] = cellText(row.Cells[speed], motion, true, style)
		}
		if w > narrow && r.Set.Has(streams.Time) && r.Division.Split.Method != laps.ByTime {
			line[startColumn] = Moment(r.Set, row.Span.First, style)
		}
		if w > narrow && !math.IsNaN(row.Gain) {
			line[climbColumn] = style.Number(units.Elevation, row.Gain) + "/" + style.Number(units.Elevation, row.Loss)
		}
		if w > narrow && row.Speed > 0 && !math.IsNaN(row.VsAverage) {
			line[vsAverageColumn] = units.Signed(100*row.VsAverage, 0) + "%"
		}
		for _, s := range shown {
			k := r.Streams[s].Key
			full := w == wide || w == exertion && (k == streams.HeartRate || k == streams.Power || k == streams.Cadence)
			line = append(line, cellText(row.Cells[s], r.Set.Info(k).Quantity, full, style))
		}
		cells[i] = line
	}
	return Table(header, cells)
}

func cellText(c features.Cell, q units.Quantity, full bool, style units.Style) string {
	mean := style.Number(q, c.Mean)
	if c.Faulty {
		mean += "!"
	}
	if !full || math.IsNaN(c.Min) {
		return mean
	}
	arrow := [...]string{"↓", "", "↑"}[c.Direction+1]
	return mean + "/" + Reading(style, q, c.Min) + "/" + Reading(style, q, c.Max) + arrow
}

// partsLegend explains the table's cells.
func partsLegend(rows []features.Row, w width, style units.Style) string {
	var legend string
	switch {
	case len(rows) == 0 || len(rows[0].Cells) == 0:
	case w >= exertion && style.Motion() == units.Pace:
		legend = "Cells: avg/min/max (pace: avg/slowest/fastest); " +
			"↑↓ a significant trend within the row (pace ↑ = speeding up); vs avg: + is faster."
	case w >= exertion:
		legend = "Cells: avg/min/max; ↑↓ a significant trend within the row; vs avg: + is faster."
	default:
		legend = "Cells are averages."
	}
	if slices.ContainsFunc(rows, func(r features.Row) bool { return r.Partial }) {
		legend += " * partial, not ranked."
	}
	if slices.ContainsFunc(rows, func(r features.Row) bool {
		return slices.ContainsFunc(r.Cells, func(c features.Cell) bool { return c.Faulty })
	}) {
		legend += " ! counts a sensor fault, as Strava does."
	}
	return strings.TrimSpace(legend)
}

// EvenSplit is the change of speed, in percent, within which two halves count as even.
const EvenSplit = 1.5

// comparison sets the laps or splits against each other.
func comparison(r *features.Report, style units.Style) string {
	c := r.Comparison
	var ranking, halves string
	if c.Ranked > 1 {
		part := func(p laps.Part) string {
			return PartName(r.Division.Split, p) + " (" + style.Format(style.Motion(), p.Speed) + ")"
		}
		const veryEven, fairlyEven = 0.03, 0.08
		evenness := "uneven"
		if c.Variation < veryEven {
			evenness = "very even"
		} else if c.Variation < fairlyEven {
			evenness = "fairly even"
		}
		ranking = fmt.Sprintf("Fastest %s, slowest %s; %s (SD %s%% of the mean speed).",
			part(c.Fastest), part(c.Slowest), evenness, units.Fixed(100*c.Variation, 1))
	}
	if c.FirstHalf > 0 && c.SecondHalf > 0 {
		verdict := "an even split"
		faster := 100 * (c.FirstHalf/c.SecondHalf - 1)
		if faster <= -EvenSplit {
			verdict = "a positive split (slower second half)"
		} else if faster >= EvenSplit {
			verdict = "a negative split (faster second half)"
		}
		halves = fmt.Sprintf("Halves by distance: %s then %s of %s, %s.",
			units.Duration(c.FirstHalf), units.Duration(c.SecondHalf), r.Set.Basis(), verdict)
	}
	return Lines(ranking, halves)
}
