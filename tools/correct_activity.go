package tools

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/render/listing"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
)

func correctActivityTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name: "correct_activity",
		Description: "Apply the athlete's word on an activity to every tool: exclude a false record, crop it, " +
			"mark a race, give its official distance and time. Saved locally.",
		Effect:  toolkit.WritesLocally,
		Example: format.Call("list_activities"),
	}, correctActivity)
}

type correctArgs struct {
	ID       toolkit.Ref `json:"id" required:"true"`
	Exclude  string      `json:"exclude" enum:"records,all,none"`
	Distance string      `json:"distance" help:"Like 10km"`
	Time     string      `json:"time"`
	Race     *bool       `json:"race"`
	From     string      `json:"from" help:"Keep from here, in the uncropped recording"`
	To       string      `json:"to"`
	Remove   []string    `json:"remove" help:"Names to take back, or all"`
}

// A corrector is a [Source] that applies the athlete's corrections.
type corrector interface {
	Correct(ctx context.Context, id string, change source.Change) (source.Corrected, error)
}

func correctActivity(ctx context.Context, c *call, args correctArgs) (toolkit.Reply, error) {
	src, ok := c.Source.(corrector)
	if !ok {
		return toolkit.Reply{}, errors.New("this server's source of activities takes no corrections")
	}
	id, err := args.ID.As(activity.KindActivity)
	if err != nil {
		return toolkit.Reply{}, toolkit.WithCalls(err, toolkit.OpenCall(args.ID))
	}
	done, err := src.Correct(ctx, id, source.Change{
		Exclude: args.Exclude, Distance: args.Distance, Time: args.Time, Race: args.Race,
		From: args.From, To: args.To, Remove: args.Remove,
	})
	if err != nil && !errors.Is(err, activity.ErrNotFound) {
		err = toolkit.WithCalls(err, format.Call("get_activity", "id", id))
	}
	if err != nil {
		return toolkit.Reply{}, fmt.Errorf("nothing was changed: %w", err)
	}
	return toolkit.Reply{Text: listing.Correction(done, c.style(ctx, done.After.Sport), c.Budget)}, nil
}
