package format_test

import (
	"testing"

	"github.com/mcp-strava/mcp-strava/features"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// BenchmarkFeatures goes from unchecked columns of a day's riding to the text.
func BenchmarkFeatures(b *testing.B) {
	rec := demo.Ride(86_400)
	data := streams.Data{Columns: map[streams.Key][]float64{}, Gait: units.Cycling}
	for _, k := range rec.Set.Keys() {
		data.Columns[k] = rec.Set.Raw(k)
	}
	data.Longitudes = rec.Set.Longitudes()
	for b.Loop() {
		var err error
		rec.Set, err = streams.New(data)
		if err != nil {
			b.Fatal(err)
		}
		division, err := laps.Cut(rec, rec.Set.All(), laps.Split{}, units.Metric)
		if err != nil {
			b.Fatal(err)
		}
		report := features.New(rec.Set, rec.Set.Keys(), rec.Set.All(), division)
		format.Features{Report: report, Activity: rec.Activity, Style: units.Style{Gait: units.Cycling}}.Fit(8000)
	}
}
