package tools_test

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/tools"
)

// hillFile is a ride due north from the equator at a steady speed, up 6% from km 1 to km 3 of its road.
// It joins the road at a mark, in metres, and has a sample every 5 s.
func hillFile(day int, from, speed float64, pulsed bool) []byte {
	var gpx strings.Builder
	gpx.WriteString(`<gpx><trk><type>cycling</type><trkseg>`)
	start := time.Date(2026, time.May, day, 9, 0, 0, 0, time.UTC)
	for i := 0; from+5*speed*float64(i) < 4000; i++ {
		metres, pulse := from+5*speed*float64(i), ""
		if pulsed {
			pulse = fmt.Sprintf(`<extensions><hr>%d</hr></extensions>`, 130+day+i%2*2)
		}
		fmt.Fprintf(&gpx, `<trkpt lat="%.7f" lon="1"><ele>%.2f</ele><time>%s</time>%s</trkpt>`, metres/111_195,
			100+0.06*min(max(metres-1000, 0), 2000),
			start.Add(time.Duration(5*i)*time.Second).Format(time.RFC3339), pulse)
	}
	return []byte(gpx.String() + `</trkseg></trk></gpx>`)
}

func hillHost(t *testing.T, budget int) *hosttest.Host {
	rides := filetest.Files{
		"a.gpx": hillFile(1, 3, 4, true),       // 500 s for the 2 km
		"b.gpx": hillFile(2, 517, 6.25, false), // 320 s
		"c.gpx": hillFile(3, 1500, 8, true),    // joins half way up
		"d.gpx": hillFile(4, 0, 5, true),       // 400 s
	}
	return historyHost(t, historyFiles(t, rides.Write(t, t.TempDir())), tools.Env{Budget: budget})
}

func TestFindEfforts(t *testing.T) {
	h := hillHost(t, 1000)
	ask := func(more hosttest.Args) string {
		args := hosttest.Args{"id": "latest", "from": "3:20", "to": "10:00"}
		maps.Copy(args, more)
		return regexp.MustCompile(`\|f[0-9a-f]{10}\|[\d:]+`).ReplaceAllString(h.Text("find_efforts", args), "")
	}
	hosttest.Contains(t, ask(nil),
		"3 passes in 3 activities", "This one: 6:40, rank 2 of 3, 1:20 behind the fastest (2 May 2026",
		"1|5:20|2 May 2026|22.5|\n2*|6:40|4 May 2026|18.0|135\n3|8:20|1 May 2026|14.4|132")
	hosttest.Contains(t, ask(hosttest.Args{"sort": "avg(hr) asc", "select": "distance", "limit": 1}),
		"3|8:20|1 May 2026|2.00|132\n2*|6:40|4 May 2026|2.00|135\n", "The first 1 of 3")
	hosttest.Contains(t, ask(hosttest.Args{"after": "2026-05-03"}), "No other pass")
	hosttest.Contains(t, h.Error("find_efforts", hosttest.Args{"id": "latest", "select": "avrg(hr)"}),
		"did you mean avg")
	hosttest.Contains(t, h.Error("find_efforts", hosttest.Args{"id": "latest", "from": "0:05", "to": "0:15"}),
		"under 100 m")
}

func TestAClimbIsRankedAmongTheAthletesAscents(t *testing.T) {
	h := hillHost(t, 0)
	climbs := h.Text("analyze_activity", hosttest.Args{"id": "latest", "aspects": "climbs"})
	hosttest.Contains(t, climbs, "|2 of 3\n")
	next := hosttest.Suggestions(climbs)[0]
	hosttest.Contains(t, h.Text(next.Tool, next.Args), "rank 2 of 3")
}

func TestAPassThatIsExcludedFromRecordsHoldsNoRank(t *testing.T) {
	rides := filetest.Files{
		"a.gpx": hillFile(1, 3, 4, true), "b.gpx": hillFile(2, 0, 8, true), "c.gpx": hillFile(4, 0, 5, true),
	}
	h := storedHost(t, rides.Write(t, t.TempDir()), t.TempDir(), tools.Env{})
	climb := hosttest.Args{"id": "latest", "from": "3:20", "to": "10:00"}
	hosttest.Contains(t, h.Text("find_efforts", climb), "rank 2 of 3")
	fastest := argsOf("select=speed & group_by=activity & sort=speed & limit=1")
	id := tableOf(h.Text("query_activities", fastest))[0][0]
	h.Text("correct_activity", hosttest.Args{"id": id, "exclude": "records"})
	hosttest.Contains(t, h.Text("find_efforts", climb), "rank 1 of 2", "1 activity, such as id "+id)
	hosttest.Contains(t, h.Text("analyze_activity", hosttest.Args{"id": "latest", "aspects": "climbs"}), "|1 of 2\n")
	hosttest.Contains(t, h.Text("find_efforts", hosttest.Args{"id": id, "from": "1km", "to": "3km"}),
		"rank 1 of 3", "This activity is excluded from records")
	hosttest.Contains(t, h.Text("query_activities", fastest), "(excluded from records)|")
}

func TestAPassThatNobodyCanRunHoldsNoRank(t *testing.T) {
	runs := filetest.Files{}
	for day, speed := range []float64{3, 9, 4} {
		ride := hillFile(1+day, 0, speed, false)
		runs[fmt.Sprint(day, ".gpx")] = bytes.Replace(ride, []byte("cycling"), []byte("running"), 1)
	}
	h := storedHost(t, runs.Write(t, t.TempDir()), t.TempDir(), tools.Env{})
	hosttest.Contains(t, h.Text("find_efforts", hosttest.Args{"id": "latest", "from": "1km", "to": "3km"}),
		"rank 1 of 2")
}

// The given pass is at 5 m/s and 135 bpm, so 450 beats a km; the slowest at 4 m/s and 132 bpm, so 550.
func TestPassesShowAndSortByArithmetic(t *testing.T) {
	h := hillHost(t, 1000)
	const climb = "id=latest & from=3:20 & to=10:00 & "
	hosttest.Contains(t, h.Text("find_efforts", argsOf(climb+"select=avg(hr)*2")), "|avg(heartrate)*2 bpm", "|270.0\n")
	text := h.Text("find_efforts", argsOf(climb+"select=distance & sort=avg(hr)/avg(speed)"))
	hosttest.Contains(t, text, "|2.00|550.0\n2*|", "|2.00|450.0\n", "highest first")
}
