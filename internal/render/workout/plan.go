package workout

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A planRow is one planned rep or step, with the samples that answer it.
type planRow struct {
	step activity.Step
	span streams.Span
	done bool
}

// steps returns the work steps within the range that the device's workout planned.
func (a analyzer) steps() (rows []planRow) {
	for _, s := range analysis.Steps(a.Recording) {
		works := s.Role == activity.Work || s.Role == ""
		asks := s.Plan.Target != activity.Target{} || s.Plan.Seconds.Known() || s.Plan.Metres.Known()
		if works && asks && s.Span.Len() > 1 && s.Span.Intersect(a.Span) == s.Span {
			rows = append(rows, planRow{s.Plan, s.Span, true})
		}
	}
	return rows
}

// planRows returns the reps of the call's target, or else the device's steps, and notes on them.
func (a analyzer) planRows() (rows []planRow, notes []string) {
	if a.plan == nil {
		return a.steps(), nil
	}
	session := a.reading().Session
	for _, m := range session.Match(a.Set, a.Span, a.plan) {
		relative := m.Step.Target.Percent || m.Step.Target.Zone > 0
		if relative {
			m.Step.Target.Key = session.Output.Key
		}
		if relative && session.Output.Key == streams.HeartRate && a.Set.Gait() == units.Cycling {
			m.Step.Target.Key = streams.Power // a cyclist's percentages are of FTP, even without a meter
		}
		for i := range m.Count {
			row := planRow{step: m.Step, done: i < len(m.Done)}
			if row.done {
				row.span = m.Done[i]
			}
			rows = append(rows, row)
		}
		if m.Guessed && m.Done != nil {
			notes = append(notes, "⚠️ No efforts stand out, so these are merely the hardest stretches of that length.")
		}
		if m.Extra > 0 {
			notes = append(notes, format.Plural(m.Extra, "further effort", "further efforts")+" beyond the plan.")
		}
	}
	return rows, notes
}

func (a analyzer) againstPlan() aspectView {
	const title = "🎯 Against the plan"
	if !a.Set.Has(streams.Time) {
		return a.declined(title, analysis.NoTime)
	}
	planned, notes := a.planRows()
	if len(planned) == 0 {
		return fixedView(title + ": the recording holds no workout steps. Give the plan like this: " +
			a.RangeCall("analyze_activity", "target", a.exampleTarget()))
	}
	tally, all, basis := a.judge(planned)
	source := "the device's workout"
	if a.plan != nil {
		source = format.Quote(a.target, 40)
	}
	header := []string{"#", "start", "planned", "done", "verdict"}
	return func(rows int) string {
		table := a.table("plan", header, all, rows, nil)
		if rows < len(all) && len(a.named) == 1 { // asking again would show no more
			const more = "No room for the others: narrow it with from and to."
			table = format.Lines(format.Table(header, all[:rows]), more)
		}
		return format.Lines(title+", "+source+": "+tally, table, format.Lines(notes...), basis)
	}
}

