package expr

import (
	"cmp"
	"slices"
	"strings"
)

// Where reads a condition on samples. It returns nil if that is blank.
func Where(typed string) Condition {
	return open("where", typed, "grade > 5 and (cadence < 70 or heartrate > 160)").condition()
}

// Samples is [Where] for the clause of that name.
func Samples(typed string) Condition {
	return open("samples", typed, "heartrate between 140 and 150 and grade < 2").condition()
}

func (p *parser) condition() Condition {
	if p.done() {
		return nil
	}
	c := p.either()
	if !p.done() && p.peek(")") == "" {
		p.here().Fail(`expected "and" or "or"`)
	}
	p.close()
	return c
}

// either reads conditions joined by "or".
func (p *parser) either() Condition {
	c := Any{Place: p.here(), Parts: []Condition{p.both()}}
	for p.accept("or", "||", "|") {
		c.Parts = append(c.Parts, p.both())
	}
	if len(c.Parts) == 1 {
		return c.Parts[0]
	}
	return c
}

// both reads conditions joined by "and".
func (p *parser) both() Condition {
	c := All{Place: p.here(), Parts: []Condition{p.single()}}
	for p.peek("for") != "" || p.accept("and", "&&", "&", ",") {
		c.Parts = append(c.Parts, p.single())
	}
	if len(c.Parts) == 1 {
		return c.Parts[0]
	}
	return c
}

// single reads a negation, a condition in brackets or a comparison.
func (p *parser) single() Condition {
	at := p.here()
	simple := p.peek("not", "!", "(") == "" || p.bracketsTerm()
	switch {
	case simple && p.vocabulary != nil:
		return p.choice()
	case simple:
		return p.comparison()
	}
	defer p.descend()()
	if p.accept("not", "!") {
		return Not{at, p.single()}
	}
	p.expect("(")
	c := p.either()
	p.expect(")")
	return c
}

// comparison reads one statement about a stream, a lap, a zone, moving or a stretch's duration.
func (p *parser) comparison() Condition {
	at := p.here()
	if p.atNumber() {
		return p.reversed()
	}
	if name, ok := p.zone(); ok {
		p.example = "zone(heartrate) >= 4"
		return Comparison{at.Like(p.example), name, true, p.test(true)}
	}
	switch {
	case p.accept("duration", "for"):
		p.example = "smooth(watts,30s) > 300 and duration >= 30s"
		c := Comparison{Place: at.Like(p.example), Name: Word{at, "duration"}}
		if p.atNumber() { // "for 30s"
			c.Test = Test{Place: p.here(), Operator: AtLeast, Values: []Amount{p.value(false)}}
		} else {
			c.Test = p.test(false)
		}
		return c
	case p.accept("lap", "laps"):
		p.example = "lap in (2, 4, 6)"
		return Comparison{at.Like(p.example), Word{at, "lap"}, false, p.test(true)}
	case p.peek("moving", "stopped", "paused") != "":
		return p.motion()
	}
	name := p.name()
	if name.Text == "" {
		at.Fail("a comparison starts with the name of a stream")
	}
	if p.accept("in zone", "zone") {
		return Comparison{at, name, true, p.test(true)}
	}
	if present, ok := p.absence(); ok {
		return Missing{at, name, present}
	}
	return Comparison{at, name, false, p.test(false)}
}

// zone reads "zone", "zone(watts)" or "power_zone", if that comes next, and returns the stream's name.
func (p *parser) zone() (name Word, ok bool) {
	before := p.pos
	name = p.name()
	stream, isZone := strings.CutSuffix(strings.TrimSuffix(name.Text, "s"), "zone")
	isZone = isZone && !strings.HasPrefix(stream, "dev_") // a file's own stream may be called anything
	name.Text = strings.TrimSuffix(stream, "_")
	switch {
	case !isZone:
		p.pos = before
	case name.Text == "" && p.accept("("):
		name = p.name()
		p.expect(")")
	}
	return name, isZone
}

// mirrors are what the operators become when their sides are swapped.
var mirrors = map[Operator]Operator{Above: Below, Below: Above, AtLeast: AtMost, AtMost: AtLeast}

// reversed reads a comparison that starts with a number: "140 < heartrate <= 160".
func (p *parser) reversed() Condition {
	at := p.here()
	value := p.value(false)
	op := p.operator()
	if op == "" {
		at.Fail("a comparison starts with the name of a stream")
	}
	name := p.name()
	mirrored := cmp.Or(mirrors[op], op)
	first := Comparison{name.Place, name, false, Test{Place: at, Operator: mirrored, Values: []Amount{value}}}
	second := Test{Place: p.here(), Operator: p.operator()}
	if second.Operator == "" {
		return first
	}
	second.Values = []Amount{p.value(false)}
	return All{at, []Condition{first, Comparison{name.Place, name, false, second}}}
}

