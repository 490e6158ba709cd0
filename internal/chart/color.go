package chart

import (
	"fmt"
	"image/color"

	"github.com/mcp-strava/mcp-strava/streams"
)

// A Color is a colour in the light theme and its counterpart in the dark one.
// The zero Color is none.
type Color struct{ light, dark color.NRGBA }

// These follow the palette of Okabe and Ito, whose colours stay apart in every
// common kind of colour blindness.
var (
	Blue       = themed(0x0072B2, 0x56B4E9)
	Vermillion = themed(0xD55E00, 0xF5843A)
	Green      = themed(0x008763, 0x2CC79C)
	purple     = themed(0xB8558C, 0xE39AC3)
	amber      = themed(0xA87400, 0xF0C442)
	Grey       = themed(0x6B7280, 0xA6ADB8)
	Ink        = themed(0x1F2937, 0xE8EAED)
)

// Rules and stripes are translucent, to suit any host's background.
var (
	paper  = themed(0xFFFFFF, 0x1B1E23)
	muted  = themed(0x555E6B, 0xA6ADB8)
	rule   = faded(Grey, 0.22)
	stripe = faded(Grey, 0.08)
)

// Palette returns the colours for several series in one panel, in order.
func Palette() []Color { return []Color{Blue, Vermillion, Green, purple, amber, Grey, Ink} }

// ColorOf returns the colour that a stream has in every chart.
func ColorOf(k streams.Key) Color {
	switch k {
	case streams.Speed:
		return Blue
	case streams.HeartRate:
		return Vermillion
	case streams.Power:
		return purple
	case streams.Cadence:
		return Green
	case streams.Altitude, streams.Grade:
		return Grey
	}
	return amber
}

// MarshalText writes the two colours as CSS has them, with a space between.
func (c Color) MarshalText() ([]byte, error) {
	css := func(c color.NRGBA) string {
		if c.A == 255 {
			return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
		}
		return fmt.Sprintf("#%02x%02x%02x%02x", c.R, c.G, c.B, c.A)
	}
	return []byte(css(c.light) + " " + css(c.dark)), nil
}

func themed(light, dark uint32) Color {
	rgb := func(hex uint32) color.NRGBA {
		return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
	}
	return Color{rgb(light), rgb(dark)}
}

func faded(c Color, opacity float64) Color {
	c.light.A = uint8(255 * opacity)
	c.dark.A = c.light.A
	return c
}

// Ramp returns the colour at t, from 0 to 1, of the plasma scale, short of the
// end that is lost on the theme's background. It grows steadily lighter, so its
// order survives without hue.
func Ramp(t float64) Color {
	stops := [...]Color{
		themed(0x0D0887, 0x5B4BD6), themed(0x5402A3, 0x8F44D4), themed(0x8B0AA5, 0xBE45B4),
		themed(0xB93289, 0xE05C86), themed(0xDB5C68, 0xF5825A), themed(0xF48849, 0xFDB137),
		themed(0xFEBC2A, 0xF4E83A),
	}
	t = max(0, min(t, 1)) * float64(len(stops)-1)
	i := min(int(t), len(stops)-2)
	from, to := stops[i], stops[i+1]
	share := t - float64(i)
	return Color{blend(from.light, to.light, share), blend(from.dark, to.dark, share)}
}

// blend returns the colour at t, from 0 to 1, of the way from one to another.
func blend(from, to color.NRGBA, t float64) color.NRGBA {
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + t*(float64(b)-float64(a)) + 0.5) }
	return color.NRGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 255}
}
