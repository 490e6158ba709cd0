package query

import (
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/expr"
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
}

// A clause is a condition with the way it was read.
type clause struct {
	condition
	text  string
	loose bool // joined by "or", so it needs brackets beside an "and"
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

const lastingExample = "smooth(watts,30s) > 300 and duration >= 30s"

func (b *binder) where(tree expr.Condition) {
	c := b.condition(tree, false, true)
	b.filter.root, b.Where = c.condition, c.text
	if b.filter.lasting != nil && c.condition == nil {
		tree.Start().Like(lastingExample).Fail("duration is the length of a stretch, " +
			"so it needs a condition beside it; for a part of the activity use time")
	}
}

// condition binds a node. Negation is passed down to the comparisons, so that a
// missing reading meets neither one nor its opposite. whole says that the node
// has to hold for the whole condition to.
func (b *binder) condition(node expr.Condition, negated, whole bool) clause {
	each := func(nodes []expr.Condition, whole bool) (parts []clause) {
		for _, part := range nodes {
			parts = append(parts, b.condition(part, negated, whole))
		}
		return parts
	}
	switch n := node.(type) {
	case expr.All:
		return join(each(n.Parts, whole), true, negated)
	case expr.Any:
		return join(each(n.Parts, false), false, negated)
	case expr.Not:
		c := b.condition(n.Part, !negated, false)
		c.text = "not (" + c.text + ")"
		c.loose = false
		return c
	case expr.Missing:
		return b.absence(n, negated)
	case expr.Motion:
		return b.inMotion(n, negated)
	}
	n := node.(expr.Comparison)
	switch {
	case n.Zone:
		return b.inZones(n, negated)
	case n.Name.Text == "duration":
		return b.lasting(n, whole)
	case n.Name.Text == "lap":
		return b.inLaps(n, negated)
	}
	return b.onField(b.tested(n.Name), n.Test, negated)
}

// tested returns the field that a condition looks at.
func (b *binder) tested(name expr.Word) Field {
	f := b.field(name, "lap", "zone", "duration", "stopped")
	if b.readings(f.Key) == nil {
		b.need(name.Place, f.Key)
	}
	return f
}

func (b *binder) onField(f Field, node expr.Test, negated bool) clause {
	t := b.test(f, node)
	if f.Level() == streams.Speed {
		f.Quantity = t.quantity
	}
	f.stored = false
	if !slices.Contains(b.Tested, f) {
		b.Tested = append(b.Tested, f)
	}
	c := clause{text: f.String() + " " + t.text}
	if f.Key == streams.Time || f.Key == streams.Distance {
		c.condition = onAxis{b.Set.Values(f.Key), t.flipped(negated)}
		return c
	}
	b.filter.readings = true
	c.condition = inBands{b.readings(f.Key), t.flipped(negated)}
	return c
}

func (b *binder) absence(n expr.Missing, negated bool) clause {
	f := b.tested(n.Name)
	b.filter.readings = true
	text := f.String() + " is missing"
	if n.Present {
		text = f.String() + " is not missing"
	}
	return clause{condition: missing{b.readings(f.Key), n.Present == negated}, text: text}
}

func (b *binder) inMotion(n expr.Motion, negated bool) clause {
	b.need(n.Place, streams.Time)
	c := clause{condition: motion{b.Set, n.Moving != negated}, text: "stopped"}
	if n.Moving {
		c.text = "moving"
	}
	if n.Moving != negated {
		b.filter.readings = true
	} else {
		b.filter.stops = true
	}
	return c
}

func (b *binder) inLaps(n expr.Comparison, negated bool) clause {
	t := b.test(Field{}, n.Test)
	parts, _ := laps.Recorded(b.Recording)
	b.lapped = true
	if parts == nil && !b.standsIn() {
		n.Fail("this recording has no usable laps: use time or distance")
	}
	var spans inSpans
	wanted := t.flipped(negated)
	for i, part := range parts {
		switch {
		case !wanted.hold(float64(part.Number)):
		case i > 0 && wanted.hold(float64(parts[i-1].Number)):
			spans[len(spans)-1].Last = part.Span.Last
		default:
			spans = append(spans, part.Span)
		}
	}
	return clause{condition: spans, text: "lap " + t.text}
}

// inZones turns a test of zone numbers into one of readings.
func (b *binder) inZones(n expr.Comparison, negated bool) clause {
	z := b.zones(n.Place, n.Name)
	t := b.test(Field{}, n.Test)
	var readings bands
	for i, floor := range z.Floors {
		ceiling := math.Inf(1)
		if i+1 < len(z.Floors) {
			ceiling = z.Floors[i+1]
		}
		if t.hold(float64(i + 1)) {
			readings = append(readings, band{floor, ceiling})
		}
	}
	if readings == nil {
		n.Fail("that leaves no zone: they are 1 to %d", len(z.Floors))
	}
	b.filter.readings = true
	merged := readings.flipped(true).flipped(!negated)
	return clause{condition: inBands{b.readings(z.Key), merged}, text: "zone(" + b.zoned(z).String() + ") " + t.text}
}

// lasting binds a bound on the duration of each stretch.
func (b *binder) lasting(n expr.Comparison, whole bool) clause {
	if !whole {
		n.Like("(watts > 300 or heartrate > 170) and duration >= 30s").Fail(
			`duration applies to the whole condition: join it with "and", and put any "or" in brackets`)
	}
	b.need(n.Place, streams.Time)
	t := b.test(lengthOfTime, n.Test)
	if b.filter.lasting != nil {
		t.bands = b.filter.lasting.and(t.bands)
	}
	b.filter.lasting = append(bands{}, t.bands...)
	return clause{text: "stretch duration " + t.text}
}
