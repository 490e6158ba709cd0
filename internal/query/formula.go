package query

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Formula is one item, or arithmetic between items and numbers. Its items are
// indices into a list that its user keeps.
type Formula struct {
	item        int
	number      *expr.Amount // nil unless it is a number
	sign        byte         // 0 unless it is an operation
	at          expr.Place   // of the sign
	left, right *Formula
}

// Compile returns the formula of a term. index finds the place of an item in the user's list.
func Compile(t expr.Term, index func(expr.Call) int) *Formula {
	switch t := t.(type) {
	case expr.Operation:
		return &Formula{sign: t.Sign, at: t.At, left: Compile(t.Left, index), right: Compile(t.Right, index)}
	case expr.Amount:
		return &Formula{number: &t}
	}
	return Single(index(t.(expr.Call)))
}

// Single returns the formula that is one item.
func Single(item int) *Formula { return &Formula{item: item} }

// Item returns the item that the formula is, if it is no more than that.
func (f *Formula) Item() (item int, ok bool) { return f.item, f.sign == 0 && f.number == nil }

// Items returns all its items, from left to right.
func (f *Formula) Items() []int {
	switch {
	case f.sign != 0:
		return append(f.left.Items(), f.right.Items()...)
	case f.number != nil:
		return nil
	}
	return []int{f.item}
}

// Equal reports whether two formulas are written alike.
func (f *Formula) Equal(other *Formula) bool {
	name := func(item int) string { return "#" + units.Count(item) }
	return f.Text(name) == other.Text(name)
}

// Text returns the formula as it was read, with the brackets that it needs.
func (f *Formula) Text(name func(item int) string) string {
	switch {
	case f.number != nil:
		return f.number.Number + f.number.Unit
	case f.sign == 0:
		return name(f.item)
	}
	left, right := f.left.Text(name), f.right.Text(name)
	if f.left.binding() < f.binding() {
		left = "(" + left + ")"
	}
	if f.right.binding() <= f.binding() {
		right = "(" + right + ")"
	}
	if f.adds() {
		return left + " " + string(f.sign) + " " + right
	}
	return left + string(f.sign) + right
}

func (f *Formula) adds() bool { return f.sign == '+' || f.sign == '-' }

// binding is how tightly the formula's parts hold together.
func (f *Formula) binding() int {
	switch {
	case f.adds():
		return 1
	case f.sign != 0:
		return 2
	}
	return 3
}

// Check fails by [expr.Place.Fail] unless the formula, which starts at a place, can be worked out.
// blank gives the unit of each item, and def its figure.
func (f *Formula) Check(at expr.Place, style units.Style, blank func(int) Amount, def func(int) *figure.Def) {
	items := f.Items()
	if items == nil {
		at.Fail("a number alone is no item")
	}
	isTrend := func(i int) bool { return def(i) == figure.Trend }
	if f.sign != 0 && slices.ContainsFunc(items, isTrend) {
		at.Fail("a trend comes with its test, so it takes no part in arithmetic")
	}
	f.Eval(style, blank)
}

// Eval works the formula out. If its units do not go together, which does not
// depend on the items' values, it fails by [expr.Place.Fail].
func (f *Formula) Eval(style units.Style, item func(int) Amount) Amount {
	switch {
	case f.number != nil:
		return alone(style, *f.number)
	case f.sign == 0:
		return item(f.item)
	case f.adds():
		left, right := Alike(f.at, f.left, f.right, style, item)
		if f.sign == '-' {
			right.V = -right.V
		}
		return Amount{V: left.V + right.V, Unit: left.Unit, Quantity: sumQuantity(left.Quantity)}
	}
	left, right := f.left.Eval(style, item), f.right.Eval(style, item)
	result := Amount{V: left.V * right.V, Unit: left.Unit.times(right.Unit, 1)}
	if f.sign == '/' {
		result = Amount{V: left.V / right.V, Unit: left.Unit.times(right.Unit, -1)}
	}
	switch {
	case len(right.Unit) == 0:
		result.Quantity = left.Quantity
	case len(left.Unit) == 0 && f.sign == '*':
		result.Quantity = right.Quantity
	}
	if math.IsInf(result.V, 0) {
		result.V = math.NaN()
	}
	return result
}

// sumQuantity returns what a sum measures. A difference of paces is no pace: a bare number beside it is seconds.
func sumQuantity(q units.Quantity) units.Quantity {
	if q == units.Pace {
		return units.Plain
	}
	return q
}

// Alike works out two formulas that are added or compared, and so must have one unit.
func Alike(at expr.Place, x, y *Formula, style units.Style, item func(int) Amount) (left, right Amount) {
	switch {
	case y.number != nil:
		left = x.Eval(style, item)
		right = Literal(style, *y.number, left)
	case x.number != nil:
		right = y.Eval(style, item)
		left = Literal(style, *x.number, right)
	default:
		left, right = x.Eval(style, item), y.Eval(style, item)
	}
	if !maps.Equal(left.Unit, right.Unit) {
		at.Fail("one side is %s and the other %s, so they cannot be added or compared", kindOf(left), kindOf(right))
	}
	return left, right
}

func kindOf(a Amount) string {
	switch {
	case len(a.Unit) == 0:
		return "a plain number"
	case a.Clocked() && len(a.Unit) == 1:
		return "a time"
	case a.Clocked():
		return "a pace"
	}
	return "in " + cmp.Or(unitName(a), "no unit")
}
