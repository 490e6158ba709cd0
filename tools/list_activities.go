package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/units"
)

const (
	listDefaultRows = 20
	listMaxRows     = 5000
	listShift       = 10 // uploads between two pages that a cursor allows for
)

type listActivitiesArgs struct {
	periodArgs
	Search string `json:"search" help:"Words in the name"`
	Sort   string `json:"sort" enum:"newest,oldest,distance,time,elevation,speed,effort"`
	Limit  int    `json:"limit"`
	Cursor string `json:"cursor"`
}

func listActivitiesTool() definition {
	return define(spec{
		name:        "list_activities",
		description: "Find recent or past workouts: runs, rides, swims. With after or sort, totals cover every match (mileage this month; longest ride ever: sort=distance). For one period, as last week or 2025, give it as both after and before.",
		effect:      reads,
		example:     format.Call("list_activities", "after", "30d", "sport", "run"),
	}, listActivities)
}

// An activityOrder ranks activities by a figure, the highest first.
type activityOrder struct {
	title string
	key   func(*activity.Activity) activity.Number // nil to leave them newest first
}

func activityOrderNamed(name string) activityOrder {
	switch name {
	case "oldest":
		return activityOrder{"Oldest first", func(a *activity.Activity) activity.Number {
			if a.Start.IsZero() {
				return activity.Number{}
			}
			return activity.Some(-float64(a.Start.Unix()))
		}}
	case "distance":
		return activityOrder{"Longest distance first", func(a *activity.Activity) activity.Number { return a.Distance }}
	case "time":
		return activityOrder{"Longest time first", (*activity.Activity).Time}
	case "elevation":
		return activityOrder{"Most climbing first", func(a *activity.Activity) activity.Number { return a.ElevationGain }}
	case "speed":
		return activityOrder{"Fastest average first", (*activity.Activity).Speed}
	case "effort":
		return activityOrder{"Highest Relative Effort first", func(a *activity.Activity) activity.Number { return a.RelativeEffort }}
	}
	return activityOrder{title: "Newest first"}
}

// apply sorts the activities, and returns how many lack the figure and so come last.
func (o activityOrder) apply(activities []*activity.Activity) (unranked int) {
	if o.key == nil {
		return 0
	}
	// NaN compares as less than any number.
	slices.SortStableFunc(activities, func(a, b *activity.Activity) int { return cmp.Compare(o.key(b).Float(), o.key(a).Float()) })
	for _, a := range activities {
		if !o.key(a).Known() {
			unranked++
		}
	}
	return unranked
}

// resume checks the arguments, after taking them from the cursor if there is one.
func (args *listActivitiesArgs) resume() (listCursor, error) {
	var limit string
	cursor, err := readListCursor("list_activities", args.Cursor, &args.After, &args.Before, &args.Sport, &args.Search, &args.Sort, &limit)
	earlier, _ := strconv.Atoi(limit) // 0 without a cursor
	args.Limit, args.Search = min(cmp.Or(args.Limit, earlier, listDefaultRows), listMaxRows), strings.TrimSpace(args.Search)
	if args.Limit < 0 {
		err = errors.New("the argument limit must be 1 or more")
	}
	return cursor, cmp.Or(err, checkSearch(args.Search))
}

func listActivities(ctx context.Context, c *call, args listActivitiesArgs) (reply, error) {
	cursor, err := args.resume()
	var p period
	if err == nil {
		p, err = c.period(ctx, args.periodArgs)
	}
	if err != nil {
		return reply{}, withCalls(err, format.Call("list_activities", "after", "30d"))
	}
	// Without a first day or a ranking, only the newest are read: a whole history
	// takes a good part of Strava's rate limit.
	order, filter := activityOrderNamed(args.Sort), activity.Filter{Search: args.Search}
	if strings.TrimSpace(args.After) == "" && order.key == nil {
		filter.Limit = cursor.offset + args.Limit + min(cursor.offset, listShift)
	}
	list, err := c.list(ctx, p, filter)
	if err != nil {
		return reply{}, err
	}
	found, style := list.Activities, figureStyle{c.style(ctx, "")}
	count := textIf(!list.More, textIf(list.Incomplete != "", "At least ")+format.Plural(len(found), "activity", "activities"))
	head := format.Lines(
		format.Dots("📋 "+cmp.Or(count, "Activities"), p.label(), searchLabel(args.Search)),
		p.notes(list, c.Budget/5))
	if len(found) == 0 {
		return reply{text: format.Lines(head, noActivitiesFound(ctx, c, p, args))}, nil
	}

	table := activityTable(found, style)
	table.title, table.limit, table.open = order.title, args.Limit, list.More
	if unranked := order.apply(found); unranked > 0 {
		table.note = format.Plural(unranked, "activity lacks", "activities lack") + " that figure, and cannot be ranked."
	}
	table.from = resumeAt(cursor, found, func(a *activity.Activity) string { return a.ID })
	same := p.args()
	same.After = cmp.Or(same.After, textIf(filter.Limit == 0, "all"))
	table.next = func(offset int) string {
		return listCursor{offset, found[max(offset, 1)-1].ID, []string{same.After, same.Before, same.Sport, args.Search, args.Sort, strconv.Itoa(args.Limit)}}.next("list_activities")
	}
	var totals string
	switch {
	case args.Cursor != "":
	case list.More:
		totals = "For totals, give after: a date, or all."
	case len(found) > 1:
		totals = activityTotals(found, style, c.Budget/4)
	}
	heads := []string{format.Lines(head, totals, recordingDevices(found)), format.Lines(head, totals), head}
	return reply{text: fitParts(c.Budget, heads, []listPart{table}, nil)}, nil
}