// absence reads "is missing" and its like, if that comes next.
func (p *parser) absence() (present, ok bool) {
	before := p.pos
	present = p.accept("is not", "!=", "not")
	p.accept("is", "==", "=")
	switch {
	case p.accept("missing", "null", "none", "nan", "absent", "empty"):
		return present, true
	case p.accept("present", "exists", "recorded"):
		return !present, true
	}
	p.pos = before
	return false, false
}

// motion reads "moving" or "stopped", bare or compared with true or false.
func (p *parser) motion() Motion {
	p.example = "not moving"
	m := Motion{Place: p.here(), Moving: p.word() == "moving"}
	op := p.operator()
	if op == "" {
		return m
	}
	yes := p.accept("true", "1", "yes")
	if !yes && !p.accept("false", "0", "no") || op != Equal && op != Unequal {
		m.Fail("moving is either true or false")
	}
	if yes != (op == Equal) {
		m.Moving = !m.Moving
	}
	return m
}

// operators are the spellings of each comparison, the longer ones first.
var operators = [][]string{
	{">=", "=>", "at least"},
	{"<=", "=<", "at most"},
	{"!=", "<>", "is not"},
	{">", "above", "over", "is above", "is over", "greater than", "more than", "longer than"},
	{"<", "below", "under", "is below", "is under", "less than", "shorter than"},
	{"=", "is", "equals"},
	{"faster than"},
	{"slower than"},
}

// operator reads a comparison's sign or words, or returns "".
func (p *parser) operator() Operator {
	if p.accept("==") {
		return Equal
	}
	for _, spellings := range operators {
		if p.accept(spellings...) {
			return Operator(spellings[0])
		}
	}
	return ""
}

// test reads a test. If it is of a number that counts, as a lap's does, it may
// be bare: "lap 3", "zone 2-3".
func (p *parser) test(counting bool) Test {
	read := func(inList bool) Amount {
		if counting && (strings.HasPrefix(p.rest(), "z") || strings.HasPrefix(p.rest(), "#")) { // z4, #3
			p.pos++
		}
		return p.value(inList || counting)
	}
	t := Test{Outside: p.accept("not"), Place: p.here()}
	bare := counting && p.atNumber()
	switch {
	case p.accept("in (", "in("):
		t.Operator = OneOf
		for more := true; more; more = p.accept(",") {
			t.Values = append(t.Values, read(true))
		}
		p.expect(")")
	case bare || p.accept("between", "is between", "from", "in"):
		t.Operator, t.Values = Between, []Amount{read(false)}
		switch {
		case p.accept("to", "..", "-"), !bare && p.accept("and"):
			t.Values = append(t.Values, read(false))
		case bare:
			t.Operator = Equal
		default:
			p.here().Fail(`expected "and" and the other bound`)
		}
	default:
		t.Operator = p.operator()
		if t.Operator == "" {
			t.Fail("expected >, >=, <, <=, =, !=, between, in or is missing")
		}
		t.Values = []Amount{read(false)}
	}
	return t
}

// ThresholdNames are the words that stand for a threshold.
var ThresholdNames = []string{"ftp", "max_hr", "maxhr", "hrmax", "hr_max", "threshold_hr", "lthr", "threshold_pace"}

// value reads an amount, or a share of a threshold such as "90% of ftp".
func (p *parser) value(inList bool) Amount {
	a := Amount{Place: p.here()}
	p.count()
	if p.peek(ThresholdNames...) == "" {
		if !p.atNumber() {
			a.Fail("expected a number; to compare with a figure such as an average, ask for that first")
		}
		a = p.amount(inList)
		if !p.accept("*", "x", "×", "of") && p.peek(ThresholdNames...) == "" {
			return a
		}
	}
	a.Threshold = p.name()
	if !slices.Contains(ThresholdNames, a.Threshold.Text) {
		a.Threshold.Unknown("threshold", ThresholdNames, "ftp, max_hr, threshold_hr or threshold_pace")
	}
	if p.accept("*") {
		a.Factor = p.amount(true).Number
	}
	return a
}

// count notes one more value of a condition.
func (p *parser) count() {
	p.values++
	if p.values > maxValues {
		p.here().Fail("there are too many comparisons: the limit is %d", maxValues)
	}
}
