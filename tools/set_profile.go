package tools

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/calendar"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/render/listing"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/units"
)

func setProfileTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name: "set_profile",
		Description: `Keep a threshold that the athlete states ("my FTP has been 260 since June"). ` +
			"Saved locally.",
		Effect:  toolkit.WritesLocally,
		Example: format.Call("get_athlete", "include", []string{"thresholds"}),
	}, setProfile)
}

type profileArgs struct {
	Since string `json:"since" help:"A date, or all. Default: today"`
	Sport string `json:"sport"`
	toolkit.ThresholdArgs
	Weight string   `json:"weight" help:"Like 70kg"`
	Remove []string `json:"remove" help:"Names to take back for that date, or all"`
}

func setProfile(ctx context.Context, c *call, args profileArgs) (toolkit.Reply, error) {
	if c.AthleteFile == "" {
		return toolkit.Reply{}, errors.New("this server has no home folder to keep it in: pass thresholds as arguments")
	}
	system := c.style(ctx, "").System
	change, err := args.change(calendar.WallClock(c.Now.In(c.location(ctx))), system)
	if err != nil {
		return toolkit.Reply{}, fmt.Errorf("nothing was changed: %w", err)
	}
	var removed []profile.Entry
	err = profile.Update(ctx, c.AthleteFile, func(f *profile.File) (err error) {
		removed, err = f.Apply(change, system, profile.ValuesOf(c.Thresholds))
		c.told = *f
		return err
	})
	if err != nil {
		return toolkit.Reply{}, fmt.Errorf("nothing was changed: %w", err)
	}
	return toolkit.Reply{Text: listing.ProfileChange(change.Set, removed, c.told.Entries, system)}, nil
}

// change reads the arguments, given the wall clock now.
func (args profileArgs) change(now time.Time, system units.System) (change profile.Change, err error) {
	change.Since, err = profile.ParseSince(args.Since, now)
	if err != nil {
		return change, err
	}
	change.Sport, err = profile.ParseSport(args.Sport)
	if err != nil {
		return change, err
	}
	change.Set, err = args.Entries(change.Sport, system)
	if err != nil {
		return change, err
	}
	change.Set[0].Values[profile.Weight], err = profile.ParseWeight(args.Weight, system)
	if err != nil {
		return change, err
	}
	return change.Removing(args.Remove)
}
