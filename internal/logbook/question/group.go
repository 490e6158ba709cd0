package question

import (
	"iter"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/units"
)

// A GroupKind says which parts of a [Label] a grouping fills.
type GroupKind uint8

// The kinds of grouping.
const (
	Calendar   GroupKind = iota // First and Last are the days of a period
	Streak                      // First and Last are those of consecutive days with an activity
	OfActivity                  // Activity; First and Last are its day
	Named                       // Text is the program's own word
	Typed                       // Text is someone's words, or empty for none; Activity may be an example
	OfFigure                    // Band is a bin of a figure of whole activities
	OfReadings                  // Band is a zone or a bin of samples
)

// A Label names the group that an activity is in.
type Label struct {
	// None marks an activity that is in no group, as one without a date is in no month.
	None bool
	// Order sorts the groups. Those of equal Order are in the order of their first activities.
	Order       float64
	First, Last time.Time // calendar dates
	Text        string
	Activity    *activity.Activity
	Band        query.Band
}

// A Labeller returns a label for each of the activities, which are oldest first.
// If some could not be labelled yet, unread says why in a sentence.
type Labeller func(s Scope, activities []*activity.Activity) (labels []Label, unread string, err error)

// A Grouping is one item of group_by.
type Grouping struct {
	Name    string
	Aliases []string
	Kind    GroupKind
	Label   Labeller

	// Period returns the first and the last day of the period that holds a day, if the Kind is Calendar.
	Period func(day time.Time) (first, last time.Time)
	// Coarser names the next larger grouping, if there is one.
	Coarser string

	Figure   *query.Formula // of [Plan.WholeMeasures], if the Kind is OfFigure
	Readings query.Grouping // if the Kind is OfReadings

	width expr.Amount // of a bin of a figure
	band  int         // its place among the groupings of readings
}

// periods yields the periods of a [Calendar] grouping that hold the days from first to last.
func (g Grouping) periods(first, last time.Time) iter.Seq[Label] {
	return func(yield func(Label) bool) {
		for day := first; !day.After(last); {
			start, end := g.Period(day)
			if !yield(Label{First: start, Last: end}) {
				return
			}
			day = end.AddDate(0, 0, 1)
		}
	}
}

// groupings are those that have a name alone. To add one, add a row.
var groupings = []Grouping{
	{Name: "activity", Aliases: []string{"activities", "id", "run", "ride", "workout"}, Kind: OfActivity,
		Label: each(activityLabel)},
	byCalendar("day", "week", func(day time.Time) time.Time { return day }, 0, 1, "date", "days", "daily"),
	byCalendar("week", "month", calendar.Monday, 0, 7, "weeks", "weekly"),
	byCalendar("month", "quarter", monthsStart(1), 1, 0, "months", "monthly"),
	byCalendar("quarter", "year", monthsStart(3), 3, 0, "quarters"),
	byCalendar("year", "", monthsStart(12), 12, 0, "years", "yearly", "season"),
	{Name: "route", Aliases: []string{"routes", "course"}, Kind: Typed, Label: routes},
	{Name: "streak", Aliases: []string{"streaks", "break", "breaks"}, Kind: Streak, Label: streaks},
	{Name: "sport", Aliases: []string{"sports", "type"}, Kind: Named, Label: sports},
	{Name: "weekday", Aliases: []string{"weekdays", "day_of_week"}, Kind: Named, Label: each(weekdayLabel)},
	{Name: "weekend", Kind: Named, Label: each(weekendLabel)},
	{Name: "hour", Kind: Named, Label: each(hourLabel)},
	byText("gear", gearOf, "bike", "shoes"),
	byText("device", func(a *activity.Activity) string { return a.Device }),
	byText("name", func(a *activity.Activity) string { return a.Name }),
	byFlag("indoor", logbook.Indoors),
	byFlag("race", func(a *activity.Activity) bool { return a.Race }),
	byFlag("commute", func(a *activity.Activity) bool { return a.Commute }),
}

// each makes a [Labeller] of a function that needs only one activity and its local start.
func each(label func(Scope, *activity.Activity, time.Time) Label) Labeller {
	return func(s Scope, activities []*activity.Activity) ([]Label, string, error) {
		labels := make([]Label, len(activities))
		for i, a := range activities {
			labels[i] = label(s, a, s.local(a))
		}
		return labels, "", nil
	}
}

// local returns when an activity started on the athlete's clock, or zero if that is not known.
func (s Scope) local(a *activity.Activity) time.Time {
	if a.Start.IsZero() {
		return time.Time{}
	}
	return s.Period.Local(a.Start)
}

