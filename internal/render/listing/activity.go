// Package listing words what sources list: activities, the athlete, segments and routes.
package listing

import (
	"cmp"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/units"
)

// An Activity shows one activity within a budget.
type Activity struct {
	a *activity.Activity
	render.Style
	budget int
}

// NewActivity returns the view of an activity for a reply of maxTokens.
func NewActivity(a *activity.Activity, style units.Style, maxTokens int) Activity {
	return Activity{a, render.Style{Style: style}, maxTokens}
}

func (v Activity) heading() string {
	warnings := format.Shorten(format.Warnings(v.a.Warnings...), v.budget/6)
	return format.Lines(format.Dots(format.Heading(v.a), "id "+v.a.ID), warnings)
}

// Overview returns the totals, and the start of each part that came with the activity.
func (v Activity) Overview() string {
	heads := []string{
		format.Lines(v.heading(), v.facts(v.budget/4), v.further()),
		format.Lines(v.heading(), v.facts(v.budget/8)),
	}
	return render.FitParts(v.budget, heads, v.previews(), v.call)
}

// With returns the parts that were asked for, below the totals if there is room for those.
func (v Activity) With(parts []render.Part) string {
	head := format.Lines(v.heading(), v.facts(v.budget/8))
	if !format.Fits(head, v.budget/3) {
		head = format.Lines(v.heading(), "For its totals: "+v.call(nil))
	}
	return render.FitParts(v.budget, []string{head, v.heading()}, parts, v.call)
}

// Rest returns a part from a row on.
func (v Activity) Rest(part render.Part, from int) string {
	part.From = from
	return render.FitParts(v.budget, []string{v.heading()}, []render.Part{part}, v.call)
}

func (v Activity) call(include []string) string {
	return format.Call("get_activity", "id", v.a.ID, "include", include)
}

// facts returns the figures in groups, and the athlete's own words within wordTokens.
func (v Activity) facts(wordTokens int) string {
	a := v.a
	if a.PrivateNote != "" {
		wordTokens /= 2
	}
	figures := format.Lines(v.movement(), v.effort(), v.trainingEffect(), v.pool())
	return format.Lines(
		format.Labelled("🏷️", format.Dots(activityTags(a), format.Labelled("in", render.QuotedIfAny(a.Place)))),
		v.event(),
		cmp.Or(figures, "Distance, time and all other figures are unavailable."),
		format.Labelled("🌡️ Temperature:", v.Fact("avg", units.Temperature, a.Temperature)),
		v.weather(),
		format.Labelled("⚙️ Gear:", format.Dots(render.QuotedIfAny(a.Gear), format.Labelled("id", a.GearID),
			v.Of("").Fact("total", units.Distance, a.GearDistance), render.TextIf(a.GearRetired, "retired"))),
		v.similar(), v.social(),
		render.LabelledBlock("📝 Description:", a.Description, wordTokens),
		render.LabelledBlock("🔒 Private note:", a.PrivateNote, wordTokens),
	)
}

func (v Activity) movement() string {
	a, motion := v.a, v.Motion()
	fastest, title := "max", "💨 Speed:"
	if motion == units.Pace {
		fastest, title = "fastest", "💨 Pace:"
	}
	// Strava divides a race's distance by its elapsed time.
	average := v.Fact("avg", motion, a.Speed())
	overall := activity.Figures{Distance: a.Distance, ElapsedTime: a.ElapsedTime}
	if a.Race && a.Time() != a.ElapsedTime && average == v.Fact("avg", motion, overall.Speed()) {
		average += render.TextIf(average != "", " (over elapsed time)")
	}
	const longStops = 1.05 // elapsed over moving time
	var withStops, doubt string
	if a.ElapsedTime.Float() > longStops*a.MovingTime.Float() && !strings.Contains(average, "elapsed") {
		withStops = v.Fact("with stops", motion, overall.Speed())
	}
	speed := a.Speed().Float()
	measured := a.Distance.Or(0) > 0 && a.MovingTime.Or(0) > 0
	if speed < overall.Speed().Float()/2 || measured && speed > 2*a.Distance.Float()/a.Time().Float() {
		doubt = format.Warnings("The recorded distance, time and average " + v.MotionName() + " contradict each other.")
	}
	return format.Lines(
		v.Fact("📏 Distance:", units.Distance, a.Distance.Positive()),
		format.Labelled("⏱️ Time:", format.Commas(
			v.Fact("moving", units.Time, a.MovingTime.Positive()),
			v.Fact("elapsed", units.Time, a.ElapsedTime.Positive()), v.ended())),
		format.Labelled(title, format.Commas(average, withStops, v.Fact(fastest, motion, a.MaxSpeed.Positive()))),
		doubt,
		format.Labelled("⛰️ Elevation:", format.Commas(v.Fact("gain", units.Elevation, climbOf(a, a.Figures)),
			v.Fact("loss", units.Elevation, a.ElevationLoss),
			v.Fact("lowest", units.Elevation, a.ElevationLow), v.Fact("highest", units.Elevation, a.ElevationHigh))),
	)
}

