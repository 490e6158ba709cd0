package question

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/internal/query"
	"github.com/mcp-strava/mcp-strava/units"
)

// A verdict is whether an activity meets a condition. One that lacks a figure
// meets neither a comparison nor its opposite.
type verdict int8

const (
	no      verdict = -1
	unknown verdict = 0
	yes     verdict = 1
)

func verdictOf(holds bool) verdict {
	if holds {
		return yes
	}
	return no
}

// A condition chooses activities.
type condition interface {
	judge(m *member) verdict
	text(w Words) string
}

// Words are what it takes to say how where was read.
type Words struct {
	Style   units.Style
	Measure func(query.Measure) string
	Amount  func(query.Amount) string
	Quote   func(string) string
}

// Where returns the condition on activities as it was read, or "" without one.
func (p *Plan) Where(w Words) string {
	if p.where == nil {
		return ""
	}
	return p.where.text(w)
}

func (p *Plan) vocabulary() expr.Vocabulary {
	v := expr.Vocabulary{Items: append(p.reader.Names(), otherItems()...)}
	for _, a := range attributes {
		v.Attributes = append(v.Attributes, a.names...)
	}
	return v
}

func (p *Plan) condition(node expr.Condition) condition {
	each := func(nodes []expr.Condition) (parts []condition) {
		for _, part := range nodes {
			parts = append(parts, p.condition(part))
		}
		return parts
	}
	switch n := node.(type) {
	case expr.All:
		return junction{each(n.Parts), true}
	case expr.Any:
		return junction{each(n.Parts), false}
	case expr.Not:
		return negation{p.condition(n.Part)}
	case expr.Attribute:
		return negated(p.attribute(n), n.Outside)
	}
	n := node.(expr.Bound)
	return negated(p.bound(n), n.Outside)
}

// A junction holds if all of its parts do, or else if any does.
type junction struct {
	parts []condition
	all   bool
}

func (j junction) judge(m *member) verdict {
	result := verdictOf(j.all)
	for _, part := range j.parts {
		if j.all {
			result = min(result, part.judge(m))
		} else {
			result = max(result, part.judge(m))
		}
	}
	return result
}

func (j junction) text(w Words) string {
	var texts []string
	for _, part := range j.parts {
		text := part.text(w)
		if inner, ok := part.(junction); ok && inner.all != j.all {
			text = "(" + text + ")"
		}
		texts = append(texts, text)
	}
	if j.all {
		return strings.Join(texts, " and ")
	}
	return strings.Join(texts, " or ")
}

type negation struct{ condition }

func negated(c condition, outside bool) condition {
	if outside {
		return negation{c}
	}
	return c
}

func (n negation) judge(m *member) verdict { return -n.condition.judge(m) }

func (n negation) text(w Words) string {
	text := n.condition.text(w)
	if strings.Contains(text, " ") {
		text = "(" + text + ")"
	}
	return "not " + text
}

// A bound compares a figure of the whole activity with numbers or other figures.
type bound struct {
	at       expr.Place
	asking   *asking
	term     *query.Formula
	operator expr.Operator
	values   []*query.Formula
}

// longestBareDistance is the most km or miles that a number without a unit is taken for.
const longestBareDistance = 1000

func (p *Plan) bound(n expr.Bound) condition {
	b := bound{at: n.Place, asking: p.whole, operator: n.Operator}
	compile := func(t expr.Term) *query.Formula {
		if _, isNumber := t.(expr.Amount); isNumber {
			return query.Compile(t, nil)
		}
		if call, ok := t.(expr.Call); ok && call.Plain() && n.Operator != expr.Absent {
			p.refuseStream(n, call)
		}
		return p.each(t, p.whole)
	}
	b.term = compile(n.Term)
	style := p.reader.Subject().Style
	for _, value := range n.Values {
		f := compile(value)
		if b.term.Items() == nil && f.Items() == nil {
			n.Fail("a comparison needs a figure, such as distance")
		}
		b.values = append(b.values, f)
		left, right := query.Alike(value.Start(), b.term, f, style, p.whole.blank(style))
		a, isNumber := value.(expr.Amount)
		inMetres := style.Unit(units.Distance) == "m" || style.Unit(units.Distance) == "yd"
		if isNumber && a.Unit == "" && left.Quantity == units.Distance && right.V >= longestBareDistance && !inMetres {
			a.Instead(len(a.Number), a.Number+"m", "a bare distance is in %s: give the unit, as in %sm",
				style.Unit(units.Distance), a.Number)
		}
		if n.Operator == expr.Faster || n.Operator == expr.Slower {
			b.operator = fasterAs(n, left)
		}
	}
	if b.term.Items() == nil && n.Operator == expr.Absent {
		n.Fail("only a figure can be missing")
	}
	return b
}

