package tools_test

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/tools"
)

// A fixedListing is the demo athlete with other activities, and with remarks on every listing.
type fixedListing struct {
	tools.Source
	activity.Listing
}

func (f fixedListing) List(_ context.Context, filter activity.Filter) (activity.Listing, error) {
	list := f.Listing
	list.Activities = nil
	for _, a := range f.Activities {
		if filter.Matches(a) {
			list.Activities = append(list.Activities, a)
		}
	}
	return list, nil
}

func TestDatesAsPeopleWriteThem(t *testing.T) {
	h := hosttest.Connect(t, tools.Env{Source: fixedListing{Source: hosttest.Demo}}) // on Monday 8 June 2026
	const toToday = " to Mon 8 Jun 2026 (today)"
	for _, c := range [][3]string{
		{"2026-03-15", "", "Sun 15 Mar 2026" + toToday},
		{"15 March", "", "Sun 15 Mar 2026" + toToday},
		{"Sunday, March 15th, 2026", "", "Sun 15 Mar 2026" + toToday},
		{"15/03/2026", "", "Sun 15 Mar 2026" + toToday},
		{"3/15/2026", "", "Sun 15 Mar 2026" + toToday},
		{"20260315", "", "Sun 15 Mar 2026" + toToday},
		{"2026/1/2", "", "Fri 2 Jan 2026" + toToday},
		{"02.02.2026", "", "Mon 2 Feb 2026" + toToday},
		{"1 Sept", "", "Mon 1 Sep 2025" + toToday},
		{"29 Feb", "", "Thu 29 Feb 2024" + toToday},
		{"today", "", "Mon 8 Jun 2026 (today)"},
		{"Yesterday", "", "Sun 7 Jun 2026" + toToday},
		{"7d", "", "Tue 2 Jun 2026" + toToday},
		{"past week", "", "Tue 2 Jun 2026" + toToday},
		{"the last two weeks", "", "Tue 26 May 2026" + toToday},
		{"3 weeks ago", "", "Mon 18 May 2026" + toToday},
		{"a year ago", "", "Sun 8 Jun 2025" + toToday},
		{"this month", "", "Mon 1 Jun 2026" + toToday},
		{"this week", "", "Mon 8 Jun 2026 (today)"},
		{"ytd", "", "Thu 1 Jan 2026" + toToday},
		{"friday", "", "Fri 5 Jun 2026" + toToday},
		{"last monday", "", "Mon 1 Jun 2026" + toToday},
		{"last week", "last week", "Mon 1 Jun 2026 to Sun 7 Jun 2026"},
		{"last week", "this week", "Mon 1 Jun 2026 to Sun 7 Jun 2026"},
		{"last_month", "last_month", "Fri 1 May 2026 to Sun 31 May 2026"},
		{"this month", "this month", "Mon 1 Jun 2026" + toToday},
		{"7d", "7d", "Tue 2 Jun 2026" + toToday},
		{"7d", "now", "Tue 2 Jun 2026" + toToday},
		{"yesterday", "yesterday", "Sun 7 Jun 2026"},
		{"March 2026", "2026-03", "Sun 1 Mar 2026 to Tue 31 Mar 2026"},
		{"2025", "2025", "Wed 1 Jan 2025 to Wed 31 Dec 2025"},
		{"2026-03-01", "2026-04-01", "Sun 1 Mar 2026 to Tue 31 Mar 2026"},
		{"December", "February", "Mon 1 Dec 2025 to Sat 31 Jan 2026"},
		{"1 March", "1 April 2024", "Fri 1 Mar 2024 to Sun 31 Mar 2024"},
		{"1 June", "15 June", "Mon 1 Jun 2026" + toToday},
		{"15 March", "March", "Sun 15 Mar 2026 to Tue 31 Mar 2026"},
		{"", "2026", "up to and including Wed 31 Dec 2025"},
		{"2026-03-15 14:30", "2026-03-16", "Sun 15 Mar 2026, 14:30 to Sun 15 Mar 2026"},
		{"2026-03-15T09:00:00+09:00", "1773792000", "Sun 15 Mar 2026 to Tue 17 Mar 2026, UTC time"},
		{"ever", "", "all dates"},
		{"2027", "", "from Fri 1 Jan 2027, which is in the future (today is Mon 8 Jun 2026)"},
	} {
		first, _, _ := strings.Cut(h.Text("list_activities", hosttest.Args{"after": c[0], "before": c[1]}), "\n")
		if want := "📋 0 activities · " + c[2]; first != want {
			t.Errorf("after %q, before %q: got %q, want %q", c[0], c[1], first, want)
		}
	}
	for _, c := range [][3]string{
		{"01/02/2026", "", "could be 1 February or 2 January"},
		{"2026-02-30", "", "no such day"},
		{"2026-13-01", "", "no such day"},
		{"15/03/26", "", "write it like 2026-03-15"},
		{"", "the other day", "before: cannot read"},
		{"99999 years", "", "from 1900 to 2200"},
		{"---", "", "write it like"},
		{"2026-05-02", "2026-05-01", "after (2026-05-02) must be earlier than that in before (2026-05-01)"},
	} {
		hosttest.Contains(t, h.Error("list_activities", hosttest.Args{"after": c[0], "before": c[1]}), c[2], "Try: ")
	}
	hosttest.Contains(t, h.Text("list_activities", hosttest.Args{"after": "2025"}), "This runs up to today")
}

