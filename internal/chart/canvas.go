package chart

import (
	"image"
	"image/color"
	"math"

	"git.sr.ht/~sbinet/gg"
	"golang.org/x/image/font"
)

// A point is a place on the page, with y running down.
type point struct{ x, y float64 }

// A box is a rectangle on the page.
type box struct{ left, top, right, bottom float64 }

func (b box) width() float64  { return b.right - b.left }
func (b box) height() float64 { return b.bottom - b.top }

func (b box) overlaps(other box) bool {
	return b.left < other.right && other.left < b.right && b.top < other.bottom && other.top < b.bottom
}

// A canvas turns page units into pixels.
type canvas struct {
	image *image.RGBA
	pen   *gg.Context
	scale float64
	faces map[textStyle]font.Face
}

func newCanvas(width, height, scale float64) (*canvas, error) {
	faces, err := newFaces(scale)
	if err != nil {
		return nil, err
	}
	c := &canvas{image: image.NewRGBA(image.Rect(0, 0, int(width*scale), int(height*scale))), scale: scale, faces: faces}
	c.pen = gg.NewContextForRGBA(c.image)
	c.pen.SetColor(paper)
	c.pen.Clear()
	return c, nil
}

func (c *canvas) trace(points []point) {
	for _, p := range points {
		c.pen.LineTo(p.x*c.scale, p.y*c.scale)
	}
}

// line joins the points. A lone point becomes a dot.
func (c *canvas) line(points []point, width float64, paint color.Color) {
	if len(points) == 1 {
		c.dot(points[0], width*0.8, paint)
		return
	}
	c.trace(points)
	if c.pen.SetLineCapRound(); len(points) > 2 {
		c.pen.SetLineCapButt() // a round end would close a narrow gap
	}
	c.pen.SetLineWidth(width * c.scale)
	c.pen.SetColor(paint)
	c.pen.Stroke()
}

func (c *canvas) polygon(points []point, paint color.Color) {
	c.trace(points)
	c.pen.SetColor(paint)
	c.pen.Fill()
}

func (c *canvas) dot(p point, radius float64, paint color.Color) {
	c.pen.DrawCircle(p.x*c.scale, p.y*c.scale, radius*c.scale)
	c.pen.SetColor(paint)
	c.pen.Fill()
}

// rect fills whole pixels, at least one each way, so that edges and rules are sharp.
func (c *canvas) rect(b box, paint color.Color) {
	x, y := math.Round(b.left*c.scale), math.Round(b.top*c.scale)
	c.pen.DrawRectangle(x, y, max(1, math.Round(b.right*c.scale)-x), max(1, math.Round(b.bottom*c.scale)-y))
	c.pen.SetColor(paint)
	c.pen.Fill()
}
