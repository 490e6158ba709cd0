package query

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/units"
)

// An Amount is a number in the units that are shown, which is what arithmetic
// works on: gain / distance is in m/km, or in ft/mi.
type Amount struct {
	V    float64 // NaN if there is none
	Unit Unit    // every time in it is in hours
	// Quantity is what it measures, as long as that is still what a figure measured.
	Quantity units.Quantity
}

// A Unit is a product of powers of named units, as km¹·h⁻¹. It is never changed.
type Unit map[string]int

const (
	hour           = "h"
	secondsPerHour = 3600
)

// unitOf reads the name of a unit, such as "km/h".
func unitOf(name string) Unit {
	above, below, _ := strings.Cut(name, "/")
	u := Unit{}
	if above != "" {
		u[above]++
	}
	if below != "" {
		u[below]--
	}
	return u
}

// times returns the unit of a product or, if power is -1, of a quotient.
func (u Unit) times(other Unit, power int) Unit {
	product := Unit{}
	maps.Copy(product, u)
	for name, n := range other {
		product[name] += power * n
	}
	maps.DeleteFunc(product, func(_ string, n int) bool { return n == 0 })
	return product
}

// AmountOf returns a stored value as it is shown.
func AmountOf(style units.Style, q units.Quantity, stored float64) Amount {
	return shownAs(style, q, style.Convert(q, stored))
}

// shownAs returns a number that is in the unit shown, which for a time or a pace is seconds.
func shownAs(style units.Style, q units.Quantity, shown float64) Amount {
	if q == units.Time || q == units.Pace {
		return Amount{shown / secondsPerHour, unitOf(hour + style.Unit(q)), q}
	}
	return Amount{shown, unitOf(style.Unit(q)), q}
}

// Clocked reports whether the amount is a time or a pace, and so is written as on a clock.
func (a Amount) Clocked() bool {
	per := slices.ContainsFunc([]string{"km", "mi", "100m", "100yd", "500m"}, func(length string) bool {
		return a.Unit[length] == -1
	})
	return a.Unit[hour] == 1 && (len(a.Unit) == 1 || len(a.Unit) == 2 && per)
}

// Shown returns the number and the unit that are printed. A time or a pace is
// in seconds, and its unit leaves them out: "" or "/km". Any other product with
// a time is in minutes, so that pace * heartrate is beats per km.
func (a Amount) Shown() (float64, string) {
	v := a.V
	var above, below []string
	for _, name := range slices.Sorted(maps.Keys(a.Unit)) {
		power := a.Unit[name]
		switch {
		case name == hour && a.Clocked():
			v *= secondsPerHour
			continue
		case name == hour && power > 0:
			v *= math.Pow(60, float64(power))
			name = "min"
		}
		if n := max(power, -power); n > 1 {
			name += "^" + strconv.Itoa(n)
		}
		if power > 0 {
			above = append(above, name)
		} else {
			below = append(below, "/"+name)
		}
	}
	return v, strings.Join(above, "·") + strings.Join(below, "")
}

// Compare returns -1, 0 or 1 as a is less than, equal to or more than b, which has
// its unit. Unless the comparison is exact, what is shown alike is equal.
func (a Amount) Compare(b Amount, style units.Style, exact bool) int {
	x, _ := a.Shown()
	y, _ := b.Shown()
	slack := tolerance
	switch {
	case exact:
	case a.Clocked():
		slack = 0.5
	default:
		slack = 0.5 / math.Pow10(style.Decimals(a.Quantity, y))
	}
	if math.Abs(x-y) < slack {
		return 0
	}
	return cmp.Compare(x, y)
}

// Width reads the width of bins of an amount, as an [Amount.V]. It fails by [expr.Place.Fail].
func Width(style units.Style, a expr.Amount, of Amount) float64 {
	if of.Quantity == units.Pace {
		of.Quantity = units.Plain // so that it is read as seconds
	}
	width := Literal(style, a, of)
	if !maps.Equal(width.Unit, of.Unit) {
		a.Fail("the width is %s, and the figure %s", kindOf(width), kindOf(of))
	}
	a.Number = "0"
	return width.V - Literal(style, a, of).V // a temperature's zero depends on its unit
}

// spelled are the quantities that a number with a unit is tried as, in order.
var spelled = []units.Quantity{
	units.Time, units.Distance, units.Speed, units.Power, units.HeartRate, units.Cadence,
	units.Energy, units.Mass, units.Temperature, units.Grade,
}

// Literal reads an amount that is added to or compared with another, whose unit
// a bare number has. It fails by [expr.Place.Fail].
func Literal(style units.Style, a expr.Amount, beside Amount) Amount {
	text := a.Number + a.Unit
	paced := strings.Contains(text, ":") || strings.HasPrefix(strings.TrimPrefix(a.Unit, "min"), "/")
	switch {
	case beside.Quantity == units.Speed && paced:
		a.Fail("that is a pace, and this is a speed: write pace for speed")
	case beside.Quantity == units.Pace && a.Unit != "" && a.Unit != "min" && !paced:
		seconds, err := units.ParseTime(text)
		if err != nil {
			a.Fail("expected a pace such as 4:30 or 7:15/mi, or seconds such as 10s")
		}
		return shownAs(style, units.Pace, seconds)
	case beside.Quantity == units.Pace:
		text = a.Number + strings.TrimPrefix(a.Unit, "min")
	case beside.Quantity != units.Plain:
	case beside.Clocked() && !strings.Contains(a.Unit, "/"):
		seconds, err := units.ParseTime(text)
		if err != nil {
			a.Fail("%v", err)
		}
		return Amount{V: seconds / secondsPerHour, Unit: beside.Unit}
	case a.Unit == "%" && len(beside.Unit) == 0:
		return Amount{V: plainNumber(a.Place, a.Number) / 100}
	case a.Unit == "" || strings.EqualFold(a.Unit, unitName(beside)):
		scale, _ := Amount{V: 1, Unit: beside.Unit}.Shown()
		return Amount{V: plainNumber(a.Place, strings.ReplaceAll(a.Number, ",", "")) / scale, Unit: beside.Unit}
	default:
		return alone(style, a)
	}
	stored, err := style.Parse(beside.Quantity, text)
	if err != nil {
		a.Fail("%v", err)
	}
	return AmountOf(style, beside.Quantity, stored)
}

func unitName(a Amount) string {
	_, name := a.Shown()
	return name
}

// alone reads an amount that has only its own unit to go by. A percentage is a plain share.
func alone(style units.Style, a expr.Amount) Amount {
	number := strings.ReplaceAll(a.Number, ",", "")
	switch {
	case a.Unit == "%":
		return Amount{V: plainNumber(a.Place, number) / 100}
	case a.Unit == "" && !strings.Contains(number, ":"):
		return Amount{V: plainNumber(a.Place, number)}
	}
	for _, q := range spelled {
		stored, err := style.Parse(q, a.Number+a.Unit)
		if err != nil {
			continue
		}
		if q == units.Speed && strings.HasPrefix(strings.TrimPrefix(a.Unit, "min"), "/") {
			q = units.Pace
		}
		return AmountOf(style, q, stored)
	}
	a.Fail("there is no unit %.24q", a.Unit)
	return Amount{}
}
