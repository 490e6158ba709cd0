package query_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// FuzzQuery holds that any text is either answered or refused with a place
// within it, and that an answer never counts more time than there is.
func FuzzQuery(f *testing.F) {
	for _, seed := range [][3]string{
		{"avg(hr), best(pace, 1km), p99.5(cadence), trend(hr)", "grade > 5 and (pace < 4:30/km or not hr is missing)", "lap"},
		{"corr(hr, pace); sum(distance), gap, vam", "140 < hr <= 90% of max_hr && lap in (1,2) for 30s", "stretch"},
		{"max_hr as x, change(pace), np, work", "time between 1:00 and 2min || stopped || zone = z2", "bin(pace, 15s)"},
		{"quantile(altitude, .5), best(hr, 20m)", "distance != 1,000 m, watts > 1.1*ftp", "zone(hr)"},
		{"first(time), elapsed", "speed not in (9, 18km/h)", "half(time)"},
		{"corr(hr, watts/2)", "stopped", "bin(watts/2, 10)"},
		{"np(-watts)", "", "half(-time)"},
	} {
		f.Add(seed[0], seed[1], seed[2], true)
		f.Add(seed[0], seed[1], seed[2], false)
	}
	run, cycle := staircase(f), ride()
	f.Fuzz(func(t *testing.T, selected, where, groupBy string, onFoot bool) {
		subject := cycle
		if onFoot {
			subject = run
		}
		answerOrRefuse(t, subject, selected, where, groupBy)
	})
}

func answerOrRefuse(t *testing.T, s query.Subject, selected, where, groupBy string) {
	for _, r := range []query.Request{
		{Select: []string{selected}}, {Where: where}, {GroupBy: groupBy},
		{Select: []string{selected}, Where: where, GroupBy: groupBy},
	} {
		q, err := query.Parse(r, s)
		if err != nil {
			m, ok := errors.AsType[*expr.Mistake](err)
			if !ok || m.Column < 1 || m.Column > 2*len(m.Typed)+1 || m.Example == "" || len(m.Error()) > 900 {
				t.Fatalf("%q: a poor error: %v", r, err)
			}
			continue
		}
		result, _ := q.Run() // it refuses only too many bins
		var seconds float64
		for _, row := range result.Rows {
			seconds += row.Duration
		}
		if elapsed := s.Set.Totals(s.Span).Elapsed; seconds > elapsed+5 {
			t.Fatalf("%q: the rows hold %v s of %v", r, seconds, elapsed)
		}
	}
}

// Random bytes seldom make a query, so this draws from the language's own
// words, and asks recordings that lack almost everything.
func TestOddQueriesOfOddRecordings(t *testing.T) {
	type columns = map[streams.Key][]float64
	nan := math.NaN()
	subjects := []query.Subject{staircase(t)}
	for _, c := range []columns{
		{streams.Time: {0}, streams.Distance: {0}, streams.Speed: {0}, streams.Power: {0}, streams.HeartRate: {99}},
		{streams.Distance: {0, 10, 2000}, streams.Altitude: {5, nan, 90}, streams.Speed: {0, 1, 2}},
		{streams.HeartRate: {0, 120, nan}, streams.Cadence: {0, 0, 0}},
		{streams.Time: {0, 0, 0, 0}, streams.Distance: {0, 0, 5, 5}, streams.Speed: {nan, nan, 999, nan}, streams.Power: {1, 2, 3, 4}},
		{streams.Time: {0, 1, 1e9, 5}, streams.Distance: {0, 1e7, 3, 4}, streams.Speed: {0, 0, 0, 0}, streams.Moving: {0, 0, 0, 1}, streams.Altitude: {1, 1, 1, 1}},
	} {
		for _, sport := range []activity.Sport{activity.Run, activity.Ride} {
			set, err := streams.New(streams.Data{Columns: c, Gait: sport.Gait()})
			if err != nil {
				t.Fatal(err)
			}
			a := &activity.Activity{Sport: sport, Laps: []activity.Lap{{Span: set.All()}}}
			subjects = append(subjects, subjectOf(&activity.Recording{Activity: a, Set: set}, units.Imperial))
		}
	}
	rng := rand.New(rand.NewPCG(1, 2))
	one := func(words string) string { list := strings.Split(words, " "); return list[rng.IntN(len(list))] }
	stream := func() string {
		return one("hr watts pace speed cadence altitude grade time distance moving lap zone duration")
	}
	amount := func() string {
		return one("0 1 -1 .5 3 150 4:30 0:00 99999999999 30s 1km 5min 400m 90% ftp 1e9 0/km 1, 1..2")
	}
	comparison := func() string {
		return one("  not") + " " + stream() + " " + one("< >= = != between in( is") + " " + amount() + one("    ) -2")
	}
	for range 30_000 {
		function := one("avg min max p0 p100 sd first last change best corr trend")
		selected := function + "(" + stream() + one(") ) ,"+amount()+") ,"+stream()+")")
		if rng.IntN(3) == 0 {
			selected = one("np work gain vam gap duration elapsed stopped distance share count stretches")
		}
		wheres := []string{
			"", "stopped", stream() + " is missing", comparison(), comparison() + one(" && ||") + comparison(),
		}
		where := wheres[rng.IntN(len(wheres))]
		groupBy := one(" lap km 1min half half(time) quarter stretch zone zone(watts) " +
			stream() + " bin(" + stream() + "," + amount() + ")")
		answerOrRefuse(t, subjects[rng.IntN(len(subjects))], selected, where, groupBy)
	}
}
