package tools_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/source/files/activityfile"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/tools"
)

// plotSource is the demo athlete with some more recordings.
type plotSource struct {
	tools.Source
	recordings map[string]*activity.Recording
}

func (s plotSource) Recording(ctx context.Context, kind activity.Kind, id string) (*activity.Recording, error) {
	if rec, ok := s.recordings[id]; ok {
		return rec, nil
	}
	return s.Source.Recording(ctx, kind, id)
}

// TestPlotRealActivities draws every chart of the activities recorded from
// Strava. With MCP_STRAVA_TEST_CHARTS set to a folder, it adds the device files
// and saves the images there, to be looked at.
func TestPlotRealActivities(t *testing.T) {
	gallery := os.Getenv("MCP_STRAVA_TEST_CHARTS")
	recordings := map[string]*activity.Recording{}
	server := stravatest.New(t)
	api := source.New(source.Options{Strava: server.Client()})
	folders, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "data/api"), "*", "streams.json"))
	for _, path := range folders {
		rec, err := api.Recording(t.Context(), activity.KindActivity, server.AddFolder(filepath.Dir(path)))
		if err != nil {
			t.Fatal(err)
		}
		recordings[filepath.Base(filepath.Dir(path))] = rec
	}
	env := tools.Env{Source: plotSource{hosttest.Demo, recordings}, Budget: 1000}
	if gallery != "" {
		files, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "data/files"), "*-*.*"))
		for _, path := range files {
			legs, err := activityfile.Open(path)
			if err != nil {
				t.Fatal(err)
			}
			name, _, _ := strings.Cut(filepath.Base(path), ".")
			for i, leg := range legs {
				leg.Activity.ID = fmt.Sprintf("%.36s-%d", name, i+1)
				recordings[leg.Activity.ID] = leg
			}
		}
	}
	if len(recordings) == 0 {
		t.Fatal("no recordings")
	}
	host := hosttest.Connect(t, env)
	for id, rec := range recordings {
		has := rec.Set.Has
		for kind, possible := range map[string]bool{
			"streams": has(streams.HeartRate), "laps": has(streams.HeartRate), "zones": has(streams.HeartRate) && has(streams.Time),
			"curve": has(streams.Speed) && has(streams.Time) && rec.Activity.Distance.Or(0) > 1000, "route": has(streams.LatLng),
		} {
			reply := host.Call("plot", hosttest.Args{"id": id, "chart": kind})
			if possible && reply.PNG == nil || reply.IsError && len(hosttest.Suggestions(reply.Text)) == 0 {
				t.Errorf("%s of %s:\n%s", kind, id, reply.Text)
			}
			if gallery != "" {
				t.Logf("%s of %s:\n%s", kind, id, reply.Text)
			}
			if gallery != "" && reply.PNG != nil {
				if err := os.WriteFile(filepath.Join(gallery, kind+"_"+id+".png"), reply.PNG, 0o644); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
}
