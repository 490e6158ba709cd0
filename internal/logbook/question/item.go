package question

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/units"
)

// An ItemKind is where the figure of an [Item] comes from.
type ItemKind uint8

// The kinds of item.
const (
	Measured   ItemKind = iota // each activity's, combined by the figure's own rule
	Across                     // a statistic of the activities' figures, each counting once
	Activities                 // how many there are
	Days                       // on how many days they took place
	Running                    // another item, added up over the rows so far
	PartOfAll                  // another item, as a percentage of its sum over all rows
)

// An Item is one figure of a row.
type Item struct {
	Kind ItemKind
	// Measure says how its value is shown. Its Def is nil for a statistic of arithmetic, or an sd.
	query.Measure

	// Statistic, Percent and Inner describe an item that goes Across.
	Statistic Statistic
	Percent   float64
	Inner     *query.Formula // of [Plan.Measures]

	Of int // the place of that other item

	measured int // its place in [Plan.Measures], if it is Measured
}

// A Statistic is taken across activities. Its text is how it is written.
type Statistic string

// The statistics.
const (
	Mean       Statistic = "avg"
	Sum        Statistic = "sum"
	Highest    Statistic = "max"
	Lowest     Statistic = "min"
	Percentile Statistic = "p"
	Deviation  Statistic = "sd"
)

var (
	activitiesFigure = &figure.Def{Name: "activities", Combine: figure.Summed}
	daysFigure       = &figure.Def{Name: "days", Combine: figure.Summed}

	// Here "count" means activities, though in query_streams it means samples.
	activityWords = []string{"activities", "count", "n", "runs", "rides", "swims", "workouts", "sessions"}
)

// otherItems returns the names of the items that query_streams does not have.
func otherItems() []string {
	names := []string{activitiesFigure.Name, daysFigure.Name, "cumulative"}
	for _, d := range told {
		names = append(names, d.Name)
	}
	return names
}

// column adds one item of select, which may be arithmetic, and returns its place.
func (p *Plan) column(term expr.Term) int {
	f := query.Compile(term, p.item)
	style := p.reader.Subject().Style
	blank := func(i int) query.Amount { return p.amount(i, style, math.NaN()) }
	f.Check(term.Start(), style, blank, func(i int) *figure.Def { return p.Items[i].Def })
	if !slices.ContainsFunc(p.Columns, f.Equal) {
		if len(p.Columns) == query.MaxMeasures {
			term.Start().Fail("there are too many items: the limit is %d", query.MaxMeasures)
		}
		p.Columns = append(p.Columns, f)
	}
	return slices.IndexFunc(p.Columns, f.Equal)
}

// item returns the place of an item among the plan's, adding it if need be.
func (p *Plan) item(call expr.Call) int {
	var item Item
	switch {
	case call.Text == daysFigure.Name, slices.Contains(activityWords, call.Text):
		item = counted(call)
	case isRelative(call):
		item = p.relative(call)
	case p.goesAcross(&call):
		item = p.across(call)
	default:
		item.measured = p.selected.index(p.measure(call))
		item.Measure = p.selected.Items[item.measured].Measure
	}
	same := func(other Item) bool {
		sameInner := other.Kind != Across || item.Kind != Across || other.Inner.Equal(item.Inner)
		other.Inner = item.Inner
		return other == item && sameInner
	}
	if !slices.ContainsFunc(p.Items, same) {
		p.Items = append(p.Items, item)
	}
	return slices.IndexFunc(p.Items, same)
}

// counted reads "days", "count(*)", "count(distinct date)" and their like.
func counted(call expr.Call) Item {
	what := call.Text
	for _, arg := range call.Arguments {
		what = arg.Name.Text
		if inner, ok := arg.Term.(expr.Call); ok && inner.Text == "distinct" && len(inner.Arguments) == 1 {
			what = inner.Arguments[0].Name.Text
		}
		if arg.Amount != nil { // count(1)
			what = call.Text
		}
	}
	switch {
	case slices.Contains([]string{"days", "day", "date", "dates"}, what):
		return Item{Kind: Days, Measure: query.Measure{Def: daysFigure}}
	case what != "id" && what != "activity" && !slices.Contains(activityWords, what):
		call.Instead(len(call.To(call.End)), activitiesFigure.Name,
			"only activities and days are counted: choose them with where, or get a row for each kind with group_by")
	}
	return Item{Kind: Activities, Measure: query.Measure{Def: activitiesFigure}}
}

// fitnessWords are figures of a day, which get_training gives.
var fitnessWords = []string{"ctl", "atl", "tsb", "fitness", "fatigue", "form"}

// measure reads a figure of one activity.
func (p *Plan) measure(call expr.Call) query.Item {
	if slices.Contains(fitnessWords, call.Text) {
		call.Instead(len(call.Text), figure.Load.Name,
			"%s is of a day, and get_training gives it; an activity has a load", call.Text)
	}
	if d := toldNamed(call.Text); d != nil && call.Plain() {
		return query.Item{Measure: query.Measure{Def: d}, Call: call}
	}
	return p.reader.Item(call)
}

