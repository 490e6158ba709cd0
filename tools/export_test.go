package tools_test

import (
	"bytes"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files/activityfile"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/tools"
)

// exported runs the tool, and returns its reply and the file's path and content.
func exported(t *testing.T, h *hosttest.Host, args hosttest.Args) (text, path string, data []byte) {
	t.Helper()
	reply := h.Call("export", args)
	path, _ = reply.Meta["path"].(string)
	data, err := os.ReadFile(path)
	if err != nil || !strings.Contains(reply.Text, path) {
		t.Fatalf("export %v: %v\n%s", args, err, reply.Text)
	}
	return reply.Text, path, data
}

// exportSample serves a run of four samples, the first before the GPS had a fix.
func exportSample(s *stravatest.Server, name string) {
	s.AddJSON(activity.KindActivity, []byte(`{"id":1,"name":`+name+`,"sport_type":"Run",
		"start_date":"2026-06-06T22:30:00Z","start_date_local":"2026-06-07T00:30:00Z","distance":12,"moving_time":3,"calories":2}`),
		[]byte(`{"time":{"data":[0,1,2,3]},"distance":{"data":[0,4,8,12]},
		"latlng":{"data":[null,[10.5,-30.25],[10.50004,-30.25],[10.50008,-30.25]]},
		"altitude":{"data":[31,31.2,31.4,31.4]},"heartrate":{"data":[0,120,null,122]},
		"cadence":{"data":[80,81,82,83]}}`))
}

func TestExportGolden(t *testing.T) {
	s, dir := stravatest.New(t), filepath.Join(t.TempDir(), "not", "there")
	exportSample(s, `"Fish & <chips>"`)
	h := readingHost(t, s, tools.Env{ExportDir: dir})
	for _, format := range []string{"gpx", "tcx"} {
		text, _, data := exported(t, h, hosttest.Args{"id": 1, "format": format})
		testenv.Golden(t, "reading/export_"+format,
			strings.ReplaceAll(text, dir+string(filepath.Separator), "EXPORTS/")+"\n\n"+string(data))
	}
}

func TestExportReadsBackAsRecorded(t *testing.T) {
	h := hosttest.Connect(t, tools.Env{ExportDir: t.TempDir()})
	for _, c := range [][2]string{{"1002", "gpx"}, {"1002", "tcx"}, {"992", "gpx"}, {"992", "tcx"}} {
		want, err := hosttest.Demo.Recording(t.Context(), activity.KindActivity, c[0])
		if err != nil {
			t.Fatal(err)
		}
		_, path, _ := exported(t, h, hosttest.Args{"id": c[0], "format": c[1]})
		read, err := activityfile.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		got := read[0]
		if a := got.Activity; got.Set.Len() != want.Set.Len() || a.Sport != want.Activity.Sport ||
			!a.Start.Equal(want.Activity.Start) || c[1] == "tcx" && len(a.Laps) != max(1, len(want.Activity.Laps)) {
			t.Fatalf("%v: read back %d samples and %d laps of a %s at %v",
				c, got.Set.Len(), len(a.Laps), a.Sport, a.Start)
		}
		for k, slack := range map[streams.Key]float64{
			streams.Time: 0, streams.LatLng: 1e-6, streams.Altitude: 0.06, streams.HeartRate: 0, streams.Cadence: 0,
			streams.Power: 0,
		} {
			for i, v := range want.Set.Values(k) {
				if !math.IsNaN(v) && !(math.Abs(got.Set.Raw(k)[i]-v) <= slack) {
					t.Fatalf("%v: %s of sample %d is %v, want %v", c, k, i, got.Set.Raw(k)[i], v)
				}
			}
		}
	}
}

func TestExportStaysInItsFolderAndOverwritesNothing(t *testing.T) {
	s, home := stravatest.New(t), t.TempDir()
	dir := filepath.Join(home, "exports")
	exportSample(s, `"../../up\\and: \u0000`+strings.Repeat("長", 200)+`"`)
	h := readingHost(t, s, tools.Env{ExportDir: dir, Budget: 1000})
	_, first, _ := exported(t, h, hosttest.Args{"id": 1})
	if err := os.WriteFile(first, []byte("edited"), 0o600); err != nil {
		t.Fatal(err)
	}
	outside := filepath.Join(home, "outside")
	if err := os.Symlink(outside, strings.TrimSuffix(first, ".gpx")+"_2.gpx"); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	text, second, _ := exported(t, h, hosttest.Args{"id": 1})
	kept, _ := os.ReadFile(first)
	if _, err := os.Stat(outside); err == nil || filepath.Dir(first) != dir ||
		!strings.HasSuffix(second, "_3.gpx") || string(kept) != "edited" {
		t.Errorf("wrote %s and %s; the first holds %.20q; outside: %v", first, second, kept, err)
	}
	hosttest.Contains(t, text, "was kept")
	hosttest.Contains(t, h.Error("export", hosttest.Args{"id": "../x"}), "is not an id")
	hosttest.Contains(t, readingHost(t, s, tools.Env{ExportDir: first}).Error("export", hosttest.Args{"id": 1}),
		"MCP_STRAVA_EXPORT_DIR")
}

func TestExportWithoutGPSOrRecording(t *testing.T) {
	s := readingStrava(t)
	s.AddJSON(activity.KindActivity, []byte(`{"id":2,"sport_type":"Run","start_date":"2026-06-01T10:00:00Z"}`),
		[]byte(`{"time":{"data":[0,1]},"heartrate":{"data":[120,121]}}`))
	h := readingHost(t, s, tools.Env{ExportDir: t.TempDir()})
	hosttest.Contains(t, h.Error("export", hosttest.Args{"id": 2, "format": "gpx"}),
		"no GPS positions", `export {"id":"2","format":"tcx"}`)
	hosttest.Contains(t, h.Text("export", hosttest.Args{"id": 2}), "Saved as TCX")
	hosttest.Contains(t, h.Error("export", hosttest.Args{"id": 501}), "no recording")
	hosttest.Contains(t, h.Error("export", hosttest.Args{"id": readingRoute}),
		`export {"id":"`+readingRoute+`","kind":"route"}`)
}

func TestExportRoute(t *testing.T) {
	s, dir := readingStrava(t), t.TempDir()
	h, whole := readingHost(t, s, tools.Env{ExportDir: dir}), readingFile(t, "route.gpx")
	_, path, data := exported(t, h, hosttest.Args{"id": "https://www.strava.com/routes/" + readingRoute})
	if !bytes.Equal(data, whole) || filepath.Base(path) != "route-"+readingRoute+"-beacon-loop.gpx" {
		t.Errorf("%s holds:\n%s", path, data)
	}
	s.Reply("GET /routes/{id}/export_tcx", http.StatusOK, "<html>Log in to this network</html>")
	hosttest.Contains(t, h.Error("export", hosttest.Args{"id": readingRoute, "kind": "route", "format": "tcx"}),
		"not Strava's data")
	if files, _ := os.ReadDir(dir); len(files) != 1 {
		t.Errorf("the folder holds %v, want only the first file", files)
	}
}
