package route

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/mcp-strava/mcp-strava/internal/source/files/activityfile"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A plain search by distance alone is the reference: from each sample near the start, a pass
// must be within 30 m at every 100 m by its own odometer.
func plainlyPasses(own *streams.Set, span streams.Span, other *streams.Set) bool {
	apart := func(i, j int) float64 {
		return streams.Apart(own.At(streams.LatLng, i), own.Longitudes()[i],
			other.At(streams.LatLng, j), other.Longitudes()[j])
	}
	from, to := own.At(streams.Distance, span.First), own.At(streams.Distance, span.Last)
	for start := range other.Len() {
		if math.Abs(own.At(streams.LatLng, span.First)-other.At(streams.LatLng, start)) > 0.001 ||
			!(apart(span.First, start) < 10) {
			continue
		}
		follows := true
		for mark := 0.0; mark <= to-from && follows; mark += 100 {
			i := own.Search(streams.Distance, from+mark)
			j := other.Search(streams.Distance, other.At(streams.Distance, start)+mark)
			follows = j < other.Len() && apart(i, j) < 30
		}
		if follows {
			return true
		}
	}
	return false
}

func TestPassesInRealSeasons(t *testing.T) {
	for _, athlete := range []string{"runner", "cyclist"} {
		paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "data/seasons/"+athlete), "*.gz"))
		var sets []*streams.Set
		for _, path := range paths[max(0, len(paths)-60):] {
			recs, err := activityfile.Open(path)
			if err == nil && recs[0].Set.Has(streams.LatLng) && recs[0].Set.Totals(recs[0].Set.All()).Distance > 4000 {
				sets = append(sets, recs[0].Set)
			}
		}
		var plain, found, missed int
		var worst float64
		for n, own := range sets {
			span := streams.Span{First: own.Search(streams.Distance, 2000), Last: own.Search(streams.Distance, 3000)}
			course, err := NewCourse(own, span)
			for _, other := range sets[:n] {
				if err != nil {
					break
				}
				passes := course.Passes(other, other.All())
				found += min(len(passes), 1)
				for _, p := range passes {
					worst = max(worst, math.Abs(p.Metres/own.Totals(span).Distance-1))
				}
				if plainlyPasses(own, span, other) {
					plain++
					missed += 1 - min(len(passes), 1)
				}
			}
		}
		t.Logf("%s: %d pairs share a kilometre; the plain search finds %d, of which %d are missed; "+
			"lengths are within %.0f%%",
			athlete, found, plain, missed, 100*worst)
		if plain == 0 || missed > plain/20 || worst > 0.3 {
			t.Errorf("%s: passes are missed, or are of another length", athlete)
		}
	}
}
