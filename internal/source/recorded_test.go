package source_test

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/streams"
)

// sample is what a value of encoding/json stands for in a column.
func sample(v any) float64 {
	switch v := v.(type) {
	case float64:
		return v
	case bool:
		if v {
			return 1
		}
		return 0
	case []any:
		return sample(v[0])
	}
	return math.NaN()
}

func TestRecordedActivities(t *testing.T) {
	api, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "data/api"), "*", "streams.json"))
	converted, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "data/converted"), "*", "streams.json"))
	if len(api) == 0 || len(converted) == 0 {
		t.Fatal("no recordings")
	}
	server := stravatest.New(t)
	src := source.New(source.Options{Strava: server.Client()})
	for _, path := range append(api, converted...) {
		dir := filepath.Dir(path)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			rec, err := src.Recording(t.Context(), activity.KindActivity, server.AddFolder(dir))
			if err != nil || rec.DetailErr != nil {
				t.Fatal(err, rec)
			}
			var want map[string]struct{ Data []any }
			testenv.ReadJSON(t, path, &want)
			for name, stream := range want {
				key, _ := streams.ParseKey(name)
				got := rec.Set.Raw(key)
				if len(got) != len(stream.Data) {
					t.Fatalf("%s has %d samples, want %d", name, len(got), len(stream.Data))
				}
				for i, v := range stream.Data {
					if w := sample(v); got[i] != w && (!math.IsNaN(w) || !math.IsNaN(got[i])) {
						t.Fatalf("%s[%d] = %v, want %v", name, i, got[i], v)
					}
				}
			}
			var detail struct {
				Distance float64
				Local    string `json:"start_date_local"`
				UTC      string `json:"start_date"`
				Laps     []struct {
					Last int `json:"end_index"`
				}
			}
			testenv.ReadJSON(t, filepath.Join(dir, "activity.json"), &detail)
			a, layout := rec.Activity, "2006-01-02T15:04:05Z"
			if a.Distance.Float() != detail.Distance ||
				a.Start.Format(layout) != detail.Local || a.Start.UTC().Format(layout) != detail.UTC ||
				len(a.Laps) != len(detail.Laps) || a.Laps[0].Span.Last != detail.Laps[0].Last || len(a.Warnings) > 0 {
				t.Errorf("got %+v, want %+v", a, detail)
			}
			if rec.Set.Gait() != a.Sport.Gait() || a.Sport == "" {
				t.Errorf("sport %q, gait %v", a.Sport, rec.Set.Gait())
			}
		})
	}
	server.Expire()
	if a, err := src.Activity(t.Context(), activity.Latest); err != nil || a.ID != "9100000002" {
		t.Errorf("latest = %+v, %v", a, err)
	}
}
