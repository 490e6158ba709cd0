package query

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// groups divides what matches. Stretches are left to [evaluator.longest].
func (e *evaluator) groups(matched Group) ([]Group, error) {
	switch e.Grouping.Kind {
	case Splits:
		return e.splits(), nil
	case Fractions:
		return e.fractions(), nil
	case InZones, Bins:
		return e.banded()
	case Stretches:
		return nil, nil
	}
	return []Group{matched}, nil
}

func (e *evaluator) splits() (groups []Group) {
	for _, part := range e.Grouping.parts {
		g := e.within(part.Span)
		g.Number, g.Partial = part.Number, part.Partial
		if g.steps != nil || e.marks == nil {
			groups = append(groups, g)
		}
	}
	return groups
}

// fractions cuts the range into parts of equal distance, as pacing does, or of
// equal time that means cover.
func (e *evaluator) fractions() (groups []Group) {
	var shares []streams.Share
	if e.Grouping.Key == streams.Distance && e.Grouping.Ends == 0 {
		shares = e.set.Shares(e.span, e.Grouping.Parts)
	}
	for i, sp := range e.fractionSpans(shares) {
		g := e.within(sp)
		if g.steps == nil {
			continue
		}
		g.Number = i + 1
		if shares != nil && e.marks == nil {
			g.share = &shares[i]
		}
		groups = append(groups, g)
	}
	return groups
}

// fractionSpans returns the spans of the shares. Without any, each part ends at
// the first sample that has reached its share of the axis.
func (e *evaluator) fractionSpans(shares []streams.Share) (spans []streams.Span) {
	for _, share := range shares {
		spans = append(spans, share.Span)
	}
	if spans != nil {
		return spans
	}
	axis := e.set.Values(streams.Distance)
	n := e.Grouping.Parts
	if e.Grouping.Key == streams.Time {
		axis = counted(e.set)
	}
	first, start, whole := e.span.First, axis[e.span.First], axis[e.span.Last]-axis[e.span.First]
	reaching := func(goal float64) int {
		return e.span.First + sort.SearchFloat64s(axis[e.span.First:e.span.Last], goal-tolerance)
	}
	if ends := e.Grouping.Ends; ends > 0 {
		return []streams.Span{
			{First: first, Last: reaching(start + ends)}, {First: reaching(start + whole - ends), Last: e.span.Last},
		}
	}
	for part := 1; part < n; part++ {
		last := reaching(start + whole*float64(part)/float64(n))
		spans = append(spans, streams.Span{First: first, Last: last})
		first = last
	}
	return append(spans, streams.Span{First: first, Last: e.span.Last})
}

// labelBuffers serve [evaluator.banded], which one question can call for thousands of recordings.
var labelBuffers = sync.Pool{New: func() any { return new([]uint16) }}

// banded groups by the zone or the bin of each reading. Every zone has a row,
// but only a bin in which some time was spent.
func (e *evaluator) banded() ([]Group, error) {
	buffer := labelBuffers.Get().(*[]uint16)
	defer labelBuffers.Put(buffer)
	*buffer = append((*buffer)[:0], make([]uint16, e.span.Len())...)
	labels := *buffer // 1 + the index of the group; 0 without a reading
	values := e.subject.readings(e.Grouping.Key)[e.span.First : e.span.Last+1]
	if e.Grouping.Kind == InZones {
		var groups []Group
		for i, floor := range e.Grouping.Zones.Floors {
			groups = append(groups, Group{Number: i + 1, Low: floor, High: math.Inf(1)})
			if i > 0 {
				groups[i-1].High = floor
			}
			for j, v := range values {
				labels[j] += uint16(bit(v >= floor))
			}
		}
		e.collect(labels, groups)
		return groups, nil
	}
	groups, ok := e.bins(values, labels)
	if !ok {
		return nil, fmt.Errorf("that makes over %s bins: widen them", units.Count(maxGroups))
	}
	e.collect(labels, groups)
	groups = slices.DeleteFunc(groups, func(g Group) bool { return !e.hasWeight(g) })
	slices.SortFunc(groups, func(a, b Group) int { return cmp.Compare(a.Low, b.Low) })
	return groups, nil
}

// bins labels each reading, and returns the bins in the order in which they are first met. It reports
// false if they span more than maxGroups. Paces of twice the mean and slower share the last.
func (e *evaluator) bins(values []float64, labels []uint16) (groups []Group, ok bool) {
	style, q, width := e.subject.Style, e.Grouping.Quantity, e.Grouping.Width
	scale := style.Delta(q, 1, 1) / width
	offset := style.Convert(q, 0) / width
	top := math.Inf(1)
	if q == units.Pace {
		scale = style.PaceLength() / width
		const crawl = 0.2 // m/s
		top = math.Ceil(2 * scale / math.Max(e.usualSpeed(), crawl))
	}
	place := func(v float64) float64 { // in widths from 0
		if q == units.Pace {
			return min(scale/max(v, 0)+tolerance, top)
		}
		return v*scale + offset + tolerance
	}
	first := slices.IndexFunc(values, func(v float64) bool { return !math.IsNaN(v) })
	if first < 0 {
		return nil, true
	}
	var table [2 * maxGroups]uint16 // the labels of the bins to either side of the first reading
	base := math.Floor(place(values[first])) - maxGroups
	least := len(table)
	most := 0
	labels = labels[:len(values)]
	for i, v := range values {
		at := place(v) - base
		if !(at >= 0 && at < 2*maxGroups) {
			if math.IsNaN(v) {
				continue
			}
			return nil, false
		}
		n := int(at)
		if table[n] == 0 {
			g := Group{Low: (base + float64(n)) * width, High: (base + float64(n+1)) * width}
			if base+float64(n) == top {
				g.High = math.Inf(1)
			}
			groups = append(groups, g)
			least = min(least, n)
			most = max(most, n)
			table[n] = uint16(len(groups))
		}
		labels[i] = table[n]
	}
	return groups, most-least < maxGroups
}

// usualSpeed returns the range's mean speed or, where the bins are those of many recordings, a slow one for the gait.
func (e *evaluator) usualSpeed() float64 {
	const slowSwim, slowRun = 0.6, 1.7 // m/s
	switch {
	case !e.many:
		return e.set.Mean(streams.Speed, e.span).Value
	case e.set.Gait() == units.Swimming:
		return slowSwim
	}
	return slowRun
}
