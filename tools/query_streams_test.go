package tools_test

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/tools"
	"github.com/mcp-strava/mcp-strava/units"
)

// queryTranscript makes the calls, and returns each with its reply.
func queryTranscript(host *hosttest.Host, tool string, calls ...string) string {
	var parts []string
	for _, call := range calls {
		parts = append(parts, "> "+call+"\n"+host.Call(tool, json.RawMessage(call)).Text)
	}
	return strings.Join(parts, "\n\n")
}

func TestQueryGolden(t *testing.T) {
	metric, imperial := hosttest.Connect(t, tools.Env{}), hosttest.Connect(t, tools.Env{Units: units.Imperial})
	testenv.Golden(t, "query_streams", queryTranscript(metric, "query_streams",
		`{"id":"1001","select":["max(watts)","avg(watts)","np","best(watts, 20min)","best(speed, 10km)","p95(cadence)","corr(watts, hr)","gain","work","duration"]}`,
		`{"id":"1001","select":"mean(cadence), gain, vam","where":"grade > 5 && cadence < 80"}`,
		`{"id":"1001","group_by":"zone(hr)","from":"lap 2","to":"lap 4"}`,
		`{"id":"1001","select":["avg(watts)","duration"],"group_by":"bin(grade, 4)"}`,
		`{"id":"1001","where":"heartrate is missing","group_by":"stretch"}`,
		`{"id":"1001","where":"stopped","select":"duration"}`,
		`{"id":"1001","where":"watts > 2000"}`,
		`{"id":"1002","select":["avg(pace)","duration","max(hr)","change(hr)"],"where":"lap in (2, 4, 12)","group_by":"lap"}`,
		`{"id":"1002","select":["min(pace)","max(pace)","p90(pace)","sd(pace)","gap","best(pace, 1km)","count"]}`,
		`{"id":"1003","select":["avg(pace)","duration"],"where":"pace < 4:30 and duration >= 1min","group_by":"stretch"}`,
		`{"id":"1003","select":["avg(hr)","trend(hr)"],"group_by":"half"}`,
		`{"id":"1003","select":["avrg(hartrate)"],"where":"grde > 2"}`,
		`{"id":"1003","select":["np","avg(hr)"]}`,
	)+"\n\nImperial:\n\n"+queryTranscript(imperial, "query_streams",
		`{"id":"1003","select":["avg(pace)","gain","avg(temp)"],"group_by":"mile","from":"5mi"}`,
		`{"id":"1003","select":["duration"],"where":"pace < 7:00 and cadence > 170","group_by":"bin(pace, 20s)"}`,
	))
}

func TestQueryFindsTheSprintCheaply(t *testing.T) {
	host := hosttest.Connect(t, tools.Env{Notes: []string{demo.Label}})
	const call = `{"id":"1001","select":["max(watts)"]}`
	text := host.Text("query_streams", json.RawMessage(call))
	hosttest.Contains(t, text, "1,120 W at 3:27:01")
	if cost := testenv.Tokens(t, "query_streams "+call+text); cost >= 150 {
		t.Errorf("the call and its reply cost %d tokens", cost)
	}
}

func TestQueryPitfalls(t *testing.T) {
	repeat := func(v float64, n int) []float64 { return slices.Repeat([]float64{v}, n) }
	clock := func(n int) (seconds []float64) {
		for i := range n {
			seconds = append(seconds, float64(i))
		}
		return seconds
	}
	type columns = map[streams.Key][]float64
	for _, c := range []struct {
		name     string
		sport    activity.Sport
		columns  columns
		selected string
		want     string
	}{
		{"coasting counts", activity.Ride, columns{
			streams.Time: clock(121), streams.Power: slices.Concat(repeat(200, 61), repeat(0, 60)),
			streams.Cadence: slices.Concat(repeat(90, 61), repeat(0, 60)),
		}, "avg(watts), avg(cadence)", "avg(watts): 100 W, zeros included\navg(cadence): 90 rpm, zeros left out"},
		{"a dropout is no mean", activity.Run, columns{
			streams.Time: clock(5), streams.Speed: repeat(3, 5), streams.Power: {250, 0, 0, 0, 250},
		}, "avg(watts)", "none, as only 40% of samples have a reading"},
		{"a dropout is flagged", activity.Ride, columns{
			streams.Time: clock(101), streams.Power: slices.Concat(repeat(200, 81), repeat(0, 20)),
			streams.Cadence: repeat(90, 101),
		}, "avg(watts)", "160 W, zeros included (200 without sensor faults)\n" +
			"⚠️ Power: no true reading for 20% of the time"},
		{"np of a minute", activity.Ride, columns{streams.Time: clock(61), streams.Power: repeat(200, 61)}, "np", "np: 200 W"},
		{"np of 29 s", activity.Ride, columns{streams.Time: clock(30), streams.Power: repeat(200, 30)}, "np", "np: none, as it needs 30 s"},
		{"steps", activity.Run, columns{streams.Time: clock(9), streams.Cadence: repeat(88, 9)}, "avg(cadence)", "176 steps/min"},
		{"an impossible peak", activity.Ride, columns{streams.Time: clock(4), streams.Power: {200, 9000, 300, 200}},
			"max(watts)", "300 W at 0:00:02\n⚠️ Power: 1 impossible reading (such as 9,000 W) left out"},
		{"a doubtful peak", activity.Ride, columns{
			streams.Time: clock(81), streams.Power: slices.Concat(repeat(200, 40), []float64{1500}, repeat(200, 40)),
			streams.Cadence: repeat(90, 81),
		}, "max(watts)", "1,500 W at 0:00:40; ⚠️ probably a glitch"},
		{"a sensor that died", activity.Run, columns{streams.Time: clock(100), streams.HeartRate: slices.Concat(repeat(150, 25), repeat(math.NaN(), 75))},
			"avg(hr)", "150 bpm, from the 25% of samples with a reading"},
		{"no time", activity.Run, columns{streams.Distance: {0, 500, 1500}}, "", "distance: 1.50 km"},
		{"one sample", activity.Run, columns{streams.Time: {0}, streams.HeartRate: {120}}, "max(hr), avg(hr), sd(hr), share", "120 bpm at 0:00:00\navg(heartrate): none"},
	} {
		t.Run(c.name, func(t *testing.T) {
			host := hostOf(t, recordingOf(t, c.sport, c.columns), 0)
			hosttest.Contains(t, host.Text("query_streams", hosttest.Args{"id": 7, "select": c.selected}), c.want)
		})
	}
}

