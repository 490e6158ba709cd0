package activity

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
)

// A Number is a figure that may be absent. The zero Number is absent, so a
// field that a source did not fill can never pass for a measured zero.
//
// It reads from JSON as a number in any spelling, a number in a string, or
// null; anything else is absent rather than an error.
type Number struct {
	value float64
	known bool
}

// Some returns v as a Number, which is absent if v is NaN or infinite.
func Some(v float64) Number {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return Number{}
	}
	return Number{v, true}
}

// Known reports whether the figure is present.
func (n Number) Known() bool { return n.known }

// Or returns the figure, or fallback if it is absent.
func (n Number) Or(fallback float64) float64 {
	if n.known {
		return n.value
	}
	return fallback
}

// Float returns the figure, or NaN if it is absent.
func (n Number) Float() float64 { return n.Or(math.NaN()) }

// Positive returns n if it is above zero, and otherwise an absent Number. Sources
// send 0 or -1 for much that was not measured, such as a yoga class's distance.
func (n Number) Positive() Number {
	if n.value > 0 {
		return n
	}
	return Number{}
}

// Equal reports whether both are absent, or both the same figure.
func (n Number) Equal(other Number) bool { return n == other }

// MarshalJSON writes the figure, or null.
func (n Number) MarshalJSON() ([]byte, error) {
	if !n.known {
		return []byte("null"), nil
	}
	return json.Marshal(n.value)
}

// UnmarshalJSON reads the figure. It never fails. Nothing that is measured or
// counted reaches 10^15, and such a figure is absent.
func (n *Number) UnmarshalJSON(data []byte) error {
	*n = Number{}
	if v, err := strconv.ParseFloat(string(bytes.Trim(data, `"`)), 64); err == nil && math.Abs(v) < 1e15 {
		*n = Some(v)
	}
	return nil
}
