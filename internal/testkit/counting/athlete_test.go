package counting_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/proto"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/source/files"
	"github.com/mcp-strava/mcp-strava/internal/store"
	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/strava"
	"github.com/mcp-strava/mcp-strava/tools"
)

type args = hosttest.Args

// day returns seven in the morning of a day, counted from 1 March 2024.
func day(n int) time.Time { return time.Date(2024, time.March, n, 7, 0, 0, 0, time.UTC) }

// A device describes a steady recording. What is zero is not recorded.
type device struct {
	start   time.Time
	run     bool
	minutes float64 // that the timer ran
	speed   float64 // m/s, northwards
	indoors bool    // there are no positions
	watts   uint16
	bpm     uint8
	// The timer is stopped for pause, after half of the minutes.
	pause time.Duration
	// From the minute lateFrom on, the speed is lateSpeed.
	lateFrom, lateSpeed float64
}

// step is the seconds between two samples.
const step = 5

func (d device) fit(t *testing.T) []byte {
	const semicirclesPerMetre = (1 << 31) / 180.0 / 111_195
	seconds := int(60 * d.minutes)
	messages := []proto.Message{filetest.Timer(d.start, typedef.EventTypeStart)}
	now, metres := d.start, 0.0
	record := func() {
		r := mesgdef.NewRecord(nil).SetTimestamp(now)
		if d.speed > 0 {
			r.SetDistanceScaled(metres)
		}
		if d.speed > 0 && !d.indoors {
			r.SetPositionLat(int32(1e8 + metres*semicirclesPerMetre)).SetPositionLong(1e8)
		}
		if d.watts > 0 {
			r.SetPower(d.watts)
		}
		if d.bpm > 0 {
			r.SetHeartRate(d.bpm)
		}
		messages = append(messages, r.ToMesg(nil))
	}
	record()
	for s := step; s <= seconds; s += step {
		speed := d.speed
		if d.lateFrom > 0 && float64(s) > 60*d.lateFrom {
			speed = d.lateSpeed
		}
		now, metres = now.Add(step*time.Second), metres+step*speed
		record()
		if d.pause > 0 && s == seconds/2 {
			messages = append(messages, filetest.Timer(now, typedef.EventTypeStopAll))
			now = now.Add(d.pause)
			messages = append(messages, filetest.Timer(now, typedef.EventTypeStart))
			record()
		}
	}
	sport := map[bool]typedef.Sport{true: typedef.SportRunning, false: typedef.SportCycling}[d.run]
	session := mesgdef.NewSession(nil).SetTimestamp(now).SetStartTime(d.start).SetSport(sport).
		SetTotalElapsedTime(uint32(now.Sub(d.start).Milliseconds())).SetTotalTimerTime(uint32(1000 * seconds))
	return filetest.FIT(t, append(messages, filetest.Timer(now, typedef.EventTypeStopAll), session.ToMesg(nil))...)
}

// run returns half an hour's run on a day.
func run(t *testing.T, on int, speed float64) []byte {
	return device{start: day(on), run: true, minutes: 30, speed: speed}.fit(t)
}

// A row is a line of an export's table.
type row struct {
	id              int
	start           time.Time
	sport           string // a run if empty
	seconds, metres float64
	file            string
}

func table(rows ...row) []byte {
	text := "Activity ID,Activity Date,Activity Name,Activity Type,Activity Description,Elapsed Time,Distance," +
		"Activity Gear,Filename,Distance\n"
	for _, r := range rows {
		text += fmt.Sprintf("%d,%s,Row %d,%s,,%g,%g,,%s,%.1f\n",
			r.id, r.start.Format(time.DateTime), r.id, cmp.Or(r.sport, "Run"),
			r.seconds, r.metres/1000, r.file, r.metres)
	}
	return []byte(text)
}

// An athlete is a server on some archives, and maybe Strava.
type athlete struct {
	*hosttest.Host
	t    *testing.T
	src  *source.Source
	file string // athlete.toml
}

type setup struct {
	archives []filetest.Files
	strava   *strava.Client
	budget   int
}

func with(t *testing.T, archives ...filetest.Files) athlete {
	return setup{archives: archives}.connect(t)
}

func (s setup) connect(t *testing.T) athlete {
	home := t.TempDir()
	db := store.New(home)
	t.Cleanup(func() { _ = db.Close() })
	opts := source.Options{Strava: s.strava, Store: db, AthleteFile: filepath.Join(home, profile.FileName)}
	for _, content := range s.archives {
		archive := files.New(files.Options{
			Path: content.Write(t, t.TempDir()), Location: time.UTC, Digest: logbook.Encode,
		})
		t.Cleanup(archive.Close)
		opts.Files = append(opts.Files, archive)
	}
	src := source.New(opts)
	env := tools.Env{
		Source: src, History: src.History(db), AthleteFile: opts.AthleteFile, ExportDir: t.TempDir(),
		Budget: s.budget, Patient: true,
	}
	return athlete{hosttest.Connect(t, env), t, src, opts.AthleteFile}
}

// listed returns the activities, newest first.
func (a athlete) listed() []*activity.Activity {
	a.t.Helper()
	list, err := a.src.List(a.t.Context(), activity.Filter{})
	if err != nil {
		a.t.Fatal(err)
	}
	return list.Activities
}

// id returns that of the listed activity with a name.
func (a athlete) id(name string) string {
	a.t.Helper()
	for _, listed := range a.listed() {
		if listed.Name == name {
			return listed.ID
		}
	}
	a.t.Fatalf("%q is not listed", name)
	return ""
}

// says calls a tool, and checks that the reply has each wanted text, and none that starts with "!".
func (a athlete) says(tool string, given args, wanted ...string) string {
	a.t.Helper()
	text := a.Text(tool, given)
	for _, want := range wanted {
		unwanted, negated := strings.CutPrefix(want, "!")
		if strings.Contains(text, unwanted) == negated {
			a.t.Errorf("%s %v: want %q in:\n%s", tool, given, want, text)
		}
	}
	return text
}

// follow makes the first call to a tool that a reply printed.
func (a athlete) follow(reply, tool string) string {
	a.t.Helper()
	for _, next := range hosttest.Suggestions(reply) {
		if next.Tool == tool {
			return a.Text(next.Tool, next.Args)
		}
	}
	a.t.Fatalf("no call to %s in:\n%s", tool, reply)
	return ""
}
