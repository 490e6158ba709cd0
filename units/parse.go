package units

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// maxText is the longest text, in bytes, that is read as a quantity.
const maxText = 40

// spelling returns the quantity that a unit's name measures and its map from
// stored to written values. For a pace, the scale is the length.
func spelling(name string) (q Quantity, scale, offset float64, ok bool) {
	switch name {
	case "s", "sec", "secs", "second", "seconds":
		return Time, 1, 0, true
	case "min", "mins", "minute", "minutes":
		return Time, 1.0 / 60, 0, true
	case "h", "hr", "hrs", "hour", "hours":
		return Time, 1.0 / 3600, 0, true
	case "m", "meter", "meters", "metre", "metres":
		return Distance, 1, 0, true
	case "k", "km", "kms", "kilometer", "kilometers", "kilometre", "kilometres":
		return Distance, 1 / Kilometre, 0, true
	case "mi", "mile", "miles":
		return Distance, 1 / Mile, 0, true
	case "ft", "foot", "feet":
		return Distance, 1 / foot, 0, true
	case "yd", "yds", "yard", "yards":
		return Distance, 1 / Yard, 0, true
	case "m/s":
		return Speed, 1, 0, true
	case "km/h", "kmh", "kph":
		return Speed, 3600 / Kilometre, 0, true
	case "mph", "mi/h":
		return Speed, 3600 / Mile, 0, true
	case "/km":
		return Pace, Kilometre, 0, true
	case "/mi", "/mile":
		return Pace, Mile, 0, true
	case "/100m":
		return Pace, 100, 0, true
	case "/100yd":
		return Pace, 100 * Yard, 0, true
	case "/500m":
		return Pace, 500, 0, true
	case "bpm":
		return HeartRate, 1, 0, true
	case "rpm", "spm", "steps/min", "strokes/min":
		return Cadence, 1, 0, true
	case "w", "watt", "watts":
		return Power, 1, 0, true
	case "c", "°c", "celsius":
		return Temperature, 1, 0, true
	case "f", "°f", "fahrenheit":
		return Temperature, 1.8, 32, true
	case "%", "percent":
		return Grade, 1, 0, true
	case "kg":
		return Mass, 1, 0, true
	case "lb", "lbs":
		return Mass, 1 / pound, 0, true
	case "kj":
		return Energy, 1, 0, true
	case "j":
		return Reserve, 1000, 0, true
	case "%right":
		return Balance, 1, 0, true
	case "ms", "millisecond", "milliseconds":
		return Instant, 1, 0, true
	case "mm", "millimeter", "millimeters", "millimetre", "millimetres":
		return Bounce, 1, 0, true
	case "cm", "centimeter", "centimeters", "centimetre", "centimetres":
		return Bounce, 0.1, 0, true
	case "in", "inch", "inches":
		return Bounce, 1 / inch, 0, true
	case "brpm", "breaths/min":
		return Respiration, 1, 0, true
	case "nm":
		return Torque, 1, 0, true
	case "w/kg", "wkg":
		return PowerToWeight, 1, 0, true
	}
	return Plain, 0, 0, false
}

// kin holds, for a quantity and another whose units it may be written in, how
// many of its stored units one of the other's is.
var kin = map[[2]Quantity]float64{
	{Elevation, Distance}:          1,
	{Pace, Speed}:                  1,
	{Percent, Grade}:               1,
	{Balance, Grade}:               1,
	{BodyTemperature, Temperature}: 1,
	{Respiration, HeartRate}:       1,
	{Reserve, Energy}:              1,
	{Energy, Reserve}:              1,
	{Instant, Time}:                1000,
	{Bounce, Distance}:             1000,
	{Stride, Distance}:             1,
	{Stride, Bounce}:               0.001,
}

// From converts v, written in the named unit, to the stored unit of q. It reports
// false if that is no unit of q. A pace is not read here: see [Style.Parse].
func From(q Quantity, v float64, unit string) (float64, bool) {
	written, scale, offset, known := spelling(strings.ToLower(strings.Join(strings.Fields(unit), "")))
	factor, related := kin[[2]Quantity{q, written}]
	if written == q {
		factor, related = 1, true
	}
	if !known || !related || written == Pace {
		return 0, false
	}
	return (v - offset) / scale * factor, true
}

// Parse reads a value of quantity q and returns it in stored units. A unit in
// the text wins ("30km/h", "4:30/km", "68°F"); a bare number is in the unit
// that s shows. Speed and Pace accept each other's units, as do Distance and
// Elevation.
func (s Style) Parse(q Quantity, text string) (float64, error) {
	if q == Time {
		return ParseTime(text)
	}
	number, name := split(text)
	isPace := strings.HasPrefix(name, "/") || strings.HasPrefix(name, "min/") ||
		name == "" && (q == Pace || strings.Contains(number, ":"))
	if isPace && (q == Speed || q == Pace) {
		if v, ok := s.parsePace(number, strings.TrimPrefix(name, "min")); ok {
			return v, nil
		}
		return 0, s.notA(q, text)
	}
	v, ok := parseNumber(number)
	written, _, _, known := spelling(name)
	stored, fits := From(q, v, name)
	switch {
	case !ok:
	case name == "", known && written == Cadence && q == Cadence && name != "rpm":
		return s.Store(q, v), nil
	case fits:
		return stored, nil
	}
	return 0, s.notA(q, text)
}

