package chart

import (
	"iter"
	"math"
	"slices"
)

// A Line joins points. A NaN in Y is a gap.
type Line struct {
	X, Y     []float64
	Min, Max []float64 // if not nil, a pale band around the line
	Color    Color
	Fill     bool     // shade down to the floor, or to zero on an axis that has it
	Thin     bool     // it is secondary to another line
	Labels   []string // if not nil, points are dots, and these are written above them
}

func (l Line) extents(x, y *extent) {
	x.include(l.X...)
	for _, values := range [][]float64{l.Y, l.Min, l.Max} {
		y.include(values...)
	}
}

// runs yields the start and the end of each stretch of values without a NaN.
func runs(values []float64) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		start := 0
		for i := range len(values) + 1 {
			if i < len(values) && !math.IsNaN(values[i]) {
				continue
			}
			if i > start && !yield(start, i) {
				return
			}
			start = i + 1
		}
	}
}

func (l Line) draw(c *canvas, x, y scale) {
	width := 1.3
	if l.Thin {
		width = 1
	} else if len(l.X) < 200 {
		width = 2
	}
	for start, end := range runs(l.Y) {
		path := func(values []float64) []point {
			points := make([]point, end-start)
			for i := range points {
				points[i] = point{x.at(l.X[start+i]), y.at(values[start+i])}
			}
			return points
		}
		line := path(l.Y)
		if l.Fill {
			base := y.from
			if y.Zero {
				base = y.at(0)
			}
			c.polygon(append(path(l.Y), point{line[len(line)-1].x, base}, point{line[0].x, base}), faded(l.Color, 0.22))
		}
		if l.Min != nil {
			lower, upper := path(l.Min), path(l.Max)
			slices.Reverse(lower)
			outline := slices.Concat(upper, lower, upper[:1])
			c.polygon(outline, faded(l.Color, 0.2))
			c.line(outline, 0.6, faded(l.Color, 0.3)) // a spike has no area to fill
		}
		c.line(line, width, l.Color)
	}
	var labels labelRow
	for i, label := range l.Labels {
		if p := (point{x.at(l.X[i]), y.at(l.Y[i])}); label != "" && !math.IsNaN(p.y) {
			c.dot(p, 3, l.Color)
			labels.canvas, labels.y = c, p.y-12
			labels.add(label, p.x+c.measure(label, smallText)/2-1, Ink)
		}
	}
}

// Bars rise from the floor of a panel.
type Bars struct {
	Bars     []Bar
	Color    Color
	Pale     float64 // from 0 to 0.85, for bars behind a line
	Labelled bool    // each shows its value, where that fits
}

// A Bar covers a stretch of the horizontal axis. One whose Value is NaN is not drawn.
type Bar struct{ From, To, Value float64 }

func (b Bars) extents(x, y *extent) {
	for _, bar := range b.Bars {
		x.include(bar.From, bar.To)
		y.include(bar.Value)
	}
}

func (b Bars) draw(c *canvas, x, y scale) {
	var taken []box // by bars and labels
	var values []float64
	for _, bar := range b.Bars {
		if math.IsNaN(bar.Value) || bar.Value == 0 && !b.Labelled {
			continue
		}
		shape := box{x.at(bar.From), y.at(bar.Value), x.at(bar.To), y.from}
		inset := min(1, shape.width()/6)
		shape.left, shape.right = shape.left+inset, shape.right-inset
		c.rect(shape, blend(b.Color, paper, b.Pale+0.15))
		taken, values = append(taken, shape), append(values, bar.Value)
	}
	if !b.Labelled {
		return
	}
	for i, value := range values {
		label := y.Style.Number(y.Quantity, value)
		at, half := point{(taken[i].left + taken[i].right) / 2, taken[i].top - 8}, c.measure(label, smallText)/2+0.5
		if room := (box{at.x - half, at.y - 5, at.x + half, at.y + 5}); !slices.ContainsFunc(taken, room.overlaps) {
			c.text(label, at, centre, smallText, Ink)
			taken = append(taken, box{room.left - 2, room.top, room.right + 2, room.bottom})
		}
	}
}
