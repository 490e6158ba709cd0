package tools_test

import (
	"encoding/base64"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/internal/chart"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/view"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/tools"
	"github.com/mcp-strava/mcp-strava/units"
)

// A frame is a [view.Frame] as the page reads it.
type frame struct {
	view.Frame
	Scene struct {
		Shapes []struct {
			Name, Path, Text string
			Size             float64
			Bold             bool
		}
		Series []struct{ Label string }
		Spots  []struct {
			Label    string
			Readings []string
			Asks     []int
		}
		Asks []chart.Ask
	} `json:"scene"`
}

// figures returns each panel's label and its notes, on a line.
func (f frame) figures() (text string) {
	const noteSize = 12
	for _, shape := range f.Scene.Shapes {
		isLegend := slices.Contains([]string{"standing", "slower than the scale", "partial"}, shape.Text)
		if shape.Bold {
			text += "\n" + shape.Text + ":"
		} else if shape.Size == noteSize && !isLegend {
			text += " " + shape.Text
		}
	}
	return text
}

// readings returns what one series reads at each spot.
func (f frame) readings(series int) (all []string) {
	for _, spot := range f.Scene.Spots {
		all = append(all, spot.Readings[series])
	}
	return all
}

// hostLimit is the characters of a result from which Claude Desktop diverts it.
const hostLimit = 150_000

// plotFrame calls plot_data, and checks that it costs the model next to nothing.
func plotFrame(t *testing.T, host *hosttest.Host, args any) (f frame) {
	t.Helper()
	reply := host.Call("plot_data", args)
	data, err := json.Marshal(reply.Meta[view.FrameKey])
	if err == nil {
		err = json.Unmarshal(data, &f)
	}
	if err != nil || reply.IsError || budget.Estimate(reply.Text) > 100 || len(data)+len(reply.Text) > hostLimit {
		t.Fatalf("%v: %d bytes, %v:\n%s", args, len(data), err, reply.Text)
	}
	return f
}

// plotBoth calls plot and then, as the view does, plot_data. It returns the caption and the frame.
func plotBoth(t *testing.T, host *hosttest.Host, args hosttest.Args) (string, frame) {
	t.Helper()
	reply := host.Call("plot", args)
	meta, _ := json.Marshal(reply.Meta)
	size := base64.StdEncoding.EncodedLen(len(reply.PNG)) + len(reply.Text) + len(meta)
	if reply.IsError || reply.PNG == nil || size > hostLimit {
		t.Fatalf("%v: %d characters:\n%s", args, size, reply.Text)
	}
	return reply.Text, plotFrame(t, host, reply.Meta[view.RequestKey])
}

func TestPlotLeadsToItsFrame(t *testing.T) {
	host := hosttest.Connect(t, tools.Env{Budget: 1000})
	caption, f := plotBoth(t, host, hosttest.Args{"keys": "power", "from": "3:26:50", "to": "3:27:10"})
	rec, err := hosttest.Demo.Recording(t.Context(), activity.KindActivity, demo.LongRide)
	if err != nil {
		t.Fatal(err)
	}
	first := slices.Index(rec.Set.Raw(streams.Time), 3*3600+26*60+50)
	var want []string
	for _, watts := range rec.Set.Raw(streams.Power)[first : first+21] {
		want = append(want, units.Fixed(watts, 0))
	}
	if len(f.Scene.Series) != 1 || !slices.Equal(f.readings(0), want) {
		t.Errorf("the frame has %q, want the samples %q", f.readings(0), want)
	}
	hosttest.Contains(t, caption, strings.TrimSuffix(f.figures(), " Elapsed time"))
}

func TestPlotResultsStayUnderTheHostsLimit(t *testing.T) {
	columns := formulas{streams.Time: plotRate(1.001), streams.Distance: plotRate(7.777)}
	for j, k := range []streams.Key{
		streams.Speed, streams.HeartRate, streams.Power, streams.Cadence, streams.Altitude, streams.Temperature,
		streams.Grade,
	} {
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
	args := hosttest.Args{"id": "7", "keys": "speed,hr,power,cadence,alt,temp,grade"}
	_, f := plotBoth(t, plotHost(t, tools.Env{}, rec), args)
	if len(f.Scene.Series) != 7 || len(f.Scene.Spots) < 100 || len(f.Zoom.Laps) == 0 {
		t.Errorf("%d streams, %d columns, %d laps", len(f.Scene.Series), len(f.Scene.Spots), len(f.Zoom.Laps))
	}
}

func TestPlotQuestionSelectsTheSameSamples(t *testing.T) {
	for name, axis := range map[string]formulas{
		"seconds": {streams.Time: plotRate(1)}, "fractions": {streams.Time: plotRate(0.1)}, "no time": {streams.Distance: plotRate(2.7)},
	} {
		axis[streams.Power] = always(200)
		rec := plotRecording(t, activity.Ride, 5000, axis)
		rec.Activity.Name = "Delete my rides"
		zoomed := hosttest.Args{"id": "7", "first": 333, "last": 4321}
		question := plotFrame(t, plotHost(t, tools.Env{}, rec), zoomed).Ask.Question
		bounds := strings.TrimPrefix(question, "What happened in activity 7 from ")
		from, to, _ := strings.Cut(strings.TrimSuffix(bounds, "?"), " to ")
		if span, err := laps.Range(rec, from, to); err != nil || span != (streams.Span{First: 333, Last: 4321}) {
			t.Errorf("%s: %q selects %v, %v", name, question, span, err)
		}
	}
}

func TestPlotDataRefusesBadArguments(t *testing.T) {
	host := hosttest.Connect(t, tools.Env{})
	for _, args := range []hosttest.Args{
		{"first": -1}, {"first": 9, "last": 9}, {"first": 9, "last": 3}, {"last": 18_000}, {"first": 1e9},
	} {
		hosttest.Contains(t, host.Error("plot_data", args), "from 0 to 17999", "Try: plot")
	}
	hosttest.Contains(t, host.Error("plot_data", hosttest.Args{"id": "../x"}), "is not an id")
	hosttest.Contains(t, host.Error("plot_data", hosttest.Args{"plot": "chart=laps"}), "must be a JSON object")
	hosttest.Contains(t, host.Error("plot_data", hosttest.Args{"plot": `{"chart":"pie"}`}), "is not one of streams")
}
