package tools_test

import (
	"compress/gzip"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/muktihari/fit/decoder"
	"github.com/muktihari/fit/profile/filedef"
	"github.com/muktihari/fit/profile/typedef"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/tools"
)

// A naiveFile is a FIT file as the library reads it, with nothing of this program in between.
type naiveFile struct {
	day        time.Time
	metres, kJ float64
	steps      []naiveStep
}

// A naiveStep is a record with the time and the distance since the one before. Both are 0 after a pause.
type naiveStep struct {
	seconds, metres, bpm, watts float64
	powered                     bool
}

func readNaively(t *testing.T, dir string) (all []naiveFile) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.fit.gz"))
	seen := map[time.Time]bool{}
	for _, path := range paths {
		a := decodeNaively(t, path)
		session := a.Sessions[0]
		if seen[session.StartTime] {
			continue
		}
		seen[session.StartTime] = true
		local := session.StartTime
		if a.Activity != nil && !a.Activity.LocalTimestamp.IsZero() {
			local = local.Add(a.Activity.LocalTimestamp.Sub(a.Activity.Timestamp))
		}
		f := naiveFile{day: local.UTC().Truncate(24 * time.Hour), metres: session.TotalDistanceScaled()}
		for i := 1; i < len(a.Records); i++ {
			before, r := a.Records[i-1], a.Records[i]
			s := naiveStep{bpm: float64(r.HeartRate % 255), watts: float64(r.Power % 65535), powered: r.Power != 65535}
			paused := false
			for _, e := range a.Events {
				started := e.Event == typedef.EventTimer && e.EventType == typedef.EventTypeStart
				paused = paused || started && e.Timestamp.After(before.Timestamp) && !e.Timestamp.After(r.Timestamp)
			}
			if metres := r.DistanceScaled() - before.DistanceScaled(); !paused {
				s.seconds, s.metres = r.Timestamp.Sub(before.Timestamp).Seconds(), activity.Some(metres).Or(0)
			}
			f.kJ += s.watts * s.seconds / 1000
			f.steps = append(f.steps, s)
		}
		all = append(all, f)
	}
	return all
}

func decodeNaively(t *testing.T, path string) *filedef.Activity {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := decoder.New(unzipped).Decode()
	if err != nil {
		t.Fatal(err)
	}
	return filedef.NewActivity(decoded.Messages...)
}

func (f naiveFile) month() string { return f.day.Format("2006-01") }
func (f naiveFile) week() string {
	return f.day.AddDate(0, 0, -(int(f.day.Weekday())+6)%7).Format(time.DateOnly)
}

// tableOf returns the rows of a reply, without the header and the marks of partial periods.
func tableOf(text string) (rows [][]string) {
	for line := range strings.SplitSeq(text, "\n") {
		if cells := strings.Split(line, "|"); len(cells) > 1 {
			cells[0] = strings.TrimSuffix(cells[0], "*")
			rows = append(rows, cells)
		}
	}
	return rows[min(1, len(rows)):]
}

// cellValue reads "1,234", "4:30" or "139 (id …)".
func cellValue(cell string) (v float64) {
	for part := range strings.SplitSeq(strings.Fields(strings.ReplaceAll(cell, ",", ""))[0], ":") {
		n, _ := strconv.ParseFloat(part, 64)
		v = 60*v + n
	}
	return v
}

// A seasonCheck asks questions, and holds cells to what was worked out naively.
type seasonCheck struct {
	*testing.T
	tokens []int
}

func (c *seasonCheck) ask(h *hosttest.Host, args hosttest.Args, rows int) [][]string {
	c.Helper()
	text := h.Text("query_activities", args)
	c.tokens = append(c.tokens, testenv.Tokens(c, text))
	if len(tableOf(text)) != rows {
		c.Fatalf("want %d rows in:\n%s", rows, text)
	}
	return tableOf(text)
}

// near allows for rounding, and for the faulty readings that the naive sums count.
func (c *seasonCheck) near(what, cell string, want, rounding float64) {
	c.Helper()
	if got := cellValue(cell); math.Abs(got-want) > rounding+0.005*want {
		c.Errorf("%s: got %s, want %.2f", what, cell, want)
	}
}

func TestSeasonQuestionsAgreeWithNaiveSums(t *testing.T) {
	const ftp, maxHR = 210, 195
	env := tools.Env{Thresholds: activity.Thresholds{FTP: activity.Some(ftp), MaxHR: activity.Some(maxHR)}}
	env.Now = time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)
	c := &seasonCheck{T: t}
	runner, cyclist := testenv.Shared(t, "data/seasons/runner"), testenv.Shared(t, "data/seasons/cyclist")
	h, runs := storedHost(t, runner, t.TempDir(), env), readNaively(t, runner)
	c.paceAtHeartRate(h, runs)
	c.biggestWeekAndStreak(h, runs)
	c.zoneShares(h, runs, maxHR)
	h, rides := storedHost(t, cyclist, t.TempDir(), env), readNaively(t, cyclist)
	c.hardestRides(h, rides, ftp)
	c.tiredPowerAndThreshold(h, rides, ftp)
	t.Logf("tokens: %v", c.tokens)
	if median := slices.Sorted(slices.Values(c.tokens))[len(c.tokens)/2]; median >= 300 {
		t.Errorf("the median reply has %d tokens", median)
	}
}

