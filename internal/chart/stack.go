package chart

import (
	"cmp"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
)

// A Stack is panels one above the other, on a shared horizontal axis.
type Stack struct {
	X           Axis
	Panels      []Panel
	Legend      []Entry
	Sections    []Section // drawn as stripes behind every panel
	SectionName string    // what the sections are, such as "Lap"
	Columns     []Column  // from left to right; pointing at one reads every layer there
}

// A Panel is layers on one vertical axis, under that axis's label.
type Panel struct {
	Y      Axis
	Color  Color    // of the label
	Notes  []string // figures, at the other end of the label's line
	Short  bool     // it is background to the others, and takes less room
	Layers []Layer
}

// A Layer is a [Line] or [Bars].
type Layer interface {
	series() Series
	extents(x, y *extent)
	// spare returns the room to leave around the values: below as a share of
	// their range, and above in page units.
	spare() (below, above float64)
	// legend explains the signs that it draws in place of values.
	legend(y scale) []Entry
	// draw adds to taken the places where no label may go.
	draw(s *Scene, x, y scale, taken *[]box)
	// read returns what it shows in a column, whose place is at, and at what height, if any.
	read(column int, at float64, y scale) (text string, height float64)
}

// A Section is a labelled range of the horizontal axis.
type Section struct {
	From, To float64
	Label    string
	Samples  streams.Span // all of them, even if only some are on show
}

// A Column is a range of the horizontal axis that can be pointed at.
type Column struct {
	From, To float64
	At       float64 // where the layers are read
	Label    string
	Asks     []Ask
	Samples  *streams.Span // if a drag across it is to zoom
}

const (
	narrowWidth = 560 // below this, a chart may grow taller than a page
	leastGutter = 30  // for the labels of the vertical axis
	panelGap    = 8   // above a panel's heading
)

// A laidPanel is a panel with its place.
type laidPanel struct {
	Panel
	heading heading
	values  extent
	share   float64 // of the height of a full panel
	y       scale
	marks   []mark
}

func (st Stack) lay(s *Scene, area box) float64 {
	if len(st.Legend) > 0 {
		area.top = heading{legend: st.Legend}.lay(s, area)
	}
	strip := area.top + 4
	if len(st.Sections) > 0 {
		area.top = strip + sectionHeight
	}
	xs, panels := st.prepare()
	unit := panelHeight(panels, area)
	gutter := float64(leastGutter)
	bottom := area.top
	for _, p := range panels {
		top := p.heading.lay(s, box{left: area.left, top: bottom + panelGap, right: area.right}) + 4
		bottom = top + unit*p.share
		p.place(top, bottom)
		for _, m := range p.marks {
			gutter = max(gutter, math.Ceil(measure(m.label, smallText))+8)
		}
	}

	// All panels have one horizontal scale, whatever their labels need.
	var spare float64
	if st.X.Log {
		spare = 0.03 // for the labels of the first and the last point
	}
	x := st.X.lay(xs, spare, spare, area.left+gutter, area.right-1)
	st.drawSections(s, x, strip)
	for _, p := range panels {
		st.drawStripes(s, x, p.y.to, p.y.from)
		p.draw(s, x)
	}
	s.Pointing, s.Area = ByColumn, box{x.from, panels[0].y.to, x.to, bottom}
	st.addSpots(s, x, panels)
	return drawAxis(s, x, bottom)
}

// prepare returns the extent of the horizontal axis, and the panels with their headings.
func (st Stack) prepare() (xs extent, panels []*laidPanel) {
	xs = noExtent()
	for _, c := range st.Columns {
		xs.include(c.From, c.To)
	}
	for _, panel := range st.Panels {
		p := &laidPanel{Panel: panel, values: noExtent(), share: 1}
		p.heading = heading{label: p.Y.Label, color: p.Color, notes: p.Notes}
		if p.Short && len(st.Panels) > 1 {
			p.share = 0.7
		}
		for _, layer := range p.Layers {
			layer.extents(&xs, &p.values)
		}
		p.place(0, 100) // what is off the floor does not depend on the height
		for _, layer := range p.Layers {
			for _, e := range layer.legend(p.y) {
				if !slices.Contains(p.heading.legend, e) {
					p.heading.legend = append(p.heading.legend, e)
				}
			}
		}
		panels = append(panels, p)
	}
	return xs, panels
}

