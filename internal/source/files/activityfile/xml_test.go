package activityfile_test

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
)

// step is 0.00003° of latitude in metres: a degree of a great circle is 111,195 m.
const step = 3.33585

// points returns a run due north, one step a second, up a slope of 6%.
func points(from, to int) string {
	var b strings.Builder
	for i := from; i <= to; i++ {
		fmt.Fprintf(&b, `<trkpt lat="%.5f" lon="7.5"><ele>%.1f</ele><time>%s</time><extensions><power>250</power><x:TrackPointExtension><x:hr>150</x:hr><x:cad>85</x:cad></x:TrackPointExtension></extensions></trkpt>`+"\n",
			46+0.00003*float64(i), 500+0.2*float64(i), at(i).Format(time.RFC3339))
	}
	return b.String()
}

func gpx(body string) string {
	return `<?xml version="1.0" encoding="UTF-8"?>` + "\n" +
		`<gpx version="1.1" creator="Test"><metadata><time>2025-01-01T00:00:00Z</time></metadata>` +
		`<wpt lat="1" lon="1"><name>Spring</name><ele>9</ele></wpt><trk><name>Café &amp; hills</name><type>running</type><trkseg>` +
		body + `</trkseg></trk></gpx>`
}

func replace(text, pattern, with string) string {
	return regexp.MustCompile(pattern).ReplaceAllString(text, with)
}

func TestGPXAsItIsSaved(t *testing.T) {
	clean := gpx(points(0, 100))
	encode := func(e encoding.Encoding) string {
		text, _ := e.NewEncoder().String(clean)
		return text
	}
	for name, text := range map[string]string{
		"clean":                 clean,
		"mark and spaces":       "\uFEFF          " + clean,
		"CRLF":                  strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":                encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16 without a mark": encode(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)),
		"Latin-1, declared":     strings.Replace(encode(charmap.ISO8859_1), "UTF-8", "ISO-8859-1", 1),
		"Latin-1, undeclared":   encode(charmap.Windows1252),
		"XML 1.1":               strings.Replace(clean, `version="1.0"`, `version="1.1"`, 1),
		"a bare ampersand":      strings.Replace(clean, "&amp;", "&", 1),
		"an HTML entity":        strings.Replace(clean, "é", "&eacute;", 1),
		"CDATA":                 strings.Replace(clean, "Café &amp; hills", "<![CDATA[Café & hills]]>", 1),
		"HTML in a description": strings.Replace(clean, "<type>", "<desc>one<br>two</desc><type>", 1),
		"prefixed elements":     replace(clean, `<(/?)(gpx|trk|trkseg|trkpt|ele|time)\b`, "<${1}g:$2"),
		"decimal commas":        replace(clean, `(lat="\d+|lon="\d+|<ele>\d+)\.`, "$1,"),
		"spaces round values":   replace(clean, `<(ele|time|x:hr)>([^<]*)<`, "<$1>\n  $2\n  <"),
		"milliseconds":          strings.ReplaceAll(clean, "Z<", ".000Z<"),
		"an offset":             replace(clean, `T09(:\d\d:\d\d)Z`, "T11$1+0200"),
		"a space for the T":     replace(clean, `-15T`, "-15 "),
		"other extension names": strings.NewReplacer("x:hr", "heartrate", "x:cad", "gpxdata:cadence",
			"power", "pwr:PowerInWatts").Replace(clean),
		"steps of both legs":     strings.ReplaceAll(clean, ">85<", ">170<"),
		"speed in km/h":          strings.ReplaceAll(clean, "<power>", "<speed>12</speed><power>"),
		"a segment for each lap": gpx(points(0, 50) + "</trkseg><trkseg>" + points(51, 100)),
		"two tracks": gpx(points(0, 50) + "</trkseg></trk><trk><type>running</type><trkseg>" +
			points(51, 100)),
		"every point twice":      replace(clean, `(?m)<trkpt.*\n`, "$0$0"),
		"a point without a fix":  strings.Replace(clean, `lat="46.00150" lon="7.5"`, `lat="0" lon="0"`, 1),
		"zeros after the end":    clean + "\x00\x00\x00",
		"the sport by its name":  strings.Replace(clean, "<type>running</type>", "<type>Run</type>", 1),
		"Strava's number for it": strings.NewReplacer("running", "9", `"Test"`, `"StravaGPX"`).Replace(clean),
	} {
		t.Run(name, func(t *testing.T) {
			a, s := read(t, []byte(text))
			wantWarning(t, a, "")
			if a.Name != "Café & hills" || a.Sport != activity.Run || !a.Start.Equal(start) ||
				s.Len() != 101 || s.Notes() != nil {
				t.Errorf("%q, %s, from %v, %d samples, %q", a.Name, a.Sport, a.Start, s.Len(), s.Notes())
			}
			near(t, "distance", a.Distance.Float(), 100*step, 0.01)
			near(t, "moving time", a.MovingTime.Float(), 100, 0)
			near(t, "speed", s.At(streams.Speed, 50), step, 0.001)
			near(t, "grade", s.At(streams.Grade, 50), 20/step, 0.01)
			near(t, "heart rate", a.AverageHeartRate.Float(), 150, 0)
			near(t, "cadence", a.AverageCadence.Float(), 85, 0)
			near(t, "power", a.AveragePower.Float(), 250, 0)
		})
	}
}

