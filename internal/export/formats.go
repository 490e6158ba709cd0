package export

import (
	"cmp"
	"math"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// What each format calls a sport.
var (
	gpxSports = map[activity.Sport]string{
		activity.Ride: "cycling", activity.Run: "running", activity.Swim: "swimming",
		"Walk": "walking", "Hike": "hiking",
	}
	tcxSports = map[activity.Sport]string{activity.Ride: "Biking", activity.Run: "Running"}
)

// gpx adds GPX 1.1 with Garmin's extension for sensors, and power as Strava writes it.
func (d *document) gpx() {
	a, set := d.Activity, d.Set
	hasTimes := timed(d.Recording)
	d.add(`<gpx version="1.1" creator="mcp-strava" xmlns="http://www.topografix.com/GPX/1/1" `+
		`xmlns:gpxtpx="http://www.garmin.com/xmlschemas/TrackPointExtension/v1">`, "\n<trk>")
	d.text("name", a.Name)
	d.text("desc", a.Description)
	d.text("src", a.Device)
	d.text("type", cmp.Or(gpxSports[a.Sport], string(a.Sport)))
	d.add("<trkseg>\n")
	for i := range set.Len() {
		if !placed(set, i) {
			continue
		}
		d.add(`<trkpt lat="`)
		d.decimal(set.At(streams.LatLng, i), 7)
		d.add(`" lon="`)
		d.decimal(set.Longitudes()[i], 7)
		d.add(`">`)
		d.number("ele", set.At(streams.Altitude, i), 1)
		if hasTimes {
			d.within("<time>", "</time>", func() { d.moment(i) })
		}
		d.within("<extensions>", "</extensions>", func() {
			d.number("power", d.power(i), 0)
			d.within("<gpxtpx:TrackPointExtension>", "</gpxtpx:TrackPointExtension>", func() {
				d.number("gpxtpx:atemp", set.At(streams.Temperature, i), 0)
				d.number("gpxtpx:hr", d.heartRate(i), 0)
				d.number("gpxtpx:cad", d.cadence(i), 0)
			})
		})
		d.add("</trkpt>\n")
		d.flush()
	}
	d.add("</trkseg></trk>\n</gpx>\n")
}

// tcx adds a Training Center activity. Every sample is in exactly one lap.
func (d *document) tcx() {
	a, set := d.Activity, d.Set
	sport := cmp.Or(tcxSports[a.Sport.Family()], "Other")
	d.add(`<TrainingCenterDatabase xmlns="http://www.garmin.com/xmlschemas/TrainingCenterDatabase/v2" `+
		`xmlns:ns3="http://www.garmin.com/xmlschemas/ActivityExtension/v2">`,
		"\n", `<Activities><Activity Sport="`, sport, `">`)
	d.within("<Id>", "</Id>\n", func() { d.moment(0) })
	parts, _ := laps.Recorded(d.Recording)
	if len(parts) == 0 {
		parts = []laps.Part{{
			Time:     a.Time().Or(set.At(streams.Time, set.Len()-1)),
			Distance: a.Distance.Or(set.At(streams.Distance, set.Len()-1)),
		}}
	}
	first := 0
	for i, part := range parts {
		last, calories := part.Span.Last, 0.0
		if i == len(parts)-1 {
			last, calories = set.Len()-1, a.Calories.Or(0) // only the total is known, and readers add the laps up
		}
		if first <= last {
			d.lap(part, streams.Span{First: first, Last: last}, calories)
			first = last + 1
		}
	}
	d.text("Notes", strings.TrimSpace(a.Name+"\n"+a.Description))
	d.add("</Activity></Activities>\n</TrainingCenterDatabase>\n")
}

func (d *document) lap(part laps.Part, span streams.Span, calories float64) {
	d.add(`<Lap StartTime="`)
	d.moment(span.First)
	d.add(`">`)
	// The schema requires these three.
	d.number("TotalTimeSeconds", activity.Some(part.Time).Or(0), 1)
	d.number("DistanceMeters", activity.Some(part.Distance).Or(0), 1)
	d.number("Calories", min(max(calories, 0), math.MaxUint16), 0)
	d.add("<Intensity>Active</Intensity><TriggerMethod>Manual</TriggerMethod><Track>\n")
	for i := span.First; i <= span.Last; i++ {
		d.trackpoint(i)
		d.flush()
	}
	d.add("</Track></Lap>\n")
}

func (d *document) trackpoint(i int) {
	set := d.Set
	onFoot := set.Gait() == units.OnFoot
	d.within("<Trackpoint><Time>", "</Time>", func() { d.moment(i) })
	if placed(set, i) {
		d.within("<Position>", "</Position>", func() {
			d.number("LatitudeDegrees", set.At(streams.LatLng, i), 7)
			d.number("LongitudeDegrees", set.Longitudes()[i], 7)
		})
	}
	d.number("AltitudeMeters", set.At(streams.Altitude, i), 1)
	d.number("DistanceMeters", set.At(streams.Distance, i), 1)
	d.within("<HeartRateBpm>", "</HeartRateBpm>", func() { d.number("Value", d.heartRate(i), 0) })
	if !onFoot {
		d.number("Cadence", d.cadence(i), 0)
	}
	d.within("<Extensions><ns3:TPX>", "</ns3:TPX></Extensions>", func() {
		d.number("ns3:Speed", set.At(streams.Speed, i), 3)
		if onFoot {
			d.number("ns3:RunCadence", d.cadence(i), 0)
		}
		d.number("ns3:Watts", d.power(i), 0)
	})
	d.add("</Trackpoint>\n")
}