// panelHeight returns the height of a full panel.
func panelHeight(panels []*laidPanel, area box) float64 {
	var shares, headings float64
	for _, p := range panels {
		shares += p.share
		headings += panelGap + p.heading.height(area.width()) + 4
	}
	if area.width() < narrowWidth {
		const least, most, together = 84, 230, 330
		return max(least, min(together/shares, most))
	}
	const (
		base, perPanel = 265, 75 // of the height of all the panels with their headings
		lowestEdge     = 660     // of the last panel on a page
		least          = 30
	)
	room := min(base+perPanel*shares, lowestEdge-area.top) - headings
	return max(room/shares, least)
}

// place lays the panel's vertical axis between two heights.
func (p *laidPanel) place(top, bottom float64) {
	var below, above float64
	for _, layer := range p.Layers {
		share, units := layer.spare()
		below, above = max(below, share), max(above, units)
	}
	height := bottom - top
	// The room above is a share of the whole height, which includes all that is spare.
	headroom := min(above/height, 0.4)
	p.y = p.Y.lay(p.values, below, 0.04+(1+below)*headroom/(1-headroom), bottom, top)
	// An axis needs two marks to be read, even if they must be closer than is comfortable.
	const comfortable, closest = 17, 12
	spacing := max(comfortable, math.Sqrt(height)*2)
	p.marks = p.y.marks(spacing)
	for len(p.marks) < 2 && spacing > closest {
		spacing *= 0.85
		p.marks = p.y.marks(spacing)
	}
}

func (p *laidPanel) draw(s *Scene, x scale) {
	var rules, taken []box
	for _, m := range p.marks {
		rules = append(rules, box{x.from, m.place, x.to, m.place})
		s.text(m.label, point{x.from - 6, m.place}, right, smallText, muted)
	}
	s.rects("", rule, rules...)
	for _, layer := range p.Layers {
		layer.draw(s, x, p.y, &taken)
	}
	s.rects("floor", faded(muted, 0.6), box{x.from, p.y.from, x.to, p.y.from})
}

// drawAxis labels the horizontal axis below a height, and returns where that ends.
func drawAxis(s *Scene, x scale, top float64) (bottom float64) {
	labels := labelRow{scene: s, y: top + 13}
	var ticks []box
	for _, m := range x.marks(70) {
		ticks = append(ticks, box{m.place, top, m.place, top + 4})
		labels.add(m.label, m.place)
	}
	s.rects("", muted, ticks...)
	if x.Label == "" {
		return top + 22
	}
	s.text(shorten(x.Label, plainText, x.to-x.from), point{(x.from + x.to) / 2, top + 30}, centre, plainText, muted)
	return top + 39
}

const sectionHeight = 22

func (st Stack) drawSections(s *Scene, x scale, top float64) {
	if len(st.Sections) == 0 {
		return
	}
	st.drawStripes(s, x, top, top+sectionHeight)
	labels := labelRow{scene: s, y: top + sectionHeight/2, free: x.from - 3}
	s.text(st.SectionName, point{x.from - 6, labels.y}, right, smallText, muted)
	for _, section := range st.Sections {
		room := box{x.at(section.From), top, x.at(section.To), top + sectionHeight}
		s.Links = append(s.Links, Link{room, section.Label, samplesOf(section.Samples)})
		// Over a much narrower section, a label would seem to be its neighbour's.
		if room.width() >= 0.6*measure(section.Label, smallText) {
			labels.add(section.Label, (room.left+room.right)/2)
		}
	}
}

func (st Stack) drawStripes(s *Scene, x scale, top, bottom float64) {
	var boxes []box
	for i, section := range st.Sections {
		if i%2 == 1 {
			boxes = append(boxes, box{x.at(section.From), top, x.at(section.To), bottom})
		}
	}
	s.rects("", stripe, boxes...)
}

// addSpots reads every layer in every column.
func (st Stack) addSpots(s *Scene, x scale, panels []*laidPanel) {
	for _, p := range panels {
		for _, layer := range p.Layers {
			series := layer.series()
			series.Label = cmp.Or(series.Label, p.Y.Label)
			s.Series = append(s.Series, series)
		}
	}
	for i, c := range st.Columns {
		spot := Spot{Box: s.Area, Label: c.Label, Asks: s.refer(c.Asks), X: tenths(x.at(c.At))}
		spot.Box.left, spot.Box.right = x.at(c.From), x.at(c.To)
		if c.Samples != nil {
			spot.Samples = new(samplesOf(*c.Samples))
		}
		for _, p := range panels {
			for _, layer := range p.Layers {
				text, height := layer.read(i, c.At, p.y)
				spot.Readings = append(spot.Readings, text)
				spot.Heights = append(spot.Heights, int(height+0.5))
			}
		}
		s.Spots = append(s.Spots, spot)
	}
}
