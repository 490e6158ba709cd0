package chart

import "cmp"

// Shares are groups of horizontal bars, such as the time in each zone.
type Shares []Group

// A Group is bars under a heading, on a scale of their own.
type Group struct {
	Label, Note string
	Measure     string // what the figures are, if the label does not say
	Rows        []Row
}

// A Row is one bar, with its name and range before it and its figure after it.
type Row struct {
	Name, Range, Figure string
	Value               float64 // none below zero
	Color               Color
	Asks                []Ask
}

const barPitch = 28

func (all Shares) lay(s *Scene, area box) float64 {
	var names, ranges, figures float64
	for _, g := range all {
		for _, r := range g.Rows {
			names = max(names, measure(r.Name, boldText))
			ranges = max(ranges, measure(r.Range, plainText))
			figures = max(figures, measure(r.Figure, plainText))
		}
	}
	names, figures = min(names, area.width()/3), min(figures, area.width()/3)
	start := area.left + names + 10
	if ranges > 0 {
		start += ranges + 10
	}
	room := area.right - start - figures - 8
	s.Pointing, s.Area = ByRow, area
	for _, g := range all {
		area.top += panelGap
		area.top = heading{label: g.Label, color: Ink, notes: []string{g.Note}}.lay(s, area) + 3
		s.rects("", rule, box{area.left, area.top, area.right, area.top})
		area.top += 5
		s.Series = append(s.Series, Series{cmp.Or(g.Measure, g.Label), Grey})
		longest := 1e-9
		for _, r := range g.Rows {
			longest = max(longest, r.Value)
		}
		for _, r := range g.Rows {
			row := box{area.left, area.top, area.right, area.top + barPitch}
			middle, end := row.top+barPitch/2, start+room*r.Value/longest
			s.text(shorten(r.Name, boldText, names), point{area.left, middle}, left, boldText, Ink)
			s.text(r.Range, point{start - 10, middle}, right, plainText, muted)
			if r.Value > 0 {
				s.rects("bars", r.Color, box{start, row.top + 3, end, row.bottom - 3})
			}
			s.text(shorten(r.Figure, plainText, area.right-end-7), point{end + 7, middle}, left, plainText, Ink)
			spot := Spot{Box: row, Label: r.label(), Readings: make([]string, len(s.Series)), Asks: s.refer(r.Asks)}
			spot.Readings[len(s.Series)-1] = r.Figure
			s.Spots = append(s.Spots, spot)
			area.top = row.bottom
		}
	}
	s.Area.bottom = area.top
	return area.top + 4
}

func (r Row) label() string {
	if r.Range == "" {
		return r.Name
	}
	return r.Name + " · " + r.Range
}
