package sportname_test

import (
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/sportname"
)

// A word that lists a sport is also written to Strava as that sport.
func TestOneTableServesListingAndWriting(t *testing.T) {
	for word, want := range map[string]activity.Sport{
		"jog": "Run", "Running": "Run", "bike": "Ride", "trail running": "TrailRun",
	} {
		if got, known := sportname.Parse[activity.Sport](word); got != want || !known || !want.Matches(word) {
			t.Errorf("%q is written as %q (known: %v), and lists %s: %v", word, got, known, want, want.Matches(word))
		}
	}
}
