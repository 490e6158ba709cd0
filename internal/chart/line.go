package chart

import (
	"iter"
	"math"
	"slices"
	"sort"
)

// A Line joins points. A NaN in Y is a gap.
type Line struct {
	Name     string // if the panel's label does not say what it is
	X, Y     []float64
	Min, Max []float64 // if not nil, a pale band around the line
	// Edges, if not nil, say that point i stands for all from Edges[i] to Edges[i+1].
	// Otherwise the line has a reading at its points alone.
	Edges []float64
	Color Color
	Fill  bool // shade down to the floor, or to zero on an axis that has it
	Thin  bool // it is secondary to another line
	Dots  bool // every point is marked
	Apart bool // the points are not joined
	// Guide, if set, names in the legend a line that is no reading, such as a fitted one.
	Guide   string
	Partial []bool // if not nil, which dots cover less than their neighbours, and are drawn hollow

	Texts  []string // if not nil, what each point reads when it is pointed at
	Labels []string // if not nil, points with a label are dots, and it is written beside them
	Under  []bool   // if not nil, which labels go below the line, to be clear of another
}

func (l Line) series() Series { return Series{l.Name, l.Color} }

func (l Line) extents(x, y *extent) {
	x.include(l.X...)
	for _, values := range [][]float64{l.Y, l.Min, l.Max} {
		y.include(values...)
	}
}

func (l Line) spare() (below, above float64) {
	switch {
	case l.Under != nil:
		return 0.12, 22
	case l.Labels != nil:
		return 0.06, 22
	}
	return 0.06, 0
}

// runs yields the start and the end of each stretch of values without a NaN.
func runs(values []float64) iter.Seq2[int, int] {
	return runsOf(len(values), func(i int) bool { return !math.IsNaN(values[i]) })
}

// runsOf yields the start and the end of each stretch of the numbers below n for which holds is true.
func runsOf(n int, holds func(i int) bool) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		start := 0
		for i := range n + 1 {
			if i < n && holds(i) {
				continue
			}
			if i > start && !yield(start, i) {
				return
			}
			start = i + 1
		}
	}
}

// crawls reports whether point i is a pace, but slower than the scale reaches.
func (l Line) crawls(y scale, i int) bool { return y.below(l.Y[i]) && !y.stands(l.Y[i]) }

func (l Line) legend(y scale) (entries []Entry) {
	if l.Guide != "" {
		return []Entry{{Label: l.Guide, Color: Ink, sign: threadSign}}
	}
	if slices.Contains(l.Partial, true) {
		entries = append(entries, Entry{Label: partial, Color: Grey, sign: ringSign})
	}
	if slices.ContainsFunc(l.Y, y.stands) {
		entries = append(entries, standingEntry)
	}
	for i := range l.Y {
		if l.crawls(y, i) {
			return append(entries, Entry{Label: "slower than the scale", Color: l.Color, sign: stripSign})
		}
	}
	return entries
}

// dotCover is the width of the sign that stands for a dot.
const dotCover = 4

// cover returns the boxes, as high as the panel, of the points for which holds is true.
func (l Line) cover(x, y scale, holds func(i int) bool) (boxes []box) {
	if l.Dots { // nothing is known of the time between them
		for i, at := range l.X {
			if holds(i) {
				boxes = append(boxes, box{x.at(at) - dotCover/2, y.to, x.at(at) + dotCover/2, y.from})
			}
		}
		return boxes
	}
	for start, end := range runsOf(len(l.Y), holds) {
		from, to := l.X[start], l.X[end-1]
		if l.Edges != nil {
			from, to = l.Edges[start], l.Edges[end]
		}
		boxes = append(boxes, box{x.at(from), y.to, x.at(to), y.from})
	}
	return boxes
}

func (l Line) path(x, y scale, values []float64, start, end int) []point {
	points := make([]point, end-start)
	for i := range points {
		points[i] = point{x.at(l.X[start+i]), y.at(values[start+i])}
	}
	return points
}

func (l Line) draw(s *Scene, x, y scale, taken *[]box) {
	// A line along the floor would read as a steady pace, so what is off the scale is marked instead.
	s.rects(standing, standingEntry.Color, l.cover(x, y, func(i int) bool { return y.stands(l.Y[i]) })...)
	strips := l.cover(x, y, func(i int) bool { return l.crawls(y, i) })
	for i := range strips {
		strips[i].top = y.from - stripHeight
	}
	s.rects("off the scale", faded(l.Color, stripOpacity), strips...)
	if !l.Apart {
		l.drawPath(s, x, y)
	}
	l.drawMarks(s, x, y, taken)
}