// ended gives the time of day at which a recording ended, with its date if that is a later one.
func (v Activity) ended() string {
	const month = 31 * 24 * 3600 // s; anything longer is a fault
	seconds := v.a.ElapsedTime.Or(0)
	if v.a.Start.IsZero() || v.a.Manual || seconds <= 0 || seconds > month {
		return ""
	}
	end := v.a.Start.Add(time.Duration(seconds) * time.Second)
	if end.YearDay() != v.a.Start.YearDay() {
		return "ended " + format.DateTime(end)
	}
	return "ended " + end.Format("15:04")
}

func (v Activity) effort() string {
	a, power := v.a, "⚡ Power:"
	if a.EstimatedPower {
		power = "⚡ Power (Strava's estimate, no meter):"
	}
	exertion := render.TextIf(a.PerceivedExertion.Known(),
		"perceived exertion "+render.WholeNumber(a.PerceivedExertion)+" of 10")
	heartRate := format.Commas(
		v.Fact("avg", units.HeartRate, a.AverageHeartRate.Positive()),
		v.Fact("max", units.HeartRate, a.MaxHeartRate.Positive()))
	if heartRate == "" && !a.Manual && a.Time().Known() {
		heartRate = "none recorded"
	}
	return format.Lines(
		format.Labelled("❤️ Heart rate:", heartRate),
		format.Labelled(power, format.Commas(
			v.Fact("avg", units.Power, a.AveragePower.Positive()),
			v.Fact("weighted avg", units.Power, a.WeightedPower.Positive()),
			v.Fact("max", units.Power, a.MaxPower.Positive()),
			v.Fact("work", units.Energy, a.Work.Positive()))),
		v.Fact("🔄 Cadence: avg", units.Cadence, a.AverageCadence.Positive()),
		format.Labelled("🔥 Effort:", format.Commas(
			render.Counted(a.Calories.Positive(), "kcal", "kcal"),
			format.Labelled("Relative Effort", render.WholeNumber(a.RelativeEffort)),
			exertion,
			format.Labelled("felt", feel(a.FeelOfFive())))),
	)
}

func (v Activity) similar() string {
	s := v.a.Similar
	if s.Count.Or(0) < 2 {
		return ""
	}
	return "🔁 On this course: " + format.Commas(
		render.Counted(s.Count, "activity", "activities"),
		format.Labelled("this one ranks", render.WholeNumber(s.Rank)),
		v.Fact("avg", v.Motion(), s.AverageSpeed),
		v.Fact("best", v.Motion(), s.BestSpeed),
		v.Fact("slowest", v.Motion(), s.WorstSpeed),
	)
}

func (v Activity) social() string {
	a := v.a
	visible := map[activity.Visibility]string{
		activity.Everyone: "everyone", activity.Followers: "followers", activity.OnlyMe: "only you",
	}[a.Visibility]
	return format.Lines(
		format.Labelled("🏆", format.Commas(
			render.Counted(a.Achievements.Positive(), "achievement", "achievements"),
			render.Counted(a.Records.Positive(), "segment PR", "segment PRs"))),
		format.Labelled("👥", format.Dots(
			render.Counted(a.Kudos, "kudos", "kudos"),
			render.Counted(a.Comments, "comment", "comments"),
			render.Counted(a.Photos.Positive(), "photo", "photos"),
			render.TextIf(a.Athletes.Or(0) > 1, "group of "+render.WholeNumber(a.Athletes)),
			format.Labelled("visible to", visible),
			render.TextIf(a.Muted, "muted in feeds"),
			render.TextIf(a.Flagged, "flagged"))),
		format.Labelled("View on Strava:", a.URL),
	)
}

// further returns the call that goes deeper than the totals.
func (v Activity) further() string {
	return render.TextIf(!v.a.Manual, "From the samples: "+toolkit.FeaturesCall(activity.KindActivity, v.a.ID))
}
