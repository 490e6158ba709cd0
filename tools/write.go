package tools

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/sportname"
)

// A Writer changes things on Strava. A create or an append with the same repeat
// number happens once, however often it is asked for.
type Writer interface {
	Update(ctx context.Context, id string, edit activity.Edit, appendText string, repeat int) (activity.Write, error)
	Create(ctx context.Context, draft activity.Draft, repeat int) (activity.Write, error)
	Star(ctx context.Context, segmentID string, starred bool) (name string, err error)
}

var errNoWriter = errors.New("this server cannot write to Strava")

// writeArgs are the arguments that creating and editing share.
type writeArgs struct {
	Commute *bool `json:"commute"`
	Trainer *bool `json:"trainer"`
	Repeat  int   `json:"repeat" help:"1, 2… duplicates on purpose"`
}

// writeSport returns Strava's name for a sport. One that is not known here is
// left for Strava to judge, since its list keeps growing.
func writeSport(name string) (activity.Sport, error) {
	sport, _ := sportname.Parse[activity.Sport](name)
	if sport == "" {
		return "", fmt.Errorf("%.40q is not a sport: "+
			"write one such as Run, TrailRun, Ride, Swim, Walk, WeightTraining or Workout", name)
	}
	return sport, nil
}

// writeAgain says how to repeat a write on purpose.
func writeAgain(what string, repeat int) string {
	return fmt.Sprintf(`To %s on purpose, repeat this call with "repeat":%d.`, what, repeat+1)
}
