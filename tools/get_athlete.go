package tools

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

type getAthleteArgs struct {
	Include []string `json:"include" enum:"stats,zones,gear,clubs"`
	Cursor  string   `json:"cursor"`
}

func getAthleteTool() definition {
	return define(spec{
		name:        "get_athlete",
		description: "The athlete's profile, FTP, weight, year and all-time totals, training zones, shoe and bike mileage, clubs.",
		effect:      reads,
		example:     format.Call("get_athlete", "include", []string{"stats", "gear"}),
	}, getAthlete)
}

func getAthlete(ctx context.Context, c *call, args getAthleteArgs) (reply, error) {
	var resumed string
	cursor, err := readListCursor("get_athlete", args.Cursor, &resumed)
	if err != nil {
		return reply{}, err
	}
	a, err := c.Source.Athlete(ctx)
	if err != nil {
		return reply{}, err
	}
	v := athleteView{c, a, figureStyle{c.style(ctx, "")}}
	heading := format.Dots("👤 "+cmp.Or(quotedIfAny(a.Name), "The athlete"), format.Labelled("id", textIf(a.URL != "", a.ID)))
	heads, names := []string{format.Lines(heading, v.profile()), heading}, withoutRepeats(args.Include)
	switch {
	case resumed != "":
		heads, names = heads[1:], []string{resumed}
	case len(names) == 0:
		heads, names = []string{format.Lines(heads[0], "Also: "+v.call([]string{"gear", "clubs"}))}, []string{"stats", "zones"}
	}
	var parts []listPart
	for _, name := range names {
		p := v.part(ctx, name)
		p.name, p.from = name, cursor.offset
		p.next = func(offset int) string { return listCursor{offset: offset, args: []string{name}}.next("get_athlete") }
		parts = append(parts, p)
	}
	return reply{text: fitParts(c.Budget, heads, parts, v.call)}, nil
}

// An athleteView shows the athlete.
type athleteView struct {
	c *call
	a *activity.Athlete
	figureStyle
}

func (athleteView) call(include []string) string {
	return format.Call("get_athlete", "include", include)
}

func (v athleteView) part(ctx context.Context, name string) listPart {
	switch name {
	case "stats":
		return v.stats(ctx)
	case "zones":
		return v.zones(ctx)
	case "gear":
		return v.gear(ctx)
	}
	return v.clubs(ctx)
}

// restricted reports whether Strava sent only the public part of the profile.
func (v athleteView) restricted() bool { return v.a.URL != "" && !v.a.GearKnown }

func (v athleteView) profile() string {
	a, set := v.a, v.c.Thresholds
	threshold := func(label string, q units.Quantity, setting, own activity.Number) string {
		return v.fact(label, q, cmp.Or(setting, own)) + textIf(setting.Known(), " (from the settings)")
	}
	noFTP := "no FTP is set"
	if v.restricted() {
		noFTP = "FTP is hidden: this sign-in lacks the profile:read_all permission"
	}
	return format.Lines(
		format.Labelled("🪪", format.Dots(format.Labelled("username", quotedIfAny(a.Username)), map[string]string{"F": "female", "M": "male"}[a.Sex], format.Labelled("in", quotedIfAny(a.Place)),
			format.Labelled("joined", format.Date(a.Joined)), textIf(a.Subscriber, "subscriber"), string(v.System)+" units")),
		format.Labelled("💪", format.Dots(threshold("weight", units.Mass, set.Weight, a.Weight), threshold("FTP", units.Power, set.FTP, a.FTP),
			threshold("max heart rate", units.HeartRate, set.MaxHR, a.MaxHR), threshold("threshold heart rate", units.HeartRate, set.ThresholdHR, a.ThresholdHR),
			threshold("resting heart rate", units.HeartRate, set.RestHR, a.RestHR), textIf(!cmp.Or(set.FTP, a.FTP).Known(), noFTP))),
		format.Labelled("👥", format.Dots(counted(a.Followers, "follower", "followers"), format.Labelled("following", wholeNumber(a.Following)))),
		labelledBlock("📝 Bio:", a.Bio, v.c.Budget/10), format.Labelled("View on Strava:", a.URL),
	)
}

