package query

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
)

// An evaluator is one run of a query.
type evaluator struct {
	*Query
	set   *streams.Set
	span  streams.Span
	marks []mark // of the samples of span; nil if all match
	// pauses are the samples whose step ends a stretch. A query about readings
	// has them, as nothing was read in a pause; one about times or stops does not.
	pauses    []int
	skipPause bool
	clock     []float64 // the seconds of the basis so far
	total     float64   // the duration of the range

	selections map[string]selection // of each time_in, once it is needed
}

func newEvaluator(q *Query) *evaluator {
	e := &evaluator{Query: q, set: q.subject.Set, span: q.subject.Span, selections: map[string]selection{}}
	e.skipPause = (q.filter.readings || q.Grouping.ofReadings()) && !q.filter.stops
	if e.skipPause {
		e.pauses = pauses(e.set)
	}
	e.clock = counted(e.set)
	e.total = e.duration(e.span)
	if q.filter.stops {
		e.clock = stopClock(e.set)
		e.total = e.set.At(streams.Time, e.span.Last) - e.set.At(streams.Time, e.span.First)
	}
	if q.filter.root == nil {
		return e
	}
	e.marks = make([]mark, e.span.Len())
	q.filter.root.mark(e.marks, e.span.First)
	if q.filter.lasting != nil {
		kept := make([]mark, len(e.marks))
		for _, sp := range e.within(e.span).steps {
			if q.filter.lasting.hold(e.duration(sp)) {
				copy(kept[sp.First+1-e.span.First:], e.marks[sp.First+1-e.span.First:sp.Last+1-e.span.First])
				kept[sp.First-e.span.First] |= e.marks[sp.First-e.span.First] & sampleMark
			}
		}
		e.marks = kept
	}
	return e
}

// basis names the time that durations count. Time spent stopped is no part of
// moving time, so a query about stops counts elapsed time.
func (e *evaluator) basis() string {
	if e.filter.stops {
		return "elapsed time"
	}
	return e.set.Basis()
}

type countedKey struct{}

// counted returns for each sample the seconds so far that means cover, or nil
// without time.
func counted(set *streams.Set) []float64 {
	if !set.Has(streams.Time) {
		return nil
	}
	return streams.Memo(set, countedKey{}, func() []float64 {
		return floats.CumSum(set.Room(set.Len()), set.Weights())
	})
}

// stopClock returns the elapsed time at each sample, less the second or two of
// moving that share a step with a pause.
func stopClock(set *streams.Set) []float64 {
	clock := slices.Clone(set.Values(streams.Time))
	var moved float64
	for i, next := 0, pauses(set); i < len(clock); i++ {
		if len(next) > 0 && next[0] == i {
			moved += set.Totals(streams.Span{First: i - 1, Last: i}).Moving
			next = next[1:]
		}
		clock[i] -= moved
	}
	return clock
}

// duration returns the seconds of the basis in the spans, or NaN without time.
func (e *evaluator) duration(spans ...streams.Span) (sum float64) {
	if e.clock == nil {
		return math.NaN()
	}
	for _, sp := range spans {
		sum += e.clock[sp.Last] - e.clock[sp.First]
	}
	return sum
}

func (e *evaluator) hasWeight(g Group) bool {
	return len(g.steps) > 0 && e.duration(g.steps...) != 0
}

// within returns what matches in a span.
func (e *evaluator) within(sp streams.Span) Group {
	g := Group{Span: sp}
	if e.marks == nil {
		g.samples = []streams.Span{sp}
		e.addSteps(&g, sp.First+1, sp.Last)
		return g
	}
	marks := e.marks[sp.First-e.span.First : sp.Last+1-e.span.First]
	g.steps = make([]streams.Span, 0, countRuns(marks, stepMark))
	marked(marks[1:], stepMark, func(first, last int) { e.addSteps(&g, sp.First+1+first, sp.First+1+last) })
	if len(g.steps) == 0 {
		g.steps = nil
	}
	if e.many && g.steps != nil && !e.needsSamples() {
		return g
	}
	g.samples = slices.Grow(g.samples, len(g.steps))
	marked(marks, sampleMark, func(first, last int) {
		g.samples = append(g.samples, streams.Span{First: sp.First + first, Last: sp.First + last})
	})
	return g
}

// needsSamples reports whether a measure is of samples, such as an extreme, rather than of steps.
func (e *evaluator) needsSamples() bool {
	return slices.ContainsFunc(e.Measures, func(m Measure) bool { return m.OfSamples })
}

