package tools_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"os"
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
	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/tools"
)

// A session is a generated FIT file, with one sample a second.
type session struct {
	day     string
	sport   typedef.Sport
	seconds int
	of      formulas // of speed, power, heart rate and altitude; speed is 8 m/s unless given
	ftp     uint16   // as the device saved it
	more    []proto.Message
}

func (s session) file(t *testing.T) []byte {
	start, err := time.Parse(time.DateTime, s.day+" 09:00:00")
	if err != nil {
		t.Fatal(err)
	}
	var messages []proto.Message
	var metres float64
	for i := range s.seconds + 1 {
		r := mesgdef.NewRecord(nil).SetTimestamp(start.Add(time.Duration(i) * time.Second)).SetDistanceScaled(metres)
		speed := 8.0
		for k, f := range s.of {
			switch v := f(float64(i)); {
			case math.IsNaN(v):
			case k == streams.Speed:
				speed = v
			case k == streams.Power:
				r.SetPower(uint16(v))
			case k == streams.HeartRate:
				r.SetHeartRate(uint8(v))
			case k == streams.Altitude:
				r.SetAltitudeScaled(v)
			}
		}
		metres += speed
		messages = append(messages, r.SetSpeedScaled(speed).ToMesg(nil))
	}
	ms := uint32(1000 * s.seconds)
	totals := mesgdef.NewSession(nil).SetTimestamp(start.Add(time.Duration(s.seconds) * time.Second)).
		SetStartTime(start).
		SetSport(s.sport).SetTotalElapsedTime(ms).SetTotalTimerTime(ms)
	if s.ftp > 0 {
		totals.SetThresholdPower(s.ftp)
	}
	return filetest.FIT(t, slices.Concat(messages, s.more, []proto.Message{totals.ToMesg(nil)})...)
}

// athleteWith connects to an athlete who has these sessions, and an athlete.toml of their own.
func athleteWith(t *testing.T, env tools.Env, sessions ...session) *hosttest.Host {
	all := filetest.Files{}
	for i, s := range sessions {
		all[fmt.Sprint(i, ".fit")] = s.file(t)
	}
	env.AthleteFile = cmp.Or(env.AthleteFile, filepath.Join(t.TempDir(), "athlete.toml"))
	return historyHost(t, historyFiles(t, all.Write(t, t.TempDir())), env)
}

func hourAt(day string, watts float64, ftp uint16) session {
	return session{
		day: day, sport: typedef.SportCycling, seconds: 3600, of: formulas{streams.Power: always(watts)}, ftp: ftp,
	}
}

func pulsedRun(day string, bpm func(float64) float64) session {
	return session{
		day: day, sport: typedef.SportRunning, seconds: 3600,
		of: formulas{streams.Speed: always(3), streams.HeartRate: bpm},
	}
}

var loadOfLatest = hosttest.Args{"id": "latest", "aspects": "load"}

func TestThresholdsFollowTheDate(t *testing.T) {
	settings := tools.Env{Thresholds: activity.Thresholds{FTP: activity.Some(250)}}
	h := athleteWith(t, settings, hourAt("2026-05-01", 250, 300), hourAt("2026-06-02", 250, 300))
	saved := h.Text("set_profile", hosttest.Args{"ftp": 200, "since": "2026-06-01"})
	hosttest.Contains(t, saved, "FTP 200 W, ride, since Mon 1 Jun 2026")

	// 100 × (250/200)² is 156, and the hour in May keeps the setting's 100.
	hosttest.Contains(t, h.Text("analyze_activity", loadOfLatest),
		"TSS 156, at FTP 200 W (your entry since 1 Jun 2026)")
	hosttest.Contains(t, h.Text("get_training", nil), "moving · load 256")
	hosttest.Contains(t, h.Text("query_streams", hosttest.Args{"id": "latest", "select": "tss", "ftp": 500}),
		"25, at FTP 500 W (argument)")
	hosttest.Contains(t, h.Text("plot", hosttest.Args{"chart": "zones", "ftp": 500}),
		"FTP 500 W (argument)", "Z1 1:00:00")
	hosttest.Contains(t, h.Text("get_athlete", nil), "1 Jun 2026|FTP|200 W|ride|your entry", "|FTP|250 W|ride|setting")

	h.Text("set_profile", hosttest.Args{"since": "2026-06-01", "remove": true})
	hosttest.Contains(t, h.Text("get_training", nil), "moving · load 200")
}

func TestARefusedThresholdChangesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "athlete.toml")
	h := hosttest.Connect(t, tools.Env{AthleteFile: path})
	h.Text("set_profile", hosttest.Args{"max_hr": 180, "since": "2026-01-01", "weight": "150lb"})
	before, _ := os.ReadFile(path)
	for want, args := range map[string]hosttest.Args{
		"from 30 to 700 W":          {"ftp": 18204, "rest_hr": 50},
		"must be below max_hr":      {"threshold_hr": 185},
		"in the future":             {"ftp": 250, "since": "2031-01-01"},
		"from 2:30 to 12:00":        {"threshold_pace": "0:40/km"},
		"for the sports run and":    {"threshold_pace": "4:00", "sport": "ride"},
		"is not a sport":            {"ftp": 250, "sport": "]]\n[[x"},
		"no such entry":             {"remove": "ftp"},
		"give any of ftp, max_hr, ": {},
	} {
		hosttest.Contains(t, h.Error("set_profile", args), want)
	}
	if after, _ := os.ReadFile(path); len(before) == 0 || !bytes.Equal(before, after) {
		t.Errorf("the file went from %q to %q", before, after)
	}
}

func TestAMistakeInTheFileIsReportedAndKept(t *testing.T) {
	const edited = "version = 1\n\n[[thresholds]]\nftp = 26o # mine\n"
	dir := filetest.Files{"athlete.toml": []byte(edited)}.Write(t, t.TempDir())
	h := hosttest.Connect(t, tools.Env{AthleteFile: filepath.Join(dir, "athlete.toml")})
	hosttest.Contains(t, h.Text("get_training", nil), "line 4", "nothing in it is used")
	hosttest.Contains(t, h.Error("set_profile", hosttest.Args{"ftp": 250}), "line 4")
	if after, _ := os.ReadFile(filepath.Join(dir, "athlete.toml")); string(after) != edited {
		t.Errorf("the file is now %q", after)
	}
}

func TestWhatASourceSaysIsPassedOverIfItCannotBeSo(t *testing.T) {
	hard := hourAt("2026-06-01", 0, 200)
	hard.of[streams.Power] = during(600, 1800, 350, 150)
	ramp := hourAt("2026-06-01", 0, 0)
	ramp.seconds, ramp.of[streams.Power] = 1500, func(i float64) float64 {
		return during(1080, 1e9, 80, max(100, 20*math.Ceil(i/60)-20))(i) // the last minute is at 340 W
	}
	for name, c := range map[string]struct {
		rides []session
		want  string
	}{
		"impossible":   {[]session{hourAt("2026-06-01", 200, 18204)}, "no FTP is known"},
		"contradicted": {[]session{hard}, "FTP 333 W (estimate: 95% of the best 20 min, 1 Jun 2026; 200 W, device file, is passed over"},
		"a ramp test":  {[]session{ramp}, "FTP 255 W (estimate: 75% of a ramp test's best minute"},
		"easy rides":   {[]session{hourAt("2026-05-30", 150, 234), hourAt("2026-06-01", 149, 234)}, "FTP 234 W (device file)"},
	} {
		t.Run(name, func(t *testing.T) {
			hosttest.Contains(t, athleteWith(t, tools.Env{}, c.rides...).Text("analyze_activity", loadOfLatest), c.want)
		})
	}
	easy := athleteWith(t, tools.Env{}, hourAt("2026-05-30", 150, 234), hourAt("2026-06-01", 149, 234)).
		Text("get_records", nil)
	hosttest.Contains(t, easy, "FTP is at least 150 W", "against FTP 234 W", "Critical power: not given")
}