func TestGPXSaysWhatItCouldNotRead(t *testing.T) {
	clean := gpx(points(0, 100))
	for warning, text := range map[string]string{
		"cut off":          clean[:len(clean)/2],
		"kilometres off":   strings.Replace(clean, `lat="46.00150"`, `lat="47"`, 1),
		"not numbers":      strings.Replace(clean, ">150<", ">high<", 1),
		"name no zone":     strings.ReplaceAll(clean, "Z<", "<"),
		"not written like": replace(clean, `2024-03-15T`, "03/04/2024 "),
		"broken at line":   strings.Replace(clean, `<trkpt lat="46.00150"`, `<trkpt <lat="46.00150"`, 1),
	} {
		a, s := read(t, []byte(text))
		wantWarning(t, a, warning)
		if s.Len() < 45 {
			t.Errorf("%s: only %d samples", warning, s.Len())
		}
	}
}

func TestAClockThatIsSetLate(t *testing.T) {
	a, s := read(t, []byte(strings.Replace(gpx(points(0, 100)), "2024-03-15", "2004-07-30", 2)))
	wantWarning(t, a, "clock jumped")
	if !a.Start.Equal(start) {
		t.Errorf("start = %v", a.Start)
	}
	near(t, "elapsed time", s.Totals(s.All()).Elapsed, 100, 0)
}

func TestGPXWithoutTime(t *testing.T) {
	clean := gpx(points(0, 100))
	untimed := replace(clean, `<time>2024[^<]*</time>`, "")
	for name, text := range map[string]string{
		"none":             untimed,
		"all the same":     replace(clean, `T09:\d\d:\d\d`, "T09:30:00"),
		"the epoch's zero": replace(clean, `2024-03-15T`, "1970-01-01T"),
		"a route": strings.NewReplacer("trkpt", "rtept", "<trkseg>", "", "</trkseg>", "",
			"trk>", "rte>").Replace(untimed),
	} {
		a, s := read(t, []byte(text))
		if s.Has(streams.Time) || s.Has(streams.Speed) || a.ElapsedTime.Known() || a.AverageSpeed.Known() {
			t.Errorf("%s: streams %v, figures %+v", name, s.Keys(), a.Figures)
		}
		near(t, name+": distance", a.Distance.Float(), 100*step, 0.01)
		near(t, name+": grade", s.At(streams.Grade, 50), 20/step, 0.01)
	}
}

func TestGPXPausesAndOutings(t *testing.T) {
	// The athlete took a lift between the segments.
	a, s := read(t, []byte(gpx(points(0, 100)+"</trkseg><trkseg>"+points(700, 800))))
	near(t, "distance", a.Distance.Float(), 200*step, 0.01)
	near(t, "moving time", a.MovingTime.Float(), 200, 0)
	near(t, "elapsed time", a.ElapsedTime.Float(), 800, 0)
	near(t, "speed", s.Mean(streams.Speed, s.All()).Value, step, 0.001)

	twoDays := gpx(points(0, 100) + "</trkseg></trk><trk><type>running</type><trkseg>" + points(86400, 86500))
	days := readAll(t, []byte(twoDays))
	if len(days) != 2 || !days[1].Activity.Start.Equal(at(86400)) {
		t.Errorf("tracks a day apart give %d activities", len(days))
	}
}

