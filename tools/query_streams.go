package tools

import (
	"context"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/internal/render/answer"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
)

func queryStreamsTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name: "query_streams",
		Description: "Exact answer to one question about an activity: peak power and when, fastest km, " +
			"best 20 minutes, pace per lap or split, time in a zone, cadence on climbs, sprints, stops, dropouts. " +
			"Streams: heartrate watts pace speed cadence altitude grade temp time distance kj wbal wkg, " +
			"smooth(watts,30s), and a file's own, like balance.",
		Effect: toolkit.Reads,
		Example: format.Call("query_streams",
			"id", "latest", "select", []string{"avg(pace)", "duration"}, "group_by", "km"),
	}, queryStreams)
}

type queryArgs struct {
	ID      toolkit.Ref `json:"id" required:"true" help:"Id, latest, or words: 2026-07-09, latest run, longest ride 2025-03"`
	Select  []string    `json:"select" help:"avg(heartrate), likewise min max median p95 sd first last trend; best(watts,5min), best(pace,1km), corr(watts,heartrate), time_in(watts>0.9*ftp), np, tss, load, ef, decoupling, fade, work, gain, loss, gap, duration, elapsed, distance; arithmetic"`
	Where   string      `json:"where" help:"grade > 5 and (pace < 4:30 or kj > 900); lap in (2,4); smooth(watts,30s) > ftp and duration >= 30s; heartrate is missing; stopped"`
	GroupBy string      `json:"group_by" help:"lap, km, mile, 10min, 400m, half, ends(5km) (first and last), zone(heartrate), bin(grade,2), bin(kj,1000), or stretch (each unbroken run matching where)"`
	toolkit.RangeArgs
	toolkit.ThresholdArgs
}

func queryStreams(ctx context.Context, c *call, args queryArgs) (toolkit.Reply, error) {
	if err := c.override(ctx, args.ThresholdArgs); err != nil {
		return toolkit.Reply{}, err
	}
	s, err := c.open(ctx, activity.KindActivity, args.ID, args.RangeArgs)
	if err != nil {
		return toolkit.Reply{}, err
	}
	request := query.Request{Select: args.Select, Where: args.Where, GroupBy: args.GroupBy}
	subject := query.Subject{Subject: s.Over(s.Set.All()), Span: s.Span}
	q, request, lacking, err := query.ParseRecorded(request, subject)
	if err != nil {
		next := answer.Call(s, request.Mended(err, subject))
		if !format.Fits(next, c.Budget/3) {
			next = format.Call("query_streams", "id", s.Activity.ID)
		}
		return toolkit.Reply{}, toolkit.WithCalls(err, next)
	}
	c.note(answer.Lacking(lacking))
	result, err := q.Run()
	if err != nil {
		request.GroupBy = ""
		return toolkit.Reply{}, toolkit.WithCalls(err, answer.Call(s, request))
	}
	return toolkit.Reply{Text: answer.Text(s, request, q, result, c.Budget)}, nil
}
