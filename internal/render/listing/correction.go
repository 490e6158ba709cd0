package listing

import (
	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/source/outing"
	"github.com/mcp-strava/mcp-strava/units"
)

// Correction says what is now kept of an activity, what that did to its totals, and how to undo it.
func Correction(done source.Corrected, style units.Style, maxTokens int) string {
	a := done.After
	totals := func(a *activity.Activity) string {
		s := render.Style{Style: style}
		return format.Dots(s.Fact("", units.Distance, a.Distance.Positive()),
			s.Fact("moving", units.Time, a.Time().Positive()), s.Fact("avg", s.Motion(), a.Speed()))
	}
	heading := format.Shorten(format.Heading(a), maxTokens/4) + " · id " + a.ID
	var changed string
	if totals(a) != totals(done.Before) {
		changed = format.Lines("Now: "+totals(a), format.Labelled("Was:", totals(done.Before)))
	}
	if done.Correction == (profile.Correction{}) {
		return format.Lines("✅ No correction applies now.", heading, changed)
	}
	var repeat string
	if a.Standing.CountedAs != "" {
		repeat = "This is another recording of activity " + a.Standing.CountedAs + ", which counts in its place."
	}
	return format.Lines(
		"✅ Saved in "+profile.FileName+": "+outing.Words(done.Correction)+".", heading, changed, repeat,
		"Every tool now follows it. Your files and Strava are untouched.",
		"To undo: "+format.Call("correct_activity", "id", a.ID, "remove", []string{"all"}))
}