// each compiles a term that is worked out for each activity by itself.
func (p *Plan) each(term expr.Term, into *asking) *query.Formula {
	f := query.Compile(term, func(call expr.Call) int {
		if slices.Contains(activityWords, call.Text) || call.Text == daysFigure.Name || p.goesAcross(&call) {
			call.Fail("%.24s is of many activities, and this takes a figure of one; to find the highest rows, use sort",
				call.Text)
		}
		item := p.measure(call)
		if item.Def == figure.Share || item.Def == figure.Trend {
			call.Fail("%s cannot stand here: use time_in(condition) / duration, or change(stream)", item.Name)
		}
		return into.index(item)
	})
	style := p.reader.Subject().Style
	f.Check(term.Start(), style, into.blank(style), func(i int) *figure.Def { return into.Items[i].Def })
	return f
}

// blank returns the units of the items, without values.
func (a *asking) blank(style units.Style) func(int) query.Amount {
	return func(i int) query.Amount { return a.Items[i].Amount(style, math.NaN()) }
}

// amounts returns the items of a whole activity, which must have been measured.
func (a *asking) amounts(m *member) func(int) query.Amount {
	return func(i int) query.Amount { return a.Items[i].Amount(m.style, m.whole.tallies()[i].V) }
}

// goesAcross reports whether a call stands around a figure rather than a stream.
// It rewrites "max_distance" as max(distance).
func (p *Plan) goesAcross(call *expr.Call) bool {
	isFigure := func(name string) bool { return query.IsFigure(name) || toldNamed(name) != nil }
	head, tail, joined := call.Cut()
	if joined && call.Plain() && !isFigure(call.Text) && statisticOf(head.Text) != "" && isFigure(tail.Text) {
		call.Word, call.Arguments = head, []expr.Argument{{Place: tail.Place, Name: tail}}
	}
	if len(call.Arguments) == 0 || statisticOf(call.Text) == "" {
		return false
	}
	first := call.Arguments[0]
	pooled := statisticOf(call.Text) == Mean && figure.Named(first.Name.Text) == figure.GAP // as avg(pace) is
	return first.Term != nil || isFigure(first.Name.Text) && !pooled
}

// statisticOf returns the statistic that a name stands for, or "".
func statisticOf(name string) Statistic {
	switch d := figure.Named(name); {
	case name == "sum" || name == "total":
		return Sum
	case d == figure.Avg:
		return Mean
	case d == figure.Max, d == figure.Best, name == "longest":
		return Highest
	case d == figure.Min, name == "shortest":
		return Lowest
	case d == figure.SD:
		return Deviation
	case query.IsPercentile(name):
		return Percentile
	}
	return ""
}

// across reads a statistic of the activities' figures, such as max(avg(heartrate)).
func (p *Plan) across(call expr.Call) Item {
	item := Item{Kind: Across, Statistic: statisticOf(call.Text)}
	item.Inner = p.each(call.Arguments[0].AsTerm(), p.selected)
	if item.Statistic == Percentile {
		item.Percent = query.Percent(call)
	} else if len(call.Arguments) > 1 {
		call.Arguments[1].Fail("%.24s takes one figure", call.Text)
	}
	i, single := item.Inner.Item()
	if !single || item.Statistic == Deviation {
		return item
	}
	item.Measure = p.selected.Items[i].Measure
	switch {
	case item.Statistic == Sum && item.Combine == figure.Summed:
		return Item{Measure: item.Measure, measured: i}
	case item.Statistic == Sum:
		call.Fail("%s does not add up: select it alone, and it is combined by its own rule", item.Name)
	case item.paced() && figure.Named(call.Text) == figure.Best:
		item.Statistic = Lowest
	}
	return item
}

// paced reports whether the item's value is a speed that is shown as a pace.
func (item Item) paced() bool {
	return item.Def != nil && !item.Difference && !item.Unitless && item.Args.Quantity(item.Def) == units.Pace
}

// amount returns a value of the i-th item, for arithmetic.
func (p *Plan) amount(i int, style units.Style, v float64) query.Amount {
	item := p.Items[i]
	if item.Def != nil {
		return item.Amount(style, v)
	}
	return query.Amount{V: v, Unit: evaluate(item.Inner, style, p.selected.blank(style)).Unit}
}

// Blank returns the unit of a column, without a value.
func (p *Plan) Blank(column int, style units.Style) query.Amount {
	return evaluate(p.Columns[column], style, func(i int) query.Amount { return p.amount(i, style, math.NaN()) })
}

// sportBound reports whether a measure means something else in each family of sport.
func sportBound(m query.Measure) bool {
	return m.Def == figure.EF || !m.Unitless && boundQuantity(m.Args.Quantity(m.Def))
}

func boundQuantity(q units.Quantity) bool {
	return slices.Contains([]units.Quantity{
		units.Distance, units.Speed, units.Pace, units.Power, units.PowerToWeight, units.Energy, units.Cadence,
	}, q)
}
