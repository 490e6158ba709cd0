package tools_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/proto"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/source/demo"
	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/tools"
)

// A tally holds, for each figure, the number that each reply gave it.
type tally map[string]map[string]string

const aNumber = `(-?[\d,]*\d(?:[.:]\d+)*)`

func (all tally) note(figure, reply, number string) {
	number = regexp.MustCompile(`^` + aNumber).FindString(number)
	if number == "" {
		return
	}
	if all[figure] == nil {
		all[figure] = map[string]string{}
	}
	all[figure][reply] = number
}

// read notes the figures that a reply has, given as pairs of name and the pattern before its number.
func (all tally) read(reply, text string, pairs ...string) {
	for pair := range slices.Chunk(pairs, 2) {
		if m := regexp.MustCompile(`(?m)` + pair[1] + aNumber).FindStringSubmatch(text); m != nil {
			all.note(pair[0], reply, m[len(m)-1])
		}
	}
}

// readLaps notes the figures of a table of laps, given as pairs of name and the pattern of its column.
func (all tally) readLaps(reply, text string, pairs ...string) {
	var header []string
	for line := range strings.Lines(text) {
		cells := strings.Split(strings.TrimSpace(line), "|")
		if slices.Contains([]string{"lap", "lap no", "per lap"}, cells[0]) {
			header = cells
		}
		for pair := range slices.Chunk(pairs, 2) {
			column := slices.IndexFunc(header, regexp.MustCompile(`^(`+pair[1]+`)$`).MatchString)
			if column >= 0 && len(cells) == len(header) && strings.Trim(cells[0], "0123456789") == "" {
				all.note("lap "+cells[0]+" "+pair[0], reply, cells[column])
			}
		}
	}
}

// numbersOf asks every tool, chart and the view about one activity.
func numbersOf(t *testing.T, h *hosttest.Host, id string) tally {
	all := tally{}
	ask := func(tool string, pairs ...any) string {
		args := hosttest.Args{}
		for pair := range slices.Chunk(pairs, 2) {
			args[pair[0].(string)] = pair[1]
		}
		return h.Call(tool, args).Text
	}
	details := ask("get_activity", "id", id, "include", "laps")
	motion := "speed"
	if strings.Contains(details, "Pace:") {
		motion = "pace"
	}
	all.read("get_activity", details, "distance", `Distance: `,
		"moving_time", `Time: moving `, "elapsed", `Time:.*elapsed `,
		"avg("+motion+")", `(?:Pace|Speed): avg `, "gain", `Elevation: gain `, "avg(heartrate)", `Heart rate: avg `,
		"max(heartrate)", `Heart rate:.*max `, "avg(watts)", `Power: avg `, "max(watts)", `Power:.*max `,
		"work", `Power:.*work `, "avg(cadence)", `Cadence: avg `)
	all.readLaps("get_activity", details, "motion", `(pace|speed) .*`, "heart rate", `avg bpm`, "power", `avg W`)

	for _, item := range []string{
		"distance", "moving_time", "elapsed", "avg(" + motion + ")", "gain", "avg(heartrate)", "max(heartrate)", "avg(watts)",
		"max(watts)", "work", "avg(cadence)", "np", "gap", "tss", "hrtss", "load",
	} {
		all.read("query", ask("query_streams", "id", id, "select", item), item, `^`+regexp.QuoteMeta(item)+`: `)
	}
	for name, stream := range map[string]string{"motion": motion, "heart rate": "heartrate", "power": "watts"} {
		all.readLaps("query",
			ask("query_streams", "id", id, "select", "avg("+stream+")", "group_by", "lap"), name, `avg.*`)
	}

	all.read("comparison", ask("compare_activities", "ids", []string{id, id}), "distance", `^distance.*?\|`,
		"moving_time", `^time\|`, "elapsed", `^elapsed\|`, "avg("+motion+")", `^`+motion+` .*?\|`, "gap", `^grade-adjusted.*?\|`,
		"gain", `^climbing.*?\|`, "avg(heartrate)", `^avg HR.*?\|`, "max(heartrate)", `^max HR.*?\|`, "np", `^normalized.*?\|`,
		"avg(watts)", `^avg power.*?\|`, "max(watts)", `^max power.*?\|`, "avg(cadence)", `^cadence.*?\|`)
	all.read("analysis", ask("analyze_activity", "id", id, "aspects", "load,pacing"), "load", `Load: `,
		"np", `Normalized power `, "work", `· work `, "tss", `· TSS `,
		"hrtss", `hrTSS `, "gap", `Whole:.*grade-adjusted `)

	ofStreams := []string{
		"avg(" + motion + ")", `(?:Pace|Speed) \(.*?\): avg `, "gain", `[Gg]ain `,
		"avg(heartrate)", `Heart rate \(bpm\): avg `, "max(heartrate)", `Heart rate \(bpm\):.*? max `,
		"avg(watts)", `Power \(W\): avg `, "max(watts)", `Power \(W\):.*? max `, "avg(cadence)", `Cadence \(.*?\): avg `,
	}
	features := ask("get_streams", "id", id, "mode", "features", "split", "lap")
	all.read("features", features, ofStreams...)
	all.readLaps("features", features, "motion", `min/.*|km/h|pace.*|speed.*`,
		"heart rate", `Heart rate|bpm|avg bpm`, "power", `Power|W|avg W`)
	all.read("caption", ask("plot", "id", id), ofStreams...)

	whole := plotFrame(t, h, hosttest.Args{"id": id})
	all.read("view", whole.figures(), ofStreams...)
	for _, lap := range whole.Zoom.Laps[:min(len(whole.Zoom.Laps), 8)] {
		text := plotFrame(t, h, hosttest.Args{"id": id, "first": lap.First, "last": lap.Last}).figures()
		name := fmt.Sprint("lap ", lap.Number, " ")
		all.read("view", text, name+"motion", ofStreams[1], name+"heart rate", ofStreams[5], name+"power", ofStreams[9])
	}
	return all
}

