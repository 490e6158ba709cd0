package tools_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/proto"
	"github.com/tidwall/gjson"

	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/tools"
)

// A bit is some seconds of a generated workout.
type bit struct {
	seconds             int
	speed, watts, grade float64
	heart               uint8
	paused              bool // the timer is stopped
	lap                 bool // a lap ends with it
	intensity           typedef.Intensity
	step                int // of the device's workout, from 1
}

func pedal(seconds int, watts float64) bit { return bit{seconds: seconds, speed: 8, watts: watts} }

// runFor returns a lap of so many seconds at so many seconds a kilometre.
func runFor(seconds int, pace float64) bit {
	return bit{seconds: seconds, speed: 1000 / pace, lap: true}
}

func repeated(n int, bits ...bit) []bit { return slices.Repeat(bits, n) }

// workoutHost serves a FIT file of the bits, whose power is off by up to the share noise in each second.
func workoutHost(t *testing.T, sport typedef.Sport, noise float64, bits []bit, more ...proto.Message) *hosttest.Host {
	start, random := hosttest.Now.AddDate(0, 0, -1), rand.New(rand.NewPCG(1, 2))
	now, lapStart := start, start
	metres, lapMetres, altitude := 0.0, 0.0, 100.0
	record := func(b bit) proto.Message {
		r := mesgdef.NewRecord(nil).SetTimestamp(now).SetDistanceScaled(metres).SetAltitudeScaled(altitude)
		if sport == typedef.SportCycling {
			r.SetPower(uint16(math.Round(b.watts * (1 + noise*(2*random.Float64()-1)))))
		}
		if b.heart > 0 {
			r.SetHeartRate(b.heart)
		}
		return r.SetSpeedScaled(b.speed).ToMesg(nil)
	}
	messages := slices.Concat(more, []proto.Message{filetest.Timer(start, typedef.EventTypeStart), record(bits[0])})
	for i, b := range bits {
		if b.paused {
			messages = append(messages, filetest.Timer(now, typedef.EventTypeStopAll))
			now = now.Add(time.Duration(b.seconds) * time.Second)
			messages = append(messages, filetest.Timer(now, typedef.EventTypeStart), record(b))
			continue
		}
		for range b.seconds {
			now, metres, altitude = now.Add(time.Second), metres+b.speed, altitude+b.speed*b.grade/100
			messages = append(messages, record(b))
		}
		if b.lap || i == len(bits)-1 {
			lap := mesgdef.NewLap(nil).SetTimestamp(now).SetStartTime(lapStart).SetIntensity(b.intensity).
				SetTotalElapsedTimeScaled(now.Sub(lapStart).Seconds()).SetTotalDistanceScaled(metres - lapMetres)
			if b.step > 0 {
				lap.SetWktStepIndex(typedef.MessageIndex(b.step - 1))
			}
			messages, lapStart, lapMetres = append(messages, lap.ToMesg(nil)), now, metres
		}
	}
	session := mesgdef.NewSession(nil).SetTimestamp(now).SetStartTime(start).SetSport(sport)
	messages = append(messages, filetest.Timer(now, typedef.EventTypeStopAll), session.ToMesg(nil))
	dir := filetest.Files{"workout.fit": filetest.FIT(t, messages...)}.Write(t, t.TempDir())
	return historyHost(t, historyFiles(t, dir), tools.Env{})
}

func rideHost(t *testing.T, bits ...[]bit) *hosttest.Host {
	return workoutHost(t, typedef.SportCycling, 0, slices.Concat(bits...))
}

func runHost(t *testing.T, bits ...[]bit) *hosttest.Host {
	return workoutHost(t, typedef.SportRunning, 0, slices.Concat(bits...))
}

func analysisOf(h *hosttest.Host, aspects string, pairs ...any) string {
	args := hosttest.Args{"id": "latest", "aspects": aspects}
	for pair := range slices.Chunk(pairs, 2) {
		args[pair[0].(string)] = pair[1]
	}
	return h.Text("analyze_activity", args)
}

func featuresAt(h *hosttest.Host, maxTokens int) string {
	return h.Text("get_streams", hosttest.Args{"id": "latest", "mode": "features", "max_tokens": maxTokens})
}

