// Package compare sets activities against each other over the same distances,
// and says whether they were on the same road.
package compare

import (
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/streams"
)

// An Entry is one of the things compared.
type Entry struct {
	figure.Subject // its Set is nil without a recording
	Span           streams.Span
}
