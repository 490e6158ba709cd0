package clean_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muktihari/fit/kit/hash/crc16"
	"github.com/muktihari/fit/profile/basetype"
	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/proto"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/logbook"
	"github.com/mcp-strava/mcp-strava/internal/source"
	"github.com/mcp-strava/mcp-strava/internal/source/files"
	"github.com/mcp-strava/mcp-strava/internal/source/files/activityfile"
	"github.com/mcp-strava/mcp-strava/internal/store"
	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/hosttest"
	"github.com/mcp-strava/mcp-strava/internal/testkit/stravatest"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/tools"
)

func connect(t *testing.T, opts source.Options) *hosttest.Host {
	if opts.Store == nil {
		opts.Store = store.New(t.TempDir())
	}
	t.Cleanup(func() { _ = opts.Store.Close() })
	src := source.New(opts)
	return hosttest.Connect(t, tools.Env{Source: src, History: src.History(opts.Store)})
}

func archive(t *testing.T, contents filetest.Files) *hosttest.Host {
	a := files.New(files.Options{
		Path: contents.Write(t, t.TempDir()), Location: time.UTC,
		Digest: logbook.Encode, DigestVersion: logbook.DigestVersion,
	})
	t.Cleanup(a.Close)
	return connect(t, source.Options{Files: []source.Backend{a}})
}

// An answer is what a call's reply must hold, and after a "!" what it must not.
type answer struct {
	tool string
	args hosttest.Args
	has  []string
}

func detail(has ...string) answer { return answer{"get_activity", hosttest.Args{"id": "latest"}, has} }
func listing(has ...string) answer {
	return answer{"list_activities", hosttest.Args{"after": "all"}, has}
}
func records(has ...string) answer { return answer{"get_records", hosttest.Args{}, has} }

func query(items string, has ...string) answer {
	return answer{"query_streams", hosttest.Args{"id": "latest", "select": items}, has}
}

func analyze(has ...string) answer {
	return answer{"analyze_activity", hosttest.Args{"id": "latest", "max_hr": 190}, has}
}

func page(key, at string, has ...string) answer {
	args := hosttest.Args{"id": "latest", "mode": "page", "keys": []string{"time", key}, "from": at}
	return answer{"get_streams", args, has}
}

func (a answer) check(t *testing.T, host *hosttest.Host) {
	t.Helper()
	text, _, _ := strings.Cut(host.Text(a.tool, a.args), "🔮") // predictions are no records
	for _, wanted := range a.has {
		part, unwanted := strings.CutPrefix(wanted, "!")
		if strings.Contains(text, part) == unwanted {
			t.Errorf("%s %v: want %q in\n%s", a.tool, a.args, wanted, text)
		}
	}
}

// easy is running at 5:33 /km.
func easy(seconds float64) leg { return leg{seconds: seconds, speed: 3} }

func indoors(o outing) outing {
	return o.with(func(_ int, p *point) { p.north, p.east, p.altitude = none, none, none })
}

func pulseOnly(o outing) outing {
	return o.with(func(_ int, p *point) { p.cadence, p.watts = none, none })
}

// export returns an export of one run, whose row has these further columns.
func export(file []byte, columns, cells string) filetest.Files {
	table := "Activity ID,Activity Date,Activity Name,Activity Type,Elapsed Time,Distance,Filename," +
		"Elapsed Time,Moving Time,Distance" + columns + "\n" +
		"7,2025-06-10 07:00:00,Run,Run,1800,5.40,activities/7.gpx,1800.0,1800.0,5400.0" + cells + "\n"
	return filetest.Files{"activities.csv": []byte(table), "activities/7.gpx": file}
}

// edited returns the FIT file of an outing with its session changed.
func edited(t *testing.T, o outing, edit func(*mesgdef.Session)) []byte {
	messages, session := o.messages()
	edit(session)
	return filetest.FIT(t, append(messages, session.ToMesg(nil))...)
}

