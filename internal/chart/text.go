package chart

import (
	"errors"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/font/sfnt"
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

// longestLine is more characters than a line holds.
const longestLine = 200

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
		backwards := unicode.Is(unicode.Hebrew, r) // the font has it, but it would be drawn from left to right
		if err == nil && glyph != 0 && unicode.IsGraphic(r) && !backwards {
			kept = append(kept, r)
		}
		if len(kept) == longestLine {
			break
		}
	}
	return strings.Join(strings.Fields(string(kept)), " ")
}

// measure returns the width of a line in Liberation Sans, whose widths are also
// Arial's and Helvetica's. A character that the font lacks counts as a wide one.
func measure(text string, style textStyle) float64 {
	const em = 1000
	parsed, err := fonts()
	if err != nil {
		return 0
	}
	weight := parsed.regular
	if style.bold {
		weight = parsed.bold
	}
	var buffer sfnt.Buffer
	var width fixed.Int26_6
	for _, r := range text {
		glyph, _ := weight.GlyphIndex(&buffer, r)
		advance, err := weight.GlyphAdvance(&buffer, glyph, fixed.I(em), font.HintingNone)
		if err != nil || glyph == 0 {
			advance = fixed.I(em * 5 / 4)
		}
		width += advance
	}
	return float64(width) / float64(fixed.I(1)) / em * style.size
}

// shorten returns what fits of text within a width.
func shorten(text string, style textStyle, width float64) string {
	rest := []rune(text)
	rest = rest[:min(len(rest), longestLine)]
	text = string(rest)
	for len(rest) > 0 && measure(text, style) > width {
		rest = rest[:len(rest)-1]
		text = strings.TrimSpace(string(rest)) + "…"
	}
	return text
}

// wrap breaks text into lines within a width: between its figures if it can, and else between words.
func wrap(text string, style textStyle, width float64) (lines []string) {
	add := func(piece, joint string) {
		last := len(lines) - 1
		if last >= 0 && measure(lines[last]+joint+piece, style) <= width {
			lines[last] += joint + piece
		} else {
			lines = append(lines, shorten(piece, style, width))
		}
	}
	for figure := range strings.SplitSeq(text, " · ") {
		if measure(figure, style) <= width {
			add(figure, " · ")
			continue
		}
		joint := " · "
		for word := range strings.FieldsSeq(figure) {
			add(word, joint)
			joint = " "
		}
	}
	return lines
}

// A labelRow writes labels from left to right within the scene, and skips those
// that would crowd the one before.
type labelRow struct {
	scene *Scene
	y     float64
	free  float64 // where the next label may start
}

func (r *labelRow) add(text string, x float64) {
	const gap = 7
	half := measure(text, smallText) / 2
	x = max(half+1, min(x, r.scene.Width-half-1))
	if x-half >= r.free {
		r.scene.text(text, point{x, r.y}, centre, smallText, muted)
		r.free = x + half + gap
	}
}
