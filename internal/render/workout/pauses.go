package workout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/format"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/render"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// namedStops is how many stops a note under a table names.
const namedStops = 3

// RestOfSet is the seconds up to which all that lies between two reps is one rest.
const RestOfSet = 600

// pausesIn returns the pauses that lie within a span.
func (a analyzer) pausesIn(sp streams.Span) (within []analysis.Pause) {
	for _, p := range a.reading().Pauses {
		if p.Span.Intersect(sp) == p.Span {
			within = append(within, p)
		}
	}
	return within
}

// standingIn returns the pauses within a span that a mean over it would count.
func (a analyzer) standingIn(sp streams.Span) (standing []analysis.Pause) {
	for _, p := range a.pausesIn(sp) {
		if p.Standing >= analysis.MinPause && a.Set.Totals(p.Span).Counted >= p.Standing {
			standing = append(standing, p)
		}
	}
	return standing
}

// isRest reports whether a pause is most of a rest between the reps of a set.
func (a analyzer) isRest(p analysis.Pause) bool {
	session := a.reading().Session
	return session.IsSet() && slices.ContainsFunc(session.Reps(), func(r analysis.Rep) bool {
		shared := r.Break.Intersect(p.Span)
		return r.Rest <= RestOfSet && shared.Len() > 1 && 2*a.Set.Totals(shared).Elapsed > r.Rest
	})
}

// stoodIn returns the time within a span in which the athlete did not move.
func (a analyzer) stoodIn(spans ...streams.Span) string {
	return render.Get(a.Over(spans...).AsSampled(), figure.Stopped).Text()
}

// pauseList names the longest pauses, in order: "4:00 standing at 0:20:00 (km 4.2); and 2 shorter".
func (a analyzer) pauseList(pauses []analysis.Pause, most int) string {
	shown := slices.Clone(pauses)
	slices.SortStableFunc(shown, func(x, y analysis.Pause) int { return cmp.Compare(y.Seconds, x.Seconds) })
	shown = shown[:min(most, len(shown))]
	slices.SortFunc(shown, func(x, y analysis.Pause) int { return x.Span.First - y.Span.First })
	var items []string
	for _, p := range shown {
		kind := render.TextIf(2*p.Standing > p.Seconds && a.Set.Gait() != units.Swimming, " standing")
		items = append(items, a.stoodIn(p.Span)+kind+" at "+format.When(a.Set, p.Span.First, a.Style))
	}
	if len(shown) < len(pauses) {
		items = append(items, fmt.Sprintf("and %d shorter", len(pauses)-len(shown)))
	}
	return strings.Join(items, "; ")
}