// sloppy returns a FIT file whose definition of a record's distance lacks the endian bit of its base type.
func sloppy(t *testing.T, file []byte) []byte {
	at := bytes.LastIndex(file, []byte{5, 4, byte(basetype.Uint32)})
	if at < 0 {
		t.Fatal("the file defines no distance")
	}
	file = slices.Clone(file)
	file[at+2] &^= 0x80
	sum := crc16.New()
	_, _ = sum.Write(file[:len(file)-2])
	binary.LittleEndian.PutUint16(file[len(file)-2:], sum.Sum16())
	return file
}

// rower returns ten minutes of rowing at 4 m/s, whose distance is only in an app's field.
func rower(t *testing.T) []byte {
	messages := []proto.Message{
		mesgdef.NewDeveloperDataId(nil).SetDeveloperDataIndex(0).ToMesg(nil),
		mesgdef.NewFieldDescription(nil).SetDeveloperDataIndex(0).SetFieldDefinitionNumber(0).
			SetFitBaseTypeId(basetype.Uint16).SetFieldName([]string{"Distance"}).SetUnits([]string{"m"}).ToMesg(nil),
	}
	for s := range 601 {
		record := mesgdef.NewRecord(nil).SetTimestamp(start.Add(time.Duration(s) * time.Second)).SetHeartRate(140)
		record.SetDeveloperFields(proto.DeveloperField{Value: proto.Uint16(uint16(4 * s))})
		messages = append(messages, record.ToMesg(nil))
	}
	session := mesgdef.NewSession(nil).SetStartTime(start).SetSport(typedef.SportRowing)
	return filetest.FIT(t, append(messages, session.ToMesg(nil))...)
}

