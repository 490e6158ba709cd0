package tools_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/tools"
)

// streamsAsList returns n samples of each stream, in the shape that Strava sends for a route.
func streamsAsList(n int, samples map[string]func(i int) any) []byte {
	var all []string
	for key, sample := range samples {
		data := make([]string, n)
		for i := range data {
			data[i] = fmt.Sprint(sample(i))
		}
		all = append(all, fmt.Sprintf(`{"type":%q,"data":[%s]}`, key, strings.Join(data, ",")))
	}
	return []byte("[" + strings.Join(all, ",") + "]")
}

func TestStreamsOfSegmentsAndRoutes(t *testing.T) {
	s := stravatest.New(t)
	hill := streamsAsList(3001, map[string]func(int) any{ // 300 m up and down again, over 15 km
		"distance": func(i int) any { return 5 * i },
		"altitude": func(i int) any { return 100 + float64(min(i, 3000-i))/5 },
		"latlng":   func(i int) any { return fmt.Sprintf("[%f,-30]", 10+float64(i)*45e-6) },
	})
	s.AddJSON(activity.KindSegment, readingFile(t, "segment.json"), hill)
	s.AddJSON(activity.KindRoute, readingFile(t, "route.json"), hill)
	h := readingHost(t, s, tools.Env{ExportDir: t.TempDir()})
	for _, c := range [][3]string{
		{"segment", "301", `"Mill Lane rise" · Run segment`}, {"route", readingRoute, `"Beacon loop" · Ride route`},
	} {
		kind, id, heading := c[0], c[1], c[2]
		for _, call := range hosttest.Suggestions(h.Text("get_streams", hosttest.Args{"id": id, "kind": kind})) {
			h.Text(call.Tool, call.Args)
		}
		text := h.Text("get_streams", hosttest.Args{"id": id, "kind": kind, "mode": "features"})
		hosttest.Contains(t, text, heading, "15.00", "max 400 at km 7.5")
		omits(t, text, "Times are elapsed", "of the time", "0:00")
		hosttest.Contains(t, h.Text("get_streams", hosttest.Args{"id": id, "kind": kind, "from": "1km", "to": "1.1km"}),
			"\n1000,140\n")
		hosttest.Contains(t, h.Error("get_streams", hosttest.Args{"id": 404, "kind": kind}), "Try: list_"+kind+"s {}")
	}
	hosttest.Contains(t, h.Text("export", hosttest.Args{"id": 301, "kind": "segment"}),
		"3,001 points with position, altitude")
}

// An effort's time and distance go on from the activity's.
func TestStreamsOfAnEffort(t *testing.T) {
	s := stravatest.New(t)
	s.AddJSON(activity.KindEffort, []byte(`{"id":2770000000000000001,"name":"Mill Lane rise","distance":800,
		"elapsed_time":200,"moving_time":200,
		"start_date":"2026-06-06T07:10:00Z","start_date_local":"2026-06-06T09:10:00Z","segment":{"activity_type":"Run"}}`),
		streamsAsList(201, map[string]func(int) any{
			"time": func(i int) any { return 600 + i }, "distance": func(i int) any { return 2400 + 4*i },
			"velocity_smooth": func(int) any { return 4 }, "heartrate": func(i int) any { return 150 + i/10 },
		}))
	h := readingHost(t, s, tools.Env{ExportDir: t.TempDir()})
	const address = "https://www.strava.com/activities/501/segments/2770000000000000001"
	text := h.Text("get_streams", hosttest.Args{"id": address, "mode": "features"})
	hosttest.Contains(t, text,
		`"Mill Lane rise" · Run segment effort · Sat 6 Jun 2026, 09:10`, "0.80 km", "3:20", "avg 4:10",
		"count from the start of its activity")
	hosttest.Contains(t, h.Error("export", hosttest.Args{"id": address}), "export its activity")
}
