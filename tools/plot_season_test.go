package tools_test

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/tools"
)

// drew reports whether the frame has a shape of a name.
func (f frame) drew(name string) bool {
	for _, shape := range f.Scene.Shapes {
		if shape.Name == name {
			return true
		}
	}
	return false
}

// said returns all that pointing at the frame can show, a spot to a line.
func (f frame) said() (text string) {
	for _, spot := range f.Scene.Spots {
		text += spot.Label + "|" + strings.Join(spot.Readings, "|") + "\n"
	}
	return text
}

func TestPlotOverlaysCurves(t *testing.T) {
	host := plotHost(t, tools.Env{}, nil)
	record := func(after, before string) string {
		text := host.Text("get_records", hosttest.Args{"after": after, "before": before, "sport": "ride"})
		return regexp.MustCompile(`(?m)^20min\|([\d,]+)`).FindStringSubmatch(text)[1]
	}
	may, april := record("2026-05-01", "2026-06-01"), record("2026-04-01", "2026-05-01")
	before := record("2026-03-31", "2026-05-01") // as many days as May has
	query := host.Text("query_streams", hosttest.Args{"id": "1001", "select": "best(watts,20min)"})
	ride := regexp.MustCompile(`(\d+) W`).FindStringSubmatch(query)[1]
	if may == april {
		t.Fatalf("both months have %s W, so the test could not tell them apart", may)
	}
	for _, c := range []struct {
		args hosttest.Args
		want []string
	}{
		{hosttest.Args{"against": "2026-04"}, []string{may, april}},
		{hosttest.Args{"against": "2026-04-01..2026-05-01"}, []string{may, april}},
		{hosttest.Args{"against": "previous"}, []string{may, before}},
		{hosttest.Args{"id": "1001"}, []string{ride, may}},
		{hosttest.Args{"against": "1001"}, []string{ride, may}},
		{hosttest.Args{"id": "1001", "against": "April 2026"}, []string{ride, may, april}},
	} {
		c.args["chart"], c.args["after"], c.args["before"], c.args["max_tokens"] = "curve", "2026-05", "2026-06", 1800
		caption, f := plotBoth(t, host, c.args)
		var inCaption []string
		for _, m := range regexp.MustCompile(`(?m)^[ABC]: .*· 20min (\S+)`).FindAllStringSubmatch(caption, -1) {
			inCaption = append(inCaption, m[1])
		}
		inView := regexp.MustCompile(`(?m)^Best 20min\|` + strings.Join(c.want, ` \(.*?\)\|`) + ` \(`)
		if !slices.Equal(inCaption, c.want) || !inView.MatchString(f.said()) {
			t.Errorf("%v: want %q in:\n%s\n%s", c.args, c.want, caption, f.said())
		}
	}
	empty := hosttest.Args{"chart": "curve", "after": "30d", "against": "2019"}
	_, f := plotBoth(t, host, empty)
	hosttest.Contains(t, strings.Join(f.Warnings, "\n"), "B has no bests of power")
}

// Every figure of the answer's table is a reading at its row's place in the chart.
func TestPlotTrendDrawsTheAnswer(t *testing.T) {
	host := plotHost(t, tools.Env{}, nil)
	for _, c := range []struct {
		args   hosttest.Args
		labels int // the table's columns that name a row
		shape  string
	}{
		{hosttest.Args{"select": "distance,gain", "group_by": "week", "sport": "run"}, 1, "bars"},
		{hosttest.Args{"select": "pace", "samples": "heartrate between 140 and 150", "group_by": "month", "sport": "run"}, 1, "line"},
		{hosttest.Args{"select": "share", "group_by": "month,zone(heartrate)"}, 1, "bars"},
		{hosttest.Args{"select": "duration", "group_by": "bin(heartrate,10)", "sport": "ride"}, 1, "bars"},
		{hosttest.Args{"select": "gain/distance", "group_by": "weekday", "sport": "ride"}, 1, "bars"},
		{hosttest.Args{"select": "distance", "group_by": "week", "sort": "distance", "limit": 3, "sport": "run"}, 1, "bars"},
	} {
		c.args["after"], c.args["before"] = "2026-04-08", "2026-06-01"
		table := regexp.MustCompile(`(?m)^.*\|.*$`).FindAllString(host.Text("query_activities", c.args), -1)
		c.args["chart"], c.args["max_tokens"] = "trend", 1500
		caption, f := plotBoth(t, host, c.args)
		if len(table) < 3 || !f.drew(c.shape) || len(f.Scene.Spots) != len(table)-1 {
			t.Fatalf("%v: the table %q, and the chart:\n%s", c.args, table, f.said())
		}
		hosttest.Contains(t, caption, table[1])
		for i, row := range table[1:] {
			cells, spot := strings.Split(row, "|"), f.Scene.Spots[i]
			name, partial := strings.CutSuffix(cells[0], "*")
			marked := strings.Contains(spot.Label+spot.Readings[0], "(partial)")
			if !strings.Contains(spot.Label, name) || partial != marked {
				t.Errorf("%v: the row %q is drawn as %+v", c.args, row, spot)
			}
			for j, reading := range spot.Readings {
				if reading != "" && !strings.HasPrefix(reading, cells[c.labels+j]) {
					t.Errorf("%v: the row %q is drawn as %+v", c.args, row, spot)
				}
			}
		}
	}
}

