package tools_test

import (
	"bytes"
	"fmt"
	"image/png"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/tools"
	"github.com/mcp-strava/mcp-strava/units"
)

// plotRecording returns activity 7, with n samples of each stream.
func plotRecording(tb testing.TB, sport activity.Sport, n int, columns formulas) *activity.Recording {
	tb.Helper()
	d := streams.Data{Columns: map[streams.Key][]float64{}, Gait: sport.Gait()}
	for k, f := range columns {
		for i := range n {
			d.Columns[k] = append(d.Columns[k], f(float64(i)))
		}
	}
	d.Longitudes = d.Columns[streams.LatLng]
	set, err := streams.New(d)
	if err != nil {
		tb.Fatal(err)
	}
	return &activity.Recording{Activity: &activity.Activity{ID: "7", Sport: sport}, Set: set}
}

func plotHost(tb testing.TB, env tools.Env, rec *activity.Recording) *hosttest.Host {
	env.Source = plotSource{hosttest.Demo, map[string]*activity.Recording{"7": rec}}
	env.History = source.New(source.Options{Demo: hosttest.Demo}).History(nil) // only Strava's digests need a store
	return hosttest.Connect(tb, env)
}

func plotRate(v float64) func(float64) float64 { return func(i float64) float64 { return i * v } }

// plotStep is before up to and including sample at, and after from then on.
func plotStep(before, at, after float64) func(float64) float64 {
	return func(i float64) float64 {
		if i <= at {
			return before
		}
		return after
	}
}

var plotKinds = []hosttest.Args{
	{"id": "7"}, {"id": "7", "chart": "laps"}, {"id": "7", "chart": "zones"}, {"id": "7", "chart": "curve"},
	{"id": "7", "chart": "route"}, {"id": "7", "against": demo.LongRide},
}

func TestPlotFitsTheSmallestBudget(t *testing.T) {
	ride := *demo.Ride(2000)
	wordy := *ride.Activity
	wordy.ID, wordy.Name, wordy.Device = "7", strings.Repeat("長い🚴\"\n", 500), strings.Repeat("x9", 500)
	wordy.Warnings = []string{strings.Repeat("The file is cut off. ", 100)}
	ride.Activity = &wordy
	host := plotHost(t, tools.Env{Budget: 1000, Notes: []string{strings.Repeat("A setting is wrong. ", 100)}}, &ride)
	every := hosttest.Args{
		"id": "7", "keys": "speed,hr,power,cadence,temp,grade,elevation", "from": "lap 2", "to": "lap 9",
	}
	seasons := []hosttest.Args{{"chart": "fitness"}, {"chart": "curve", "after": "9d"}}
	for _, args := range slices.Concat(plotKinds, []hosttest.Args{every}, seasons) {
		reply := host.Call("plot", args)
		size, err := png.DecodeConfig(bytes.NewReader(reply.PNG))
		if err != nil {
			t.Fatalf("%v: %v\n%s", args, err, reply.Text)
		}
		if cost := budget.Estimate(reply.Text) + size.Width*size.Height/750; cost > 1000 || size.Width < 640 {
			t.Errorf("%v: %d × %d, and %d tokens with:\n%s", args, size.Width, size.Height, cost, reply.Text)
		}
	}
}

