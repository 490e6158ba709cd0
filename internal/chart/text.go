package chart

import (
	"errors"
	"image"
	"image/color"
	"math"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

type textStyle struct {
	size float64
	bold bool
}

var (
	titleText = textStyle{17, true}
	boldText  = textStyle{12.5, true}
	plainText = textStyle{12, false}
	smallText = textStyle{11, false}
)

// Where a text lies in relation to its point, as the share of it that is to the left.
const (
	left   = 0
	centre = 0.5
	right  = 1
)

type fontFamily struct{ regular, bold *opentype.Font }

var fonts = sync.OnceValues(func() (fontFamily, error) {
	regular, errRegular := opentype.Parse(liberationsansregular.TTF)
	bold, errBold := opentype.Parse(liberationsansbold.TTF)
	return fontFamily{regular, bold}, errors.Join(errRegular, errBold)
})

// newFaces returns faces for one canvas: they cannot be shared between goroutines.
func newFaces(scale float64) (map[textStyle]font.Face, error) {
	parsed, err := fonts()
	if err != nil {
		return nil, err
	}
	faces := map[textStyle]font.Face{}
	for _, style := range []textStyle{titleText, boldText, plainText, smallText} {
		weight := parsed.regular
		if style.bold {
			weight = parsed.bold
		}
		face, err := opentype.NewFace(weight, &opentype.FaceOptions{Size: style.size * scale, DPI: 72})
		if err != nil {
			return nil, err
		}
		faces[style] = unkerned{face}
	}
	return faces, nil
}

// unkerned keeps the digits of "11" apart.
type unkerned struct{ font.Face }

func (unkerned) Kern(_, _ rune) fixed.Int26_6 { return 0 }

// Legible returns the start of text on one line, without the characters that
// the font lacks. It has Latin, Greek and Cyrillic letters.
func Legible(text string) string {
	const longest = 200 // characters; more than a line holds
	parsed, err := fonts()
	if err != nil {
		return ""
	}
	var kept []rune
	for _, r := range text {
		if unicode.IsSpace(r) {
			r = ' '
		}
		glyph, err := parsed.regular.GlyphIndex(nil, r)
		if err == nil && glyph != 0 && unicode.IsGraphic(r) && !unicode.Is(unicode.Hebrew, r) { // Hebrew would come out backwards
			kept = append(kept, r)
		}
		if len(kept) == longest {
			break
		}
	}
	return strings.Join(strings.Fields(string(kept)), " ")
}

func (c *canvas) measure(text string, style textStyle) float64 {
	return float64(font.MeasureString(c.faces[style], text)) / 64 / c.scale
}

// shorten returns what can be drawn of text within a width.
func (c *canvas) shorten(text string, style textStyle, width float64) string {
	text = Legible(text)
	for rest := []rune(text); len(rest) > 0 && c.measure(text, style) > width; {
		rest = rest[:len(rest)-1]
		text = strings.TrimSpace(string(rest)) + "…"
	}
	return text
}

// text writes one line, with the middle of its digits at the height of p, and
// returns its width.
func (c *canvas) text(text string, p point, align float64, style textStyle, paint color.Color) float64 {
	width := c.measure(text, style)
	x, baseline := (p.x-align*width)*c.scale, (p.y+0.35*style.size)*c.scale
	drawer := font.Drawer{Dst: c.image, Src: image.NewUniform(paint), Face: c.faces[style], Dot: fixed.P(int(math.Round(x)), int(math.Round(baseline)))}
	drawer.DrawString(text)
	return width
}

// A labelRow writes labels from left to right, and skips those that would touch
// the one before.
type labelRow struct {
	*canvas
	y, taken float64
}

func (r *labelRow) add(text string, x float64, paint color.Color) {
	half := r.measure(text, smallText) / 2
	if x = min(x, pageWidth-half-2); x-half >= r.taken+4 {
		r.text(text, point{x, r.y}, centre, smallText, paint)
		r.taken = x + half
	}
}
