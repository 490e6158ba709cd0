package activity

import "github.com/mcp-strava/mcp-strava/streams"

// A Role is what a device says that a lap was for. It is empty if unknown.
type Role string

// The roles. Many devices call every lap [Work], so that means little without a [Rest] beside it.
const (
	WarmUp   Role = "warmup"
	Work     Role = "work"
	Rest     Role = "rest"
	CoolDown Role = "cooldown"
)

// A Step is what a structured workout asked for. An automatic lap can cut a step
// into several laps, which then have the same one.
type Step struct {
	Number  int    // its place in the workout, from 1; 0 for no step
	Seconds Number `json:",omitzero"` // how long it was to last,
	Metres  Number `json:",omitzero"` // or how far; neither if the lap button ended it
	Target  Target `json:",omitzero"`
}

// A Target is how hard a step was to be. The zero Target asks for nothing.
type Target struct {
	Key       streams.Key // Power, Speed or HeartRate
	Low, High Number      `json:",omitzero"` // in the stream's unit, unless Percent is set
	// Percent says that Low and High are percentages: of FTP, of threshold speed or of max heart rate.
	Percent bool `json:",omitempty"`
	// Zone, counted from 1, stands in for Low and High.
	Zone int `json:",omitempty"`
}
