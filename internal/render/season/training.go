// Package season words the replies about many activities: training and records.
package season

import (
	"fmt"
	"strconv"
	"time"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/fit"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Training is the report of a period, with what was asked.
type Training struct {
	logbook.Report
	Period logbook.Period
	Args   toolkit.HistoryArgs
	System units.System
	Ahead  []logbook.Day // the days of a plan, if one was given
}

// The most sports that get a line of totals, and a column in the table.
const totalledSports, tabledSports = 12, 3

// Text gives up the table's oldest rows first, then the lesser sports, and then all but the state.
func (v Training) Text(maxTokens int) string {
	notes := render.Notes(v.Period, v.Covered(), maxTokens/6)
	if len(v.Days) == 0 {
		title := format.Dots("📈 No training is known for this period", render.Period(v.Period))
		return format.Lines(title, notes, v.unplanned(), "Try: "+format.Call("list_activities"))
	}
	head := format.Lines(v.Title(), notes)
	unread := format.Shorten(format.Warnings(v.Unread), maxTokens/8)
	blocks, grain := v.blocks()
	rows, sports, ahead := len(blocks), totalledSports, len(v.Ahead)
	thresholds, volume := 1, 1 // each is shown unless it is lowered to 0
	return fit.Text(maxTokens, func() string {
		if volume == 0 {
			const omitted = "The volume and the basis of the loads do not fit the token limit."
			return format.Lines(head, v.State(), v.plan(0), unread, omitted)
		}
		basis := format.Lines(v.basis(thresholds > 0), unread)
		return format.Sections(head, v.State(), v.plan(ahead), v.totals(sports), v.table(blocks, grain, rows), basis)
	}, fit.Lower(&rows, 4), fit.Lower(&ahead, 0), fit.Lower(&sports, 0), fit.Lower(&thresholds, 0),
		fit.Lower(&rows, 0), fit.Lower(&volume, 0))
}

func (v Training) last() logbook.Day { return v.Days[len(v.Days)-1] }

// Title returns the line that names the days and the sport.
func (v Training) Title() string {
	var sport string
	if v.Period.Sport != "" {
		sport = "only " + format.Quote(v.Period.Sport, 30) + ", fitness included"
	}
	return format.Dots("📈 Training, "+format.Date(v.Days[0].Date)+" to "+format.Date(v.last().Date), sport)
}

// State returns the last day's fitness, fatigue and form, with their doubts.
func (v Training) State() string {
	day := v.last()
	lines := []string{format.Dots(
		"At the end of the last day: fitness (CTL) "+units.Fixed(day.Fitness, 0),
		"fatigue (ATL) "+units.Fixed(day.Fatigue, 0),
		"form (TSB) "+units.Signed(day.Form(), 0)+", "+feel(day),
		"ramp rate "+units.Signed(v.Ramp, 1)+" in 7 days")}
	if day.Date.Equal(calendar.Day(v.Period.Now)) && v.Ahead == nil {
		var days []string
		for _, d := range v.Rested(7) {
			days = append(days, d.Date.Format("Mon ")+units.Signed(d.Form(), 0))
		}
		lines = append(lines, "Form if resting from tomorrow: "+format.Commas(days...))
	}
	for _, doubt := range v.doubts() {
		lines = append(lines, format.Warnings(doubt))
	}
	return format.Lines(lines...)
}

// doubts says why fitness and form may be wrong.
func (v Training) doubts() (doubts []string) {
	const rough = 0.25 // the share of fitness from guessed loads that is worth a warning
	if v.History < logbook.WarmUpDays*9/10 {
		doubts = append(doubts, "Fitness starts from 0 just "+format.Plural(v.History, "day", "days")+
			" back: if there was training before, it and form read low")
	}
	if v.Provisional {
		doubts = append(doubts, "Provisional: loads, fitness and form may change until every recording is read")
	}
	if n := len(v.Doubted); n > 0 {
		doubts = append(doubts, format.Plural(n, "load rests", "loads rest")+
			" on a doubted heart rate, distance or altitude; get_activity says why, as for "+v.Doubted[n-1].ID)
	}
	if v.Guessed >= rough {
		doubts = append(doubts, "Rough: "+render.Percent(100*v.Guessed, 0)+" of fitness rests on duration alone")
	}
	return doubts
}

// distance returns a volume's distance in the unit of its sport, if it has one.
func (v Training) distance(vol logbook.Volume) string {
	if vol.Distance <= 0 {
		return ""
	}
	return units.Style{System: v.System, Gait: vol.Sport.Gait()}.Format(units.Distance, vol.Distance)
}

// totals returns the volume of the whole period, and of its first sports.
func (v Training) totals(sports int) string {
	whole := v.Blocks(logbook.Whole)[0]
	lines := []string{format.Dots("In all: "+format.Plural(whole.Total.Count, "activity", "activities"),
		units.Clock(whole.Total.Seconds)+" moving", "load "+units.Fixed(whole.Total.Load, 0))}
	for _, vol := range whole.Sports[:min(sports, len(whole.Sports))] {
		var climb string
		if vol.Climb > 0 {
			climb = units.Style{System: v.System}.Format(units.Elevation, vol.Climb) + " up"
		}
		count := fmt.Sprintf("%s %s: %s", format.Emoji(vol.Sport), vol.Sport.Label(), units.Count(vol.Count))
		load := "load " + units.Fixed(vol.Load, 0)
		lines = append(lines, format.Dots(count, v.distance(vol), units.Clock(vol.Seconds), climb, load))
	}
	if left := len(whole.Sports) - sports; left > 0 {
		lines = append(lines, "Not shown: "+format.Plural(left, "sport", "sports")+"; name one in sport.")
	}
	return format.Lines(lines...)
}

// blocks cuts the period into days, weeks, months or years, by its length.
func (v Training) blocks() ([]logbook.Block, logbook.Grain) {
	grain := logbook.Yearly
	switch days := len(v.Days); {
	case days <= 14:
		grain = logbook.Daily
	case days <= 54*7:
		grain = logbook.Weekly
	case days <= 5*366:
		grain = logbook.Monthly
	}
	return v.Blocks(grain), grain
}

// table returns the newest rows of the blocks, and the call for the older ones.
func (v Training) table(blocks []logbook.Block, grain logbook.Grain, rows int) string {
	name, layout := "day", "Mon 2 Jan"
	switch grain {
	case logbook.Weekly:
		name, layout = "week from", "2 Jan"
	case logbook.Monthly:
		name, layout = "month", "Jan 2006"
	case logbook.Yearly:
		name, layout = "year", "2006"
	}
	sports := v.Blocks(logbook.Whole)[0].Sports
	sports = sports[:min(tabledSports, len(sports))]
	header := []string{name, "activities", "time"}
	for _, vol := range sports {
		header = append(header, vol.Sport.Label())
	}
	var table [][]string
	for _, b := range blocks[len(blocks)-rows:] {
		row := []string{b.First.Format(layout), strconv.Itoa(b.Total.Count), units.Clock(b.Total.Seconds)}
		if b.Partial {
			row[0] += " (" + format.Plural(b.Days, "day", "days") + ")"
		}
		for _, sport := range sports {
			var cell string
			if vol := b.Of(sport.Sport); vol.Count > 0 {
				cell = v.distance(vol)
				if len(sports) > 1 || cell == "" {
					cell = format.Commas(cell, units.Clock(vol.Seconds))
				}
			}
			row = append(row, cell)
		}
		row = append(row, units.Fixed(b.Total.Load, 0),
			units.Fixed(b.Last.Fitness, 0), units.Fixed(b.Last.Fatigue, 0), units.Signed(b.Last.Form(), 0))
		table = append(table, row)
	}
	text := format.Table(append(header, "load", "fitness", "fatigue", "form"), table)
	if rows == len(blocks) {
		return text
	}
	earlier := logbook.PeriodArgs{
		After:  v.Days[0].Date.Format(time.DateOnly),
		Before: blocks[len(blocks)-rows-1].Last.Date.AddDate(0, 0, 1).Format(time.DateOnly),
		Sport:  v.Period.Sport,
	}
	left := format.Plural(len(blocks)-rows, "earlier row", "earlier rows")
	return format.Lines(text, left+": "+v.Args.Call("get_training", earlier))
}

// feel puts a day's form in a coach's words.
func feel(day logbook.Day) string {
	switch form := day.Form(); {
	case form > 25:
		return "very fresh, losing fitness"
	case form > 5:
		return "fresh"
	case form < -30:
		return "very tired"
	case form < -10:
		return "tired, as when building"
	}
	return "balanced"
}
