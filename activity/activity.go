// Package activity defines what every source of activities returns, so that
// nothing after it needs to know where the data came from.
//
// Figures are in Strava's units (metres, seconds, metres per second, running
// cadence per leg) and are the source's own, not recomputed. Strings other than
// ids are people's words: quote them before they reach a reply.
package activity

import (
	"time"

	"github.com/mcp-strava/mcp-strava/streams"
)

// Latest is the id that stands for the athlete's most recent activity.
const Latest = "latest"

// An Activity is one workout. A listing leaves out Laps and what else only the
// detail holds.
type Activity struct {
	ID          string // at most 40 letters, digits and hyphens
	Kind        Kind   `json:",omitempty"` // empty, unless this describes a segment, an effort or a route
	Origin      Origin `json:",omitempty"`
	Name        string
	Description string
	Sport       Sport
	Start       time.Time // in the activity's own zone; zero if unknown
	Device      string    // what recorded it
	Gear        string    // the name of the bike or the shoes
	GearID      string

	Figures
	WeightedPower  Number `json:",omitzero"` // Strava's weighted average, or the device's normalized power
	Work           Number `json:",omitzero"` // kJ
	Calories       Number `json:",omitzero"`
	RelativeEffort Number `json:",omitzero"`

	EstimatedPower bool // the power is Strava's guess, not a meter's
	Manual         bool // typed in, so without a recording
	Trainer        bool
	Commute        bool
	Race           bool

	// Damaged reports that its file is cut off or damaged, so that its figures may fall short.
	Damaged bool `json:",omitempty"`
	// Doubted is what was recorded but cannot be believed. Warnings say why.
	Doubted Doubts `json:",omitzero"`
	// Sampled is nil unless the recording has been read.
	Sampled *Sampled `json:",omitempty"`

	Setting
	Social
	Standing Standing `json:",omitzero"`

	Laps        []Lap    `json:",omitempty"`
	Splits      []Split  `json:",omitempty"` // by kilometre
	MileSplits  []Split  `json:",omitempty"`
	BestEfforts []Effort `json:",omitempty"` // over standard distances
	Efforts     []Effort `json:",omitempty"` // on segments
	Similar     Similar  `json:",omitzero"`
	Pool        *Pool    `json:",omitempty"` // of a pool swim
	Event       *Event   `json:",omitempty"` // the multisport event that this is a leg of

	// Thresholds are those that the device was set to, or that a service holds for its day.
	Thresholds Thresholds `json:",omitzero"`
	// Zones are likewise the device's own.
	Zones Zones `json:",omitzero"`
	// Warnings are sentences of the source's own about this activity, such as
	// that its file is cut off. They hold no unquoted user text.
	Warnings []string `json:",omitempty"`
}

// Doubts say which measurements of an activity are probably false. What rests on
// one sets no record, and carries a warning.
type Doubts struct {
	Gain      bool `json:",omitempty"` // more climbing than the pace allows
	HeartRate bool `json:",omitempty"` // it falls as the effort rises, as when a sensor loses the pulse
	Distance  bool `json:",omitempty"` // most of it was covered faster than the sport allows
}

// An Origin is the kind of source that an activity came from. It is empty if unknown.
type Origin string

// The origins.
const (
	FromStrava    Origin = "strava" // its API
	FromFiles     Origin = "files"
	FromIntervals Origin = "intervals.icu"
	FromDemo      Origin = "demo"
)

// A Lap is one press of the lap button, or one automatic lap.
type Lap struct {
	Name  string
	Start time.Time
	// Span is the lap's samples according to the source, which can be wrong.
	// The next lap starts at Last or just after it.
	Span streams.Span
	Figures
	PaceZone Number `json:",omitzero"`
	Role     Role   `json:",omitempty"`
	Step     Step   `json:",omitzero"` // of the structured workout that the device followed
}

// A Kind is a kind of thing that has streams.
type Kind string

// The kinds.
const (
	KindActivity Kind = "activity"
	KindSegment  Kind = "segment"
	KindEffort   Kind = "effort"
	KindRoute    Kind = "route"
)

// A Recording is samples with what they belong to. Sources share it between
// calls: treat it as read-only.
type Recording struct {
	// Activity describes the samples, and always has its ID. For a segment, an
	// effort or a route it holds that thing's name, sport and figures.
	Activity *Activity
	Set      *streams.Set
	// DetailErr is why Activity has little but its ID, if its request failed.
	DetailErr error
}
