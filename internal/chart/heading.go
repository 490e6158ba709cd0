package chart

// An Entry says what a colour or a sign stands for.
type Entry struct {
	Label string
	Color Color
	sign  sign
}

// A sign is the little picture before an entry's label.
type sign uint8

const (
	lineSign sign = iota
	threadSign
	blockSign
	hollowSign
	stripSign
	ringSign
	dotSign
)

const (
	rowHeight    = 17 // of a line of text
	signWidth    = 14
	stripHeight  = 5 // of the mark for what is off the scale
	stripOpacity = 0.5
)

var standingEntry = Entry{Label: standing, Color: faded(Grey, 0.33), sign: blockSign}

// A heading is a label with a legend after it and notes at the far end. What
// does not fit on its line goes on further ones.
type heading struct {
	label  string
	color  Color
	legend []Entry
	notes  []string
}

// lay returns where the heading ends.
func (h heading) lay(s *Scene, area box) (bottom float64) {
	const gap = 14
	at := point{area.left, area.top + rowHeight/2}
	fresh := func() bool { return at.x == area.left }
	nextLine := func() { at = point{area.left, at.y + rowHeight} }
	if h.label != "" {
		at.x += gap + s.text(shorten(h.label, boldText, area.width()), at, left, boldText, h.color)
	}
	for _, e := range h.legend {
		const indent = signWidth + 5
		text := shorten(e.Label, plainText, area.width()-indent)
		if !fresh() && at.x+indent+measure(text, plainText) > area.right {
			nextLine()
		}
		e.drawSign(s, at)
		at.x += indent + gap + s.text(text, point{at.x + indent, at.y}, left, plainText, Ink)
	}
	var notesWidth float64
	for _, note := range h.notes {
		notesWidth += measure(note, plainText) + gap
	}
	if at.x+notesWidth-gap <= area.right {
		for _, note := range h.notes {
			notesWidth -= gap + measure(note, plainText)
			s.text(note, point{area.right - notesWidth, at.y}, right, plainText, muted)
		}
		return at.y + rowHeight/2
	}
	for _, note := range h.notes {
		for _, line := range wrap(note, plainText, area.width()) {
			nextLine()
			s.text(line, at, left, plainText, muted)
		}
	}
	return at.y + rowHeight/2
}

// height returns how much room the heading takes at a width.
func (h heading) height(width float64) float64 { return h.lay(&Scene{}, box{right: width}) }

// drawSign draws the entry's sign to the right of a point.
func (e Entry) drawSign(s *Scene, at point) {
	room := box{at.x + 1, at.y - 5, at.x + signWidth, at.y + 5}
	middle := point{at.x + signWidth/2, at.y}
	switch e.sign {
	case lineSign:
		s.line([]point{{room.left + 1, at.y}, {room.right - 1, at.y}}, 3.5, e.Color)
	case threadSign:
		s.line([]point{{room.left, at.y}, {room.right, at.y}}, 0.8, e.Color)
	case blockSign:
		s.rects("", e.Color, room)
	case hollowSign:
		s.hollow("", e.Color, room)
	case stripSign:
		room.top = room.bottom - stripHeight
		s.rects("", faded(e.Color, stripOpacity), room)
	case ringSign:
		s.dot(middle, 6, e.Color)
		s.dot(middle, 4, paper)
	case dotSign:
		s.dot(middle, 5, e.Color)
	}
}