func TestTempoBlocksAreASet(t *testing.T) {
	bits := slices.Concat([]bit{pedal(1800, 180)}, repeated(3, pedal(900, 222), pedal(600, 180)),
		[]bit{pedal(1800, 175)})
	h := workoutHost(t, typedef.SportCycling, 0.03, bits, mesgdef.NewUserProfile(nil).SetWeightScaled(74).ToMesg(nil))
	hosttest.Contains(t, analysisOf(h, "intervals", "ftp", 250), "3 × 15:00 at 222 W, rests of 10:00", "|222|89%|3.0|")
}

func TestSingleBlocksAndHardClimbsAreEfforts(t *testing.T) {
	block := rideHost(t, []bit{pedal(1200, 160), pedal(1500, 215), pedal(900, 150)})
	hosttest.Contains(t, analysisOf(block, "intervals", "ftp", 250), "1 effort", "25:00 at 215 W from 0:20:00")
	// For a far stronger rider, it is only the harder part of an easy ride.
	hosttest.Contains(t, analysisOf(block, "intervals", "ftp", 400), "no efforts stand out")

	hills := []bit{pedal(900, 150)}
	for i, seconds := range []int{400, 1100, 260, 700, 1500, 330} {
		up := bit{seconds: seconds, speed: 4, grade: 7, watts: 230 + 9*float64(i)}
		hills = append(hills, up, bit{seconds: seconds / 3, speed: 12, grade: -7}, pedal(300+211*i, 150))
	}
	text := analysisOf(workoutHost(t, typedef.SportCycling, 0.4, hills), "intervals,climbs", "ftp", 260)
	hosttest.Contains(t, text, "6 efforts", "Climbs: 6")
}

func TestSurgesInAnEasyRideAreNoIntervals(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var bits []bit
	for i := range 60 {
		gap := 40 + random.IntN(300)
		if i >= 30 && i < 38 { // eight junctions fall into step
			gap = 85 + random.IntN(20)
		}
		bits = append(bits, pedal(gap, 110), pedal(12+random.IntN(11), 250+100*random.Float64()))
	}
	hosttest.Contains(t, analysisOf(workoutHost(t, typedef.SportCycling, 0.2, bits), "intervals"),
		"no efforts stand out")
}

func TestOverUndersAreOneRepEach(t *testing.T) {
	for _, c := range [][2]float64{{238, 265}, {215, 305}} {
		for _, lapped := range []bool{false, true} {
			lap := func(b bit) bit { b.lap = lapped; return b }
			block := append(repeated(4, lap(pedal(120, c[0])), lap(pedal(60, c[1]))), lap(pedal(300, 130)))
			text := analysisOf(rideHost(t, []bit{lap(pedal(900, 150))}, repeated(3, block...)), "intervals")
			hosttest.Contains(t, text, fmt.Sprintf(
				"3 × 12:00 at %.0f W as over-unders (4 × 1:00 at %.0f W, the rest at %.0f W)",
				(2*c[0]+c[1])/3, c[1], c[0]))
		}
	}
}

func TestAnAutomaticLapDoesNotSplitARep(t *testing.T) {
	// A mile takes 386 s at 4:00 /km, and 531 s at 5:30.
	rep := []bit{runFor(386, 240), runFor(94, 240)}
	warmUp, rest := []bit{runFor(531, 330), runFor(200, 330)}, []bit{runFor(120, 400)}
	for _, ending := range [][]bit{nil, warmUp} {
		text := analysisOf(runHost(t, warmUp, repeated(3, slices.Concat(rep, rest)...), rep, ending), "intervals")
		hosttest.Contains(t, text, "4 efforts, from the laps", "4 × 8:00 (2.00 km) at 4:00 /km, rests of 2:00")
	}
}

