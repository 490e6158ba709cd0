package streams

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// A Mending is a change to what is computed from a set. It moves no sample, so
// spans keep their meaning, and [Set.Raw] keeps showing what was recorded.
type Mending struct {
	// Columns replace the set's streams, or add to them. Each has a reading or NaN for every sample.
	Columns map[Key][]float64
	// Aside are steps that are no part of the activity, such as a drive home. They
	// count as a pause in which no ground was covered and no sensor was read.
	Aside []Span
	// Bridged are the samples whose step looks like a pause, but was not one.
	Bridged []int
}

// mends are all the mendings of a set so far.
type mends struct {
	original map[Key][]float64 // the replaced streams, as recorded
	aside    []Span            // in order, and none touches the next
	bridged  []int
}

// Mend returns a set with the change made. It takes the columns over.
func (s *Set) Mend(change Mending) *Set {
	d := s.data
	d.Columns, d.Fields = maps.Clone(d.Columns), slices.Clone(d.Fields)
	m := mends{
		original: map[Key][]float64{},
		aside:    join(slices.Concat(s.mends.aside, change.Aside), s.All()),
		bridged:  slices.Concat(s.mends.bridged, change.Bridged),
	}
	maps.Copy(m.original, s.mends.original)
	for k, col := range change.Columns {
		if !slices.ContainsFunc(col, isReading) {
			continue // a stream cannot be mended away: pages still show it
		}
		if s.Has(k) {
			m.original[k] = s.Raw(k)
		}
		switch field := int(k) - int(firstOwn); {
		case field < 0:
			d.Columns[k] = pad(col, s.n)
		case field < len(d.Fields):
			d.Fields[field].Values = pad(col, s.n)
		}
	}
	mended, err := newSet(d, m)
	if err != nil {
		return s // cannot happen: it has the streams and the length of s
	}
	return mended
}

// Mended returns a stream with its mendings, but with its faults too, or nil. A
// further mending starts from it.
func (s *Set) Mended(k Key) []float64 { return s.given(k) }

// Aside returns the steps that are no part of the activity, in order. See [Mending].
func (s *Set) Aside() []Span { return s.mends.aside }

// Kept returns all samples but those that are set aside at either end.
func (s *Set) Kept() Span {
	kept, aside := s.All(), s.mends.aside
	if len(aside) == 0 {
		return kept
	}
	if aside[0].First == 0 {
		kept.First = aside[0].Last
	}
	if last := aside[len(aside)-1]; last.Last == kept.Last {
		kept.Last = max(kept.First, last.First)
	}
	return kept
}

// join returns the spans within all, in order, with those that touch made one.
func join(spans []Span, all Span) (joined []Span) {
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.First, b.First) })
	for _, sp := range spans {
		sp = sp.Intersect(all)
		last := len(joined) - 1
		switch {
		case sp.Len() < 2:
		case last >= 0 && sp.First <= joined[last].Last:
			joined[last].Last = max(joined[last].Last, sp.Last)
		default:
			joined = append(joined, sp)
		}
	}
	return joined
}

// halt returns a distance axis that stands still in the steps that are set aside.
func (m mends) halt(distance []float64) []float64 {
	if len(m.aside) == 0 || distance == nil {
		return distance
	}
	halted, aside := slices.Clone(distance), m.aside
	var dropped float64
	for i := 1; i < len(distance); i++ {
		if len(aside) > 0 && i > aside[0].Last {
			aside = aside[1:]
		}
		if len(aside) > 0 && i > aside[0].First {
			halted[i] = halted[i-1]
			dropped = distance[i] - halted[i]
		} else {
			halted[i] = max(halted[i-1], distance[i]-dropped)
		}
	}
	return halted
}

// reweigh corrects the recorded seconds of the steps that are bridged or set aside.
func (m mends) reweigh(recorded, time []float64) {
	for _, i := range m.bridged {
		if i > 0 && i < len(time) {
			recorded[i] = time[i] - time[i-1]
		}
	}
	for _, sp := range m.aside {
		clear(recorded[sp.First+1 : sp.Last+1])
	}
}

// hide returns a stream without its readings in the steps that are set aside.
func (m mends) hide(k Key, col []float64) []float64 {
	if len(m.aside) == 0 || col == nil {
		return col
	}
	none := math.NaN()
	if k == Moving {
		none = 0
	}
	col = slices.Clone(col)
	for _, sp := range m.aside {
		for i := sp.First + 1; i <= sp.Last; i++ {
			col[i] = none
		}
	}
	if m.aside[0].First == 0 {
		col[0] = none
	}
	return col
}
