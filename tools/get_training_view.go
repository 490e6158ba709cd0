package tools

import (
	"fmt"
	"strconv"
	"time"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/training"
	"github.com/mcp-strava/mcp-strava/units"
)

// A trainingView words a report.
type trainingView struct {
	trainingReport
	args   historyArgs
	system units.System
}

func (v trainingView) last() training.Day { return v.Days[len(v.Days)-1] }

func (v trainingView) title() string {
	var sport string
	if v.period.sport != "" {
		sport = "only " + format.Quote(v.period.sport, 30) + ", fitness included"
	}
	return format.Dots("📈 Training, "+format.Date(v.Days[0].Date)+" to "+format.Date(v.last().Date), sport)
}

func (v trainingView) state() string {
	day := v.last()
	feel := "balanced"
	switch form := day.Form(); {
	case form > 25:
		feel = "very fresh, losing fitness"
	case form > 5:
		feel = "fresh"
	case form < -30:
		feel = "very tired"
	case form < -10:
		feel = "tired, as when building"
	}
	lines := []string{fmt.Sprintf("At the end of the last day: fitness (CTL) %s · fatigue (ATL) %s · form (TSB) %s, %s · ramp rate %s in 7 days",
		units.Fixed(day.Fitness, 0), units.Fixed(day.Fatigue, 0), units.Signed(day.Form(), 0), feel, units.Signed(v.Ramp, 1))}
	if day.Date.Equal(calendar.Day(v.period.now)) {
		var days []string
		for _, d := range v.Rested(7) {
			days = append(days, d.Date.Format("Mon ")+units.Signed(d.Form(), 0))
		}
		lines = append(lines, "Form if resting from tomorrow: "+format.Commas(days...))
	}
	if v.History < training.WarmUpDays*9/10 {
		lines = append(lines, format.Warnings("Fitness starts from 0 just "+format.Plural(v.History, "day", "days")+" back: if there was training before, it and form read low"))
	}
	if v.Guessed >= 0.25 {
		lines = append(lines, format.Warnings("Rough: "+percentText(100*v.Guessed, 0)+" of fitness rests on duration alone"))
	}
	return format.Lines(lines...)
}

// distance returns a volume's distance in the unit of its sport, if it has one.
func (v trainingView) distance(vol training.Volume) string {
	if vol.Distance <= 0 {
		return ""
	}
	return units.Style{System: v.system, Gait: vol.Sport.Gait()}.Format(units.Distance, vol.Distance)
}

// totals returns the volume of the whole period, and of its first sports.
func (v trainingView) totals(sports int) string {
	whole := v.Blocks(training.Whole)[0]
	lines := []string{format.Dots("In all: "+format.Plural(whole.Total.Count, "activity", "activities"),
		units.Clock(whole.Total.Seconds)+" moving", "load "+units.Fixed(whole.Total.Load, 0))}
	for _, vol := range whole.Sports[:min(sports, len(whole.Sports))] {
		var climb string
		if vol.Climb > 0 {
			climb = units.Style{System: v.system}.Format(units.Elevation, vol.Climb) + " up"
		}
		lines = append(lines, format.Dots(fmt.Sprintf("%s %s: %s", format.Emoji(vol.Sport), vol.Sport.Label(), units.Count(vol.Count)),
			v.distance(vol), units.Clock(vol.Seconds), climb, "load "+units.Fixed(vol.Load, 0)))
	}
	if left := len(whole.Sports) - sports; left > 0 {
		lines = append(lines, "Not shown: "+format.Plural(left, "sport", "sports")+"; name one in sport.")
	}
	return format.Lines(lines...)
}

// blocks cuts the period into days, weeks, months or years, by its length.
func (v trainingView) blocks() ([]training.Block, training.Grain) {
	grain := training.Yearly
	switch days := len(v.Days); {
	case days <= 14:
		grain = training.Daily
	case days <= 54*7:
		grain = training.Weekly
	case days <= 5*366:
		grain = training.Monthly
	}
	return v.Blocks(grain), grain
}

// table returns the newest rows of the blocks, and the call for the older ones.
func (v trainingView) table(blocks []training.Block, grain training.Grain, rows int) string {
	name, layout := "day", "Mon 2 Jan"
	switch grain {
	case training.Weekly:
		name, layout = "week from", "2 Jan"
	case training.Monthly:
		name, layout = "month", "Jan 2006"
	case training.Yearly:
		name, layout = "year", "2006"
	}
	sports := v.Blocks(training.Whole)[0].Sports
	sports = sports[:min(3, len(sports))]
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
				if cell = v.distance(vol); len(sports) > 1 || cell == "" {
					cell = format.Commas(cell, units.Clock(vol.Seconds))
				}
			}
			row = append(row, cell)
		}
		table = append(table, append(row, units.Fixed(b.Total.Load, 0), units.Fixed(b.Last.Fitness, 0), units.Fixed(b.Last.Fatigue, 0), units.Signed(b.Last.Form(), 0)))
	}
	text := format.Table(append(header, "load", "fitness", "fatigue", "form"), table)
	if rows == len(blocks) {
		return text
	}
	earlier := periodArgs{v.Days[0].Date.Format(time.DateOnly), blocks[len(blocks)-rows-1].Last.Date.AddDate(0, 0, 1).Format(time.DateOnly), v.period.sport}
	return format.Lines(text, format.Plural(len(blocks)-rows, "earlier row", "earlier rows")+": "+v.args.call("get_training", earlier))
}

// basis says how the loads were arrived at, and from which thresholds.
func (v trainingView) basis() string {
	var counts []string
	for method, name := range [training.NumMethods]string{
		training.ByPower: "by power", training.ByListedPower: "by the listed weighted power", training.ByHeartRate: "by heart rate",
		training.ByMeanHeartRate: "by mean heart rate (reads low)", training.ByDuration: "guessed from duration", training.Unmeasured: "unknown",
	} {
		if n := v.Methods[method]; n > 0 {
			counts = append(counts, units.Count(n)+" "+name)
		}
	}
	var thresholds []string
	if v.UsesFTP {
		thresholds = append(thresholds, thresholdText("FTP", v.Scale.FTP, "W"))
	}
	if v.UsesHeart {
		thresholds = append(thresholds, heartText(v.Scale.Heart))
	}
	var lacking []string
	if v.WantsFTP {
		lacking = append(lacking, "ftp")
	}
	switch {
	case v.WantsHeart && v.Scale.HeartReason == analysis.OddHeartRates:
		lacking = append(lacking, "rest_hr, threshold_hr and max_hr in rising order")
	case v.WantsHeart:
		lacking = append(lacking, "max_hr")
	case v.UsesHeart && v.Scale.Heart.Max.Origin == analysis.FromHistory:
		lacking = append(lacking, "max_hr: the highest seen depends on the period, and if it is too low they read high")
	}
	return format.Lines(
		format.Labelled("Loads (100 is an hour at threshold):", format.Commas(counts...)),
		format.Labelled("For all dates:", format.Commas(thresholds...)),
		format.Labelled("For better loads, pass", format.Commas(lacking...)))
}
