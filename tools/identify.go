package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/render/listing"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
)

// identify replaces each description of an activity in id and ids, such as
// "longest run March 2026", by its id. Anything else is left for the tool to judge.
func (c *call) identify(ctx context.Context, t tool, args toolkit.Arguments) error {
	var given struct {
		ID   string   `json:"id"`
		IDs  []string `json:"ids"`
		Kind string   `json:"kind"`
	}
	named := toolkit.Arguments{"id": args["id"], "ids": args["ids"], "kind": args["kind"]}
	readable := named.Decode(&given) == nil
	ofActivities := !t.OtherID && (given.Kind == "" || given.Kind == string(activity.KindActivity))
	if !readable || !ofActivities || len(given.IDs) > maxCompared {
		return nil
	}
	ids := append(given.IDs, given.ID) //nolint:gocritic // IDs is not used again
	for i, text := range ids {
		id, err := c.idOf(ctx, text, t.Name == "get_activity")
		if err != nil {
			return err
		}
		ids[i] = id
	}
	// Strings always encode.
	if given.ID != "" {
		args["id"], _ = json.Marshal(ids[len(ids)-1])
	}
	if len(ids) > 1 {
		args["ids"], _ = json.Marshal(ids[:len(ids)-1])
	}
	return nil
}

// idOf returns the id of the activity that a text describes, or the text if it is no description.
// With wholeEvents, any leg stands for its multisport event.
func (c *call) idOf(ctx context.Context, text string, wholeEvents bool) (string, error) {
	d, ok := logbook.Describe(text, calendar.WallClock(c.Now))
	if !ok || c.isID(ctx, text) {
		return text, nil
	}
	p, err := c.period(ctx, d.PeriodArgs)
	if err != nil {
		return "", err
	}
	var filter activity.Filter
	if d.Pick == logbook.TheLatest && !d.Narrows() {
		filter.Limit = 1
	}
	c.book(ctx).AwaitIndex()
	list, err := p.List(ctx, c.Source, filter)
	if err != nil {
		return "", err
	}
	if len(list.Activities) == 0 && d.Sport != "" && d.After != "" { // a hike may be saved as a walk
		anySport := p
		anySport.Sport = ""
		others, _ := c.book(ctx).List(anySport) // after an error there is just no hint
		if len(others.Activities) > 0 {
			return "", c.unidentified(ctx, anySport, others, nil)
		}
	}
	if list.Incomplete != "" {
		c.note(format.Warnings("The activity was chosen from an incomplete list. " + list.Incomplete))
	}
	found := slices.DeleteFunc(slices.Clone(list.Activities), func(a *activity.Activity) bool {
		return !d.Fits(a)
	})
	if d.Pick == logbook.TheLongest {
		listing.OrderNamed("time").Apply(found) // for those without a distance
		listing.OrderNamed("distance").Apply(found)
	}
	if len(found) == 1 || len(found) > 0 && (d.Pick != logbook.TheOnly || wholeEvents && ofOneEvent(found)) {
		return found[0].ID, nil
	}
	return "", c.unidentified(ctx, p, list, found)
}

func ofOneEvent(legs []*activity.Activity) bool {
	event := legs[0].Event
	return event != nil && len(legs) == len(event.Legs) &&
		!slices.ContainsFunc(legs, func(a *activity.Activity) bool { return a.Event == nil })
}

// unidentified says what there is, where no activity or several fit a description.
func (c *call) unidentified(
	ctx context.Context, p logbook.Period, list activity.Listing, found []*activity.Activity,
) error {
	style := render.Style{Style: c.style(ctx, "")}
	same := p.Args()
	var why string
	switch {
	case len(found) > 0:
		why = fmt.Sprintf("%d activities match: give an id, or add the sport, latest or longest. %s",
			len(found), listing.Candidates(found, style))
	case len(list.Activities) > 0:
		why = fmt.Sprintf("no activity has that sport, distance, time of day or name (%s). Others: %s",
			render.Period(p), listing.Candidates(list.Activities, style))
	default:
		nearest := listing.Nearest(c.book(ctx).Nearest(p), style)
		why = format.Lines("there is no activity: "+render.Period(p)+".", render.Notes(p, list, c.Budget/5), nearest)
		same.After, same.Before = "", ""
	}
	next := format.Call("list_activities", "after", same.After, "before", same.Before, "sport", same.Sport)
	return toolkit.WithCalls(errors.New(why), next)
}

// isID reports whether a text that reads like a description is the id of an activity all the same.
func (c *call) isID(ctx context.Context, text string) bool {
	var ref toolkit.Ref
	if ref.UnmarshalText([]byte(text)) != nil {
		return false
	}
	_, err := c.Source.Activity(ctx, ref.ID)
	return err == nil
}
