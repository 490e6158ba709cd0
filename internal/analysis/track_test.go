package analysis

import (
	"slices"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
)

// trackSessions are the runner's files whose sub-sport is track. The detector is
// scored on them, so it must never be tuned on them.
var trackSessions = []string{
	"353312163", "353315755", "353317074", "353317203", "353318720", "354271220", "355895394",
	"355902457", "355924194", "359656158", "359702617", "359702876", "359702968", "363424861",
	"363442408", "363442434", "363449095", "363465085", "363465138", "363474009", "363479540",
	"367270978", "367271047", "367271126", "367271225", "367271299", "367271360", "367271408",
}

// matches reports whether two spans share more than half of the time that either covers.
func matches(s *streams.Set, a, b streams.Span) bool {
	both := a.Intersect(b)
	either := streams.Span{First: min(a.First, b.First), Last: max(a.Last, b.Last)}
	return both.Len() > 1 && 2*s.Totals(both).Elapsed > s.Totals(either).Elapsed
}

// The truth is the watch's own: the work steps, of 10 s or more, of a workout with rests.
// The other sessions have no truth, so what is found in them is only reported.
func TestIntervalsOnTrackSessionsWithLapsHidden(t *testing.T) {
	const foundByRelease = 6
	var marked, found, extra, unplanned, withEfforts int
	for _, name := range trackSessions {
		rec := recorded(t, "seasons/runner/"+name+".fit.gz")[0]
		reps := Intervals(rec, rec.Set.All(), nil).Reps()
		if !slices.ContainsFunc(rec.Activity.Laps, func(lap activity.Lap) bool { return lap.Role == activity.Rest }) {
			unplanned++
			withEfforts += min(1, len(reps))
			continue
		}
		extra += len(reps)
		for _, lap := range rec.Activity.Laps {
			if lap.Role != activity.Work || lap.Time().Or(0) < 10 {
				continue
			}
			marked++
			if slices.ContainsFunc(reps, func(r Rep) bool { return matches(rec.Set, r.Span, lap.Span) }) {
				found++
				extra--
			}
		}
	}
	t.Logf("%d of %d work steps found, with %d other efforts; efforts in %d of %d sessions without such steps",
		found, marked, extra, withEfforts, unplanned)
	if found < foundByRelease {
		t.Errorf("the release found %d", foundByRelease)
	}
}
