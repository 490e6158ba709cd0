package clean_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muktihari/fit/profile/mesgdef"
	"github.com/muktihari/fit/profile/typedef"
	"github.com/muktihari/fit/proto"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/clean"
	"github.com/mcp-strava/mcp-strava/internal/source/files/activityfile"
	"github.com/mcp-strava/mcp-strava/internal/testkit/filetest"
	"github.com/mcp-strava/mcp-strava/streams"
)

var start = time.Date(2025, time.June, 10, 7, 0, 0, 0, time.UTC)

var none = math.NaN()

// A point is one sample as a device writes it. NaN is no reading.
type point struct {
	at                    float64 // s from start
	north, east           float64 // m
	distance, altitude    float64
	pulse, cadence, watts float64
}

// An outing is a generated recording.
type outing struct {
	sport  activity.Sport
	step   float64 // s between samples
	points []point
}

// A leg is some time at one speed and grade.
type leg struct {
	seconds, speed, grade float64
	pulse, cadence, watts float64 // 0 for a pulse is no sensor at all
}

// route returns an outing of legs, due north from 400 m above the sea.
func route(sport activity.Sport, step float64, legs ...leg) outing {
	o := outing{sport: sport, step: step}
	p := point{altitude: 400}
	for n, l := range legs {
		p.pulse, p.cadence, p.watts = l.pulse, l.cadence, l.watts
		if l.pulse == 0 {
			p.pulse, p.cadence, p.watts = none, none, none
		}
		if n == 0 {
			o.points = append(o.points, p)
		}
		for range int(l.seconds / step) {
			p.at += step
			p.north += l.speed * step
			p.distance += l.speed * step
			p.altitude += l.speed * step * l.grade
			o.points = append(o.points, p)
		}
	}
	return o
}

// wander returns 50 minutes of running or riding over hills, along a road that bends, at an effort that varies.
func wander(sport activity.Sport, step float64, random *rand.Rand) outing {
	const seconds = 3000
	cruise, cadence := 2.8+random.Float64(), 85.0
	if sport == activity.Ride {
		cruise = 7 + 2*random.Float64()
	}
	phase := 6 * random.Float64()
	o := outing{sport: sport, step: step}
	var p point
	for ; p.at <= seconds; p.at += step {
		effort := 1 + 0.15*math.Sin(p.at/170+phase)
		if p.at > 0 {
			metres, heading := cruise*effort*step*(0.97+0.06*random.Float64()), math.Sin(p.at/400+phase)
			p.north += metres * math.Cos(heading)
			p.east += metres * math.Sin(heading)
			p.distance += metres
		}
		p.altitude = 600 - 120*math.Cos(2*math.Pi*p.at/seconds)
		p.pulse, p.cadence = math.Round(100+45*effort), cadence+math.Round(2*random.Float64())
		p.watts = math.Round(220 * effort)
		o.points = append(o.points, p)
	}
	return o
}

const metresPerDegree = 111_195.08

func (p point) position() (lat, lng float64) {
	return p.north / metresPerDegree, 8 + p.east/metresPerDegree
}
func (p point) time() time.Time { return start.Add(time.Duration(p.at) * time.Second) }

// stated returns the totals that a source which cleans nothing would state.
func (o outing) stated() activity.Figures {
	var metres, moving, gain, beats, fastest, highest float64
	for i, p := range o.points[1:] {
		before := o.points[i]
		step, seconds := math.Hypot(p.north-before.north, p.east-before.east), p.at-before.at
		metres += activity.Some(step).Or(0)
		gain += max(0, activity.Some(p.altitude-before.altitude).Or(0))
		if seconds > 0 && seconds <= 30 && step > 0.3*seconds {
			moving += seconds
			fastest = max(fastest, step/seconds)
		}
		if !math.IsNaN(p.pulse) {
			beats, highest = beats+p.pulse, highest+1
		}
	}
	return activity.Figures{
		Distance:         activity.Some(metres),
		MovingTime:       activity.Some(moving),
		ElapsedTime:      activity.Some(o.points[len(o.points)-1].at - o.points[0].at).Positive(),
		ElevationGain:    activity.Some(gain),
		AverageSpeed:     activity.Some(metres / moving),
		MaxSpeed:         activity.Some(fastest),
		AverageHeartRate: activity.Some(beats / highest),
	}
}

// element returns a reading inside some XML, or nothing if there is none.
func element(format string, v float64) string {
	if math.IsNaN(v) {
		return ""
	}
	return fmt.Sprintf(format, v)
}

func (o outing) gpx() []byte {
	var b bytes.Buffer
	fmt.Fprintf(&b, "<gpx><trk><type>%s</type><trkseg>", o.sport)
	for _, p := range o.points {
		lat, lng := p.position()
		fmt.Fprintf(&b, `<trkpt lat="%.8f" lon="%.8f"><time>%s</time>%s%s%s%s</trkpt>`, lat, lng,
			p.time().Format(time.RFC3339), element("<ele>%.2f</ele>", p.altitude), element("<hr>%.0f</hr>", p.pulse),
			element("<cad>%.0f</cad>", p.cadence), element("<power>%.0f</power>", p.watts))
	}
	return append(b.Bytes(), "</trkseg></trk></gpx>"...)
}

