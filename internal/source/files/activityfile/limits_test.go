package activityfile_test

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/muktihari/fit/profile/typedef"

	"github.com/mcp-strava/mcp-strava/internal/source/files/activityfile"
	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/streams"
)

// endless repeats its text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func repeating(head, unit string) io.Reader {
	return io.MultiReader(strings.NewReader(head), &endless{text: strings.Repeat(unit, 4096)})
}

func TestRefusals(t *testing.T) {
	ride := string(filetest.Ride(t, start, 5))
	cases := map[string]io.Reader{
		"it is empty":                   strings.NewReader(""),
		"not a FIT, GPX or TCX":         strings.NewReader("<html><body>Log in</body></html>"),
		"is not a FIT, GPX or TCX":      repeating("", "text "),
		"before its first sample":       strings.NewReader(ride[:20]),
		"before its first point":        strings.NewReader("<gpx><trk><name>a"),
		"damaged at its start":          strings.NewReader("\x1f\x8b\x08"),
		"no recorded track":             strings.NewReader(`<gpx><wpt lat="1" lon="2"/></gpx>`),
		"deeper than the limit of 64":   repeating("<gpx>", "<a>"),
		"longer than the limit of 8 MB": repeating("<gpx><trk><name>", "a"),
		"the limit of 50,000 laps":      repeating("<TrainingCenterDatabase><Activity>", "<Lap/>"),
		"the limit of 10,000 tracks":    repeating("<gpx>", "<trk/>"),
	}
	if os.Getenv("MCP_STRAVA_TEST_LIMITS") != "" {
		cases["larger than the limit of 128 MB"] = repeating(ride, "\x00")
		cases["the limit of 2,000,000 samples"] = repeating("<gpx><trk>", "<trkpt/>")
		endless := append([]byte("<gpx>"), bytes.Repeat([]byte("<a/>"), 129<<20)...)
		cases["larger than the limit of 512 MB"] = bytes.NewReader(filetest.Gzip(t, endless))
	}
	for want, r := range cases {
		if _, err := activityfile.Read(r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAWeekLongRace(t *testing.T) {
	if os.Getenv("MCP_STRAVA_TEST_LIMITS") == "" {
		t.Skip("slow: set MCP_STRAVA_TEST_LIMITS=1")
	}
	const week = 7 * 24 * 3600
	for _, data := range [][]byte{filetest.Ride(t, start, week), []byte(gpx(points(0, week)))} {
		if a, s := read(t, data); s.Len() != week+1 || a.MovingTime.Or(0) != week || a.Warnings != nil {
			t.Errorf("%d samples: %+v", s.Len(), a)
		}
	}
}

func TestEntitiesAreNotResolved(t *testing.T) {
	head := `<!DOCTYPE gpx [<!ENTITY e SYSTEM "limits_test.go">]><gpx><trk><name>&e;</name><trkseg>`
	a, _ := read(t, []byte(head+points(0, 3)+`</trkseg></trk></gpx>`))
	if a.Name != "&e;" {
		t.Errorf("name = %.40q", a.Name)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(filetest.Ride(f, start, 3))
	swim := filetest.Leg(start, 2, typedef.SportSwimming, 0)
	f.Add(filetest.FIT(f, append(swim, filetest.Leg(at(3), 2, typedef.SportRunning, 0)...)...))
	f.Add(poolSwim(f))
	f.Add([]byte(gpx(points(0, 2) + "</trkseg><trkseg>" + points(200, 201))))
	f.Add([]byte(replace(tcx(func(_, i int) float64 { return float64(i) }), `(<Trackpoint>.*?</Trackpoint>){97}`, "")))
	f.Fuzz(func(t *testing.T, data []byte) {
		tracks, err := activityfile.Read(bytes.NewReader(data))
		if (err == nil) == (len(tracks) == 0) {
			t.Fatalf("%d tracks and the error %v", len(tracks), err)
		}
		for _, track := range tracks {
			track.ID()
			rec, err := track.Recording()
			if err != nil {
				t.Fatal(err)
			}
			if _, err := json.Marshal(rec.Activity); err != nil {
				t.Fatal(err)
			}
			if rec.Set == nil {
				continue
			}
			for _, lap := range rec.Activity.Laps {
				if lap.Span.First < 0 || lap.Span.Len() < 1 || lap.Span.Last >= rec.Set.Len() {
					t.Fatalf("a lap has the samples %v of %d", lap.Span, rec.Set.Len())
				}
			}
			for _, k := range streams.Keys() {
				for _, v := range rec.Set.Raw(k) {
					if math.IsInf(v, 0) {
						t.Fatalf("%s is infinite", k)
					}
				}
			}
		}
	})
}
