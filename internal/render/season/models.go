package season

import (
	"fmt"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/units"
)

// recent names the days that the models rest on.
func (v recordsView) recent() string {
	return fmt.Sprintf("the %d days to %s", logbook.RecentDays, v.Until.Format("2 Jan 2006"))
}

func (v recordsView) critical(detail recordsDetail) string {
	c := v.Critical
	name, needs := "Critical speed", "best times of 2 to 30 min, one twice as long as another"
	fitted := v.style.Format(units.Pace, c.Level) + ", D′ " + v.style.Format(units.Elevation, c.Reserve)
	switch {
	case v.Sport == activity.Ride && len(v.Power) > 0:
		name, needs = "Critical power", "efforts of 3 and of 12 min"
		fitted = v.style.Format(units.Power, c.Level) + ", W′ " + units.Fixed(c.Reserve/1000, 1) + " kJ"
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
		shortest, longest := c.Efforts[0], c.Efforts[len(c.Efforts)-1]
		text = fmt.Sprintf("%s %s, from the bests of %s–%s in %s; too low unless they were all-out.",
			name, fitted, units.Duration(shortest.Seconds), units.Duration(longest.Seconds), v.recent())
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
	var rows [][]string
	for _, p := range v.Predictions {
		span := units.Duration(p.Fast) + "–" + units.Duration(p.Slow)
		rows = append(rows, []string{render.EffortDistance(p.Distance), units.Duration(p.Seconds), span})
	}
	last := v.Predictions[len(rows)-1]
	anchor := last.From
	title := fmt.Sprintf("🔮 Race times by Riegel's formula, all from the best effort of those days, %s in %s (%s): "+
		"too slow unless it was all-out; the range is a rule of thumb",
		render.EffortDistance(anchor.Distance), units.Duration(anchor.Seconds),
		format.Commas(anchor.Activity.ID, mark(anchor)))
	var caveat string
	far := slices.IndexFunc(v.Predictions, logbook.Prediction.Far)
	switch {
	case far >= 0:
		race := render.EffortDistance(v.Predictions[far].Distance)
		caveat = "So short an effort says little of a " + race + ": without long runs at pace, expect the slow end."
	case last.Distance == logbook.Marathon && anchor.Distance != logbook.Marathon && detail > recordsLeast:
		caveat = "For half of recreational runners the formula is 10 min or more too fast at the marathon."
	}
	return format.Lines(title, format.Table([]string{"race", "time", "range"}, rows), caveat)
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
