// Package chart lays training data out as charts.
//
// A [Drawing] is laid out once, at any width, into a [Scene]: shapes, and the
// spots that can be pointed at. The PNG is a scene painted here, and the
// interactive view is a scene painted by a browser, so the two cannot disagree
// and a new chart needs no work in the view.
//
// Values arrive in stored units and are converted by their [Axis]. No reading
// is thinned away: [Reduce] keeps the extremes of whatever it merges, and NaN is
// drawn as a gap.
//
// Painting uses gg, the raster back end of gonum/plot, directly: gonum/plot
// itself parses twelve fonts at start-up and links PDF and LaTeX writers, which
// costs an idle program 6.8 MiB against 0.8.
package chart

import (
	"fmt"
	"math"

	"github.com/mcp-strava/mcp-strava/budget"
)

// An image is laid out on a page and then scaled as a whole, so a small one has
// the same content as a large one.
const (
	pageWidth = 800
	margin    = 14
	headroom  = 50 // for the title and the subtitle

	maxScale = 1.5       // 1,200 pixels wide
	maxArea  = 1_150_000 // pixels; models shrink anything larger before they look at it
	minScale = 0.75      // below this the labels cannot be read
)

// A Drawing is the body of a figure: a [Stack], [Shares] or a [Route].
type Drawing interface {
	// lay adds the drawing to the scene from the top of area down, and returns where it ends.
	lay(s *Scene, area box) (bottom float64)
}

// Lay returns a drawing at a width in CSS pixels, with the spots that can be pointed at.
func Lay(d Drawing, width float64) *Scene {
	s := &Scene{Width: width}
	s.Height = math.Ceil(d.lay(s, box{right: width}))
	return s
}

// A Figure is a drawing under a title. In an image, characters that the font
// lacks, such as emojis, are left out.
type Figure struct {
	Title, Subtitle string
	Drawing
}

func (f Figure) page() *Scene {
	const room = pageWidth - 2*margin
	s := &Scene{Width: pageWidth}
	s.text(shorten(Legible(f.Title), titleText, room), point{margin, 18}, left, titleText, Ink)
	s.text(shorten(Legible(f.Subtitle), plainText, room), point{margin, 38}, left, plainText, muted)
	s.Height = f.lay(s, box{left: margin, top: headroom, right: pageWidth - margin}) + margin/2
	return s
}

// PNG paints the figure as large as is useful, at a cost of at most maxTokens by
// [budget.Image] and in at most maxBytes. It fails if that leaves it too small to read.
func (f Figure) PNG(maxTokens, maxBytes int) ([]byte, error) {
	page := f.page()
	const scaleStep, undershoot = 0.01, 0.95
	scale := min(maxScale, math.Sqrt(maxArea/(page.Width*page.Height)))
	for budget.Image(int(page.Width*scale), int(page.Height*scale)) > maxTokens {
		scale -= scaleStep
		if scale < minScale {
			return nil, fmt.Errorf("%d tokens are too few for a chart that can be read", maxTokens)
		}
	}
	for {
		picture, err := paint(page, scale)
		if err != nil {
			return nil, err
		}
		data, err := encode(picture, maxBytes)
		switch {
		case err != nil || len(data) <= maxBytes:
			return data, err
		case scale == minScale:
			return nil, fmt.Errorf("%d bytes are too few for a chart that can be read", maxBytes)
		}
		// A file grows about as its area does.
		scale = max(minScale, undershoot*scale*math.Sqrt(float64(maxBytes)/float64(len(data))))
	}
}
