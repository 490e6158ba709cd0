package expr

import (
	"slices"
	"strings"
)

// A Vocabulary is the names that a condition on activities can start with.
type Vocabulary struct {
	Attributes []string // compared with words, or true by themselves
	Items      []string
}

// Choice reads a condition on whole activities. It returns nil if that is blank.
func Choice(typed string, v Vocabulary) Condition {
	p := open("where", typed, `distance > 20km and avg(heartrate) < 150 and not indoor and name contains "tempo"`)
	p.vocabulary = &v
	p.narrows = "samples"
	p.text = Fold(typed)
	return p.condition()
}

// choice reads one statement about an activity.
func (p *parser) choice() Condition {
	before := p.pos
	name := p.name()
	if slices.Contains(p.vocabulary.Attributes, name.Text) {
		return p.attribute(name)
	}
	known := slices.Contains(p.vocabulary.Items, name.Text) || strings.ContainsAny(name.Text, "_0123456789")
	if name.Text != "" && !known && p.peek("(") == "" {
		valid := slices.Concat(p.vocabulary.Attributes, p.vocabulary.Items)
		name.Unknown("figure or attribute", valid, "an item of select, or "+strings.Join(p.vocabulary.Attributes, ", "))
	}
	p.pos = before
	b := Bound{Place: p.here(), Term: p.term()}
	if present, ok := p.absence(); ok {
		b.Operator, b.Outside = Absent, present
	} else {
		p.bound(&b)
	}
	b.End = p.here()
	second := Bound{Place: b.End, Operator: p.operator()}
	if second.Operator == "" {
		return b
	}
	if len(b.Values) != 1 {
		second.Fail(`expected "and" or "or"`)
	}
	second.Term, second.Values = b.Values[0], []Term{p.term()} // 10km < distance < 20km
	second.End = p.here()
	return All{b.Place, []Condition{b, second}}
}

// bound reads what a term is compared with.
func (p *parser) bound(b *Bound) {
	b.Outside = p.accept("not")
	switch {
	case p.accept("in (", "in("):
		b.Operator = OneOf
		for more := true; more; more = p.accept(",") {
			p.count()
			b.Values = append(b.Values, p.amount(true))
		}
		p.expect(")")
	case p.accept("between", "is between", "from"):
		b.Operator, b.Values = Between, []Term{p.product()}
		if !p.accept("and", "to", "..", "-") {
			p.here().Fail(`expected "and" and the other bound`)
		}
		b.Values = append(b.Values, p.product())
	default:
		b.Operator = p.operator()
		if b.Operator == "" {
			p.here().Fail("expected >, >=, <, <=, =, !=, between, in or is missing")
		}
		b.Values = []Term{asThreshold(p.term())}
	}
}

// attribute reads the test of something that is compared with words.
func (p *parser) attribute(name Word) Condition {
	a := Attribute{Word: name}
	if present, ok := p.absence(); ok {
		a.Operator, a.Outside = Absent, present
		return a
	}
	a.Outside = p.accept("not", "does not", "!~")
	switch {
	case p.accept("contains", "contain", "like", "ilike", "has", "includes", "matches", "=~", "~"),
		strings.HasSuffix(strings.TrimSpace(p.text[:p.pos]), "!~"):
		a.Operator, a.Values = Contains, []Word{p.words()}
	case p.accept("in (", "in("):
		a.Operator = OneOf
		for more := true; more; more = p.accept(",") {
			a.Values = append(a.Values, p.words())
		}
		p.expect(")")
	case p.accept("between", "is between", "from"):
		a.Operator, a.Values = Between, []Word{p.words("to")}
		if !p.accept("and", "to") {
			p.here().Fail(`expected "and" and the other bound`)
		}
		a.Values = append(a.Values, p.words())
	default:
		a.Operator = p.operator()
		if a.Operator != "" {
			a.Values = []Word{p.words()}
		}
	}
	if a.Operator == Unequal {
		a.Operator, a.Outside = Equal, !a.Outside
	}
	return a
}

// words reads a text in quotes, or else up to the next "and", "or", comma, bracket or one of the stops.
func (p *parser) words(stops ...string) Word {
	p.count()
	start := len(strings.TrimRight(p.text[:p.next()], blanks)) // looking ahead may have passed the opening quote
	start = len(p.text) - len(strings.TrimLeft(p.text[start:], " "))
	w := Word{Place: Place{p.source, start, p.example}}
	if start < len(p.text) && strings.IndexByte(blanks, p.text[start]) >= 0 {
		text, _, closed := strings.Cut(p.text[start+1:], p.text[start:start+1])
		if !closed {
			w.Fail("this quotation is not closed")
		}
		w.offset++
		w.Text = text
		p.pos = w.offset + len(text) + 1
	} else {
		end := len(p.text)
		for _, stop := range append(stops, "and", "or", "&&", "||") {
			end = min(end, start+strings.Index(p.text[start:]+" "+stop+" ", " "+stop+" "))
		}
		end = start + strings.IndexAny(p.text[start:end]+",", ",)")
		w.Text = strings.TrimSpace(p.text[start:end])
		p.pos = end
	}
	if strings.TrimSpace(w.Text) == "" {
		w.Fail("expected a word, or words in quotes")
	}
	return w
}

// bracketsTerm reports whether the bracket that comes next holds arithmetic rather than a condition.
func (p *parser) bracketsTerm() bool {
	if p.vocabulary == nil || p.peek("(") == "" {
		return false
	}
	defer func(pos int) { p.pos = pos }(p.pos)
	for open := 0; p.pos < len(p.text); {
		switch p.text[p.pos] {
		case '(':
			open++
		case ')':
			open--
		}
		p.pos++
		if open == 0 {
			return p.peek("+", "-", "*", "/", "between", "in") != "" || p.operator() != ""
		}
	}
	return false
}