func TestFaultsGiveTheRightValue(t *testing.T) {
	one := func(name string, file []byte) filetest.Files { return filetest.Files{name: file} }
	run := route(activity.Run, 5, easy(1800))
	pulsed := route(activity.Run, 5, leg{1800, 3, 0, 150, 85, 250})
	short := route(activity.Run, 5, easy(1200))
	repeated := short
	repeated.points = slices.Concat(short.points[:81], short.points[:161], short.points)
	tunnel := route(activity.Ride, 1, leg{seconds: 180, speed: 7})
	tunnel.points = slices.Delete(tunnel.points, 61, 120)
	riding := leg{1800, 8, 0, 140, 85, 180}
	ride := route(activity.Ride, 5, leg{600, 8, 0, 140, 85, 180})
	subSport := func(sport typedef.Sport, sub typedef.SubSport) filetest.Files {
		return one("a.fit", edited(t, ride, func(s *mesgdef.Session) { s.SetSport(sport).SetSubSport(sub) }))
	}
	lostLap := `<Lap StartTime="2025-06-10T06:55:00Z"><TotalTimeSeconds>300</TotalTimeSeconds>` +
		`<DistanceMeters>900</DistanceMeters></Lap>`
	stopping := route(activity.Run, 5, easy(300), leg{seconds: 60}, easy(540)).tcx(lostLap)
	stopping = bytes.Replace(stopping, []byte("<Lap>"),
		[]byte("<Lap><TotalTimeSeconds>900</TotalTimeSeconds><DistanceMeters>2520</DistanceMeters>"), 1)
	swim, hiking := leg{seconds: 600, speed: 0.8}, leg{seconds: 1200, speed: 1}

	for name, c := range map[string]struct {
		files   filetest.Files
		answers []answer
	}{
		"a base type without its endian bit": {one("a.fit", sloppy(t, ride.fit(t))), []answer{detail("4.80 km", "!⚠️")}},
		"altitude that starts at zero": {
			one("a.gpx", route("Hike", 5, leg{seconds: 1800, speed: 1.25, grade: 0.045}).with(func(i int, p *point) {
				if i < 3 {
					p.altitude = 0
				}
			}).gpx()),
			[]answer{detail("gain 99 m", "altitude of 0"), page("altitude", "0:00", "\n5,0")},
		},
		"an altimeter gone wild": {
			one("a.fit", route(activity.Run, 2, easy(3600)).with(func(i int, p *point) {
				p.altitude += 40 * math.Sin(float64(i)/12)
			}).fit(t)),
			[]answer{detail("gain is doubted"), query("gain", "altitude is doubted"), records("Doubted, so no record")},
		},
		"segments that repeat": {
			one("a.gpx", repeated.gpx()),
			[]answer{detail("3.60 km", "moving 20:00", "242 samples"), records("!5 km")},
		},
		"a gap on the move": {one("a.gpx", tunnel.gpx()), []answer{detail("1.26 km", "moving 3:00", "avg 25.2 km/h")}},
		"a lap without points, and a stop": {
			one("a.tcx", stopping),
			[]answer{detail("3.42 km", "moving 19:00, elapsed 20:00", "avg 5:33")},
		},
		"distance by step": {
			one("a.tcx", run.with(func(i int, p *point) { p.distance = min(p.distance, 14.5+float64(i%2)) }).tcx()),
			[]answer{detail("moving 30:00", "avg 5:33")},
		},
		"distance in stairs": {
			one("a.tcx", run.with(func(_ int, p *point) { p.distance = 60 * math.Floor(p.distance/60+1e-9) }).tcx()),
			[]answer{detail("moving 30:00", "avg 5:33", "fastest 5:33")},
		},
		"heart rate in points of its own": {
			one("a.tcx", route(activity.Run, 1, easy(900)).with(func(i int, p *point) {
				if i%5 == 0 {
					p.north, p.east, p.distance, p.pulse = none, none, none, 145
				}
			}).tcx()),
			[]answer{analyze("15:00|100%", "TRIMP ", "!No TRIMP")},
		},
		"a position that jumps": {
			one("a.gpx", displace(route("Walk", 1, leg{seconds: 900, speed: 1.4}), 300, 330, 100).gpx()),
			[]answer{detail("1.26 km", "fastest 11:54", "position jumps")},
		},
		"a clock that jumps": {
			one("a.gpx", retime(run, 0, 2, -48*86400).gpx()),
			[]answer{detail("10 Jun", "elapsed 30:00", "48 days")},
		},
		"timer and elapsed time swapped": {
			one("a.fit", edited(t, retime(route(activity.Run, 4, easy(2400)), 300, 999, 18000), func(s *mesgdef.Session) {
				s.SetTotalElapsedTimeScaled(2400).SetTotalTimerTimeScaled(20400)
			})),
			[]answer{detail("moving 40:00, elapsed 5:40:00")},
		},
		"a rower's distance": {one("a.fit", rower(t)), []answer{query("distance", "2,400 m")}},
		"Strava's number for a virtual ride": {
			one("a.gpx", []byte(strings.NewReplacer("<gpx>", `<gpx creator="StravaGPX">`, ">Ride<", ">17<").
				Replace(string(ride.gpx())))),
			[]answer{detail("Virtual ride")},
		},
		"e-bike enduro":      {subSport(typedef.SportCycling, 127), []answer{detail("E-mountain bike ride")}},
		"indoor handcycling": {subSport(typedef.SportCycling, typedef.SubSportIndoorHandCycling), []answer{detail("Handcycle")}},
		"virtual rowing":     {subSport(typedef.SportRowing, typedef.SubSportVirtualActivity), []answer{detail("Virtual row")}},
		"an export's top speed": {
			export(run.gpx(), ",Max Speed", ",9.5"),
			[]answer{detail("fastest 5:33", "own top speed"), query("min(pace)", "5:33", "!1:45")},
		},
		"an export's top speed without samples": {
			filetest.Files{"activities.csv": export(nil, ",Max Speed", ",14.5")["activities.csv"]},
			[]answer{detail("!1:09", "own top speed")},
		},
		"a mean heart rate with zeros in it": {
			export(pulsed.with(func(i int, p *point) {
				if i > 100 && i <= 160 {
					p.pulse = 0
				}
			}).gpx(), ",Average Heart Rate", ",125"),
			[]answer{detail("avg 150 bpm"), listing("150", "!125"), query("avg(heartrate)", "150 bpm", "!125")},
		},
		"a wrist sensor that loses the pulse": {
			one("a.gpx", route(activity.Run, 5, leg{600, 3, 0, 152, 85, 0}, leg{900, 4.93, 0, 125, 92, 0}).
				with(func(_ int, p *point) { p.watts = none }).gpx()),
			[]answer{
				analyze("heart rate is doubted", "Heart-rate zones (doubted)"),
				query("trimp,avg(heartrate)", "⚠️ the heart rate is doubted"),
				{"get_training", hosttest.Args{"after": "all", "max_hr": 190}, []string{"doubted heart rate"}},
			},
		},
		"a drive after a run": {
			one("a.gpx", route(activity.Run, 5, easy(1800), leg{seconds: 600, speed: 11}).gpx()),
			[]answer{
				records("27:47", "!10 km"), listing("5.40"),
				query("best(pace,1km)", "5:33", "in a vehicle: 30:00–40:00"),
				page("distance", "39:00", "\n2400,12000"),
			},
		},
		"a drive with a stray fix in it": {
			one("a.gpx", displace(route(activity.Run, 5, easy(1800), leg{seconds: 300, speed: 11}), 390, 394, 4000).gpx()),
			[]answer{detail("5.40 km", "in a vehicle", "!scattered")},
		},
		"a drive without positions": {
			one("a.tcx", indoors(route(activity.Run, 1, easy(1500), leg{seconds: 300, speed: 10})).tcx()),
			[]answer{query("best(pace,1km),distance", "5:33", "4.50 km", "in a vehicle")},
		},
		"a cyclist who drives": {
			one("a.fit", route(activity.Ride, 2, riding, leg{seconds: 600, speed: 29, pulse: 80}).fit(t)),
			[]answer{records("20:50", "!104"), detail("14.40 km", "in a vehicle", "max 28.8 km/h")},
		},
		"a cyclist who drives, with only a heart rate to show it": {
			one("a.fit", pulseOnly(route(activity.Ride, 2, riding, leg{600, 16, 0.002, 80, 0, 0})).fit(t)),
			[]answer{records("10 km|20:50"), detail("14.40 km", "in a vehicle")},
		},
		"a cable car on a hike": {
			one("a.gpx", route("Hike", 5, hiking, leg{seconds: 480, speed: 5, grade: 0.4}, hiking).gpx()),
			[]answer{detail("2.40 km", "gain 0 m", "in a vehicle: 20:00–28:00"), records("1 km|16:40")},
		},
		"positions that scatter for two minutes": {
			one("a.gpx", route(activity.Run, 1, easy(1800)).with(func(i int, p *point) {
				if i > 600 && i < 720 {
					p.east = 25 * math.Sin(float64(i*i))
				}
			}).gpx()),
			[]answer{detail("5.40 km", "moving 30:00", "scattered positions", "!vehicle"), records("1 km|5:33")},
		},
		"a ride saved as a run": {
			one("a.gpx", route(activity.Run, 5, leg{seconds: 1800, speed: 7.5}).gpx()),
			[]answer{detail("13.50 km", "distance is doubted"), records("!2:13")},
		},
		"a run that was cropped on Strava": {
			export(route(activity.Run, 5, easy(1800), leg{seconds: 900, speed: 6}).gpx(), "", ""),
			[]answer{records("27:47", "!10 km"), analyze("cropped on Strava: 30:00–45:00", "!13:53")},
		},
		"one that was cropped at its start": {
			export(route(activity.Run, 5, leg{seconds: 900, speed: 6}, easy(1800)).gpx(), "", ""),
			[]answer{records("27:47", "!10 km")},
		},
		"a calibrated treadmill": {
			one("a.fit", edited(t, indoors(route(activity.Run, 2, leg{seconds: 1800, speed: 3.5})), func(s *mesgdef.Session) {
				s.SetSubSport(typedef.SubSportTreadmill).SetTotalDistanceScaled(5000).SetEnhancedMaxSpeedScaled(3.5)
			})),
			[]answer{query("best(pace,5km)", "30:00"), analyze("30:00", "!23:49"), records("!5 km|30:00")},
		},
		"a run without positions": {
			one("a.tcx", indoors(route(activity.Run, 5, leg{seconds: 1500, speed: 4})).tcx()),
			[]answer{detail("indoor"), records("!5 km|20:50")},
		},
		"a surge in open water": {
			one("a.fit", route(activity.Swim, 1, swim, leg{seconds: 20, speed: 3.6}, swim).fit(t)),
			[]answer{records("2:05", "!0:55")},
		},
		"samples that end a centimetre short": {
			one("a.tcx", route(activity.Run, 5, leg{seconds: 1500, speed: 4999.99 / 1500}).tcx()),
			[]answer{query("best(pace,5km)", "25:00"), records("5 km|25:00")},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			host := archive(t, c.files)
			for _, a := range c.answers {
				a.check(t, host)
			}
		})
	}
}