func TestStandingIsLeftOutOfPacingAndClimbs(t *testing.T) {
	// 2.5 km in 10:00, and 2.5 km in 10:24: the speed falls by 3.8%.
	race := runHost(t, []bit{{seconds: 22}, {seconds: 600, speed: 2500.0 / 600}, {seconds: 624, speed: 2500.0 / 624}})
	for _, text := range []string{analysisOf(race, "pacing"), featuresAt(race, 8000)} {
		hosttest.Contains(t, text,
			"positive split, second half 3.8% slower (10:00, then 10:24", "0:22 standing at 0:00:00")
	}

	// 144 m in 9:34 of riding.
	up := bit{seconds: 287, speed: 3.6, grade: 100 * 72 / (287 * 3.6), watts: 271}
	h := rideHost(t, []bit{pedal(600, 150), up, {seconds: 240}, up, pedal(600, 150)})
	hosttest.Contains(t, analysisOf(h, "climbs"), "|9:34|903|13.0|271", "left out: 4:00 standing at 0:14:47")
	vam := h.Text("query_streams", hosttest.Args{"id": "latest", "select": "vam", "from": "600", "to": "1414"})
	hosttest.Contains(t, vam, "903")
}

func TestFeaturesCompareRepsWithReps(t *testing.T) {
	bits := []bit{runFor(1200, 390)}
	paces := []string{"3:46", "3:44", "3:59", "3:58", "4:03"}
	for _, pace := range []float64{226, 224, 239, 238, 243} {
		bits = append(bits, runFor(180, pace), runFor(300, 660))
	}
	h := runHost(t, bits, []bit{runFor(1200, 300)})
	for _, maxTokens := range []int{1000, 1400, 8000} {
		text := featuresAt(h, maxTokens)
		hosttest.Contains(t, text,
			"• Intervals: 5 × 3:00", "last one 7.0% slower than the first (3:46 /km, then 4:03 /km: +17 s)")
		omits(t, text, "negative split", "slowest lap", "grouped", "Marks:")
		_, efforts, _ := strings.Cut(text, "🔁")
		hosttest.Contains(t, efforts, paces...)
	}
	omits(t, analysisOf(h, "pacing"), "negative split")
	shape := regexp.MustCompile(`(?s)Pace \(min/km\).*?Shape: ([^\n]*)`).FindStringSubmatch(featuresAt(h, 8000))[1]
	for _, pace := range paces {
		hosttest.Contains(t, shape, "="+pace)
	}
}

func TestFortyRepsSurviveTheLeastBudget(t *testing.T) {
	bits := []bit{pedal(900, 150)}
	var watts []string
	for i := range 40 {
		bits, watts = append(bits, pedal(30, 380-float64(i)), pedal(30, 120)), append(watts, strconv.Itoa(380-i))
	}
	hosttest.Contains(t, featuresAt(rideHost(t, bits, []bit{pedal(600, 140)}), 1000), strings.Join(watts, " "))
}

func TestFeaturesListPausesAndExplainTheirMarks(t *testing.T) {
	lost := pedal(120, 150)
	beating := func(seconds int) bit { return bit{seconds: seconds, speed: 8, watts: 150, heart: 130} }
	h := rideHost(t, []bit{beating(610), {seconds: 7200, paused: true}, beating(600), lost,
		{seconds: 2940, paused: true}, beating(500)})
	for _, maxTokens := range []int{1000, 8000} {
		hosttest.Contains(t, featuresAt(h, maxTokens), "Stopped for 2:49:00 in all", "2:00:00 at 0:10:10 (km 4.9)")
	}
	hosttest.Contains(t, featuresAt(h, 8000), "49:00 at 2:22:10", "15*|", "* partial")

	stuck := craftedRecording(t, "Run", 1800, formulas{
		streams.Distance: func(i float64) float64 { return 3 * i },
		streams.Power:    func(i float64) float64 { return during(400, 440, 0, 250+math.Mod(i, 3))(i) },
		streams.Cadence:  always(85),
	})
	hosttest.Contains(t, featuresAt(hostOf(t, stuck, 8000), 8000), "!|", "! the average counts a sensor's dropout")
}

