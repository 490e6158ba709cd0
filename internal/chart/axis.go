package chart

import (
	"math"
	"time"

	"github.com/mcp-strava/mcp-strava/units"
)

// An Axis shows a quantity in an athlete's units. Times and paces are labelled
// as on a watch, and on a pace axis faster is up.
type Axis struct {
	Label    string
	Style    units.Style
	Quantity units.Quantity

	Zero    bool    // the axis reaches to zero
	MinSpan float64 // the least range in stored units, so that noise does not fill a panel
	Slowest float64 // for a pace, the speed at which the axis ends; anything slower lies on its floor
	Log     bool    // logarithmic; it needs Ticks
	Dates   bool    // the values come from [Day]
	Ticks   []Tick  // in place of round values
	// Print, if set, words a reading in place of the style.
	Print func(v float64) string
}

// A Tick is a labelled value, in stored units.
type Tick struct {
	Value float64
	Label string
}

const (
	secondsPerHour = 60 * 60
	secondsPerDay  = 24 * secondsPerHour
)

// tiny is a length that is as good as zero, yet can be divided by.
const tiny = 1e-9

// Day returns the value on an axis of dates of a midnight in UTC.
func Day(date time.Time) float64 { return float64(date.Unix() / secondsPerDay) }

// level returns a stored value as a number that is linear along the axis and
// grows upwards. Standing still is a pace of minus infinity.
func (a Axis) level(v float64) float64 {
	shown := a.Style.Convert(a.Quantity, v)
	switch {
	case a.Log:
		return math.Log(v)
	case a.Quantity != units.Pace:
		return shown
	case math.IsNaN(shown) && !math.IsNaN(v):
		return math.Inf(-1)
	}
	return -shown
}

// The words for what is no number.
const (
	standing  = "standing"
	noReading = "no reading"
)

// Text words a stored value, without its unit.
func (a Axis) Text(v float64) string {
	switch {
	case math.IsNaN(v):
		return noReading
	case a.stands(v):
		return standing
	case a.Print != nil:
		return a.Print(v)
	}
	return a.Style.Number(a.Quantity, v)
}

// stands reports whether a value is a speed so low that it is no pace.
func (a Axis) stands(v float64) bool { return a.Quantity == units.Pace && math.IsInf(a.level(v), -1) }

// An extent is the lowest and the highest of some values.
type extent struct{ lo, hi float64 }

func noExtent() extent { return extent{math.Inf(1), math.Inf(-1)} }

func (e *extent) include(values ...float64) {
	for _, v := range values {
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			e.lo, e.hi = min(e.lo, v), max(e.hi, v)
		}
	}
}

// A scale is an axis laid between two places on the page.
type scale struct {
	Axis
	extent           // of levels
	from, to float64 // where lo and hi are
	empty    bool    // there is no value to show, so it has no ticks
}

// lay fits the axis to stored values, with shares of their range to spare below and above.
func (a Axis) lay(values extent, below, above, from, to float64) scale {
	empty := values.lo > values.hi || a.stands(values.hi)
	if empty {
		values = extent{1, 1}
	}
	const crawl = 0.2 // m/s; a pace needs some speed
	if a.Quantity == units.Pace {
		values.lo = max(values.lo, min(a.Slowest, values.hi), crawl)
		values.hi = max(values.hi, values.lo)
	}
	if a.Zero {
		values.include(0)
	}
	grounded := values.lo == 0
	short := a.MinSpan - (values.hi - values.lo)
	if short > 0 {
		if !grounded {
			values.lo -= min(short/2, math.Abs(values.lo)/2)
		}
		if a.Quantity == units.Pace {
			values.lo = max(values.lo, crawl)
		}
		values.hi = values.lo + a.MinSpan
	}
	e := extent{a.level(values.lo), a.level(values.hi)}
	span := e.hi - e.lo
	if span < tiny {
		span, e.hi = 1, e.lo+1
	}
	if !grounded {
		e.lo -= below * span
	}
	if values.lo > 0 && !a.Log && a.Quantity != units.Pace {
		e.lo = max(e.lo, min(0, a.level(values.lo))) // spare room invents no negative readings
	}
	e.hi += above * span
	return scale{a, e, from, to, empty}
}

// at returns the place of a stored value; one outside the scale is at its end.
func (s scale) at(v float64) float64 { return s.place(s.level(v)) }

func (s scale) place(level float64) float64 {
	return s.from + (s.to-s.from)*max(0, min((level-s.lo)/(s.hi-s.lo), 1))
}

// below reports whether a value lies off the lower end of the scale.
func (s scale) below(v float64) bool { return s.level(v) < s.lo }

// base returns where bars and shading start.
func (s scale) base() float64 {
	if s.Zero {
		return s.at(0)
	}
	return s.from
}
