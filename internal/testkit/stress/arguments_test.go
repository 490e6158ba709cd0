package stress

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
)

// A tool is what a host learns from tools/list.
type tool struct {
	Name   string
	Schema struct {
		Properties map[string]property
		Required   []string
	} `json:"inputSchema"`
}

type property struct {
	Type  string
	Enum  []string
	Items *property
}

func listTools(tb testing.TB, host *hosttest.Host) (tools []tool) {
	listed, err := host.ListTools(tb.Context(), nil)
	if err != nil {
		tb.Fatal(err)
	}
	data, err := json.Marshal(listed.Tools)
	if err == nil {
		err = json.Unmarshal(data, &tools)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return tools
}

func words(list string) (values []any) {
	for word := range strings.SplitSeq(list, ";") {
		values = append(values, word)
	}
	return values
}

var (
	positions = words("0;0:01;1:00;2:30;10min;20:00;0.5km;2km;1mi;lap 1;lap 2;lap 7;lap 999;99999:00:00")
	dates     = words("7d;30d;12w;this month;last year;yesterday;monday;" +
		"2026-05-01;2026-06;2026;1970-01-01;0001-01-01;9999-12-31;100y")

	// plausible holds values that a model might send, by the name of the
	// argument. An argument that is not here gets values of its type.
	plausible = map[string][]any{
		"from": positions, "to": positions, "at": positions, "after": dates, "before": dates,
		"keys":  words("hr;power;pace;speed;altitude;latlng;time;distance;cadence;temp;grade;moving"),
		"split": words("auto;lap;km;mile;10min;1s;1m;400m;1000h"),
		"select": words("avg(hr);min(altitude);max(watts);median(pace);p95(cadence);sd(speed);" +
			"first(temp);last(distance);trend(hr);trend(pace);" +
			"best(watts,5min);best(watts,1s);best(pace,1km);corr(watts,hr);" +
			"np;work;gain;gap;duration;distance;max(time);avg(pace)"),
		"where": words("grade > 5;pace < 4:30 or speed > 30km/h;lap in (2,4);" +
			"watts > ftp and duration >= 30s;hr is missing;stopped;not stopped;watts > 0;hr > 999;time > 1:00"),
		"group_by": words("lap;km;mile;10min;1s;400m;half;zone(hr);zone(watts);" +
			"bin(grade,2);bin(watts,0.001);bin(distance,100);stretch"),
		"since":          words("all;2020-01-01;yesterday"),
		"weight":         words("70;150lb"),
		"remove":         words("ftp;all"),
		"threshold_pace": words("4:30;1:45/100m;7:15/mi"),
		"sport":          words("Ride;run;swim;Hike;all"),
		"search":         words("ride;a;FORGED;長い;" + strings.Repeat("長", 30) + ";" + strings.Repeat("<", 90)),
		"near":           words("45.1,7.2;1;latest;90,180;-90,-180"),
		"start":          words("today 7:00;2026-03-15 18:30;yesterday 23:59"),
		"duration":       words("45min;1:20:00;1s;99h"),
		"distance":       words("10km;6mi;1m"),
		"gear":           words("b1;none;b99"),
		"cursor":         {""},
		"ftp":            {250, 50, 600}, "max_hr": {190, 120, 230}, "threshold_hr": {165, 100}, "rest_hr": {50, 90},
		"max_tokens": {1000, 1001, 1500, 1e6},
	}

	absurd = []any{
		nil, true, 0, -1, 0.5, 1e-300, 1e18, math.MaxInt64 / 2, 1e300, "1e999", "-0", "0x10",
		"1e300km", "1e-300s", "9999999999999999999d", "lap 0", "lap 9999999999999999999",
		"999999999:59:59", "0.0000001m", "../../x", "9", "404", "https://www.strava.com/segments/1",
		[]any{}, []any{nil}, []any{[]any{1}}, object{"a": 1},
		strings.Repeat("9", 40), strings.Repeat("(", 900), strings.Repeat("hr,", 2000), strings.Repeat("x", 70_000),
	}
)

// arguments returns those of one call: most often a few plausible ones, so
// that the tool gets to work, and otherwise anything.
func (d dice) arguments(t tool, ids []any) object {
	args, wild, sparse := object{}, d.oneIn(4), pick(d, 2, 4, 8)
	for _, name := range sortedKeys(t.Schema.Properties) {
		wanted := slices.Contains(t.Schema.Required, name) ||
			slices.Contains([]string{"id", "mode", "chart", "select", "include"}, name) && !d.oneIn(8)
		switch {
		case !wanted && !d.oneIn(sparse):
		case wild && d.oneIn(3):
			args[name] = pick(d, pick(d, absurd...), pick(d, absurd...), any(d.text()))
		default:
			args[name] = d.value(name, t.Schema.Properties[name], ids)
		}
	}
	if wild && d.oneIn(10) {
		args[d.text()] = 1
	}
	return args
}

func (d dice) value(name string, p property, ids []any) any {
	switch {
	case p.Items != nil:
		items := make([]any, pick(d, 1, 2, 2, 2, 3, 3, 5, 12))
		for i := range items {
			items[i] = d.value(name, *p.Items, ids)
		}
		return items
	case p.Enum != nil:
		return pick(d, p.Enum...)
	case name == "id" || name == "ids" || name == "against":
		return pick(d, ids...)
	case plausible[name] != nil:
		return pick(d, plausible[name]...)
	case p.Type == "boolean":
		return d.oneIn(2)
	case p.Type == "string":
		return d.text()
	}
	return pick(d, 1, 1, 2, 3, 10, 100)
}