func TestDatesAtTheCalendarsEdges(t *testing.T) {
	santiago, err := time.LoadLocation("America/Santiago") // its clocks skip the midnight of 6 September 2026
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		env         tools.Env
		words, want string
	}{
		{tools.Env{Now: time.Date(2026, 3, 31, 12, 0, 0, 0, time.UTC)}, "last month", "Sun 1 Feb 2026 to Sat 28 Feb 2026"},
		{tools.Env{Now: time.Date(2026, 6, 7, 23, 0, 0, 0, time.UTC)}, "this week", "Mon 1 Jun 2026 to Sun 7 Jun 2026"},
		{tools.Env{Now: time.Date(2026, 9, 8, 1, 0, 0, 0, time.UTC), Location: santiago}, "yesterday", "· Sun 6 Sep 2026, -03 time"},
	} {
		c.env.Source = fixedListing{Source: hosttest.Demo}
		hosttest.Contains(t,
			hosttest.Connect(t, c.env).Text("list_activities", hosttest.Args{"after": c.words, "before": c.words}),
			c.want)
	}
}

func TestAnActivityBelongsToItsOwnDay(t *testing.T) {
	s := stravatest.New(t)
	s.AddActivity(readingWorkout(t, 1, "Run", "2024-03-15T23:30:00-04:00", 5000, 1500))
	s.AddActivity(readingWorkout(t, 2, "Run", "2024-03-16T00:10:00+13:00", 5000, 1500))
	s.AddActivity(readingWorkout(t, 3, "Run", "2024-04-01T08:00:00+09:00", 5000, 1500)) // the athlete is in Tokyo now
	day := hosttest.Args{"after": "2024-03-15", "before": "2024-03-15"}
	hosttest.Contains(t, readingHost(t, s, tools.Env{}).Text("list_activities", day),
		"1 activity", "\n1|Fri 15 Mar 2024, 23:30|")
	hosttest.Contains(t,
		readingHost(t, s, tools.Env{Location: time.FixedZone("JST", 9*3600)}).Text("list_activities", day),
		"1 activity", "JST time", "\n2|")
}

// listHistory returns a Strava with a ride and a run on each of so many days
// before the tests' today. Ride i is i km long, except that the 150th is 500 km.
func listHistory(t *testing.T, days int) *stravatest.Server {
	s := stravatest.New(t)
	for i := 1; i <= days; i++ {
		day, km := hosttest.Now.AddDate(0, 0, -i).Format(time.DateOnly), i
		if i == 150 {
			km = 500
		}
		s.AddActivity(readingWorkout(t, 1000+i, "Ride", day+"T17:00:00Z", float64(1000*km), 3600))
		s.AddActivity(readingWorkout(t, 2000+i, "Run", day+"T07:00:00Z", 10_000, 3000))
	}
	return s
}

func TestTotalsCoverEveryMatch(t *testing.T) {
	s := listHistory(t, 210)
	h := readingHost(t, s, tools.Env{})
	hosttest.Contains(t, h.Text("list_activities", nil), "1–20\n", "For totals, give after")
	if n := s.Count("GET /athlete/activities"); n > 2 {
		t.Errorf("the newest 20 took %d requests", n)
	}
	hosttest.Contains(t,
		h.Text("list_activities", hosttest.Args{"after": "this month", "sport": "running", "limit": 1}),
		"7 activities", "Total: 70.00 km · moving 5:50:00 · avg 5:00 /km", "1–1 of 7")
	// 1 + 2 + … + 210 is 22,155, and the one long ride adds 350.
	hosttest.Contains(t, h.Text("list_activities", hosttest.Args{"sport": "ride", "sort": "distance", "limit": 1}),
		"210 activities", "22,505.00 km", "\n1150|")
	hosttest.Contains(t, h.Text("list_activities", hosttest.Args{"sort": "oldest", "limit": 1}), "\n2210|")
	hosttest.Contains(t, h.Text("list_activities", hosttest.Args{"search": "RIDE 1099"}),
		"1 activity", "\n1099|", "only names were searched")
	hosttest.Contains(t, h.Text("list_activities", hosttest.Args{"before": "2026-06-01", "limit": 1}),
		"\n1008|Sun 31 May")
	hosttest.Contains(t, h.Text("list_activities", hosttest.Args{"after": "2026-05-01", "before": "2026-05-31"}),
		"60 activities", "on Sun 31 May 2026 itself is not counted")
	omits(t, h.Text("list_activities", hosttest.Args{"after": "2026-05-01", "before": "2026-06-01"}), "⚠️")
	hosttest.Contains(t, h.Text("list_activities", hosttest.Args{"after": "7d", "sport": "runing"}),
		"0 activities", "Sports on these days: Ride, Run")
}

