package streams

import (
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/units"
)

// A Key names a stream. Its String is Strava's name for it.
type Key uint8

// The keys, in the order in which streams are shown.
const (
	Time Key = iota
	Distance
	LatLng // the column holds latitudes; see [Set.Longitudes]
	Altitude
	Speed
	HeartRate
	Cadence
	Power
	Temperature
	Grade
	Moving // 1 or 0

	numKeys
)

// Info is what is known about a stream before any of it is read.
type Info struct {
	Name     string         // Strava's key, such as "velocity_smooth"
	Aliases  []string       // other names that are accepted
	Label    string         // for people, such as "Heart rate"
	Emoji    string         // its sign in replies
	Unit     string         // of the stored values
	Quantity units.Quantity // how it is shown; see [Key.Quantity]
	Decimals int            // the precision of a sample in a row
	Min, Max float64        // readings outside this range are impossible
	Notable  float64        // the least change of level that an athlete would notice
	Measured bool           // a level that rises and falls, so that a mean is meaningful
	SkipZero bool           // statistics leave zeros out, as Strava does for cadence
}

var table = [numKeys]Info{
	Time:        {Name: "time", Aliases: []string{"elapsed"}, Label: "Time", Emoji: "⏱️", Unit: "s", Quantity: units.Time, Decimals: 3, Max: 4e9},
	Distance:    {Name: "distance", Aliases: []string{"dist"}, Label: "Distance", Emoji: "📏", Unit: "m", Quantity: units.Distance, Decimals: 1, Max: 1e8},
	LatLng:      {Name: "latlng", Aliases: []string{"gps", "position", "location"}, Label: "Position", Emoji: "📍", Unit: "degrees", Decimals: 6, Min: -90, Max: 90},
	Altitude:    {Name: "altitude", Aliases: []string{"elevation", "alt", "ele"}, Label: "Altitude", Emoji: "⛰️", Unit: "m", Quantity: units.Elevation, Decimals: 1, Min: -450, Max: 9000, Notable: 20, Measured: true},
	Speed:       {Name: "velocity_smooth", Aliases: []string{"speed", "pace", "velocity"}, Label: "Speed", Emoji: "💨", Unit: "m/s", Quantity: units.Speed, Decimals: 3, Max: 70, Notable: 0.3, Measured: true},
	HeartRate:   {Name: "heartrate", Aliases: []string{"hr", "heart_rate", "pulse", "bpm"}, Label: "Heart rate", Emoji: "❤️", Unit: "bpm", Quantity: units.HeartRate, Min: 25, Max: 230, Notable: 5, Measured: true},
	Cadence:     {Name: "cadence", Aliases: []string{"cad", "rpm"}, Label: "Cadence", Emoji: "🔄", Unit: "rpm", Quantity: units.Cadence, Decimals: 1, Max: 250, Notable: 4, Measured: true, SkipZero: true},
	Power:       {Name: "watts", Aliases: []string{"power", "watt"}, Label: "Power", Emoji: "⚡", Unit: "W", Quantity: units.Power, Max: 2500, Notable: 20, Measured: true},
	Temperature: {Name: "temp", Aliases: []string{"temperature"}, Label: "Temperature", Emoji: "🌡️", Unit: "°C", Quantity: units.Temperature, Decimals: 1, Min: -60, Max: 65, Notable: 2, Measured: true},
	Grade:       {Name: "grade_smooth", Aliases: []string{"grade", "gradient", "slope"}, Label: "Grade", Emoji: "📐", Unit: "%", Quantity: units.Grade, Decimals: 1, Min: -100, Max: 100, Notable: 2, Measured: true},
	Moving:      {Name: "moving", Label: "Moving", Emoji: "🚦", Unit: "1 or 0", Max: 1},
}

// Keys returns every key, in order.
func Keys() []Key {
	keys := make([]Key, numKeys)
	for k := range keys {
		keys[k] = Key(k)
	}
	return keys
}

// ParseKey finds a key by its name or an alias, in any case.
func ParseKey(name string) (Key, bool) {
	name = strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(strings.TrimSpace(name)))
	for k, info := range table {
		if name == info.Name || slices.Contains(info.Aliases, name) {
			return Key(k), true
		}
	}
	return 0, false
}

// String returns Strava's name for the stream.
func (k Key) String() string { return table[k].Name }

// Info describes the stream as recorded in a sport of the given gait.
func (k Key) Info(gait units.Gait) Info {
	info := table[k]
	if k == Speed && (units.Style{Gait: gait}).Motion() == units.Pace {
		info.Label, info.Quantity = "Pace", units.Pace
	}
	switch {
	case k == Speed && gait == units.Cycling:
		info.Max, info.Notable = 40, 1
	case k == Speed && gait == units.OnFoot:
		info.Max = 12.5
	case k == Speed && gait == units.Swimming:
		info.Max, info.Notable = 4, 0.08
	case k == Cadence && gait == units.OnFoot:
		info.Unit, info.Max, info.Notable = "per leg per minute, so double it for steps", 160, 2.5
	case k == Cadence && (gait == units.Swimming || gait == units.Rowing):
		info.Unit, info.Notable = "strokes/min", 2
	}
	return info
}

// Quantity returns how the stream is shown for a gait: speed is a pace on foot.
func (k Key) Quantity(gait units.Gait) units.Quantity { return k.Info(gait).Quantity }
