package query

import (
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A filter is a whole condition.
type filter struct {
	root    condition // nil if everything matches
	lasting bands     // the durations that a stretch may have; nil for any
	// readings says that it looks at a sensor, of which nothing is known during
	// a pause; stops, that it asks for the time not spent moving.
	readings, stops bool
	laps            bool // it names laps
}

// A clause is a condition with the way it was read.
type clause struct {
	condition
	text  string
	loose bool // joined by "or", so it needs brackets beside an "and"
}

func (p *parser) where() {
	c := p.either(false)
	if !p.done() && p.peek(")") == "" {
		p.fail(p.pos, `expected "and" or "or"`)
	}
	p.filter.root, p.Where = c.condition, c.text
	if p.filter.lasting != nil && c.condition == nil {
		p.example = "watts > 300 and duration >= 30s"
		p.fail(0, "duration is the length of a stretch, so it needs a condition beside it; for a part of the activity use time")
	}
}

// either reads conditions joined by "or". Negation is passed down to the
// comparisons, so that a missing reading meets neither one nor its opposite.
func (p *parser) either(negated bool) clause {
	at := p.next()
	parts := []clause{p.both(negated)}
	for p.accept("or", "||", "|") {
		parts = append(parts, p.both(negated))
	}
	if len(parts) > 1 && p.depth == 0 && p.filter.lasting != nil {
		p.example = "(watts > 300 or heartrate > 170) and duration >= 30s"
		p.fail(at, `duration applies to the whole condition: put the "or" in brackets`)
	}
	return join(parts, false, negated)
}

// both reads conditions joined by "and".
func (p *parser) both(negated bool) clause {
	parts := []clause{p.single(negated)}
	for p.peek("for") != "" || p.accept("and", "&&", "&", ",") {
		parts = append(parts, p.single(negated))
	}
	return join(parts, true, negated)
}

func join(parts []clause, all, negated bool) clause {
	if len(parts) == 1 {
		return parts[0]
	}
	j := junction{all: all != negated}
	var texts []string
	for _, c := range parts {
		if c.condition != nil {
			j.parts = append(j.parts, c.condition)
		}
		if c.loose || !all && strings.Contains(c.text, " and ") {
			c.text = "(" + c.text + ")"
		}
		texts = append(texts, c.text)
	}
	c := clause{text: strings.Join(texts, " or "), loose: !all}
	if all {
		c.text = strings.Join(texts, " and ")
	}
	if j.parts != nil {
		c.condition = j
	}
	return c
}

// single reads a negation, a condition in brackets or a comparison.
func (p *parser) single(negated bool) (c clause) {
	at := p.next()
	if p.peek("not", "!", "(") == "" {
		return p.comparison(negated)
	}
	if p.depth++; p.depth > maxDepth {
		p.fail(at, "it is nested too deeply: the limit is %d levels", maxDepth)
	}
	if p.accept("(") {
		c = p.either(negated)
		p.expect(")")
	} else {
		p.accept("not", "!")
		c = p.single(!negated)
		c.text, c.loose = "not ("+c.text+")", false
	}
	p.depth--
	return c
}

// comparison reads one statement about a stream, a lap, a zone, moving or a
// stretch's duration.
func (p *parser) comparison(negated bool) clause {
	at := p.next()
	if p.atNumber() {
		return p.reversed(negated)
	}
	if z, ok := p.zones(); ok {
		p.example = "zone(heartrate) >= 4"
		t := p.test(Field{})
		return p.inZones(at, z, t, negated)
	}
	switch {
	case p.accept("duration", "for"):
		return p.lasting(at)
	case p.accept("lap", "laps"):
		return p.inLaps(at, negated)
	case p.peek("moving", "stopped", "paused") != "":
		return p.inMotion(negated)
	}
	f := p.field("lap", "zone", "duration", "stopped")
	if p.readings(f.Key) == nil {
		p.need(at, f.Key)
	}
	if p.accept("in zone", "zone") {
		return p.inZones(at, p.zonesOf(at, f.Key), p.test(Field{}), negated)
	}
	if c, ok := p.absence(f, negated); ok {
		return c
	}
	return p.onField(f, p.test(f), negated)
}

// reversed reads a comparison that starts with a number: "140 < heartrate <= 160".
func (p *parser) reversed(negated bool) clause {
	start := p.pos
	p.amount(false)
	op := p.operator()
	if op == "" {
		p.fail(start, "a comparison starts with the name of a stream")
	}
	at := p.next()
	f := p.field()
	if p.readings(f.Key) == nil {
		p.need(at, f.Key)
	}
	end := p.pos
	p.pos = start
	v := p.value(f, false)
	p.pos = end
	mirrored := op
	if op != "!=" {
		mirrored = strings.NewReplacer("<", ">", ">", "<").Replace(op)
	}
	parts := []clause{p.onField(f, p.compared(f, mirrored, v), negated)}
	if op := p.operator(); op != "" {
		parts = append(parts, p.onField(f, p.compared(f, op, p.value(f, false)), negated))
	}
	return join(parts, true, negated)
}

func (p *parser) onField(f Field, t test, negated bool) clause {
	if f.Key == streams.Speed {
		f.Quantity = t.quantity
	}
	if f.stored = false; !slices.Contains(p.Tested, f) {
		p.Tested = append(p.Tested, f)
	}
	c := clause{text: f.String() + " " + t.text}
	if f.Key == streams.Time || f.Key == streams.Distance {
		c.condition = onAxis{p.Set.Values(f.Key), t.flipped(negated)}
		return c
	}
	p.filter.readings = true
	c.condition = inBands{p.readings(f.Key), t.flipped(negated)}
	return c
}

// absence reads "is missing" and its like, if that comes next.
func (p *parser) absence(f Field, negated bool) (clause, bool) {
	start := p.pos
	present := p.accept("is not", "!=", "not")
	p.accept("is", "==", "=")
	switch {
	case p.accept("missing", "null", "none", "nan", "absent", "empty"):
	case p.accept("present", "exists", "recorded"):
		present = !present
	default:
		p.pos = start
		return clause{}, false
	}
	p.filter.readings = true
	text := f.String() + " is missing"
	if present {
		text = f.String() + " is not missing"
	}
	return clause{condition: missing{p.readings(f.Key), present == negated}, text: text}, true
}

// inMotion reads "moving" or "stopped", bare or compared with true or false.
func (p *parser) inMotion(negated bool) clause {
	at := p.pos
	p.example = "not moving"
	moving := p.word() == "moving"
	if op := p.operator(); op != "" {
		yes := p.accept("true", "1", "yes")
		if !yes && !p.accept("false", "0", "no") || op != "=" && op != "!=" {
			p.fail(at, "moving is either true or false")
		}
		moving = moving == (yes == (op == "="))
	}
	p.need(at, streams.Time)
	c := clause{condition: motion{p.Set, moving != negated}, text: "stopped"}
	if moving {
		c.text = "moving"
	}
	if moving != negated {
		p.filter.readings = true
	} else {
		p.filter.stops = true
	}
	return c
}

func (p *parser) inLaps(at int, negated bool) clause {
	p.example = "lap in (2, 4, 6)"
	t := p.test(Field{})
	parts, _ := laps.Recorded(p.Recording)
	if parts == nil {
		p.fail(at, "this recording has no usable laps: use time or distance")
	}
	p.filter.laps = true
	var spans inSpans
	for i, wanted := 0, t.flipped(negated); i < len(parts); i++ {
		switch {
		case !wanted.hold(float64(parts[i].Number)):
		case i > 0 && wanted.hold(float64(parts[i-1].Number)):
			spans[len(spans)-1].Last = parts[i].Span.Last
		default:
			spans = append(spans, parts[i].Span)
		}
	}
	return clause{condition: spans, text: "lap " + t.text}
}

// lasting reads a bound on the duration of each stretch.
func (p *parser) lasting(at int) clause {
	p.example = "watts > 300 and duration >= 30s"
	if p.depth > 0 {
		p.fail(at, `duration applies to the whole condition: join it with "and", outside any brackets`)
	}
	p.need(at, streams.Time)
	f := lengthOfTime
	var t test
	if p.atNumber() { // "for 30s"
		t = p.compared(f, ">=", p.value(f, false))
	} else {
		t = p.test(f)
	}
	if p.filter.lasting != nil {
		t.bands = p.filter.lasting.and(t.bands)
	}
	p.filter.lasting = append(bands{}, t.bands...)
	return clause{text: "stretch duration " + t.text}
}
