package units

import (
	"math"
	"strings"
)

// A Style shows quantities as one athlete expects them for one sport.
// The zero Style is metric, with speeds rather than paces.
type Style struct {
	System System
	Gait   Gait
}

// A unit is a linear map from stored to shown values.
type unit struct {
	name     string
	scale    float64 // shown = stored*scale + offset
	offset   float64
	decimals int
}

// Motion returns Pace for the sports that think in pace, and Speed for the rest.
func (s Style) Motion() Quantity {
	if s.Gait == OnFoot || s.Gait == Swimming || s.Gait == Rowing {
		return Pace
	}
	return Speed
}

// PaceLength returns the distance, in metres, that a pace is given per.
func (s Style) PaceLength() float64 { return s.unit(Pace).scale }

func (s Style) unit(q Quantity) unit {
	either := func(metric, imperial unit) unit {
		if s.System == Imperial {
			return imperial
		}
		return metric
	}
	switch q {
	case Distance:
		switch s.Gait {
		case Swimming:
			return either(unit{"m", 1, 0, 0}, unit{"yd", 1 / Yard, 0, 0})
		case Rowing:
			return unit{"m", 1, 0, 0}
		}
		return either(unit{"km", 1 / Kilometre, 0, 2}, unit{"mi", 1 / Mile, 0, 2})
	case Elevation:
		return either(unit{"m", 1, 0, 0}, unit{"ft", 1 / foot, 0, 0})
	case Speed:
		return either(unit{"km/h", 3600 / Kilometre, 0, 1}, unit{"mph", 3600 / Mile, 0, 1})
	case Pace: // not linear: scale is the length that the time is given per
		switch s.Gait {
		case Swimming:
			return either(unit{"/100m", 100, 0, 0}, unit{"/100yd", 100 * Yard, 0, 0})
		case Rowing:
			return unit{"/500m", 500, 0, 0}
		}
		return either(unit{"/km", Kilometre, 0, 0}, unit{"/mi", Mile, 0, 0})
	case HeartRate:
		return unit{"bpm", 1, 0, 0}
	case Cadence:
		switch s.Gait {
		case OnFoot:
			return unit{"steps/min", 2, 0, 0}
		case Swimming, Rowing:
			return unit{"strokes/min", 1, 0, 0}
		}
		return unit{"rpm", 1, 0, 0}
	case Power:
		return unit{"W", 1, 0, 0}
	case Temperature:
		return either(unit{"°C", 1, 0, 0}, unit{"°F", 1.8, 32, 0})
	case BodyTemperature:
		return either(unit{"°C", 1, 0, 2}, unit{"°F", 1.8, 32, 2})
	case Balance:
		return unit{"% right", 1, 0, 1}
	case Instant:
		return unit{"ms", 1, 0, 0}
	case Bounce:
		return unit{"mm", 1, 0, 1}
	case Stride:
		return unit{"m", 1, 0, 2}
	case Respiration:
		return unit{"breaths/min", 1, 0, 1}
	case Torque:
		return unit{"Nm", 1, 0, 1}
	case PowerToWeight:
		return unit{"W/kg", 1, 0, 2}
	case Reserve:
		return unit{"kJ", 1, 0, 2}
	case Grade, Percent:
		return unit{"%", 1, 0, 1}
	case Mass:
		return either(unit{"kg", 1, 0, 1}, unit{"lb", 1 / pound, 0, 1})
	case Energy:
		return unit{"kJ", 1, 0, 0}
	case Time:
		return unit{"", 1, 0, 0}
	}
	return unit{"", 1, 0, 2}
}

// Unit returns the name of the unit in which q is shown, such as "km/h" or "/km".
func (s Style) Unit(q Quantity) string { return s.unit(q).name }

// slowestPace is the speed in m/s below which a pace is too long to mean anything.
const slowestPace = 0.15

// Convert turns a stored value into the number that is shown. A pace comes
// back in seconds per [Style.PaceLength], and as NaN when standing still.
func (s Style) Convert(q Quantity, v float64) float64 {
	u := s.unit(q)
	if q != Pace {
		return v*u.scale + u.offset
	}
	if v < slowestPace {
		return math.NaN()
	}
	return u.scale / v
}

// Store is the inverse of [Style.Convert].
func (s Style) Store(q Quantity, shown float64) float64 {
	u := s.unit(q)
	if q == Pace {
		return u.scale / shown
	}
	return (shown - u.offset) / u.scale
}

// Number prints a stored value without its unit, for a table cell: "4:30", "1,240".
func (s Style) Number(q Quantity, v float64) string {
	if q == Time || q == Pace {
		return Duration(s.Convert(q, v))
	}
	return Fixed(s.Convert(q, v), s.Decimals(q, v))
}

// Fine reports whether a quantity can vary by so little that tenths would hide it.
func (q Quantity) Fine() bool {
	return q == Foreign || q == Stride || q == BodyTemperature || q == PowerToWeight || q == Reserve
}

// Finer returns the decimals for a difference around a stored value: the usual ones,
// or more if the quantity is fine.
func (s Style) Finer(q Quantity, around float64, usual int) int {
	if q.Fine() {
		return max(usual, s.Decimals(q, around))
	}
	return usual
}

// Decimals returns how many decimals a stored value is shown with.
func (s Style) Decimals(q Quantity, v float64) int {
	const digits, most = 4, 6
	if q != Foreign {
		return s.unit(q).decimals
	}
	decimals := 0
	for size := math.Abs(v); decimals < most && size < math.Pow10(digits-1) && size != math.Round(size); size *= 10 {
		decimals++
	}
	return decimals
}

// Format prints a stored value with its unit: "4:30 /km", "1,240 m", "5.2%".
func (s Style) Format(q Quantity, v float64) string {
	return withUnit(s.Number(q, v), s.Unit(q))
}

// Delta converts a difference or a spread, which has no offset, from stored to
// shown units. For a pace, at is the speed around which it is taken, and the
// result is in seconds: a gain in speed is a negative change of pace.
func (s Style) Delta(q Quantity, d, at float64) float64 {
	if q == Pace {
		return -s.Convert(q, at) * d / at
	}
	return d * s.unit(q).scale
}

// Place prints a distance as a position on the course: "km 78.2", "mi 3.1", "850 m".
func (s Style) Place(metres float64) string {
	u := s.unit(Distance)
	if u.decimals == 0 {
		return s.Format(Distance, metres)
	}
	return u.name + " " + Fixed(metres*u.scale, 1)
}

func withUnit(number, unit string) string {
	switch {
	case number == Absent || unit == "":
		return number
	case strings.HasPrefix(unit, "%"):
		return number + unit
	}
	return number + " " + unit
}
