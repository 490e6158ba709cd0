package answer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/fit"
	"github.com/mcp-strava/mcp-strava/internal/logbook/question"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/units"
)

// usualRows is how many rows a reply has at most, unless limit says otherwise.
const usualRows = 120

// Across words an answer about many activities. Its parts also serve the answer's chart.
type Across struct {
	*question.Answer
	Args Args // as they were given
}

// Text returns the rows from an offset on, as many as fit, and the call for the rest.
func (v Across) Text(offset, maxTokens int) string {
	head := format.Shorten(v.Heading(), maxTokens/4)
	warnings := v.Warnings(maxTokens / 5)
	notes := format.Shorten(format.Lines(v.Notes()...), maxTokens/5)
	if len(v.Rows) == 0 {
		return format.Shorten(format.Lines(head, warnings, notes, v.nothing()), maxTokens)
	}
	if len(v.Groupings) == 0 && !v.BySport {
		shown := len(v.Columns)
		list := func() string { return format.Lines(head, v.list(shown), warnings, notes, v.inRows(maxTokens/5)) }
		return fit.Text(maxTokens, list, fit.Lower(&shown, 0))
	}
	t := v.table()
	offset = min(offset, len(t.lines))
	shown := cmp.Or(v.Args.Limit, usualRows)
	if v.BySport && v.Sort >= 0 && v.Args.Limit > 0 {
		shown = t.placed(offset, v.Args.Limit)
	}
	shown = min(shown, len(t.lines)-offset, maxTokens)
	noteTokens, headTokens := maxTokens/5, maxTokens/4
	trends := format.Shorten(v.TrendText(), maxTokens/5)
	overall := format.Shorten(v.overall(), maxTokens/8)
	inRows := v.inRows(maxTokens / 8)
	if offset > 0 { // the first page had them
		trends, overall, noteTokens = "", "", 0
	}
	return fit.Text(maxTokens, func() string {
		return format.Lines(shortened(head, headTokens), warnings, t.text(offset, shown), overall,
			v.more(offset, shown, len(t.lines), maxTokens), shortened(notes, noteTokens), trends, inRows)
	}, fit.Lower(&shown, 1), fit.Lower(&noteTokens, 0), fit.Lower(&headTokens, 0))
}

func shortened(text string, maxTokens int) string {
	const fewest = 10 // tokens that can still say something
	return render.TextIf(maxTokens >= fewest, format.Shorten(text, max(maxTokens, fewest)))
}

// Heading says how the question was read, and how many activities had the data.
func (v Across) Heading() string {
	emoji := "📒"
	if len(v.Listing.Activities) > 0 && v.Period.Sport != "" {
		emoji = format.Emoji(v.Listing.Activities[0].Sport)
	}
	where := v.readings(func(r question.Reading) string {
		return v.Where(question.Words{
			Style:   units.Style{System: v.System, Gait: r.Sport.Gait()},
			Measure: itemName,
			Amount:  literalText,
			Quote:   format.Name,
		})
	})
	samples := v.readings(func(r question.Reading) string { return r.Samples })
	return emoji + " " + format.Sentence(format.Dots(render.Period(v.Period), format.Labelled("where", where),
		format.Labelled("samples with", samples), v.order(), v.counts()))
}

// readings returns how a condition was read, and for which sports it was read otherwise.
func (v Across) readings(read func(question.Reading) string) string {
	usual := read(v.Readings[0])
	var others []string
	for _, r := range v.Readings[1:] {
		if own := read(r); own != usual && own != "" {
			others = append(others, r.Sport.Label()+": "+own)
		}
	}
	return usual + render.TextIf(others != nil, " ("+strings.Join(others, "; ")+")")
}

// order says how the rows are sorted.
func (v Across) order() string {
	if len(v.Groupings) == 0 {
		return ""
	}
	if v.Sort < 0 || len(v.Rows) == 0 {
		return render.TextIf(v.Reversed, "last first")
	}
	first, last := "highest", "lowest"
	if v.Rows[0].Values[v.Sort].Quantity == units.Pace {
		first, last = "fastest", "slowest"
	}
	if v.Reversed {
		first = last
	}
	return first + " " + v.ColumnName(v.Sort) + " first" + render.TextIf(v.BySport, " in each sport")
}

// counts says how many activities are left at each step of the question.
func (v Across) counts() string {
	text := format.Plural(v.Listed, "activity", "activities")
	left := v.Listed
	step := func(n int, words string) {
		if n != left {
			text += ", " + units.Count(n) + " " + words
			left = n
		}
	}
	step(v.Chosen, "chosen ("+render.Percent(100*float64(v.Chosen)/float64(v.Listed), 0)+")")
	most := v.Able
	if !v.OfSamples() && len(v.Each) > 0 {
		most = slices.MaxFunc(v.Each, func(x, y question.Measuring) int { return x.Known - y.Known }).Known
	}
	if most == left && left > 0 && (v.OfSamples() || len(v.Each) > 0) && !v.someLack() {
		text += ", all with the data"
	}
	step(most, "with the data")
	if v.OfSamples() {
		step(v.Matched, "with such samples")
	}
	return text
}

func (v Across) someLack() bool {
	return slices.ContainsFunc(v.Each, func(each question.Measuring) bool { return each.Reasons != nil })
}

