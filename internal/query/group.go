package query

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Kind is a way to group.
type Kind uint8

// The kinds.
const (
	Ungrouped Kind = iota
	Splits         // laps, or lengths of time or distance
	Fractions      // halves, thirds or quarters
	InZones
	Bins
	Stretches
)

// A Grouping is group_by as it was read.
type Grouping struct {
	Kind  Kind
	Split laps.Split // of Splits
	Parts int        // of Fractions
	// Field is the stream of InZones and Bins, or the axis of Fractions.
	Field
	Width float64        // of Bins, in the unit shown
	Zones analysis.Zones // of InZones
}

// A Group is the samples that make one row.
type Group struct {
	Span    streams.Span // of a split, a fraction or a stretch
	Number  int          // of a split, a fraction, a zone or a stretch, from 1
	Partial bool         // a split that the range or the recording cuts short
	// Low and High bound a zone or a bin, in the unit shown. High is not part of
	// it, and is infinite for the last zone and the slowest paces.
	Low, High float64

	steps   []streams.Span // the steps that match; each span is one stretch
	samples []streams.Span // the samples that match
	lap     *laps.Part     // the recorded lap, if the group is all of one
}

const usualGroupings = "lap, km, mile, a length, half, zone(…), bin(…) or stretch"

func (p *parser) grouping() {
	p.accept("each", "every", "per", "by")
	at, g := p.next(), &p.Grouping
	if z, ok := p.zones(); ok {
		*g = Grouping{Kind: InZones, Field: Field{Key: z.Key, Quantity: z.Key.Quantity(units.Other)}, Zones: z}
	} else if p.atNumber() {
		p.split(at)
	} else {
		p.namedGrouping(at)
	}
	if !p.done() {
		p.fail(p.pos, "group by one thing, and narrow it with where, from and to")
	}
	if g.Kind != Splits {
		return
	}
	extent := p.Set.Totals(p.Span)
	switch g.Split.Method {
	case laps.ByLap:
		if parts, _ := laps.Recorded(p.Recording); parts == nil {
			p.fail(at, "this recording has no usable laps: group by km, mile or a time; analyze_activity finds intervals without laps")
		}
	case laps.ByTime:
		p.need(at, streams.Time)
		p.fewEnough(at, extent.Recorded/g.Split.Length)
	default:
		p.need(at, streams.Distance)
		p.fewEnough(at, extent.Distance/g.Split.Length)
	}
}

func (p *parser) fewEnough(at int, groups float64) {
	if groups > maxGroups {
		p.fail(at, "that makes about %s groups, and the limit is %s: widen them, or narrow the range with from and to",
			units.Fixed(groups, 0), units.Count(maxGroups))
	}
}

func (p *parser) namedGrouping(at int) {
	g, name := &p.Grouping, p.word()
	parts := map[string]int{"half": 2, "halves": 2, "third": 3, "thirds": 3, "quarter": 4, "quarters": 4}[name]
	split, notSplit := laps.ParseSplit(name)
	if notSplit != nil {
		split, notSplit = laps.ParseSplit("1" + name) // hour, minute
	}
	_, isField := fieldNamed(name)
	switch {
	case name == "none" || name == "all":
	case parts > 0:
		p.fractions(at, parts)
	case name == "stretch" || name == "stretches":
		if g.Kind = Stretches; p.Where == "" {
			p.example = "where: watts > 300 and duration >= 30s, with group_by: stretch"
			p.fail(at, "a stretch is an unbroken run in which a condition holds, so it needs where")
		}
	case name == "bin" || name == "bins" || name == "bucket" || name == "histogram":
		p.expect("(")
		p.bins(at, p.field(), p.accept(","))
		p.expect(")")
	case isField:
		p.pos = at
		f, bracket := p.field(), p.accept("(")
		if p.bins(at, f, bracket || p.accept(":", "/", ",", "by") || p.atNumber()); bracket {
			p.expect(")")
		}
	case name != "" && notSplit == nil && split.Method != laps.Auto:
		*g = Grouping{Kind: Splits, Split: split}
	default:
		valid := []string{"lap", "km", "mile", "hour", "minute", "half", "third", "quarter", "zone", "bin", "stretch"}
		p.unknown(at, "grouping", append(valid, fieldNames()...), usualGroupings)
	}
}

