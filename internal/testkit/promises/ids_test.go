package promises

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muktihari/fit/profile/typedef"

	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
)

func day(n int) time.Time { return time.Date(2025, time.March, n, 9, 0, 0, 0, time.UTC) }

// track returns a GPX or TCX file with a point at each of the seconds.
func track(tcx bool, start time.Time, seconds ...int) []byte {
	head, tail := `<gpx><trk><type>running</type><trkseg>`, `</trkseg></trk></gpx>`
	point := `<trkpt lat="%.5f" lon="7"><time>%s</time></trkpt>`
	if tcx {
		head = `<TrainingCenterDatabase><Activities><Activity Sport="Running"><Lap><Track>`
		tail = `</Track></Lap></Activity></Activities></TrainingCenterDatabase>`
		point = `<Trackpoint><Position><LatitudeDegrees>%.5f</LatitudeDegrees>` +
			`<LongitudeDegrees>7</LongitudeDegrees></Position><Time>%s</Time></Trackpoint>`
	}
	var points strings.Builder
	for _, s := range seconds {
		at := start.Add(time.Duration(s) * time.Second)
		fmt.Fprintf(&points, point, 45+0.00003*float64(s%3600), at.Format(time.RFC3339))
	}
	return []byte(head + points.String() + tail)
}

// everyFiveSeconds returns the seconds from one up to another.
func everyFiveSeconds(from, to int) (seconds []int) {
	for s := from; s < to; s += 5 {
		seconds = append(seconds, s)
	}
	return seconds
}

// looseFiles returns an outing on each of several days: sound ones, damaged ones and a multisport event.
func looseFiles(t *testing.T) filetest.Files {
	whole, early, late := everyFiveSeconds(0, 600), everyFiveSeconds(0, 300), everyFiveSeconds(300, 600)
	half := func(data []byte) []byte { return slices.Clone(data[:len(data)/2]) }
	padded := half(filetest.Ride(t, day(4), 600))
	flipped := filetest.Ride(t, day(5), 600)
	flipped[len(flipped)-1]++
	const month = 30 * 24 * 3600
	return filetest.Files{
		"sound.fit":    filetest.Ride(t, day(1), 600),
		"packed.gz":    filetest.Gzip(t, filetest.Ride(t, day(2), 600)),
		"cut.fit":      half(filetest.Ride(t, day(3), 600)),
		"padded.fit":   append(padded, make([]byte, len(padded))...),
		"checksum.fit": flipped,
		"triathlon.fit": filetest.FIT(t, slices.Concat(
			filetest.Leg(day(6), 300, typedef.SportSwimming, 0),
			filetest.Leg(day(6).Add(300*time.Second), 60, typedef.SportTransition, 2400),
			filetest.Leg(day(6).Add(360*time.Second), 600, typedef.SportCycling, 2880))...),
		"sound.gpx":     track(false, day(7), whole...),
		"sound.tcx":     track(true, day(8), whole...),
		"cut.gpx":       half(track(false, day(9), whole...)),
		"repeated.gpx":  track(false, day(10), slices.Concat(whole, whole)...),
		"disorder.tcx":  track(true, day(11), slices.Concat(late, early)...),
		"late-date.gpx": track(false, day(12), slices.Concat(early, everyFiveSeconds(month+300, month+600))...),
	}
}

func TestReleasedIDsFindTheSameFiles(t *testing.T) {
	files := looseFiles(t)
	archive := "MCP_STRAVA_ARCHIVE=" + files.Write(t, t.TempDir())
	list := released(t).run(t, []string{archive}, "call", "list_activities", "limit=50")
	rows := regexp.MustCompile(`(?m)^(f[0-9a-f]{10})\|.*?("[^"]+")`).FindAllStringSubmatch(list, -1)
	if len(rows) != len(files)+2 { // the triathlon has three legs
		t.Fatalf("the release lists %d activities:\n%s", len(rows), list)
	}
	now := current(t).serve(t, archive)
	for _, row := range rows {
		id, name := row[1], row[2]
		hosttest.Contains(t, now.Text("get_activity", hosttest.Args{"id": id}), name)
		hosttest.Contains(t, now.Text("query_streams", hosttest.Args{"id": id}), name)
	}
}