// The road rises 10% for 200 s at 2 m/s, and the device writes a grade of 0 throughout.
func TestAGradeOfZeroOnASlope(t *testing.T) {
	hill := func(second int, r *mesgdef.Record) {
		climbed := 0.2 * float64(min(max(second-200, 0), 200))
		r.SetDistanceScaled(2 * float64(second)).SetAltitudeScaled(100 + climbed)
		if second == 199 || second == 401 {
			r.SetGradeScaled(1)
		} else {
			r.SetGradeScaled(0)
		}
	}
	start := time.Date(2025, 6, 1, 9, 0, 0, 0, time.UTC)
	ride := filetest.FIT(t, filetest.Sensed(start, 600, typedef.SportCycling, hill)...)
	host := archive(t, filetest.Files{"ride.fit": ride})
	query("time_in(grade > 4),max(grade)", "3:21", "10.0%").check(t, host)
	page("grade", "5:00", "\n300,0\n").check(t, host)
}

func TestFaultsThatHideOneAnother(t *testing.T) {
	clean := wander(activity.Run, 5, rand.New(rand.NewPCG(1, 0)))
	for _, jump := range []int{310, 340} { // in either of two blocks of points that have changed places
		o := retime(clean, jump, len(clean.points), 2*86400)
		o.points = slices.Concat(o.points[:300], o.points[320:360], o.points[300:320], o.points[360:])
		wantFigures(t, "a jump among points out of order", o.through(t, "gpx"), truth(clean), false)
	}
	apply := func(o outing, name string) outing {
		return damages[slices.IndexFunc(damages, func(d damage) bool { return d.name == name })].do(o, nil)
	}
	for _, name := range []string{"sparse sensors", "distance given by step"} {
		wantFigures(t, name, apply(apply(clean, name), "every point twice").through(t, "api"), truth(clean), false)
	}
}

