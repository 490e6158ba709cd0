package plots

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/logbook/question"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/internal/render"
)

// A place is one group along the horizontal axis, with its rows.
type place struct {
	chart.Column
	label question.Label
	rows  []question.Row
}

// places returns the groups along the horizontal axis from left to right, those beyond limit left out.
func (t *trend) places() (places []*place) {
	found := map[question.Label]*place{}
	for _, r := range t.Rows {
		label := r.Labels[t.along]
		undated := t.Timeline() >= 0 && label.First.Year() <= 1
		if found[label] == nil && !undated && (t.Args.Limit == 0 || len(places) < t.Args.Limit) {
			found[label] = &place{label: label}
			places = append(places, found[label])
		}
		if p := found[label]; p != nil {
			p.rows = append(p.rows, r)
		}
	}
	slices.SortStableFunc(places, func(a, b *place) int { return cmp.Compare(a.label.Order, b.label.Order) })
	return places
}

// dateOf returns a moment's place on an axis of dates, where a whole number is a day's noon.
func dateOf(moment time.Time) float64 {
	day := calendar.Day(moment)
	return chart.Day(day) - 0.5 + calendar.WallClock(moment).Sub(day).Hours()/24
}

// spread gives each place its range of the horizontal axis, and returns that axis.
func (t *trend) spread(places []*place) (x chart.Axis) {
	const moment = 1e-4 // of a day: keeps activities that start together apart
	g := t.Groupings[t.along]
	x.Dates = t.Timeline() >= 0
	if !x.Dates {
		x.Label = withUnit(t.GroupingName(g), t.GroupingUnit(g, t.Rows[0].Style))
	}
	for i, p := range places {
		name := t.name(t.along, p.label, p.rows[0].Style)
		p.Label = name + render.TextIf(t.isPartial(p.rows[0]), " (partial)")
		p.Asks = t.asksAbout(p.rows...)
		switch {
		case g.Kind == question.OfActivity:
			p.At = dateOf(t.Period.Local(p.label.Activity.Start))
			p.From, p.To = p.At-0.5, p.At+0.5
			if i > 0 {
				p.At = max(p.At, places[i-1].At+moment)
				p.To = p.At + 0.5
				p.From = (places[i-1].At + p.At) / 2
				places[i-1].To = p.From
			}
			continue
		case x.Dates:
			p.From, p.To = dateOf(p.label.First), dateOf(p.label.Last)+1
		case g.Readings.Kind == query.InZones:
			p.From, p.To = float64(i), float64(i+1)
			x.Ticks = append(x.Ticks, chart.Tick{Value: p.From + 0.5, Label: name})
		default:
			if i > 0 {
				p.From = places[i-1].To
				if p.label.Band.Low > places[i-1].label.Band.High {
					p.From += 0.5 // for the empty bins between them
				}
			}
			p.To = p.From + 1
			low, _, _ := strings.Cut(strings.ReplaceAll(name, "–", " "), " ")
			x.Ticks = append(x.Ticks, chart.Tick{Value: p.From, Label: low})
		}
		p.At = (p.From + p.To) / 2
		// A date at the edge between two months would seem to name either.
		switch g.Name {
		case "month":
			x.Ticks = append(x.Ticks, chart.Tick{Value: p.At, Label: p.label.First.Format("Jan 2006")})
		case "quarter", "year":
			x.Ticks = append(x.Ticks, chart.Tick{Value: p.At, Label: name})
		}
	}
	return x
}
