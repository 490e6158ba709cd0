package query

import (
	"math"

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

	parts []laps.Part // of Splits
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
	if g.Kind == Splits {
		p.cut(at)
	}
}

// cut finds the laps or splits, unless they would be too many.
func (p *parser) cut(at int) {
	split := p.Grouping.Split
	if axis, ok := map[laps.Method]streams.Key{laps.ByTime: streams.Time, laps.ByDistance: streams.Distance}[split.Method]; ok {
		p.need(at, axis)
		if n := (p.Set.At(axis, p.Span.Last) - p.Set.At(axis, p.Span.First)) / split.Length; n > maxGroups {
			p.fail(at, "that makes about %s groups, and the limit is %s: widen them, or narrow the range with from and to",
				units.Fixed(n, 0), units.Count(maxGroups))
		}
	}
	d, err := laps.Cut(p.Recording, p.Span, split, p.Style.System)
	if err != nil || d.Split.Method != split.Method {
		p.fail(at, "there are no usable laps here: group by km, mile or a time; analyze_activity finds intervals without laps")
	}
	p.Grouping.parts = d.Parts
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
		in := p.Style.Unit(f.Quantity)
		if f.Quantity == units.Pace {
			in = "seconds"
		}
		p.fail(at, "expected the width of a bin in %s, 0.1 or more", in)
	}
	return width
}
