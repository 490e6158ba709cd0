package tools

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/streams"
)

func queryStreamsTool() definition {
	return define(spec{
		name: "query_streams",
		description: "Exact answer to one question about an activity, from all its samples: peak power and when, fastest km, best 20 minutes, " +
			"pace per lap or split, time in a zone, cadence on climbs, sprints, stops, dropouts. " +
			"Streams: heartrate watts pace speed cadence altitude grade temp time distance.",
		effect:  reads,
		example: format.Call("query_streams", "id", "latest", "select", []string{"avg(pace)", "duration"}, "group_by", "km"),
	}, queryStreams)
}

type queryArgs struct {
	ID      ref      `json:"id" required:"true"`
	Select  []string `json:"select" help:"avg(heartrate), likewise min max median p95 sd first last trend; best(watts,5min), best(pace,1km), corr(watts,heartrate), np, work, gain, gap, duration, distance"`
	Where   string   `json:"where" help:"Like: grade > 5 and (pace < 4:30 or speed > 30km/h); lap in (2,4); watts > ftp and duration >= 30s; heartrate is missing; stopped"`
	GroupBy string   `json:"group_by" help:"lap, km, mile, 10min, 400m, half, zone(heartrate), bin(grade,2), or stretch (each unbroken run matching where)"`
	rangeArgs
}

func queryStreams(ctx context.Context, c *call, args queryArgs) (reply, error) {
	s, err := c.open(ctx, activity.KindActivity, args.ID, args.rangeArgs)
	if err != nil {
		return reply{}, err
	}
	args.ID = ref{id: s.Activity.ID}
	subject := query.Subject{
		Recording: s.Recording, Span: s.span, Style: s.style, ByLap: strings.Contains(strings.ToLower(s.From+s.To), "lap"),
		Profile: func() analysis.Profile { return c.profile(ctx, s.Activity, thresholdArgs{}) },
		ZonesOf: func(k streams.Key) (analysis.Zones, bool) { return c.zones(ctx, s.Activity, k, thresholdArgs{}) },
	}
	q, err := query.Parse(args.request(), subject)
	if err != nil {
		next := args.mended(err, subject).call()
		if !format.Fits(next, c.Budget/3) {
			next = queryArgs{ID: args.ID}.call()
		}
		return reply{}, withCalls(err, next)
	}
	result, err := q.Run()
	if err != nil {
		args.GroupBy = ""
		return reply{}, withCalls(err, args.call())
	}
	return reply{text: queryView{s, args, q, result}.fit(c.Budget)}, nil
}

func (a queryArgs) request() query.Request {
	return query.Request{Select: a.Select, Where: a.Where, GroupBy: a.GroupBy}
}

func (a queryArgs) call() string {
	return format.Call("query_streams", "id", a.ID.id, "select", a.Select, "where", a.Where, "group_by", a.GroupBy, "from", a.From, "to", a.To)
}

// mended returns the nearest arguments that can be read: each misspelt word is
// replaced, and what is still wrong is left out.
func (a queryArgs) mended(err error, subject query.Subject) queryArgs {
	const attempts = 8
	for range attempts {
		m, ok := errors.AsType[*query.Mistake](err)
		if !ok {
			return a
		}
		switch m.Clause {
		case "where":
			a.Where = m.Mended
		case "group_by":
			a.GroupBy = m.Mended
		default:
			a.Select = slices.Clone(a.Select)
			a.Select[slices.Index(a.Select, m.Typed)] = m.Mended
			a.Select = slices.DeleteFunc(a.Select, func(item string) bool { return item == "" })
		}
		_, err = query.Parse(a.request(), subject)
	}
	return queryArgs{ID: a.ID, rangeArgs: a.rangeArgs}
}
