package tools

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/units"
)

type getActivityArgs struct {
	ID      ref      `json:"id" help:"Id, URL or latest"`
	Include []string `json:"include" enum:"laps,splits,best_efforts,segments,zones,comments,kudos,photos"`
	Cursor  string   `json:"cursor"`
}

func getActivityTool() definition {
	return define(spec{
		name:        "get_activity",
		description: "One workout's details: distance, time, pace, heart rate, power, calories, gear, description, laps, PRs.",
		effect:      reads,
		example:     format.Call("get_activity", "id", activity.Latest, "include", []string{"laps"}),
	}, getActivity)
}

func getActivity(ctx context.Context, c *call, args getActivityArgs) (reply, error) {
	var resumed string
	cursor, err := readListCursor("get_activity", args.Cursor, &args.ID.id, &resumed)
	if err != nil {
		return reply{}, err
	}
	id, err := args.ID.as(activity.KindActivity)
	if err != nil {
		return reply{}, withCalls(err, openCall(args.ID))
	}
	a, err := c.Source.Activity(ctx, cmp.Or(id, activity.Latest))
	if err != nil {
		return reply{}, err
	}
	view := activityView{c, a, figureStyle{c.style(ctx, a.Sport)}}
	heading := format.Lines(format.Dots(format.Heading(a), "id "+a.ID), format.Shorten(format.Warnings(a.Warnings...), c.Budget/6))
	heads := []string{format.Lines(heading, view.summary(c.Budget/8)), heading}
	var parts []listPart
	switch {
	case resumed != "":
		heads, parts = heads[1:], []listPart{view.part(ctx, resumed)}
		parts[0].from = cursor.offset
	case len(args.Include) > 0:
		if !format.Fits(heads[0], c.Budget/3) { // what was asked for comes first
			heads = []string{format.Lines(heading, "For its totals: "+view.call(nil)), heading}
		}
		for _, name := range withoutRepeats(args.Include) {
			parts = append(parts, view.part(ctx, name))
		}
	default:
		heads, parts = []string{format.Lines(heading, view.summary(c.Budget/4), view.further()), heads[0]}, view.previews(ctx)
	}
	return reply{text: fitParts(c.Budget, heads, parts, view.call)}, nil
}

// openCall returns the call that shows what an address names.
func openCall(r ref) string {
	switch r.kind {
	case activity.KindSegment, activity.KindRoute:
		return format.Call("get_"+string(r.kind), "id", r.id)
	case activity.KindEffort:
		return format.Call("get_streams", "id", r.id, "kind", r.kind, "mode", "features")
	}
	return format.Call("get_activity", "id", r.id)
}

func withoutRepeats(names []string) (distinct []string) {
	for _, name := range names {
		if !slices.Contains(distinct, name) {
			distinct = append(distinct, name)
		}
	}
	return distinct
}

// An activityView shows one activity.
type activityView struct {
	c *call
	a *activity.Activity
	figureStyle
}

func (v activityView) call(include []string) string {
	return format.Call("get_activity", "id", v.a.ID, "include", include)
}

// summary returns the figures in groups, and the athlete's own words within wordTokens.
func (v activityView) summary(wordTokens int) string {
	a := v.a
	if a.PrivateNote != "" {
		wordTokens /= 2
	}
	figures := format.Lines(v.movement(), v.effort())
	return format.Lines(
		format.Labelled("🏷️", format.Dots(activityTags(a), format.Labelled("in", quotedIfAny(a.Place)))),
		cmp.Or(figures, "Distance, time and all other figures are unavailable."),
		format.Labelled("🌡️ Temperature:", v.fact("avg", units.Temperature, a.Temperature)),
		format.Labelled("⚙️ Gear:", format.Dots(quotedIfAny(a.Gear), format.Labelled("id", a.GearID),
			v.of("").fact("total", units.Distance, a.GearDistance), textIf(a.GearRetired, "retired"))),
		v.similar(), v.social(), labelledBlock("📝 Description:", a.Description, wordTokens), labelledBlock("🔒 Private note:", a.PrivateNote, wordTokens),
	)
}

