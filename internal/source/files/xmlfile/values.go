package xmlfile

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-strava/mcp-strava/internal/source/files/track"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// values parses the numbers and times of one file, and counts those it cannot.
type values struct {
	badNumbers, badTimes int
	zoneless             bool
	samples              int // in all tracks
}

// add appends a sample to t, within the limit for the whole file.
func (v *values) add(t *track.Track) error {
	v.samples++
	if v.samples > streams.MaxSamples {
		return fmt.Errorf("it has more than the limit of %s samples", units.Count(streams.MaxSamples))
	}
	return t.Add()
}

// number reads a number, or returns NaN. A comma is a decimal comma, which
// writers produce by formatting in their user's language.
func (v *values) number(text string) float64 {
	n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err == nil && !math.IsInf(n, 0) {
		return n
	}
	if text != "" && !strings.EqualFold(text, "null") {
		v.badNumbers++
	}
	return math.NaN()
}

var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05",
}

// time reads a time, or returns the zero time. Without a zone it is in UTC, as
// both formats prescribe.
func (v *values) time(text string) time.Time {
	if text == "" {
		return time.Time{}
	}
	text = strings.ToUpper(text)
	if len(text) > 10 && text[10] == ' ' {
		text = text[:10] + "T" + strings.Replace(strings.ReplaceAll(text[11:], " ", ""), "UTC", "Z", 1)
	}
	for _, layout := range timeLayouts {
		t, err := time.ParseInLocation(layout, text, time.UTC)
		if err != nil {
			continue
		}
		if t.Year() < 1980 { // the zero of somebody's clock
			return time.Time{}
		}
		v.zoneless = v.zoneless || !strings.Contains(layout, "Z")
		return t
	}
	v.badTimes++
	return time.Time{}
}

// stamp gives the last sample its time, which it returns, and the track its start.
func (v *values) stamp(t *track.Track, text string) (at time.Time) {
	at = v.time(text)
	if !at.IsZero() {
		t.Set(streams.Time, track.Seconds(at))
		if t.Activity.Start.IsZero() {
			t.Activity.Start = at
		}
	}
	return at
}

// warn says what could not be read.
func (v *values) warn(t *track.Track) {
	if v.badNumbers > 0 {
		t.Warn(fmt.Sprintf("%s of the file's readings are not numbers and are left out.", units.Count(v.badNumbers)))
	}
	if v.badTimes > 0 {
		t.Warn(fmt.Sprintf("%s of the file's times are not written like 2024-03-15T09:30:00Z and are left out.",
			units.Count(v.badTimes)))
	}
	if v.zoneless {
		t.Warn("The file's times name no zone and are taken as UTC.")
	}
}

// reading gives the last sample an element of its point. One that holds a number
// of no stream that is read is noted as skipped.
func (v *values) reading(t *track.Track, name, text string) {
	if k, ok := sensor(name); ok {
		t.Set(k, v.number(text))
		return
	}
	if n, err := strconv.ParseFloat(text, 64); err == nil && n != 0 {
		t.Skip(name)
	}
}

// sensor returns the stream that an element of a point holds, under any of the
// names that writers and their extensions use.
func sensor(name string) (streams.Key, bool) {
	switch name {
	case "ele", "altitudemeters":
		return streams.Altitude, true
	case "hr", "heartrate", "heart_rate", "heartratebpm":
		return streams.HeartRate, true
	case "cad", "cadence", "runcadence":
		return streams.Cadence, true
	case "power", "watts", "powerinwatts":
		return streams.Power, true
	case "atemp", "wtemp", "temp", "temperature":
		return streams.Temperature, true
	case "speed":
		return streams.Speed, true
	case "distance", "distancemeters":
		return streams.Distance, true
	case "latitudedegrees":
		return streams.LatLng, true
	case "longitudedegrees":
		return track.Longitude, true
	}
	return 0, false
}
