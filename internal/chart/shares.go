package chart

// Shares are groups of horizontal bars, such as the time in each zone. The bars
// of a group grow lighter from the first to the last.
type Shares []Group

// A Group is bars under a heading, on a scale of their own.
type Group struct {
	Label, Note string
	Rows        []Row
}

// A Row is one bar, with its name and range before it and its figure after it.
type Row struct {
	Name, Range, Figure string
	Value               float64
}

const (
	groupHead = 36
	barPitch  = 28
)

func (s Shares) height() float64 {
	height := 8.0
	for _, g := range s {
		height += groupHead + barPitch*float64(len(g.Rows))
	}
	return height
}

func (s Shares) draw(c *canvas, area box) {
	var names, ranges, figures float64
	for _, g := range s {
		for _, r := range g.Rows {
			names = max(names, c.measure(r.Name, boldText))
			ranges = max(ranges, c.measure(r.Range, plainText))
			figures = max(figures, c.measure(r.Figure, plainText))
		}
	}
	start := area.left + names + ranges + 30
	room := area.right - start - figures - 8
	top := area.top
	for _, g := range s {
		c.text(g.Label, point{area.left, top + 18}, left, boldText, Ink)
		c.text(g.Note, point{area.right, top + 18}, right, plainText, muted)
		c.rect(box{area.left, top + 29, area.right, top + 29}, rule)
		top += groupHead
		longest := 1e-9
		for _, r := range g.Rows {
			longest = max(longest, r.Value)
		}
		for i, r := range g.Rows {
			middle, end := top+barPitch/2, start+room*r.Value/longest
			c.text(r.Name, point{area.left, middle}, left, boldText, Ink)
			c.text(r.Range, point{start - 12, middle}, right, plainText, muted)
			if r.Value > 0 {
				c.rect(box{start, top + 3, end, top + barPitch - 3}, ramp(float64(i)/float64(max(len(g.Rows)-1, 1))))
			}
			c.text(r.Figure, point{end + 8, middle}, left, plainText, Ink)
			top += barPitch
		}
	}
}
