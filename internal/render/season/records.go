package season

import (
	"fmt"
	"math"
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
	head := format.Lines(
		format.Dots("🏆 Records", render.Period(r.Period)),
		render.Notes(r.Period, r.Reading.Listing, maxTokens/6),
		format.Shorten(format.Warnings(r.Reading.Unread), maxTokens/8))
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
			parts = append(parts, recordsView{sport, r.Book, units.Style{System: r.System, Gait: sport.Sport.Gait()}}.text(detail))
		}
		return format.Sections(append(parts, r.rest(all, sports, detail))...)
	}, fit.Lower(&detail, recordsBrief), fit.Lower(&sports, 1), fit.Lower(&detail, recordsLeast), fit.Lower(&sports, 0))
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
	coverage := "recordings searched: " + units.Count(v.Read)
	if v.Unread > 0 {
		coverage += ", ⚠️ not searched: " + units.Count(v.Unread) + ", which may hold better"
	}
	lines := []string{fmt.Sprintf("%s %s: %s, %s", format.Emoji(v.Sport), v.Sport.Label(), format.Plural(v.Count, "activity", "activities"), coverage), v.table(detail)}
	if detail > recordsLeast {
		lines = append(lines, v.notes(detail))
	}
	return format.Lines(append(lines, v.critical(detail), v.predictions(detail))...)
}

func (v recordsView) table(detail recordsDetail) string {
	var rows [][]string
	add := func(name, best, equivalent, at string, a *activity.Activity) {
		row := []string{name, best, equivalent, a.ID, "", "", ""}
		if detail > recordsLeast && !a.Start.IsZero() {
			row[4] = a.Start.Format("2 Jan 2006")
		}
		if detail == recordsFull {
			row[5], row[6] = at, format.Quote(a.Name, 20)
		}
		rows = append(rows, row)
	}
	for _, r := range v.Power {
		if detail == recordsFull || v.style.Gait != units.OnFoot && slices.Contains(render.BriefDurations, r.Seconds) {
			add(render.EffortDuration(r.Seconds), v.style.Format(units.Power, r.Watts), render.WattsPerKilo(r.Watts, v.book.Profile(r.Activity)), units.Clock(math.Floor(r.Start)), r.Activity)
		}
	}
	byPower := len(rows) > 0
	for _, r := range v.Times {
		usual := []float64{100, 400, 1000, units.Mile, 2000, 5000, 10000, logbook.HalfMarathon, 40000, logbook.Marathon}
		if detail == recordsFull || !byPower && slices.Contains(usual, r.Distance) && (detail > recordsLeast || r.Distance != 400 && r.Distance != units.Mile) {
			add(render.EffortDistance(r.Distance), units.Duration(r.Seconds), v.style.Format(v.style.Motion(), r.Distance/r.Seconds), units.Clock(math.Floor(r.Start)), r.Activity)
		}
	}
	if a := v.Furthest; a != nil {
		add("furthest", v.style.Format(units.Distance, a.Distance.Float()), "", "", a)
	}
	if a := v.Longest; a != nil && detail > recordsLeast {
		add("longest", units.Duration(3600*logbook.Hours(a)), "", "", a)
	}
	if a := v.Hilliest; a != nil && detail > recordsLeast {
		add("most climbing", v.style.Format(units.Elevation, a.ElevationGain.Float()), "", "", a)
	}
	return format.Table([]string{"effort", "best", "that is", "id", "date", "from", "name"}, rows)
}

func (v recordsView) notes(detail recordsDetail) string {
	var notes []string
	if v.Indoor > 0 && len(v.Times) > 0 && (detail == recordsFull || v.style.Gait == units.OnFoot) {
		notes = append(notes, "Times leave out "+format.Plural(v.Indoor, "indoor, virtual or e-bike activity.", "indoor, virtual or e-bike activities."))
	}
	if v.Spiky > 0 {
		notes = append(notes, "Power leaves out "+format.Plural(v.Spiky, "activity", "activities")+" whose meter gave impossible readings.")
	}
	if len(v.Power) > 0 && (detail == recordsFull || v.style.Gait != units.OnFoot) {
		notes = append(notes, v.weights())
	}
	return format.Lines(notes...)
}

// recent names the days that the models rest on.
func (v recordsView) recent() string {
	return fmt.Sprintf("the %d days to %s", logbook.RecentDays, v.Until.Format("2 Jan 2006"))
}

func (v recordsView) critical(detail recordsDetail) string {
	c := v.Critical
	name, fitted, needs := "Critical speed", v.style.Format(units.Pace, c.Level)+", D′ "+v.style.Format(units.Elevation, c.Reserve), "best times of 2 to 30 min, one twice as long as another"
	switch {
	case v.Sport == activity.Ride && len(v.Power) > 0:
		name, fitted, needs = "Critical power", v.style.Format(units.Power, c.Level)+", W′ "+units.Fixed(c.Reserve/1000, 1)+" kJ", "efforts of 3 and of 12 min"
	case v.Sport != activity.Run && v.Sport != activity.Swim || len(v.Times) == 0:
		return ""
	}
	var text string
	switch c.Doubt {
	case logbook.TooFew:
		text = name + ": not given, as " + v.recent() + " lack " + needs + "."
	case logbook.Implausible:
		text = name + ": not given, as the efforts of " + v.recent() + " cannot all have been all-out."
	default:
		text = fmt.Sprintf("%s %s, from the bests of %s–%s in %s; too low unless they were all-out.",
			name, fitted, units.Duration(c.Efforts[0].Seconds), units.Duration(c.Efforts[len(c.Efforts)-1].Seconds), v.recent())
	}
	if v.Sport == activity.Ride && detail > recordsLeast {
		text = format.Lines(text, v.threshold())
	}
	return text
}

func (v recordsView) predictions(detail recordsDetail) string {
	if len(v.Predictions) == 0 {
		return ""
	}
	rows := make([][]string, len(v.Predictions))
	for i, p := range v.Predictions {
		rows[i] = []string{render.EffortDistance(p.Distance), units.Duration(p.Seconds), units.Duration(p.Fast) + "–" + units.Duration(p.Slow), ""}
		if detail > recordsLeast {
			rows[i][3] = fmt.Sprintf("%s in %s (%s)", render.EffortDistance(p.From.Distance), units.Duration(p.From.Seconds), p.From.Activity.ID)
		}
	}
	var marathon string
	if v.Predictions[len(rows)-1].Distance == logbook.Marathon && v.Predictions[len(rows)-1].From.Distance != logbook.Marathon && detail > recordsLeast {
		marathon = "For half of recreational runners the formula is 10 min or more too fast at the marathon."
	}
	return format.Lines("🔮 Race times by Riegel's formula, from those days: too slow unless the effort was all-out; the range is a rule of thumb",
		format.Table([]string{"race", "time", "range", "from"}, rows), marathon)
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

// threshold gives the FTP of the last day, and what the efforts show of it.
func (v recordsView) threshold() string {
	last := &activity.Activity{Sport: v.Sport, Start: v.Until}
	used := v.book.Profile(last).Get(profile.FTP)
	least, _ := v.book.Estimate(profile.FTP, v.book.Day(last), v.Sport)
	if !least.Known() {
		return ""
	}
	text := "FTP is at least " + render.ThresholdValue(least, v.style) + " (" + render.Origin(least, v.style) + ")"
	if used.Known() && used.Origin != profile.FromEfforts {
		text += ", against " + render.Threshold(used, v.style)
	}
	return text
}