func TestListPagesShowEachActivityOnce(t *testing.T) {
	h := readingHost(t, listHistory(t, 30), tools.Env{Budget: 1000})
	for _, args := range []hosttest.Args{
		nil, {"after": "all", "limit": 200}, {"sort": "time"}, {"before": "today", "limit": 3},
	} {
		pages := strings.Join(readingPages(t, h, "list_activities", args), "\n")
		rows := regexp.MustCompile(`(?m)^\d{4}\|`).FindAllString(pages, -1)
		seen := map[string]bool{}
		for _, row := range rows {
			seen[row] = true
		}
		if len(rows) != 60 || len(seen) != 60 {
			t.Errorf("%v: %d rows of %d activities, want 60", args, len(rows), len(seen))
		}
	}
}

func TestListCursorOutlivesAnUploadAndMidnight(t *testing.T) {
	s := listHistory(t, 10)
	first := readingHost(t, s, tools.Env{}).Text("list_activities", hosttest.Args{"after": "3d", "limit": 2})
	next := hosttest.Suggestions(first)[0]
	s.AddActivity(readingWorkout(t, 9, "Run", "2026-06-08T13:00:00Z", 5000, 1500))
	text := readingHost(t, s, tools.Env{Now: hosttest.Now.AddDate(0, 0, 1)}).Text(next.Tool, next.Args)
	hosttest.Contains(t, text, "\n1002|", "\n2002|")
	omits(t, text, "\n2001|", "More:")
}

func TestListSaysWhenItStoppedEarly(t *testing.T) {
	s := listHistory(t, 110)
	s.SetLimit(3) // the profile, the latest activity and one page
	hosttest.Contains(t, readingHost(t, s, tools.Env{}).Text("list_activities", hosttest.Args{"after": "all"}),
		"At least 200 activities", "may be too low", "rate limit")
}

func TestListPassesOnWhatTheSourceSays(t *testing.T) {
	list := activity.Listing{KnownUntil: time.Date(2026, 5, 20, 9, 0, 0, 0, time.UTC)}
	for i := range 40 {
		list.Warnings = append(list.Warnings, fmt.Sprintf("File %d could not be read.", i))
	}
	h := hosttest.Connect(t, tools.Env{Source: fixedListing{hosttest.Demo, list}, Budget: 1000})
	hosttest.Contains(t, h.Text("list_activities", hosttest.Args{"after": "this month"}),
		"The data ends on Wed 20 May 2026", "File 0 could", "more warnings")
	hosttest.Contains(t, h.Text("get_athlete", hosttest.Args{"include": "stats"}),
		"Last 4 weeks|none found", "The data ends on Wed 20 May 2026")
	omits(t, h.Text("list_activities", hosttest.Args{"after": "April", "before": "April"}), "The data ends")
}

func TestTotalsSayWhatTheyLack(t *testing.T) {
	measured := readingWorkout(t, 1, "Run", "2026-06-02T07:00:00Z", 10_000, 3000)
	treadmill := readingWorkout(t, 2, "Run", "2026-06-01T07:00:00Z", 0, 1800)
	treadmill.Distance, treadmill.Gear, measured.Gear = activity.Number{}, "Old shoes", "Old shoes"
	h := hosttest.Connect(t, tools.Env{
		Source: fixedListing{hosttest.Demo, activity.Listing{Activities: []*activity.Activity{measured, treadmill}}},
	})
	hosttest.Contains(t, h.Text("list_activities", hosttest.Args{"sort": "distance"}),
		"10.00 km (1 without a distance) · moving 1:20:00 · avg 5:00 /km", "1 activity lacks that figure")
	hosttest.Contains(t, h.Text("get_athlete", hosttest.Args{"include": "stats,gear"}),
		"This year|Run|2|10.00 km|1:20:00", `"Old shoes"|2|10.00|1:20:00|Tue 2 Jun 2026`)
}

func TestSportsGoByTheirEverydayNames(t *testing.T) {
	s := stravatest.New(t)
	s.AddJSON(activity.KindActivity,
		[]byte(`{"id":7,"sport_type":"TrailRun","start_date":"2020-06-01T10:00:00Z"}`), nil)
	s.AddJSON(activity.KindActivity,
		[]byte(`{"id":8,"sport_type":"WeightTraining","start_date":"2020-06-02T10:00:00Z"}`), nil)
	h := readingHost(t, s, tools.Env{})
	for name, row := range map[string]string{
		"trail running": "\n7|", "running": "\n7|", "strength training": "\n8|", "gym": "\n8|",
	} {
		hosttest.Contains(t, h.Text("list_activities", hosttest.Args{"sport": name}), "1 activity", row)
	}
	// The default period of get_training is recent, and must not pass for all time.
	recent := h.Text("get_training", nil)
	hosttest.Contains(t, recent, "No training is known", "(today)")
	omits(t, recent, "all dates")
}