func (c *seasonCheck) paceAtHeartRate(h *hosttest.Host, runs []naiveFile) {
	seconds, metres := map[string]float64{}, map[string]float64{}
	for _, f := range runs {
		for _, s := range f.steps {
			if s.bpm >= 140 && s.bpm <= 150 {
				seconds[f.month()] += s.seconds
				metres[f.month()] += s.metres
			}
		}
	}
	args := hosttest.Args{
		"select": "pace,duration", "samples": "heartrate between 140 and 150", "group_by": "month", "sport": "run",
	}
	for _, row := range c.ask(h, args, len(seconds)) {
		c.near("pace in "+row[0], row[1], 1000*seconds[row[0]]/metres[row[0]], 0.5)
		c.near("time in "+row[0], row[2], seconds[row[0]], 5)
	}
}

func (c *seasonCheck) biggestWeekAndStreak(h *hosttest.Host, runs []naiveFile) {
	weeks, days := map[string]float64{}, map[time.Time]bool{}
	for _, f := range runs {
		weeks[f.week()] += f.metres / 1000
		days[f.day] = true
	}
	args := hosttest.Args{"select": "distance", "group_by": "week", "sort": "distance", "limit": 1, "sport": "run"}
	row, most := c.ask(h, args, 1)[0], slices.Max(slices.Collect(maps.Values(weeks)))
	if weeks[row[0]] != most || row[1] != fmt.Sprintf("%.2f", most) {
		c.Errorf("the biggest week is %v, want %.2f km", row, most)
	}
	longest := 0
	for day := range days {
		n := 0
		for days[day.AddDate(0, 0, n)] {
			n++
		}
		longest = max(longest, n)
	}
	row = c.ask(h, hosttest.Args{"select": "days", "group_by": "streak", "sort": "days", "limit": 1}, 1)[0]
	c.near("the longest streak", row[1], float64(longest), 0)
}

func (c *seasonCheck) zoneShares(h *hosttest.Host, runs []naiveFile, maxHR float64) {
	seconds, all := map[string][5]float64{}, map[string]float64{}
	for _, f := range runs {
		zones := seconds[f.month()]
		for _, s := range f.steps {
			if s.bpm > 0 {
				zones[max(0, min(int(10*s.bpm/maxHR+1e-9)-5, 4))] += s.seconds
				all[f.month()] += s.seconds
			}
		}
		seconds[f.month()] = zones
	}
	for _, row := range c.ask(h, hosttest.Args{"select": "share", "group_by": "month,zone(heartrate)"}, len(all)) {
		for zone, own := range seconds[row[0]] {
			c.near(fmt.Sprint("zone ", zone+1, " in ", row[0]), row[zone+1], 100*own/all[row[0]], 0.1)
		}
	}
}

// rolling returns the mean of each so many seconds.
func rolling(watts []float64, n int) (means []float64) {
	for i := n; i <= len(watts); i++ {
		var sum float64
		for _, w := range watts[i-n : i] {
			sum += w
		}
		means = append(means, sum/float64(n))
	}
	return means
}

func (c *seasonCheck) hardestRides(h *hosttest.Host, rides []naiveFile, ftp float64) {
	var scored [][3]float64
	for _, f := range rides {
		var watts []float64
		for _, s := range f.steps {
			if s.powered {
				watts = append(watts, slices.Repeat([]float64{s.watts}, int(s.seconds))...)
			}
		}
		var fourth float64
		for _, mean := range rolling(watts, 30) {
			fourth += math.Pow(mean, 4) / float64(len(watts)-29)
		}
		intensity := math.Pow(fourth, 0.25) / ftp
		scored = append(scored, [3]float64{100 * float64(len(watts)) / 3600 * intensity * intensity, intensity, f.kJ})
	}
	slices.SortFunc(scored, func(x, y [3]float64) int { return int(1000 * (y[0] - x[0])) })
	args := hosttest.Args{"select": "tss,if,work", "group_by": "activity", "sort": "tss", "limit": 5, "sport": "ride"}
	for i, row := range c.ask(h, args, 5) {
		c.near("tss", row[3], scored[i][0], 0.5)
		c.near("if", row[4], scored[i][1], 0.005)
		c.near("work", row[5], scored[i][2], 0.5)
	}
}

func (c *seasonCheck) tiredPowerAndThreshold(h *hosttest.Host, rides []naiveFile, ftp float64) {
	best, above := map[string]float64{}, map[string]float64{}
	for _, f := range rides {
		var kJ float64
		var tired []float64 // since the last pause
		for _, s := range append(f.steps, naiveStep{}) {
			kJ += s.watts * s.seconds / 1000
			if s.seconds == 0 {
				for _, mean := range rolling(tired, 300) {
					best[f.month()] = max(best[f.month()], mean)
				}
				tired = nil
			} else if kJ > 1500 {
				tired = append(tired, slices.Repeat([]float64{s.watts}, int(s.seconds))...)
			}
			if s.watts > ftp {
				above[f.week()] += s.seconds
			}
		}
	}
	args := hosttest.Args{"select": "best(watts,5min)", "samples": "kj > 1500", "group_by": "month"}
	for _, row := range c.ask(h, args, len(best)) {
		c.near("tired power in "+row[0], row[1], best[row[0]], 0.5)
	}
	args = hosttest.Args{"select": "time_in(watts > ftp)", "group_by": "week", "sport": "ride"}
	for _, row := range c.ask(h, args, len(above)) {
		c.near("time above threshold from "+row[0], row[1], above[row[0]], 2)
	}
}