// parsePace reads m:ss, or a number of minutes, per the named length.
func (s Style) parsePace(number, per string) (speed float64, ok bool) {
	length := s.PaceLength()
	if per != "" {
		var q Quantity
		q, length, _, _ = spelling(per)
		if q != Pace {
			return 0, false
		}
	}
	seconds, ok := parseClock(number)
	if !strings.Contains(number, ":") {
		seconds *= 60
	}
	return length / seconds, ok && seconds > 0
}

func (s Style) notA(q Quantity, text string) error {
	examples := map[Quantity]float64{
		Distance: 5000, Elevation: 500, Speed: 8, Pace: 10.0 / 3, HeartRate: 150, Cadence: 85, Power: 250,
		Balance: 50, Instant: 250, Bounce: 80, Stride: 1.2, BodyTemperature: 38.5, PowerToWeight: 3.5,
	}
	v, ok := examples[q]
	if !ok {
		v = 20
	}
	example := strings.NewReplacer(" ", "", ",", "").Replace(s.Format(q, v))
	return fmt.Errorf("cannot read %.40q: write a value such as %s", text, example)
}

// ParseTime reads a length of time in seconds: "1:20:00", "45:00" (m:ss),
// "45min", "1h30min", "90s" or a bare number of seconds.
func ParseTime(text string) (float64, error) {
	if seconds, ok := parseTime(text); ok {
		return seconds, nil
	}
	return 0, fmt.Errorf("cannot read %.40q as a time: write 1:20:00, 45:00, 45min or 90s", text)
}

func parseTime(text string) (total float64, ok bool) {
	number, rest := split(text)
	if rest == "" {
		return parseClock(number)
	}
	for afterHours := false; number != "" || rest != ""; {
		end := strings.IndexAny(rest+"0", "0123456789")
		name := rest[:end]
		if afterHours && (name == "m" || name == "") { // 1h30m, 1h30
			name = "min"
		}
		v, isNumber := parseNumber(number)
		q, scale, _, _ := spelling(name)
		if !isNumber || v < 0 || q != Time {
			return 0, false
		}
		total += v * math.Round(1/scale)
		afterHours = scale < 1.0/60
		number, rest = split(rest[end:])
	}
	return total, true
}

// ParseLength reads a distance with its unit, such as "12.5km", "8mi" or
// "400m", in metres.
func ParseLength(text string) (float64, error) {
	number, name := split(text)
	v, ok := parseNumber(number)
	if q, scale, _, _ := spelling(name); ok && v >= 0 && q == Distance {
		// Undo the rounding of the reciprocal, so that 5km is exactly 5000.
		return math.Round(v/scale*1e6) / 1e6, nil
	}
	return 0, fmt.Errorf("cannot read %.40q as a distance: write 12.5km, 8mi or 400m", text)
}

// split separates the leading number of text from its unit, in lower case and
// without spaces.
func split(text string) (number, name string) {
	if len(text) > maxText {
		return "", "?"
	}
	text = strings.ToLower(strings.TrimSpace(text))
	name = strings.TrimLeft(text, "+-0123456789.,:")
	return text[:len(text)-len(name)], strings.Join(strings.Fields(name), "")
}

// parseNumber reads a decimal number. A comma before groups of exactly three
// digits separates thousands, as this package prints them; any other lone
// comma is a decimal comma.
func parseNumber(s string) (float64, bool) {
	if whole, _, _ := strings.Cut(s, "."); strings.Contains(whole, ",") {
		groups := strings.Split(whole, ",")
		thousands := strings.Trim(groups[0], "+-0") != ""
		for _, g := range groups[1:] {
			thousands = thousands && len(g) == 3
		}
		if thousands {
			s = strings.Join(groups, "") + s[len(whole):]
		} else {
			s = strings.Replace(s, ",", ".", 1)
		}
	}
	v, err := strconv.ParseFloat(s, 64)
	return v, err == nil && printable(v)
}

// parseClock reads h:mm:ss, m:ss or seconds.
func parseClock(s string) (total float64, ok bool) {
	fields := strings.Split(s, ":")
	for i, field := range fields {
		v, ok := parseNumber(field)
		if !ok || math.Signbit(v) || i > 0 && v >= 60 || i > 2 {
			return 0, false
		}
		total = total*60 + v
	}
	return total, true
}