func TestOneEstimateOfTheMaximumServesEveryTool(t *testing.T) {
	h := athleteWith(t, tools.Env{}, pulsedRun("2026-05-01", during(2000, 2060, 198, 170)),
		pulsedRun("2026-06-01", always(150)))
	const want = "max HR 198 bpm (estimate: the highest held for 30 s, 1 May 2026)"
	hosttest.Contains(t, h.Text("analyze_activity", loadOfLatest), want)
	hosttest.Contains(t, h.Text("get_training", hosttest.Args{"after": "2026-06-01"}), want)
	hosttest.Contains(t, h.Text("plot", hosttest.Args{"chart": "zones"}), want)
	hosttest.Contains(t, h.Text("get_athlete", nil), want)
}

func TestALoadDoesNotDependOnThePeriod(t *testing.T) {
	h := athleteWith(t, tools.Env{},
		hourAt("2026-01-05", 200, 200), hourAt("2026-03-02", 200, 400), hourAt("2026-05-04", 200, 100))
	for _, before := range []string{"2026-01-12", "2026-03-09", "2026-06-01"} {
		hosttest.Contains(t, h.Text("get_training", hosttest.Args{"after": "2026-01-05", "before": before}),
			"5 Jan|1|1:00:00|28.80 km|100|")
	}
}

func TestADeadStrapGivesOneLoad(t *testing.T) {
	h := athleteWith(t, tools.Env{Thresholds: activity.Thresholds{MaxHR: activity.Some(190)}},
		pulsedRun("2026-06-01", func(i float64) float64 { // at threshold, so an hour is 100
			return during(2700, 1e9, math.NaN(), 170+math.Mod(i, 3))(i)
		}))
	hosttest.Contains(t, h.Text("analyze_activity", loadOfLatest), "(hrTSS 100)", "scaled up from the 75%")
	hosttest.Contains(t, h.Text("get_training", nil), "moving · load 100", "1 scaled up")
}

func TestPaceGivesZonesAndALoad(t *testing.T) {
	run := session{
		day: "2026-06-01", sport: typedef.SportRunning, seconds: 3600, of: formulas{streams.Speed: always(3)},
	}
	swim := session{
		day: "2026-05-30", sport: typedef.SportSwimming, seconds: 1800, of: formulas{streams.Speed: always(1)},
	}
	h := athleteWith(t, tools.Env{}, run, swim)
	h.Text("set_profile", hosttest.Args{"threshold_pace": "4:10", "since": "all"})
	h.Text("set_profile", hosttest.Args{"threshold_pace": "1:40/100m", "since": "all"})
	// 100 × (3/4)² for the hour, and half an hour at threshold.
	hosttest.Contains(t, h.Text("analyze_activity", hosttest.Args{"id": "latest"}),
		"Load: 56 by pace", "Z1|slower than 5:23|1:00:00|100%")
	hosttest.Contains(t, h.Text("get_training", nil), "moving · load 106", "2 by pace")
}

func TestAWatchsOwnZonesAreUsed(t *testing.T) {
	run := pulsedRun("2026-06-01", during(0, 600, 172, 140))
	run.more = []proto.Message{mesgdef.NewTimeInZone(nil).SetReferenceMesg(typedef.MesgNumSession).SetReferenceIndex(0).
		SetHrZoneHighBoundary([]uint8{110, 136, 145, 153, 170, 206}).SetMaxHeartRate(206).ToMesg(nil)}
	zones := athleteWith(t, tools.Env{}, run).Text("analyze_activity", argsOf("id=latest & aspects=zones"))
	hosttest.Contains(t, zones, "the device's own zones", "Z2|136–144|50:00", "Z5|170+|10:00")
}

