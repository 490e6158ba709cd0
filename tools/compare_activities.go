package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/compare"
	"github.com/mcp-strava/mcp-strava/units"
)

const maxCompared = 5

func compareActivitiesTool() definition {
	return define(spec{
		name:        "compare_activities",
		description: "Compare 2 to 5 runs or rides side by side, whole or over one range: differences in pace, heart rate and power from the first, and where time was won or lost.",
		effect:      reads,
		example:     format.Call("list_activities"),
	}, compareActivities)
}

type compareArgs struct {
	IDs []ref `json:"ids" required:"true"`
	rangeArgs
}

func compareActivities(ctx context.Context, c *call, args compareArgs) (reply, error) {
	if n := len(args.IDs); n < 2 || n > maxCompared {
		return reply{}, withCalls(fmt.Errorf("give 2 to %d ids, not %d", maxCompared, n), format.Call("list_activities"))
	}
	v := compareView{whole: strings.TrimSpace(args.From+args.To) == ""}
	for _, id := range args.IDs {
		e, err := c.compareEntry(ctx, id, args.rangeArgs, v.whole)
		if err != nil {
			return reply{}, fmt.Errorf("nothing was compared, because of id %s: %w", id.id, err)
		}
		v.entries = append(v.entries, e)
	}
	first := v.entries[0].Activity.Sport
	v.style = c.style(ctx, first)
	if v.mixed = slices.ContainsFunc(v.entries, func(e compare.Entry) bool { return e.Activity.Sport.Gait() != first.Gait() }); v.mixed {
		v.style.Gait = units.Other
	}
	v.rows = compare.Rows(v.entries, v.whole)
	v.race, v.raced = compare.NewRace(v.entries, strings.TrimSpace(args.From) == "")
	return reply{text: v.fit(c.Budget)}, nil
}

// compareEntry fetches one activity. One without a recording still has its totals.
func (c *call) compareEntry(ctx context.Context, id ref, within rangeArgs, whole bool) (compare.Entry, error) {
	s, err := c.open(ctx, activity.KindActivity, id, within)
	if whole && errors.Is(err, activity.ErrNoRecording) {
		a, err := c.Source.Activity(ctx, id.id)
		return compare.Entry{Activity: a}, err
	}
	if err != nil {
		return compare.Entry{}, err
	}
	return compare.Entry{Activity: s.Activity, Set: s.Set, Span: s.span}, nil
}
