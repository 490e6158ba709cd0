package tools_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/source/files"
	"github.com/mcp-strava/mcp-strava/internal/store"
	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/tools"
)

// omits fails if a text holds any of some pieces.
func omits(t *testing.T, text string, wrong ...string) {
	t.Helper()
	for _, w := range wrong {
		if strings.Contains(text, w) {
			t.Errorf("has %q:\n%s", w, text)
		}
	}
}

// storedHost serves an archive with its index, its samples and athlete.toml in a home folder.
func storedHost(t *testing.T, path, home string, env tools.Env) *hosttest.Host {
	st := store.New(home)
	archive := files.New(files.Options{
		Path: path, Store: st, Location: time.UTC, Digest: logbook.Encode, DigestVersion: logbook.DigestVersion,
	})
	t.Cleanup(func() {
		archive.Close()
		_ = st.Close()
	})
	env.AthleteFile = filepath.Join(home, "athlete.toml")
	src := source.New(source.Options{Files: []source.Backend{archive}, Store: st, AthleteFile: env.AthleteFile})
	env.Source, env.History = src, src.History(st)
	return hosttest.Connect(t, env)
}

// tenWeeks has, from Monday 6 January 2025, a ride each Monday at 8 m/s and 200 W that lasts
// 100 s more each week, starting at 500 s; and on the first Tuesday a run of 600 s at 3 m/s.
func tenWeeks(t *testing.T) string {
	monday := time.Date(2025, 1, 6, 9, 0, 0, 0, time.UTC)
	form := filetest.Field{Title: "Form Power", Unit: "W", Reading: func(int) float64 { return 60 }}
	slower := func(_ int, r *mesgdef.Record) { r.SetHeartRate(160) }
	all := filetest.Files{
		"tempo run.fit": filetest.FIT(t, filetest.Sensed(monday.AddDate(0, 0, 1), 600, typedef.SportRunning, slower, form)...),
	}
	for week := range 10 {
		all[fmt.Sprint("ride ", week, ".fit")] = filetest.Ride(t, monday.AddDate(0, 0, 7*week), 500+100*week)
	}
	return all.Write(t, t.TempDir())
}

// argsOf reads arguments that are written as "id=7 & select=np".
func argsOf(pairs string) hosttest.Args {
	args := hosttest.Args{}
	for pair := range strings.SplitSeq(pairs, " & ") {
		name, value, _ := strings.Cut(pair, "=")
		args[name] = value
	}
	return args
}

// formulas gives each stream of a crafted recording as a function of the sample.
type formulas map[streams.Key]func(i float64) float64

func craftedRecording(t *testing.T, sport activity.Sport, n int, of formulas) *activity.Recording {
	if of[streams.Time] == nil {
		of[streams.Time] = func(i float64) float64 { return i }
	}
	columns := map[streams.Key][]float64{}
	for k, f := range of {
		for i := range n + 1 {
			columns[k] = append(columns[k], f(float64(i)))
		}
	}
	return recordingOf(t, sport, columns)
}

// during is inside for the samples after from and up to to, and otherwise outside.
func during(from, to, inside, outside float64) func(float64) float64 {
	return func(i float64) float64 {
		if i > from && i <= to {
			return inside
		}
		return outside
	}
}

func always(v float64) func(float64) float64 { return during(0, 0, v, v) }

func recordingOf(t *testing.T, sport activity.Sport, columns map[streams.Key][]float64) *activity.Recording {
	set, err := streams.New(streams.Data{Columns: columns, Gait: sport.Gait()})
	if err != nil {
		t.Fatal(err)
	}
	return &activity.Recording{Activity: &activity.Activity{ID: "7", Name: "Test", Sport: sport}, Set: set}
}
