package activityfile_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/muktihari/fit/decoder"
	"github.com/muktihari/fit/profile/basetype"
	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/profile/untyped/fieldnum"
	"github.com/muktihari/fit/proto"

	"github.com/mcp-strava/mcp-strava/internal/stats"
	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/testenv"
	"github.com/mcp-strava/mcp-strava/streams"
)

func level(v float64) func(int) float64 { return func(int) float64 { return v } }

func sensed(t *testing.T, edit func(int, *mesgdef.Record), fields ...filetest.Field) *streams.Set {
	t.Helper()
	_, set := read(t, filetest.FIT(t, filetest.Sensed(start, 60, typedef.SportCycling, edit, fields...)...))
	return set
}

func meanOf(set *streams.Set, name string) float64 {
	if k, ok := set.Find(name); ok {
		return set.Mean(k, set.All()).Value
	}
	return math.NaN()
}

func TestBalanceMindsItsFlag(t *testing.T) {
	for stored, want := range map[typedef.LeftRightBalance]float64{0x80 | 54: 54, 46: 54} {
		set := sensed(t, func(second int, r *mesgdef.Record) {
			r.LeftRightBalance = stored
			if second%4 == 0 { // coasting
				r.LeftRightBalance &= typedef.LeftRightBalanceRight
			}
		})
		near(t, fmt.Sprintf("a balance of %#x", uint8(stored)), meanOf(set, "left_right_balance"), want, 0)
	}
}

func TestEveryRecordedStreamIsReadInItsUnit(t *testing.T) {
	set := sensed(t, func(_ int, r *mesgdef.Record) {
		r.SetLeftRightBalance(0x80 | 54).SetLeftTorqueEffectivenessScaled(70).SetRightTorqueEffectivenessScaled(75)
		r.SetLeftPedalSmoothnessScaled(22).SetRightPedalSmoothnessScaled(0) // as a meter on one leg writes it
		r.SetStanceTimeScaled(250).
			SetVerticalOscillationScaled(86.5).
			SetVerticalRatioScaled(7.5).
			SetStepLengthScaled(1150)
		r.SetEnhancedRespirationRateScaled(31.5).
			SetSaturatedHemoglobinPercentScaled(62.5).
			SetCoreTemperatureScaled(38.25)
		r.SetLeftPco(4).SetRightPco(0)
	})
	for name, want := range map[string]float64{
		"balance": 54, "torque_effectiveness": 72.5, "right_torque_effectiveness": 75, "pedal_smoothness": 22,
		"ground_contact": 250, "stance_time": 250, "vertical_oscillation": 86.5, "vertical_ratio": 7.5,
		"step_length": 1.15, "respiration": 31.5, "smo2": 62.5, "core_temp": 38.25,
	} {
		near(t, name, meanOf(set, name), want, 1e-9)
	}
	if got := set.Unread(); !slices.Equal(got, []string{"left_pco"}) {
		t.Errorf("unread: %q", got)
	}
}

func TestAnAppsFieldStandsInAndIsConverted(t *testing.T) {
	set := sensed(
		t,
		func(_ int, r *mesgdef.Record) { r.SetStanceTimeScaled(250) },
		filetest.Field{
			Title:   "Ground Time",
			Unit:    "Milliseconds",
			Native:  fieldnum.RecordStanceTime,
			Reading: level(270),
		},
		filetest.Field{Title: "Vertical Oscillation", Unit: "Centimeters", Reading: level(7.5)},
		filetest.Field{Title: "core_temperature", Unit: "°F", Reading: level(100.4)},
		filetest.Field{
			Title:   "1st SmO2",
			Unit:    "%",
			Native:  fieldnum.RecordSaturatedHemoglobinPercent,
			Reading: level(60),
		},
		filetest.Field{
			Title:   "2nd SmO2",
			Unit:    "%",
			Native:  fieldnum.RecordSaturatedHemoglobinPercent,
			Reading: level(40),
		},
		filetest.Field{Title: "Step Length", Unit: "cubits", Reading: level(3)},
		filetest.Field{Title: "Power", Unit: "W", Reading: level(310)},
		filetest.Field{Title: "Never worn", Reading: level(0)},
	)
	for name, want := range map[string]float64{
		"ground_contact": 250, "ground_time": 270, "vertical_oscillation": 75, "core_temp": 38,
		"smo2": 60, "2nd SmO2": 40, "dev_step_length": 3, "watts": 200, "dev_power": 310,
	} {
		near(t, name, meanOf(set, name), want, 1e-4)
	}
	if n := len(set.Further()); n != 9 || set.Has(streams.StepLength) {
		t.Errorf("there are %d further streams; step length: %v", n, set.Has(streams.StepLength))
	}
}