func TestRepsAreSetAgainstATarget(t *testing.T) {
	h := rideHost(t, []bit{
		pedal(900, 150), pedal(720, 245), pedal(300, 120), pedal(720, 230),
		pedal(300, 120), pedal(480, 240), pedal(900, 140),
	})
	hosttest.Contains(t, analysisOf(h, "load", "target", "4 × 12 min @ 95–100%", "ftp", 250),
		"2 of 4 done in full, 1 on target", "12:00 at 238–250 W|12:00 at 245 W|on target", "at 230 W|8 W under",
		"8:00 at 240 W|on target, cut short", "4||12:00 at 238–250 W||not found")
	hosttest.Contains(t, analysisOf(h, "plan", "target", "2x12min@150bpm"), "not judged, as no heart rate")
	for _, target := range []string{
		"hard", "3x12@95%", "3x12m", "0x1km", "999x1km", "3x1km@fast", "3x1km@0%", "3x1km@250", "@",
	} {
		text := h.Error("analyze_activity", hosttest.Args{"id": "latest", "target": target})
		next := hosttest.Suggestions(text)[0]
		hosttest.Contains(t, text+h.Text(next.Tool, next.Args), "read the target", "Against the plan")
	}

	track := runHost(t, []bit{runFor(900, 330)}, repeated(2, runFor(230, 230), runFor(90, 500)),
		[]bit{runFor(238, 238), runFor(600, 340)})
	hosttest.Contains(t, analysisOf(track, "plan", "target", "3x1km@3:50"),
		"3 of 3 done in full, 2 on target", "1.00 km in 3:58 at 3:58 /km|8 s/km slow")
	steady := rideHost(t, []bit{pedal(3000, 200)})
	hosttest.Contains(t, analysisOf(steady, "plan", "target", "20min@250W"), "merely the hardest", "50 W under")
}

// The reps are too close to their rests for the samples to show them.
func TestADevicesWorkoutStepsAreTheBestEvidence(t *testing.T) {
	step := func(index int, intensity typedef.Intensity) *mesgdef.WorkoutStep {
		return mesgdef.NewWorkoutStep(nil).SetMessageIndex(typedef.MessageIndex(index)).SetIntensity(intensity)
	}
	work := step(1, typedef.IntensityActive).SetDurationType(typedef.WktStepDurationTime).SetDurationValue(300_000).
		SetTargetType(typedef.WktStepTargetPower).SetTargetValue(0).
		SetCustomTargetValueLow(1200).SetCustomTargetValueHigh(1210)
	of := func(number, seconds int, watts float64) bit {
		return bit{seconds: seconds, speed: 8, watts: watts, lap: true, step: number}
	}
	bits := []bit{of(1, 600, 190), of(2, 200, 205), of(2, 100, 205), of(3, 120, 195),
		of(2, 300, 196), of(3, 120, 190), of(0, 400, 200)}
	h := workoutHost(t, typedef.SportCycling, 0, bits,
		step(0, typedef.IntensityWarmup).ToMesg(nil), work.ToMesg(nil), step(2, typedef.IntensityRecovery).ToMesg(nil))
	hosttest.Contains(t, analysisOf(h, ""), "2 efforts, from the device's work steps", "2 × 5:00",
		"5:00 at 200–210 W|5:00 at 205 W|on target", "5:00 at 196 W|4 W under")
	hosttest.Contains(t, featuresAt(h, 1000), "2 of 2 done in full, 1 on target")

	// Without a workout, the laps' own intensities tell.
	for i, intensity := range []typedef.Intensity{2, 0, 0, 1, 0, 1, 3} {
		bits[i].step, bits[i].intensity = 0, intensity
	}
	hosttest.Contains(t, analysisOf(rideHost(t, bits), "intervals"),
		"2 efforts, from the device's work steps", "2 × 5:00")
}

func TestDurabilityAndAnUnevenDecoupling(t *testing.T) {
	beat := func(seconds int, watts float64, heart uint8) bit {
		return bit{seconds: seconds, speed: 8, watts: watts, heart: heart}
	}
	long := rideHost(t, []bit{pedal(900, 180), pedal(300, 300), pedal(6000, 180), pedal(300, 270), pedal(600, 180)})
	hosttest.Contains(t, analysisOf(long, ""), "5min|300 from 0:15:00|270 from 2:00:00|10.0% down")
	hosttest.Contains(t, analysisOf(long, "durability", "to", "1:00:00"), "needs 2h of moving")

	// The same uneven half hour twice, at 140 and then at 147 bpm: 4.8%.
	half := func(heart uint8) (bits []bit) {
		random := rand.New(rand.NewPCG(5, 6))
		for left := 1800; left > 0; left -= bits[len(bits)-1].seconds {
			seconds := min(left, 5+int(40*random.ExpFloat64()))
			bits = append(bits, beat(seconds, 20+300*random.Float64(), heart+uint8(len(bits)%2)))
		}
		return bits
	}
	text := analysisOf(rideHost(t, []bit{beat(600, 150, 120)}, half(140), half(147)), "decoupling")
	hosttest.Contains(t, text, "decoupling 4.", "only a rough guide, as the effort was uneven")
}