func (p *parser) split(at int) {
	number, unit := p.amount(false)
	seconds, metres := p.length(at, number, unit, true)
	p.Grouping = Grouping{Kind: Splits, Split: laps.Split{Method: laps.ByTime, Length: seconds}}
	if metres > 0 {
		p.Grouping.Split = laps.Split{Method: laps.ByDistance, Length: metres}
	}
}

// fractions reads the axis of "half(time)". Without one it is the distance, if any.
func (p *parser) fractions(at, parts int) {
	f := Field{Key: streams.Time}
	if p.Set.Totals(p.Span).Distance > 0 {
		f.Key = streams.Distance
	}
	if p.accept("(") {
		f = p.field()
		p.expect(")")
	} else if p.accept("by") {
		f = p.field()
	}
	if p.need(at, f.Key); f.Key != streams.Time && f.Key != streams.Distance {
		p.fail(at, "halves are by time or by distance, as in half(time)")
	}
	p.Grouping = Grouping{Kind: Fractions, Parts: parts, Field: f}
}

// bins reads the width of a stream's bins, if it is given.
func (p *parser) bins(at int, f Field, given bool) {
	p.example = "bin(grade, 2), bin(watts, 50) or bin(pace, 30s)"
	info := f.Key.Info(p.Set.Gait())
	switch {
	case given && (f.Key == streams.Time || f.Key == streams.Distance):
		p.split(p.next())
		return
	case !info.Measured:
		p.fail(at, "%s has no bins: group by a length such as 10min or 5km", f)
	case p.readings(f.Key) == nil:
		p.need(at, f.Key)
	}
	width := map[units.Quantity]float64{
		units.Elevation: 100, units.Speed: 5, units.Pace: 30, units.HeartRate: 10, units.Cadence: 10, units.Power: 50,
	}[f.Quantity]
	if width == 0 {
		width = info.Notable
	}
	if given {
		width = p.width(f)
	}
	p.Grouping = Grouping{Kind: Bins, Field: f, Width: width}
}

// width reads a difference between two readings, and returns it in the unit shown.
func (p *parser) width(f Field) float64 {
	at := p.next()
	number, unit := p.amount(false)
	width, err := units.ParseTime(number + unit)
	if f.Quantity != units.Pace {
		var zero float64
		zero, _ = p.Style.Parse(f.Quantity, "0"+unit)
		width, err = p.Style.Parse(f.Quantity, number+unit)
		width = math.Round(p.Style.Delta(f.Quantity, width-zero, 0)*1000) / 1000
	}
	if err != nil || width < 0.1 || f.Quantity == units.Pace && width < 1 {
		p.fail(at, "expected the width of a bin in %s, 0.1 or more", map[bool]string{true: "seconds", false: p.Style.Unit(f.Quantity)}[f.Quantity == units.Pace])
	}
	return width
}

// groups divides what matches. Stretches are left to [evaluator.longest].
func (e *evaluator) groups(matched Group) ([]Group, error) {
	switch e.Grouping.Kind {
	case Splits:
		return e.splits()
	case Fractions:
		return e.fractions(), nil
	case InZones, Bins:
		return e.banded()
	case Stretches:
		return nil, nil
	}
	if len(matched.steps) == 1 && (e.filter.laps || e.subject.ByLap) {
		parts, _ := laps.Recorded(e.subject.Recording)
		if i := slices.IndexFunc(parts, func(p laps.Part) bool { return p.Span == matched.steps[0] }); i >= 0 && !parts[i].Partial {
			matched.lap = &parts[i]
		}
	}
	return []Group{matched}, nil
}

