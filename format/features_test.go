package format_test

import (
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/features"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/units"
)

func TestFeaturesFitABudgetAndSayWhatIsLeftOut(t *testing.T) {
	rec := demo.Ride(7200)
	split := laps.Split{Method: laps.ByTime, Length: 60}
	division, err := laps.Cut(rec, rec.Set.All(), split, units.Metric)
	if err != nil {
		t.Fatal(err)
	}
	view := format.Features{
		Report:   features.New(rec.Set, rec.Set.Keys(), rec.Set.All(), division),
		Activity: rec.Activity,
		Style:    units.Style{Gait: units.Cycling},
		Zoom:     func(laps.Part) string { return "the call" },
	}
	for maxTokens, want := range map[int]string{100_000: "Shape:", 8000: "Left out", 1000: "Zoom in: the call"} {
		text := view.Fit(maxTokens)
		if budget.Estimate(text) > maxTokens || !strings.Contains(text, want) || !strings.Contains(text, "Heart rate") {
			t.Errorf("want %q and heart rate within %d tokens:\n%s", want, maxTokens, text)
		}
	}
}
