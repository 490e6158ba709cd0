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
	"github.com/mcp-strava/mcp-strava/internal/fit"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/units"
)

// footerTokens is the most that the notes at the end of a reply may take, unless a twentieth of the budget is more.
const footerTokens = 160

// sectionTokens is what the blank line before a section of a reply costs.
const sectionTokens = 2

// A call is one use of a tool. Its Budget is what the handler may spend: the
// footer is already paid for.
type call struct {
	Env
	started   time.Time // by the real clock, from which a host's patience runs
	footer    string
	total     int // the limit on the whole reply
	maxTokens int // the caller's own limit, if it lowered the budget

	told      profile.File // what the athlete told us; empty if it cannot be read
	overrides toolkit.ThresholdArgs
	opened    *logbook.Book
}

func newCall(env Env) *call {
	c := &call{Env: env, total: env.Budget, started: time.Now()}
	c.Notes = slices.Clone(env.Notes)
	if c.Now.IsZero() {
		c.Now = time.Now()
	}
	if env.AthleteFile != "" {
		told, err := profile.Read(env.AthleteFile)
		if err == nil {
			c.told = *told
		} else {
			c.note(format.Warnings(err.Error() + "; until then nothing in it is used"))
		}
	}
	c.payForFooter()
	return c
}

// note puts a line, unless it is empty, at the top of the footer.
func (c *call) note(line string) {
	if line != "" && !slices.Contains(c.Notes, line) {
		c.Notes = slices.Insert(c.Notes, 0, line)
		c.payForFooter()
	}
}

// payForFooter words the footer, and leaves the handler the rest of the budget.
func (c *call) payForFooter() {
	c.Budget = c.total
	if len(c.Notes) > 0 {
		c.footer = format.Shorten(format.Lines(c.Notes...), max(footerTokens, c.total/20))
		c.Budget -= budget.Estimate(c.footer) + sectionTokens
	}
}

// limit lowers the budget to maxTokens, if that is given and lower.
func (c *call) limit(maxTokens int) error {
	if maxTokens != 0 && maxTokens < fit.MinBudget {
		return fmt.Errorf("max_tokens must be at least %d", fit.MinBudget)
	}
	if maxTokens != 0 && maxTokens < c.total {
		c.total, c.maxTokens = maxTokens, maxTokens
		c.payForFooter()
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
	latest, err := c.Source.List(ctx, activity.Filter{Limit: 1})
	if err == nil && len(latest.Activities) > 0 && !latest.Activities[0].Start.IsZero() {
		return latest.Activities[0].Start.Location()
	}
	return time.Local
}

// open fetches a recording and finds a range in it.
func (c *call) open(
	ctx context.Context, kind activity.Kind, r toolkit.Ref, within toolkit.RangeArgs,
) (s render.Selection, _ error) {
	id, err := r.As(kind)
	if err != nil {
		return s, toolkit.WithCalls(err, toolkit.OpenCall(r))
	}
	rec, err := c.Source.Recording(ctx, kind, id)
	if err != nil {
		return s, toolkit.SourceError(err, kind, id)
	}
	span, err := laps.Range(rec, within.From, within.To)
	if err != nil {
		return s, toolkit.WithCalls(err, toolkit.FeaturesCall(kind, rec.Activity.ID))
	}
	s = render.Selection{RangeArgs: within, Book: c.book(ctx), Overrides: c.overrides}
	s.Subject = c.book(ctx).Subject(rec, c.style(ctx, rec.Activity.Sport))
	return s.Within(span), nil
}