func TestBlankPaddingReadsAsThePlainlyCutFile(t *testing.T) {
	whole := route(activity.Run, 1, easy(600)).fit(t)
	half := whole[:len(whole)/2]
	want := read(t, slices.Clone(half)).Activity
	if !want.Damaged || !want.Start.Equal(start) || math.Abs(want.ElapsedTime.Float()-300) > 10 {
		t.Fatalf("the cut file gives %+v", want)
	}
	for _, blank := range []byte{0x00, 0xFF} {
		got := read(t, slices.Concat(half, bytes.Repeat([]byte{blank}, len(whole)-len(half)))).Activity
		if !got.Damaged || !got.Start.Equal(start) || !(math.Abs(got.Distance.Float()-want.Distance.Float()) <= 3) {
			t.Errorf("padded with %#x: %+v", blank, got)
		}
	}
}

// The ids are those that release 1ca12dc, which cleaned nothing, gave these files.
func TestAnIDOutlastsCleaning(t *testing.T) {
	run := route(activity.Run, 5, easy(1800))
	repeated := run
	repeated.points = slices.Concat(run.points[:81], run.points)
	whole := route(activity.Run, 1, easy(600)).fit(t)
	for id, file := range map[string][]byte{
		"fa6839ab43e": repeated.gpx(),
		"fa7bae1a1cf": retime(run, 0, 2, -48*86400).tcx(),
		"fc5d9c880c8": route(activity.Run, 5, easy(1800), leg{seconds: 600, speed: 11}).fit(t),
		"f3293e02c2a": slices.Concat(whole[:len(whole)/2], make([]byte, len(whole)-len(whole)/2)),
	} {
		host := archive(t, filetest.Files{"a.fit": file})
		answer{"get_activity", hosttest.Args{"id": id}, []string{"10 Jun 2025", "⚠️"}}.check(t, host)
	}
}

