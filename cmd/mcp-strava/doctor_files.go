package main

import (
	"context"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
)

const howToArchive = "set MCP_STRAVA_ARCHIVE to your Strava export, or to a folder of FIT, GPX and TCX files"

// checkOwnFiles checks the sources other than Strava.
func (d *doctor) checkOwnFiles(ctx context.Context, signedIn bool) {
	switch {
	case len(d.cfg.Archives) > 0:
	case signedIn || d.cfg.Demo:
		d.report(unused, "Archive", "none. To save API requests, %s", howToArchive)
	default:
		d.report(broken, "Archive", "none either, so there are no activities to read: %s, or sign in. "+
			"If you gave install an --archive, give it to doctor too", howToArchive)
	}
	for _, path := range d.cfg.Archives {
		d.checkArchive(ctx, path)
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