func TestDeveloperFieldsOfEveryKind(t *testing.T) {
	describe := func(num uint8, title string, base basetype.BaseType) *mesgdef.FieldDescription {
		d := mesgdef.NewFieldDescription(nil).SetDeveloperDataIndex(0).SetFieldDefinitionNumber(num)
		return d.SetFieldName([]string{title}).SetFitBaseTypeId(base)
	}
	messages := filetest.Sensed(start, 10, typedef.SportCycling, nil)
	for i := range messages {
		if messages[i].Num == typedef.MesgNumRecord {
			messages[i].DeveloperFields = []proto.DeveloperField{
				{Num: 0, Value: proto.Uint16(125)}, {Num: 1, Value: proto.Int64(-7)},
				{Num: 2, Value: proto.String("big ring")}, {Num: 3, Value: proto.SliceUint8([]uint8{1, 2})},
			}
		}
	}
	messages = slices.Insert(messages, 1,
		describe(0, "Scaled", basetype.Uint16).SetScale(10).SetOffset(20).ToMesg(nil),
		describe(1, "Wide", basetype.Sint64).ToMesg(nil),
		describe(2, "Gear", basetype.String).ToMesg(nil),
		describe(3, "Pair", basetype.Uint8).ToMesg(nil))
	_, set := read(t, filetest.FIT(t, messages...))
	near(t, "scaled", meanOf(set, "scaled"), -7.5, 0)
	near(t, "wide", meanOf(set, "wide"), -7, 0)
	if got := set.Unread(); !slices.Equal(got, []string{"Gear", "Pair"}) {
		t.Errorf("unread: %q", got)
	}
}

func TestFieldsPastTheLimitAreNamedAsUnread(t *testing.T) {
	var fields []filetest.Field
	for i := range streams.MaxFields + 2 {
		fields = append(fields, filetest.Field{Title: fmt.Sprint("f", i), Reading: level(1)})
	}
	set := sensed(t, nil, fields...)
	if got := set.Unread(); len(set.Further()) != streams.MaxFields || !slices.Equal(got, []string{"f64", "f65"}) {
		t.Errorf("%d were read, and %q were not", len(set.Further()), got)
	}
}

// sessionsOf returns what the device summed up, as FIT's own library decodes it.
func sessionsOf(t *testing.T, data []byte) (sessions []*mesgdef.Session) {
	t.Helper()
	if r, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		data, _ = io.ReadAll(r)
	}
	for dec := decoder.New(bytes.NewReader(data), decoder.WithIgnoreChecksum()); dec.Next(); {
		file, err := dec.Decode()
		if err != nil {
			break
		}
		for _, m := range file.Messages {
			if m.Num == typedef.MesgNumSession {
				sessions = append(sessions, mesgdef.NewSession(&m))
			}
		}
	}
	return sessions
}

