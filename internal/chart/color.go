package chart

import (
	"image/color"

	"github.com/mcp-strava/mcp-strava/streams"
)

// A Color is the colour of a line or a bar.
type Color = color.NRGBA

// These are from the palette of Okabe and Ito, whose colours stay apart in every
// common kind of colour blindness.
var (
	Blue       = rgb(0x0072B2)
	Vermillion = rgb(0xD55E00)
	Green      = rgb(0x009E73)
	purple     = rgb(0xB8558C) // darkened, to be read on white
	amber      = rgb(0xC28500) // likewise
	Grey       = rgb(0x6B7280)
	Ink        = rgb(0x1F2937)
)

var (
	paper  = rgb(0xFFFFFF)
	muted  = rgb(0x555E6B)
	rule   = rgb(0xE0E3E8)
	stripe = rgb(0xF4F5F7)
)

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
	case streams.Temperature:
		return amber
	}
	return Grey
}

func rgb(hex uint32) Color {
	return Color{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

func faded(c Color, opacity float64) Color {
	c.A = uint8(255 * opacity)
	return c
}

// ramp returns the colour at t, from 0 to 1, of the plasma scale short of its
// palest yellow. It grows steadily lighter, so its order survives without hue.
func ramp(t float64) Color {
	stops := [...]uint32{0x0D0887, 0x5402A3, 0x8B0AA5, 0xB93289, 0xDB5C68, 0xF48849, 0xFEBC2A}
	t = max(0, min(t, 1)) * float64(len(stops)-1)
	i := min(int(t), len(stops)-2)
	return blend(rgb(stops[i]), rgb(stops[i+1]), t-float64(i))
}

// blend returns the colour at t, from 0 to 1, of the way from one to another.
func blend(from, to Color, t float64) Color {
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + t*(float64(b)-float64(a)) + 0.5) }
	return Color{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 255}
}
