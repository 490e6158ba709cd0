package passes

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/fit"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/render/answer"
	"github.com/mcp-strava/mcp-strava/units"
)

// Text returns how the given pass ranks, and as many of the passes as fit.
func (q Question) Text(
	found logbook.Search[[]answer.Cell], p logbook.Period, list activity.Listing, maxTokens int,
) string {
	all := found.Passes[0]
	var unread string
	if found.Unread > 0 {
		count := units.Count(found.Unread)
		unread = format.Warnings("Not searched yet: " + count + ", which may hold more. " + found.Why)
	}
	head := format.Lines(q.Heading(maxTokens/2), q.coverage(found, p),
		format.Shorten(unread, maxTokens/6), render.Notes(p, list, maxTokens/8), q.barred(found.Barred))
	if len(all) == 1 {
		return format.Lines(head, "No other pass follows all of it in this direction.", q.advice())
	}
	passes, order := q.sorted(all)
	rows := min(cmp.Or(q.args.Limit, usualRows), len(passes))
	return fit.Text(maxTokens, func() string {
		var more string
		if rows < len(passes) {
			more = fmt.Sprintf("The first %d of %s, and this one; limit, sort, after and before bring others.",
				rows, units.Count(len(passes)))
		}
		legend := "Order: " + order + ". Rank is by elapsed time, stops included; * is this one."
		return format.Lines(head, "This one: "+Rank(all), q.table(passes, rows), legend, more)
	}, fit.Lower(&rows, 0))
}

// barred says which activities hold no place in the ranking.
func (q Question) barred(others []*activity.Activity) string {
	own := render.TextIf(q.Activity.Standing.NoRecords,
		"This activity is excluded from records: only here is it ranked.")
	if len(others) == 0 {
		return own
	}
	return format.Lines(own, fmt.Sprintf("Left out, as excluded from records or impossibly fast: %s, such as id %s.",
		format.Plural(len(others), "activity", "activities"), others[0].ID))
}

// notableRise is the least rise that is named, in metres.
const notableRise = 10

func (q Question) coverage(found logbook.Search[[]answer.Cell], p logbook.Period) string {
	activities := map[string]bool{}
	for _, pass := range found.Passes[0] {
		activities[pass.Activity.ID] = true
	}
	var rise string
	if f := render.Get(q.Subject, figure.Rise); f.V >= notableRise {
		rise = ", rising " + f.Text()
	}
	passes := format.Plural(len(found.Passes[0]), "pass", "passes")
	return format.Dots(
		"🔁 "+cmp.Or(render.Get(q.Subject, figure.Distance).Text(), "This road")+rise,
		passes+" in "+format.Plural(len(activities), "activity", "activities"),
		units.Count(found.Searched)+" searched", render.Days(p))
}

// advice says how to find more.
func (q Question) advice() string {
	if q.Span != q.Set.All() {
		return "A shorter range may have more."
	}
	return "Choose a part with from and to, or see which activities are much alike: " +
		format.Call("query_activities", "select", []string{"activities"}, "group_by", "route", "sort", "activities")
}

// Rank says how the own pass compares: "12:40, rank 3 of 9, 0:25 behind the fastest (2 May 2026, id 12)".
func Rank[T any](all []logbook.Pass[T]) string {
	place, fastest := logbook.Place(all)
	own := all[slices.IndexFunc(all, func(p logbook.Pass[T]) bool { return p.Own })]
	text := fmt.Sprintf("%s, rank %d of %s", units.Duration(own.Elapsed), place, units.Count(len(all)))
	if place == 1 {
		return text
	}
	return fmt.Sprintf("%s, %s behind the fastest (%s)", text,
		units.Duration(math.Round(own.Elapsed)-math.Round(fastest.Elapsed)),
		format.Commas(render.ShortDate(fastest.Activity.Start), "id "+fastest.Activity.ID))
}

// table returns the first passes, and the own one wherever it comes.
func (q Question) table(passes []pass, rows int) string {
	times := make([]float64, len(passes))
	for i, p := range passes {
		times[i] = math.Round(p.Elapsed)
	}
	slices.Sort(times)
	header := []string{"rank", "time", "date", "id", "from"}
	for _, column := range q.columns {
		header = append(header, column.Header)
	}
	var table [][]string
	for i, p := range passes {
		if i >= rows && !p.Own {
			continue
		}
		rank := strconv.Itoa(1+sort.SearchFloat64s(times, math.Round(p.Elapsed))) + render.TextIf(p.Own, "*")
		row := []string{
			rank, units.Duration(p.Elapsed), render.ShortDate(p.Activity.Start), p.Activity.ID, units.Clock(p.Start),
		}
		for _, cell := range p.Figures {
			row = append(row, cell.Text)
		}
		table = append(table, row)
	}
	return format.Table(header, table)
}