// drawPath joins the points, over their shading and their band.
func (l Line) drawPath(s *Scene, x, y scale) {
	const fewPoints = 200
	line := Shape{Name: "line", Stroke: l.Color, Width: 1.3}
	switch {
	case l.Thin:
		line.Width = 1
	case len(l.X) < fewPoints && x.to-x.from > 4*float64(len(l.X)):
		line.Width = 2
	}
	dots := Shape{Name: "dots", Stroke: l.Color, Width: 3, Round: true}
	fill := Shape{Fill: faded(l.Color, 0.2)}
	band := Shape{Fill: faded(l.Color, 0.2), Stroke: faded(l.Color, 0.3), Width: 0.6} // a spike has no area to fill
	known := func(i int) bool { return i >= 0 && i < len(l.Y) && !math.IsNaN(l.Y[i]) }
	for start, end := range runsOf(len(l.Y), func(i int) bool { return known(i) && !y.below(l.Y[i]) }) {
		// The line goes down to the floor where it leaves the scale.
		if known(start - 1) {
			start--
		}
		if known(end) {
			end++
		}
		path := l.path(x, y, l.Y, start, end)
		if len(path) == 1 {
			dots.Paths = append(dots.Paths, path)
			continue
		}
		line.Paths = append(line.Paths, path)
		if l.Fill {
			base := []point{{path[len(path)-1].x, y.base()}, {path[0].x, y.base()}}
			fill.Paths = append(fill.Paths, slices.Concat(path, base))
		}
	}
	if l.Min != nil {
		for start, end := range runsOf(len(l.Y), func(i int) bool { return known(i) && !y.below(l.Max[i]) }) {
			lower, upper := l.path(x, y, l.Min, start, end), l.path(x, y, l.Max, start, end)
			slices.Reverse(lower)
			band.Paths = append(band.Paths, slices.Concat(upper, lower, upper[:1]))
		}
	}
	for _, shape := range []Shape{fill, band, line, dots} {
		s.add(shape)
	}
}

// drawMarks draws the points that are dots, and their labels.
func (l Line) drawMarks(s *Scene, x, y scale, taken *[]box) {
	dots := Shape{Name: "dots", Stroke: l.Color, Width: 6, Round: true}
	if l.Dots {
		dots.Width = tenths(max(3.5, min(7, (x.to-x.from)/float64(len(l.X)))))
	}
	holes := Shape{Name: partial, Stroke: paper, Width: tenths(0.6 * dots.Width), Round: true}
	for i, v := range l.Y {
		labelled := l.Labels != nil && l.Labels[i] != ""
		if math.IsNaN(v) || y.below(v) || !labelled && !l.Dots {
			continue
		}
		p := point{x.at(l.X[i]), y.at(v)}
		dots.Paths = append(dots.Paths, []point{p})
		if l.Partial != nil && l.Partial[i] {
			holes.Paths = append(holes.Paths, []point{p})
		}
		if !labelled {
			continue
		}
		// A curve falls to the right, so that is where there is room above it.
		beside := point{measure(l.Labels[i], smallText)/2 - 1, -12}
		paint := Ink
		if l.Under != nil {
			paint = l.Color
			if l.Under[i] {
				beside = point{-beside.x, -beside.y}
			}
		}
		label(s, x, l.Labels[i], point{p.x + beside.x, p.y + beside.y}, paint, taken)
	}
	s.add(dots)
	s.add(holes)
}

// label writes a value around a point, clear of the vertical axis's labels, unless the place is taken.
func label(s *Scene, x scale, text string, at point, paint Color, taken *[]box) {
	half := measure(text, smallText)/2 + 0.5
	at.x = max(x.from+half, min(at.x, s.Width-half))
	room := box{at.x - half, at.y - 6, at.x + half, at.y + 6}
	if !slices.ContainsFunc(*taken, room.overlaps) {
		s.text(text, at, centre, smallText, paint)
		*taken = append(*taken, box{room.left - 3, room.top, room.right + 3, room.bottom})
	}
}

func (l Line) read(column int, at float64, y scale) (text string, height float64) {
	i, found := slices.BinarySearch(l.X, at)
	if column < len(l.X) && l.X[column] == at {
		i = column // over distance, the points of a stop are all in one place
	}
	if !found && l.Edges != nil && at >= l.Edges[0] {
		i = sort.SearchFloat64s(l.Edges[1:], at)
		found = i < len(l.X)
	}
	switch {
	case l.Guide != "", !found && l.Edges == nil:
		return "", 0
	case !found:
		return noReading, 0
	}
	text = y.Text(l.Y[i])
	switch {
	case l.Texts != nil:
		text = l.Texts[i]
	case l.Min != nil && y.Text(l.Min[i]) != y.Text(l.Max[i]):
		text += " (" + y.Text(l.Min[i]) + " to " + y.Text(l.Max[i]) + ")"
	}
	if math.IsNaN(l.Y[i]) || y.below(l.Y[i]) {
		return text, 0
	}
	return text, y.at(l.Y[i])
}
