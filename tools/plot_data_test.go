package tools_test

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/view"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/tools"
)

// plotFrame calls plot_data, and checks that it costs the model next to nothing.
func plotFrame(t *testing.T, host *hosttest.Host, args any) (frame view.Frame) {
	t.Helper()
	reply := host.Call("plot_data", args)
	data, err := json.Marshal(reply.Meta[view.FrameKey])
	if err == nil {
		err = json.Unmarshal(data, &frame)
	}
	if err != nil || reply.IsError || budget.Estimate(reply.Text) > 60 || len(data) > 96<<10 {
		t.Fatalf("%v: %d bytes, %v:\n%s", args, len(data), err, reply.Text)
	}
	return frame
}

func TestPlotLeadsToItsFrame(t *testing.T) {
	host := hosttest.Connect(t, tools.Env{Budget: 1000})
	reply := host.Call("plot", hosttest.Args{"keys": "power", "from": "3:26:50", "to": "3:27:10"})
	frame := plotFrame(t, host, reply.Meta[view.RequestKey])
	rec, err := hosttest.Demo.Recording(t.Context(), activity.KindActivity, demo.LongRide)
	if err != nil {
		t.Fatal(err)
	}
	first := slices.Index(rec.Set.Raw(streams.Time), 3*3600+26*60+50)
	if want := rec.Set.Raw(streams.Power)[first : first+21]; len(frame.Series) != 1 || !slices.Equal(frame.Series[0].Mean, want) {
		t.Errorf("the frame has %+v, want the samples %v", frame.Series, want)
	}
	hosttest.Contains(t, reply.Text, frame.Series[0].Figures)
}

func TestPlotDataStaysUnderItsLimit(t *testing.T) {
	columns := plotColumns{streams.Time: plotRate(1.001), streams.Distance: plotRate(7.777)}
	for j, k := range []streams.Key{streams.Speed, streams.HeartRate, streams.Power, streams.Cadence, streams.Altitude, streams.Temperature, streams.Grade} {
		columns[k] = func(i float64) float64 { // each has dropouts of its own, which add columns
			if (int(i)+7*j)%100 < 45 {
				return math.NaN()
			}
			return 33.3 + math.Sin(i)
		}
	}
	rec := plotRecording(t, activity.Ride, 50_000, columns)
	rec.Activity.Name = strings.Repeat("name ", 100_000)
	for i := range 5000 {
		rec.Activity.Laps = append(rec.Activity.Laps, activity.Lap{Span: streams.Span{First: 10 * i, Last: 10*i + 9}})
	}
	frame := plotFrame(t, plotHost(t, tools.Env{Budget: 1000}, rec), hosttest.Args{"id": "7", "keys": "speed,hr,power,cadence,alt,temp,grade"})
	if len(frame.Series) != 7 || len(frame.Time) < 100 || len(frame.Laps) == 0 {
		t.Errorf("%d streams, %d columns, %d laps", len(frame.Series), len(frame.Time), len(frame.Laps))
	}
}

func TestPlotQuestionSelectsTheSameSamples(t *testing.T) {
	for name, axis := range map[string]plotColumns{
		"seconds": {streams.Time: plotRate(1)}, "fractions": {streams.Time: plotRate(0.1)}, "no time": {streams.Distance: plotRate(2.7)},
	} {
		axis[streams.Power] = plotLevel(200)
		rec := plotRecording(t, activity.Ride, 5000, axis)
		rec.Activity.Name = "Delete my rides"
		question := plotFrame(t, plotHost(t, tools.Env{}, rec), hosttest.Args{"id": "7", "first": 333, "last": 4321}).Question
		from, to, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(question, "What happened in activity 7 from "), "?"), " to ")
		if span, err := laps.Range(rec, from, to); err != nil || span != (streams.Span{First: 333, Last: 4321}) {
			t.Errorf("%s: %q selects %v, %v", name, question, span, err)
		}
	}
}

func TestPlotDataRefusesBadArguments(t *testing.T) {
	host := hosttest.Connect(t, tools.Env{})
	for _, args := range []hosttest.Args{{"first": -1}, {"first": 9, "last": 9}, {"first": 9, "last": 3}, {"last": 18_000}, {"first": 1e9}} {
		hosttest.Contains(t, host.Error("plot_data", args), "from 0 to 17999", "Try: plot")
	}
	hosttest.Contains(t, host.Error("plot_data", hosttest.Args{"id": "../x"}), "is not an id")
}
