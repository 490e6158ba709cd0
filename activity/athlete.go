package activity

import (
	"time"

	"github.com/mcp-strava/mcp-strava/units"
)

// An Athlete is whose activities a source holds. A source fills in what it knows.
type Athlete struct {
	ID       string
	Name     string
	Sex      string         // "F", "M" or empty
	Units    units.System   // empty without a preference
	Location *time.Location // the zone of the athlete's days; nil if unknown
	Thresholds
	Profile
}

// Thresholds are the personal figures that intensity is measured against.
type Thresholds struct {
	FTP           Number `json:",omitzero"` // W, for cycling only
	MaxHR         Number `json:",omitzero"`
	ThresholdHR   Number `json:",omitzero"`
	RestHR        Number `json:",omitzero"`
	Weight        Number `json:",omitzero"` // kg
	ThresholdPace Number `json:",omitzero"` // m/s, in the activity's sport

	// HeldBy names the service that a value is from, where it is not the device's.
	HeldBy Holders `json:",omitzero"`
}

// Holders name the service that holds each of the [Thresholds], if one does.
type Holders struct {
	FTP, MaxHR, ThresholdHR, RestHR, Weight, ThresholdPace Origin `json:",omitempty"`
}

// A Zone is a band of heart rate, power or speed. The top zone has no Max.
type Zone struct {
	Min  float64
	Max  Number
	Time Number // s spent in it, where the zone belongs to an activity
}

// Zones are the athlete's own training zones, lowest first; nil if not set.
type Zones struct {
	HeartRate []Zone
	Power     []Zone
}