func (e *evaluator) splits() (groups []Group, err error) {
	d, err := laps.Cut(e.subject.Recording, e.span, e.Grouping.Split, e.subject.Style.System)
	if err != nil || d.Split.Method != e.Grouping.Split.Method { // the range lies outside every lap
		return nil, err
	}
	for i, part := range d.Parts {
		g := e.within(part.Span)
		g.Number, g.Partial = part.Number, part.Partial
		if d.Split.Method == laps.ByLap && !part.Partial && slices.Equal(g.steps, []streams.Span{part.Span}) {
			g.lap = &d.Parts[i]
		}
		if g.steps != nil || e.marks == nil {
			groups = append(groups, g)
		}
	}
	return groups, nil
}

// fractions cuts the range at the first sample that has reached each share of
// its distance, or of the time that means cover.
func (e *evaluator) fractions() (groups []Group) {
	sp, n := e.span, e.Grouping.Parts
	axis := e.set.Values(streams.Distance)
	if e.Grouping.Key == streams.Time {
		axis = make([]float64, sp.Last+1)
		for i, weights := sp.First+1, e.set.Weights(); i <= sp.Last; i++ {
			axis[i] = axis[i-1] + weights[i]
		}
	}
	for part, first := 1, sp.First; part <= n; part++ {
		last := sp.Last
		if part < n {
			goal := axis[sp.First] + (axis[sp.Last]-axis[sp.First])*float64(part)/float64(n)
			last = first + sort.SearchFloat64s(axis[first:sp.Last], goal-tolerance)
		}
		if g := e.within(streams.Span{First: first, Last: last}); g.steps != nil {
			g.Number = part
			groups = append(groups, g)
		}
		first = last
	}
	return groups
}

// banded groups by the zone or the bin of each reading. Every zone has a row,
// but only a bin in which some time was spent.
func (e *evaluator) banded() ([]Group, error) {
	labels := make([]uint16, e.span.Len()) // 1 + the index of the group; 0 without a reading
	values := e.subject.readings(e.Grouping.Key)[e.span.First : e.span.Last+1]
	var groups []Group
	if z := e.Grouping.Zones; e.Grouping.Kind == InZones {
		for i, floor := range z.Floors {
			groups = append(groups, Group{Number: i + 1, Low: floor, High: math.Inf(1)})
			if i > 0 {
				groups[i-1].High = floor
			}
			for j, v := range values {
				labels[j] += uint16(bit(v >= floor))
			}
		}
	} else if groups = e.bins(values, labels); len(groups) > maxGroups {
		return nil, fmt.Errorf("that makes over %s bins: widen them", units.Count(maxGroups))
	}
	e.collect(labels, groups)
	if e.Grouping.Kind == Bins {
		groups = slices.DeleteFunc(groups, func(g Group) bool { return !e.hasWeight(g) })
	}
	return groups, nil
}

// bins labels each reading and returns the bins from the lowest to the highest,
// or more than maxGroups of them. Paces of twice the mean and slower share the last.
func (e *evaluator) bins(values []float64, labels []uint16) []Group {
	style, q, width := e.subject.Style, e.Grouping.Quantity, e.Grouping.Width
	scale, offset, top := style.Delta(q, 1, 1)/width, style.Convert(q, 0)/width, math.Inf(1)
	if q == units.Pace {
		scale = style.PaceLength() / width
		top = math.Ceil(2 * scale / math.Max(e.set.Mean(streams.Speed, e.span).Value, 0.2))
	}
	index := func(v float64) float64 {
		if q == units.Pace {
			return min(math.Floor(scale/max(v, 0)+tolerance), top)
		}
		return math.Floor(v*scale + offset + tolerance)
	}
	least, most := math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if v < least {
			least = v
		}
		if v > most {
			most = v
		}
	}
	low, high := min(index(least), index(most)), max(index(least), index(most))
	if least > most || math.IsNaN(low) {
		return nil
	}
	groups := make([]Group, int(min(high-low, maxGroups))+1)
	for i := range groups {
		groups[i].Low, groups[i].High = (low+float64(i))*width, (low+float64(i+1))*width
	}
	if high == top {
		groups[len(groups)-1].High = math.Inf(1)
	}
	for i, v := range values {
		if !math.IsNaN(v) {
			labels[i] = uint16(min(index(v)-low, maxGroups)) + 1
		}
	}
	return groups
}