func TestAPageNamesItsKilometre(t *testing.T) {
	h := hostOf(t, withEqualLaps(0), 8000)
	text := h.Text("get_streams", hosttest.Args{"id": 1001, "at": "98.3km", "max_tokens": 2600})
	if !regexp.MustCompile(`Page \d+ of \d+ · km (98–)?99\b`).MatchString(text) {
		t.Errorf("no kilometre in:\n%.400s", text)
	}
	hosttest.Contains(t, h.Text("get_streams", hosttest.Args{"id": 1001}), "Sizes are ceilings")
}

func TestTheExampleOfHardRidingSmooths(t *testing.T) {
	// Ten hard minutes in which the pedals stop for a moment three times a minute.
	h := rideHost(t, []bit{pedal(600, 150)}, repeated(30, pedal(19, 320), pedal(1, 0)), []bit{pedal(600, 150)})
	schema, err := os.ReadFile("testdata/schemas/query_streams.golden")
	if err != nil {
		t.Fatal(err)
	}
	help := gjson.GetBytes(schema, "inputSchema.properties.where.description").Str
	where := regexp.MustCompile(`[^;]*> ftp[^;]*`).FindString(help)
	if where == "" {
		t.Fatalf("no example compares with the FTP: %q", help)
	}
	text := h.Text("query_streams", hosttest.Args{"id": "latest", "select": "duration", "where": where, "ftp": 250})
	if !regexp.MustCompile(`duration: 9:[45]\d`).MatchString(text) {
		t.Errorf("want ten minutes, less the ramps of the mean:\n%s", text)
	}
}

func TestAHillIsNoNegativeSplit(t *testing.T) {
	h := rideHost(t, []bit{{seconds: 2500, speed: 4, grade: 5, watts: 220},
		{seconds: 1000, speed: 10, grade: -5, watts: 20}})
	for _, text := range []string{analysisOf(h, "pacing"), featuresAt(h, 8000)} {
		hosttest.Contains(t, text, "150.0% faster", "on unlike ground (net rise +500, then -500 m)")
		omits(t, text, "negative split")
	}
}

func TestAFewStridesDoNotHideTheFadeOfALongRun(t *testing.T) {
	h := runHost(t, []bit{runFor(3000, 300)}, repeated(4, runFor(20, 190), runFor(40, 400)), []bit{runFor(3300, 330)})
	text := featuresAt(h, 8000)
	hosttest.Contains(t, text, "positive split", "4 × 0:20 (105 m) at 3:10 /km")
	if strings.Index(text, "• Intervals") < strings.Index(text, "• Halves") {
		t.Errorf("the strides come first:\n%s", text)
	}
}

func TestStandingRestsAreNotListedAsPauses(t *testing.T) {
	warmUp := []bit{runFor(400, 330), {seconds: 45}, runFor(400, 330)}
	h := runHost(t, warmUp, repeated(4, runFor(200, 230), bit{seconds: 90, lap: true}),
		[]bit{runFor(200, 230), runFor(600, 340)})
	hosttest.Contains(t, featuresAt(h, 8000),
		"rests of 1:30", "Pauses besides the rests: 0:45 standing at 0:06:40 (km 1.2)\n")
}

func TestHoursInOneLapAreNoEffort(t *testing.T) {
	lap := func(seconds int, watts float64) bit { return bit{seconds: seconds, speed: 8, watts: watts, lap: true} }
	h := rideHost(t, []bit{lap(2000, 140), lap(7200, 180), lap(900, 130)})
	hosttest.Contains(t, analysisOf(h, "intervals"), "no efforts stand out")
}
