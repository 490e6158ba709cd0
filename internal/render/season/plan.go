package season

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/units"
)

// plan returns where the planned loads lead, with a table of at most so many rows.
func (v Training) plan(rows int) string {
	if len(v.Ahead) == 0 {
		return v.unplanned()
	}
	first, end := v.Ahead[0], v.Ahead[len(v.Ahead)-1]
	var load float64
	for _, day := range v.Ahead {
		load += day.Load
	}
	title := fmt.Sprintf("🔮 With the plan, %s to %s (load %s; a day without one is rest)",
		format.Date(first.Date), format.Date(end.Date), units.Fixed(load, 0))
	result := fmt.Sprintf("On the morning of %s: fitness %s · fatigue %s · form %s, %s",
		format.Date(end.Date.AddDate(0, 0, 1)), units.Fixed(end.Fitness, 0), units.Fixed(end.Fatigue, 0),
		units.Signed(end.Form(), 0), feel(end))
	return format.Lines(title, v.planStart(), result, v.planTable(rows))
}

// planStart warns of days between the data and the plan, or of a plan that does not start tomorrow.
func (v Training) planStart() string {
	start, tomorrow := v.Ahead[0].Date, calendar.Day(v.Period.Now).AddDate(0, 0, 1)
	switch {
	case !start.Equal(tomorrow):
		return format.Warnings("The plan starts after the last day above, not tomorrow")
	case v.last().Date.AddDate(0, 0, 1).Before(start):
		return format.Warnings("The unknown days after " + format.Date(v.last().Date) + " are taken as rest")
	}
	return ""
}

// dailyPlan is the most days of a plan that get a row each.
const dailyPlan = 21

// planTable returns the last rows of the plan's days or, of a long plan, its weeks.
func (v Training) planTable(rows int) string {
	name, days := "day", 1
	if len(v.Ahead) > dailyPlan {
		name, days = "week to", 7
	}
	var table [][]string
	for end := len(v.Ahead); end > 0 && len(table) < rows; end -= days {
		var load float64
		for _, day := range v.Ahead[max(0, end-days):end] {
			load += day.Load
		}
		day := v.Ahead[end-1]
		table = append(table, []string{
			day.Date.Format("Mon 2 Jan"), units.Fixed(load, 0),
			units.Fixed(day.Fitness, 0), units.Fixed(day.Fatigue, 0), units.Signed(day.Form(), 0),
		})
	}
	slices.Reverse(table)
	return format.Table([]string{name, "planned load", "fitness", "fatigue", "form"}, table)
}

// unplanned says that the period reaches into the future, if it does, and how to look there.
func (v Training) unplanned() string {
	tomorrow := calendar.Day(v.Period.Now).AddDate(0, 0, 1)
	end := calendar.Day(cmp.Or(v.Period.Before, v.Period.After))
	if !end.After(tomorrow) {
		return ""
	}
	if end.After(tomorrow.AddDate(0, 0, logbook.LongestPlan)) {
		end = time.Time{}
	}
	before := render.TextIf(!end.IsZero(), end.Format(time.DateOnly))
	example := format.Call("get_training", "before", before, "plan", []string{"60", "rest", "50x3"})
	return format.Warnings("Days after today are not counted") +
		" To project to a day, give the loads from tomorrow on, such as: " + example
}
