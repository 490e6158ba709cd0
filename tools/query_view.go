package tools

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A queryView words the answer to a query, and how the query was read.
type queryView struct {
	selection
	args queryArgs
	*query.Query
	query.Result
}

func (v queryView) fit(maxTokens int) string {
	head := format.Lines(v.heading(maxTokens), format.Shorten(v.matchLine(), maxTokens/3))
	if v.Match.Samples == 0 && v.Match.Stretches == 0 || len(v.Rows) == 0 {
		return format.Lines(head, v.nothing())
	}
	notes := format.Shorten(format.Lines(v.notes()...), maxTokens/4)
	if v.Grouping.Kind == query.Ungrouped {
		text, _ := format.FitCount(maxTokens, len(v.Measures), func(k int) string { return format.Lines(head, v.list(k), notes) })
		return text
	}
	cells := make([][]string, len(v.Rows))
	for i, row := range v.Rows {
		cells[i] = v.tableRow(v.label(row), row)
	}
	text, k := format.FitCount(maxTokens, len(v.Rows), func(k int) string { return format.Lines(head, v.table(cells, k), notes) })
	if k == 0 {
		return format.Lines(head, "Not one row fits the token limit: select fewer things, or shorten the condition.")
	}
	return text
}

// asRecorded reports whether any row has a lap's own figures.
func (v queryView) asRecorded() bool {
	return slices.ContainsFunc(v.Rows, func(r query.Row) bool { return r.AsRecorded })
}

// matchLine says how the condition was read, and how much meets it.
func (v queryView) matchLine() string {
	m := v.Match
	if v.Where == "" {
		return ""
	}
	size := format.Plural(m.Samples, "sample", "samples")
	switch {
	case m.Samples == 0 && m.Stretches == 0:
		return "Where " + v.Where + ": never."
	case v.asRecorded(): // the samples' total would differ from the laps' by a second or two
		return "Where " + v.Where + ":"
	case !math.IsNaN(m.Share):
		size = fmt.Sprintf("%s (%s%% of %s)", units.Duration(m.Duration), units.Fixed(100*m.Share, 1), v.Basis)
	}
	size += " in " + format.Plural(m.Stretches, "stretch", "stretches")
	if m.Standing >= 1 {
		size += ", and " + units.Duration(m.Standing) + " standing still"
	}
	return "Where " + v.Where + ": " + size + "."
}

// nothing says what there is, when nothing matches.
func (v queryView) nothing() string {
	if v.Match.Samples > 0 {
		return "No group has any time in it: leave out group_by, or widen the range."
	}
	var ranges []string
	for _, f := range v.Tested {
		if lo, hi := v.Set.Extremes(f.Key, v.span); lo >= 0 {
			low := format.Reading(v.style, f.Quantity, v.Set.At(f.Key, lo))
			ranges = append(ranges, f.String()+" runs from "+low+" to "+v.style.Format(f.Quantity, v.Set.At(f.Key, hi)))
		}
	}
	return format.Sentence(format.Labelled("Here", format.Commas(ranges[:min(len(ranges), 3)]...)))
}

// list returns the first k measures of a query without groups, one to a line.
func (v queryView) list(k int) string {
	var lines []string
	for i, m := range v.Measures[:k] {
		lines = append(lines, m.String()+": "+v.answer(m, v.Rows[0].Cells[i]))
	}
	if k < len(v.Measures) {
		lines = append(lines, fmt.Sprintf("No room for the last %d of select: ask for them in another call.", len(v.Measures)-k))
	}
	return format.Lines(lines...)
}

// answer returns a figure with its unit, its place and what it means.
func (v queryView) answer(m query.Measure, c query.Cell) string {
	if math.IsNaN(c.Value) {
		return "none, as " + v.whyNone(m, c)
	}
	if m.Func == query.Trend {
		return format.Trend(c.Trend, m.Key, v.style)
	}
	text := v.number(m, c)
	if unit := v.unit(m); unit == "%" {
		text += unit
	} else if unit != "" && text != "stopped" {
		text += " " + strings.TrimPrefix(unit, "min")
	}
	switch {
	case c.At >= 0:
		text += " at " + format.When(v.Set, c.At, v.style)
	case m.Func == query.Best:
		if m.Metres > 0 {
			text = units.Duration(c.Effort.Seconds) + " elapsed (" + text + ")"
		} else if m.Key == streams.Speed {
			text += " (" + v.style.Format(units.Distance, c.Effort.Distance) + ")"
		}
		text += " at " + format.Extent(v.Set, c.Effort.Span, v.style)
	}
	if meaning := v.meaning(m); meaning != "" {
		text += ", " + meaning
	}
	text += v.withoutFaults(m, c) + format.Beside(v.style, m.Quantity, v.own(m), c.Value)
	if m.Func == query.Avg && c.Average.Coverage < 0.9 && m.Key != streams.Speed && m.Key != streams.Power {
		text += ", from the " + format.Coverage(c.Average) + " with a reading"
	}
	if c.Glitch {
		text += "; ⚠️ probably a glitch, so ask for best(" + m.Field.String() + ", 5s)"
	}
	return text
}

