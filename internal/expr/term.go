package expr

import (
	"slices"
	"strings"
)

// term reads items and amounts joined by "+" and "-".
func (p *parser) term() Term {
	t := p.product()
	for p.peek("+", "-") != "" {
		at := p.here()
		sign := p.peek("+", "-")
		p.pos += len(sign)
		t = Operation{t.Start(), at, sign[0], t, p.product()}
	}
	return t
}

// product reads items and amounts joined by "*" and "/".
func (p *parser) product() Term {
	t := p.operand()
	for {
		at := p.here()
		_, isAmount := t.(Amount)
		switch {
		case p.accept("/", "÷"):
			t = Operation{t.Start(), at, '/', t, asThreshold(p.operand())}
		case p.accept("*", "×"), isAmount && (p.accept("of", "x") || p.peek(ThresholdNames...) != ""):
			t = Operation{t.Start(), at, '*', t, asThreshold(p.operand())}
		default:
			return t
		}
	}
}

// asThreshold settles that "max_hr" is the threshold where one is expected. Elsewhere it is max(heartrate).
func asThreshold(t Term) Term {
	if c, ok := t.(Call); ok && c.Text == "max_hr" {
		c.Text = "hr_max"
		return c
	}
	return t
}

// operand reads an item, an amount or a term in brackets.
func (p *parser) operand() Term {
	p.operands++
	if p.operands > maxOperands {
		p.here().Fail("there are too many items and numbers: the limit is %d", maxOperands)
	}
	switch {
	case p.atNumber():
		return p.literal()
	case p.peek("(") != "":
		defer p.descend()()
		p.expect("(")
		t := p.term()
		p.expect(")")
		return t
	}
	return p.item()
}

// perUnits are what may follow a slash within a unit.
var perUnits = []string{"h", "s", "min", "km", "mi", "mile", "100m", "100yd", "500m", "kg"}

// literal reads an amount, and leaves a slash that is no part of its unit to divide.
func (p *parser) literal() Amount {
	a := p.amount(false)
	unit, per, slashed := strings.Cut(a.Unit, "/")
	switch {
	case unit == "of":
		p.pos -= len(a.Unit)
		a.Unit = ""
	case slashed && !slices.Contains(perUnits, per):
		p.pos -= len(per) + 1
		a.Unit = unit
	}
	return a
}

// descend goes one level deeper, and returns what comes back up.
func (p *parser) descend() (ascend func()) {
	p.depth++
	if p.depth > maxDepth {
		p.here().Fail("it is nested too deeply: the limit is %d levels", maxDepth)
	}
	return func() { p.depth-- }
}

// keywords end an item, where another word would be its argument.
var keywords = []string{"as", "and", "where", "group", "by", "per", "asc", "ascending", "desc", "descending"}

// item reads "avg(watts)", and what is typed for it: "watts" and "avg watts".
func (p *parser) item() Call {
	c := Call{Word: p.name()}
	if strings.HasPrefix(p.text[p.pos:], ".") && p.atNumber() { // p99.5
		c.Text += p.amount(true).Number
	}
	switch {
	case c.Text == TimeIn:
		c.Condition = p.within()
	case p.accept("("):
		p.arguments(&c)
	case p.atWord() && p.peek(keywords...) == "" && p.vocabulary == nil:
		name := p.name()
		c.Arguments = []Argument{{Place: name.Place, Name: name}}
	}
	c.End = p.here()
	return c
}

// within reads a condition on samples in brackets.
func (p *parser) within() Condition {
	defer p.descend()()
	vocabulary, example := p.vocabulary, p.example
	p.vocabulary = nil
	p.example = "time_in(watts > ftp)"
	p.expect("(")
	c := p.either()
	p.expect(")")
	p.vocabulary, p.example = vocabulary, example
	return c
}

// arguments reads what follows an opening bracket, up to the closing one.
func (p *parser) arguments(c *Call) {
	defer p.descend()()
	c.Bracketed = true
	first := p.here()
	if !p.accept("*") && p.peek(")") == "" {
		for more := true; more; more = p.accept(",") {
			c.Arguments = append(c.Arguments, p.argument())
		}
	}
	if p.peek(")") == "" && p.operator() != "" {
		first.Fail("%.24s takes no such argument: put any condition in %s, or in time_in(…)", c.Text, p.narrows)
	}
	p.expect(")")
}

func (p *parser) argument() Argument {
	arg := Argument{Place: p.here(), Name: Word{Place: p.here()}} // an empty name still has a place to fail at
	switch t := p.term().(type) {
	case Amount:
		arg.Amount = &t
	case Call:
		if t.Plain() {
			arg.Name = t.Word
		} else {
			arg.Term = t
		}
	default:
		arg.Term = t
	}
	return arg
}
