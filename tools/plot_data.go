package tools

import (
	"context"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/render/plots"
	"github.com/mcp-strava/mcp-strava/internal/toolkit"
	"github.com/mcp-strava/mcp-strava/internal/view"
)

// plotDataTool feeds the interactive view. A host without Apps may offer it to
// the model, so its text is one fixed line and its data is in _meta alone.
func plotDataTool() tool {
	return toolkit.Define(toolkit.Spec{
		Name:        "plot_data",
		Description: "Internal; use plot.",
		Effect:      toolkit.Reads,
		Example:     format.Call("plot", "id", activity.Latest),
		Meta:        map[string]any{"ui": map[string]any{"visibility": []string{"app"}}},
	}, plotData)
}

func plotData(ctx context.Context, c *call, r view.Request) (toolkit.Reply, error) {
	args, err := plots.ArgsOf(r)
	if err != nil {
		return toolkit.Reply{}, err
	}
	return plots.Data(r, func(on plots.Canvas) (plots.Plot, error) { return c.draw(ctx, args, on) })
}
