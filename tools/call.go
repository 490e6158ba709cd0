package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

const (
	minBudget    = 1000 // the least that max_tokens may ask for
	footerTokens = 160  // the most that the notes at the end of a reply may take
)

// A call is one use of a tool. Its Budget is what the handler may spend: the
// footer is already paid for.
type call struct {
	Env
	started   time.Time // by the real clock, from which a host's patience runs
	footer    string
	total     int // the limit on the whole reply
	maxTokens int // the caller's own limit, if it lowered the budget
}

func newCall(env Env) *call {
	c := &call{Env: env, total: env.Budget, started: time.Now()}
	if c.Now.IsZero() {
		c.Now = time.Now()
	}
	if len(env.Notes) > 0 {
		c.footer = format.Shorten(format.Lines(env.Notes...), max(footerTokens, env.Budget/20))
		c.Budget -= budget.Estimate(c.footer) + 2
	}
	return c
}

// limit lowers the budget to maxTokens, if that is given and lower.
func (c *call) limit(maxTokens int) error {
	if maxTokens != 0 && maxTokens < minBudget {
		return fmt.Errorf("max_tokens must be at least %d", minBudget)
	}
	if maxTokens != 0 && maxTokens < c.total {
		env := c.Env
		env.Budget = maxTokens
		*c = *newCall(env)
		c.maxTokens = maxTokens
	}
	return nil
}

// athlete returns the athlete, or one of whom nothing is known: no tool that
// merely wants units or thresholds should fail for want of a profile.
func (c *call) athlete(ctx context.Context) *activity.Athlete {
	if a, err := c.Source.Athlete(ctx); err == nil && a != nil {
		return a
	}
	return &activity.Athlete{}
}

// style returns how to show the figures of a sport.
func (c *call) style(ctx context.Context, sport activity.Sport) units.Style {
	system := c.Units
	if system == "" {
		system = cmp.Or(c.athlete(ctx).Units, units.Metric)
	}
	return units.Style{System: system, Gait: sport.Gait()}
}

// location returns the zone of the athlete's days: the setting, else the
// athlete's, else that of the latest activity, else the machine's.
func (c *call) location(ctx context.Context) *time.Location {
	if c.Location != nil {
		return c.Location
	}
	if loc := c.athlete(ctx).Location; loc != nil {
		return loc
	}
	if latest, err := c.Source.List(ctx, activity.Filter{Limit: 1}); err == nil && len(latest.Activities) > 0 && !latest.Activities[0].Start.IsZero() {
		return latest.Activities[0].Start.Location()
	}
	return time.Local
}

// rangeArgs are the arguments that select part of a recording.
type rangeArgs struct {
	From string `json:"from" help:"Like 45:00, 12.5km or lap 3"`
	To   string `json:"to"`
}

// A selection is the part of a recording that a call is about.
type selection struct {
	*activity.Recording
	rangeArgs
	span  streams.Span
	style units.Style
}

// open fetches a recording and finds a range in it.
func (c *call) open(ctx context.Context, kind activity.Kind, r ref, within rangeArgs) (selection, error) {
	id, err := r.as(kind)
	if err != nil {
		return selection{}, err
	}
	rec, err := c.Source.Recording(ctx, kind, id)
	if err != nil {
		return selection{}, sourceError(err, kind, id)
	}
	s := selection{Recording: rec, rangeArgs: within, style: c.style(ctx, rec.Activity.Sport)}
	if s.span, err = laps.Range(rec, within.From, within.To); err != nil {
		return s, withCalls(err, format.Call("get_streams", "id", rec.Activity.ID, "kind", kindArgument(kind), "mode", "features"))
	}
	return s, nil
}

// kindArgument returns the kind as get_streams needs to be told it.
func kindArgument(kind activity.Kind) string {
	if kind == activity.KindActivity {
		return ""
	}
	return string(kind)
}

// heading returns the lines that open a reply about the selection: the
// activity, the range if it is not all of it, and what is amiss with the data,
// within a fifth of the budget.
func (s selection) heading(maxTokens int) string {
	var within string
	if s.span != s.Set.All() {
		within = format.Labelled("Range:", format.Extent(s.Set, s.span, s.style))
	}
	warnings := slices.Concat(s.Activity.Warnings, s.Set.Notes())
	if s.DetailErr != nil {
		warnings = append(warnings, "The name, sport and laps could not be fetched: "+s.DetailErr.Error())
	}
	return format.Lines(format.Heading(s.Activity), within, format.Shorten(format.Warnings(warnings...), maxTokens/5))
}