// addSteps adds the steps that end at the samples first to last, as one stretch
// or, where a pause breaks them, as several.
func (e *evaluator) addSteps(g *Group, first, last int) {
	next, _ := slices.BinarySearch(e.pauses, first)
	for _, pause := range e.pauses[next:] {
		if pause > last {
			break
		}
		if pause > first {
			g.steps = append(g.steps, streams.Span{First: first - 1, Last: pause - 1})
		}
		first = pause
		if e.set.Recorded()[pause] == 0 {
			first++
		}
	}
	if first <= last {
		g.steps = append(g.steps, streams.Span{First: first - 1, Last: last})
	}
}

// collect gives each group the matching steps and samples that bear its label,
// which is 1 more than its index.
func (e *evaluator) collect(labels []uint16, groups []Group) {
	only := func(wanted mark) []uint16 {
		if e.marks == nil {
			return labels
		}
		kept := make([]uint16, len(labels))
		for i, m := range e.marks {
			kept[i] = labels[i] * uint16(bit(m&wanted != 0))
		}
		return kept
	}
	offset := e.span.First
	// Noisy readings make a run of nearly every sample, so room is made at once, by a generous estimate.
	const stride, runsEach = 8, 10
	room := make([]int, len(groups)+1)
	for i := 1; i < len(labels); i += stride {
		room[labels[i]] += runsEach * int(bit(labels[i] != labels[i-1]))
	}
	needSamples := e.needsSamples()
	for i := range groups {
		groups[i].steps = make([]streams.Span, 0, room[i+1]+1+len(e.pauses)/len(groups))
		if needSamples {
			groups[i].samples = make([]streams.Span, 0, room[i+1]+1)
		}
	}
	runs(only(stepMark)[1:], func(label uint16, first, last int) {
		e.addSteps(&groups[label-1], offset+1+first, offset+1+last)
	})
	if needSamples {
		runs(only(sampleMark), func(label uint16, first, last int) {
			g := &groups[label-1]
			g.samples = append(g.samples, streams.Span{First: offset + first, Last: offset + last})
		})
	}
}

// longest returns the n longest stretches, the earliest of equals, in order of time.
func (e *evaluator) longest(matched Group, n int) []Group {
	type ranked struct {
		index  int
		length float64
	}
	var top []ranked
	for i, sp := range matched.steps {
		length := e.duration(sp)
		if math.IsNaN(length) {
			length = float64(sp.Len())
		}
		if len(top) < n || length > top[n-1].length {
			at := sort.Search(len(top), func(j int) bool { return top[j].length < length })
			top = slices.Insert(top, at, ranked{i, length})[:min(len(top)+1, n)]
		}
	}
	slices.SortFunc(top, func(a, b ranked) int { return cmp.Compare(a.index, b.index) })
	var groups []Group
	for _, r := range top {
		g := e.within(matched.steps[r.index])
		g.Number = r.index + 1
		if _, paused := slices.BinarySearch(e.pauses, g.Span.First+1); paused { // it began when the pause ended
			g.Span.First++
			g.samples = e.within(g.Span).samples
		}
		groups = append(groups, g)
	}
	return groups
}

func (e *evaluator) describe(g Group) Match {
	m := Match{Samples: count(g.samples), Stretches: len(g.steps), Duration: e.duration(g.steps...)}
	m.Share = m.Duration / e.total
	if e.marks != nil && e.basis() == "moving time" {
		m.Standing = e.set.Totals(g.steps...).Recorded - m.Duration
	}
	return m
}

func count(samples []streams.Span) (n int) {
	for _, sp := range samples {
		n += sp.Len()
	}
	return n
}

// row measures one group.
func (e *evaluator) row(g Group) Row {
	s := e.subjectOf(g)
	r := Row{Group: g, Duration: s.Get(figure.Duration).V, AsRecorded: s.IsLap()}
	for _, m := range e.Measures {
		r.Cells = append(r.Cells, e.measure(m, s))
	}
	return r
}

func (e *evaluator) measure(m Measure, s figure.Subject) figure.Value {
	if m.When != "" {
		return e.timeIn(m, s)
	}
	return s.Measure(m.Def, m.Args)
}

// subjectOf returns what the figures of a group are of.
func (e *evaluator) subjectOf(g Group) figure.Subject {
	s := e.subject.Over(g.steps...)
	switch {
	case g.share != nil:
		s = s.OverShare(*g.share)
	case e.skipPause || e.filter.stops: // the source's figures cover what the condition leaves out
		s = s.AsSampled()
	case s.IsLap() && !e.byLap(): // a split or a stretch that happens to end where a lap does
		s = s.AsSampled()
	}
	s.Samples = g.samples
	s.Selection = figure.Selection{Clock: e.clock, Whole: e.total, SkipsPauses: e.skipPause}
	return s
}

// byLap reports whether nothing but laps and the range cut the rows.
func (e *evaluator) byLap() bool {
	return len(e.Tested) == 0 && (e.Grouping.Kind == Ungrouped || e.Grouping.Split.Method == laps.ByLap)
}
