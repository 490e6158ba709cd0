package question

import (
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/figure"
)

// Overall is what is true of all the rows together.
type Overall struct {
	// Total combines every activity, if one grouping divides them; otherwise it is nil.
	Total *Row
	// PerPeriod is Total over Periods, for a grouping by the calendar. Only the columns that [Plan.AddsUp] count.
	PerPeriod *Row
	// Periods is how many the question's dates cover, empty ones included and cut ones in part.
	Periods float64
	// Break is the longest run of days between two streaks; its First is zero if there is none.
	Break Label
}

// overall sums up the rows, which are in the order of their labels.
func (t *table) overall() (o Overall) {
	if len(t.Groupings) != 1 || len(t.Rows) < 2 || t.BySport {
		return o
	}
	g := t.Groupings[0]
	if g.Kind == Streak {
		return Overall{Break: longestBreak(t.Rows)}
	}
	ofOneSport := !slices.ContainsFunc(t.Rows, func(r Row) bool { return r.Sport != t.Rows[0].Sport })
	if g.Kind == OfReadings || !ofOneSport && slices.ContainsFunc(t.Measures(), sportBound) {
		return o
	}
	all := &group{key: t.groups[0].key}
	for _, each := range t.groups {
		all.contributions = append(all.contributions, each.contributions...)
	}
	o.Total = new(t.row(all))
	if g.Kind == Calendar {
		o.Periods = t.periodsCovered(g)
		o.PerPeriod = new(o.Total.over(o.Periods))
	}
	return o
}

// over returns the row with its figures divided by n.
func (r Row) over(n float64) Row {
	r.Cells, r.Values = slices.Clone(r.Cells), slices.Clone(r.Values)
	for i := range r.Cells {
		r.Cells[i] = plain(r.Cells[i].V / n)
	}
	for i := range r.Values {
		r.Values[i].V /= n
	}
	return r
}

// days returns the first day asked for, or else that of the first row, and the last that is known.
func (t *table) days(at int) (first, last time.Time) {
	first = calendar.Day(t.Period.After)
	if t.Period.After.IsZero() {
		first = slices.MinFunc(t.labels[at], func(x, y Label) int { return x.First.Compare(y.First) }).First
	}
	return first, t.Period.LastDay(t.Listing.KnownUntil)
}

// periodsCovered counts the periods of the only grouping that those days cover.
func (t *table) periodsCovered(g Grouping) (n float64) {
	first, last := t.days(0)
	for period := range g.periods(first, last) {
		days := daysBetween(period.First, period.Last) + 1
		before := max(0, daysBetween(period.First, first))
		after := max(0, daysBetween(last, period.Last))
		n += (days - before - after) / days
	}
	return n
}

// emptyPeriods returns those of them that have no row.
func (t *table) emptyPeriods() (empty []Label) {
	at := t.Timeline()
	if at < 0 || len(t.Rows) == 0 || t.Groupings[at].Kind != Calendar {
		return nil
	}
	filled := map[time.Time]bool{}
	for _, r := range t.Rows {
		filled[r.Labels[at].First] = true
	}
	first, last := t.days(at)
	for period := range t.Groupings[at].periods(first, last) {
		if !filled[period.First] {
			empty = append(empty, period)
		}
	}
	return empty
}

func longestBreak(streaks []Row) (longest Label) {
	var length time.Duration
	for i := 1; i < len(streaks); i++ {
		ended, resumed := streaks[i-1].Labels[0].Last, streaks[i].Labels[0].First
		if resumed.Sub(ended) > length {
			length = resumed.Sub(ended)
			longest = Label{First: ended.AddDate(0, 0, 1), Last: resumed.AddDate(0, 0, -1)}
		}
	}
	return longest
}

// AddsUp reports whether a column is a total, which grows with the length of a period.
func (p *Plan) AddsUp(column int) bool {
	i, single := p.Columns[column].Item()
	return single && p.Items[i].addsUp()
}

func (item Item) addsUp() bool {
	switch item.Kind {
	case Running, PartOfAll:
		return false
	case Across:
		return item.Statistic == Sum
	}
	return item.Combine == figure.Summed
}
