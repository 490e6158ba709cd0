package main

import (
	"context"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/config"
)

const howToArchive = "set MCP_STRAVA_ARCHIVE to your Strava export, or to a folder of FIT, GPX and TCX files"

// checkOwnFiles checks the sources other than Strava.
func (d *doctor) checkOwnFiles(ctx context.Context, signedIn bool) {
	d.checkIntervals(ctx)
	switch {
	case len(d.cfg.Archives) > 0:
	case d.cfg.Intervals.Key != "":
		d.report(unused, "Archive", "none. For the years that intervals.icu lacks, %s", howToArchive)
	case signedIn || d.cfg.Demo:
		d.report(unused, "Archive", "none. To save API requests, %s", howToArchive)
	default:
		d.report(broken, "Archive", "none either, so there are no activities to read: "+
			"run `mcp-strava sync`, or %s, or sign in. "+
			"If you gave install an --archive, give it to doctor too", howToArchive)
	}
	for _, path := range d.cfg.Archives {
		d.checkArchive(ctx, path)
	}
}

// checkIntervals tries the key by listing the activities. It does not wait for their files.
func (d *doctor) checkIntervals(ctx context.Context) {
	const topic = "intervals.icu"
	if d.cfg.Intervals.Key == "" {
		d.report(unused, topic, "no key. For new activities to appear by themselves, run `mcp-strava sync`, or set %s",
			config.IntervalsKey)
		return
	}
	service := d.openIntervals(d.cfg.Home, d.cfg.Intervals, d.cfg.Location)
	defer service.Close()
	if err := service.Check(ctx); err != nil {
		d.report(broken, topic, "the check failed: %v", err)
		return
	}
	status := service.Status()
	d.report(fine, topic, "the key is that of %s: %s", format.Name(status.Athlete), describeStatus(status))
	if status.Awaited > 0 {
		d.report(doubtful, topic, "%s yet to arrive. The server fetches them by itself, and so does `mcp-strava sync`",
			format.Plural(status.Awaited, "file has", "files have"))
	}
	if status.Stubs != "" {
		d.report(doubtful, topic, "some are missing: %s", status.Stubs)
	}
}

func (d *doctor) checkArchive(ctx context.Context, path string) {
	ctx, removeBar := withProgressBar(ctx)
	list, err := d.openArchive(path, d.cfg.Location).List(ctx, activity.Filter{})
	removeBar()
	switch {
	case err != nil:
		d.report(broken, "Archive", "%v", err)
	case len(list.Activities) == 0:
		d.report(broken, "Archive", "no activities in %s: %s", path, howToArchive)
	default:
		count := format.Plural(len(list.Activities), "activity", "activities")
		newest := format.Labelled("the newest on", format.Date(list.Activities[0].Start))
		d.report(fine, "Archive", "%s", format.Commas(count+" in "+path, newest))
	}
	for _, warning := range slices.Concat([]string{list.Incomplete}, list.Warnings) {
		if warning != "" {
			d.report(doubtful, "Archive", "%s", warning)
		}
	}
}
