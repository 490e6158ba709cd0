package xmlfile

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/source/files/plaintext"
	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/internal/sportname"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// tcx reads Garmin's Training Center format.
type tcx struct {
	*values
	all            []*track.Track
	current        *track.Track
	inLap, inPoint bool
	laps           int
	lapIsNew       bool // it has had no point yet
	lastPoint      time.Time
}

func (x *tcx) open(name string, attrs []xml.Attr) error {
	switch t := x.current; {
	case name == "activity" || name == "transition":
		x.current, x.inLap, x.inPoint = &track.Track{}, false, false
		x.lastPoint = time.Time{}
		x.current.Activity.Sport, _ = sportname.Parse[activity.Sport](attribute(attrs, "sport"))
		x.all = append(x.all, x.current)
		if len(x.all) > maxTracks {
			return fmt.Errorf("it has more than the limit of %s activities", units.Count(maxTracks))
		}
		if name == "transition" { // is itself a lap
			x.current.Activity.Sport = "Transition"
			return x.open("lap", attrs)
		}
	case t == nil:
	case name == "lap":
		x.inLap, x.lapIsNew = true, true
		t.Activity.Laps = append(t.Activity.Laps, activity.Lap{Start: x.time(attribute(attrs, "starttime"))})
		x.laps++
		if x.laps > track.MaxLaps {
			return fmt.Errorf("it has more than the limit of %s laps", units.Count(track.MaxLaps))
		}
		if t.Activity.Start.IsZero() {
			t.Activity.Start = t.Activity.Laps[0].Start
		}
	case name == "track":
		t.Break()
	case name == "trackpoint":
		x.inPoint = true
		return x.add(t)
	}
	return nil
}

func (x *tcx) close(name, parent, text string) {
	if name == "value" { // a heart rate is wrapped in one
		name = parent
	}
	switch t := x.current; {
	case t == nil:
	case name == "activity" || name == "transition":
		x.current = nil
	case name == "trackpoint":
		x.inPoint = false
	case name == "lap":
		x.inLap = false
	case x.inPoint && name == "time":
		x.point(x.stamp(t, text))
	case x.inPoint:
		x.reading(t, name, text)
	case x.inLap && text != "":
		x.lapFigure(name, text)
	case name == "name" && parent == "creator":
		t.Activity.Device = plaintext.Clip(text, maxName)
	case name == "name" && parent == "plan" && t.Activity.Sport == "":
		t.Activity.Sport = sportname.InTitle[activity.Sport](text) // TCX itself knows only running and biking
	case name == "notes" && parent == "activity":
		t.Activity.Description = plaintext.Clip(text, maxNotes)
	}
}

// point notes the time of a point. A lap starts between its first point and the
// one before, whatever it says: Polar leaves pauses out of a lap's start time.
func (x *tcx) point(at time.Time) {
	if at.IsZero() {
		return
	}
	if laps := x.current.Activity.Laps; x.inLap && x.lapIsNew && !at.Before(x.lastPoint) {
		start := &laps[len(laps)-1].Start
		if start.IsZero() || start.After(at) {
			*start = at
		} else if start.Before(x.lastPoint) {
			*start = x.lastPoint
		}
	}
	x.lastPoint, x.lapIsNew = at, false
}

// lapFigure reads one of a lap's totals. Its speeds are left to be derived,
// since some writers give them in km/h.
func (x *tcx) lapFigure(name, text string) {
	a := &x.current.Activity
	lap := &a.Laps[len(a.Laps)-1]
	var figure *activity.Number
	switch name {
	case "totaltimeseconds":
		figure = &lap.MovingTime
	case "distancemeters":
		figure = &lap.Distance
	case "averageheartratebpm":
		figure = &lap.AverageHeartRate
	case "maximumheartratebpm":
		figure = &lap.MaxHeartRate
	case "avgwatts":
		figure = &lap.AveragePower
	case "maxwatts":
		figure = &lap.MaxPower
	case "calories":
		a.Calories = track.Positive(a.Calories.Or(0) + track.Positive(x.number(text)).Or(0))
		return
	default:
		return
	}
	*figure = track.Positive(x.number(text))
}

// tracks adds up the laps, as TCX has no totals of its own.
func (x *tcx) tracks() []*track.Track {
	for _, t := range x.all {
		a := &t.Activity
		var seconds, metres float64
		for _, lap := range a.Laps {
			seconds += lap.MovingTime.Float() // one lap without a time leaves the sum unknown
			metres += lap.Distance.Or(0)
		}
		t.TimerTime, a.Distance = track.Positive(seconds), track.Positive(metres)
		a.Sport = cmp.Or(a.Sport, sportname.InTitle[activity.Sport](a.Description))
		if t.Len() == 0 {
			a.ElapsedTime = t.TimerTime
		}
		if t.Column(streams.Distance) != nil && t.Column(streams.Speed) != nil && !speedAgrees(t) {
			t.Drop(streams.Speed)
		}
	}
	if t := x.current; t != nil { // cut off: the last lap's totals cover more than there is
		t.TimerTime, t.Activity.Distance = activity.Number{}, activity.Number{}
		if laps := t.Activity.Laps; x.inLap {
			laps[len(laps)-1].Figures = activity.Figures{}
		}
	}
	return slices.DeleteFunc(x.all, func(t *track.Track) bool { return t.Len() == 0 && !t.TimerTime.Known() })
}

// speedAgrees reports whether the speeds are in m/s, going by the distance.
func speedAgrees(t *track.Track) bool {
	const (
		longestStep = 30  // s
		mostAbove   = 1.5 // times the distance; speeds in km/h give 3.6
	)
	clock, distance, speed := t.Column(streams.Time), t.Column(streams.Distance), t.Column(streams.Speed)
	var stated, covered float64
	for i := 1; i < len(clock); i++ {
		seconds, metres := clock[i]-clock[i-1], distance[i]-distance[i-1]
		if seconds <= longestStep && metres >= 0 && speed[i] >= 0 {
			stated += speed[i] * seconds
			covered += metres
		}
	}
	return stated <= mostAbove*covered
}
