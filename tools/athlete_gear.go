package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/units"
)

// gearDetails is the most bikes and shoes whose details are fetched: each takes a request.
const gearDetails = 12

const gearTitle = "⚙️ Gear"

func (v athleteView) gear(ctx context.Context) listPart {
	switch {
	case v.a.GearKnown:
	case v.restricted():
		return listPart{title: gearTitle + ": not shown. This sign-in lacks the profile:read_all permission. To grant it: " + format.Call("connect_strava")}
	default:
		return v.gearFromListing(ctx)
	}
	list := activity.List[activity.Gear]{Items: slices.Clone(v.a.Gear)}
	if len(list.Items) > gearDetails {
		list.Incomplete = fmt.Sprintf("Brand, model and notes were fetched only for the first %d.", gearDetails)
	}
	var group errgroup.Group
	group.SetLimit(4)
	errs := make([]error, gearDetails)
	for i, g := range list.Items[:min(len(list.Items), gearDetails)] {
		group.Go(func() error {
			if list.Items[i], errs[i] = fromCatalog(ctx, v.c, Catalog.Gear, g.ID); errs[i] != nil {
				list.Items[i] = g
			}
			return errs[i]
		})
	}
	if group.Wait() != nil {
		list.Incomplete = "Some brands, models and notes are missing. " + cmp.Or(errs...).Error()
	}
	return fetchedPart(gearTitle+" in use", list, nil, func(g activity.Gear) []string { return []string{v.gearLine(g)} })
}

func (v athleteView) gearLine(g activity.Gear) string {
	kind := "👟 Shoes"
	if g.Bike {
		kind = "🚲 Bike"
	}
	model := strings.TrimSpace(g.Brand + " " + g.Model)
	return format.Dots(format.Labelled(kind, format.Name(g.Name)), v.fact("", units.Distance, g.Distance),
		textIf(!strings.Contains(g.Name, model), format.Labelled("model", format.Name(model))),
		textIf(!strings.Contains(g.Name, g.Nickname), format.Labelled("nickname", format.Name(g.Nickname))),
		format.Labelled("frame:", g.Frame), v.fact("", units.Mass, g.Weight), textIf(g.Primary, "default"), textIf(g.Retired, "retired"),
		"id "+g.ID, format.Labelled("notes", quotedIfAny(g.Description)))
}

// gearFromListing adds up the activities that name each bike or pair of shoes.
func (v athleteView) gearFromListing(ctx context.Context) listPart {
	all, _, notes, err := v.history(ctx)
	if err != nil {
		return failedPart(gearTitle, err)
	}
	var names []string // the most recently used first
	uses := map[string][]*activity.Activity{}
	for _, a := range all {
		if name := cmp.Or(a.Gear, a.GearID); name != "" {
			if uses[name] = append(uses[name], a); len(uses[name]) == 1 {
				names = append(names, name)
			}
		}
	}
	if len(names) == 0 {
		return listPart{title: gearTitle + ": no activity names any.", note: notes}
	}
	return listPart{
		title: gearTitle + ", added up from the activities", n: len(names), note: notes,
		header: []string{"name", "activities", v.Unit(units.Distance), "moving h:mm:ss", "last used"},
		row: func(i int) []string {
			used := uses[names[i]]
			t := activity.Sum(used)
			return []string{format.Name(names[i]), units.Count(t.Count), v.cell(units.Distance, t.Distance), hoursCell(t.MovingTime), format.Date(used[0].Start)}
		},
	}
}