// own returns the source's figure for a measure of the whole activity, or NaN.
// Mean speed is left to the notes, which say why it differs.
func (v queryView) own(m query.Measure) float64 {
	switch {
	case v.Where != "" || v.span != v.Set.All():
	case m.Func == query.Avg && m.Key != streams.Speed:
		return v.Activity.Mean(m.Key)
	case m.Func == query.Max && m.Quantity != units.Pace, m.Func == query.Min && m.Quantity == units.Pace:
		return v.Activity.Peak(m.Key)
	case m.Func == query.Gain:
		return v.Activity.ElevationGain.Float()
	case m.Func == query.Distance:
		return v.Activity.Distance.Float()
	case m.Func == query.Work:
		return v.Activity.Work.Float()
	}
	return math.NaN()
}

// withoutFaults returns the mean without dropouts and stuck readings, where the
// one that Strava would show, which counts them, reads differently.
func (v queryView) withoutFaults(m query.Measure, c query.Cell) string {
	clean := v.style.Number(m.Quantity, c.Average.Clean)
	if m.Func != query.Avg || m.Key == streams.Speed || v.Set.Faults(m.Key) == nil || clean == units.Absent || clean == v.number(m, c) {
		return ""
	}
	return " (" + clean + " without sensor faults)"
}

// meaning settles what a measure's name leaves open.
func (v queryView) meaning(m query.Measure) string {
	switch {
	case m.Func == query.Duration && v.asRecorded():
		return "as recorded for a whole lap, without pauses"
	case m.Func == query.Duration:
		return v.Basis
	case m.Func == query.Avg && m.Key == streams.Power:
		return "zeros included"
	case m.Func == query.Avg && m.Key == streams.Cadence:
		return "zeros left out"
	case m.Func == query.Min && m.Quantity == units.Pace:
		return "fastest"
	case m.Func == query.Max && m.Quantity == units.Pace:
		return "slowest"
	case m.Func == query.Percentile && m.Quantity == units.Pace && m.Percent != 50:
		return fmt.Sprintf("%g%% of the time was faster", m.Percent)
	case m.Func == query.GAP:
		return "grade-adjusted pace"
	}
	return ""
}

func (v queryView) whyNone(m query.Measure, c query.Cell) string {
	switch {
	case m.Func == query.Best:
		return "no unbroken stretch with readings is that long"
	case m.Func == query.Trend:
		return "it needs one unbroken stretch of 15 readings or more"
	case m.Func == query.NP:
		return "it needs 30 s, with readings in 70% of them"
	case m.Func == query.Corr:
		return "it needs readings of both that vary"
	case m.Func == query.Avg && c.Average.Coverage > 0 && c.Average.Coverage < 1 && v.Set.Faults(m.Key) != nil,
		m.Func == query.Avg && m.Key == streams.Power && c.Average.Coverage > 0:
		return "only " + format.Coverage(c.Average) + " have a reading"
	}
	return "too few readings count here"
}

func (v queryView) unit(m query.Measure) string {
	switch {
	case m.Func == query.Corr || m.Func == query.Trend:
		return ""
	case m.Func == query.VAM:
		return v.style.Unit(m.Quantity) + "/h"
	case m.Quantity == units.Pace && (m.Func == query.SD || m.Func == query.Change):
		return "s" + v.style.Unit(m.Quantity)
	}
	return format.UnitName(v.style, m.Quantity)
}

// number prints a cell's value without its unit.
func (v queryView) number(m query.Measure, c query.Cell) string {
	switch m.Func {
	case query.Corr:
		return units.Signed(c.Value, 2)
	case query.SD:
		return units.Fixed(c.Value, 1)
	case query.Change:
		return strings.TrimSuffix(units.Signed(c.Value, 1), ".0")
	case query.Count, query.Runs:
		return units.Fixed(c.Value, 0)
	}
	return format.Reading(v.style, m.Quantity, c.Value)
}

// notes returns what zones were used, and what is amiss with the streams measured.
func (v queryView) notes() (notes []string) {
	for _, z := range v.Zones {
		notes = append(notes, z.Key.Info(v.style.Gait).Label+" zones are from "+zonesOrigin(z)+".")
	}
	for _, f := range v.Flaws {
		var flaws []string
		if f.Impossible > 0 {
			flaws = append(flaws, fmt.Sprintf("%s (such as %s) left out", format.Plural(f.Impossible, "impossible reading", "impossible readings"),
				v.style.Format(f.Key.Quantity(v.style.Gait), f.Worst)))
		}
		if f.Missing > 0 {
			flaws = append(flaws, "no true reading for "+units.Fixed(100*f.Missing, 0)+"% of the time")
		}
		notes = append(notes, format.Warnings(format.Labelled(f.Key.Info(v.style.Gait).Label+":", format.Commas(flaws...))))
	}
	if own := v.Activity.Mean(streams.Speed); v.Uncounted < 0 {
		notes = append(notes, fmt.Sprintf("These figures cover %s, which includes standing still. The activity's own moving time is %s shorter%s.",
			v.Basis, units.Duration(-v.Uncounted), format.Labelled(", for", v.style.Format(v.style.Motion(), own))))
	}
	if v.Uncounted > 0 {
		notes = append(notes, fmt.Sprintf("These figures cover the samples' %s. The activity's own moving time is %s longer, so its paces and splits may differ: %s",
			v.Basis, units.Duration(v.Uncounted), format.Call("get_activity", "id", v.Activity.ID, "include", []string{"splits"})))
	}
	if v.Activity.EstimatedPower && slices.Contains(v.Streams(), streams.Power) {
		notes = append(notes, format.Warnings("The power is an estimate, not a meter's"))
	}
	return notes
}
