// Package chart draws training data as PNG images that fit a token budget.
//
// A chart is laid out on a page 800 units wide and then scaled as a whole, so a
// small image has the same content as a large one. Values arrive in stored
// units and are converted by their [Axis]. No reading is thinned away: [Reduce]
// keeps the extremes of whatever it merges, and NaN is drawn as a gap.
//
// Drawing uses gg, the raster back end of gonum/plot, directly: gonum/plot
// itself parses twelve fonts at start-up and links PDF and LaTeX writers.
package chart

import (
	"bytes"
	"fmt"
	"image/png"
	"math"

	"github.com/mcp-strava/mcp-strava/budget"
)

const (
	pageWidth = 800
	margin    = 14
	headroom  = 54 // for the title and the subtitle

	maxScale = 1.5       // 1,200 pixels wide
	maxArea  = 1_150_000 // pixels; models shrink anything larger before they look at it
	minScale = 0.75      // below this the labels cannot be read
)

// A Drawing is the body of a figure: a [Stack], [Shares] or a [Route].
type Drawing interface {
	height() float64
	draw(c *canvas, area box)
}

// A Figure is a drawing under a title. Characters that the font lacks, such as
// emojis, are left out, and a text that is too long ends in an ellipsis.
type Figure struct {
	Title, Subtitle string
	Drawing
}

// PNG draws the figure as large as is useful, at a cost of at most maxTokens by
// [budget.Image]. It fails if that leaves it too small to read.
func (f Figure) PNG(maxTokens int) ([]byte, error) {
	height := headroom + f.height() + margin/2
	scale := min(maxScale, math.Sqrt(maxArea/(pageWidth*height)))
	for budget.Image(int(pageWidth*scale), int(height*scale)) > maxTokens {
		if scale -= 0.01; scale < minScale {
			return nil, fmt.Errorf("%d tokens are too few for a chart that can be read", maxTokens)
		}
	}
	c, err := newCanvas(pageWidth, height, scale)
	if err != nil {
		return nil, err
	}
	const room = pageWidth - 2*margin
	c.text(c.shorten(f.Title, titleText, room), point{margin, 18}, left, titleText, Ink)
	c.text(c.shorten(f.Subtitle, plainText, room), point{margin, 38}, left, plainText, muted)
	f.draw(c, box{margin, headroom, pageWidth - margin, headroom + f.height()})

	var out bytes.Buffer
	if err := png.Encode(&out, c.image); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}
