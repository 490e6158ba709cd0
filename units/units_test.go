package units_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/mcp-strava/mcp-strava/units"
)

var (
	run  = units.Style{Gait: units.OnFoot}
	ride = units.Style{Gait: units.Cycling}
)

func imperial(s units.Style) units.Style {
	s.System = units.Imperial
	return s
}

func ExampleStyle_Format() {
	run := units.Style{System: units.Imperial, Gait: units.OnFoot}
	fmt.Println(run.Format(run.Motion(), 3.5), "·", run.Format(units.Cadence, 88))
	// Output: 7:40 /mi · 176 steps/min
}

func TestFormat(t *testing.T) {
	swim := units.Style{Gait: units.Swimming}
	for _, c := range []struct {
		style units.Style
		q     units.Quantity
		v     float64
		want  string
	}{
		{ride, units.Speed, 10, "36.0 km/h"},
		{imperial(ride), units.Speed, 10, "22.4 mph"},
		{ride, units.Cadence, 88, "88 rpm"},
		{run, units.Cadence, 88, "176 steps/min"},
		{run, units.Pace, 1000 / 299.6, "5:00 /km"}, // not 4:60
		{run, units.Pace, 0, units.Absent},
		{swim, units.Pace, 1, "1:40 /100m"},
		{imperial(swim), units.Pace, 1, "1:31 /100yd"},
		{swim, units.Distance, 1500, "1,500 m"},
		{units.Style{Gait: units.Rowing}, units.Pace, 4, "2:05 /500m"},
		{imperial(run), units.Distance, 42195, "26.22 mi"},
		{imperial(run), units.Elevation, 1000, "3,281 ft"},
		{imperial(run), units.Temperature, -40, "-40 °F"},
		{ride, units.Grade, -0.04, "0.0%"},
		{ride, units.Power, 1234567.5, "1,234,568 W"},
		{ride, units.Power, math.NaN(), units.Absent},
		{ride, units.Power, math.Inf(1), units.Absent},
		{ride, units.Time, 3599.6, "1:00:00"},
		{ride, units.Time, -75, "-1:15"},
	} {
		if got := c.style.Format(c.q, c.v); got != c.want {
			t.Errorf("%+v.Format(%d, %v) = %q, want %q", c.style, c.q, c.v, got, c.want)
		}
	}
}

func TestDelta(t *testing.T) {
	if got := imperial(ride).Delta(units.Temperature, 10, 20); got != 18 {
		t.Errorf("a rise of 10 °C is %v °F, want 18", got)
	}
	// From 4:10 /km, 1% faster is 2.5 s less.
	if got := run.Delta(units.Pace, 0.04, 4); math.Abs(got+2.5) > 1e-9 {
		t.Errorf("change of pace = %v, want -2.5", got)
	}
}

func TestParse(t *testing.T) {
	for _, c := range []struct {
		style units.Style
		q     units.Quantity
		text  string
		want  float64 // NaN for an error
	}{
		{ride, units.Speed, "36", 10},
		{imperial(ride), units.Speed, "36 km/h", 10},
		{run, units.Pace, "4:10", 4},
		{run, units.Pace, "4:10 min/km", 4},
		{run, units.Speed, "5:00/km", 10.0 / 3},
		{imperial(run), units.Pace, "8:00", 1609.344 / 480},
		{run, units.Pace, "4 m/s", 4},
		{run, units.Cadence, "176", 88},
		{run, units.Cadence, "176spm", 88},
		{ride, units.Temperature, "68°F", 20},
		{ride, units.Elevation, "1,200m", 1200},
		{ride, units.Distance, "12,5km", 12500},
		{ride, units.Mass, "154 lb", 154 * 0.45359237},
		{ride, units.Time, "1h30", 5400},
		{ride, units.Time, "1h 30m", 5400},
		{ride, units.Time, "2min30s", 150},
		{ride, units.Time, "1:20:00", 4800},
		{ride, units.Time, "90:00", 5400},
		{ride, units.Time, "600", 600},
		{ride, units.Time, "1:75", math.NaN()},
		{ride, units.Time, "-5", math.NaN()},
		{ride, units.Time, "400m", math.NaN()},
		{ride, units.Time, "", math.NaN()},
		{ride, units.Power, "150bpm", math.NaN()},
		{ride, units.Power, "NaN", math.NaN()},
		{run, units.Pace, "0:00", math.NaN()},
	} {
		got, err := c.style.Parse(c.q, c.text)
		if (err != nil) != math.IsNaN(c.want) || math.Abs(got-c.want) > 1e-9 {
			t.Errorf("Parse(%d, %q) = %v, %v; want %v", c.q, c.text, got, err, c.want)
		}
	}
}
