package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/strava"
	"github.com/mcp-strava/mcp-strava/units"
)

// checkStrava tries the sign-in with a few requests, and reports whether there is one.
func (d *doctor) checkStrava(ctx context.Context) (signedIn bool) {
	session, err := d.strava.Session(ctx)
	if errors.Is(err, activity.ErrNotConnected) {
		d.report(unused, "Strava", "%v", err)
		return false
	}
	var athlete *activity.Athlete
	if err == nil {
		athlete, err = d.strava.Athlete(ctx)
	}
	if err != nil {
		d.report(broken, "Strava", "%v", err)
		return true
	}
	d.report(fine, "Strava", "signed in as %s", format.Name(athlete.Name))
	if !session.Renewable {
		d.report(doubtful, "Token", "it cannot be renewed, so it ends within six hours. "+
			"Run `mcp-strava auth`, or set STRAVA_REFRESH_TOKEN, STRAVA_CLIENT_ID and STRAVA_CLIENT_SECRET")
	}
	d.checkScopes(ctx, session)
	d.checkLimits(d.strava.Limits())
	return true
}

func (d *doctor) checkScopes(ctx context.Context, session strava.Session) {
	const fix = "Run `mcp-strava auth` and leave every box ticked"
	// The token on Strava's own settings page cannot read activities, and is the one most often pasted.
	if _, err := d.strava.List(ctx, activity.Filter{Limit: 1}); err != nil {
		d.report(broken, "Permissions", "%v", err)
		return
	}
	missing := session.Missing(d.cfg.ReadOnly)
	for _, sentence := range missing {
		d.report(doubtful, "Permissions", "%s %s", sentence, fix)
	}
	if session.Scopes != nil {
		if missing == nil {
			d.report(fine, "Permissions", "all granted")
		}
		return
	}
	if _, err := d.strava.Zones(ctx); err != nil {
		d.report(doubtful, "Permissions", "%v", err)
		return
	}
	d.report(fine, "Permissions", "activities and zones can be read; "+
		"Strava does not list what else a token from the settings may do")
}

func (d *doctor) checkLimits(limits strava.Limits) {
	left, reset, known := limits.Remaining()
	if !known {
		d.report(unused, "Rate limit", "Strava did not report it")
		return
	}
	used := format.Commas(
		usage("in this quarter of an hour", limits.ReadQuarter, limits.Quarter),
		usage("today", limits.ReadDay, limits.Day))
	text := fmt.Sprintf("%s left until %s UTC; used %s",
		format.Plural(left, "read", "reads"), reset.UTC().Format("15:04"), used)
	const fewReads = 10
	if left < fewReads {
		d.report(doubtful, "Rate limit", "%s. Wait, or set MCP_STRAVA_ARCHIVE to read from your export", text)
	} else {
		d.report(fine, "Rate limit", "%s", text)
	}
}

// usage returns "3 of 100 today" for the first of the windows that is known, or else "".
func usage(period string, windows ...strava.Window) string {
	for _, w := range windows {
		if w.Limit > 0 {
			return fmt.Sprintf("%s of %s %s", units.Count(w.Used), units.Count(w.Limit), period)
		}
	}
	return ""
}
