package format

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/features"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/fit"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// Features is the view of a report. It knows only the report: get_streams builds on
// [Features.Stream], and adds the reading of the workout.
type Features struct {
	Report   *features.Report
	Activity *activity.Activity
	Style    units.Style
	// Zoom returns the call that shows one group of laps or splits in full.
	Zoom func(group laps.Part) string
}

// Fit returns as much of the report as fits, and says what it left out. It gives
// up outlines first, then the table's extremes, the streams' findings and the
// table's lesser columns. Only then are laps grouped.
func (f Features) Fit(maxTokens int) string {
	const mostPoints, fewPoints, fewRows = 20, 6, 2
	parts := len(f.Report.Division.Parts)
	points := mostPoints
	detail := int(findings)
	columns := int(wide)
	rows := min(parts, maxTokens)
	grouped := map[int][]features.Row{} // by the number of parts in a row
	text := func() string {
		if rows < min(parts, fewRows) {
			return Sections(f.render(depth(detail), points, nil, wide, 1), "Left out to fit: the laps.")
		}
		size := max(1, (parts+rows-1)/max(1, rows))
		if grouped[size] == nil {
			grouped[size] = f.rows(size)
		}
		return f.render(depth(detail), points, grouped[size], width(columns), size)
	}
	return fit.Text(maxTokens, text,
		fit.Lower(&points, fewPoints), fit.Lower(&columns, int(exertion)), fit.Lower(&points, 0),
		fit.Lower(&columns, int(averages)), fit.Lower(&detail, int(brief)), fit.Lower(&columns, int(narrow)),
		fit.Lower(&detail, int(bare)), fit.Lower(&rows, 0))
}

func (f Features) render(d depth, points int, rows []features.Row, w width, size int) string {
	r := f.Report
	var table, legend string
	// With nothing but distance, splits by distance would say nothing.
	telling := len(r.Streams) > 0 || r.Set.Has(streams.Time)
	if len(rows) > 1 && telling || len(rows) > 0 && r.Division.Split.Method == laps.ByLap {
		title := "🔁 " + DivisionTitle(r.Division)
		var zoom string
		if size > 1 {
			title += fmt.Sprintf(", grouped by %d to fit", size)
		}
		if size > 1 && f.Zoom != nil {
			zoom = "Zoom in: " + f.Zoom(rows[0].Part)
		}
		table = Lines(title, partsLegend(rows, w, f.Style), partsTable(r, rows, w, f.Style),
			comparison(r, f.Style), zoom)
	}
	if d == findings && len(r.Streams) > 0 {
		legend = "Times are elapsed. p10/50/90: 10%, half and 90% of the time was below; " +
			"SD: typical swing; spikes: brief peaks; level changes: held a minute or more"
		if !r.Set.Has(streams.Time) {
			legend = "p10/50/90: 10%, half and 90% of the distance was below; SD: typical swing"
		}
		if points > 0 {
			legend += "; shape: true samples that outline the stream"
		}
		legend += "."
	}
	omitted := f.omissions(d, points, w < wide && table != "")
	return Sections(Lines(f.totals(d), legend), Lines(f.streams(d, points)...), table, omitted)
}

// omissions says what a plan leaves out, if anything.
func (f Features) omissions(d depth, points int, narrowed bool) string {
	switch {
	case len(f.Report.Streams) == 0:
		return ""
	case d == bare:
		return "Shortened to fit: fewer keys or a shorter range shows more."
	}
	var omitted []string
	if points == 0 {
		omitted = append(omitted, "shapes")
	}
	if narrowed {
		omitted = append(omitted, "some of the table's detail")
	}
	if d < findings {
		omitted = append(omitted, "spreads, spikes and level changes")
	}
	if omitted == nil {
		return ""
	}
	return "Left out for brevity: " + strings.Join(omitted, "; ") + ". Fewer keys or a shorter range shows them."
}

// streams returns each stream's section.
func (f Features) streams(d depth, points int) []string {
	var sections []string
	for _, s := range f.Report.Streams {
		outline := points
		if points < 12 && (s.Key == streams.Grade || s.Key == streams.Temperature) {
			outline = 0 // the altitude's outline and the table say as much
		}
		sections = append(sections, f.view(s).render(d, outline))
	}
	return sections
}

