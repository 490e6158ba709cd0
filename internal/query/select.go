package query

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

func (p *parser) measures() {
	for more := true; more && !p.done(); more = p.accept(",", ";", "and") {
		at := p.next()
		p.example = examples["select"]
		if p.accept("lap", "km", "mile", "half", "stretch", "zone(heartrate)", "zone(hr)", "zone(watts)", "zone") {
			continue // as in SQL; every row names its group anyway
		}
		p.add(p.measure())
		if len(p.Measures) > maxMeasures {
			p.fail(at, "there are too many items: the limit is %d", maxMeasures)
		}
		if p.accept("as") {
			p.word()
		}
		switch {
		case p.peek("/", "*", "+", "-") != "":
			p.fail(p.pos, "there is no arithmetic: select each figure; analyze_activity has efficiency and decoupling")
		case p.peek("where", "group", "by", "per") != "":
			p.fail(p.pos, "where and group_by are arguments of their own")
		}
	}
}

func (q *Query) add(m Measure) {
	if !slices.Contains(q.Measures, m) {
		q.Measures = append(q.Measures, m)
	}
}

// addDefaults selects what a request leaves unsaid.
func (q *Query) addDefaults() {
	plain := func(name Func) Measure { f, _ := functionNamed(string(name)); return f.measure() }
	banded := q.Grouping.Kind == InZones || q.Grouping.Kind == Bins
	if q.Measures == nil {
		q.add(plain(Duration))
		q.add(plain(Distance))
	}
	if banded && slices.Contains(q.Measures, plain(Duration)) {
		q.add(plain(Share))
	}
}

// measure returns the measure of a function without an argument.
func (f function) measure() Measure {
	m := Measure{Func: f.Func, Field: Field{Quantity: f.quantity}}
	if len(f.needs) > 0 {
		m.Key = f.needs[0]
	}
	return m
}

// measure reads "avg(watts)", and what is typed for it: "watts", "avg watts", "avg_watts".
func (p *parser) measure() Measure {
	at := p.next()
	name := p.word()
	if strings.HasPrefix(p.text[p.pos:], ".") && p.atNumber() { // p99.5
		number, _ := p.amount(true)
		name += number
	}
	if head, _, joined := strings.Cut(name, "_"); joined {
		_, whole := functionNamed(name)
		if f, ok := functionNamed(head); !whole && (ok && f.needs == nil || head == "total") {
			name, p.pos = head, at+len(head)+1
		}
	}
	f, ok := functionNamed(name)
	_, isField := fieldNamed(name)
	switch {
	case name == "sum" || name == "total":
		return p.sum(at)
	case !ok && (isField || name == "heart") && p.peek("(") == "":
		p.pos, f = at, functions[0]
	case name == "slope":
		f, _ = functionNamed(string(Trend))
	case !ok:
		var valid []string
		for _, f := range functions {
			valid = append(valid, f.names()...)
		}
		if p.peek("(") == "" {
			valid = append(valid, fieldNames()...)
		}
		p.unknown(at, "function", valid, usualFunctions)
	}
	if f.needs != nil {
		return p.withoutArgument(at, f)
	}
	bracket := p.accept("(")
	m := p.arguments(at, name, f.Func, bracket)
	if bracket {
		p.expect(")")
	}
	return m
}

// withoutArgument reads what may follow such a function: nothing, "()", "(*)",
// or the stream that it rests on.
func (p *parser) withoutArgument(at int, f function) Measure {
	for _, k := range f.needs {
		p.need(at, k)
	}
	if f.Func == GAP && (p.Set.Gait() != units.OnFoot || p.readings(streams.Grade) == nil) {
		p.fail(at, "grade-adjusted pace needs a run, walk or hike with altitude")
	}
	m := f.measure()
	if p.accept("(") {
		if inner := p.next(); !p.accept("*") && p.peek(")") == "" {
			if k := p.field().Key; k != m.Key && (f.Func != GAP || k != streams.Speed) || p.peek(")") == "" {
				p.fail(inner, "%s takes no such argument: write it alone, and put any condition in where", f.Func)
			}
		}
		p.expect(")")
	}
	return m
}

// sum reads the argument of sum, which only some things have.
func (p *parser) sum(at int) Measure {
	bracket, name := p.accept("("), p.word()
	if f, ok := fieldNamed(name); ok && f.Key == streams.Power {
		name = string(Work)
	}
	f, ok := functionNamed(name)
	if !ok || f.needs == nil || bracket && !p.accept(")") {
		p.fail(at, "the totals are duration, distance, gain, loss and work")
	}
	return p.withoutArgument(at, f)
}