// tcx returns a ride of two laps of 100 s at 8 m/s, with a pause between them.
func tcx(distance func(lap, i int) float64) string {
	var b strings.Builder
	b.WriteString(`<TrainingCenterDatabase><Activities><Activity Sport="Biking"><Id>x</Id>`)
	for lap := range 2 {
		fmt.Fprintf(&b, `<Lap StartTime="%s"><TotalTimeSeconds>100</TotalTimeSeconds><DistanceMeters>800</DistanceMeters><Calories>20</Calories>`+
			`<AverageHeartRateBpm><Value>%d</Value></AverageHeartRateBpm><Track>`,
			at(120*lap).Format(time.RFC3339), 130+20*lap)
		for i := lap; i <= 100; i++ {
			fmt.Fprintf(&b, `<Trackpoint><Time>%s</Time>`, at(120*lap+i).Format(time.RFC3339))
			if d := distance(lap, i); !math.IsNaN(d) {
				fmt.Fprintf(&b, `<DistanceMeters>%g</DistanceMeters>`, d)
			}
			fmt.Fprintf(&b, `<HeartRateBpm><Value>%d</Value></HeartRateBpm><Extensions><ns3:TPX><ns3:Speed>8</ns3:Speed><ns3:Watts>200</ns3:Watts></ns3:TPX></Extensions></Trackpoint>`,
				130+20*lap)
		}
		b.WriteString(`</Track></Lap>`)
	}
	return b.String() +
		`<Creator><Name>Edge</Name></Creator></Activity></Activities><Author><Name>Connect</Name></Author></TrainingCenterDatabase>`
}

func TestTCXAsItIsSaved(t *testing.T) {
	total := func(lap, i int) float64 { return float64(800*lap + 8*i) }
	clean := tcx(total)
	for name, text := range map[string]string{
		"clean":              clean,
		"speed in km/h":      strings.ReplaceAll(clean, "Speed>8<", "Speed>28.8<"),
		"no speed":           strings.ReplaceAll(clean, "<ns3:Speed>8</ns3:Speed>", ""),
		"no distance":        tcx(func(int, int) float64 { return math.NaN() }),
		"distance by lap":    tcx(func(_, i int) float64 { return float64(8 * i) }),
		"laps without start": replace(clean, ` StartTime="[^"]*"`, ""),
		"bare heart rates":   strings.NewReplacer("<Value>", "", "</Value>", "").Replace(clean),
		"sparse distance": tcx(func(lap, i int) float64 {
			if i%10 > 1 {
				return math.NaN()
			}
			return total(lap, i)
		}),
	} {
		t.Run(name, func(t *testing.T) {
			a, s := read(t, []byte(text))
			wantWarning(t, a, "")
			if a.Sport != activity.Ride || a.Device != "Edge" || len(a.Laps) != 2 || a.Calories.Or(0) != 40 {
				t.Fatalf("got %+v", a)
			}
			near(t, "timer time", s.Totals(s.All()).Recorded, 200, 0)
			near(t, "distance", s.Totals(s.All()).Distance, 1600, 8)
			near(t, "speed", s.At(streams.Speed, 55), 8, 1e-9)
			near(t, "heart rate", s.Mean(streams.HeartRate, s.All()).Value, 140, 0)
			near(t, "heart rate of lap 2", s.Mean(streams.HeartRate, a.Laps[1].Span).Value, 150, 0)
			near(t, "the device's for lap 1", a.Laps[0].AverageHeartRate.Float(), 130, 0)
		})
	}
	a, s := read(t, []byte(clean[:len(clean)*3/4]))
	wantWarning(t, a, "cut off")
	near(t, "distance of a cut-off file", a.Distance.Float(), s.Totals(s.All()).Distance, 0)
}
