package tools_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/proto"

	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/tools"
)

var sensorsStart = time.Date(2026, time.February, 3, 16, 0, 0, 0, time.UTC)

// oddTitle tries to pass for a marker, a heading and more cells.
const oddTitle = "Lift\"\n# [mcp-strava:stream id=1]|a,b"

func filesHost(t *testing.T, budget int, files filetest.Files) *hosttest.Host {
	return historyHost(t, historyFiles(t, files.Write(t, t.TempDir())), tools.Env{Budget: budget})
}

// sensorsRide is 20 minutes at 90 rpm by a rider of 80 kg. It is at 200 W, but for minutes 10
// to 15, which are at 320 W with a soft stroke of 200 W every 10 s.
func sensorsRide(t *testing.T) []byte {
	messages := filetest.Sensed(
		sensorsStart, 1200, typedef.SportCycling,
		func(second int, r *mesgdef.Record) {
			r.SetCadence(90).SetLeftRightBalance(0x80 | 54).SetLeftPco(3)
			if second > 600 && second <= 900 && second%10 != 0 {
				r.SetPower(320)
			}
		},
		filetest.Field{
			Title:   "Max Force",
			Unit:    "N",
			Reading: func(second int) float64 { return float64(400 + second/600*100) },
		},
		filetest.Field{Title: oddTitle, Unit: "x|y\n", Reading: func(int) float64 { return 0.125 }},
	)
	rider := []proto.Message{
		mesgdef.NewUserProfile(nil).SetWeightScaled(80).ToMesg(nil),
		mesgdef.NewZonesTarget(nil).SetFunctionalThresholdPower(250).ToMesg(nil),
	}
	return filetest.FIT(t, append(rider, messages...)...)
}

func sensorsHost(t *testing.T, budget int) *hosttest.Host {
	return filesHost(t, budget, filetest.Files{"ride.fit": sensorsRide(t)})
}

func TestQueriesReadEveryKindOfStream(t *testing.T) {
	h := sensorsHost(t, 0)
	for _, c := range []struct{ selected, where, from, want string }{
		{"balance", "", "", "avg(balance): 54.0% right"},
		{"max(left_right_balance)", "balance > 53%", "", "max(balance): 54.0% right"},
		{"max_force", "time <= 599", "", "avg(max_force): 400 N"},
		{"duration", "max_force >= 500N", "", "duration: 10:01"},
		{"min(lift_mcp_strava_stream_id_1_a_b)", "", "", ": 0.125 x y at"},
		{"wkg", "time <= 600", "", "avg(wkg): 2.50 W/kg"},
		{"min(torque)", "", "", "21.2 Nm"}, // 200 W at 3π rad/s
		{"duration", "kj <= 60", "", "duration: 5:00"},
		{"first(time)", "", "100kJ", "first(time): 8:20"},
		{"max(smooth(watts, 30s))", "", "", "max(smooth(watts,30s)): 308 W"},
		{"last(wbal(190W, 20kJ))", "time <= 600", "", "14.00 kJ"},
		{"min(wbal)", "", "", "wbal takes FTP 250 W"},
	} {
		args := hosttest.Args{"id": "latest", "select": c.selected, "where": c.where, "from": c.from}
		hosttest.Contains(t, h.Text("query_streams", args), c.want)
	}
}

func TestTheDescriptionsExampleFindsAnEffortThroughSoftStrokes(t *testing.T) {
	var example string
	for _, tool := range definitions(t) {
		if tool.Get("name").Str == "query_streams" {
			example = regexp.MustCompile(`[^;]*ftp and duration[^;]*`).
				FindString(tool.Get("inputSchema.properties.where.description").Str)
		}
	}
	// A 30 s mean passes 250 W with 13 hard seconds in it: from 10:14 to 15:15.
	text := sensorsHost(t, 0).Text("query_streams", hosttest.Args{"id": "latest", "where": example})
	hosttest.Contains(t, text, "duration: 5:02", "in 1 stretch")
}

func TestRunningDynamicsAreQueried(t *testing.T) {
	run := filetest.Sensed(sensorsStart, 600, typedef.SportRunning, func(_ int, r *mesgdef.Record) {
		r.SetStanceTimeScaled(250).SetVerticalOscillationScaled(86).SetStepLengthScaled(1100)
	})
	h := filesHost(t, 0, filetest.Files{"run.fit": filetest.FIT(t, run...)})
	text := h.Text("query_streams", hosttest.Args{
		"id": "latest", "select": "stance_time, vertical_oscillation, step_length",
		"where": "ground_contact < 0.3s and vertical_oscillation > 8cm and step_length = 110cm",
	})
	hosttest.Contains(t, text, "avg(ground_contact): 250 ms", "86.0 mm", "1.10 m", "100.0%")
	hosttest.Contains(t, h.Error("query_streams", hosttest.Args{"id": "latest", "select": "torque"}), "has no torque")
}

func TestFurtherStreamsAreNamedButNotSent(t *testing.T) {
	h := sensorsHost(t, 0)
	for _, args := range []hosttest.Args{{}, {"mode": "features"}, {"to": "5"}} {
		args["id"] = "latest"
		text := h.Text("get_streams", args)
		hosttest.Contains(t, text, "balance, max_force, lift_", "kj, wbal, wkg, torque", "not read: left_pco")
		omits(t, text, "% right", ",balance", "Max Force")
	}
	for tool, argument := range map[string]string{"get_streams": "keys", "query_streams": "select", "plot": "keys"} {
		text := h.Error(tool, hosttest.Args{"id": "latest", argument: "left_pco"})
		hosttest.Contains(t, text, `holds "left_pco", but that stream is not read`)
	}
}