// arguments reads the stream of a function, and what else it takes.
func (p *parser) arguments(at int, name string, fn Func, bracket bool) Measure {
	if f, _ := functionNamed(string(GAP)); fn == Avg && p.accept(f.names()...) {
		return p.withoutArgument(at, f)
	}
	m := Measure{Func: fn, Field: pace}
	fieldAt, windowOnly := p.next(), fn == Best && p.atNumber() // best(5km)
	if !windowOnly {
		m.Field = p.field()
		m.stored = false
	}
	more := windowOnly || bracket && p.accept(",")
	switch {
	case fn == Corr:
		p.example = "corr(watts, heartrate)"
		if !more {
			p.fail(p.pos, "corr takes two streams")
		}
		otherAt := p.next()
		m.Other = p.field()
		p.need(otherAt, m.Other.Key)
		for _, f := range []*Field{&m.Field, &m.Other} {
			if f.Key == streams.Speed { // a pace is infinite at rest, and has no correlation
				*f = speed
			}
		}
	case fn == Percentile:
		m.Percent = p.percent(at, name, more)
	case more && (fn == Best || name == "max" && m.Quantity != units.Pace || name == "min" && m.Quantity == units.Pace):
		m.Func = Best
		p.window(&m, windowOnly)
	case more:
		p.fail(p.pos, "%s takes one stream; best(watts, 5min) finds the best window, and from and to choose a range", fn)
	case fn == Best && m.Quantity == units.Pace, name == "slowest" && m.Quantity != units.Pace:
		m.Func = Min
	case fn == Best:
		m.Func = Max
	}
	if m.Key != streams.Speed || m.Func != Avg && m.Func != Best || !p.hasMotion() {
		p.need(fieldAt, m.Key)
	}
	if placed := slices.Contains([]Func{Min, Max, First, Last, Change, Corr}, m.Func); !m.Key.Info(p.Set.Gait()).Measured && (!placed || m.Key == streams.Moving) {
		p.fail(fieldAt, "%s has no %s: select duration, moving_time, stopped or distance", m.Field, m.Func)
	}
	if m.Func == Trend {
		m.Quantity = m.Key.Quantity(p.Set.Gait())
	}
	if m.Func == Best || m.Func == Trend {
		p.need(at, streams.Time)
	}
	return m
}

// percent reads which percentile is meant, from its name or its second argument.
func (p *parser) percent(at int, name string, more bool) float64 {
	p.example = "p95(cadence)"
	text := strings.TrimPrefix(name, "p")
	if name == "median" {
		text = "50"
	} else if more && (name == "percentile" || name == "quantile") {
		text, _ = p.amount(true)
	}
	percent, err := strconv.ParseFloat(text, 64)
	if more && (percent < 1 || name == "quantile" && percent == 1) {
		percent *= 100
	}
	if err != nil || percent < 0 || percent > 100 {
		p.fail(at, "a percentile is from 0 to 100")
	}
	return percent
}

// window reads the length of a best effort.
func (p *parser) window(m *Measure, windowOnly bool) {
	p.example = "best(watts, 5min) or best(pace, 1km)"
	at := p.next()
	for _, race := range []struct {
		name   string
		metres float64
	}{{"km", units.Kilometre}, {"mile", units.Mile}, {"half marathon", 21097.5}, {"half_marathon", 21097.5}, {"marathon", 42195}} {
		if m.Metres == 0 && p.accept(race.name) {
			m.Metres = race.metres
		}
	}
	if m.Metres == 0 {
		number, unit := p.amount(false)
		if unit == "m" && m.Key != streams.Speed && len(number) < 3 {
			unit = "min"
		}
		m.Seconds, m.Metres = p.length(at, number, unit, m.Key == streams.Speed)
	}
	switch {
	case windowOnly && (m.Metres == 0 || p.peek(")") == ""):
		p.fail(at, "best takes a stream, then a length")
	case m.Metres > 0 && m.Key != streams.Speed:
		p.fail(at, "only pace and speed have a best over a distance: give a time")
	case m.Metres > 0:
		p.need(at, streams.Distance)
	}
}

// length reads an amount as seconds or as metres. If either could be meant, a
// bare number is refused, and so is "5m", which may be five minutes.
func (p *parser) length(at int, number, unit string, either bool) (seconds, metres float64) {
	const shortest = 25 // m: one length of a pool
	metres, notLength := units.ParseLength(number + unit)
	seconds, notTime := units.ParseTime(number + unit)
	switch {
	case notLength == nil && metres < shortest:
		p.fail(at, "the shortest distance is %d m; for minutes write %smin", shortest, number)
	case either && unit == "" && !strings.Contains(number, ":"):
		p.fail(at, "give the unit, as in %[1]ss, %[1]smin, %[1]sm or %[1]skm", number)
	case notLength != nil && (notTime != nil || seconds < 1):
		p.fail(at, "expected a time of a second or more, or a distance, such as 30s, 5min, 400m or 1mi")
	}
	return seconds, metres
}