// The expected figures follow from the two levels of each stream.
func TestPlotCaptions(t *testing.T) {
	ride := plotRecording(t, activity.Ride, 241, formulas{
		streams.Time: plotRate(1), streams.Power: plotStep(300, 60, 100), streams.Cadence: plotStep(90, 180, 0),
		streams.HeartRate: plotStep(150, 5, math.NaN()),
	})
	run := plotRecording(t, activity.Run, 601, formulas{
		streams.Time: plotRate(1), streams.Speed: plotStep(4, 250, 3), streams.Cadence: always(88),
		streams.Distance: func(i float64) float64 { return 3*i + min(i, 250) },
	})
	paceless := plotRecording(t, activity.Run, 501, formulas{streams.Time: plotRate(1), streams.Distance: plotRate(4)})
	for _, c := range []struct {
		rec    *activity.Recording
		system units.System
		args   hosttest.Args
		want   []string
	}{
		{ride, "", hosttest.Args{}, []string{"Power (W): avg 150 · min 100 · max 300", "Cadence (rpm): avg 90 ·", "hardly any readings: heart rate"}},
		{ride, "", hosttest.Args{"keys": "hr,elevation"}, []string{"(bpm): min 150 · max 150", "no readings of altitude"}},
		{ride, "", hosttest.Args{"from": "0:30", "to": "1:30"}, []string{"Range: 0:00:30–0:01:30", "avg 200"}},
		{ride, "", hosttest.Args{"chart": "curve"}, []string{"1min 300 · 2min 200"}},
		{ride, "", hosttest.Args{"chart": "zones"}, []string{"FTP 260 W", "Z1 3:00 (75%)", "Z5 1:00 (25%)"}},
		{run, "", hosttest.Args{}, []string{"Pace (min/km): avg 4:53 · fastest 4:10", "Cadence (steps/min): avg 176"}},
		{run, units.Imperial, hosttest.Args{"over": "distance"}, []string{"over distance", "Pace (min/mi): avg 7:51 · fastest 6:42"}},
		{run, "", hosttest.Args{"chart": "laps"}, []string{"no laps were recorded", "fastest 4:10 (km 1) · slowest 5:33 (km 2)"}},
		{run, "", hosttest.Args{"chart": "curve"}, []string{"400 m 4:10 · 1 km 4:10"}},
		{run, "", hosttest.Args{"against": demo.RunNoLaps, "to": "1km"}, []string{"Overlaid by distance", "A: avg 4:10"}},
		{paceless, "", hosttest.Args{"chart": "laps"}, []string{"avg 4:10"}},
	} {
		c.args["id"], c.args["max_tokens"] = 7, 1200
		hosttest.Contains(t, plotHost(t, tools.Env{Units: c.system}, c.rec).Text("plot", c.args), c.want...)
	}
}

func TestPlotFitnessAgreesWithGetTraining(t *testing.T) {
	host := plotHost(t, tools.Env{}, nil)
	caption := host.Text("plot", hosttest.Args{"after": "2026-04-01", "before": "2026-05-20"})
	next := hosttest.Suggestions(caption)[0]
	state := strings.Split(caption, "\n")[1]
	hosttest.Contains(t, caption, "Wed 1 Apr 2026 to Tue 19 May 2026")
	hosttest.Contains(t, state, "fitness (CTL)")
	hosttest.Contains(t, host.Text(next.Tool, next.Args), state)
}

func TestPlotCurveOfAPeriodAgreesWithGetRecords(t *testing.T) {
	host := plotHost(t, tools.Env{}, nil)
	for key, length := range map[string]string{"power": "20min", "pace": "5 km"} {
		caption := host.Text("plot", hosttest.Args{"chart": "curve", "after": "30d", "keys": key})
		next := hosttest.Suggestions(caption)[0]
		drawn := regexp.MustCompile("· " + length + ` (\S+)`).FindStringSubmatch(caption)
		row := regexp.MustCompile("(?m)^" + length + `\|.*`).FindString(host.Text(next.Tool, next.Args))
		if drawn == nil || !strings.Contains(row, "|"+drawn[1]+" ") {
			t.Errorf("get_records has %q, and the chart:\n%s", row, caption)
		}
	}
}

