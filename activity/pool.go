package activity

import "slices"

// A Pool is the lengths of a pool swim.
type Pool struct {
	Metres  float64 // from wall to wall
	Lengths []Length
}

// A Length is one length that was swum.
type Length struct {
	At      float64 // s from the first sample
	Seconds float64
	Rest    float64 // s at the wall after it
	Stroke  string  // such as "freestyle"; empty if unknown
	Strokes Number  // of the arm that wears the watch; none in a drill
}

// SWOLF returns the length's seconds plus its strokes. Fewer is more efficient,
// in a pool of the same size.
func (l Length) SWOLF() Number { return Some(l.Seconds + l.Strokes.Float()) }

// StrokeMeans are the means of the lengths that were swum in one stroke.
type StrokeMeans struct {
	Stroke  string
	Lengths int
	Seconds float64
	// Strokes and SWOLF are of the lengths in which strokes were counted.
	Strokes, SWOLF Number
}

// ByStroke returns the means of each stroke, in the order in which they were first swum.
func (p *Pool) ByStroke() []StrokeMeans {
	var all []StrokeMeans
	for _, l := range p.Lengths {
		if !slices.ContainsFunc(all, func(m StrokeMeans) bool { return m.Stroke == l.Stroke }) {
			all = append(all, p.means(l.Stroke))
		}
	}
	return all
}

func (p *Pool) means(stroke string) StrokeMeans {
	var lengths, seconds, counted, strokes, swolf float64
	for _, l := range p.Lengths {
		if l.Stroke != stroke {
			continue
		}
		lengths++
		seconds += l.Seconds
		if l.Strokes.Known() {
			counted++
			strokes += l.Strokes.Float()
			swolf += l.SWOLF().Float()
		}
	}
	return StrokeMeans{stroke, int(lengths), seconds / lengths, Some(strokes / counted), Some(swolf / counted)}
}

// Between returns the lengths that lie between two times, counted from the first
// of them, or nil if there are none. The pool may be nil.
func (p *Pool) Between(from, to float64) *Pool {
	const slack = 1 // s; starts are rounded to that
	if p == nil {
		return nil
	}
	part := &Pool{Metres: p.Metres}
	for _, l := range p.Lengths {
		if l.At >= from-slack && l.At+l.Seconds <= to+slack {
			l.At = max(0, l.At-from)
			part.Lengths = append(part.Lengths, l)
		}
	}
	if part.Lengths == nil {
		return nil
	}
	return part
}
