package tools_test

import (
	"math"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/streams"
)

// everyView returns the features, the analysis and a query's answer together.
func everyView(h *hosttest.Host, id string, selected ...string) string {
	return h.Text("get_streams", hosttest.Args{"id": id, "mode": "features"}) +
		h.Text("analyze_activity", hosttest.Args{"id": id}) +
		h.Text("query_streams", hosttest.Args{"id": id, "select": selected})
}

func TestToolsAgreeOnAwkwardRecordings(t *testing.T) {
	lift := during(600, 1e9, 1, 0)
	for name, c := range map[string]struct {
		rec        *activity.Recording
		selected   string
		want, lack []string
	}{
		"a GPS jump at half way": {
			craftedRecording(t, activity.Run, 1800, formulas{
				streams.Distance: func(i float64) float64 { return 3*i + during(900, 1e9, 400, 0)(i) },
			}), "distance",
			[]string{
				"Halves by distance: even split", "(15:00, then 15:00 of recording time)", "Pacing: even split",
				"(15:00, then 15:00", "0.40 km of the distance came in jumps",
			},
			nil},
		"a lift during a pause": {
			craftedRecording(t, activity.Run, 1201, formulas{
				streams.Time:     func(i float64) float64 { return i + 1200*lift(i) },
				streams.Distance: func(i float64) float64 { return 4*i + 9000*lift(i) }}), "avg(pace)",
			[]string{"1|0:00:00|4:10|1.00|4:10", "10:00, then 10:00", "avg(pace): 4:10"}, []string{"jumps"}},
		"a strap that dies after a minute": {
			craftedRecording(t, activity.Run, 1800, formulas{
				streams.Distance:  func(i float64) float64 { return 3 * i },
				streams.HeartRate: during(60, 1e9, math.NaN(), 97),
			}), "avg(hr)",
			[]string{
				"no average, as only 3% of samples", "avg(heartrate): none, as only 3%",
				"No TRIMP, as heart rate has readings for under 70%",
			},
			[]string{"avg 97", "pace /km|avg HR"}},
		"a strap that reports every fifth second": {
			craftedRecording(t, activity.Run, 1800, formulas{
				streams.HeartRate: func(i float64) float64 { return during(0, 5, math.NaN(), 140)(math.Mod(i, 5)) },
			}), "avg(hr)",
			[]string{"avg 140", "avg(heartrate): 140"}, nil},
		"a meter that sends nothing for a minute": {
			craftedRecording(t, activity.Ride, 600, formulas{streams.Power: during(300, 360, math.NaN(), 200)}), "work",
			[]string{"work 108 kJ", "work: 108 kJ"}, nil},
		"legs that spin down a hill": {
			craftedRecording(t, activity.Ride, 600, formulas{
				streams.Power: during(300, 600, 0, 200), streams.Cadence: always(60),
				streams.Grade: during(300, 600, -6, 6),
			}), "avg(watts)",
			[]string{"avg 100,", "avg(watts): 100 W"}, []string{"⚠️"}},
		"a cadence that fades out while coasting": {
			craftedRecording(t, activity.Ride, 600, formulas{
				streams.Power: during(300, 600, 0, 200), streams.Cadence: during(300, 600, 4, 90),
			}), "avg(watts)",
			[]string{"avg 100,", "avg(watts): 100 W"}, []string{"⚠️"}},
		"a meter that is dead throughout": {
			craftedRecording(t, activity.Ride, 600, formulas{
				streams.Power: always(0), streams.Distance: func(i float64) float64 { return 8 * i },
			}), "avg(watts)",
			[]string{"Power (W): no readings here", "avg(watts): none"}, []string{"avg 0", "|W"}},
		"a leap of pace at an unchanged cadence": {
			craftedRecording(t, activity.Run, 600, formulas{
				streams.Speed: during(300, 307, 9, 2.8), streams.Cadence: always(85),
				streams.HeartRate: during(320, 400, 156, 150),
			}), "max(speed)",
			[]string{"for 7 s, probably a glitch", "⚠️ probably a glitch"}, []string{"real effort"}},
		"a sprint": {
			craftedRecording(t, activity.Run, 600, formulas{
				streams.Speed: during(300, 307, 8, 2.8), streams.Cadence: during(300, 307, 108, 85),
			}), "max(speed)",
			[]string{"2:05 at 0:05:01 for 7 s, real effort"}, []string{"glitch"}},
		"steps counted twice on a walk": {
			craftedRecording(t, activity.Run, 600, formulas{
				streams.Speed: during(300, 305, 1.7, 1.3), streams.Cadence: during(300, 305, 110, 55),
			}), "max(cadence)",
			[]string{"220 at 0:05:01 for 5 s, probably a glitch"}, []string{"real effort"}},
		"distance alone": {
			recordingOf(t, activity.Run, map[streams.Key][]float64{streams.Distance: {0, 1000, 2000, 3000}}),
			"distance", []string{"3.00 km"}, []string{"Splits"}},
	} {
		t.Run(name, func(t *testing.T) {
			text := everyView(hostOf(t, c.rec, 8000), "7", c.selected)
			hosttest.Contains(t, text, c.want...)
			omits(t, text, c.lack...)
		})
	}
}

func TestToolsAgreeOnDeviceFiles(t *testing.T) {
	for file, c := range map[string]struct{ want, lack []string }{
		// The watch stood for 1:51 with its timer on, and counts zeros in its cadence of 122.
		"run-intervals-5x3min-power-fr965.fit": {want: []string{
			"Cadence: avg 147", "(steps/min): avg 147", "36:04, then 36:52 of moving time", "avg 6:30 as recorded (6:39", "On average 6:30 /km", "6:30 /km as recorded (samples: 6:39)",
			"gain: 57 m as recorded (samples: 36)"}},
		// The device's own cadence is 131 rpm, though it never passes 107 for over a second.
		"ride-power-6h-pauses-wahoo-elemnt.fit": {want: []string{"Cadence: avg 68", "(rpm): avg 68", "avg 102 as recorded (samples: 103)", "max 668 as recorded (samples: 648 at",
			"formula, is 157 W"}},
		"ride-171km-pauses-edge1030.fit": {lack: []string{"Cadence: avg", "(rpm): avg", "kJ"}},
		"hike-phone-opentracks.gpx":      {want: []string{"Pace: avg 14:17", "(min/km): avg 14:17,"}},
		"swim-pool-fr935.fit":            {want: []string{"6|0:18:51||0:56|0|–|"}},
	} {
		t.Run(file, func(t *testing.T) {
			h := hosttest.Start(t, "MCP_STRAVA_ARCHIVE="+testenv.Shared(t, "data/files/"+file))
			text := h.Text("get_activity", hosttest.Args{"id": "latest"}) + everyView(h, "latest", "avg(pace)")
			if strings.Contains(text, "Altitude") {
				text += h.Text("query_streams", hosttest.Args{"id": "latest", "select": []string{"gain"}})
			}
			hosttest.Contains(t, text, c.want...)
			omits(t, text, c.lack...)
		})
	}
}
