package chart

import (
	"math"
	"slices"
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

const secondsPerDay = 24 * 60 * 60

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
	if short := a.MinSpan - (values.hi - values.lo); short > 0 {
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
	if span < 1e-9 {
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

// A mark is a tick on the page.
type mark struct {
	place float64
	label string
}

// marks returns the ticks, at least spacing apart unless the axis has its own.
func (s scale) marks(spacing float64) (marks []mark) {
	least := (s.hi - s.lo) * spacing / math.Abs(s.to-s.from)
	switch {
	case s.empty:
		return nil
	case s.Ticks != nil:
		for _, t := range s.Ticks {
			if level := s.level(t.Value); level >= s.lo && level <= s.hi {
				marks = append(marks, mark{s.place(level), t.Label})
			}
		}
		return marks
	case s.Dates:
		return s.dateMarks(least)
	}
	step, label := s.step(least)
	for n := math.Ceil(s.lo/step - 1e-9); n*step <= s.hi+step*1e-9 && len(marks) < 100; n++ {
		if s.Quantity != units.Pace || n < 0 {
			marks = append(marks, mark{s.place(n * step), label(n * step)})
		}
	}
	return marks
}

// step returns the first round step from least up, and how to print its multiples.
func (s scale) step(least float64) (float64, func(level float64) string) {
	if s.Quantity != units.Time && s.Quantity != units.Pace {
		step := roundStep(least)
		decimals := max(0, -int(math.Floor(math.Log10(step)+1e-9)))
		return step, func(v float64) string { return units.Fixed(v, decimals) }
	}
	step := 3600 * roundStep(least/3600)
	steps := []float64{
		1, 2, 5, 10, 15, 20, 30, 60, 120, 180, 300, 600, 900, 1200, 1800, 3600, 2 * 3600, 3 * 3600, 6 * 3600, 12 * 3600,
	}
	if i, _ := slices.BinarySearch(steps, least); i < len(steps) {
		step = steps[i]
	}
	if s.Quantity == units.Time && s.hi >= 3600 {
		return step, units.Clock
	}
	if s.Quantity == units.Time {
		return step, units.Duration
	}
	return step, func(level float64) string { return units.Duration(-level) }
}

// roundStep returns the first of …, 0.5, 1, 2, 5, 10, … from least up.
func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, m := range []float64{1, 2, 5} {
		if m*power >= least {
			return m * power
		}
	}
	return 10 * power
}

// dateMarks returns days, Mondays or the firsts of months, about least days apart.
func (s scale) dateMarks(least float64) (marks []mark) {
	months := 12 * int(math.Ceil(least/365))
	for _, m := range []int{6, 3, 2, 1} {
		if float64(m)*30.5 >= least {
			months = m
		}
	}
	for day := math.Ceil(s.lo); day <= s.hi; day++ {
		date := time.Unix(int64(day)*secondsPerDay, 0).UTC()
		const firstMonday = 4 // 5 January 1970
		switch {
		case least <= 3 && int(day)%int(math.Ceil(least)) == 0,
			least > 3 && least <= 14 && (int(day)-firstMonday)%(7*int(math.Ceil(least/7))) == 0:
			marks = append(marks, mark{s.place(day), date.Format("2 Jan")})
		case least > 14 && date.Day() == 1 && (12*date.Year()+int(date.Month())-1)%months == 0:
			marks = append(marks, mark{s.place(day), date.Format("Jan 2006")})
		}
	}
	return marks
}

// base returns where bars and shading start.
func (s scale) base() float64 {
	if s.Zero {
		return s.at(0)
	}
	return s.from
}
