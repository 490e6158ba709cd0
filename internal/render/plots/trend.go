package plots

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/logbook/question"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/internal/render/answer"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/units"
)

// A trend is an answer of query_activities on its way to a chart.
type trend struct {
	answer.Across
	Canvas
	along    int      // the grouping that the chart runs along
	warnings []string // about what is not drawn
	figures  []string // that are written on the chart
}

// tableTokens is the most that a trend's caption spends on the answer itself.
const tableTokens = 900

// Trend draws any grouped answer: along time, bins or zones if it has them and is
// not sorted, and otherwise as a ranking. Its caption is the answer, as query_activities words it.
func Trend(args Args, on Canvas, ask func(answer.Args) (answer.Across, error)) (Plot, error) {
	t := &trend{Canvas: on}
	if err := t.ask(args.question(), ask); err != nil {
		return Plot{}, err
	}
	next := t.Args.Call()
	if !format.Fits(next, on.Tokens/8) {
		next = "" // it would be this call's arguments again
	}
	hasValue := func(r question.Row) bool {
		return slices.ContainsFunc(r.Values, func(a query.Amount) bool { return !math.IsNaN(a.V) })
	}
	nothing := toolkit.WithCalls(errors.New("the answer has no figure to draw; its text says why"), next)
	if len(t.Groupings) == 0 || !slices.ContainsFunc(t.Rows, hasValue) {
		return Plot{}, nothing
	}

	p := Plot{next: next, ask: askAboutTrend}
	kind := t.Groupings[t.along].Kind
	if t.Sort < 0 && (t.Timeline() >= 0 || kind == question.OfFigure || kind == question.OfReadings) {
		stack := t.stack()
		if len(stack.Panels) == 0 {
			return Plot{}, nothing
		}
		p.Drawing = stack
	} else {
		p.Drawing = t.ranking()
	}
	var columns, groupings []string
	for i := range t.Columns {
		columns = append(columns, plainly(t.ColumnName(i)))
	}
	for _, g := range t.Groupings {
		groupings = append(groupings, plainly(t.GroupingName(g)))
	}
	p.Title = capitalized(format.Commas(columns...)) + " by " + strings.Join(groupings, " and ")
	_, p.Subtitle, _ = strings.Cut(t.Heading(), " ") // after its emoji
	// The answer takes a little less than the share of a caption that its heading may have.
	p.heading = t.Text(0, min(tableTokens, (on.Tokens-imageTokens)*11/20))
	if on.interactive() {
		p.heading = format.Lines(t.Heading(), t.Warnings(on.Tokens/4))
	}
	p.lines = append([]string{format.Warnings(t.warnings...)}, t.figures...)
	p.detail = format.Lines(t.TrendText(), format.Shorten(format.Lines(t.Notes()...), tableTokens))
	return p, nil
}

// ask gets the answer, in longer periods if there are too many to draw.
func (t *trend) ask(args answer.Args, ask func(answer.Args) (answer.Across, error)) (err error) {
	if _, err := args.Resume(); err != nil {
		return err
	}
	for {
		t.Across, err = ask(args)
		if err != nil || len(t.Groupings) == 0 {
			return err
		}
		t.along = max(t.Timeline(), 0)
		g := t.Groupings[t.along]
		if g.Coarser == "" || t.Sort >= 0 || len(t.places()) <= t.points {
			return nil
		}
		t.warnings = []string{"there are too many rows to draw, so they are by " + g.Coarser}
		// A period's name has no comma, though the other grouping may.
		if t.along == 0 && len(t.Groupings) > 1 {
			firstComma := max(strings.Index(args.GroupBy, ","), 0)
			args.GroupBy = g.Coarser + args.GroupBy[firstComma:]
		} else {
			lastComma := strings.LastIndex(args.GroupBy, ",")
			args.GroupBy = args.GroupBy[:lastComma+1] + g.Coarser
		}
	}
}

// name returns what a chart calls a group.
func (t *trend) name(grouping int, label question.Label, style units.Style) string {
	g := t.Groupings[grouping]
	switch {
	case g.Kind == question.OfActivity:
		name := format.Shorten(t.Canvas.name(label.Activity), nameTokens)
		return format.Commas(format.Date(label.Activity.Start), name)
	case g.Kind == question.Typed && label.Text != "":
		return format.Shorten(t.legible(label.Text, "(see the caption)"), nameTokens)
	case g.Name == "week":
		return "week from " + t.LabelText(g, label, style)
	}
	return t.LabelText(g, label, style)
}

// isPartial reports whether the dates of the question, or the end of the data, cut a row's period short.
func (t *trend) isPartial(r question.Row) bool {
	for i, g := range t.Groupings {
		if g.Kind == question.Calendar && t.Partial(r.Labels[i]) {
			return true
		}
	}
	return false
}

// asksAbout returns what can be asked of some rows of one place: about their
// period or activity, and about the activity that holds the first column's best.
func (t *trend) asksAbout(rows ...question.Row) (asks []chart.Ask) {
	r := rows[0]
	for i, g := range t.Groupings {
		label := r.Labels[i]
		switch {
		case i != t.along && len(rows) > 1:
		case g.Kind == question.OfActivity:
			asks = append(asks, askAboutActivity(label.Activity))
		case g.Kind == question.Calendar || g.Kind == question.Streak:
			asks = append(asks, askAboutDays("this "+g.Name, label.First, label.Last))
		}
	}
	holder := t.Holder(r, 0)
	if holder != nil && len(rows) == 1 && !t.ByActivity() {
		ask := askAboutActivity(holder)
		ask.About = "the activity behind it"
		asks = append(asks, ask)
	}
	return asks
}

var askAboutTrend = chart.Ask{About: "this chart", Question: "What does the trend chart say about my training?"}
