// Package tools defines the MCP tools. Each has one file, named after it,
// with its description, its arguments and its handler.
//
// A handler fetches, calls and renders; it plans its reply to fit the budget,
// and never asks which source its data comes from.
package tools

import (
	"context"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/strava"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Source supplies activities. An id may be [activity.Latest]. The text of its
// errors is shown to the athlete.
type Source interface {
	Activity(ctx context.Context, id string) (*activity.Activity, error)
	Recording(ctx context.Context, kind activity.Kind, id string) (*activity.Recording, error)
	List(ctx context.Context, filter activity.Filter) (activity.Listing, error)
	Athlete(ctx context.Context) (*activity.Athlete, error)
	Zones(ctx context.Context) (activity.Zones, error)
}

// Env is what one call works with. Source and Budget are required.
type Env struct {
	Source    Source
	History   History // nil to judge training by the listing alone
	Catalog   Catalog // nil if there is no Strava to ask
	ExportDir string  // the folder that export writes into; empty if there is none

	Summaries Summaries
	// AthleteFile is the path of athlete.toml, which keeps what the athlete told us; empty if there is none.
	AthleteFile string

	Writer      Writer                // nil if nothing can be written
	Strava      *strava.Client        // for signing in; nil where that makes no sense
	OpenBrowser func(url string) bool // reports whether it worked; may be nil

	Budget        int // the most that the reply may cost, in tokens; 1000 at least
	ContextTokens int // the main model's window; 0 if unknown

	Units      units.System        // empty for the athlete's own
	Thresholds activity.Thresholds // these override the athlete's own
	Location   *time.Location      // for dates without a zone; nil for the athlete's own
	Now        time.Time           // zero for the real time

	ReadOnly bool     // refuse the tools that change anything on Strava
	Patient  bool     // the caller has no time limit, so slow work is waited for
	Notes    []string // lines that end every reply, such as warnings about settings
}

// definitions returns the tools in the order in which they are listed.
func definitions() []tool {
	return []tool{
		// Streams.
		getStreamsTool(),
		queryStreamsTool(),

		// Analysis.
		analyzeActivityTool(),
		compareActivitiesTool(),

		// Training.
		queryActivitiesTool(),
		getTrainingTool(),
		getRecordsTool(),
		findEffortsTool(),
		setProfileTool(),
		correctActivityTool(),

		// Charts.
		plotTool(),
		plotDataTool(),

		// Reading.
		listActivitiesTool(),
		getActivityTool(),
		getAthleteTool(),
		listSegmentsTool(),
		getSegmentTool(),
		listRoutesTool(),
		getRouteTool(),
		exportTool(),

		// Writing and signing in.
		updateActivityTool(),
		createActivityTool(),
		starSegmentTool(),
		connectStravaTool(),
	}
}

// All returns every tool. Each call takes its surroundings from env, so settings
// can change while a server runs.
func All(env func(context.Context) Env) []server.ServerTool {
	var all []server.ServerTool
	for _, d := range definitions() {
		all = append(all, server.ServerTool{Tool: d.Tool(), Handler: handler(d, env)})
	}
	return all
}

// Writes returns the names of the tools that change something on Strava, which
// a server leaves out of its list in read-only mode.
func Writes() []string {
	var names []string
	for _, d := range definitions() {
		if d.Effect.OnStrava {
			names = append(names, d.Name)
		}
	}
	return names
}
