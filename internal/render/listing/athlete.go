package listing

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/units"
)

// An Athlete shows the athlete, with the thresholds of a day, within a budget.
type Athlete struct {
	Own *activity.Athlete
	render.Style
	Book   *logbook.Book
	Day    time.Time
	Ever   logbook.Period // all dates
	Budget int
}

// Text returns the parts below the profile or, if they are resumed, below the name alone.
func (v Athlete) Text(parts []render.Part, asked, resumed bool) string {
	id := render.TextIf(v.Own.URL != "", v.Own.ID)
	name := cmp.Or(render.QuotedIfAny(v.Own.Name), "The athlete")
	heads := []string{format.Dots("👤 "+name, format.Labelled("id", id))}
	switch {
	case !asked:
		heads[0] = format.Lines(heads[0], v.profile(), "Also: "+v.call([]string{"gear", "clubs"}))
	case !resumed:
		heads = []string{format.Lines(heads[0], v.profile()), heads[0]}
	}
	return render.FitParts(v.Budget, heads, parts, v.call)
}

func (Athlete) call(include []string) string {
	return format.Call("get_athlete", "include", include)
}

// restricted reports whether Strava sent only the public part of the profile.
func (v Athlete) restricted() bool { return v.Own.URL != "" && !v.Own.GearKnown }

func (v Athlete) profile() string {
	a := v.Own
	return format.Lines(
		format.Labelled("🪪", format.Dots(
			format.Labelled("username", render.QuotedIfAny(a.Username)),
			map[string]string{"F": "female", "M": "male"}[a.Sex],
			format.Labelled("in", render.QuotedIfAny(a.Place)),
			format.Labelled("joined", format.Date(a.Joined)),
			render.TextIf(a.Subscriber, "subscriber"),
			string(v.System)+" units")),
		format.Labelled("💪", v.current()),
		format.Labelled("👥", format.Dots(
			render.Counted(a.Followers, "follower", "followers"),
			format.Labelled("following", render.WholeNumber(a.Following)))),
		render.LabelledBlock("📝 Bio:", a.Bio, v.Budget/10),
		format.Labelled("View on Strava:", a.URL),
	)
}

// Stats returns Strava's totals or, where there is no Strava to ask, the listing's.
func (v Athlete) Stats(stats activity.Stats, err error) render.Part {
	const title = "📊 Totals"
	basis := ", by Strava: only rides, runs and swims that everyone can see"
	note := "To count every activity: " + format.Call("list_activities", "after", "this year")
	if errors.Is(err, activity.ErrUnavailable) {
		basis = ", added up from the activities"
		stats, note, err = v.statsFromListing()
	}
	if err != nil {
		return render.FailedPart(title, err)
	}
	var rows [][]string
	for i, group := range [][]activity.Totals{stats.Recent, stats.Year, stats.All} {
		when := []string{"Last 4 weeks", "This year", "All time"}[i]
		if len(group) == 0 {
			rows = append(rows, []string{when, "none found"})
		}
		for _, t := range group {
			s := v.Of(t.Sport)
			rows = append(rows, []string{
				when, t.Sport.Label(), units.Count(t.Count),
				s.Fact("", units.Distance, t.Distance.Positive()),
				render.HoursCell(t.MovingTime), render.HoursCell(t.ElapsedTime),
				s.Cell(units.Elevation, t.ElevationGain.Positive()),
			})
		}
	}
	biggest := format.Dots(
		v.Fact("Longest ride:", units.Distance, stats.LongestRide),
		v.Fact("Biggest climb:", units.Elevation, stats.BiggestClimb))
	return render.Part{
		Title: title + basis, N: len(rows), Row: func(i int) []string { return rows[i] },
		Header: []string{
			"period", "sport", "activities", "distance", "moving h:mm:ss", "elapsed",
			v.Column("climb", units.Elevation),
		},
		Note: format.Lines(biggest, note),
	}
}

// history returns every activity, with the warnings that go with them.
func (v Athlete) history() (all []*activity.Activity, notes string, err error) {
	list, err := v.Book.List(v.Ever)
	return list.Activities, render.Notes(v.Ever, list, v.Budget/6), err
}

func (v Athlete) statsFromListing() (stats activity.Stats, notes string, _ error) {
	all, notes, err := v.history()
	if err != nil {
		return stats, "", err
	}
	p := v.Ever
	since := func(day time.Time) []activity.Totals {
		p.After = calendar.OnClock(day, p.Now.Location())
		held := slices.DeleteFunc(slices.Clone(all), func(a *activity.Activity) bool { return !p.Holds(a) })
		return activity.SumBy(held, activity.Sport.Family)
	}
	const fourWeeks = 28 // days, today included
	today := calendar.Day(p.Now)
	stats = activity.Stats{
		Recent: since(today.AddDate(0, 0, 1-fourWeeks)),
		Year:   since(today.AddDate(0, 0, 1-today.YearDay())),
		All:    activity.SumBy(all, activity.Sport.Family),
	}
	counted := OrderNamed("distance").Key // absent where the distance holds no record
	for _, a := range all {
		if a.Sport.Family() == activity.Ride && counted(a).Or(0) > stats.LongestRide.Or(0) {
			stats.LongestRide = a.Distance
		}
	}
	return stats, notes, nil
}

// Clubs returns the athlete's clubs.
func (v Athlete) Clubs(list activity.List[activity.Club], err error) render.Part {
	p := render.FetchedPart("🤝 Clubs", list, err, func(club activity.Club) []string {
		if i := slices.IndexFunc(v.Own.Clubs, func(own activity.Club) bool { return own.ID == club.ID }); i >= 0 {
			club.Role = v.Own.Clubs[i].Role
		}
		return []string{
			club.ID, render.QuotedIfAny(club.Name),
			render.TextIf(club.Sport != "", activity.Sport(club.Sport).Label()),
			render.WholeNumber(club.Members), render.QuotedIfAny(club.Place),
			format.Commas(render.TextIf(club.Private, "private"), format.Labelled("you are", club.Role)),
		}
	})
	p.Header = []string{"id", "name", "sport", "members", "place", "notes"}
	p.Limit = render.CatalogRows
	return p
}
