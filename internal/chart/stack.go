package chart

import "math"

// A Stack is panels one above the other, on a shared horizontal axis.
type Stack struct {
	X        Axis
	Panels   []Panel
	Legend   []Entry
	Sections []Section // drawn as stripes behind every panel
	Sectors  string    // what the sections are, such as "Lap"
}

// A Panel is layers on one vertical axis, under that axis's label.
type Panel struct {
	Y      Axis
	Color  Color  // of the label
	Note   string // figures, at the other end of the label's line
	Short  bool   // it is background to the others, and takes less room
	Layers []Layer
}

// A Layer is a [Line] or [Bars].
type Layer interface {
	extents(x, y *extent)
	draw(c *canvas, x, y scale)
}

// An Entry says what a colour stands for.
type Entry struct {
	Label string
	Color Color
}

// A Section is a labelled stretch of the horizontal axis.
type Section struct {
	From, To float64
	Label    string
}

const (
	gutter     = 44 // for the labels of the vertical axis
	rowHeight  = 18 // of a line of text
	panelHead  = 23
	axisHeight = 38
)

// shares returns each panel's height relative to a full one, and their sum.
func (s Stack) shares() (shares []float64, sum float64) {
	for _, p := range s.Panels {
		share := 1.0
		if p.Short && len(s.Panels) > 1 {
			share = 0.7
		}
		shares, sum = append(shares, share), sum+share
	}
	return shares, sum
}

func (s Stack) height() float64 {
	_, sum := s.shares()
	return min(300+75*sum, 650)
}

func (s Stack) draw(c *canvas, area box) {
	area.left += gutter
	if len(s.Legend) > 0 {
		s.drawLegend(c, area)
		area.top += rowHeight
	}
	xs, ys := noExtent(), make([]extent, len(s.Panels))
	for i, p := range s.Panels {
		ys[i] = noExtent()
		for _, layer := range p.Layers {
			layer.extents(&xs, &ys[i])
		}
	}
	spare := 0.0
	if s.X.Log {
		spare = 0.03 // for the labels of the first and the last point
	}
	x := s.X.lay(xs, spare, spare, area.left, area.right)
	if len(s.Sections) > 0 {
		s.drawSectionLabels(c, x, area.top)
		area.top += rowHeight
	}

	shares, sum := s.shares()
	unit := (area.height() - axisHeight - panelHead*float64(len(s.Panels))) / sum
	frame := box{area.left, 0, area.right, area.top}
	for i, p := range s.Panels {
		frame.top = frame.bottom + panelHead
		frame.bottom = frame.top + unit*shares[i]
		s.drawStripes(c, x, frame)
		p.draw(c, frame, x, ys[i])
	}

	labels := labelRow{canvas: c, y: frame.bottom + 13}
	for _, m := range x.marks(70) {
		c.rect(box{m.place, frame.bottom, m.place, frame.bottom + 4}, muted)
		labels.add(m.label, m.place, muted)
	}
	c.text(s.X.Label, point{(area.left + area.right) / 2, frame.bottom + 30}, centre, plainText, muted)
}

func (s Stack) drawLegend(c *canvas, area box) {
	at := point{area.left, area.top + 7}
	for _, e := range s.Legend {
		c.line([]point{at, {at.x + 16, at.y}}, 3.5, e.Color)
		label := c.shorten(e.Label, plainText, area.width()/float64(len(s.Legend))-44)
		at.x += 44 + c.text(label, point{at.x + 23, at.y}, left, plainText, Ink)
	}
}

func (s Stack) drawSectionLabels(c *canvas, x scale, top float64) {
	row := box{x.from, top, x.to, top + rowHeight - 2}
	s.drawStripes(c, x, row)
	labels := labelRow{canvas: c, y: top + rowHeight/2 - 1}
	c.text(s.Sectors, point{x.from - 6, labels.y}, right, smallText, muted)
	for _, section := range s.Sections {
		labels.add(section.Label, (x.at(section.From)+x.at(section.To))/2, muted)
	}
}

func (s Stack) drawStripes(c *canvas, x scale, frame box) {
	for i, section := range s.Sections {
		if i%2 == 1 {
			c.rect(box{x.at(section.From), frame.top, x.at(section.To), frame.bottom}, stripe)
		}
	}
}

func (p Panel) draw(c *canvas, frame box, x scale, values extent) {
	room := frame.width() - 12 - c.text(p.Y.Label, point{frame.left, frame.top - 9}, left, boldText, p.Color)
	c.text(c.shorten(p.Note, plainText, room), point{frame.right, frame.top - 9}, right, plainText, muted)

	below, above := p.spare(frame.height())
	y := p.Y.lay(values, below, above, frame.bottom, frame.top)
	spacing := max(17, math.Sqrt(frame.height())*2)
	marks := y.marks(spacing)
	for ; len(marks) < 2 && spacing > 10; marks = y.marks(spacing) {
		spacing *= 0.85
	}
	for _, m := range marks {
		c.rect(box{frame.left, m.place, frame.right, m.place}, rule)
		c.text(m.label, point{frame.left - 6, m.place}, right, smallText, muted)
	}
	for _, layer := range p.Layers {
		layer.draw(c, x, y)
	}
	c.rect(box{frame.left, frame.bottom, frame.right, frame.bottom}, faded(muted, 0.6))
}

// spare returns the shares of the values' range to leave free below and above
// them: the shortest bar needs a body, and labels need headroom.
func (p Panel) spare(height float64) (below, above float64) {
	for _, layer := range p.Layers {
		if bars, ok := layer.(Bars); ok && bars.Labelled {
			return 0.35, 0.04 + 29/height
		}
		if line, ok := layer.(Line); ok && line.Labels != nil {
			return 0.06, 0.04 + 22/height
		}
	}
	return 0.06, 0.04
}
