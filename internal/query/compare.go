package query

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// tolerance absorbs the rounding of a change of unit: 10 m/s is not above 36 km/h.
const tolerance = 1e-7

// A band is the numbers from lo up to, but without, hi.
type band struct{ lo, hi float64 }

// bands are a set of numbers. NaN is in no set, nor in its opposite.
type bands []band

func (bs bands) hold(v float64) bool {
	return slices.ContainsFunc(bs, func(b band) bool { return v >= b.lo && v < b.hi })
}

// flipped returns the numbers that are not in bs if flip is set, and otherwise bs.
func (bs bands) flipped(flip bool) bands {
	if !flip {
		return bs
	}
	var gaps bands
	from := math.Inf(-1)
	for _, b := range slices.SortedFunc(slices.Values(bs), func(a, b band) int { return cmp.Compare(a.lo, b.lo) }) {
		if b.lo > from {
			gaps = append(gaps, band{from, b.lo})
		}
		from = max(from, b.hi)
	}
	if !math.IsInf(from, 1) {
		gaps = append(gaps, band{from, math.Inf(1)})
	}
	return gaps
}

func (bs bands) and(other bands) bands {
	return slices.Concat(bs.flipped(true), other.flipped(true)).flipped(true)
}

// A test is what follows a name in a comparison, such as "> 5" or "in (2, 4)".
type test struct {
	bands
	text     string
	quantity units.Quantity
}

// operators are the spellings of each comparison, the longer ones first.
var operators = [][]string{
	{">=", "=>", "at least"},
	{"<=", "=<", "at most"},
	{"!=", "<>", "is not"},
	{">", "above", "over", "is above", "is over", "greater than", "more than", "longer than"},
	{"<", "below", "under", "is below", "is under", "less than", "shorter than"},
	{"=", "is", "equals"},
}

// operator reads a comparison's sign or words and returns the sign, or "".
func (p *parser) operator() string {
	if p.accept("==") {
		return "="
	}
	for _, spellings := range operators {
		if p.accept(spellings...) {
			return spellings[0]
		}
	}
	return ""
}

// test reads a test of a field. The zero Field is the number of a lap or a zone.
func (p *parser) test(f Field) test {
	read := func(inList bool) value {
		if f == (Field{}) && (strings.HasPrefix(p.rest(), "z") || strings.HasPrefix(p.rest(), "#")) { // z4, #3
			p.pos++
		}
		return p.value(f, inList || f == Field{})
	}
	outside := p.accept("not")
	var t test
	switch bare := f == (Field{}) && p.atNumber(); { // "lap 3", "zone 2-3"
	case p.accept("in (", "in("):
		var texts []string
		for more := true; more; more = p.accept(",") {
			v := read(true)
			t.bands, t.quantity, texts = append(t.bands, p.equal(f, v)), v.quantity, append(texts, v.text)
		}
		p.expect(")")
		t.text = "in (" + strings.Join(texts, ", ") + ")"
	case bare || p.accept("between", "is between", "from", "in"):
		a := read(false)
		if !p.accept("to", "..", "-") && (bare || !p.accept("and")) {
			if bare {
				return p.compared(f, "=", a)
			}
			p.fail(p.pos, `expected "and" and the other bound`)
		}
		b := read(false)
		t.bands = bands{{min(a.stored, b.stored) - tolerance, max(a.stored, b.stored) + tolerance}}
		t.text, t.quantity = "from "+a.text+" to "+b.text, a.quantity
	default:
		at := p.next()
		if way := p.peek("faster than", "slower than"); way != "" && f.Key == streams.Speed {
			p.accept(way)
			v := read(false)
			if (way == "faster than") == (v.quantity == units.Pace) {
				return p.compared(f, "<", v)
			}
			return p.compared(f, ">", v)
		}
		op := p.operator()
		if op == "" {
			p.fail(at, "expected >, >=, <, <=, =, !=, between, in or is missing")
		}
		t = p.compared(f, op, read(false))
	}
	if outside {
		t.bands, t.text = t.flipped(true), "not "+t.text
	}
	return t
}

// compared returns the test of one sign and one value.
func (p *parser) compared(f Field, op string, v value) test {
	t := test{text: op + " " + v.text, quantity: v.quantity}
	if op == "=" || op == "!=" {
		t.bands = bands{p.equal(f, v)}.flipped(op == "!=")
		return t
	}
	above := op[0] == '>'
	if v.quantity == units.Pace { // a lower pace is a higher speed
		if above {
			t.text += " (slower)"
		} else {
			t.text += " (faster)"
		}
		above = !above
	}
	edge := v.stored + tolerance
	if above == strings.HasSuffix(op, "=") {
		edge = v.stored - tolerance
	}
	t.bands = bands{{edge, math.Inf(1)}}.flipped(!above)
	return t
}

// equal returns the readings that are shown as v. On an axis, that is the first
// sample to have reached v.
func (p *parser) equal(f Field, v value) band {
	half := 0.5
	switch {
	case v.quantity == units.Plain:
		return band{v.stored - tolerance, v.stored + tolerance}
	case f.Key == streams.Time || f.Key == streams.Distance:
		if i := p.Set.Search(f.Key, v.stored-tolerance); i < p.Set.Len() {
			v.stored = p.Set.At(f.Key, i)
		}
		return band{v.stored - 2*justBefore, v.stored + tolerance}
	case strings.Contains(p.Style.Number(v.quantity, 0), "."):
		half = 0.05
	}
	shown := p.Style.Convert(v.quantity, v.stored)
	a, b := p.Style.Store(v.quantity, shown-half), p.Style.Store(v.quantity, shown+half)
	if math.IsNaN(shown) { // too slow to have a pace
		a, b = 0, 0
	}
	return band{min(a, b) - tolerance, max(a, b) - tolerance}
}

// inZones turns a test of zone numbers into one of readings.
func (p *parser) inZones(at int, z analysis.Zones, t test, negated bool) clause {
	var readings bands
	for i, floor := range z.Floors {
		ceiling := math.Inf(1)
		if i+1 < len(z.Floors) {
			ceiling = z.Floors[i+1]
		}
		if t.hold(float64(i + 1)) {
			readings = append(readings, band{floor, ceiling})
		}
	}
	if readings == nil {
		p.fail(at, "that leaves no zone: they are 1 to %d", len(z.Floors))
	}
	p.filter.readings = true
	merged := readings.flipped(true).flipped(!negated)
	return clause{condition: inBands{p.readings(z.Key), merged}, text: "zone(" + Field{Key: z.Key}.String() + ") " + t.text}
}
