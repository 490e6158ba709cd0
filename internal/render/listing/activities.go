package listing

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/units"
)

// Activities returns the rows of activities, which may be sorted later.
func Activities(activities []*activity.Activity, style render.Style) render.Part {
	return render.Part{
		N: len(activities),
		Header: []string{
			"id", "start", "sport", "name", "distance", "moving time", "pace or speed",
			style.Column("climb", units.Elevation),
			"avg bpm", "avg W", "relative effort",
		},
		Row: func(i int) []string {
			a := activities[i]
			s := style.Of(a.Sport)
			return []string{
				a.ID, format.DateTime(a.Start),
				format.Commas(a.Sport.Label(), activityTags(a)),
				render.QuotedIfAny(a.Name),
				s.Fact("", units.Distance, a.Distance.Positive()),
				s.Cell(units.Time, a.Time().Positive()),
				s.Fact("", s.Motion(), a.Speed()),
				s.Cell(units.Elevation, climbOf(a, a.Figures)), s.Cell(units.HeartRate, a.AverageHeartRate.Positive()),
				render.PowerCell(a.AveragePower, a.EstimatedPower), render.WholeNumber(a.RelativeEffort),
			}
		},
	}
}

// activityTags returns what the athlete marked an activity as.
func activityTags(a *activity.Activity) string {
	return format.Commas(
		render.TextIf(a.Race, "race"),
		render.TextIf(a.LongRun, "long run"),
		render.TextIf(a.Workout, "workout"),
		render.TextIf(a.Commute, "commute"),
		render.TextIf(a.Trainer, "indoor"),
		render.TextIf(a.Manual, "entered by hand"),
		eventTag(a),
		render.TextIf(a.Damaged, "damaged file"),
		render.TextIf(a.Standing.Correction != "", "corrected"),
		render.TextIf(logbook.Impossible(a), "impossibly fast"),
	)
}

// climbOf returns the elevation gain in the figures of a or of one of its laps.
func climbOf(a *activity.Activity, f activity.Figures) activity.Number {
	own := *a
	own.Figures = f
	return activity.Some(figure.Totals(&own).Get(figure.Gain).V)
}

// Totals adds up by kind of sport, or by sport within a single kind.
func Totals(activities []*activity.Activity, style render.Style, maxTokens int) string {
	all := activity.Sum(activities)
	groups := activity.SumBy(activities, activity.Sport.Family)
	oneKind := len(groups) == 1
	if oneKind {
		all.Sport = groups[0].Sport
		groups = activity.SumBy(activities, func(s activity.Sport) activity.Sport { return s })
	} else {
		all.Distance, all.AverageSpeed = activity.Number{}, activity.Number{} // swims and rides do not add up
	}
	first := format.Labelled("Σ Total:", totalsFacts(all, style))
	if len(groups) == 1 {
		return first
	}
	text, _ := format.FitCount(maxTokens, len(groups), func(k int) string {
		lines := []string{first, render.TextIf(oneKind, "Of which:")}
		for _, t := range groups[:k] {
			lines = append(lines, totalsLine(t, style))
		}
		if k < len(groups) {
			more := format.Plural(len(groups)-k, "more sport", "more sports")
			lines = append(lines, more+": name one as sport for its totals.")
		}
		return format.Lines(lines...)
	})
	return text
}

func totalsLine(t activity.Totals, style render.Style) string {
	count := format.Plural(t.Count, "activity", "activities")
	return fmt.Sprintf("%s %s: %s", format.Emoji(t.Sport), t.Sport.Label(), format.Dots(count, totalsFacts(t, style)))
}

func totalsFacts(t activity.Totals, style render.Style) string {
	s := style.Of(t.Sport)
	distance := s.Fact("", units.Distance, t.Distance.Positive())
	if distance != "" && t.Unmeasured > 0 {
		distance += " (" + units.Count(t.Unmeasured) + " without a distance)"
	}
	return format.Dots(distance, format.Labelled("moving", units.Clock(t.MovingTime.Positive().Float())),
		s.Fact("avg", s.Motion(), t.AverageSpeed), s.Fact("climb", units.Elevation, t.ElevationGain.Positive()))
}

// Devices names the first few devices that recorded the activities.
func Devices(activities []*activity.Activity) string {
	const named = 3
	var devices []string
	for _, a := range activities {
		if a.Device != "" && len(devices) <= named && !slices.Contains(devices, a.Device) {
			devices = append(devices, a.Device)
		}
	}
	for i, device := range devices {
		devices[i] = format.Quote(device, 30)
	}
	if len(devices) > named {
		devices[named] = "others"
	}
	return format.Labelled("Recorded by", format.Commas(devices...))
}

// Nearest names the activities on either side of a period that has none.
func Nearest(activities []*activity.Activity, style render.Style) string {
	return format.Labelled("Nearest:", inShort(activities, style))
}

// Candidates names the longest few of several activities that could be meant.
func Candidates(activities []*activity.Activity, style render.Style) string {
	const named = 6
	if len(activities) <= named {
		return inShort(activities, style)
	}
	longest := slices.Clone(activities)
	OrderNamed("time").Apply(longest)
	return inShort(longest[:named], style) + "; and shorter ones"
}

func inShort(activities []*activity.Activity, style render.Style) string {
	var each []string
	for _, a := range activities {
		distance := style.Of(a.Sport).Fact("", units.Distance, a.Distance.Positive())
		each = append(each, a.ID+" ("+format.Commas(a.Sport.Label(), format.DateTime(a.Start), distance)+")")
	}
	return strings.Join(each, "; ")
}
