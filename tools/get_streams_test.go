package tools_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/budget"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/tools"
	"github.com/mcp-strava/mcp-strava/units"
)

// oneRecording is the demo athlete with one recording under every id.
type oneRecording struct {
	tools.Source
	rec *activity.Recording
}

func (s oneRecording) Recording(context.Context, activity.Kind, string) (*activity.Recording, error) {
	return s.rec, nil
}

func hostOf(t *testing.T, rec *activity.Recording, limit int) *hosttest.Host {
	return hosttest.Connect(t, tools.Env{Source: oneRecording{hosttest.Demo, rec}, Budget: limit})
}

// withEqualLaps returns the five-hour ride cut into n laps.
func withEqualLaps(n int) *activity.Recording {
	rec := demo.Ride(18_000)
	rec.Activity.Laps = nil
	for i := range n {
		span := streams.Span{First: i * 18_000 / n, Last: (i+1)*18_000/n - 1}
		start := rec.Activity.Start.Add(time.Duration(rec.Set.At(streams.Time, span.First)) * time.Second)
		rec.Activity.Laps = append(rec.Activity.Laps, activity.Lap{Start: start, Span: span})
	}
	return rec
}

func TestStreamsGolden(t *testing.T) {
	host := hosttest.Connect(t, tools.Env{})
	for name, args := range map[string]hosttest.Args{
		"notice":         {"id": "1001", "keys": []string{"hr", "power"}, "from": "lap 2"},
		"rows":           {"id": "1002", "from": "10:00", "to": "10:05"},
		"features_ride":  {"id": "1001", "mode": "features"},
		"features_track": {"id": "1002", "mode": "features", "keys": "pace,hr"},
		"features_small": {"id": "1001", "mode": "features", "max_tokens": 1000},
		"page":           {"id": "1001", "at": "3:27:00", "max_tokens": 2600},
	} {
		testenv.Golden(t, "get_streams_"+name, host.Text("get_streams", args))
	}
}

func TestTheNoticeHasThreeOptionsThatWorkAndAreHonest(t *testing.T) {
	host := hosttest.Connect(t, tools.Env{})
	notice := host.Text("get_streams", hosttest.Args{
		"id": "https://www.strava.com/activities/1001/overview", "keys": "hr", "from": "1:00:00", "to": "80km",
	})
	options := regexp.MustCompile(`(?m)^\d\. .*\n.*`).FindAllString(notice, -1)
	if len(options) != 3 || strings.Contains(notice, "\n3600,") {
		t.Fatalf("want three options and no rows:\n%s", notice)
	}
	var replies []string
	for _, option := range options {
		hosttest.Contains(t, option, `"keys":["heartrate"],"from":"1:00:00","to":"80km"`)
		call := hosttest.Suggestions(option)[0]
		replies = append(replies, host.Text(call.Tool, call.Args))
	}
	number := func(pattern, text string) int {
		n, _ := strconv.Atoi(strings.ReplaceAll(regexp.MustCompile(pattern).FindStringSubmatch(text)[1], ",", ""))
		return n
	}
	promised := number(`at most ([\d,]+) tokens`, options[0])
	cost := budget.Estimate(replies[0])
	if cost > promised || cost < promised*9/10 {
		t.Errorf("the features cost %d, and %d was promised", cost, promised)
	}
	hosttest.Contains(t, options[1], "no small model is set up")
	hosttest.Contains(t, replies[1], "MCP_STRAVA_SUMMARY_PROVIDER", "Mean heart rate")
	hosttest.Contains(t, replies[2], fmt.Sprint("Page 1 of ", number(`(\d+) pages`, options[2])), "\n3600,")
}