func TestRiseAndGainAreTwoNames(t *testing.T) {
	// Three times 200 m up in 10 minutes, and twice 20 m down in one: 560 m in 32 minutes.
	altitude := func(i float64) float64 {
		steps, within := math.Floor(i/660), math.Mod(i, 660)
		return 100 + 180*steps + min(within, 600)/3 - max(0, within-600)/3
	}
	h := athleteWith(t, tools.Env{}, session{
		day: "2026-06-01", sport: typedef.SportCycling, seconds: 1920,
		of: formulas{streams.Speed: always(4), streams.Altitude: altitude},
	})
	hosttest.Contains(t, h.Text("query_streams", hosttest.Args{"id": "latest", "select": "rise, gain, vam"}),
		"rise: 560 m", "gain: 600 m", "vam: 1,050 m/h")
	hosttest.Contains(t, h.Text("analyze_activity", hosttest.Args{"id": "latest", "aspects": "climbs"}),
		"|rise m|", "|560|", "|1,050|")
}

func TestHalvesLeaveOutALift(t *testing.T) {
	lift := during(300, 1e9, 1, 0)
	h := hostOf(t, craftedRecording(t, activity.Run, 2401, formulas{
		streams.Time:     func(i float64) float64 { return i + 1200*lift(i) },
		streams.Distance: func(i float64) float64 { return 3*i + 2000*lift(i) },
	}), 0)
	hosttest.Contains(t, h.Text("analyze_activity", hosttest.Args{"id": 7, "aspects": "pacing"}), "(20:00, then 20:00")
	halves := h.Text("query_streams", hosttest.Args{"id": 7, "select": "duration", "group_by": "half"})
	if strings.Count(halves, "|20:00") != 2 {
		t.Error(halves)
	}
}

func TestEffortIsRankedByLoad(t *testing.T) {
	h := athleteWith(t, tools.Env{},
		hourAt("2026-05-01", 200, 250), hourAt("2026-05-02", 250, 250), hourAt("2026-05-03", 125, 250))
	text := h.Text("list_activities", hosttest.Args{"sort": "effort"})
	if !regexp.MustCompile(`(?s)Highest load first.*\|100\n.*\|64\n.*\|25`).MatchString(text) {
		t.Error(text)
	}
}

func TestAPlanIsProjectedToRaceDay(t *testing.T) {
	h := athleteWith(t, tools.Env{}, hourAt("2026-06-08", 250, 250))
	// Loads of 100 today and for 41 more days take fitness to 100 × (1 − 1/e),
	// and three days of rest to 63.2 × e^(−3/42).
	text := h.Text("get_training", hosttest.Args{
		"plan": []any{100, "100x39", "2026-07-19: 100"}, "before": "2026-07-23",
	})
	hosttest.Contains(t, text, "On the morning of Thu 23 Jul 2026: fitness 59 · fatigue 65 · form -6")

	unplanned := h.Text("get_training", hosttest.Args{"before": "2026-07-23"})
	hosttest.Contains(t, unplanned, "Days after today are not counted", `"before":"2026-07-23","plan":`)
	for _, bad := range []string{"hard", "-5", "50x0", "50x9999", "2020-01-01:50", "inf"} {
		hosttest.Contains(t, h.Error("get_training", hosttest.Args{"plan": bad}), "plan: ")
	}
}

func TestSettingsAndArgumentsShareOneRule(t *testing.T) {
	h := hosttest.Start(t, "MCP_STRAVA_DEMO=1", "MCP_STRAVA_MAX_HR=170", "MCP_STRAVA_THRESHOLD_HR=180")
	const refusal = "threshold_hr (180) must be below max_hr (170)"
	hosttest.Contains(t, h.Text("analyze_activity", loadOfLatest), refusal, "max HR 188 bpm")
	hosttest.Contains(t, h.Error("analyze_activity", hosttest.Args{"id": "latest", "max_hr": 170, "threshold_hr": 180}),
		refusal)
}
