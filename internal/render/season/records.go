package season

import (
	"fmt"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/fit"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/units"
)

// A recordsDetail is how much of a sport's records is shown.
type recordsDetail = int

const (
	recordsLeast recordsDetail = iota // the usual lengths, without dates
	recordsBrief                      // the usual lengths
	recordsFull                       // every length, with the activities' names
)

// Records are the bests among the activities of a period.
type Records struct {
	Book    *logbook.Book
	Reading logbook.Reading
	Period  logbook.Period
	Args    toolkit.HistoryArgs
	System  units.System
}

// mostSports is how many one reply shows.
const mostSports = 4

// Text shows one sport in full, and several in brief. What does not fit is
// thinned out first, and then left for a call of its own.
func (r Records) Text(maxTokens int) string {
	head := r.head("Records", maxTokens)
	all := logbook.RecordsOf(r.Reading.Entries)
	if len(all) == 0 {
		return format.Lines(head, "No activities are known for this period.", "Try: "+format.Call("list_activities"))
	}
	sports, detail := min(len(all), mostSports), recordsBrief
	if len(all) == 1 {
		detail = recordsFull
	}
	return fit.Text(maxTokens, func() string {
		parts := []string{head}
		for _, sport := range all[:sports] {
			parts = append(parts, r.view(sport).text(detail))
		}
		return format.Sections(append(parts, r.rest(all, sports, detail))...)
	}, fit.Lower(&detail, recordsBrief), fit.Lower(&sports, 1), fit.Lower(&detail, recordsLeast), fit.Lower(&sports, 0))
}

// head returns the title, the period, and what the records may lack.
func (r Records) head(title string, maxTokens int) string {
	return format.Lines(
		format.Dots("🏆 "+title, render.Period(r.Period)),
		render.Notes(r.Period, r.Reading.Listing, maxTokens/6),
		format.Shorten(format.Warnings(r.Reading.Unread), maxTokens/8))
}

func (r Records) view(sport logbook.Records) recordsView {
	return recordsView{sport, r.Book, units.Style{System: r.System, Gait: sport.Sport.Gait()}}
}

// rest says how to get what the first sports, at some detail, leave out.
func (r Records) rest(all []logbook.Records, sports int, detail recordsDetail) string {
	only := func(i int) string {
		args := r.Period.Args()
		args.Sport = all[i].Sport.Label()
		return "Each sport in full: " + r.Args.Call("get_records", args)
	}
	var names []string
	for _, sport := range all[sports:min(len(all), sports+mostSports)] {
		names = append(names, sport.Sport.Label())
	}
	switch {
	case names != nil:
		names = append(names, render.TextIf(len(all) > sports+mostSports, "more"))
		return "Not shown: " + format.Commas(names...) + ". " + only(sports)
	case len(all) > 1:
		return only(0)
	case detail < recordsFull:
		return "Other lengths do not fit the token limit."
	}
	return ""
}

type recordsView struct {
	logbook.Records
	book  *logbook.Book
	style units.Style
}

func (v recordsView) text(detail recordsDetail) string {
	shown := v.shown(detail)
	lines := []string{v.heading(), v.table(shown, detail), v.doubts(shown, detail)}
	if detail > recordsLeast {
		lines = append(lines, v.notes(detail))
	}
	return format.Lines(append(lines, v.critical(detail), v.predictions(detail))...)
}

// heading names the sport, and says how much of it was searched.
func (v recordsView) heading() string {
	coverage := "recordings searched: " + units.Count(v.Read)
	if v.ByHand > 0 {
		coverage += ", entered by hand and so counted only whole: " + units.Count(v.ByHand)
	}
	if v.Unread > 0 {
		coverage += ", ⚠️ not searched: " + units.Count(v.Unread) + ", which may hold better"
	}
	count := format.Plural(v.Count, "activity", "activities")
	return fmt.Sprintf("%s %s: %s, %s", format.Emoji(v.Sport), v.Sport.Label(), count, coverage)
}

// usualDistances are those that a brief table shows, in metres.
var usualDistances = []float64{
	100, 400, 1000, units.Mile, 2000, 5000, 10000, logbook.HalfMarathon, 40000, logbook.Marathon,
}

// shown returns the records of power and time that a table of some detail has.
func (v recordsView) shown(detail recordsDetail) (shown []logbook.Record) {
	if detail == recordsFull {
		return slices.Concat(v.Power, v.Times)
	}
	for _, r := range v.Power {
		if v.style.Gait != units.OnFoot && slices.Contains(render.BriefDurations, r.Seconds) {
			shown = append(shown, r)
		}
	}
	if shown != nil {
		return shown
	}
	for _, r := range v.Times {
		lesser := r.Distance == 400 || r.Distance == units.Mile
		if slices.Contains(usualDistances, r.Distance) && (detail > recordsLeast || !lesser) {
			shown = append(shown, r)
		}
	}
	return shown
}

func (v recordsView) table(shown []logbook.Record, detail recordsDetail) string {
	var rows [][]string
	for _, r := range shown {
		rows = append(rows, append([]string{EventName(r.Event())}, v.cells(r, detail)...))
	}
	extreme := func(name string, a *activity.Activity, best func() string) {
		if a == nil {
			return
		}
		whole := logbook.Record{Activity: a, Basis: logbook.Totals}
		mark := format.Commas(render.TextIf(a.Manual, byHand), marks(a))
		rows = append(rows, slices.Concat([]string{name, best(), ""}, origin(whole, detail), []string{mark}))
	}
	extreme("furthest", v.Furthest, func() string {
		return v.style.Format(units.Distance, v.Furthest.Distance.Float())
	})
	if detail > recordsLeast {
		extreme("longest", v.Longest, func() string { return units.Duration(3600 * logbook.Hours(v.Longest)) })
		extreme("most climbing", v.Hilliest, func() string {
			return v.style.Format(units.Elevation, v.Hilliest.ElevationGain.Float())
		})
	}
	return format.Table(append([]string{"effort"}, effortColumns...), rows)
}

func (v recordsView) notes(detail recordsDetail) string {
	var notes []string
	if len(v.Times) > 0 && detail == recordsFull {
		notes = append(notes, "Times include stops.")
	}
	if v.Indoor > 0 && len(v.Times) > 0 && (detail == recordsFull || v.style.Gait == units.OnFoot) {
		const kinds = "indoor, virtual or e-bike "
		notes = append(notes, "Times leave out "+format.Plural(v.Indoor, kinds+"activity.", kinds+"activities."))
	}
	if v.Excluded > 0 {
		count := format.Plural(v.Excluded, "activity", "activities")
		notes = append(notes, "The athlete left "+count+" out of records.")
	}
	if v.Spiky > 0 {
		count := format.Plural(v.Spiky, "activity", "activities")
		notes = append(notes, "Power leaves out "+count+" whose meter gave impossible readings.")
	}
	if len(v.Power) > 0 && (detail == recordsFull || v.style.Gait != units.OnFoot) {
		notes = append(notes, v.weights())
	}
	return format.Lines(notes...)
}

// weights says which weight the records of power are divided by.
func (v recordsView) weights() string {
	var known []profile.Threshold
	for _, r := range v.Power {
		if weight := v.book.Profile(r.Activity).Get(profile.Weight); weight.Known() {
			known = append(known, weight)
		}
	}
	switch {
	case known == nil:
		return ""
	case slices.ContainsFunc(known, func(t profile.Threshold) bool { return t.Value != known[0].Value }):
		return "W/kg at the weight of each day."
	}
	return "W/kg at " + render.Threshold(known[0], v.style) + "."
}
