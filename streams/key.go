package streams

import (
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/units"
)

// A Key names a stream. Its String is Strava's name for it, if Strava has one.
type Key uint8

// Strava's keys, in the order in which streams are shown.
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

// The further keys. Strava has none of them, and replies show them only when asked to.
const (
	Work Key = numKeys + iota
	WPrimeBalance
	PowerToWeight
	Torque
	Balance
	TorqueEffectiveness
	PedalSmoothness
	GroundContact
	VerticalOscillation
	VerticalRatio
	StepLength
	Respiration
	MuscleOxygen
	CoreTemperature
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

	Meaning      string   // in a line, for the reference
	Intermittent bool     // a gap in it is no fault: a pedal reports nothing while it stands still
	Fields       []string // the fields of a FIT record that it is the mean of
	From         []Key    // the streams that it is computed from, if it is not recorded
}

// unknown describes a stream of which nothing is known but that it is a level.
var unknown = Info{
	Name: "field", Label: "Field", Emoji: "🧩", Quantity: units.Foreign, Decimals: 4,
	Min: -1e12, Max: 1e12, Measured: true, Intermittent: true,
}

// row returns the key's row of the table.
func (k Key) row() *Info {
	if int(k) < len(table) {
		return &table[k]
	}
	return &unknown
}

// Keys returns Strava's keys, in order.
func Keys() []Key {
	keys := make([]Key, numKeys)
	for k := range keys {
		keys[k] = Key(k)
	}
	return keys
}

// FurtherKeys returns the keys beyond [Keys] that are known by name, recorded or derived.
func FurtherKeys() []Key {
	var keys []Key
	for k := numKeys; int(k) < len(table); k++ {
		keys = append(keys, k)
	}
	return keys
}

// Derived reports whether the stream is computed from others when it is asked for.
func (k Key) Derived() bool { return k.row().From != nil }

// ParseKey finds a key by its name or an alias, in any case.
func ParseKey(name string) (Key, bool) {
	name = underscores.Replace(strings.ToLower(strings.TrimSpace(name)))
	for k := range table {
		if name == table[k].Name || slices.Contains(table[k].Aliases, name) {
			return Key(k), true
		}
	}
	return 0, false
}

var underscores = strings.NewReplacer(" ", "_", "-", "_")

// String returns the stream's name. For a key that is [Key.Own], use [Set.Name].
func (k Key) String() string { return k.row().Name }

// Info describes the stream as recorded in a sport of the given gait. For a key
// that is [Key.Own], use [Set.Info].
func (k Key) Info(gait units.Gait) Info {
	info := *k.row()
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
