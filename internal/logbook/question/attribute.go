package question

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/sportname"
)

// An attribute is something of an activity that is no figure. It is a text, a flag or a place on the calendar.
type attribute struct {
	names []string // the usual one first
	text  func(*activity.Activity) string
	flag  func(*activity.Activity) bool
	// count gives a number from the local start, and words are the names of the numbers from 1.
	count func(time.Time) int
	words []string
}

var (
	weekdays = []string{"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}
	months   = []string{
		"january", "february", "march", "april", "may", "june",
		"july", "august", "september", "october", "november", "december",
	}
)

// weekdayOf counts from 1 for Monday.
func weekdayOf(t time.Time) int { return calendar.SinceMonday(t.Weekday()) + 1 }

var attributes = []attribute{
	{names: []string{"name", "title"}, text: func(a *activity.Activity) string { return a.Name }},
	{names: []string{"description"}, text: func(a *activity.Activity) string { return a.Description }},
	{names: []string{"gear", "bike", "shoes"}, text: gearOf},
	{names: []string{"device"}, text: func(a *activity.Activity) string { return a.Device }},
	{names: []string{"sport", "type"}, text: func(a *activity.Activity) string { return string(a.Sport) }},
	{names: []string{"id"}, text: func(a *activity.Activity) string { return a.ID }},
	{names: []string{"indoor", "trainer"}, flag: logbook.Indoors},
	{names: []string{"outdoor"}, flag: func(a *activity.Activity) bool { return !logbook.Indoors(a) }},
	{names: []string{"manual"}, flag: func(a *activity.Activity) bool { return a.Manual }},
	{names: []string{"race"}, flag: func(a *activity.Activity) bool { return a.Race }},
	{names: []string{"commute"}, flag: func(a *activity.Activity) bool { return a.Commute }},
	{names: []string{"weekday"}, count: weekdayOf, words: weekdays},
	{names: []string{"hour", "start_time", "start_hour"}, count: time.Time.Hour},
	{names: []string{"month"}, count: func(t time.Time) int { return int(t.Month()) }, words: months},
	{names: []string{"year"}, count: time.Time.Year},
	{names: []string{"date", "start_date", "start_date_local", "day"}, count: dateNumber},
}

// dateNumber returns a date as a number that sorts as dates do, such as 20250315.
func dateNumber(t time.Time) int { return 10000*t.Year() + 100*int(t.Month()) + t.Day() }

// gearOf returns the gear's name or, as Strava's listing has none, its id.
func gearOf(a *activity.Activity) string { return cmp.Or(a.Gear, a.GearID) }

func sportNamed(name string) activity.Sport {
	sport, _ := sportname.Parse[activity.Sport](name)
	return sport
}

// A test is an attribute with what it is compared with.
type test struct {
	attribute
	operator expr.Operator
	values   []string
	numbers  []int // the values, of an attribute that counts
}

func (p *Plan) attribute(n expr.Attribute) condition {
	i := slices.IndexFunc(attributes, func(a attribute) bool { return slices.Contains(a.names, n.Text) })
	t := test{attribute: attributes[i], operator: n.Operator}
	switch {
	case t.flag != nil:
		return t.ofFlag(n)
	case n.Operator == "":
		n.Fail("%[1]s needs a test, as in %[1]s = … or %[1]s contains …", n.Text)
	case t.count != nil:
		t.ofCount(n)
	case slices.Contains([]expr.Operator{expr.Equal, expr.Contains, expr.OneOf, expr.Absent}, n.Operator):
		for _, w := range n.Values {
			t.values = append(t.values, w.Text)
		}
	default:
		n.Fail("%s is words: compare it with contains, =, != or in", n.Text)
	}
	return t
}

func (t test) ofFlag(n expr.Attribute) condition {
	t.operator = ""
	if n.Operator == "" {
		return t
	}
	said := n.Operator == expr.Equal
	isTrue := said && slices.Contains([]string{"true", "yes", "1"}, n.Values[0].Text)
	isFalse := said && slices.Contains([]string{"false", "no", "0"}, n.Values[0].Text)
	if !isTrue && !isFalse {
		n.Fail("%[1]s is either true or false: write %[1]s, or not %[1]s", n.Text)
	}
	return negated(t, isFalse)
}

func (t *test) ofCount(n expr.Attribute) {
	if slices.Contains([]expr.Operator{expr.Contains, expr.Absent, expr.Faster, expr.Slower}, n.Operator) {
		n.Fail("compare %s with =, !=, <, >, between or in", n.Text)
	}
	if t.names[0] == "weekday" && n.Operator == expr.Equal && n.Values[0].Text == "weekend" {
		t.operator, t.values, t.numbers = expr.OneOf, weekdays[5:], []int{6, 7}
		return
	}
	for _, w := range n.Values {
		number := t.number(w)
		t.numbers = append(t.numbers, number)
		if t.words != nil {
			t.values = append(t.values, t.words[number-1])
		} else {
			t.values = append(t.values, strings.TrimSuffix(w.Text, ":00"))
		}
	}
}

// number reads a date, a whole number, or at least three letters of its name.
func (t *test) number(w expr.Word) int {
	if t.names[0] == "date" {
		day, err := time.Parse(time.DateOnly, w.Text)
		if err != nil {
			w.Fail("expected a date such as 2025-03-15; the arguments after and before take other forms too")
		}
		return dateNumber(day)
	}
	named := slices.IndexFunc(t.words, func(name string) bool {
		return len(w.Text) >= 3 && strings.HasPrefix(name+"s", w.Text)
	})
	n, err := strconv.Atoi(strings.TrimSuffix(w.Text, ":00"))
	switch {
	case named >= 0:
		return named + 1
	case t.words != nil && (err != nil || n < 1 || n > len(t.words)):
		w.Unknown(t.names[0], t.words, strings.Join(t.words, ", "))
	case err != nil || t.names[0] == "hour" && (n < 0 || n > 24):
		w.Fail("expected a whole number, as in hour < 7 or year = 2025")
	}
	return n
}

func (t test) judge(m *member) verdict {
	switch {
	case t.flag != nil:
		return verdictOf(t.flag(m.Activity))
	case t.count != nil && m.local.IsZero():
		return unknown
	case t.count != nil:
		return t.judgeCount(t.count(m.local))
	}
	own := strings.TrimSpace(expr.Fold(t.attribute.text(m.Activity)))
	if t.operator == expr.Absent {
		return verdictOf(own == "")
	}
	return verdictOf(slices.ContainsFunc(t.values, func(value string) bool {
		switch {
		case t.operator == expr.Contains:
			return holdsInOrder(own, value)
		case t.names[0] == "sport":
			return m.Sport.Matches(value)
		}
		return own == strings.TrimSpace(value)
	}))
}

// holdsInOrder reports whether a text holds a pattern, in which % stands for anything, as in SQL.
func holdsInOrder(text, pattern string) bool {
	for part := range strings.SplitSeq(pattern, "%") {
		_, rest, found := strings.Cut(text, part)
		if !found {
			return false
		}
		text = rest
	}
	return true
}

func (t test) judgeCount(own int) verdict {
	var signs []int
	for _, n := range t.numbers {
		signs = append(signs, cmp.Compare(own, n))
	}
	comesRound := t.names[0] != "year" && t.names[0] != "date"
	if t.operator == expr.Between && t.numbers[0] > t.numbers[1] && comesRound { // from 22 to 5
		return verdictOf(signs[0] >= 0 || signs[1] <= 0)
	}
	return verdictOf(holds(t.operator, signs))
}

func (t test) text(w Words) string {
	values := slices.Clone(t.values)
	for i := range values {
		if t.attribute.text != nil {
			values[i] = w.Quote(values[i])
		}
	}
	return testText(t.names[0], t.operator, values)
}