func TestPlotErrorsLeadOn(t *testing.T) {
	treadmill := plotRecording(t, activity.Run, 100, formulas{
		streams.Time: plotRate(1), streams.HeartRate: always(140), streams.Power: always(330),
	})
	host := plotHost(t, tools.Env{Budget: 1000}, treadmill)
	for want, args := range map[string]hosttest.Args{
		"no GPS track":                  {"id": "7", "chart": "route"},
		"No distance was recorded":      {"id": "7", "over": "distance"},
		"no readings of cadence":        {"id": "7", "keys": "cadence"},
		"it has heart rate, power":      {"id": "7", "keys": "latlng"},
		"FTP is for cycling":            {"id": "7", "chart": "zones", "keys": "power"}, // a cyclist's FTP is not a runner's
		"A curve shows one stream":      {"id": "7", "chart": "curve", "keys": "hr,power"},
		"One sample":                    {"id": "7", "from": "5", "to": "5"},
		"second activity":               {"id": "7", "chart": "compare"},
		"does not go with the laps":     {"id": "7", "chart": "laps", "against": demo.LongRide},
		"do not both have":              {"id": "7", "against": demo.TrackSession, "keys": "power"},
		"against: activity 8 was not":   {"id": "7", "against": "8"},
		"power (rides) or of pace":      {"chart": "curve", "after": "30d", "keys": "hr"},
		"no bests of that kind":         {"chart": "curve", "before": "2020-01-01"},
		"are for the fitness chart":     {"id": "7", "after": "7d"},
		"takes the dates after":         {"chart": "fitness", "from": "2026-01-01"},
		"two days or more":              {"chart": "fitness", "after": "2020-01-01", "before": "2020-02-01"},
		"are for the trend chart":       {"chart": "laps", "group_by": "week"},
		"and not id, keys":              {"id": "7", "chart": "trend"},
		"no figure to draw":             {"select": "distance", "before": "2020-01-01"},
		"distance":                      {"select": "distanse"},
		"nor is it a period":            {"chart": "curve", "after": "30d", "against": "then"},
		"is not one of streams, laps, ": {"chart": "pie"},
	} {
		text := host.Error("plot", args)
		hosttest.Contains(t, text, want)
		calls := hosttest.Suggestions(text)
		if len(calls) == 0 {
			t.Fatalf("%v names no next call:\n%s", args, text)
		}
		host.Text(calls[0].Tool, calls[0].Args)
	}
}

// Each gets a chart or an error with a next call: host.Call fails on a panic or a NaN.
func TestPlotOddRecordings(t *testing.T) {
	for name, rec := range map[string]*activity.Recording{
		"two samples": plotRecording(t, activity.Run, 2, formulas{streams.Time: plotRate(1), streams.Speed: always(3), streams.LatLng: always(50)}),
		"no time":     plotRecording(t, activity.Ride, 900, formulas{streams.Distance: plotRate(9), streams.Altitude: plotRate(-0.1), streams.Power: always(200)}),
		"no axis":     plotRecording(t, "Yoga", 900, formulas{streams.HeartRate: always(90)}),
		"one instant": plotRecording(t, activity.Ride, 900, formulas{streams.Time: always(5), streams.Power: always(200), streams.LatLng: plotRate(0.001)}),
		"standing":    plotRecording(t, activity.Run, 900, formulas{streams.Time: plotRate(1), streams.Distance: always(0), streams.Speed: plotStep(0, 897, 0.05)}),
		"aeons":       plotRecording(t, activity.Ride, 900, formulas{streams.Time: plotRate(1e12), streams.Power: always(200)}),
	} {
		host := plotHost(t, tools.Env{Budget: 1000}, rec)
		for _, args := range plotKinds {
			if reply := host.Call("plot", args); reply.PNG == nil && len(hosttest.Suggestions(reply.Text)) == 0 {
				t.Errorf("%s, %v:\n%s", name, args, reply.Text)
			}
		}
		host.Call("plot_data", hosttest.Args{"id": "7"})
	}
}

func BenchmarkPlot(b *testing.B) {
	for _, samples := range []int{18_000, 500_000} {
		host := plotHost(b, tools.Env{}, demo.Ride(samples))
		for _, kind := range []string{"streams", "curve", "route", "data"} {
			tool, args := "plot", hosttest.Args{"id": "7", "chart": kind}
			if kind == "data" {
				tool, args = "plot_data", hosttest.Args{"id": "7"}
			}
			b.Run(fmt.Sprint(kind, "/", samples), func(b *testing.B) {
				for b.Loop() {
					host.Text(tool, args)
				}
			})
		}
	}
}

func TestPlotLeadsWithTheFiguresThatTheAthleteHasSeen(t *testing.T) {
	rec := plotRecording(t, activity.Run, 600, formulas{
		streams.Time: plotRate(1), streams.Distance: plotRate(4), streams.Speed: always(4),
	})
	rec.Activity.AverageSpeed = activity.Some(10.0 / 3)
	h := plotHost(t, tools.Env{Units: units.Metric}, rec)
	hosttest.Contains(t, h.Text("plot", hosttest.Args{"id": 7}), "avg 5:00 as recorded (samples: 4:10)")
	hosttest.Contains(t, h.Text("plot", hosttest.Args{"id": 7, "to": "5:00"}), "avg 4:10 ·")
}
