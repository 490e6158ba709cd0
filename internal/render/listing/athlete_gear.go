package listing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/units"
)

// gearDetails is the most bikes and shoes whose details are fetched: each takes a request.
const gearDetails = 12

// gearRequests is how many of those requests run at once.
const gearRequests = 4

const gearTitle = "⚙️ Gear"

// Gear returns the athlete's bikes and shoes, with the details that fetch has.
func (v Athlete) Gear(fetch func(id string) (activity.Gear, error)) render.Part {
	switch {
	case v.Own.GearKnown:
	case v.restricted():
		const why = "This sign-in lacks the profile:read_all permission."
		return render.Part{Title: gearTitle + ": not shown. " + why + " To grant it: " + format.Call("connect_strava")}
	default:
		return v.gearFromListing()
	}
	list := activity.List[activity.Gear]{Items: slices.Clone(v.Own.Gear)}
	if len(list.Items) > gearDetails {
		list.Incomplete = fmt.Sprintf("Brand, model and notes were fetched only for the first %d.", gearDetails)
	}
	var group errgroup.Group
	group.SetLimit(gearRequests)
	errs := make([]error, gearDetails)
	for i, g := range list.Items[:min(len(list.Items), gearDetails)] {
		group.Go(func() error {
			list.Items[i], errs[i] = fetch(g.ID)
			if errs[i] != nil {
				list.Items[i] = g
			}
			return errs[i]
		})
	}
	if group.Wait() != nil {
		list.Incomplete = "Some brands, models and notes are missing. " + cmp.Or(errs...).Error()
	}
	row := func(g activity.Gear) []string { return []string{v.gearLine(g)} }
	return render.FetchedPart(gearTitle+" in use", list, nil, row)
}

func (v Athlete) gearLine(g activity.Gear) string {
	kind := "👟 Shoes"
	if g.Bike {
		kind = "🚲 Bike"
	}
	model := strings.TrimSpace(g.Brand + " " + g.Model)
	return format.Dots(format.Labelled(kind, format.Name(g.Name)), v.Fact("", units.Distance, g.Distance),
		render.TextIf(!strings.Contains(g.Name, model), format.Labelled("model", format.Name(model))),
		render.TextIf(!strings.Contains(g.Name, g.Nickname), format.Labelled("nickname", format.Name(g.Nickname))),
		format.Labelled("frame:", g.Frame), v.Fact("", units.Mass, g.Weight),
		render.TextIf(g.Primary, "default"), render.TextIf(g.Retired, "retired"),
		"id "+g.ID, format.Labelled("notes", render.QuotedIfAny(g.Description)))
}

// gearFromListing adds up the activities that name each bike or pair of shoes.
func (v Athlete) gearFromListing() render.Part {
	all, notes, err := v.history()
	if err != nil {
		return render.FailedPart(gearTitle, err)
	}
	var names []string // the most recently used first
	uses := map[string][]*activity.Activity{}
	for _, a := range all {
		if name := cmp.Or(a.Gear, a.GearID); name != "" {
			uses[name] = append(uses[name], a)
			if len(uses[name]) == 1 {
				names = append(names, name)
			}
		}
	}
	if len(names) == 0 {
		return render.Part{Title: gearTitle + ": no activity names any.", Note: notes}
	}
	return render.Part{
		Title: gearTitle + ", added up from the activities", N: len(names), Note: notes,
		Header: []string{"name", "activities", v.Unit(units.Distance), "moving h:mm:ss", "last used"},
		Row: func(i int) []string {
			used := uses[names[i]]
			t := activity.Sum(used)
			return []string{
				format.Name(names[i]), units.Count(t.Count), v.Cell(units.Distance, t.Distance),
				render.HoursCell(t.MovingTime), format.Date(used[0].Start),
			}
		},
	}
}