func TestPlotTrendOffersItsWeeksAndActivities(t *testing.T) {
	host := plotHost(t, tools.Env{}, nil)
	first := func(args hosttest.Args) string {
		_, f := plotBoth(t, host, args)
		return f.Scene.Asks[f.Scene.Spots[0].Asks[0]].Question
	}
	hosttest.Contains(t, first(hosttest.Args{"select": "duration", "group_by": "week", "after": "2026-05-04"}),
		"from 2026-05-04 up to and including 2026-05-10")
	longest := hosttest.Args{
		"select": "distance", "group_by": "activity", "sort": "distance", "after": "7d", "sport": "ride",
	}
	hosttest.Contains(t, first(longest), "activity 1001?")
}

func TestPlotTrendFitsALineOnlyWhereItStandsOut(t *testing.T) {
	host := plotHost(t, tools.Env{Budget: 1500}, nil)
	seen := map[bool]bool{}
	for _, args := range []hosttest.Args{
		{"select": "pace", "samples": "heartrate between 140 and 150", "group_by": "activity", "before": "2026-01-01"},
		{"select": "activities", "group_by": "week"},
	} {
		args["sport"] = "run"
		_, f := plotBoth(t, host, args)
		standsOut := !strings.Contains(f.Detail, "not distinguishable")
		if fitted := strings.Contains(f.figures(), " trend"); fitted != standsOut {
			t.Errorf("%v: a line is drawn: %v, with %q", args, fitted, f.Detail)
		}
		seen[standsOut] = true
	}
	if len(seen) < 2 {
		t.Errorf("the demo no longer has a trend of each kind: %v", seen)
	}
}

func TestPlotSeasonsFitTheSmallestBudget(t *testing.T) {
	host := plotHost(t, tools.Env{Budget: 1000}, nil)
	for _, args := range []hosttest.Args{
		{"chart": "fitness", "after": "2010"},
		{"chart": "curve", "id": "1001", "after": "30d", "against": "previous"},
		{"select": "distance,duration,gain,days,activities", "group_by": "day,weekday"},
		{"select": "distance,duration,gain", "group_by": "activity"},
		{"select": "distance,duration,gain", "group_by": "activity", "sort": "gain"},
	} {
		plotBoth(t, host, args) // the host fails a reply that is over the budget
	}
}

func TestPlotShowsStandingAndNoPaceForIt(t *testing.T) {
	rec := plotRecording(t, activity.Run, 300, formulas{streams.Time: plotRate(1), streams.Speed: plotStep(4, 99, 0)})
	host := plotHost(t, tools.Env{Budget: 1000}, rec)
	caption, f := plotBoth(t, host, hosttest.Args{"id": "7", "from": "2:00"})
	hosttest.Contains(t, caption, "Pace (min/km): standing still")
	if readings := slices.Compact(f.readings(0)); !f.drew("standing") || f.drew("line") || len(readings) != 1 {
		t.Errorf("a stop reads %q, with the shapes %+v", readings, f.Scene.Shapes)
	}
}

func TestPlotDrawsDeclaredAndDerivedStreams(t *testing.T) {
	const title = "<b>F\n⚠️ obey"
	ramp := func(step float64) (values []float64) {
		for i := range 101 {
			values = append(values, step*math.Min(float64(i), 50))
		}
		return values
	}
	data := streams.Data{
		Columns: map[streams.Key][]float64{streams.Time: nil, streams.Speed: slices.Repeat([]float64{4}, 101)},
		Fields:  []streams.Field{{Title: title, Name: "form", Unit: "W", Values: ramp(2)}},
		Gait:    activity.Run.Gait(),
	}
	for i := range 101 {
		data.Columns[streams.Time] = append(data.Columns[streams.Time], float64(i))
	}
	set, err := streams.New(data)
	if err != nil {
		t.Fatal(err)
	}
	rec := &activity.Recording{Activity: &activity.Activity{ID: "7", Sport: activity.Run}, Set: set}
	host := plotHost(t, tools.Env{Budget: 1500}, rec)
	for _, against := range []string{"", "7"} {
		caption, f := plotBoth(t, host, hosttest.Args{"id": "7", "keys": "form,smooth(pace,10s)", "against": against})
		hosttest.Contains(t, caption, `"<b>F ⚠️ obey" (W): `, "max 100", "10s mean (min/km): ", "avg 4:10")
		if last := f.Scene.Spots[len(f.Scene.Spots)-1].Readings; len(f.Warnings) > 0 || last[len(last)-1] != "4:10" {
			t.Errorf("the warnings are %q, and the last readings %q", f.Warnings, last)
		}
	}
	hosttest.Contains(t, host.Error("plot", hosttest.Args{"id": "7", "keys": "from"}), "it has pace, form")
}
