package season

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/fit"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/units"
)

// How many rows a ranking and the history of its record have at most.
const rankingRows, progressRows = 10, 25

// Ranking shows the ten best efforts of one event in each sport that has it, and how its record fell.
func (r Records) Ranking(event logbook.Event, maxTokens int) string {
	title := "Fastest " + EventName(event)
	if event.Metres == 0 {
		title = "Best power for " + EventName(event)
	}
	head := r.head(title, maxTokens)
	all := slices.DeleteFunc(logbook.RecordsOf(r.Reading.Entries), func(sport logbook.Records) bool {
		return sport.Rankings[event] == nil
	})
	if len(all) == 0 {
		others := r.Args.Call("get_records", r.Period.Args())
		return format.Lines(head, noEffort(event), "The records that there are: "+others)
	}
	sports, detail, steps, rows := min(len(all), mostSports), recordsFull, progressRows, rankingRows
	return fit.Text(maxTokens, func() string {
		parts := []string{head}
		for _, sport := range all[:sports] {
			v := r.view(sport)
			parts = append(parts, v.ranking(event, rows, detail), v.progress(event, steps))
		}
		if sports < len(all) {
			args := r.Period.Args()
			call := format.Call("get_records", "effort", EventName(event),
				"sport", all[sports].Sport.Label(), "after", args.After, "before", args.Before)
			parts = append(parts, "Not shown: "+format.Plural(len(all)-sports, "sport", "sports")+". Next: "+call)
		}
		return format.Sections(parts...)
	}, fit.Lower(&sports, 1), fit.Lower(&detail, recordsBrief),
		fit.Lower(&steps, 3), fit.Lower(&rows, 3), fit.Lower(&steps, 0))
}

func noEffort(event logbook.Event) string {
	if event.Metres == 0 {
		return "No activity of this period has power from a meter for that long."
	}
	return "No outdoor activity of this period covers that distance, in a sport where it is a usual one."
}

func (v recordsView) ranking(event logbook.Event, rows int, detail recordsDetail) string {
	all := v.Rankings[event]
	var table [][]string
	for i, r := range all[:min(rows, len(all))] {
		table = append(table, append([]string{strconv.Itoa(i + 1)}, v.cells(r, detail)...))
	}
	title := fmt.Sprintf("The best %d of %s, one from each activity", len(table), units.Count(len(all)))
	return format.Lines(v.heading(), render.TextIf(len(all) > 1, title),
		format.Table(append([]string{"rank"}, effortColumns...), table), doubt(all[0], all.Lead(), v.style))
}

// progress shows the last steps by which a record fell, the oldest first.
func (v recordsView) progress(event logbook.Event, steps int) string {
	fell := v.Rankings[event].Progress()
	if len(v.Rankings[event]) < 2 || len(fell) == 0 {
		return ""
	}
	if len(fell) == 1 {
		return "The record has stood since the first effort."
	}
	var table [][]string
	for i, r := range slices.Backward(fell[:min(steps, len(fell))]) {
		var by string
		if i+1 < len(fell) {
			by = v.gain(fell[i+1], r)
		}
		date := r.Activity.Start.Format("2 Jan 2006")
		table = append(table, []string{date, result(r, v.style), by, r.Activity.ID, mark(r)})
	}
	title := "📉 How the record fell"
	if left := len(fell) - len(table); left > 0 {
		first := fell[len(fell)-1]
		title += fmt.Sprintf(", from %s on %s (%s not shown)", result(first, v.style),
			first.Activity.Start.Format("2 Jan 2006"), format.Plural(left, "step", "steps"))
	}
	return format.Lines(title, format.Table([]string{"date", "record", "better by", "id", "note"}, table))
}

// gain returns by how much one effort beat another, as the difference of what is shown of them.
func (v recordsView) gain(old, better logbook.Record) string {
	if better.Distance == 0 {
		return v.style.Format(units.Power, math.Round(better.Watts)-math.Round(old.Watts))
	}
	return units.Duration(math.Round(old.Seconds) - math.Round(better.Seconds))
}

// EventError adds the way out to an error of [logbook.ParseEvent].
func EventError(err error, event logbook.Event, p logbook.Period) error {
	if !errors.Is(err, logbook.ErrOtherEvent) {
		return toolkit.WithCalls(err, format.Call("get_records", "effort", "5km"))
	}
	var kept []string
	item := fmt.Sprintf("best(watts,%gs)", event.Seconds)
	for _, seconds := range logbook.Durations {
		kept = append(kept, render.EffortDuration(seconds))
	}
	if event.Metres > 0 {
		kept, item = nil, fmt.Sprintf("best(pace,%gm)", event.Metres)
		for _, metres := range logbook.Distances {
			kept = append(kept, render.EffortDistance(metres))
		}
	}
	args := p.Args()
	query := format.Call("query_activities", "select", []string{item}, "group_by", "activity", "sort", item,
		"limit", rankingRows, "after", cmp.Or(args.After, "all"), "before", args.Before, "sport", args.Sport)
	err = fmt.Errorf("records are kept for %s; any other length is a query", format.Commas(kept...))
	return toolkit.WithCalls(err, query)
}
