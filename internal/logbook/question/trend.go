package question

import (
	"math"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/internal/stats"
	"github.com/mcp-strava/mcp-strava/units"
)

// LeastPoints is how many points a series needs for its trend to be tested.
const LeastPoints = 8

// significance is the p-value below which a trend stands out from wander.
const significance = 0.05

// A Trend is a straight line through one series of the first column.
type Trend struct {
	Label *Label         // of the other grouping, if there is one
	Sport activity.Sport // if the rows are divided by sport
	Style units.Style
	// Points are what was tested. A total is 0 in a period without an activity,
	// and has no point in a period that the dates cut short.
	Points []Point
	// Tested is false if they are too few. What follows is then zero.
	Tested bool
	// Slope is the change of [query.Amount.V] in a day, and its 95% interval is Slope ± Margin.
	Slope, Margin float64
	// P is two-sided, and multiplied by the number of series that were tested.
	P float64
	// Middle is the mean of the points, which the line goes through.
	Middle Point
	// Unit is a value of the series, for its unit.
	Unit query.Amount
}

// A Point is a value of a series, at the middle of its period.
type Point struct {
	Time time.Time
	V    float64 // as [query.Amount.V]
}

// Significant reports whether the trend stands out from wander.
func (t Trend) Significant() bool { return t.Tested && t.P < significance }

// At returns the line's value at a time.
func (t Trend) At(when time.Time) float64 {
	return t.Middle.V + t.Slope*daysBetween(t.Middle.Time, when)
}

func daysBetween(from, to time.Time) float64 { return float64(to.Unix()-from.Unix()) / (24 * 3600) }

// Timeline returns the place of the grouping that makes the rows a series over time, or -1.
func (p *Plan) Timeline() int {
	timed := func(g Grouping) bool { return g.Kind == Calendar || g.Kind == OfActivity }
	i := slices.IndexFunc(p.Groupings, timed)
	if i == 0 && len(p.Groupings) == 2 && timed(p.Groupings[1]) {
		return -1
	}
	return i
}

// Partial reports whether the dates of the question, or the end of the data, cut a period short.
func (a *Answer) Partial(period Label) bool {
	begunBefore := !a.Period.After.IsZero() && calendar.Day(a.Period.After).After(period.First)
	return begunBefore || a.Period.LastDay(a.Listing.KnownUntil).Before(period.Last)
}

// findTrends tests each series. The rows are in the order of their labels, and
// lacking are the chosen activities that gave nothing.
func (a *Answer) findTrends(lacking []*member) {
	at := a.Timeline()
	if at < 0 || len(a.Rows) == 0 {
		return
	}
	type series struct {
		other Label
		sport activity.Sport
	}
	var order []series
	rows := map[series][]Row{}
	// One activity to a row still makes a series for each sport, if its figure differs by sport.
	bySport := a.BySport || a.ByActivity() && slices.ContainsFunc(a.Measures(), sportBound)
	for _, r := range a.Rows {
		var s series
		if len(r.Labels) == 2 {
			s.other = r.Labels[1-at]
		}
		if bySport {
			s.sport = r.Sport
		}
		if rows[s] == nil {
			order = append(order, s)
		}
		rows[s] = append(rows[s], r)
	}
	periods := a.periods(at) // this counts the empty ones, which sorted rows report too
	if a.Sort >= 0 {
		return
	}
	for _, s := range order {
		t := Trend{Sport: s.sport, Style: rows[s][0].Style, Unit: rows[s][0].Values[0]}
		if len(a.Groupings) == 2 {
			t.Label = &s.other
		}
		t.Points = a.points(at, rows[s], periods, a.unknownPeriods(at, lacking, s.sport))
		t.test()
		a.Trends = append(a.Trends, t)
	}
	a.correctForMany()
}

// mostPeriods bounds a series whose dates are faulty: a century of days.
const mostPeriods = 36_525

// periods returns every period from the first row's to the last row's, and counts those without a row.
func (a *Answer) periods(at int) (periods []Label) {
	g := a.Groupings[at]
	if g.Kind != Calendar {
		return nil
	}
	first, last := a.Rows[0].Labels[at].First, a.Rows[0].Labels[at].First
	for _, r := range a.Rows {
		day := r.Labels[at].First
		if day.Before(first) {
			first = day
		}
		if day.After(last) {
			last = day
		}
	}
	for period := range g.periods(first, last) {
		if len(periods) == mostPeriods {
			break
		}
		periods = append(periods, period)
	}
	return periods
}

// unknownPeriods returns the first days of the periods that hold an activity which gave nothing.
func (a *Answer) unknownPeriods(at int, lacking []*member, sport activity.Sport) map[time.Time]bool {
	unknown := map[time.Time]bool{}
	for _, m := range lacking {
		if g := a.Groupings[at]; g.Kind == Calendar && (sport == "" || sport == m.family) {
			first, _ := g.Period(calendar.Day(m.local))
			unknown[first] = true
		}
	}
	return unknown
}

func middleOf(period Label) time.Time {
	return period.First.Add((period.Last.Sub(period.First) + 24*time.Hour) / 2)
}

// points returns one series in order of time.
func (a *Answer) points(at int, rows []Row, periods []Label, unknown map[time.Time]bool) (points []Point) {
	if periods == nil || !a.AddsUp(0) {
		for _, r := range rows {
			label, v := r.Labels[at], r.Values[0].V
			if !math.IsNaN(v) && !label.First.IsZero() {
				points = append(points, Point{middleOf(label), v})
			}
		}
		return points
	}
	values := map[time.Time]float64{}
	for _, r := range rows {
		values[r.Labels[at].First] = r.Values[0].V
	}
	for i, period := range periods {
		v, has := values[period.First]
		// Without a first date, the first period begins with whatever was recorded first.
		cutShort := a.Partial(period) || i == 0 && a.Period.After.IsZero() && period.Last.After(period.First)
		if !cutShort && !math.IsNaN(v) && (has || !unknown[period.First]) {
			points = append(points, Point{middleOf(period), v})
		}
	}
	return points
}

// test fits the line by the test that the trend of a stream gets.
func (t *Trend) test() {
	n := len(t.Points)
	if n < LeastPoints || t.Points[0].Time.Equal(t.Points[n-1].Time) {
		return
	}
	blocks := min(n, stats.MostTrendPoints)
	x, y, sizes := make([]float64, blocks), make([]float64, blocks), make([]float64, blocks)
	var meanDay float64
	for i, p := range t.Points {
		block := i * blocks / n
		day := daysBetween(t.Points[0].Time, p.Time)
		x[block] += day
		y[block] += p.V
		sizes[block]++
		meanDay += day / float64(n)
		t.Middle.V += p.V / float64(n)
	}
	for i, size := range sizes {
		x[i], y[i] = x[i]/size, y[i]/size
	}
	t.Middle.Time = time.Unix(t.Points[0].Time.Unix()+int64(meanDay*24*3600), 0).UTC()
	t.Slope, t.Margin, t.P = stats.Trend(x, y)
	t.Tested = !math.IsNaN(t.Slope + t.Margin + t.P)
}

// correctForMany applies Bonferroni's correction: among many series, one stands out by chance.
func (a *Answer) correctForMany() {
	tested := 0.0
	for _, t := range a.Trends {
		if t.Tested {
			tested++
		}
	}
	for i := range a.Trends {
		a.Trends[i].P = min(1, a.Trends[i].P*tested)
	}
}
