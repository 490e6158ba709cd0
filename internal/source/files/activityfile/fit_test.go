package activityfile_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muktihari/fit/kit/hash/crc16"
	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/proto"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files/activityfile"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/streams"
)

var start = time.Date(2024, time.March, 15, 9, 30, 0, 0, time.UTC)

func at(seconds int) time.Time { return start.Add(time.Duration(seconds) * time.Second) }

func readAll(t *testing.T, data []byte) (recordings []*activity.Recording) {
	t.Helper()
	tracks, err := activityfile.Read(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	for _, track := range tracks {
		rec, err := track.Recording()
		if err != nil {
			t.Fatal(err)
		}
		recordings = append(recordings, rec)
	}
	return recordings
}

func read(t *testing.T, data []byte) (*activity.Activity, *streams.Set) {
	t.Helper()
	recordings := readAll(t, data)
	if len(recordings) != 1 {
		t.Fatalf("got %d recordings, want 1", len(recordings))
	}
	return recordings[0].Activity, recordings[0].Set
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %g, want %g", what, got, want)
	}
}

func wantWarning(t *testing.T, a *activity.Activity, want string) {
	t.Helper()
	if got := strings.Join(a.Warnings, " "); !strings.Contains(got, want) || want == "" && got != "" {
		t.Errorf("warnings = %q, want %q", got, want)
	}
}

// sealed replaces a file's checksum with the one over header and data.
func sealed(data []byte) []byte {
	sum := crc16.New()
	_, _ = sum.Write(data[:len(data)-2])
	return binary.LittleEndian.AppendUint16(data[:len(data)-2], sum.Sum16())
}

func TestFITAsItIsFound(t *testing.T) {
	good := filetest.Ride(t, start, 600)
	packed := filetest.Gzip(t, good)
	edit := func(data []byte, at int, with ...byte) []byte {
		data = slices.Clone(data)
		copy(data[at:], with)
		return data
	}
	short := sealed(slices.Concat([]byte{12}, good[1:12], good[14:]))
	pulse := bytes.LastIndex(good, []byte{140})
	for name, c := range map[string]struct {
		data    []byte
		warning string
		least   int // samples
	}{
		"sound":                   {good, "", 601},
		"gzipped":                 {packed, "", 601},
		"gzipped twice":           {filetest.Gzip(t, packed), "", 601},
		"padded":                  {append(slices.Clone(good), make([]byte, 100)...), "", 601},
		"padded gzip":             {append(slices.Clone(packed), make([]byte, 100)...), "", 601},
		"12-byte header":          {short, "", 601},
		"zero header CRC":         {sealed(edit(good, 12, 0, 0)), "", 601},
		"a changed byte":          {edit(good, pulse, 141), "checksum is wrong", 601},
		"changed, 12-byte header": {edit(short, pulse-2, 141), "checksum is wrong", 601},
		"cut off":                 {good[:len(good)/2], "cut off", 290},
		"cut-off gzip":            {packed[:len(packed)*3/4], "cut off", 200},
		"never closed":            {edit(good[:len(good)/2], 4, 0, 0, 0, 0), "cut off", 290},
		"wrong gzip checksum":     {edit(packed, len(packed)-8, 1, 2, 3, 4), "damaged", 601},
	} {
		t.Run(name, func(t *testing.T) {
			a, s := read(t, c.data)
			wantWarning(t, a, c.warning)
			if s.Len() < c.least || !a.Start.Equal(start) || a.Device != "Garmin Edge 530" || a.Sport != activity.Ride {
				t.Errorf("%d samples from %v by %q", s.Len(), a.Start, a.Device)
			}
			near(t, "distance", a.Distance.Float(), 8*float64(s.Len()-1), 0.01)
			near(t, "power", a.AveragePower.Float(), 200, 0)
		})
	}
}

func record(second int, watts uint16) proto.Message {
	return mesgdef.NewRecord(nil).SetTimestamp(at(second)).SetPower(watts).ToMesg(nil)
}

func records(from, to int, watts uint16) (messages []proto.Message) {
	for second := from; second <= to; second++ {
		messages = append(messages, record(second, watts))
	}
	return messages
}

func session(sport typedef.Sport, timer int) *mesgdef.Session {
	return mesgdef.NewSession(nil).SetStartTime(start).SetSport(sport).SetTotalTimerTime(uint32(1000 * timer))
}

func TestPauses(t *testing.T) {
	event := func(second int, what typedef.EventType) []proto.Message {
		return []proto.Message{filetest.Timer(at(second), what)}
	}
	begin, stop := event(0, typedef.EventTypeStart), event(100, typedef.EventTypeStopAll)
	for name, c := range map[string]struct {
		messages     []proto.Message
		timer, watts float64
	}{
		"a short pause":                 {slices.Concat(begin, records(0, 100, 100), stop, event(110, typedef.EventTypeStart), records(110, 210, 300)), 200, 200},
		"records go on in the pause":    {slices.Concat(begin, records(0, 100, 100), stop, records(101, 150, 0), event(150, typedef.EventTypeStart), records(151, 250, 300)), 200, 200},
		"records before the start":      {slices.Concat(records(-30, -1, 0), begin, records(0, 200, 200)), 200, 200},
		"the restart is not recorded":   {slices.Concat(begin, records(0, 100, 100), stop, records(701, 800, 300)), 200, 200},
		"only the total shows a pause":  {slices.Concat(records(0, 100, 100), records(121, 220, 300)), 200, 200},
		"no samples, but the timer ran": {slices.Concat(begin, records(0, 100, 100), records(701, 701, 900), records(702, 800, 100)), 800, 104},
	} {
		t.Run(name, func(t *testing.T) {
			summed := session(typedef.SportCycling, int(c.timer)).ToMesg(nil)
			_, s := read(t, filetest.FIT(t, append(c.messages, summed)...))
			near(t, "timer time", s.Totals(s.All()).Recorded, c.timer, 0)
			near(t, "power", s.Mean(streams.Power, s.All()).Value, c.watts, 0.01)
		})
	}
}

