package query

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/streams"
)

// MaxBands is how many groupings of samples one question can have.
const MaxBands = 2

// Asked is what is asked of each of many recordings. A [Reader] has checked it.
type Asked struct {
	Items   []Item
	Samples expr.Condition   // nil for all
	Bands   []*expr.Grouping // zones or bins
	// Fields are the declared streams as the question was read. One in another unit is not the same stream.
	Fields []streams.Field
}

// An Item is a measure with the words that it was read from.
type Item struct {
	Measure
	Call expr.Call
}

// fixed reports whether the measure means the same in every recording, and needs nothing made for it.
func (m Measure) fixed() bool {
	special := func(k streams.Key) bool { return k.Own() || k.Derived() }
	return m.When == "" && !special(m.Stream) && !special(m.Other)
}

// Whole reports whether only figures of whole activities are asked for.
func (a Asked) Whole() bool { return a.Samples == nil && a.Bands == nil }

// A Band is a zone or a bin; see [Group].
type Band struct {
	Number    int
	Low, High float64
}

// A Part is the samples of one recording that belong to one row.
type Part struct {
	Bands   [MaxBands]Band
	Empty   bool           // a zone in which no time was spent
	Tallies []figure.Tally // of the items
}

// Tallied is what one recording adds to an answer. It holds nothing of the recording.
type Tallied struct {
	Parts []Part // none if no sample matches
	// Lacks says why the samples cannot be chosen or grouped, as for want of a stream.
	Lacks string
	// Readable is the seconds in which the streams that choose and group have a reading.
	Readable   float64
	Thresholds []profile.Threshold
	Zones      []profile.Zones
}

// Tally answers for one whole recording, exactly as a query of it would.
func (a Asked) Tally(s figure.Subject) Tallied {
	b := manyBinder(s, nil)
	b.fields = a.Fields
	groupings := make([]Grouping, len(a.Bands))
	err := expr.Catch(func() {
		if a.Samples != nil {
			b.where(a.Samples)
		}
		for i, band := range a.Bands {
			b.grouping(band)
			groupings[i] = b.Grouping
		}
	})
	if m, failed := errors.AsType[*expr.Mistake](err); failed {
		lacks, _, _ := strings.Cut(m.Problem, ";") // what it has instead differs from one to the next
		return Tallied{Lacks: strings.Replace(lacks, "this recording has no", "no recorded", 1)}
	}
	for _, item := range a.Items {
		m := item.Measure
		if !m.fixed() && expr.Catch(func() { m = b.figure(item.Call) }) != nil {
			m = Measure{} // the recording lacks what it takes
		}
		b.Measures = append(b.Measures, m)
	}
	return b.tally(groupings)
}

func (b *binder) tally(groupings []Grouping) Tallied {
	measures := b.Measures
	b.Measures = slices.DeleteFunc(slices.Clone(measures), func(m Measure) bool { return m.Def == nil })
	e := newEvaluator(b.Query)
	groups, bands, err := e.crossed(groupings)
	if err != nil {
		return Tallied{Lacks: err.Error()}
	}
	t := Tallied{Thresholds: b.Thresholds, Zones: b.Zones}
	if slices.ContainsFunc(measures, func(m Measure) bool { return m.Def == figure.Share }) {
		t.Readable = e.readable(groupings)
	}
	for i, g := range groups {
		s := e.subjectOf(g)
		part := Part{Bands: bands[i], Tallies: make([]figure.Tally, len(measures))}
		part.Empty = len(groupings) > 0 && !e.hasWeight(g)
		for j, m := range measures {
			if m.Def == nil {
				part.Tallies[j] = figure.NoTally(analysis.Unmeasurable)
				continue
			}
			v := e.measure(m, s)
			part.Tallies[j] = s.Tally(m.Def, m.Args, v)
			t.NoteBasis(v)
		}
		t.Parts = append(t.Parts, part)
	}
	return t
}

// NoteBasis notes the thresholds that a value rests on.
func (t *Tallied) NoteBasis(v figure.Value) {
	for _, threshold := range v.Basis {
		if v.Known() && !slices.Contains(t.Thresholds, threshold) {
			t.Thresholds = append(t.Thresholds, threshold)
		}
	}
}

// crossed divides what matches by none, one or two groupings of readings.
func (e *evaluator) crossed(groupings []Grouping) (groups []Group, bands [][MaxBands]Band, err error) {
	if len(groupings) == 0 {
		matched := e.within(e.span)
		if e.marks != nil && matched.steps == nil && matched.samples == nil {
			return nil, nil, nil
		}
		return []Group{matched}, make([][MaxBands]Band, 1), nil
	}
	var each [MaxBands][]Group
	for i, grouping := range groupings {
		e.Grouping = grouping
		each[i], err = e.banded()
		if err != nil {
			return nil, nil, err
		}
	}
	for _, g := range each[0] {
		if len(groupings) == 1 {
			groups = append(groups, g)
			bands = append(bands, [MaxBands]Band{g.band()})
		}
		for _, other := range each[1] {
			both := Group{steps: overlap(g.steps, other.steps, 2), samples: overlap(g.samples, other.samples, 1)}
			if e.hasWeight(both) {
				groups = append(groups, both)
				bands = append(bands, [MaxBands]Band{g.band(), other.band()})
			}
		}
	}
	return groups, bands, nil
}

// band returns what a zone or a bin has in common with those of other recordings.
func (g Group) band() Band {
	if g.Number > 0 {
		return Band{Number: g.Number}
	}
	return Band{Low: g.Low, High: g.High}
}

// readable returns [Tallied.Readable].
func (e *evaluator) readable(groupings []Grouping) float64 {
	var columns [][]float64
	for _, f := range e.Tested {
		columns = append(columns, e.subject.readings(f.Key))
	}
	for _, z := range e.Zones {
		if len(groupings) == 0 { // then they are the condition's
			columns = append(columns, e.subject.readings(z.Key))
		}
	}
	for _, g := range groupings {
		columns = append(columns, e.subject.readings(g.Key))
	}
	if e.clock == nil || e.filter.stops {
		return e.total
	}
	seconds := e.total
	for i := 1; i < len(e.clock); i++ {
		for _, column := range columns {
			if math.IsNaN(column[i]) {
				seconds -= e.clock[i] - e.clock[i-1]
				break
			}
		}
	}
	return seconds
}

func manyBinder(s figure.Subject, otherItems []string) *binder {
	subject := Subject{Subject: s, Span: s.Set.All()}
	return &binder{Query: &Query{subject: subject, many: true}, Subject: subject, otherItems: otherItems}
}
