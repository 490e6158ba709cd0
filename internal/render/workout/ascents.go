package workout

import (
	"fmt"

	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/route"
	"github.com/mcp-strava/mcp-strava/streams"
)

// mostRanked is how many of an activity's climbs are looked for in the others.
const mostRanked = 20

// ascents returns for each climb its rank among the athlete's own ascents of it,
// which is empty for the only one, and the call that lists those of the biggest.
func (a analyzer) ascents(climbs []analysis.Climb) (ranks []string, next string) {
	ranks = make([]string, len(climbs))
	if !a.Set.Has(streams.LatLng) || !a.Set.Has(streams.Time) {
		return ranks, ""
	}
	var spans []streams.Span
	for _, c := range climbs[:min(len(climbs), mostRanked)] {
		spans = append(spans, c.Span)
	}
	found := a.Book.Ascents(a.Subject, spans)
	var biggest analysis.Climb
	for i, c := range climbs {
		repeated := i < len(found) && len(found[i]) > 1
		if repeated {
			place, _ := logbook.Place(found[i])
			ranks[i] = fmt.Sprintf("%d of %d", place, len(found[i]))
		}
		if (repeated || found == nil) && c.Rise > biggest.Rise {
			biggest = c
		}
	}
	if biggest.Rise == 0 {
		return ranks, ""
	}
	if _, err := route.NewCourse(a.Set, biggest.Span); err != nil { // its positions can lack what its distance has
		return ranks, ""
	}
	a.From, a.To = a.Position(biggest.Span.First), a.Position(biggest.Span.Last)
	return ranks, "Every ascent of one: " + a.RangeCall("find_efforts")
}
