package chart

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/png"
	"maps"
	"slices"
	"sort"
)

// encode writes a picture as a PNG with a palette, which is a third of the size
// of one without. It gives up shades until the file is within maxBytes, and
// returns the smallest file if none is.
func encode(picture *image.RGBA, maxBytes int) ([]byte, error) {
	counts := map[color.RGBA]int{}
	eachRun(picture, func(c color.RGBA, start, end int) { counts[c] += end - start })
	commonest := slices.SortedFunc(maps.Keys(counts), func(a, b color.RGBA) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a.R, b.R), cmp.Compare(a.G, b.G), cmp.Compare(a.B, b.B))
	})
	// A colour that fills an area means something, however like another it is.
	const areaPixels = 1000
	fills := sort.Search(len(commonest), func(i int) bool { return counts[commonest[i]] < areaPixels })
	var out bytes.Buffer
	for _, tolerance := range []int{10, 20, 36} {
		out.Reset()
		if err := png.Encode(&out, withPalette(picture, commonest, fills, tolerance)); err != nil {
			return nil, err
		}
		if out.Len() <= maxBytes {
			break
		}
	}
	return out.Bytes(), nil
}

// eachRun visits the runs of pixels of one colour, by their numbers in the picture.
func eachRun(picture *image.RGBA, visit func(c color.RGBA, start, end int)) {
	at := func(i int) [4]byte { return [4]byte(picture.Pix[4*i:]) }
	start, n := 0, len(picture.Pix)/4
	for i := 1; i <= n; i++ {
		c := at(start)
		if i == n || at(i) != c {
			visit(color.RGBA{c[0], c[1], c[2], c[3]}, start, i)
			start = i
		}
	}
}

// withPalette keeps the commonest colours exact, the first few of them whatever the
// tolerance, and replaces any other that is within tolerance of one that is kept.
func withPalette(picture *image.RGBA, commonest []color.RGBA, few, tolerance int) *image.Paletted {
	const mostColors = 256
	var kept []color.RGBA
	nearest := func(c color.RGBA) (place, squared int) {
		squared = 1 << 30
		for i, k := range kept {
			r, g, b := int(c.R)-int(k.R), int(c.G)-int(k.G), int(c.B)-int(k.B)
			distance := r*r + g*g + b*b
			if distance < squared {
				place, squared = i, distance
			}
		}
		return place, squared
	}
	out := image.NewPaletted(picture.Rect, nil)
	places := make(map[color.RGBA]uint8, len(commonest))
	for i, c := range commonest {
		place, squared := nearest(c)
		if (i < few || squared > tolerance*tolerance) && len(kept) < mostColors {
			place = len(kept)
			kept = append(kept, c)
			out.Palette = append(out.Palette, c)
		}
		places[c] = uint8(place)
	}
	eachRun(picture, func(c color.RGBA, start, end int) {
		place := places[c]
		for i := start; i < end; i++ {
			out.Pix[i] = place
		}
	})
	return out
}
