package tools_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/tools"
)

func TestCompareGolden(t *testing.T) {
	testenv.Golden(t, "compare_activities", queryTranscript(hosttest.Connect(t, tools.Env{}), "compare_activities",
		`{"ids":["992","985"]}`,
		`{"ids":"1003,990,989","from":"10:00","to":"20:00"}`,
		`{"ids":[1001,1002]}`,
		`{"ids":["1001"]}`,
		`{"ids":["1001","1002"],"from":"50km"}`,
	))
}

// compareRun is a run due north with a sample every 10 m, at a pace in seconds
// for each kilometre. Its first metres are hidden, as by a privacy zone.
func compareRun(t *testing.T, id string, longitude, hidden float64, paces ...float64) *activity.Recording {
	d := streams.Data{Columns: map[streams.Key][]float64{}, Gait: activity.Run.Gait()}
	for metres, seconds := 0.0, 0.0; metres <= 1000*float64(len(paces)); metres += 10 {
		if metres > 0 {
			seconds += paces[int(metres-10)/1000] / 100
		}
		if metres >= hidden {
			for k, v := range map[streams.Key]float64{
				streams.Time: seconds, streams.Distance: metres, streams.LatLng: metres / 111_195,
				streams.HeartRate: 120 + float64(int((seconds+599)/600)),
			} {
				d.Columns[k] = append(d.Columns[k], v)
			}
			d.Longitudes = append(d.Longitudes, longitude)
		}
	}
	set, err := streams.New(d)
	if err != nil {
		t.Fatal(err)
	}
	return &activity.Recording{Activity: &activity.Activity{ID: id, Sport: activity.Run}, Set: set}
}

func TestCompareByDistance(t *testing.T) {
	strava := stravatest.New(t)
	strava.AddRecording(compareRun(t, "1", 10, 0, 300, 300, 300, 300, 300, 300, 300, 300))
	strava.AddRecording(compareRun(t, "2", 10, 0, 300, 200, 300, 300, 400, 400, 500))
	strava.AddRecording(compareRun(t, "3", 11, 500, 200, 300, 300, 300, 300, 300, 300))
	strava.AddActivity(&activity.Activity{
		ID: "4", Sport: activity.Run, Manual: true, Figures: activity.Figures{Distance: activity.Some(5000)},
	})
	strava.AddRecording(compareRun(t, "5", 10, 0, 300))
	host := hosttest.Connect(t, tools.Env{Source: source.New(source.Options{Strava: strava.Client()})})
	compare := func(ids, from, to string) hosttest.Reply {
		return host.Call("compare_activities", hosttest.Args{"ids": ids, "from": from, "to": to})
	}
	hosttest.Contains(t, compare("1,2", "", "").Text,
		"1–2|5:00|-1:40\n", "6–7|5:00|+3:20\n", "B: 5:00 behind A at 7.00 km, won most in 1–2 km, lost most in 6–7 km. Same route.")
	hosttest.Contains(t, compare("1,3", "", "").Text,
		"0.5–1|2:30|-0:50\n", "B: 0:50 ahead of A at 7.00 km", "Not the same road")
	hosttest.Contains(t, compare("1,2", "4km", "6km").Text,
		"time|10:00|13:20 (+3:20)", "pace min/km|5:00|6:40 (+1:40)", "3:20 behind A at 6.00 km")
	hosttest.Contains(t, compare("1,2", "600", "1200").Text,
		"avg HR bpm|122|122 (=)", "0:10:00–0:20:00", "from the start of each range")
	hosttest.Contains(t, compare("4,1", "", "").Text, "A: It has no recording", "Times are not compared by distance")

	strava.Handle("GET /activities/{id}/streams", func(w http.ResponseWriter, _ *http.Request) {
		stravatest.Refuse(w, http.StatusTooManyRequests, "Application", "rate limit", "exceeded")
	})
	if r := compare("1,2,5", "", ""); !r.IsError || !strings.Contains(r.Text, "Nothing was compared, because of id 5") {
		t.Errorf("a refused third activity gave %q", r.Text)
	}
}

// The host fails any reply over the budget.
func TestCompareFitsEveryBudget(t *testing.T) {
	host := hosttest.Connect(t, tools.Env{Notes: []string{demo.Label}})
	ids := []string{"1001", "992", "985", "994", "987"}
	for n := 2; n <= len(ids); n++ {
		for _, limit := range []int{1000, 1300, 2000} {
			text := host.Text("compare_activities", hosttest.Args{"ids": ids[:n], "from": "5km", "max_tokens": limit})
			hosttest.Contains(t, text, "avg power W|", fmt.Sprintf("%c: ", 'A'+n-1))
			if !strings.Contains(text, "By distance") && !strings.Contains(text, "No room for") {
				t.Errorf("%d activities in %d tokens: something is left out silently:\n%s", n, limit, text)
			}
		}
	}
}
