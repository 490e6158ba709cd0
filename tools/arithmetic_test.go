package tools_test

import (
	"testing"
	"time"

	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"

	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/tools"
)

// The rides of tenWeeks last 500 s, 600 s and so on, at 8 m/s.
func TestRepliesLeaveNoArithmeticToTheModel(t *testing.T) {
	host := storedHost(t, tenWeeks(t), t.TempDir(), tools.Env{Patient: true})
	for _, c := range []struct {
		tool, args string
		want       []string
	}{
		{
			// 500 + 600 + 700 s, and the week before them is empty.
			"query_activities", "select=distance,activities & group_by=week & sport=ride & after=2024-12-30 & before=2025-01-27",
			[]string{"In all: distance 14.40 km, activities 3.", "Per week, over 4: distance 3.60 km, activities 0.8."},
		},
		{"query_activities", "select=days & group_by=month & after=2024-11 & before=2025-02", []string{"no row: 2024-11, 2024-12."}},
		{"query_activities", "select=distance & group_by=activity & where=duration > 20min", []string{"In all: distance 21.60 km."}},
		{"query_activities", "select=activities & group_by=weekend", []string{"no|11"}},
		{
			// January's rides take 2,600 s, February's 4,200 s and March's 2,700 s.
			"query_activities", "select=cumulative(distance),share(duration),cumulative(rides) & group_by=month & sport=ride",
			[]string{"2025-01|20.80|27.4|4|", "2025-02|54.40|44.2|8|", "|76.00|28.4|10|"},
		},
		{
			"query_activities", "select=cumulative(distance) & group_by=activity & before=2025-01-14",
			[]string{"|Ride|4.00\n", "|Run|1.80\n", "|Ride|8.80\n"},
		},
		{"query_streams", "id=2025-01-06 & select=duration & group_by=ends(800m)", []string{"first (0:00:00–0:01:40)|1:40", "last (0:06:40–0:08:20)|1:40"}},
		{"query_streams", "id=2025-01-06 & select=distance & group_by=ends(1min)", []string{"last (0:07:20–0:08:20)|0.48"}},
		{"get_activity", "id=2025-03-10", []string{"ended 09:23"}},
		{"query_activities", "select=days & group_by=break", []string{"6 days off, 2025-01-14 to 2025-01-19"}},
		{"query_activities", "select=activities & sport=ride & where=duration > 20min", []string{"2 chosen (20%)"}},
		{"query_activities", "select=time_in(time <= 95) & sport=ride", []string{"15:50 (10.0% of 2:38:20)"}},
		{"query_streams", "id=2025-01-06 & select=time_in(time <= 100)", []string{"1:40 (20.0% of 8:20)"}},
		{"query_streams", "id=2025-01-06 & select=avg(cadence),work", []string{"work: 100 kJ", "has no cadence"}},
		{"query_streams", "id=2025-01-06 & select=duration & from=last 2km", []string{"duration: 4:10"}},
		{"query_streams", "id=2025-01-06 & select=distance & from=last 1min", []string{"distance: 0.48 km"}},
		{"query_streams", "id=2025-01-06 & select=distance & units=imperial", []string{"distance: 2.49 mi"}},
	} {
		hosttest.Contains(t, host.Text(c.tool, argsOf(c.args)), c.want...)
	}
}

func TestFadeAndTheSlowestSplit(t *testing.T) {
	metres := []float64{0}
	for km, seconds := range []int{240, 260, 250, 250, 400, 300, 300, 250} {
		for s := 1; s <= seconds; s++ {
			metres = append(metres, 1000*(float64(km)+float64(s)/float64(seconds)))
		}
	}
	cover := func(second int, r *mesgdef.Record) { r.SetDistanceScaled(metres[second]) }
	start := time.Date(2025, 1, 6, 9, 0, 0, 0, time.UTC)
	run := filetest.FIT(t, filetest.Sensed(start, len(metres)-1, typedef.SportRunning, cover)...)
	host := storedHost(t, filetest.Files{"run.fit": run}.Write(t, t.TempDir()), t.TempDir(), tools.Env{})

	// 1,000 s and then 1,250 s: a fifth of the speed is lost.
	hosttest.Contains(t, host.Text("query_activities", argsOf("select=fade")), "fade: 20.0%")
	hosttest.Contains(t, host.Text("analyze_activity", argsOf("id=latest & aspects=pacing")), "20.0% slower")
	hosttest.Contains(t, host.Text("query_streams", argsOf("id=latest & select=pace & group_by=km")),
		"Fastest: 1 at 4:00 /km; slowest: 5 at 6:40 /km.")
}

func TestArithmeticInOneActivity(t *testing.T) {
	h := storedHost(t, tenWeeks(t), t.TempDir(), tools.Env{})
	text := h.Text("query_streams", argsOf("id=latest & select=avg(watts)/avg(hr), time_in(distance > 8km), pace*hr"))
	hosttest.Contains(t, text, "1.43 W/bpm", "time_in(distance > 8 km): 6:40", "291.7 bpm·min/km")
	text = h.Text("query_streams", argsOf("id=latest & select=100*time_in(distance > 8km)/duration & group_by=half"))
	hosttest.Contains(t, text, "|0\n", "|57.14")
}
