package xmlfile

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files/plaintext"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/internal/sportname"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// gpx reads GPX 1.0 and 1.1.
type gpx struct {
	*values
	creator, name, desc string
	recorded, planned   []*track.Track
	current             *track.Track
	inPoint             bool
}

func (g *gpx) open(name string, attrs []xml.Attr) error {
	switch name {
	case "gpx":
		g.creator = plaintext.Clip(attribute(attrs, "creator"), maxName)
	case "trk":
		g.current, g.inPoint = &track.Track{}, false
		g.recorded = append(g.recorded, g.current)
	case "rte":
		g.current, g.inPoint = &track.Track{}, false
		g.planned = append(g.planned, g.current)
	case "trkseg":
		if g.current != nil {
			g.current.Break()
		}
	case "trkpt", "rtept":
		g.inPoint = g.current != nil
		if g.inPoint {
			if err := g.add(g.current); err != nil {
				return err
			}
			g.current.Set(streams.LatLng, g.number(attribute(attrs, "lat")))
			g.current.Set(track.Longitude, g.number(attribute(attrs, "lon")))
		}
	}
	if len(g.recorded)+len(g.planned) > maxTracks {
		return fmt.Errorf("it has more than the limit of %s tracks", units.Count(maxTracks))
	}
	return nil
}

func (g *gpx) close(name, parent, text string) {
	switch t := g.current; {
	case name == "trkpt" || name == "rtept":
		g.inPoint = false
	case name == "trk" || name == "rte":
		g.current, g.inPoint = nil, false
	case g.inPoint && name == "time":
		g.stamp(t, text)
	case g.inPoint:
		g.reading(t, name, text)
	case parent == "metadata" || parent == "gpx":
		describe(name, text, &g.name, &g.desc)
	case t != nil && (parent == "trk" || parent == "rte"):
		describe(name, text, &t.Activity.Name, &t.Activity.Description)
		if name == "type" {
			t.Activity.Sport = g.sport(text)
		}
	}
}

func describe(element, text string, name, description *string) {
	switch element {
	case "name":
		*name = plaintext.Clip(text, maxName)
	case "desc":
		*description = plaintext.Clip(text, maxNotes)
	}
}

// stravaTypes are the sports by the numbers that Strava gave them.
var stravaTypes = map[string]string{
	"1": "Ride", "2": "AlpineSki", "3": "BackcountrySki", "4": "Hike", "5": "IceSkate", "6": "InlineSkate",
	"7": "NordicSki", "8": "RollerSki", "9": "Run", "10": "Walk", "11": "Workout", "12": "Snowboard", "13": "Snowshoe",
	"14": "Kitesurf", "15": "Windsurf", "16": "Swim", "17": "VirtualRide", "18": "EBikeRide", "19": "Velomobile",
	"21": "Canoeing", "22": "Kayaking", "23": "Rowing", "24": "StandUpPaddling", "25": "Surfing", "26": "Crossfit",
	"27": "Elliptical", "28": "RockClimbing", "29": "StairStepper", "30": "WeightTraining", "31": "Yoga",
	"51": "Handcycle", "52": "Wheelchair", "53": "VirtualRun",
}

// sport reads a track's type, which Strava used to write as a number.
func (g *gpx) sport(text string) activity.Sport {
	if strings.HasPrefix(g.creator, "Strava") {
		text = cmp.Or(stravaTypes[text], text)
	}
	sport, _ := sportname.Parse[activity.Sport](text)
	return sport
}

// tracks joins the tracks that are parts of one outing. Routes count only in a
// file that has nothing else.
func (g *gpx) tracks() []*track.Track {
	empty := func(t *track.Track) bool { return t.Len() == 0 }
	parts := slices.DeleteFunc(g.recorded, empty)
	if len(parts) == 0 {
		parts = slices.DeleteFunc(g.planned, empty)
	}
	var tracks []*track.Track
	for _, t := range parts {
		if n := len(tracks); n > 0 && continues(tracks[n-1], t) {
			whole := tracks[n-1]
			whole.Breaks = append(whole.Breaks, whole.Len())
			for _, at := range t.Breaks {
				whole.Breaks = append(whole.Breaks, whole.Len()+at)
			}
			whole.Append(&t.Samples)
			continue
		}
		tracks = append(tracks, t)
	}
	for _, t := range tracks {
		a := &t.Activity
		a.Name, a.Description, a.Device = cmp.Or(a.Name, g.name), cmp.Or(a.Description, g.desc), g.creator
		a.Sport = cmp.Or(a.Sport, sportname.InTitle[activity.Sport](a.Name))
		if t.Column(streams.LatLng) != nil {
			// GPX prescribes neither, and writers differ: km/h or m/s, the step or the total.
			t.Drop(streams.Speed, streams.Distance)
		}
	}
	return tracks
}

// continues reports whether next is the same sport and starts within an hour of
// the end of t, or neither has a clock.
func continues(t, next *track.Track) bool {
	before, after := t.Column(streams.Time), next.Column(streams.Time)
	if t.Activity.Sport != next.Activity.Sport || (before == nil) != (after == nil) {
		return false
	}
	if before == nil {
		return true
	}
	gap := track.Seconds(next.Activity.Start) - before[len(before)-1]
	return gap >= 0 && gap <= time.Hour.Seconds()
}
