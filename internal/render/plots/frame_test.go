package plots

import (
	"slices"
	"testing"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/chart"
)

func TestWarningsInTheViewOfferNoCall(t *testing.T) {
	p := Plot{Figure: chart.Figure{Drawing: chart.Shares{}}, lines: []string{
		"⚠️ Doubted: 30.01 km (7). To leave it out: " + format.Call("correct_activity", "id", "7"),
		"⚠️ The data ends today. Later days: unknown.",
	}}
	want := []string{"⚠️ Doubted: 30.01 km (7).", "⚠️ The data ends today. Later days: unknown."}
	if got := p.frame(Canvas{Tokens: frameTokens, width: usualWidth}).Warnings; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