func activityLabel(_ Scope, a *activity.Activity, start time.Time) Label {
	if start.IsZero() {
		return Label{Activity: a}
	}
	return Label{Activity: a, First: calendar.Day(start), Last: calendar.Day(start)}
}

// sports labels each activity with its family or, where all are of one, with its variant.
func sports(_ Scope, activities []*activity.Activity) ([]Label, string, error) {
	counts := countSports(activities)
	families := map[activity.Sport]bool{}
	for sport := range counts {
		families[sport.Family()] = true
	}
	names := map[activity.Sport]string{}
	for sport := range counts {
		names[sport] = sport.Label()
		if len(families) > 1 {
			names[sport] = sport.Family().Label()
		}
	}
	labels := make([]Label, len(activities))
	for i, a := range activities {
		labels[i].Text = names[a.Sport]
	}
	return labels, "", nil
}

func weekendLabel(_ Scope, _ *activity.Activity, start time.Time) Label {
	if start.Weekday() == time.Saturday || start.Weekday() == time.Sunday {
		return Label{Order: 1, Text: "yes"}
	}
	return Label{None: start.IsZero(), Text: "no"}
}

func weekdayLabel(_ Scope, _ *activity.Activity, start time.Time) Label {
	return Label{None: start.IsZero(), Order: float64(weekdayOf(start)), Text: start.Format("Mon")}
}

func hourLabel(_ Scope, _ *activity.Activity, start time.Time) Label {
	return Label{None: start.IsZero(), Order: float64(start.Hour()), Text: start.Format("15") + ":00"}
}

// monthsStart returns what finds the first day of a period of so many months.
func monthsStart(n time.Month) func(time.Time) time.Time {
	return func(day time.Time) time.Time {
		return time.Date(day.Year(), (day.Month()-1)/n*n+1, 1, 0, 0, 0, 0, time.UTC)
	}
}

func byCalendar(name, coarser string, start func(time.Time) time.Time, months, days int, aliases ...string) Grouping {
	period := func(day time.Time) (first, last time.Time) {
		first = start(day)
		return first, first.AddDate(0, months, days-1)
	}
	label := func(_ Scope, _ *activity.Activity, start time.Time) Label {
		first, last := period(calendar.Day(start))
		return Label{None: start.IsZero(), Order: float64(first.Unix()), First: first, Last: last}
	}
	return Grouping{Name: name, Aliases: aliases, Kind: Calendar, Label: each(label), Period: period, Coarser: coarser}
}

func byText(name string, text func(*activity.Activity) string, aliases ...string) Grouping {
	label := func(_ Scope, a *activity.Activity, _ time.Time) Label { return Label{Text: strings.TrimSpace(text(a))} }
	return Grouping{Name: name, Aliases: aliases, Kind: Typed, Label: each(label)}
}

func byFlag(name string, flag func(*activity.Activity) bool) Grouping {
	label := func(_ Scope, a *activity.Activity, _ time.Time) Label {
		if flag(a) {
			return Label{Text: "yes"}
		}
		return Label{Order: 1, Text: "no"}
	}
	return Grouping{Name: name, Kind: Named, Label: each(label)}
}

// streaks labels each activity with the run of consecutive local days that it is in.
func streaks(s Scope, activities []*activity.Activity) ([]Label, string, error) {
	var days []time.Time
	for _, a := range activities {
		days = append(days, calendar.Day(s.local(a)))
	}
	sorted := slices.Compact(slices.SortedFunc(slices.Values(days), time.Time.Compare))
	runs := map[time.Time]Label{}
	for first := 0; first < len(sorted); {
		last := first
		for last+1 < len(sorted) && sorted[last+1].Equal(sorted[last].AddDate(0, 0, 1)) {
			last++
		}
		run := Label{None: sorted[first].IsZero(), Order: float64(first), First: sorted[first], Last: sorted[last]}
		for ; first <= last; first++ {
			runs[sorted[first]] = run
		}
	}
	labels := make([]Label, len(days))
	for i, day := range days {
		labels[i] = runs[day]
	}
	return labels, "", nil
}

// routes labels each activity with the one that its course is named after. One without positions is on none.
func routes(s Scope, activities []*activity.Activity) ([]Label, string, error) {
	leaders, gathered, err := s.Book.Routes(activities)
	labels := make([]Label, len(leaders))
	for i, leader := range leaders {
		labels[i].None = leader == nil
		if leader != nil {
			labels[i].Text, labels[i].Activity = leader.Name, leader
		}
	}
	return labels, gathered.Why, err
}

