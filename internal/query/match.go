package query

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/mcp-strava/mcp-strava/streams"
)

// A mark says what of sample i meets a condition. The two differ at the edges
// of a range: from 10:00 to 20:00 has the sample at 10:00, but not the second
// that led up to it.
type mark = uint8

const (
	sampleMark mark = 1 << iota // the sample itself, for extremes
	stepMark                    // the step since sample i-1, for everything weighted
	bothMarks  = sampleMark | stepMark
)

// A condition adds its marks to those of the samples from first on.
type condition interface {
	mark(marks []mark, first int)
}

// A junction holds if all of its parts do, or else if any does.
type junction struct {
	parts []condition
	all   bool
}

func (j junction) mark(marks []mark, first int) {
	if !j.all {
		for _, part := range j.parts {
			part.mark(marks, first)
		}
		return
	}
	common, own := make([]mark, len(marks)), make([]mark, len(marks))
	j.parts[0].mark(common, first)
	for _, part := range j.parts[1:] {
		clear(own)
		part.mark(own, first)
		for i, m := range own {
			common[i] &= m
		}
	}
	for i, m := range common {
		marks[i] |= m
	}
}

// bit is 1 for true. Marking with it takes no branch, which noisy readings would defeat.
func bit(b bool) mark {
	if b {
		return 1
	}
	return 0
}

// inBands holds where a reading lies in one of the bands.
type inBands struct {
	values []float64
	bands  bands
}

func (c inBands) mark(marks []mark, first int) {
	for _, b := range c.bands {
		for i, v := range c.values[first : first+len(marks)] {
			marks[i] |= (bit(v >= b.lo) & bit(v < b.hi)) * bothMarks
		}
	}
}

// justBefore is how far before its sample a step is taken to lie on an axis.
const justBefore = 1e-5

// onAxis holds where the time or the distance lies in one of the bands.
type onAxis inBands

func (c onAxis) mark(marks []mark, first int) {
	for _, b := range c.bands {
		before := c.values[max(first-1, 0)]
		for i, v := range c.values[first : first+len(marks)] {
			step := v
			if v > before {
				step -= justBefore
			}
			marks[i] |= (bit(v >= b.lo)&bit(v < b.hi))*sampleMark | (bit(step >= b.lo)&bit(step < b.hi))*stepMark
			before = v
		}
	}
}

// missing holds where there is no true reading, or else where there is one.
type missing struct {
	values []float64
	wanted bool
}

func (c missing) mark(marks []mark, first int) {
	for i, v := range c.values[first : first+len(marks)] {
		marks[i] |= bit(math.IsNaN(v) == c.wanted) * bothMarks
	}
}

// inSpans holds within the spans.
type inSpans []streams.Span

func (c inSpans) mark(marks []mark, first int) {
	for _, sp := range c {
		for i := max(sp.First, first); i <= min(sp.Last, first+len(marks)-1); i++ {
			marks[i-first] |= sampleMark | bit(i > sp.First)*stepMark
		}
	}
}

// motion holds while moving, or else while standing still or paused. A step
// that is part pause and part riding is in both.
type motion struct {
	set    *streams.Set
	moving bool
}

func (c motion) mark(marks []mark, first int) {
	flags := c.set.Values(streams.Moving)
	if c.set.Basis() == "recording time" {
		flags = nil
	}
	for i := range marks {
		still := flags != nil && flags[first+i] == 0
		marks[i] |= bit(still != c.moving) * bothMarks
	}
	for _, i := range pauses(c.set) {
		i -= first
		if i >= 0 && i < len(marks) && !c.moving {
			marks[i] |= stepMark
		}
	}
}

type pausesKey struct{}

// pauses returns the samples whose step holds a pause, in order.
func pauses(set *streams.Set) []int {
	const slack = 0.5 // s by which a timer may lag the clock without having been stopped
	const block = 64  // samples that are passed over at once if all their time counts
	return streams.Memo(set, pausesKey{}, func() (found []int) {
		t := set.Values(streams.Time)
		recorded := set.Recorded()
		clock := counted(set)
		for first := 0; first < len(t)-1; first += block {
			last := min(first+block, len(t)-1)
			if t[last]-t[first] == clock[last]-clock[first] {
				continue
			}
			for i := first + 1; i <= last; i++ {
				lost := t[i] - t[i-1] - recorded[i]
				if lost > slack || lost > 0 && recorded[i] == 0 {
					found = append(found, i)
				}
			}
		}
		return found
	})
}

// runs calls visit for each longest run of equal labels other than 0, with its
// first and last index.
func runs[L comparable](labels []L, visit func(label L, first, last int)) {
	var none L
	for i := 0; i < len(labels); i++ {
		label, first := labels[i], i
		if label != none {
			for i+1 < len(labels) && labels[i+1] == label {
				i++
			}
			visit(label, first, i)
		}
	}
}

// Marks are looked at eight at a time, as the bytes of a word.
const (
	wordMarks = 8
	eachByte  = 0x0101010101010101
)

// seek returns the first index from i on whose wanted mark is not as in skipped, or the length.
func seek(marks []mark, i int, wanted, skipped mark) int {
	for ; i+wordMarks <= len(marks); i += wordMarks {
		word := binary.LittleEndian.Uint64(marks[i:])
		differing := word&(uint64(wanted)*eachByte) ^ uint64(skipped)*eachByte
		if differing != 0 {
			return i + bits.TrailingZeros64(differing)/8
		}
	}
	for i < len(marks) && marks[i]&wanted == skipped {
		i++
	}
	return i
}

// marked calls visit with the first and last index of each run that has a mark.
func marked(marks []mark, wanted mark, visit func(first, last int)) {
	for first := seek(marks, 0, wanted, 0); first < len(marks); {
		end := seek(marks, first, wanted, wanted)
		visit(first, end-1)
		first = seek(marks, end, wanted, 0)
	}
}

// countRuns returns about how many runs have a mark, and never too few.
func countRuns(marks []mark, wanted mark) int {
	n := wordMarks // for those at the ends
	for i := 1; i+wordMarks <= len(marks); i += wordMarks {
		starting := binary.LittleEndian.Uint64(marks[i:]) &^ binary.LittleEndian.Uint64(marks[i-1:])
		n += bits.OnesCount64(starting & (uint64(wanted) * eachByte))
	}
	return n
}
