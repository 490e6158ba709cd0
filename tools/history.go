package tools

import (
	"context"
	"sync"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
)

// A History supplies what training history needs of many recordings, in a form
// that is private to this module.
type History interface {
	// Digests returns by id the digests that it has of the listed activities, nil
	// for one that it found to have no recording. If making one is costly it
	// makes only some of the wanted ones, in order, and unread says why it stopped.
	Digests(
		ctx context.Context, listed, wanted []*activity.Activity,
	) (digests map[string][]byte, unread string, err error)
}

// book returns the athlete's activities and thresholds, as this call sees them.
func (c *call) book(ctx context.Context) *logbook.Book {
	if c.opened != nil {
		return c.opened
	}
	own := c.athlete(ctx)
	c.opened = logbook.Open(ctx, logbook.Options{
		Source:     c.Source,
		Digests:    c.History,
		Recordings: c.recordings(),
		Deadline:   c.deadline(),
		Zone:       c.Location,
		Athlete: profile.Athlete{
			Entries:  c.told.Entries,
			Settings: profile.ValuesOf(c.Thresholds),
			Undated:  profile.ValuesOf(own.Thresholds),
			Female:   own.Sex == "F",
			Zones: sync.OnceValue(func() activity.Zones {
				zones, _ := c.Source.Zones(ctx) // thresholds serve without them
				return zones
			}),
		},
	})
	return c.opened
}

// recordings returns the fastest way to the samples of many activities.
func (c *call) recordings() logbook.Recordings {
	if stored, ok := c.History.(logbook.Recordings); ok {
		return stored
	}
	return logbook.OneAtATime(c.Source.Recording)
}

// readingPatience is how long a call reads recordings. The least patient hosts wait 30 seconds.
const readingPatience = 20 * time.Second

// deadline returns when the call must answer with what it has, or zero if it need not.
func (c *call) deadline() time.Time {
	if c.Patient {
		return time.Time{}
	}
	return c.started.Add(readingPatience)
}

// override puts the call's own thresholds before all others.
func (c *call) override(ctx context.Context, args toolkit.ThresholdArgs) (err error) {
	c.overrides = args
	c.book(ctx).Athlete.Arguments, err = args.Entries("", c.style(ctx, "").System)
	return err
}

// period reads the arguments that select days and a sport.
func (c *call) period(ctx context.Context, args logbook.PeriodArgs) (logbook.Period, error) {
	return logbook.NewPeriod(args, c.Now.In(c.location(ctx)), c.Location != nil)
}
