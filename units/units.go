// Package units parses, converts and prints the quantities of endurance sport.
//
// Values travel through the program in Strava's units: metres, seconds, metres
// per second, degrees Celsius, and running cadence per leg. They change unit
// only at the edge, in a [Style], so no computation ever sees a mile. NaN
// stands for "not measured" and prints as [Absent], never as a number.
package units

import (
	"fmt"
	"strings"
)

// Lengths in metres.
const (
	Kilometre = 1000.0
	Mile      = 1609.344
	Yard      = 0.9144
)

const (
	foot  = 0.3048     // m
	inch  = 25.4       // mm
	pound = 0.45359237 // kg
)

// Absent is what a value that was not measured prints as.
const Absent = "–"

// A System is a family of display units. The zero System means "no
// preference" and prints as Metric.
type System string

// The systems.
const (
	Metric   System = "metric"
	Imperial System = "imperial"
)

// ParseSystem reads "metric" or "imperial", or Strava's "meters" or "feet".
func ParseSystem(s string) (System, error) {
	switch strings.ToLower(strings.TrimSpace(s)) {
	case "metric", "meters", "metres", "km":
		return Metric, nil
	case "imperial", "feet", "miles", "mi":
		return Imperial, nil
	}
	return "", fmt.Errorf("%.40q is neither metric nor imperial", s)
}

// A Quantity is a kind of measurement. Each constant names its stored unit.
type Quantity uint8

// The quantities.
const (
	Plain       Quantity = iota // no unit
	Time                        // s
	Distance                    // m, shown in km or mi (m or yd in the water)
	Elevation                   // m, shown in m or ft
	Speed                       // m/s, shown in km/h or mph
	Pace                        // m/s, shown as time per distance
	HeartRate                   // bpm
	Cadence                     // per minute; per leg on foot
	Power                       // W
	Temperature                 // °C
	Grade                       // %
	Mass                        // kg
	Energy                      // kJ

	Percent         // % of anything but a slope
	Balance         // % that is the right side's
	Instant         // ms
	Bounce          // mm
	Stride          // m, to the centimetre
	Respiration     // breaths per minute
	BodyTemperature // °C, to the hundredth
	Torque          // Nm
	PowerToWeight   // W/kg
	Reserve         // kJ, to the hundredth
	Foreign         // in a unit that only its file knows; shown to four digits
)

// A Gait says how a sport moves, which settles how its speed and cadence are
// shown and which readings are plausible.
type Gait uint8

// The gaits.
const (
	Other    Gait = iota // speed; cadence as recorded
	Cycling              // speed; rpm
	OnFoot               // pace per km or mile; steps per minute
	Swimming             // pace per 100 m or yd; strokes per minute
	Rowing               // pace per 500 m; strokes per minute
)