func groupingNamed(name string) (Grouping, bool) {
	for _, g := range groupings {
		if g.Name == name || slices.Contains(g.Aliases, name) {
			return g, true
		}
	}
	return Grouping{}, false
}

func groupingNames() (names []string) {
	for _, g := range groupings {
		names = append(names, g.Name)
	}
	return names
}

// labelWords are the words that select and sort may hold for what names a row.
func labelWords() []string {
	return append(groupingNames(), "date", "id", "zone(heartrate)", "zone(hr)", "zone(watts)")
}

const binExample = "bin(distance, 5km), bin(avg(heartrate), 5) or bin(grade, 2)"

// group adds one item of group_by.
func (p *Plan) group(node *expr.Grouping) {
	named, isNamed := groupingNamed(node.Text)
	isBin := query.IsBin(node.Text)
	switch {
	case node.Length != nil:
		node.Length.Fail("splits are of one activity: use query_streams, or group activities by bin(distance, 5km)")
	case node.Zone:
		p.groupReadings(node)
	case node.Text == "none" || node.Text == "all":
	case isNamed && node.Plain():
		if !slices.ContainsFunc(p.Groupings, func(g Grouping) bool { return g.Name == named.Name }) {
			p.Groupings = append(p.Groupings, named)
		}
	case isNamed:
		node.Fail("%s takes no argument", named.Name)
	case isBin && len(node.Arguments) > 0 && node.Arguments[0].Amount == nil && !p.isStream(node.Arguments[0]):
		p.groupFigure(node.Call)
	case isBin || p.reader.IsStream(node.Word):
		p.groupReadings(node)
	case query.IsFigure(node.Text) || toldNamed(node.Text) != nil:
		node.Like(binExample).Fail("a figure is grouped in bins, as in bin(%s, width)", node.Text)
	default:
		usual := strings.Join(groupingNames(), ", ") + ", bin(…) or zone(…)"
		node.Unknown("grouping", append(groupingNames(), "zone", "bin"), usual)
	}
}

func (p *Plan) isStream(arg expr.Argument) bool {
	if arg.Name.Text == "kj" { // as a stream it is the work so far
		return true
	}
	return arg.Term == nil && !query.IsFigure(arg.Name.Text) && toldNamed(arg.Name.Text) == nil
}

func (p *Plan) groupReadings(node *expr.Grouping) {
	g := Grouping{Kind: OfReadings, Readings: p.reader.Band(node), band: len(p.selected.Bands)}
	p.selected.Bands = append(p.selected.Bands, node)
	p.Groupings = append(p.Groupings, g)
}

func (p *Plan) groupFigure(call expr.Call) {
	if len(call.Arguments) != 2 || call.Arguments[1].Amount == nil {
		call.End.Like(binExample).Fail("bin takes a figure, then the width of a bin")
	}
	g := Grouping{Kind: OfFigure, Figure: p.each(call.Arguments[0].AsTerm(), p.whole), width: *call.Arguments[1].Amount}
	style := p.reader.Subject().Style
	width := query.Width(style, g.width, g.Figure.Eval(style, p.whole.blank(style)))
	if !(width > 0) {
		g.width.Like(binExample).Fail("the width of a bin must be above 0")
	}
	p.Groupings = append(p.Groupings, g)
}

// binOf returns the label of an activity in a grouping by a figure. Its bounds are [query.Amount.V].
func (p *Plan) binOf(g Grouping, m *member) Label {
	const tolerance = 1e-9 // absorbs the rounding of a change of unit
	label := Label{None: true}
	if m.whole.tallies() == nil {
		return label
	}
	_ = expr.Catch(func() { // units can go together in one sport and not in another
		a := g.Figure.Eval(m.style, p.whole.amounts(m))
		width := query.Width(m.style, g.width, a)
		n := math.Floor(a.V/width + tolerance)
		if !math.IsNaN(n) {
			label = Label{Order: n, Band: query.Band{Low: n * width, High: (n + 1) * width}}
		}
	})
	return label
}

// BinAmount returns a bound of a bin of a figure, with its unit.
func (p *Plan) BinAmount(g Grouping, style units.Style, bound float64) query.Amount {
	a := query.Amount{V: bound}
	_ = expr.Catch(func() { a.Unit = g.Figure.Eval(style, p.whole.blank(style)).Unit }) // it has no unit in this sport
	return a
}
