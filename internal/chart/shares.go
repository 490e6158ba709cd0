package chart

// Shares are groups of horizontal bars, such as the time in each zone.
type Shares []Group

// A Group is bars under a heading, on a scale of their own.
type Group struct {
	Label, Note string
	Rows        []Row
}

// A Row is one bar, with its name and range before it and its figure after it.
type Row struct {
	Name, Range, Figure string
	Value               float64 // NaN for no bar
	Color               Color
	Asks                []Ask
}

const (
	barPitch   = 28
	nameHeight = 16 // above a bar
)

func (all Shares) lay(s *Scene, area box) float64 {
	var names, ranges, figures float64
	for _, g := range all {
		for _, r := range g.Rows {
			names = max(names, measure(r.Name, boldText))
			ranges = max(ranges, measure(r.Range, plainText))
			figures = max(figures, measure(r.Figure, plainText))
		}
	}
	// On a phone, long names go above their bars.
	above := area.width() < narrowWidth && names > area.width()/3
	names, figures = min(names, area.width()*2/5), min(figures, area.width()*2/5)
	start := area.left + names + 10
	if ranges > 0 {
		start += ranges + 10
	}
	pitch := float64(barPitch)
	if above {
		names = area.width()
		start = area.left
		pitch += nameHeight
	}
	s.Pointing, s.Area = ByRow, area
	for _, g := range all {
		area.top += panelGap
		area.top = heading{label: g.Label, color: Ink, notes: []string{g.Note}}.lay(s, area) + 3
		s.rects("", rule, box{area.left, area.top, area.right, area.top})
		area.top += 5
		s.Series = append(s.Series, Series{g.Label, Grey})
		x := g.scale(start, area.right-figures-8)
		for _, r := range g.Rows {
			row := box{area.left, area.top, area.right, area.top + pitch}
			bar := box{x.at(0), row.bottom - barPitch + 3, x.at(0), row.bottom - 3}
			if r.Value > 0 || r.Value < 0 { // neither zero nor NaN
				bar.left, bar.right = min(bar.left, x.at(r.Value)), max(bar.right, x.at(r.Value))
				s.rects("bars", r.Color, bar)
			}
			middle := (bar.top + bar.bottom) / 2
			name := point{area.left, middle}
			if above {
				name.y = row.top + nameHeight/2 + 2
			}
			s.text(shorten(r.Name, boldText, names), name, left, boldText, Ink)
			s.text(r.Range, point{start - 10, middle}, right, plainText, muted)
			figure := point{bar.right + 7, middle}
			s.text(shorten(r.Figure, plainText, area.right-figure.x), figure, left, plainText, Ink)

			spot := Spot{Box: row, Label: r.label(), Readings: make([]string, len(s.Series)), Asks: s.refer(r.Asks)}
			spot.Readings[len(s.Series)-1] = r.Figure
			s.Spots = append(s.Spots, spot)
			area.top = row.bottom
		}
	}
	s.Area.bottom = area.top
	return area.top + 4
}

// scale lays the group's values, and zero, between two places.
func (g Group) scale(from, to float64) scale {
	values := extent{0, tiny}
	for _, r := range g.Rows {
		values.include(r.Value)
	}
	return scale{extent: values, from: from, to: to}
}

func (r Row) label() string {
	if r.Range == "" {
		return r.Name
	}
	return r.Name + " · " + r.Range
}