// nothing says what to try when there is no row.
func (v Across) nothing() string {
	wider := Args{}
	switch {
	case v.Listed == 0 && v.Args.PeriodArgs != wider.PeriodArgs:
		wider.Select, wider.GroupBy = []string{"activities"}, "year,sport"
		return "No activity is of these dates and this sport. To see what there is: " + wider.Call()
	case v.Listed == 0:
		return "There are no activities to ask. Try: " + format.Call("list_activities")
	case v.Chosen == 0:
		wider.GroupBy, wider.PeriodArgs = "sport", v.Args.PeriodArgs
		for _, m := range v.WholeMeasures() {
			if m.When == "" && m.Takes != figure.AWindow {
				wider.Select = append(wider.Select, "min("+itemName(m)+")", "max("+itemName(m)+")")
			}
		}
		wider.Select = wider.Select[:min(len(wider.Select), 4)]
		return "No activity meets where. Try: " + wider.Call()
	}
	wider.GroupBy, wider.PeriodArgs, wider.Where = "sport", v.Args.PeriodArgs, v.Args.Where
	return "No activity gives a row. Try: " + wider.Call()
}

// inRows offers rows to a question that has no group_by, but sorts, limits or names them.
func (v Across) inRows(maxTokens int) string {
	if len(v.Groupings) > 0 || v.Args.Sort == "" && v.Args.Limit == 0 && v.Labels == nil {
		return ""
	}
	args := v.Args
	args.GroupBy = "activity"
	ofActivity := func(label string) bool { return label == "id" || label == "name" || label == "date" }
	if v.Labels != nil && !slices.ContainsFunc(v.Labels, ofActivity) {
		args.GroupBy = v.Labels[0]
	}
	return "Without group_by, this is of all the activities together." +
		render.TextIf(format.Fits(args.Call(), maxTokens), " In rows: "+args.Call())
}

// list returns the first k columns of the only row, one to a line.
func (v Across) list(k int) string {
	var lines []string
	r := v.Rows[0]
	for i := range v.Columns[:k] {
		text := cmp.Or(v.cell(r, i, true), "none")
		if f, single := v.figure(i, r.Cells, r.Style); single {
			text += f.ShareOfTime()
		}
		if from := v.Holder(r, i); from != nil {
			text += " · " + format.Commas(format.Title(from), "id "+from.ID, dayText(v.Period.Local(from.Start)))
		}
		lines = append(lines, v.ColumnName(i)+": "+text)
	}
	if left := len(v.Columns) - k; left > 0 {
		lines = append(lines, fmt.Sprintf("No room for the last %d of select: ask for them in another call.", left))
	}
	return format.Lines(lines...)
}

// more says which rows these are, and how to get the others.
func (v Across) more(offset, shown, all, maxTokens int) string {
	end := offset + shown
	switch {
	case offset == 0 && end == all:
		return ""
	case shown == 0:
		return "No rows are left."
	}
	place := fmt.Sprintf("Rows %s–%s of %s.", units.Count(offset+1), units.Count(end), units.Count(all))
	if end == all {
		return place
	}
	if tied := v.Tied(end - 1); tied > 0 {
		place += " " + format.Plural(tied, "further row ties", "further rows tie") + " with the last."
	}
	next := v.Args
	next.PeriodArgs = v.Period.Args()
	more := next.from(end)
	if !format.Fits(more, maxTokens/3) {
		return place + " For more, repeat this call with cursor " + bareCursor(end) + "."
	}
	return format.Lines(place+" More: "+more, render.TextIf(offset == 0, v.coarser(maxTokens/6)))
}

// coarser offers the same series in longer periods.
func (v Across) coarser(maxTokens int) string {
	at := v.Timeline()
	if at < 0 || v.Sort >= 0 || v.Args.Limit > 0 || v.Groupings[at].Coarser == "" || len(v.Groupings) > 1 {
		return ""
	}
	args := v.Args
	args.GroupBy = v.Groupings[at].Coarser
	return render.TextIf(format.Fits(args.Call(), maxTokens), "Or in fewer rows: "+args.Call())
}

// ColumnName returns a column as it is written in select.
func (v Across) ColumnName(column int) string { return v.Columns[column].Text(v.nameOfItem) }

func (v Across) nameOfItem(i int) string {
	item := v.Items[i]
	switch item.Kind {
	case question.Running:
		return "cumulative(" + v.nameOfItem(item.Of) + ")"
	case question.PartOfAll:
		return "share(" + v.nameOfItem(item.Of) + ")"
	case question.Across:
		name := string(item.Statistic)
		if item.Statistic == question.Percentile {
			name += fmt.Sprint(item.Percent)
		}
		return name + "(" + v.formulaName(item.Inner, v.Measures()) + ")"
	}
	return itemName(item.Measure)
}

func (Across) formulaName(f *query.Formula, measures []query.Measure) string {
	return f.Text(func(i int) string { return itemName(measures[i]) })
}

// literalText prints an amount that was typed, without the zeros that it was not typed with.
func literalText(a query.Amount) string {
	number, unit, _ := strings.Cut(amountText(a), " ")
	if strings.Contains(number, ".") {
		number = strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
	}
	return strings.TrimSpace(number + " " + unit)
}
