package chart

import (
	"image"
	"math"
	"slices"

	"git.sr.ht/~sbinet/gg"
	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
)

// A canvas turns page units into pixels, in the light theme.
type canvas struct {
	image *image.RGBA
	pen   *gg.Context
	scale float64
	faces map[textStyle]font.Face
}

func paint(s *Scene, scale float64) (*image.RGBA, error) {
	faces, err := newFaces(scale)
	if err != nil {
		return nil, err
	}
	pixels := image.NewRGBA(image.Rect(0, 0, int(s.Width*scale), int(s.Height*scale)))
	c := canvas{image: pixels, pen: gg.NewContextForRGBA(pixels), scale: scale, faces: faces}
	c.pen.SetColor(paper.light)
	c.pen.Clear()
	for _, shape := range s.Shapes {
		if shape.Text != "" {
			c.write(shape)
			continue
		}
		if shape.Fill != (Color{}) {
			c.fill(shape)
		}
		if shape.Stroke != (Color{}) {
			c.stroke(shape)
		}
	}
	return pixels, nil
}

func (c canvas) trace(path []point) {
	c.pen.NewSubPath()
	for _, p := range path {
		c.pen.LineTo(p.x*c.scale, p.y*c.scale)
	}
}

func (c canvas) fill(shape Shape) {
	// The rasterizer searches each row from the left, so bars go in fastest from the right.
	for _, path := range slices.Backward(shape.Paths) {
		if !shape.Sharp {
			c.trace(path)
			continue
		}
		corner, opposite := path[0], path[2]
		whole := func(from, to float64) (start, length float64) {
			start = math.Round(from * c.scale)
			if to-from < 1.01 { // every rule is as thick as any other
				return start, 1
			}
			return start, max(1, math.Round(to*c.scale)-start)
		}
		x, width := whole(corner.x, opposite.x)
		y, height := whole(corner.y, opposite.y)
		c.pen.DrawRectangle(x, y, width, height)
	}
	c.pen.SetColor(shape.Fill.light)
	c.pen.Fill()
}

func (c canvas) stroke(shape Shape) {
	c.pen.SetColor(shape.Stroke.light)
	c.pen.SetLineWidth(shape.Width * c.scale)
	c.pen.SetLineCapButt()
	if shape.Round {
		c.pen.SetLineCapRound()
	}
	for _, path := range shape.Paths {
		if len(path) == 1 {
			c.pen.DrawCircle(path[0].x*c.scale, path[0].y*c.scale, shape.Width/2*c.scale)
			c.pen.Fill()
		}
	}
	for _, path := range shape.Paths {
		c.trace(path)
	}
	c.pen.Stroke()
}

func (c canvas) write(shape Shape) {
	style := textStyle{shape.Size, shape.Bold}
	text := Legible(shape.Text)
	x := shape.At.x - shape.Align*measure(text, style)
	drawer := font.Drawer{
		Dst: c.image, Src: image.NewUniform(shape.Fill.light), Face: c.faces[style],
		Dot: fixed.P(int(math.Round(x*c.scale)), int(math.Round(shape.At.y*c.scale))),
	}
	drawer.DrawString(text)
}