func TestCleaningCarriesFurtherStreamsAlong(t *testing.T) {
	o := route(activity.Run, 5, easy(1800), leg{seconds: 600, speed: 11})
	messages, session := o.messages()
	for i := range messages {
		record := mesgdef.NewRecord(&messages[i])
		messages[i] = record.SetStanceTimeScaled(200 + o.points[i].at/5).ToMesg(nil)
	}
	messages[10], messages[11] = messages[11], messages[10]
	tracks, err := activityfile.Read(bytes.NewReader(filetest.FIT(t, append(messages, session.ToMesg(nil))...)))
	if err != nil {
		t.Fatal(err)
	}
	rec, err := tracks[0].Recording()
	if err != nil {
		t.Fatal(err)
	}
	set := rec.Set
	if at := set.At(streams.GroundContact, 10); at != 210 || set.Peak(streams.GroundContact, set.All()) != 560 {
		t.Errorf("sample 10 has %g ms, and the highest is %g", at, set.Peak(streams.GroundContact, set.All()))
	}
}

// Once Strava's samples have been read, its listing no longer counts the drive, in another process either.
func TestStravasListingFollowsItsCleanedSamples(t *testing.T) {
	a, d := route(activity.Run, 5, easy(1800), leg{seconds: 600, speed: 11}).api()
	set, err := streams.New(d)
	if err != nil {
		t.Fatal(err)
	}
	server, home := stravatest.New(t), t.TempDir()
	server.AddRecording(&activity.Recording{Activity: a, Set: set})
	client := server.Client()
	first := connect(t, source.Options{Strava: client, Store: store.New(home)})
	records("27:47", "5.40 km", "!10 km", "!12.00").check(t, first)
	second := connect(t, source.Options{Strava: client, Store: store.New(home)})
	listing("5.40").check(t, second)
	detail("5.40 km", "moving 30:00", "in a vehicle").check(t, second)
	query("distance,best(pace,1km)", "5.40 km", "5:33").check(t, second)
}

func TestAltitudeOfZeroAfterAPauseInStravasStreams(t *testing.T) {
	o := retime(route(activity.Run, 5, easy(1200)), 100, 999, 600).with(func(i int, p *point) {
		if i >= 100 && i < 104 {
			p.altitude = 0
		}
	})
	rec := o.through(t, "api")
	if gain, _ := rec.Set.Climbing(rec.Set.All()); gain != 0 || rec.Activity.ElevationGain.Or(1) != 0 {
		t.Errorf("the samples gain %g m, and the activity %g", gain, rec.Activity.ElevationGain.Float())
	}
}