// noActivitiesFound says what there is instead, and how to see it.
func noActivitiesFound(ctx context.Context, c *call, p period, args listActivitiesArgs) string {
	if p.sport == "" && args.Search == "" {
		return textIf(!p.after.IsZero() || !p.before.IsZero(), "For the newest: "+format.Call("list_activities"))
	}
	p.sport = ""
	wider := "Try: " + format.Call("list_activities", "after", p.args().After, "before", p.args().Before)
	if p.after.IsZero() || args.Search != "" { // a second search would take as many requests again
		return wider
	}
	list, _ := c.list(ctx, p, activity.Filter{}) // after an error there is just no hint
	var sports []string
	for _, t := range activity.SumBy(list.Activities, func(s activity.Sport) activity.Sport { return s }) {
		sports = append(sports, t.Sport.Label())
	}
	return format.Lines(format.Labelled("Sports on these days:", format.Shorten(format.Commas(sports...), 150)), wider)
}

// activityTable returns the rows of activities, which may be sorted later.
func activityTable(activities []*activity.Activity, style figureStyle) listPart {
	return listPart{
		n:      len(activities),
		header: []string{"id", "start", "sport", "name", "distance", "moving time", "pace or speed", style.column("climb", units.Elevation), "avg bpm", "avg W", "relative effort"},
		row: func(i int) []string {
			a := activities[i]
			s := style.of(a.Sport)
			return []string{
				a.ID, format.DateTime(a.Start), format.Commas(a.Sport.Label(), activityTags(a)), quotedIfAny(a.Name),
				s.fact("", units.Distance, a.Distance.Positive()), s.cell(units.Time, a.Time().Positive()), s.fact("", s.Motion(), a.Speed()),
				s.cell(units.Elevation, climbOf(a, a.Figures)), s.cell(units.HeartRate, a.AverageHeartRate.Positive()),
				powerCell(a.AveragePower, a.EstimatedPower), wholeNumber(a.RelativeEffort),
			}
		},
	}
}

// activityTags returns what the athlete marked an activity as.
func activityTags(a *activity.Activity) string {
	return format.Commas(textIf(a.Race, "race"), textIf(a.LongRun, "long run"), textIf(a.Workout, "workout"),
		textIf(a.Commute, "commute"), textIf(a.Trainer, "indoor"), textIf(a.Manual, "entered by hand"))
}

// climbOf returns the elevation gain in the figures of a or of one of its laps,
// unless it is a zero that nothing measured.
func climbOf(a *activity.Activity, f activity.Figures) activity.Number {
	if f.Distance.Or(0) > 0 && !a.Manual && !a.Trainer && a.Sport.Gait() != units.Swimming {
		return f.ElevationGain
	}
	return f.ElevationGain.Positive()
}

// activityTotals adds up by kind of sport, or by sport within a single kind.
func activityTotals(activities []*activity.Activity, style figureStyle, maxTokens int) string {
	all, groups := activity.Sum(activities), activity.SumBy(activities, activity.Sport.Family)
	oneKind := len(groups) == 1
	if oneKind {
		all.Sport, groups = groups[0].Sport, activity.SumBy(activities, func(s activity.Sport) activity.Sport { return s })
	} else {
		all.Distance, all.AverageSpeed = activity.Number{}, activity.Number{} // swims and rides do not add up
	}
	first := format.Labelled("Σ Total:", totalsFacts(all, style))
	if len(groups) == 1 {
		return first
	}
	text, _ := format.FitCount(maxTokens, len(groups), func(k int) string {
		lines := []string{first, textIf(oneKind, "Of which:")}
		for _, t := range groups[:k] {
			lines = append(lines, totalsLine(t, style))
		}
		if k < len(groups) {
			lines = append(lines, format.Plural(len(groups)-k, "more sport", "more sports")+": name one as sport for its totals.")
		}
		return format.Lines(lines...)
	})
	return text
}

func totalsLine(t activity.Totals, style figureStyle) string {
	return fmt.Sprintf("%s %s: %s", format.Emoji(t.Sport), t.Sport.Label(), format.Dots(format.Plural(t.Count, "activity", "activities"), totalsFacts(t, style)))
}

func totalsFacts(t activity.Totals, style figureStyle) string {
	s := style.of(t.Sport)
	distance := s.fact("", units.Distance, t.Distance.Positive())
	if distance != "" && t.Unmeasured > 0 {
		distance += " (" + units.Count(t.Unmeasured) + " without a distance)"
	}
	return format.Dots(distance, format.Labelled("moving", units.Clock(t.MovingTime.Positive().Float())),
		s.fact("avg", s.Motion(), t.AverageSpeed), s.fact("climb", units.Elevation, t.ElevationGain.Positive()))
}

// recordingDevices names the first few devices that recorded the activities.
func recordingDevices(activities []*activity.Activity) string {
	var devices []string
	for _, a := range activities {
		if a.Device != "" && !slices.Contains(devices, a.Device) {
			if devices = append(devices, a.Device); len(devices) > 3 {
				break
			}
		}
	}
	for i, device := range devices {
		devices[i] = format.Quote(device, 30)
	}
	if len(devices) > 3 {
		devices[3] = "others"
	}
	return format.Labelled("Recorded by", format.Commas(devices...))
}