func (v activityView) movement() string {
	a, motion := v.a, v.Motion()
	fastest, title := "max", "💨 Speed:"
	if motion == units.Pace {
		fastest, title = "fastest", "💨 Pace:"
	}
	// Strava divides a race's distance by its elapsed time.
	average, overall := v.fact("avg", motion, a.Speed()), activity.Figures{Distance: a.Distance, ElapsedTime: a.ElapsedTime}
	if a.Race && a.Time() != a.ElapsedTime && average == v.fact("avg", motion, overall.Speed()) {
		average += textIf(average != "", " (over elapsed time)")
	}
	var doubt string
	if speed := a.Speed().Float(); speed < overall.Speed().Float()/2 || speed > 2*a.Distance.Float()/a.Time().Float() && a.Distance.Or(0) > 0 && a.MovingTime.Or(0) > 0 {
		doubt = format.Warnings("The recorded distance, time and average " + v.motion() + " contradict each other.")
	}
	return format.Lines(
		v.fact("📏 Distance:", units.Distance, a.Distance.Positive()),
		format.Labelled("⏱️ Time:", format.Commas(v.fact("moving", units.Time, a.MovingTime.Positive()), v.fact("elapsed", units.Time, a.ElapsedTime.Positive()))),
		format.Labelled(title, format.Commas(average, v.fact(fastest, motion, a.MaxSpeed.Positive()))), doubt,
		format.Labelled("⛰️ Elevation:", format.Commas(v.fact("gain", units.Elevation, climbOf(a, a.Figures)),
			v.fact("lowest", units.Elevation, a.ElevationLow), v.fact("highest", units.Elevation, a.ElevationHigh))),
	)
}

func (v activityView) effort() string {
	a, power := v.a, "⚡ Power:"
	if a.EstimatedPower {
		power = "⚡ Power (Strava's estimate, no meter):"
	}
	return format.Lines(
		format.Labelled("❤️ Heart rate:", format.Commas(v.fact("avg", units.HeartRate, a.AverageHeartRate.Positive()), v.fact("max", units.HeartRate, a.MaxHeartRate.Positive()))),
		format.Labelled(power, format.Commas(v.fact("avg", units.Power, a.AveragePower.Positive()), v.fact("weighted avg", units.Power, a.WeightedPower.Positive()),
			v.fact("max", units.Power, a.MaxPower.Positive()), v.fact("work", units.Energy, a.Work.Positive()))),
		v.fact("🔄 Cadence: avg", units.Cadence, a.AverageCadence.Positive()),
		format.Labelled("🔥 Effort:", format.Commas(counted(a.Calories.Positive(), "kcal", "kcal"), format.Labelled("Relative Effort", wholeNumber(a.RelativeEffort)),
			textIf(a.PerceivedExertion.Known(), "felt like "+wholeNumber(a.PerceivedExertion)+" of 10"))),
	)
}

func (v activityView) similar() string {
	s := v.a.Similar
	if s.Count.Or(0) < 2 {
		return ""
	}
	return "🔁 On this course: " + format.Commas(counted(s.Count, "activity", "activities"), format.Labelled("this one ranks", wholeNumber(s.Rank)),
		v.fact("avg", v.Motion(), s.AverageSpeed), v.fact("best", v.Motion(), s.BestSpeed), v.fact("slowest", v.Motion(), s.WorstSpeed))
}

func (v activityView) social() string {
	a := v.a
	visible := map[activity.Visibility]string{activity.Everyone: "everyone", activity.Followers: "followers", activity.OnlyMe: "only you"}[a.Visibility]
	return format.Lines(
		format.Labelled("🏆", format.Commas(counted(a.Achievements.Positive(), "achievement", "achievements"), counted(a.Records.Positive(), "segment PR", "segment PRs"))),
		format.Labelled("👥", format.Dots(counted(a.Kudos, "kudos", "kudos"), counted(a.Comments, "comment", "comments"), counted(a.Photos.Positive(), "photo", "photos"),
			textIf(a.Athletes.Or(0) > 1, "group of "+wholeNumber(a.Athletes)), format.Labelled("visible to", visible),
			textIf(a.Muted, "muted in feeds"), textIf(a.Flagged, "flagged"))),
		format.Labelled("View on Strava:", a.URL),
	)
}

// further returns the call that goes deeper than the totals.
func (v activityView) further() string {
	return textIf(!v.a.Manual, "From the samples: "+format.Call("get_streams", "id", v.a.ID, "mode", "features"))
}