// Stream returns the section on one stream, with all of its Shape as the outline.
// At detail 0 it has the mean and the extremes; at 1 also their places, the trend
// and a fault; from 2 also the spread, spikes, changes of level and the outline.
func (f Features) Stream(s features.Stream, detail int) string {
	return f.view(s).render(depth(detail), len(s.Shape))
}

// view returns a stream with its named figures as every tool gives them.
func (f Features) view(s features.Stream) streamView {
	subject := f.subject().Over(f.Report.Span)
	v := streamView{Stream: s, set: f.Report.Set, style: f.Style, quantity: f.Report.Set.Info(s.Key).Quantity}
	v.mean = subject.Of(figure.Avg, s.Key).V
	v.peak = subject.Of(figure.Max, s.Key).V
	if s.Key == streams.Altitude {
		v.gain = subject.Get(figure.Gain).V
		v.Loss = subject.Get(figure.Loss).V
	}
	return v
}

func (f Features) whole() bool { return f.Report.Span == f.Report.Set.All() }

// totals says how long and how far the samples go, beside the source's own
// totals, which can cover more: a privacy zone hides samples but not kilometres.
func (f Features) totals(d depth) string {
	r, a := f.Report, f.Activity
	distance := func(metres float64) string {
		if metres == 0 {
			return ""
		}
		return Labelled("", f.Style.Format(units.Distance, metres))
	}
	var counted, recorded, notes string
	if r.Set.Has(streams.Time) {
		counted = r.Set.Basis() + " " + units.Duration(r.Totals.Counted)
	}
	elapsed := Labelled("elapsed", units.Duration(r.Totals.Elapsed))
	line := "📊 " + Dots(Plural(r.Span.Len(), "sample", "samples"), distance(r.Totals.Distance), elapsed, counted)
	if !r.Set.Has(streams.Time) {
		line += " · no time stream, so no pace or durations"
	}
	if d == bare {
		return line
	}
	if f.whole() {
		moving := Labelled("moving", units.Duration(a.MovingTime.Float()))
		gain := Labelled("elevation gain", f.Style.Format(units.Elevation, a.ElevationGain.Float()))
		recorded = Labelled("Recorded totals:", Dots(distance(a.Distance.Float()), moving, gain))

		const leastMetres, leastShare = 200, 0.01
		missing := a.Distance.Float() - r.Totals.Distance
		if missing > leastMetres && missing > leastShare*r.Totals.Distance {
			recorded += ". The samples lack " + distance(missing) + " of that, as when a privacy zone hides the ends."
		}
	}
	has := func(k streams.Key) bool {
		return slices.ContainsFunc(r.Streams, func(s features.Stream) bool { return s.Key == k })
	}
	if len(r.Streams) > 0 {
		notes = "Averages are over " + r.Set.Basis()
		if has(streams.Grade) && r.Set.Has(streams.Time) {
			notes += " (so slow climbs raise the grade's)"
		}
		if has(streams.Power) {
			notes += "; power includes zeros"
		}
		if has(streams.Power) && a.EstimatedPower {
			notes += " and is an estimate, not a meter's"
		}
		if has(streams.Cadence) {
			notes += "; cadence leaves out zeros"
		}
		notes += "."
	}
	return Lines(line, recorded, notes)
}

func (f Features) subject() figure.Subject {
	return figure.Whole(&activity.Recording{Activity: f.Activity, Set: f.Report.Set}, nil, f.Style)
}

// rows returns the report's rows, with a whole lap's figures as every tool gives them.
func (f Features) rows(size int) []features.Row {
	rows := f.Report.Rows(size)
	whole := f.subject()
	for i := range rows {
		lap := whole.Over(rows[i].Span)
		if !lap.IsLap() && rows[i].Span != lap.Set.All() || f.Report.Division.Split.Method != laps.ByLap {
			continue
		}
		rows[i].Gain = lap.Get(figure.Gain).V
		for s, stream := range f.Report.Streams {
			cell := &rows[i].Cells[s]
			cell.Mean = lap.Of(figure.Avg, stream.Key).V
			if !math.IsNaN(cell.Max) {
				cell.Max = lap.Of(figure.Max, stream.Key).V
			}
		}
	}
	return rows
}