func TestLegsStandAlone(t *testing.T) {
	for name, offset := range map[string]float64{"distance runs on": 4800, "distance restarts": 0} {
		legs := readAll(t, filetest.FIT(t, slices.Concat(
			filetest.Leg(start, 600, typedef.SportCycling, 0),
			filetest.Leg(at(601), 300, typedef.SportRunning, offset))...))
		if len(legs) != 2 || legs[0].Activity.Sport != activity.Ride ||
			legs[1].Activity.Sport != activity.Run || len(legs[1].Activity.Laps) != 1 {
			t.Fatalf("%s: got %+v", name, legs)
		}
		for i, want := range []float64{4800, 2400} {
			s := legs[i].Set
			near(t, name+": first distance", s.At(streams.Distance, 0), 0, 0)
			near(t, name+": last distance", s.At(streams.Distance, s.Len()-1), want, 0)
		}
	}
}

// poolSwim returns three lengths of 25 m in 25 s each, with a rest before the last.
func poolSwim(t testing.TB) []byte {
	length := func(second, seconds int, kind typedef.LengthType) proto.Message {
		return mesgdef.NewLength(nil).SetStartTime(at(second)).SetTotalTimerTime(uint32(1000 * seconds)).
			SetLengthType(kind).ToMesg(nil)
	}
	return filetest.FIT(t,
		length(0, 25, typedef.LengthTypeActive), length(25, 25, typedef.LengthTypeActive),
		length(50, 60, typedef.LengthTypeIdle),
		length(110, 25, typedef.LengthTypeActive),
		session(typedef.SportSwimming, 135).SetPoolLengthScaled(25).ToMesg(nil))
}

func TestPoolSwimWithoutRecords(t *testing.T) {
	a, s := read(t, poolSwim(t))
	near(t, "distance", a.Distance.Float(), 75, 0)
	near(t, "moving time", a.MovingTime.Float(), 75, 0)
	near(t, "speed without the rest", s.Mean(streams.Speed, s.All()).Value, 1, 1e-9)
}

func TestEnhancedFieldsWin(t *testing.T) {
	high := func(second int) proto.Message {
		return mesgdef.NewRecord(nil).SetTimestamp(at(second)).SetEnhancedAltitudeScaled(4000).SetAltitudeScaled(10).
			SetEnhancedSpeedScaled(5).SetCadence(85).SetFractionalCadenceScaled(0.5).ToMesg(nil)
	}
	a, s := read(t, filetest.FIT(t, high(0), high(1), high(2)))
	near(t, "altitude", s.At(streams.Altitude, 1), 4000, 0)
	near(t, "cadence", s.At(streams.Cadence, 1), 85.5, 0)
	near(t, "distance from speed", a.Distance.Float(), 10, 0)
}

func TestFITZoneAndThresholds(t *testing.T) {
	for sport, ftp := range map[typedef.Sport]float64{typedef.SportCycling: 250, typedef.SportRunning: 0} {
		a, _ := read(t, filetest.FIT(t, append(filetest.Leg(start, 10, sport, 0),
			mesgdef.NewZonesTarget(nil).SetFunctionalThresholdPower(250).SetMaxHeartRate(190).ToMesg(nil),
			mesgdef.NewActivity(nil).SetTimestamp(at(10)).SetLocalTimestamp(at(10-11*3600)).ToMesg(nil))...))
		got := a.Start.Format("2 Jan 15:04 -07")
		if got != "14 Mar 22:30 -11" || a.Thresholds.FTP.Or(0) != ftp || a.Thresholds.MaxHR.Or(0) != 190 {
			t.Errorf("%v: start %s, thresholds %+v", sport, got, a.Thresholds)
		}
	}
}

func TestOtherKindsOfFIT(t *testing.T) {
	kind := mesgdef.NewFileId(nil).SetType(typedef.FileCourse).ToMesg(nil)
	course := filetest.FIT(t, kind, record(0, 1), record(1, 1))
	if _, err := activityfile.Read(bytes.NewReader(course)); !errors.Is(err, track.ErrNoActivity) {
		t.Errorf("a course gives %v", err)
	}
	yoga := session(typedef.SportTraining, 1800).SetSubSport(typedef.SubSportYoga).ToMesg(nil)
	if a, s := read(t, filetest.FIT(t, yoga)); s != nil || a.Sport != "Yoga" || a.MovingTime.Or(0) != 1800 {
		t.Errorf("totals alone give %+v", a)
	}
}
