package chart

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

const mostBytes = 100_000

func render(t *testing.T, d Drawing, maxTokens int) (image.Image, int) {
	t.Helper()
	data, err := Figure{Title: "Title", Drawing: d}.PNG(maxTokens, mostBytes)
	if err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return img, len(data)
}

// painted returns the box around the pixels of a region that are tinted red.
func painted(img image.Image, region image.Rectangle) (found image.Rectangle) {
	for y := region.Min.Y; y < region.Max.Y; y++ {
		for x := region.Min.X; x < region.Max.X; x++ {
			if r, _, b, _ := img.At(x, y).RGBA(); r > b+0x1800 {
				found = found.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return found
}

func TestSpikeAndGapReachThePixels(t *testing.T) {
	times, temps := steady(100_000)
	temps[25_000] = 60
	for i := 74_000; i < 76_000; i++ {
		temps[i] = math.NaN()
	}
	set := temperatures(t, times, temps)
	line := Reduce(set, set.All(), streams.Time, []streams.Key{streams.Temperature}, 360).Line(0, Vermillion)
	img, _ := render(t, Stack{Panels: []Panel{{Layers: []Layer{line}}}}, 500)

	all := painted(img, img.Bounds())
	at := func(share float64) image.Rectangle {
		x := all.Min.X + int(share*float64(all.Dx()))
		return painted(img, image.Rect(x-3, all.Min.Y, x+3, all.Max.Y))
	}
	spike, level, gap := at(0.25).Dy(), at(0.5).Dy(), at(0.75).Dy()
	if spike < img.Bounds().Dy()/2 || level < 1 || level > 4 || gap != 0 {
		t.Errorf("the spike is %d pixels high, the level line %d and the gap %d", spike, level, gap)
	}
}

func TestImageFitsAnyBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var tallest Stack // and noise is the worst case for the file's size
	for range 8 {
		line := Line{Color: Blue}
		for i := range 400 {
			v := random.Float64()
			line.X, line.Y = append(line.X, float64(i)), append(line.Y, v)
			line.Min, line.Max = append(line.Min, v-random.Float64()), append(line.Max, v+random.Float64())
		}
		tallest.Panels = append(tallest.Panels, Panel{Layers: []Layer{line}})
	}
	for _, maxTokens := range []int{500, 777, 100_000} {
		img, size := render(t, tallest, maxTokens)
		w, h := img.Bounds().Dx(), img.Bounds().Dy()
		if w*h > 750*maxTokens || w*h > 1_150_000 || w < 640 || w > 1568 || size > mostBytes {
			t.Errorf("for %d tokens the image is %d × %d and %d bytes", maxTokens, w, h, size)
		}
	}
	if _, err := (Figure{Drawing: tallest}).PNG(200, mostBytes); err == nil {
		t.Error("an image too small to read was drawn")
	}
}

func TestTicks(t *testing.T) {
	run, miles := units.Style{Gait: units.OnFoot}, units.Style{System: units.Imperial, Gait: units.OnFoot}
	day := func(y int, m time.Month, d int) float64 { return Day(time.Date(y, m, d, 0, 0, 0, 0, time.UTC)) }
	for _, c := range []struct {
		name   string
		axis   Axis
		values extent
		want   string // from the bottom up
	}{
		{"faster is up", Axis{Style: run, Quantity: units.Pace}, extent{1000.0 / 360, 1000.0 / 240}, "6:00|5:30|5:00|4:30|4:00"},
		{"a stop does not stretch a pace", Axis{Style: run, Quantity: units.Pace, Slowest: 1000.0 / 420}, extent{0, 1000.0 / 240}, "7:00|6:00|5:00|4:00"},
		{"per mile", Axis{Style: miles, Quantity: units.Pace}, extent{units.Mile / 600, units.Mile / 420}, "10:00|9:00|8:00|7:00"},
		{"steps, not strides", Axis{Style: run, Quantity: units.Cadence}, extent{80, 90}, "160|165|170|175|180"},
		{"below sea level", Axis{Quantity: units.Elevation}, extent{-20, 20}, "-20|-10|0|10|20"},
		{"fractions", Axis{Quantity: units.Distance}, extent{100, 500}, "0.1|0.2|0.3|0.4|0.5"},
		{"hours", Axis{Quantity: units.Time}, extent{0, 3 * 3600}, "0:00:00|1:00:00|2:00:00|3:00:00"},
		{"Mondays", Axis{Dates: true}, extent{day(2026, 6, 3), day(2026, 6, 24)}, "8 Jun|15 Jun|22 Jun"},
		{"quarters", Axis{Dates: true}, extent{day(2025, 6, 3), day(2026, 6, 3)}, "Jul 2025|Oct 2025|Jan 2026|Apr 2026"},
	} {
		var got []string
		marks := c.axis.lay(c.values, 0, 0, 0, 100).marks(20)
		for _, m := range marks {
			got = append(got, m.label)
		}
		if diff := cmp.Diff(c.want, strings.Join(got, "|")); diff != "" {
			t.Errorf("%s: %s", c.name, diff)
		}
		if !slices.IsSortedFunc(marks, func(a, b mark) int { return int(a.place - b.place) }) {
			t.Errorf("%s: out of order: %v", c.name, marks)
		}
	}
}

// A square kilometre must look square at 60° north, and be whole across the date line.
func TestRouteKeepsItsShape(t *testing.T) {
	const north, east = 0.009, 0.018 // degrees in a kilometre there
	set := newSet(t, streams.Data{
		Columns:    map[streams.Key][]float64{streams.LatLng: {0, 60, 60, math.NaN(), 60 + north, 60 + north}},
		Longitudes: []float64{0, 180 - east/2, -180 + east/2, math.NaN(), -180 + east/2, 180 - east/2},
	})
	r := NewRoute(set, set.All())
	if w, h := r.east.hi-r.east.lo, r.south.hi-r.south.lo; math.Abs(w-1000) > 5 || math.Abs(h-1000) > 5 {
		t.Errorf("the square is %.0f m by %.0f m", w, h)
	}
	if r.points[2].x < r.points[1].x || r.points[4].y > r.points[2].y {
		t.Errorf("east is not to the right, or north not up: %v", r.points)
	}
}

func TestLegible(t *testing.T) {
	for text, want := range map[string]string{
		"Café 🚴\n6 × 800 m": "Café 6 × 800 m", "Забег\x00\u202e": "Забег", "朝のラン": "",
		strings.Repeat("a", 1<<20): strings.Repeat("a", 200),
	} {
		if got := Legible(text); got != want {
			t.Errorf("Legible(%.20q) = %.20q, want %.20q", text, got, want)
		}
	}
}

// Two pale fills are closer than the palette's tolerance, and still mean different things.
func TestFillsKeepTheirColours(t *testing.T) {
	picture := image.NewRGBA(image.Rect(0, 0, 100, 90))
	fills := []color.RGBA{{255, 255, 255, 255}, {243, 243, 245, 255}, {241, 222, 232, 255}}
	for i, fill := range fills {
		draw.Draw(picture, image.Rect(0, 30*i, 100, 30*i+30), image.NewUniform(fill), image.Point{}, draw.Src)
	}
	data, err := encode(picture, 1) // as small as it can be
	if err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	for i, fill := range fills {
		if got := color.RGBAModel.Convert(img.At(0, 30*i)); got != fill {
			t.Errorf("%v became %v", fill, got)
		}
	}
}