// judge returns how a plan went in a few words, a row for each of its reps, and what the targets rest on.
func (a analyzer) judge(planned []planRow) (tally string, rows [][]string, basis string) {
	var done, judged, met int
	var notes []string
	for i, p := range planned {
		goal := a.goalOf(p.step.Target)
		if !slices.Contains(notes, goal.note) {
			notes = append(notes, goal.note)
		}
		row := []string{strconv.Itoa(i + 1), "", a.planned(p.step, goal), "", "not found"}
		if p.done {
			rep := a.overReps(p.span)
			length, short := a.lengthDone(p.step, rep)
			level := a.levelDone(p.step.Target.Key, rep)
			verdict := goal.verdict(level)
			row[1] = format.Moment(a.Set, p.span.First, a.Style)
			row[3] = length + at(level.Text())
			row[4] = cmp.Or(format.Commas(verdict, render.TextIf(short, "cut short")), "done")
			done += count(!short)
			judged += count(verdict != "")
			met += count(verdict == onTarget && !short)
		}
		rows = append(rows, row)
	}
	tally = fmt.Sprintf("%d of %d done in full", done, len(planned))
	return format.Commas(tally, render.TextIf(judged > 0, fmt.Sprint(met, " ", onTarget))), rows, format.Lines(notes...)
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// planned words a step: "12:00 at 238–250 W".
func (a analyzer) planned(step activity.Step, g goal) string {
	length := cmp.Or(format.Labelled("", units.Duration(step.Seconds.Float())),
		format.Labelled("", a.repLength(step.Metres.Float())), "open")
	return length + at(g.text)
}

// lengthDone returns a rep's time, with its distance if that was planned, and whether it fell short.
func (a analyzer) lengthDone(step activity.Step, rep figure.Subject) (text string, short bool) {
	const enough = 0.9 // of the planned length; the ends of a rep without laps are uncertain
	seconds, metres := render.Get(rep, figure.Duration), render.Get(rep, figure.Distance)
	if step.Metres.Known() {
		return a.repLength(metres.V) + " in " + seconds.Text(), metres.V < enough*step.Metres.Float()
	}
	return seconds.Text(), seconds.V < enough*step.Seconds.Float()
}

// levelDone returns a rep's mean of the stream that its target names, or else of the session's output.
func (a analyzer) levelDone(k streams.Key, rep figure.Subject) render.Figure {
	return render.Of(rep, figure.Avg, cmp.Or(k, a.reading().Session.Output.Key))
}

// A goal is a target in the unit of its stream.
type goal struct {
	low, high  float64 // NaN if there is none, or it is not known
	text, note string
}

const onTarget = "on target"

func (a analyzer) goalOf(t activity.Target) goal {
	if t == (activity.Target{}) {
		return goal{low: math.NaN(), high: math.NaN()}
	}
	low, high := a.Bounds(t)
	g := goal{low: low.V, high: high}
	if !low.Known() {
		g.note = "The intensity is not judged, as " + render.Because(low.Reason, low.Basis...) + "."
		return g
	}
	if !a.Set.Has(t.Key) && (t.Key != streams.Speed || !a.Set.Has(streams.Distance)) {
		g.note = "The intensity is not judged, as " + render.Because(analysis.Lacking(t.Key)) + "."
	} else if low.Basis != nil {
		g.note = "Targets at " + render.Thresholds(low.Basis, a.Style) + "."
	}
	q := t.Key.Quantity(a.Set.Gait())
	from, to := g.low, g.high
	if q == units.Pace {
		from, to = to, from
	}
	switch {
	case g.low == g.high:
		g.text = a.Style.Format(q, g.low)
	case math.IsInf(g.high, 1):
		g.text = a.Style.Format(q, g.low) + " or harder"
	case g.low == 0:
		g.text = a.Style.Format(q, g.high) + " or easier"
	default:
		g.text = a.Style.Number(q, from) + "–" + a.Style.Format(q, to)
	}
	return g
}

// verdict sets a level against the goal, as both are printed. A goal of one value is
// met within 2%, or 1% for a speed.
func (g goal) verdict(level render.Figure) string {
	if !level.Known() || math.IsNaN(g.low) {
		return ""
	}
	style, q := level.Of.Style, level.Args.Quantity(level.Def)
	tolerance := 0.02
	if level.Args.Stream == streams.Speed {
		tolerance = 0.01
	}
	nearest := max(g.low, min(g.high, level.V))
	places := style.Decimals(q, nearest)
	unit, side := style.Unit(q), [2]string{"under", "over"}
	if q == units.Pace {
		places, unit, side = 0, "s"+unit, [2]string{"slow", "fast"}
	}
	shown := func(v float64) float64 {
		return math.Round(style.Convert(q, v)*math.Pow10(places)) / math.Pow10(places)
	}
	off := math.Abs(shown(level.V) - shown(nearest))
	if off == 0 || g.low == g.high && off <= tolerance*shown(nearest) {
		return onTarget
	}
	return units.Fixed(off, places) + " " + unit + " " + side[count(level.V > nearest)]
}

// exampleTarget returns a target that suits the sport.
func (a analyzer) exampleTarget() string {
	if a.Set.Gait() == units.OnFoot {
		return "6x1km@3:50/km"
	}
	return "3x12min@95-100%"
}
