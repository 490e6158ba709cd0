package tools

import (
	"context"

	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/format"
)

// summaryOption says, in the notice, what a summary would do.
func summaryOption(*call, streamRequest) string {
	return "no small model is set up, so this returns the features; see MCP_STRAVA_SUMMARY_PROVIDER"
}

func summaryReply(_ context.Context, c *call, r streamRequest) (reply, error) {
	top := format.Lines(r.marker("features", 0),
		"⚠️ No small model is set up (MCP_STRAVA_SUMMARY_PROVIDER), so here are the features instead.", r.about(c.Budget))
	body, err := r.features(c, c.Budget-budget.Estimate(top+supersedes)-4)
	return reply{text: format.Sections(format.Lines(top, body), supersedes)}, err
}
