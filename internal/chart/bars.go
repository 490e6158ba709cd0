package chart

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Bars rise from the floor of a panel, or from zero on an axis that has it.
type Bars struct {
	Name     string // if the panel's label does not say what they are
	Bars     []Bar
	Color    Color
	Labelled bool // each shows its value, where that fits
}

// A Bar covers a range of the horizontal axis. One whose Value is NaN is not drawn.
type Bar struct {
	From, To, Value float64
	Base            float64 // the height of the bars that it stands on
	Partial         bool    // it covers less than its neighbours, and is drawn hollow
	Text            string  // what it reads when it is pointed at, if not its value; its first word is its label
}

const partial = "partial"

func (b Bars) series() Series { return Series{b.Name, b.Color} }

func (b Bars) extents(x, y *extent) {
	for _, bar := range b.Bars {
		x.include(bar.From, bar.To)
		y.include(bar.Base + bar.Value)
	}
}

// spare gives the shortest bar a body, and labels their headroom.
func (b Bars) spare() (below, above float64) {
	if b.Labelled {
		return 0.35, 24
	}
	return 0.06, 0
}

func (b Bars) legend(y scale) (entries []Entry) {
	if slices.ContainsFunc(b.Bars, func(bar Bar) bool { return y.stands(bar.Value) }) {
		entries = append(entries, standingEntry)
	}
	hollow := func(bar Bar) bool { return bar.Partial && !math.IsNaN(bar.Value) && !y.stands(bar.Value) }
	if slices.ContainsFunc(b.Bars, hollow) {
		entries = append(entries, Entry{Label: partial, Color: Grey, sign: hollowSign})
	}
	return entries
}

func (b Bars) draw(s *Scene, x, y scale, taken *[]box) {
	var whole, hollow, stood []box
	var tops []point
	var labels []string
	for _, bar := range b.Bars {
		if math.IsNaN(bar.Value) {
			continue
		}
		base := y.base()
		if bar.Base != 0 {
			base = y.at(bar.Base)
		}
		end := y.at(bar.Base + bar.Value)
		shape := box{x.at(bar.From), min(base, end), x.at(bar.To), max(base, end)}
		inset := min(1, shape.width()/6)
		shape.left, shape.right = shape.left+inset, shape.right-inset
		switch {
		case y.stands(bar.Value):
			stood = append(stood, box{shape.left, y.to, shape.right, y.from})
			continue
		case bar.Value == 0 && y.Zero: // it has a label, but no body
		case bar.Partial:
			hollow = append(hollow, shape)
		default:
			whole = append(whole, shape)
		}
		tops = append(tops, point{(shape.left + shape.right) / 2, shape.top - 8})
		number, _, _ := strings.Cut(cmp.Or(bar.Text, y.Text(bar.Value)), " ")
		labels = append(labels, number)
	}
	s.rects(standing, standingEntry.Color, stood...)
	s.rects("bars", faded(b.Color, 0.85), whole...)
	s.hollow(partial, b.Color, hollow...)
	if !b.Labelled {
		return
	}
	*taken = slices.Concat(*taken, whole, hollow)
	for i, top := range tops {
		label(s, x, labels[i], top, Ink, taken)
	}
}

// hollow draws boxes as outlines around a pale fill.
func (s *Scene) hollow(name string, paint Color, boxes ...box) {
	shape := Shape{Name: name, Fill: faded(paint, 0.25), Stroke: paint, Width: 1}
	for _, b := range boxes {
		shape.Paths = append(shape.Paths, append(b.corners(), point{b.left, b.top}))
	}
	s.add(shape)
}

func (b Bars) read(_ int, at float64, y scale) (text string, height float64) {
	for _, bar := range b.Bars {
		if bar.From <= at && at < bar.To {
			return cmp.Or(bar.Text, y.Text(bar.Value)), 0
		}
	}
	return "", 0
}