func TestFeaturesOfAFiveHourRideStayUnder3000Tokens(t *testing.T) {
	for _, laps := range []int{0, 1, 12} {
		for _, system := range []units.System{units.Metric, units.Imperial} {
			host := hosttest.Connect(t, tools.Env{Source: oneRecording{hosttest.Demo, withEqualLaps(laps)},
				Units: system})
			text := host.Text("get_streams", hosttest.Args{"id": 1001, "mode": "features"})
			tokens := testenv.Tokens(t, text)
			t.Logf("%d laps, %s: %d tokens", laps, system, tokens)
			if tokens > 3000 || laps == 12 && strings.Contains(text, "Left out") {
				t.Errorf("%d laps, %s: %d tokens:\n%s", laps, system, tokens, text)
			}
			hosttest.Contains(t, text, "at 3:27:00 for 3 s, real effort", "no signal 1:12:00–1:12:39")
		}
	}
}

func TestThreeHundredLapsFitWithACallThatZoomsIn(t *testing.T) {
	rec := withEqualLaps(300)
	for _, limit := range []int{1000, 8000} {
		host := hostOf(t, rec, limit)
		text := host.Text("get_streams", hosttest.Args{"id": 1001, "mode": "features"})
		hosttest.Contains(t, text, "300 recorded laps, grouped by", "–300|")
		for strings.Contains(text, "Zoom in:") {
			zoom := hosttest.Suggestions(text)[0]
			text = host.Text(zoom.Tool, zoom.Args)
		}
		hosttest.Contains(t, text, "\n1|", "\n2|")
	}
	hosttest.Contains(t, hostOf(t, rec, 25_000).Text("get_streams", hosttest.Args{"id": 1001, "mode": "features"}),
		"\n299|", "\n300|")
}

func TestAnExplicitSplitIsHonoured(t *testing.T) {
	text := hosttest.Connect(t, tools.Env{}).Text("get_streams", hosttest.Args{
		"id": 1001, "mode": "features", "split": "km", "keys": "hr",
	})
	hosttest.Contains(t, text, "Splits per km\n", "\n151|", "\n153*|")
}

func TestFeaturesOfAwkwardRecordings(t *testing.T) {
	nan := math.NaN()
	type columns = map[streams.Key][]float64
	failed := recordingOf(t, "", columns{streams.Time: {0, 20, 40}, streams.Distance: {0, 1000, 2000}})
	failed.DetailErr = errors.New("Strava answered 503")
	for name, c := range map[string]struct {
		rec  *activity.Recording
		want []string
	}{
		"running power that drops out": {recordingOf(t, activity.Run, columns{streams.Time: {0, 1, 2, 3, 4}, streams.Speed: {3, 3, 3, 3, 3}, streams.Power: {250, 0, 0, 0, 250}, streams.Cadence: {88, 88, 88, 88, 88}}),
			[]string{"no average, as only 40% of samples have a reading, min 250", "(steps/min): avg 176", "(min/km): avg 5:33"}},
		"a treadmill": {recordingOf(t, activity.Run, columns{streams.Time: {0, 30, 60, 90, 120}, streams.HeartRate: {100, 110, nan, 130, 140}}),
			[]string{"Splits per 1 min (no laps were recorded, and no distance)", "no signal 0:00:30–0:01:00"}},
		"unequal lengths and a clock that runs backwards": {recordingOf(t, activity.Ride, columns{streams.Time: {0, 1, 2, 1, 4}, streams.Power: {100, 100, 100, 100}}),
			[]string{"watts stream has only 4 of the 5 samples", "Time runs backwards"}},
		"one sample":         {recordingOf(t, activity.Ride, columns{streams.Time: {0}, streams.Power: {100}}), []string{"1 sample", "max 100"}},
		"no time":            {recordingOf(t, activity.Ride, columns{streams.Distance: {0, 1000, 3000}, streams.Altitude: {10, 20, 50}}), []string{"avg 40", "max 50 at km 3.0"}},
		"the detail failed":  {failed, []string{"Strava answered 503", "Splits per km (the laps could not be fetched)"}},
		"only what it lacks": {recordingOf(t, activity.Ride, columns{streams.Time: {0, 1}, streams.HeartRate: {0, 0}}), []string{"no readings here"}},
	} {
		t.Run(name, func(t *testing.T) {
			hosttest.Contains(t, hostOf(t, c.rec, 8000).Text("get_streams", hosttest.Args{"id": 7, "mode": "features"}),
				c.want...)
		})
	}
}

