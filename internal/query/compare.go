package query

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/expr"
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

// test binds a test of a field. The zero Field is the number of a lap or a zone.
func (b *binder) test(f Field, node expr.Test) (t test) {
	var values []value
	var texts []string
	for _, amount := range node.Values {
		v := b.value(f, amount)
		values = append(values, v)
		texts = append(texts, v.text)
	}
	first := values[0]
	switch node.Operator {
	case expr.OneOf:
		for _, v := range values {
			t.bands = append(t.bands, b.equal(f, v))
		}
		t.text = "in (" + strings.Join(texts, ", ") + ")"
		t.quantity = values[len(values)-1].quantity
	case expr.Between:
		low, high := min(first.stored, values[1].stored), max(first.stored, values[1].stored)
		t = test{bands{{low - tolerance, high + tolerance}}, "from " + texts[0] + " to " + texts[1], first.quantity}
	case expr.Faster, expr.Slower:
		if f.Level() != streams.Speed {
			node.Fail("only pace and speed are faster or slower: write > or <")
		}
		op := expr.Above
		if (node.Operator == expr.Faster) == (first.quantity == units.Pace) {
			op = expr.Below
		}
		t = b.compared(f, op, first)
	default:
		t = b.compared(f, node.Operator, first)
	}
	if node.Outside {
		t.bands = t.flipped(true)
		t.text = "not " + t.text
	}
	return t
}

// compared returns the test of one sign and one value.
func (b *binder) compared(f Field, op expr.Operator, v value) test {
	t := test{text: string(op) + " " + v.text, quantity: v.quantity}
	if op == expr.Equal || op == expr.Unequal {
		t.bands = bands{b.equal(f, v)}.flipped(op == expr.Unequal)
		return t
	}
	above := op == expr.Above || op == expr.AtLeast
	if v.quantity == units.Pace { // a lower pace is a higher speed
		if above {
			t.text += " (slower)"
		} else {
			t.text += " (faster)"
		}
		above = !above
	}
	edge := v.stored + tolerance
	if above == (op == expr.AtLeast || op == expr.AtMost) {
		edge = v.stored - tolerance
	}
	t.bands = bands{{edge, math.Inf(1)}}.flipped(!above)
	return t
}

// equal returns the readings that are shown as v. On an axis, that is the first
// sample to have reached v.
func (b *binder) equal(f Field, v value) band {
	switch {
	case v.quantity == units.Plain:
		return band{v.stored - tolerance, v.stored + tolerance}
	case f.Key == streams.Time || f.Key == streams.Distance:
		if i := b.Set.Search(f.Key, v.stored-tolerance); i < b.Set.Len() {
			v.stored = b.Set.At(f.Key, i)
		}
		return band{v.stored - 2*justBefore, v.stored + tolerance}
	}
	half := 0.5 / math.Pow10(b.Style.Decimals(v.quantity, v.stored))
	shown := b.Style.Convert(v.quantity, v.stored)
	x, y := b.Style.Store(v.quantity, shown-half), b.Style.Store(v.quantity, shown+half)
	if math.IsNaN(shown) { // too slow to have a pace
		x, y = 0, 0
	}
	return band{min(x, y) - tolerance, max(x, y) - tolerance}
}