// Devices round their pedal figures down to half a percent, of some 20.
// Every sixteenth file of the seasons is read, or all of them with MCP_STRAVA_TEST_LIMITS.
func TestMeansAgreeWithTheDevices(t *testing.T) {
	const (
		usually   = 0.005 // the median of all comparisons
		perStream = 0.03  // the median of one stream; more would be a mistake in how it is read
		// A watch sums up every step but saves only some, which shows where running and walking alternate.
		atWorst = 0.1
	)
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "data/files"), "*.fit*"))
	seasons, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "data/seasons"), "*", "*.fit.gz"))
	for i, path := range seasons {
		if i%16 == 0 || os.Getenv("MCP_STRAVA_TEST_LIMITS") != "" {
			paths = append(paths, path)
		}
	}
	errs := map[string][]float64{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		sessions, recordings := sessionsOf(t, data), readAll(t, data)
		for i, s := range sessions[:min(len(sessions), len(recordings))] {
			for name, want := range statedMeans(s) {
				// Outside a triathlon's run, a watch sums up steps of which it saved few or none.
				stepped := s.Sport == typedef.SportRunning || !(s.AvgStanceTimeScaled() > 0)
				if !(want > 0) || !stepped {
					continue
				}
				got := meanOf(recordings[i].Set, name)
				errs[name] = append(errs[name], math.Abs(got/want-1))
				near(t, fmt.Sprintf("%s, session %d: %s", filepath.Base(path), i, name), got, want, atWorst*want)
			}
		}
	}
	var together []float64
	for name, all := range errs {
		together = append(together, all...)
		slices.Sort(all)
		median, worst := all[len(all)/2], all[len(all)-1]
		t.Logf("%s: %d sessions, off by %.2f%% at the median, %.2f%% at most", name, len(all), 100*median, 100*worst)
		if !(median <= perStream) {
			t.Errorf("%s is off by %.2f%% at the median", name, 100*median)
		}
	}
	if median := stats.Median(together); !(median <= usually) {
		t.Errorf("the means are off by %.2f%% at the median", 100*median)
	}
	if len(errs) != len(statedMeans(mesgdef.NewSession(nil))) {
		t.Errorf("only %d streams were compared", len(errs))
	}
}

func statedMeans(s *mesgdef.Session) map[string]float64 {
	balance := math.NaN()
	ofRight := s.LeftRightBalance&typedef.LeftRightBalance100Right != 0
	if ofRight && s.LeftRightBalance != typedef.LeftRightBalance100Invalid {
		balance = float64(s.LeftRightBalance&typedef.LeftRightBalance100Mask) / 100
	}
	return map[string]float64{
		"balance":                    balance,
		"left_torque_effectiveness":  s.AvgLeftTorqueEffectivenessScaled(),
		"right_torque_effectiveness": s.AvgRightTorqueEffectivenessScaled(),
		"left_pedal_smoothness":      s.AvgLeftPedalSmoothnessScaled(),
		"right_pedal_smoothness":     s.AvgRightPedalSmoothnessScaled(),
		"ground_contact":             s.AvgStanceTimeScaled(),
		"vertical_oscillation":       s.AvgVerticalOscillationScaled(),
		"vertical_ratio":             s.AvgVerticalRatioScaled(),
		"step_length":                s.AvgStepLengthScaled() / 1000,
		"respiration":                s.EnhancedAvgRespirationRateScaled(),
	}
}

func TestAnExtensionThatIsNotReadIsNamed(t *testing.T) {
	var points string
	for s := range 5 {
		points += fmt.Sprintf(`<trkpt lat="47.000%d" lon="8"><time>2024-03-15T09:30:0%[1]dZ</time>`+
			`<extensions><x:hr>140</x:hr><x:depth>2.5</x:depth><x:idle>0</x:idle></extensions></trkpt>`, s)
	}
	_, set := read(t, []byte(`<gpx xmlns:x="x"><trk><trkseg>`+points+`</trkseg></trk></gpx>`))
	if got := set.Unread(); !slices.Equal(got, []string{"depth"}) {
		t.Errorf("unread: %q", got)
	}
}