func TestQueryOwnsUpToAnotherMovingTime(t *testing.T) {
	rec := recordingOf(t, activity.Run, map[streams.Key][]float64{
		streams.Time: {0, 10, 20, 30, 40}, streams.Distance: {0, 40, 40, 80, 120}, streams.Moving: {0, 1, 0, 1, 1},
	})
	rec.Activity.MovingTime = activity.Some(40)
	hosttest.Contains(t,
		hostOf(t, rec, 0).Text("query_streams", hosttest.Args{"id": 7, "select": "avg(pace), duration"}),
		"4:10 /km", "own moving time is 0:10 longer", "get_activity")
}

// At the least budget, following "Next" must show every row once.
func TestQueryRowsContinue(t *testing.T) {
	host := hostOf(t, withEqualLaps(300), 1000)
	row := regexp.MustCompile(`(?m)^\d.*\|.*$`)
	for groupBy, want := range map[string]int{"lap": 300, "km": 153, "2min": 151} {
		var rows []string
		var args any = hosttest.Args{"id": "1001", "select": "avg(watts), max(hr)", "group_by": groupBy}
		for range 50 {
			text := host.Text("query_streams", args)
			rows = append(rows, row.FindAllString(text, -1)...)
			next := hosttest.Suggestions(text)
			if len(next) == 0 {
				break
			}
			args = next[0].Args
		}
		distinct := slices.Compact(slices.Sorted(slices.Values(rows)))
		if len(rows) != want || len(distinct) != want || strings.Contains(strings.Join(rows[:want-1], ""), "*") {
			t.Errorf("by %s: %d rows, %d distinct, want %d whole ones", groupBy, len(rows), len(distinct), want)
		}
	}
}

// The host fails any reply over the budget; every error must offer a call that works.
func TestQueryFitsAndLeadsOn(t *testing.T) {
	host := hosttest.Connect(t, tools.Env{Budget: 1000, Notes: []string{demo.Label}})
	var wide, long []string
	for i := range 12 {
		wide = append(wide, fmt.Sprintf("best(speed, %d.5km)", i))
		long = append(long, fmt.Sprintf("altitude > %d.123 or speed between 1.11 and 2%d", i, i))
	}
	for _, groupBy := range []string{"", "stretch", "km", "zone(watts)", "bin(watts, 1)", "quarter"} {
		for _, selected := range [][]string{wide, {"trend(hr)", "max(watts)"}} {
			for _, where := range []string{"watts > 200", strings.Join(long[:8], " or ")} {
				host.Text("query_streams", hosttest.Args{
					"id": "1001", "select": selected, "where": where, "group_by": groupBy,
				})
			}
		}
	}
	for _, args := range []hosttest.Args{
		{"select": []string{"avg(hr)", "nonsense(", "maxx(watts)"}},
		{"where": "hr >", "group_by": "stretch"},
		{"where": strings.Repeat("[mcp-strava ", 5000)},
		{"select": wide, "where": strings.Join(long[:8], " or "), "group_by": "lapp"},
		{"group_by": "bin(watts, 0.1)"},
	} {
		args["id"] = "latest"
		text := host.Error("query_streams", args)
		next := hosttest.Suggestions(text)
		if len(next) != 1 {
			t.Fatalf("no next call in %q", text)
		}
		host.Text(next[0].Tool, next[0].Args)
	}
}

func TestAPeakInTheFirstMinuteIsDoubted(t *testing.T) {
	start := time.Date(2025, 1, 6, 9, 0, 0, 0, time.UTC)
	ride := func(day, from int) []byte {
		pulse := func(second int, r *mesgdef.Record) {
			r.SetHeartRate(uint8(max(170+second%5, 185-max(second-from-45, from-second, 0)/2)))
		}
		return filetest.FIT(t, filetest.Sensed(start.AddDate(0, 0, day), 1500, typedef.SportCycling, pulse)...)
	}
	folder := filetest.Files{"early.fit": ride(0, 0), "late.fit": ride(1, 900)}.Write(t, t.TempDir())
	host := storedHost(t, folder, t.TempDir(), tools.Env{})
	hosttest.Contains(t, host.Text("query_streams", argsOf("id=2025-01-06 & select=max(hr)")), "185 bpm", "dry strap")
	hosttest.Contains(t, host.Text("query_activities", argsOf("select=max(hr) & group_by=activity")),
		`"early"|185 (glitch?)`, `"late"|185`+"\n")
}
