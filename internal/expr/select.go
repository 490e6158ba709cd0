package expr

// Select reads the items of select for one recording. Like the other clauses, it fails by [Place.Fail].
func Select(typed string) []Term {
	p := open("select", typed, "avg(heartrate), best(pace, 1km), duration")
	return p.items("lap", "km", "mile", "half", "stretch", "zone(heartrate)", "zone(hr)", "zone(watts)", "zone").Terms
}

// A Selection is what select holds.
type Selection struct {
	Terms  []Term
	Named  map[string]Term // by the name after "as"
	Labels []string        // words that name a row, as SQL has them in select
}

// SelectAcross is [Select] for many activities, whose rows are named by the given words.
func SelectAcross(typed string, labels []string) Selection {
	p := open("select", typed, "distance, avg(heartrate), max(distance), time_in(watts > ftp)")
	p.narrows = "samples"
	return p.items(labels...)
}

// items reads a list of terms, and sets the labels apart.
func (p *parser) items(labels ...string) Selection {
	s := Selection{Named: map[string]Term{}}
	for more := true; more && !p.done(); more = p.accept(",", ";", "and") {
		label := p.peek(labels...)
		if p.accept(labels...) {
			s.Labels = append(s.Labels, label)
			continue
		}
		term := p.term()
		s.Terms = append(s.Terms, term)
		if p.accept("as") {
			s.Named[p.word()] = term
		}
		if p.peek("where", "group", "by", "per") != "" {
			p.here().Fail("where and group_by are arguments of their own")
		}
	}
	p.close()
	return s
}

// Sort reads sort. Its term is nil if that is blank, or only a direction.
func Sort(typed string) (t Term, ascending, descending bool) {
	p := open("sort", typed, "distance, or pace asc")
	p.narrows = "samples"
	p.accept("order by", "by")
	descending = p.accept("-")
	if !p.done() && p.peek(keywords...) == "" {
		t = p.term()
	}
	p.accept(",", ":")
	ascending = p.accept("asc", "ascending")
	descending = p.accept("desc", "descending") || descending
	if !p.done() {
		p.here().Instead(len(p.rest()), "", "sort by one item, with asc after it to reverse the order")
	}
	return t, ascending, descending && !ascending
}

// GroupBy reads group_by for one recording. It returns nil if that is blank.
func GroupBy(typed string) *Grouping {
	p := open("group_by", typed, "lap, km, mile, 10min, half, zone(heartrate), bin(grade, 2) or stretch")
	if p.done() {
		return nil
	}
	g := p.grouping()
	if !p.done() {
		p.here().Fail("group by one thing, and narrow it with where, from and to")
	}
	return g
}

// GroupAcross reads group_by for many activities: a list of at most so many groupings.
func GroupAcross(typed string, most int) (all []*Grouping) {
	p := open("group_by", typed, "month, or month,zone(heartrate), or bin(distance, 5km)")
	p.narrows = "samples"
	for more := true; more && !p.done(); more = p.accept(",", ";", "and", "then") || p.atWord() {
		if len(all) == most {
			p.here().Fail("group by %d things at most, and narrow them with where, after and before", most)
		}
		all = append(all, p.grouping())
	}
	p.close()
	return all
}

func (p *parser) grouping() *Grouping {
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
