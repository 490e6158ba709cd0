package query

import (
	"math"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A value is an amount in stored units, as it was read.
type value struct {
	stored   float64
	quantity units.Quantity // pace or speed as the unit says, whatever the field
	text     string
}

// value reads an amount of a field.
func (b *binder) value(f Field, a expr.Amount) value {
	if a.Threshold.Text != "" {
		return b.threshold(f, a)
	}
	q, unit := f.Quantity, a.Unit
	if f.Level() == streams.Speed {
		q, unit = motionUnit(f, a.Number, unit)
	}
	if q == units.Foreign {
		if unit != "" && !strings.EqualFold(unit, f.Own.Unit) {
			a.Fail("%s is in the unit that its file declares: write the number alone", f)
		}
		v := plainNumber(a.Place, a.Number)
		return value{v, q, strings.TrimSpace(a.Number + " " + f.Own.Unit)}
	}
	if q == units.Plain { // the number of a lap or a zone
		return value{plainNumber(a.Place, a.Number+unit), q, a.Number}
	}
	v, err := b.Style.Parse(q, a.Number+unit)
	if err != nil {
		a.Fail("%v", err)
	}
	if q == units.Distance && unit == "" && v > b.farthest() {
		a.Fail("a bare distance is in %[1]s, and %[2]s %[1]s is past the end: give the unit, as in %[2]sm",
			b.Style.Unit(q), a.Number)
	}
	if f == lengthOfTime {
		return value{v, q, units.Duration(v)}
	}
	return value{v, q, exact(b.Style, q, v)}
}

func plainNumber(at expr.Place, text string) float64 {
	v, err := strconv.ParseFloat(text, 64)
	if err != nil || math.Abs(v) > 1e9 {
		at.Fail("%.24q is not a plain number", text)
	}
	return v
}

// motionUnit decides whether an amount is a speed or a pace. Its form outranks
// the field's name: "speed < 4:30" can only be about a pace.
func motionUnit(f Field, number, unit string) (units.Quantity, string) {
	switch {
	case unit == "min" || unit == "" && strings.Contains(number, ":"):
		return units.Pace, ""
	case strings.HasPrefix(strings.TrimPrefix(unit, "min"), "/"):
		return units.Pace, unit
	case unit != "":
		return units.Speed, unit
	case f.stored:
		return units.Speed, "m/s"
	}
	return f.Quantity, ""
}

// exact prints a stored value with its unit and the decimals that it needs, so
// that a bound of 169.2 is not shown as 169.
func exact(style units.Style, q units.Quantity, v float64) string {
	switch q {
	case units.Time:
		return units.Clock(v)
	case units.Pace:
		return style.Format(q, v)
	case units.Grade, units.Percent, units.Balance:
		return trimmed(v) + style.Unit(q)
	}
	return trimmed(style.Convert(q, v)) + " " + style.Unit(q)
}

// trimmed prints a number with up to three decimals.
func trimmed(v float64) string {
	return strings.TrimSuffix(strings.TrimRight(units.Fixed(v, 3), "0"), ".")
}
