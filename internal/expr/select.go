package expr

import "strings"

// Select reads the items of select. Like the other clauses, it fails by [Place.Fail].
func Select(typed string) (items []Call) {
	p := open("select", typed, "avg(heartrate), best(pace, 1km), duration")
	for more := true; more && !p.done(); more = p.accept(",", ";", "and") {
		if p.accept("lap", "km", "mile", "half", "stretch", "zone(heartrate)", "zone(hr)", "zone(watts)", "zone") {
			continue // as in SQL; every row names its group anyway
		}
		items = append(items, p.item())
		if p.accept("as") {
			p.word()
		}
		switch {
		case p.peek("/", "*", "+", "-") != "":
			p.here().Fail("there is no arithmetic: select each figure, such as ef or decoupling")
		case p.peek("where", "group", "by", "per") != "":
			p.here().Fail("where and group_by are arguments of their own")
		}
	}
	p.close()
	return items
}

// item reads "avg(watts)", and what is typed for it: "watts" and "avg watts".
func (p *parser) item() Call {
	c := Call{Word: p.name()}
	if strings.HasPrefix(p.text[p.pos:], ".") && p.atNumber() { // p99.5
		c.Text += p.amount(true).Number
	}
	switch {
	case p.accept("("):
		p.arguments(&c)
	case p.atWord() && p.peek("as", "and", "where", "group", "by", "per") == "":
		c.Arguments = []Argument{p.argument()}
	}
	c.End = p.here()
	return c
}

// arguments reads what follows an opening bracket, up to the closing one.
func (p *parser) arguments(c *Call) {
	c.Bracketed = true
	first := p.here()
	if !p.accept("*") && p.peek(")") == "" {
		for more := true; more; more = p.accept(",") {
			c.Arguments = append(c.Arguments, p.argument())
		}
	}
	if p.peek(")") == "" && p.operator() != "" {
		first.Fail("%.24s takes no such argument: put any condition in where", c.Text)
	}
	p.expect(")")
}

func (p *parser) argument() Argument {
	if p.atNumber() {
		amount := p.amount(false)
		return Argument{Place: amount.Place, Amount: &amount}
	}
	name := p.name()
	return Argument{Place: name.Place, Name: name}
}

// GroupBy reads group_by. It returns nil if that is blank.
func GroupBy(typed string) *Grouping {
	p := open("group_by", typed, "lap, km, mile, 10min, half, zone(heartrate), bin(grade, 2) or stretch")
	if p.done() {
		return nil
	}
	p.accept("each", "every", "per", "by")
	g := &Grouping{}
	start := p.here()
	g.Word, g.Zone = p.zone()
	switch {
	case g.Zone:
		g.End = start
	case p.atNumber():
		g.Length = new(p.amount(false))
	default:
		g.Word = p.name()
		p.groupArguments(&g.Call)
	}
	if !p.done() {
		p.here().Fail("group by one thing, and narrow it with where, from and to")
	}
	return g
}

// groupArguments reads "(grade, 2)", and what is typed for an argument: "half by time", "grade: 2".
func (p *parser) groupArguments(c *Call) {
	before := p.pos
	switch {
	case p.accept("("):
		p.arguments(c)
	case p.accept("by"), p.atNumber(), p.accept(":", "/", ",") && p.atNumber():
		c.Arguments = []Argument{p.argument()}
	default:
		p.pos = before
	}
	c.End = p.here()
}
