// Package answer words the replies of query_streams and query_activities.
package answer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/fit"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A queryView words the answer to a query, and how the query was read.
type queryView struct {
	render.Selection
	request query.Request
	*query.Query
	query.Result
}

// Call returns the call that asks a query of a selection.
func Call(s render.Selection, r query.Request) string {
	return s.RangeCall("query_streams", "select", r.Select, "where", r.Where, "group_by", r.GroupBy)
}

// Text returns the result of a query, with as many rows or measures as fit.
func Text(s render.Selection, r query.Request, q *query.Query, result query.Result, maxTokens int) string {
	s.Subject = s.WithSet(q.Searched())
	v := queryView{s, r, q, result}
	head := format.Lines(v.Heading(maxTokens), format.Shorten(v.matchLine(), maxTokens/3))
	if v.Match.Samples == 0 && v.Match.Stretches == 0 || len(v.Rows) == 0 {
		return format.Lines(head, v.nothing())
	}
	notes := format.Shorten(format.Lines(v.notes()...), maxTokens/4)
	shown, body := len(v.Columns), v.list
	if v.Grouping.Kind != query.Ungrouped {
		cells := make([][]string, len(v.Rows))
		for i, row := range v.Rows {
			cells[i] = v.tableRow(v.label(row), row)
		}
		shown, body = len(v.Rows), func(k int) string { return v.table(cells, k) }
	}
	return fit.Text(maxTokens, func() string { return format.Lines(head, body(shown), notes) }, fit.Lower(&shown, 0))
}

// Lacking says which items were left out because their streams were not recorded.
func Lacking(mistakes []*expr.Mistake) string {
	var notes []string
	for _, m := range mistakes {
		why, _, _ := strings.Cut(m.Problem, ";")
		notes = append(notes, format.Quote(m.Typed, nameTokens)+" is left out, as "+format.Defuse(why))
	}
	return format.Warnings(notes...)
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
		if lo, hi := v.Set.Extremes(f.Key, v.Span); lo >= 0 {
			low := format.Reading(v.Style, f.Quantity, v.Set.At(f.Key, lo))
			ranges = append(ranges, f.String()+" runs from "+low+" to "+v.Style.Format(f.Quantity, v.Set.At(f.Key, hi)))
		}
	}
	return format.Sentence(format.Labelled("Here", format.Commas(ranges[:min(len(ranges), 3)]...)))
}

// list returns the first k measures of a query without groups, one to a line.
func (v queryView) list(k int) string {
	var lines []string
	for _, column := range v.Columns[:k] {
		if i, single := column.Item(); single {
			lines = append(lines, v.answer(v.Measures[i], v.Rows[0].Cells[i]))
		} else {
			lines = append(lines, v.worked(column, v.Rows[0]))
		}
	}
	if left := len(v.Columns) - k; left > 0 {
		lines = append(lines, fmt.Sprintf("No room for the last %d of select: ask for them in another call.", left))
	}
	return format.Lines(lines...)
}

// figure returns a measure's value, ready to be worded.
func (v queryView) figure(m query.Measure, value figure.Value) render.Figure {
	return render.Figure{Value: value, Def: m.Def, Args: m.Args, Of: v.Subject}
}

// answer returns a measure's line: its name, and its figure with all that goes with it.
func (v queryView) answer(m query.Measure, value figure.Value) string {
	return itemName(m) + ": " + v.figure(m, value).Answer(v.meaning(m))
}

// meaning settles what a measure's name leaves open.
func (v queryView) meaning(m query.Measure) string {
	switch {
	case m.When != "":
		return ""
	case m.Def == figure.Duration && v.asRecorded():
		return "as recorded for a whole lap, without pauses"
	case m.Def == figure.Duration:
		return v.Basis
	case m.Def == figure.Avg && m.Stream == streams.Power:
		return "zeros included"
	case m.Def == figure.Avg && v.Set.Info(m.Stream).SkipZero:
		return "zeros left out"
	case m.Def == figure.Min && m.Pace:
		return "fastest"
	case m.Def == figure.Max && m.Pace:
		return "slowest"
	case m.Def == figure.Percentile && m.Pace && m.Percent != 50:
		return fmt.Sprintf("%g%% of the time was faster", m.Percent)
	case m.Def == figure.GAP:
		return "grade-adjusted pace"
	case m.Def == figure.EF:
		return "normalized output per beat, after the activity's first 10 min"
	case m.Def == figure.Fade:
		return "speed lost from the first half of the distance to the second"
	}
	return ""
}

// notes returns what zones were used, and what is amiss with the streams measured.
func (v queryView) notes() (notes []string) {
	for _, z := range v.Zones {
		notes = append(notes, z.Key.Info(v.Style.Gait).Label+" zones are from "+render.ZonesOrigin(z, v.Style)+".")
	}
	var basis []profile.Threshold
	for _, value := range v.Rows[0].Cells {
		if v.Grouping.Kind != query.Ungrouped && value.Known() { // a single answer names its own
			basis = append(basis, value.Basis...)
		}
	}
	thresholds := render.Thresholds(distinct(append(basis, v.Thresholds...)), v.Style)
	notes = append(notes, format.Sentence(format.Labelled("At", thresholds)), render.DerivedNotes(v.Derived, v.Style))
	for _, f := range v.Flaws {
		info := v.Set.Info(f.Key)
		var flaws []string
		if f.Impossible > 0 {
			count := format.Plural(f.Impossible, "impossible reading", "impossible readings")
			flaws = append(flaws, count+" (such as "+v.Style.Format(info.Quantity, f.Worst)+") left out")
		}
		if f.Missing > 0 {
			flaws = append(flaws, "no true reading for "+units.Fixed(100*f.Missing, 0)+"% of the time")
		}
		notes = append(notes, format.Warnings(format.Labelled(info.Label+":", format.Commas(flaws...))))
	}
	notes = append(notes, v.movingTimeNote())
	if v.Activity.EstimatedPower && slices.Contains(v.Streams(), streams.Power) {
		notes = append(notes, format.Warnings("The power is an estimate, not a meter's"))
	}
	return notes
}

// movingTimeNote says by how much the activity's own moving time differs from the time that the figures cover.
func (v queryView) movingTimeNote() string {
	switch {
	case v.Uncounted < 0:
		own := v.Style.Format(v.Style.Motion(), v.Activity.Mean(streams.Speed))
		return fmt.Sprintf("These figures cover %s, which includes standing still. "+
			"The activity's own moving time is %s shorter%s.",
			v.Basis, units.Duration(-v.Uncounted), format.Labelled(", for", own))
	case v.Uncounted > 0:
		splits := format.Call("get_activity", "id", v.Activity.ID, "include", []string{"splits"})
		return fmt.Sprintf("These figures cover the samples' %s. "+
			"The activity's own moving time is %s longer, so its paces and splits may differ: %s",
			v.Basis, units.Duration(v.Uncounted), splits)
	}
	return ""
}

func distinct(all []profile.Threshold) []profile.Threshold {
	slices.SortStableFunc(all, func(a, b profile.Threshold) int { return cmp.Compare(a.Kind, b.Kind) })
	return slices.Compact(all)
}
