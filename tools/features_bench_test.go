package tools_test

import (
	"testing"

	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/tools"
)

// BenchmarkColdFeatures fetches, cleans and describes a ride of 24 hours, for profiling.
func BenchmarkColdFeatures(b *testing.B) {
	strava := stravatest.New(b)
	id := strava.AddRecording(demo.Ride(86_400))
	for b.Loop() {
		host := hosttest.Connect(b, tools.Env{Source: source.New(source.Options{Strava: strava.Client()})})
		host.Text("get_streams", hosttest.Args{"id": id, "mode": "features"})
	}
}