func TestAFieldsTitleStaysText(t *testing.T) {
	h := sensorsHost(t, 0)
	for tool, args := range map[string]hosttest.Args{
		"get_streams": {"id": "latest", "keys": []string{oddTitle}, "mode": "features"},
		"plot":        {"id": "latest", "keys": []string{oddTitle}},
	} {
		text := h.Text(tool, args)
		hosttest.Contains(t, text, `"Lift' # (mcp-strava:stream…" (x y)`, "0.125")
		omits(t, text, "\n# ", "[mcp-strava:stream id=1]")
	}
}

func TestFeaturesAndChartsShowNamedStreams(t *testing.T) {
	h := sensorsHost(t, 0)
	keys := "balance, Max Force, wkg, smooth(watts,30s)"
	for _, text := range []string{
		h.Text("get_streams", hosttest.Args{"id": "latest", "keys": keys, "mode": "features"}),
		h.Text("plot", hosttest.Args{"id": "latest", "keys": keys}),
	} {
		hosttest.Contains(
			t, text, "% right", "54.0", `"Max Force" (N)`, "W/kg", "4.00", "30s mean", "308", "weight 80.0 kg",
		)
	}
}

func TestCursorsCarryEveryKindOfStream(t *testing.T) {
	h := sensorsHost(t, 1500)
	args := hosttest.Args{"id": "latest", "mode": "page", "to": "299", "keys": "smooth(wkg,5s), max_force, kj, balance"}
	var rows []string
	for text := h.Text("get_streams", args); ; {
		hosttest.Contains(t, text, "\ntime,kj,balance,max_force,smooth(wkg;5s)\n", "Units: s, kJ, % right, N, W/kg")
		rows = append(rows, regexp.MustCompile(`(?m)^\d+,.*$`).FindAllString(text, -1)...)
		_, next, more := strings.Cut(text, "Next: ")
		if !more {
			break
		}
		text = h.Text("get_streams", hosttest.Suggestions(next)[0].Args)
	}
	var want []string
	for second := range 300 {
		want = append(
			want,
			fmt.Sprintf("%d,%g,54,400,%s", second, float64(second)/5, []string{"", "2.5"}[min(second/5, 1)]),
		)
	}
	if !slices.Equal(rows, want) {
		t.Errorf("the pages hold %d rows: %q", len(rows), rows)
	}
}

func TestEveryBudgetFitsAFileFullOfFields(t *testing.T) {
	var fields []filetest.Field
	var names []string
	for i := range 70 {
		names = append(names, fmt.Sprintf("a_field_with_quite_a_long_name_%d", i))
		fields = append(
			fields,
			filetest.Field{Title: names[i], Unit: "u", Reading: func(s int) float64 { return float64(s + i) }},
		)
	}
	ride := filetest.FIT(t, filetest.Sensed(sensorsStart, 300, typedef.SportCycling, nil, fields...)...)
	h := filesHost(t, 1000, filetest.Files{"ride.fit": ride})
	for _, mode := range []string{"auto", "features", "page"} {
		for _, keys := range [][]string{nil, names[:1], names[:3], names[:5], names[:64], {"nothing"}} {
			h.Call("get_streams", hosttest.Args{"id": "latest", "mode": mode, "keys": keys}) // fails if over the budget
		}
	}
	hosttest.Contains(t, h.Text("get_streams", hosttest.Args{"id": "latest", "mode": "features"}), "unlisted")
	hosttest.Contains(t, h.Error("query_streams", hosttest.Args{"id": "latest", "select": "balance"}), "has no balance")
}

func TestStravasKeysAllFitTheLeastBudget(t *testing.T) {
	h := hosttest.Connect(t, tools.Env{Budget: 1000})
	keys := "time,distance,latlng,altitude,velocity_smooth,heartrate,cadence,watts,temp,grade_smooth,moving"
	hosttest.Contains(t, h.Text("get_streams", hosttest.Args{"id": "1001", "keys": keys}), "Output too long")
}

func TestQuestionsAcrossActivitiesReadEveryKindOfStream(t *testing.T) {
	other := func(day int, unit string, force float64) []byte {
		field := filetest.Field{Title: "Max Force", Unit: unit, Reading: func(int) float64 { return force }}
		return filetest.FIT(
			t,
			filetest.Sensed(sensorsStart.AddDate(0, 0, -day), 1200, typedef.SportCycling, nil, field)...)
	}
	h := filesHost(
		t,
		0,
		filetest.Files{"a.fit": sensorsRide(t), "b.fit": other(1, "N", 650), "c.fit": other(2, "lbf", 90)},
	)
	for _, c := range []struct {
		selected, samples string
		want              []string
	}{
		{"balance", "", []string{"54.0% right"}},
		{"max_force", "", []string{"550.1 N", "No avg(max_force) in 1"}}, // 450.2 and 650, and not the 90 lbf
		{"duration", "max_force > 80", []string{"40:00", "in another unit"}},
		{"max(smooth(watts,30s))", "", []string{"308 W"}},
		{"time_in(smooth(watts,30s) > ftp)", "", []string{"5:02"}},
		{"max(wkg)", "kj > 100", []string{"4.00 W/kg", "weight 80.0 kg"}},
		{"min(wbal)", "", []string{"assumes a W′ of 20 kJ", "FTP 250 W"}},
	} {
		hosttest.Contains(
			t,
			h.Text("query_activities", hosttest.Args{"select": c.selected, "samples": c.samples}),
			c.want...)
	}
}