// agree fails for each figure that has two numbers, and returns how many replies were held against another.
func (all tally) agree(t *testing.T) (compared int) {
	for figure, replies := range all {
		numbers := slices.Compact(slices.Sorted(maps.Values(replies)))
		if len(numbers) > 1 {
			t.Errorf("%s has several numbers: %v", figure, replies)
		}
		compared += len(replies) - 1
	}
	return compared
}

// awkwardFile is a workout whose device states other figures than its samples
// give, with uneven sampling, a pause, a strap that drops out and three laps.
func awkwardFile(t *testing.T, sport typedef.Sport, speed float64, seed uint64) []byte {
	rng := rand.New(rand.NewPCG(seed, 3))
	start := time.Date(2026, time.May, 3, 9, 0, 0, 0, time.UTC)
	at, metres := start, 0.0
	messages := []proto.Message{filetest.Timer(at, typedef.EventTypeStart)}
	for lap := range 3 {
		began, from := at, metres
		for i := range 300 {
			step := 1 + rng.IntN(3)
			pace := speed * (1 + 0.1*float64(lap) + 0.05*rng.Float64())
			at, metres = at.Add(time.Duration(step)*time.Second), metres+pace*float64(step)
			r := mesgdef.NewRecord(nil).SetTimestamp(at).SetDistanceScaled(metres).SetSpeedScaled(pace).SetCadence(85).
				SetAltitudeScaled(100 + 20*math.Sin(metres/400)).SetPower(uint16(180 + 30*lap + rng.IntN(60)))
			if lap != 1 || i > 20 {
				r.SetHeartRate(uint8(130 + 10*lap + rng.IntN(5)))
			}
			messages = append(messages, r.ToMesg(nil))
		}
		ms := uint32(at.Sub(began).Milliseconds())
		messages = append(messages, mesgdef.NewLap(nil).SetTimestamp(at).SetStartTime(began).SetTotalElapsedTime(ms).
			SetTotalTimerTime(ms-1400).SetTotalDistanceScaled(1.01*(metres-from)).
			SetAvgSpeedScaled(1.02*speed*(1+0.1*float64(lap))).
			SetAvgHeartRate(uint8(134+10*lap)).SetAvgPower(uint16(213+30*lap)).ToMesg(nil))
		if lap == 0 {
			messages = append(messages, filetest.Timer(at, typedef.EventTypeStopAll))
			at = at.Add(5 * time.Minute)
			messages = append(messages, filetest.Timer(at, typedef.EventTypeStart))
		}
	}
	ms := uint32(at.Sub(start).Milliseconds())
	return filetest.FIT(t, append(messages, mesgdef.NewSession(nil).SetTimestamp(at).
		SetStartTime(start).SetSport(sport).
		SetTotalElapsedTime(ms).SetTotalTimerTime(ms-304_000).SetTotalDistanceScaled(1.01*metres).SetAvgHeartRate(144).
		SetMaxHeartRate(157).SetAvgPower(243).SetMaxPower(318).SetTotalAscent(95).ToMesg(nil))...)
}

func TestOneNameHasOneNumber(t *testing.T) {
	env := tools.Env{
		Budget: 25_000, Thresholds: activity.Thresholds{FTP: activity.Some(250), MaxHR: activity.Some(190)},
	}
	check := func(t *testing.T, path string) int {
		h := historyHost(t, historyFiles(t, path), env)
		all := numbersOf(t, h, "latest")
		training := h.Text("get_training", hosttest.Args{"after": "all"})
		if strings.Contains(training, "In all: 1 activity") {
			all.read("training", training, "load", `In all:.*load `)
		}
		return all.agree(t)
	}
	for sport, speed := range map[typedef.Sport]float64{typedef.SportRunning: 3, typedef.SportCycling: 8} {
		t.Run(fmt.Sprint("generated ", sport), func(t *testing.T) {
			dir := filetest.Files{"a.fit": awkwardFile(t, sport, speed, uint64(sport))}.Write(t, t.TempDir())
			if compared := check(t, dir); compared < 60 {
				t.Errorf("only %d numbers were held against another, so some reply is no longer read", compared)
			}
		})
	}
	t.Run("demo", func(t *testing.T) {
		numbersOf(t, hosttest.Connect(t, env), demo.TrackSession).agree(t)
	})
	t.Run("devices", func(t *testing.T) {
		paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "data/files"), "*-*"))
		for _, path := range paths {
			t.Run(filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				if check(t, path) == 0 {
					t.Error("no number was held against another")
				}
			})
		}
	})
}

// A row of the table needs nothing more to be asked for.
func TestEveryFigureCanBeAskedFor(t *testing.T) {
	h := hosttest.Connect(t, tools.Env{})
	for _, d := range figure.All() {
		item := d.Name + map[figure.Takes]string{
			figure.AStream: "(heartrate)", figure.TwoStreams: "(heartrate, cadence)",
			figure.AShareOfTime: "(heartrate, 95)", figure.AWindow: "(heartrate, 5min)",
		}[d.Takes]
		answered := slices.ContainsFunc([]string{demo.LongRide, demo.RunNoLaps, "989"}, func(id string) bool {
			reply := h.Call("query_streams", hosttest.Args{
				"id": id, "select": []string{item}, "threshold_pace": "4:10",
			})
			return !reply.IsError && !strings.Contains(reply.Text, ": none")
		})
		if !answered || d.Meaning == "" {
			t.Errorf("%s has no value in a ride or a run, or no meaning", item)
		}
	}
}