// refuseStream fails if a stream stands alone, as it could mean the activity's mean or its samples.
func (p *Plan) refuseStream(n expr.Bound, call expr.Call) {
	if !p.reader.IsStream(call.Word) {
		return
	}
	n.Ambiguous(n.End, call.Word, "avg("+call.Text+")", fmt.Sprintf(
		"%[1]s is a stream, and where chooses whole activities: write avg(%[1]s) or max(%[1]s) to choose "+
			"activities, or put the condition in samples to choose samples", call.Text))
}

// fasterAs returns the sign that "faster than" or "slower than" is for an amount.
func fasterAs(n expr.Bound, a query.Amount) expr.Operator {
	if a.Quantity != units.Pace && a.Quantity != units.Speed {
		n.Fail("only pace and speed are faster or slower: write > or <")
	}
	if (n.Operator == expr.Faster) == (a.Quantity == units.Pace) {
		return expr.Below
	}
	return expr.Above
}

func (b bound) judge(m *member) verdict {
	if m.whole.tallies() == nil {
		return unknown
	}
	item := b.asking.amounts(m)
	if b.operator == expr.Absent {
		missing := math.IsNaN(b.term.Eval(m.style, item).V)
		if missing && m.whole.unread {
			return unknown
		}
		return verdictOf(missing)
	}
	var signs []int // of the term less each value
	for _, value := range b.values {
		var left, right query.Amount
		err := expr.Catch(func() { left, right = query.Alike(b.at, b.term, value, m.style, item) })
		if err != nil || math.IsNaN(left.V+right.V) { // units can go together in one sport and not in another
			return unknown
		}
		exact := b.operator != expr.Equal && b.operator != expr.Unequal && b.operator != expr.OneOf
		signs = append(signs, left.Compare(right, m.style, exact))
	}
	return verdictOf(holds(b.operator, signs))
}

// holds reports whether something meets a test, given how it compares with each of its values.
func holds(op expr.Operator, signs []int) bool {
	switch op {
	case expr.Above:
		return signs[0] > 0
	case expr.AtLeast:
		return signs[0] >= 0
	case expr.Below:
		return signs[0] < 0
	case expr.AtMost:
		return signs[0] <= 0
	case expr.Unequal:
		return signs[0] != 0
	case expr.Between:
		return signs[0]*signs[1] <= 0
	}
	return slices.Contains(signs, 0)
}

func (b bound) text(w Words) string {
	name := func(i int) string { return w.Measure(b.asking.Items[i].Measure) }
	term := b.term.Text(name)
	var values []string
	var paced bool
	for _, value := range b.values {
		values = append(values, value.Text(name))
		_ = expr.Catch(func() { // in a sport whose units do not go together, it stays as typed
			left, right := query.Alike(b.at, b.term, value, w.Style, b.asking.blank(w.Style))
			paced = left.Quantity == units.Pace
			if value.Items() == nil {
				values[len(values)-1] = w.Amount(right)
			} else if b.term.Items() == nil {
				term = w.Amount(left)
			}
		})
	}
	text := testText(term, b.operator, values)
	switch {
	case paced && b.term.Items() != nil && (b.operator == expr.Below || b.operator == expr.AtMost):
		text += " (faster)"
	case paced && b.term.Items() != nil && (b.operator == expr.Above || b.operator == expr.AtLeast):
		text += " (slower)"
	}
	return text
}

func testText(name string, op expr.Operator, values []string) string {
	switch op {
	case "":
		return name
	case expr.Absent:
		return name + " " + string(op)
	case expr.Between:
		return name + " from " + values[0] + " to " + values[1]
	case expr.OneOf:
		return name + " in (" + strings.Join(values, ", ") + ")"
	}
	return name + " " + string(op) + " " + values[0]
}