// stats returns Strava's totals or, where there is no Strava to ask, the listing's.
func (v athleteView) stats(ctx context.Context) listPart {
	const title = "📊 Totals"
	basis := ", by Strava: only rides, runs and swims that everyone can see"
	note := "To count every activity: " + format.Call("list_activities", "after", "this year")
	stats, err := allFromCatalog(ctx, v.c, Catalog.Stats)
	if errors.Is(err, activity.ErrUnavailable) {
		basis = ", added up from the activities"
		stats, note, err = v.statsFromListing(ctx)
	}
	if err != nil {
		return failedPart(title, err)
	}
	var rows [][]string
	for i, group := range [][]activity.Totals{stats.Recent, stats.Year, stats.All} {
		when := []string{"Last 4 weeks", "This year", "All time"}[i]
		if len(group) == 0 {
			rows = append(rows, []string{when, "none found"})
		}
		for _, t := range group {
			s := v.of(t.Sport)
			rows = append(rows, []string{
				when, t.Sport.Label(), units.Count(t.Count), s.fact("", units.Distance, t.Distance.Positive()), hoursCell(t.MovingTime), hoursCell(t.ElapsedTime),
				s.cell(units.Elevation, t.ElevationGain.Positive()),
			})
		}
	}
	return listPart{
		title: title + basis, n: len(rows), row: func(i int) []string { return rows[i] },
		header: []string{"period", "sport", "activities", "distance", "moving h:mm:ss", "elapsed", v.column("climb", units.Elevation)},
		note:   format.Lines(format.Dots(v.fact("Longest ride:", units.Distance, stats.LongestRide), v.fact("Biggest climb:", units.Elevation, stats.BiggestClimb)), note),
	}
}

// history returns every activity, with the warnings that go with them.
func (v athleteView) history(ctx context.Context) (all []*activity.Activity, ever period, notes string, err error) {
	if ever, err = v.c.period(ctx, periodArgs{}); err != nil {
		return nil, ever, "", err
	}
	list, err := v.c.list(ctx, ever, activity.Filter{})
	return list.Activities, ever, ever.notes(list, v.c.Budget/6), err
}

func (v athleteView) statsFromListing(ctx context.Context) (stats activity.Stats, notes string, _ error) {
	all, p, notes, err := v.history(ctx)
	since := func(day time.Time) []activity.Totals {
		p.after = calendar.OnClock(day, p.now.Location())
		return activity.SumBy(slices.DeleteFunc(slices.Clone(all), func(a *activity.Activity) bool { return !p.holds(a) }), activity.Sport.Family)
	}
	if err != nil {
		return stats, "", err
	}
	today := calendar.Day(p.now)
	stats = activity.Stats{Recent: since(today.AddDate(0, 0, -27)), Year: since(today.AddDate(0, 0, 1-today.YearDay())), All: activity.SumBy(all, activity.Sport.Family)}
	for _, a := range all {
		if a.Sport.Family() == activity.Ride && a.Distance.Or(0) > stats.LongestRide.Or(0) {
			stats.LongestRide = a.Distance
		}
	}
	return stats, notes, nil
}

// zones returns the zones that the analyses use: the athlete's own, or else those
// that follow from a threshold.
func (v athleteView) zones(ctx context.Context) listPart {
	const title = "🎯 Zones"
	own, err := v.c.Source.Zones(ctx)
	var lines, origins []string
	for _, k := range []streams.Key{streams.HeartRate, streams.Power} {
		info, zones := k.Info(units.Cycling), map[streams.Key][]activity.Zone{streams.HeartRate: own.HeartRate, streams.Power: own.Power}[k]
		if used, ok := v.c.zones(ctx, &activity.Activity{Sport: activity.Ride}, k, thresholdArgs{}); ok && used.Basis != analysis.OwnZones {
			zones, origins = nil, append(origins, info.Label+" zones follow from "+zonesOrigin(used)+".")
			for i, floor := range used.Floors {
				if zones = append(zones, activity.Zone{Min: floor}); i > 0 {
					zones[i-1].Max = activity.Some(floor - 1)
				}
			}
		}
		lines = append(lines, v.zoneLines(info.Label, info.Quantity, zones)...)
	}
	switch {
	case len(lines) == 0 && err != nil:
		return failedPart(title, err)
	case len(lines) == 0:
		return listPart{title: title + ": none are set. They follow from MCP_STRAVA_MAX_HR, MCP_STRAVA_THRESHOLD_HR or MCP_STRAVA_FTP, once one is set."}
	case err != nil:
		origins = append(origins, failedPart("Your own zones", err).title)
	}
	p := linesPart(title, lines)
	p.note = format.Lines(origins...)
	return p
}

func (v athleteView) clubs(ctx context.Context) listPart {
	list, err := allFromCatalog(ctx, v.c, Catalog.Clubs)
	p := fetchedPart("🤝 Clubs", list, err, func(club activity.Club) []string {
		if i := slices.IndexFunc(v.a.Clubs, func(own activity.Club) bool { return own.ID == club.ID }); i >= 0 {
			club.Role = v.a.Clubs[i].Role
		}
		return []string{
			club.ID, quotedIfAny(club.Name), textIf(club.Sport != "", activity.Sport(club.Sport).Label()), wholeNumber(club.Members), quotedIfAny(club.Place),
			format.Commas(textIf(club.Private, "private"), format.Labelled("you are", club.Role)),
		}
	})
	p.header, p.limit = []string{"id", "name", "sport", "members", "place", "notes"}, catalogRows
	return p
}