// tcx returns the outing as one lap. laps, if any, come before it.
func (o outing) tcx(laps ...string) []byte {
	var b bytes.Buffer
	fmt.Fprintf(&b, `<TrainingCenterDatabase><Activity Sport="%s">%s<Lap><Track>`, o.sport, strings.Join(laps, ""))
	for _, p := range o.points {
		lat, lng := p.position()
		fmt.Fprintf(&b, "<Trackpoint><Time>%s</Time>%s%s%s%s%s%s%s</Trackpoint>", p.time().Format(time.RFC3339),
			element("<LatitudeDegrees>%.8f</LatitudeDegrees>", lat),
			element("<LongitudeDegrees>%.8f</LongitudeDegrees>", lng),
			element("<AltitudeMeters>%.2f</AltitudeMeters>", p.altitude),
			element("<DistanceMeters>%.2f</DistanceMeters>", p.distance),
			element("<HeartRateBpm><Value>%.0f</Value></HeartRateBpm>", p.pulse),
			element("<Cadence>%.0f</Cadence>", p.cadence), element("<Watts>%.0f</Watts>", p.watts))
	}
	return append(b.Bytes(), "</Track></Lap></Activity></TrainingCenterDatabase>"...)
}

// messages returns the outing's records, and its session with the totals of [outing.stated].
func (o outing) messages() ([]proto.Message, *mesgdef.Session) {
	var messages []proto.Message
	for _, p := range o.points {
		r := mesgdef.NewRecord(nil).SetTimestamp(p.time())
		lat, lng := p.position()
		r.SetPositionLatDegrees(lat).SetPositionLongDegrees(lng)
		r.SetDistanceScaled(p.distance).SetEnhancedAltitudeScaled(p.altitude + 0.1) // FIT rounds down to 0.2 m
		if !math.IsNaN(p.pulse) {
			r.SetHeartRate(uint8(p.pulse))
		}
		if !math.IsNaN(p.watts) {
			r.SetCadence(uint8(p.cadence)).SetPower(uint16(p.watts))
		}
		messages = append(messages, r.ToMesg(nil))
	}
	sports := map[activity.Sport]typedef.Sport{
		activity.Run: typedef.SportRunning, activity.Ride: typedef.SportCycling, activity.Swim: typedef.SportSwimming,
		"Walk": typedef.SportWalking, "AlpineSki": typedef.SportAlpineSkiing,
	}
	stated := o.stated()
	session := mesgdef.NewSession(nil).SetSport(sports[o.sport]).
		SetStartTime(o.points[0].time()).SetTimestamp(o.points[len(o.points)-1].time()).
		SetTotalDistanceScaled(stated.Distance.Float()).SetTotalElapsedTimeScaled(stated.ElapsedTime.Float()).
		SetTotalAscent(uint16(stated.ElevationGain.Float())).SetEnhancedMaxSpeedScaled(stated.MaxSpeed.Float())
	return messages, session
}

func (o outing) fit(tb testing.TB) []byte {
	messages, session := o.messages()
	return filetest.FIT(tb, append(messages, session.ToMesg(nil))...)
}

// api returns the outing as Strava's API has it.
func (o outing) api() (*activity.Activity, streams.Data) {
	d := streams.Data{Columns: map[streams.Key][]float64{}, Gait: o.sport.Gait()}
	for i, p := range o.points {
		lat, lng := p.position()
		before := o.points[max(i-1, 0)]
		speed := math.Hypot(p.north-before.north, p.east-before.east) / max(math.Abs(p.at-before.at), 1)
		moving := 0.0
		if speed > 0.3 {
			moving = 1
		}
		for k, v := range map[streams.Key]float64{
			streams.Time: p.at - o.points[0].at, streams.LatLng: lat, streams.Distance: p.distance,
			streams.Altitude: p.altitude, streams.Speed: speed, streams.Moving: moving,
			streams.HeartRate: p.pulse, streams.Cadence: p.cadence, streams.Power: p.watts,
		} {
			d.Columns[k] = append(d.Columns[k], v)
		}
		d.Longitudes = append(d.Longitudes, lng)
	}
	return &activity.Activity{ID: "7", Sport: o.sport, Start: o.points[0].time(), Figures: o.stated()}, d
}

var sources = []string{"gpx", "tcx", "fit", "api"}

// through returns the outing as it is read from one of the sources.
func (o outing) through(tb testing.TB, source string) *activity.Recording {
	tb.Helper()
	switch source {
	case "gpx":
		return read(tb, o.gpx())
	case "tcx":
		return read(tb, o.tcx())
	case "fit":
		return read(tb, o.fit(tb))
	}
	rec, err := clean.Streams(o.api())
	if err != nil {
		tb.Fatal(err)
	}
	return rec
}

func read(tb testing.TB, file []byte) *activity.Recording {
	tb.Helper()
	tracks, err := activityfile.Read(bytes.NewReader(file))
	if err != nil || len(tracks) != 1 {
		tb.Fatalf("%d activities, %v", len(tracks), err)
	}
	rec, err := tracks[0].Recording()
	if err != nil {
		tb.Fatal(err)
	}
	return rec
}

// with returns the outing with every point changed.
func (o outing) with(change func(i int, p *point)) outing {
	o.points = slices.Clone(o.points)
	for i := range o.points {
		change(i, &o.points[i])
	}
	return o
}
