package tools

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/training"
	"github.com/mcp-strava/mcp-strava/units"
)

func getRecordsTool() definition {
	return define(spec{
		name:        "get_records",
		description: "Personal bests (PRs) across activities: best power, fastest 5k or mile, longest; critical power or speed, FTP estimate, race time predictions. Default: all time.",
		effect:      reads,
		example:     format.Call("get_records", "after", "this year", "sport", "run"),
	}, getRecords)
}

func getRecords(ctx context.Context, c *call, args historyArgs) (reply, error) {
	p, err := c.period(ctx, args.periodArgs)
	if err == nil {
		err = args.check()
	}
	if err != nil {
		return reply{}, withCalls(err, format.Call("get_records", "after", "this year"))
	}
	h, err := c.history(ctx, p, training.ForRecords)
	if err != nil {
		return reply{}, err
	}
	head := format.Lines(format.Dots("🏆 Records", p.label()), p.notes(h.Listing, c.Budget/6), format.Shorten(format.Warnings(h.unread), c.Budget/8))
	all := training.RecordsOf(h.entries)
	if len(all) == 0 {
		return reply{text: format.Lines(head, "No activities are known for this period.", "Try: "+format.Call("list_activities"))}, nil
	}
	views := make([]recordsView, len(all))
	profile, system := c.profile(ctx, nil, args.thresholdArgs), c.style(ctx, "").System
	for i, r := range all {
		views[i] = recordsView{r, profile, units.Style{System: system, Gait: r.Sport.Gait()}}
	}
	return reply{text: fitRecords(head, views, c.Budget, func(sport activity.Sport) string {
		only := p.args()
		only.Sport = sport.Label()
		return args.call("get_records", only)
	})}, nil
}

// A recordsDetail is how much of a sport's records is shown.
type recordsDetail int

const (
	recordsLeast recordsDetail = iota // the usual lengths, without dates
	recordsBrief                      // the usual lengths
	recordsFull                       // every length, with the activities' names
)

// fitRecords shows one sport in full, and several in brief. What does not fit is
// thinned out first, and then left for a call of its own.
func fitRecords(head string, views []recordsView, maxTokens int, only func(activity.Sport) string) (text string) {
	const mostSports = 4
	render := func(sports int, detail recordsDetail) string {
		parts := []string{head}
		for _, v := range views[:sports] {
			parts = append(parts, v.text(detail))
		}
		var rest []string
		for _, v := range views[sports:min(len(views), sports+mostSports)] {
			rest = append(rest, v.Sport.Label())
		}
		switch {
		case len(views) > sports+mostSports:
			rest = append(rest, "more")
			fallthrough
		case len(rest) > 0:
			parts = append(parts, "Not shown: "+format.Commas(rest...)+". Each sport in full: "+only(views[sports].Sport))
		case len(views) > 1:
			parts = append(parts, "Each sport in full: "+only(views[0].Sport))
		case detail < recordsFull:
			parts = append(parts, "Other lengths do not fit the token limit.")
		}
		return format.Sections(parts...)
	}
	if text = render(1, recordsFull); len(views) == 1 && format.Fits(text, maxTokens) {
		return text
	}
	for _, detail := range []recordsDetail{recordsBrief, recordsLeast} {
		var shown int
		if text, shown = format.FitCount(maxTokens, min(len(views), mostSports), func(k int) string { return render(k, detail) }); shown > 0 {
			break
		}
	}
	return text
}

type recordsView struct {
	training.Records
	profile analysis.Profile
	style   units.Style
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
		if detail == recordsFull || v.style.Gait != units.OnFoot && slices.Contains(briefDurations, r.Seconds) {
			add(effortDuration(r.Seconds), v.style.Format(units.Power, r.Watts), wattsPerKilo(r.Watts, v.profile), units.Clock(math.Floor(r.Start)), r.Activity)
		}
	}
	byPower := len(rows) > 0
	for _, r := range v.Times {
		usual := []float64{100, 400, 1000, units.Mile, 2000, 5000, 10000, training.HalfMarathon, 40000, training.Marathon}
		if detail == recordsFull || !byPower && slices.Contains(usual, r.Distance) && (detail > recordsLeast || r.Distance != 400 && r.Distance != units.Mile) {
			add(effortDistance(r.Distance), units.Duration(r.Seconds), v.style.Format(v.style.Motion(), r.Distance/r.Seconds), units.Clock(math.Floor(r.Start)), r.Activity)
		}
	}
	if a := v.Furthest; a != nil {
		add("furthest", v.style.Format(units.Distance, a.Distance.Float()), "", "", a)
	}
	if a := v.Longest; a != nil && detail > recordsLeast {
		add("longest", units.Duration(3600*training.Hours(a)), "", "", a)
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
	if len(v.Power) > 0 && v.profile.Weight.Known() && (detail == recordsFull || v.style.Gait != units.OnFoot) {
		notes = append(notes, "W/kg at "+thresholdText("weight", v.profile.Weight, "kg")+".")
	}
	return format.Lines(notes...)
}

// recent names the days that the models rest on.
func (v recordsView) recent() string {
	return fmt.Sprintf("the %d days to %s", training.RecentDays, v.Until.Format("2 Jan 2006"))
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
	case training.TooFew:
		text = name + ": not given, as " + v.recent() + " lack " + needs + "."
	case training.Implausible:
		text = name + ": not given, as the efforts of " + v.recent() + " cannot all have been all-out."
	default:
		text = fmt.Sprintf("%s %s, from the bests of %s–%s in %s; too low unless they were all-out.",
			name, fitted, units.Duration(c.Efforts[0].Seconds), units.Duration(c.Efforts[len(c.Efforts)-1].Seconds), v.recent())
	}
	if v.FTP > 0 && detail > recordsLeast {
		text += "\nFTP by 95% of the best 20 min in those days: " + v.style.Format(units.Power, v.FTP)
		if v.profile.FTP.Known() {
			text += ", against " + thresholdText("FTP", v.profile.FTP, "W")
		}
	}
	return text
}

func (v recordsView) predictions(detail recordsDetail) string {
	if len(v.Predictions) == 0 {
		return ""
	}
	rows := make([][]string, len(v.Predictions))
	for i, p := range v.Predictions {
		rows[i] = []string{effortDistance(p.Distance), units.Duration(p.Seconds), units.Duration(p.Fast) + "–" + units.Duration(p.Slow), ""}
		if detail > recordsLeast {
			rows[i][3] = fmt.Sprintf("%s in %s (%s)", effortDistance(p.From.Distance), units.Duration(p.From.Seconds), p.From.Activity.ID)
		}
	}
	var marathon string
	if v.Predictions[len(rows)-1].Distance == training.Marathon && v.Predictions[len(rows)-1].From.Distance != training.Marathon && detail > recordsLeast {
		marathon = "For half of recreational runners the formula is 10 min or more too fast at the marathon."
	}
	return format.Lines("🔮 Race times by Riegel's formula, from those days: too slow unless the effort was all-out; the range is a rule of thumb",
		format.Table([]string{"race", "time", "range", "from"}, rows), marathon)
}