func TestStreamErrorsNameACallThatWorks(t *testing.T) {
	host := hosttest.Connect(t, tools.Env{})
	cursor := hosttest.Suggestions(host.Text("get_streams", hosttest.Args{"id": 1001, "page": 1}))[0].Args
	for want, args := range map[string]any{
		"Give an id":                        hosttest.Args{},
		"is not an id":                      hosttest.Args{"id": "../x"},
		"was not found":                     hosttest.Args{"id": 5},
		"this recording has time, distance": hosttest.Args{"id": 1002, "keys": "wattz"},
		"No watts was recorded":             hosttest.Args{"id": 1002, "keys": "power"},
		"not one of auto, features":         hosttest.Args{"id": 1002, "mode": "all"},
		`no argument "resolution"`:          hosttest.Args{"id": 1002, "resolution": "low"},
		"is past the end":                   hosttest.Args{"id": 1002, "from": "9:00:00"},
		"Cannot split by":                   hosttest.Args{"id": 1002, "split": "furlong"},
		"There is no page 0":                hosttest.Args{"id": 1002, "page": 0},
		"There is no page 999":              hosttest.Args{"id": 1002, "page": "999"},
		"is outside the range":              hosttest.Args{"id": 1002, "to": "5:00", "at": "9:00"},
		"at least 1000":                     hosttest.Args{"id": 1002, "max_tokens": 5},
		"not a cursor":                      hosttest.Args{"cursor": "abc"},
		"continues its own reading":         hosttest.Args{"cursor": strings.Split(string(cursor), `"`)[3], "keys": "hr"},
	} {
		text := host.Error("get_streams", args)
		calls := hosttest.Suggestions(text)
		hosttest.Contains(t, text, want)
		if len(calls) == 0 || !regexp.MustCompile(`^\[mcp-strava:stream id=\S+ mode=error\]\n`).MatchString(text) {
			t.Errorf("no marker or no next call in:\n%s", text)
		}
		for _, call := range calls {
			host.Text(call.Tool, call.Args)
		}
	}
	hosttest.Contains(t, hostOf(t, demo.Ride(17_000), 8000).Error("get_streams", cursor), "samples have changed")
}

func TestAReadingCountsItsCostAndWarnsPastHalfTheContext(t *testing.T) {
	host := hosttest.Connect(t, tools.Env{ContextTokens: 40_000})
	var args any = hosttest.Args{"id": 1001, "mode": "page"}
	spent := 0
	for page := 1; page <= 5; page++ {
		text := host.Text("get_streams", args)
		spent += budget.Estimate(text)
		sent := regexp.MustCompile(`sent about ([\d,]+) tokens so far`).FindStringSubmatch(text)[1]
		shown, _ := strconv.Atoi(strings.ReplaceAll(sent, ",", ""))
		warned := strings.HasPrefix(strings.Split(text, "\n")[1], "⚠️ This reading has sent over half")
		if math.Abs(float64(shown)/float64(spent)-1) > 0.1 || warned != (spent > 20_000) {
			t.Errorf("page %d: %d spent, %d shown, warned %t", page, spent, shown, warned)
		}
		_, onward, _ := strings.Cut(text, "Next:")
		calls := hosttest.Suggestions(onward)
		args = calls[0].Args
		if page > 1 {
			hosttest.Contains(t, host.Text("get_streams", calls[1].Args), fmt.Sprintf("page=%d]", page-1))
		}
	}
}

func TestMaxTokensOnlyLowersTheBudgetAndTravelsInTheCursor(t *testing.T) {
	host := hosttest.Connect(t, tools.Env{Budget: 3000})
	hosttest.Contains(t, host.Text("get_streams", hosttest.Args{"id": 1001, "max_tokens": 50_000}),
		"the limit is 3,000")
	next := hosttest.Suggestions(host.Text("get_streams", hosttest.Args{"id": 1001, "page": 1, "max_tokens": 1200}))[0]
	if text := host.Text(next.Tool, next.Args); budget.Estimate(text) > 1200 {
		t.Errorf("the next page costs %d", budget.Estimate(text))
	}
}
