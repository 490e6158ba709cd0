package tools_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
)

// weeklyRuns writes 20 minutes on some Mondays, counted from 1 January 2024, at a pace in seconds a km.
func weeklyRuns(t *testing.T, paces map[int]float64) (folder string) {
	const seconds, step, metresPerDegree = 1200, 5, 111_200
	const point = "<Trackpoint><Time>%s</Time><Position><LatitudeDegrees>%.7f</LatitudeDegrees>" +
		"<LongitudeDegrees>8</LongitudeDegrees></Position><DistanceMeters>%.2f</DistanceMeters></Trackpoint>"
	const file = `<TrainingCenterDatabase><Activities><Activity Sport="Running"><Id>%[1]s</Id>` +
		`<Lap StartTime="%[1]s"><Track>%s</Track></Lap></Activity></Activities></TrainingCenterDatabase>`
	folder = t.TempDir()
	for week, pace := range paces {
		start := time.Date(2024, 1, 1+7*week, 12, 0, 0, 0, time.UTC)
		var track strings.Builder
		for s := 0; s <= seconds; s += step {
			at, metres := start.Add(time.Duration(s)*time.Second), 1000*float64(s)/pace
			fmt.Fprintf(&track, point, at.Format(time.RFC3339), 50+metres/metresPerDegree, metres)
		}
		text := fmt.Sprintf(file, start.Format(time.RFC3339), track.String())
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(week, ".tcx")), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// words returns the frame's texts between bars.
func (f frame) words() string {
	text := "|"
	for _, shape := range f.Scene.Shapes {
		if shape.Text != "" {
			text += shape.Text + "|"
		}
	}
	return text
}

func TestPlotAnUnevenSeason(t *testing.T) {
	paces := map[int]float64{0: 300, 1: 310, 2: 305, 8: 320, 9: 315, 10: 900, 40: 300, 70: 300}
	host := hosttest.Start(t, "MCP_STRAVA_ARCHIVE="+weeklyRuns(t, paces))
	draw := func(args hosttest.Args) frame {
		_, f := plotBoth(t, host, args)
		return f
	}

	t.Run("weeks off break the line, and a hike does not flatten it", func(t *testing.T) {
		f := draw(hosttest.Args{"select": "pace", "group_by": "week", "before": "2024-06"})
		for _, shape := range f.Scene.Shapes {
			if pieces := strings.Count(shape.Path, "M"); shape.Name == "line" && pieces != 2 {
				t.Errorf("the line has %d pieces: %s", pieces, shape.Path)
			}
		}
		hosttest.Contains(t, f.words(), "|Average pace (min/km)|", "|slower than the scale|", "|5:10|", "slowest 15:00")
		hosttest.Contains(t, f.said(), "week from 2024-03-11|15:00")
	})
	t.Run("a partial month can be the highest, and says so", func(t *testing.T) {
		f := draw(hosttest.Args{"select": "activities", "after": "2024-01-01", "before": "2024-01-16"})
		hosttest.Contains(t, f.words(), "|Jan 2024|")
		f = draw(hosttest.Args{"select": "activities", "after": "2024-02-01", "before": "2024-03-13"})
		hosttest.Contains(t, f.words(), "highest 2 (2024-03, partial)")
	})
	t.Run("fitness builds up from the first run, and is not drawn long before it", func(t *testing.T) {
		f := draw(hosttest.Args{"chart": "fitness", "after": "2010"})
		hosttest.Contains(t, f.Subtitle, "Mon 25 Dec 2023 to ", "builds up from 0 on Mon 1 Jan 2024")
		f = draw(hosttest.Args{"chart": "fitness", "after": "2024-07"})
		if strings.Contains(f.Subtitle, "builds up") {
			t.Errorf("half a year after the first run: %s", f.Subtitle)
		}
	})
	t.Run("a run's curve has no length that its season cannot have", func(t *testing.T) {
		f := draw(hosttest.Args{"chart": "curve", "id": "latest", "against": "all"})
		for _, spot := range f.Scene.Spots {
			if spot.Readings[1] == "" {
				t.Errorf("the season has no %s", spot.Label)
			}
		}
		hosttest.Contains(t, f.said(), "Best 1 km|5:00")
	})
}
