package chart

import (
	"math"

	"github.com/mcp-strava/mcp-strava/streams"
)

// A Reduction is streams merged into columns that can be drawn. Every sample
// is in exactly one column.
type Reduction struct {
	X      []float64      // the middle of each column
	Edges  []float64      // where they meet: column i reaches from Edges[i] to Edges[i+1]
	Spans  []streams.Span // its samples; empty for a column that stands for a pause
	Traces []Trace        // one for each key
	Width  float64        // of a column along the axis; 0 if each is one sample
}

// A Trace is one stream's lowest, mean and highest reading in each column, or
// NaN where it has none. The mean is weighted as [streams.Set.Mean] is, and is
// the plain mean of a column that has no weight.
type Trace struct{ Min, Mean, Max []float64 }

// Reduce merges a span into about n columns of equal width along an axis, Time
// or Distance, unless it has no more samples than that. A pause or a dropout
// that is half a column wide gets a column of its own, so that it stays a gap.
func Reduce(set *streams.Set, span streams.Span, axis streams.Key, keys []streams.Key, n int) Reduction {
	x := set.Values(axis)
	r := Reduction{Traces: make([]Trace, len(keys))}
	if span.Len() > n {
		r.Width = max((x[span.Last]-x[span.First])/float64(n), tiny)
	}
	readings := make([][]float64, len(keys))
	cuts := make([]bool, span.Len()+1) // whether a column must start at each sample
	for j, k := range keys {
		readings[j] = Readings(set, k, span)
		cutAtGaps(cuts, x[span.First:], readings[j], r.Width/2)
	}
	column := func(i int) float64 { return math.Floor((x[i] - x[span.First]) / r.Width) }
	addColumn := func(first, last int) {
		r.X = append(r.X, (x[first]+x[last])/2)
		r.Spans = append(r.Spans, streams.Span{First: first, Last: last})
	}
	first := span.First
	for i := first + 1; i <= span.Last; i++ {
		pause := paused(set, i) && x[i]-x[i-1] > r.Width/2
		if r.Width > 0 && !pause && !cuts[i-span.First] && column(i) == column(first) {
			continue
		}
		addColumn(first, i-1)
		if pause {
			addColumn(i, i-1) // no samples
		}
		first = i
	}
	addColumn(first, span.Last)
	r.X[0], r.X[len(r.X)-1] = x[span.First], x[span.Last]
	r.Edges = edges(x, r.Spans)
	for j := range keys {
		for _, sp := range r.Spans {
			r.Traces[j].add(readings[j][sp.First-span.First:sp.Last+1-span.First], set.Weights()[sp.First:])
		}
	}
	return r
}

// edges returns where columns meet: halfway between their samples, except that a
// pause keeps all of its step, so that no reading is taken for one within it.
func edges(x []float64, spans []streams.Span) []float64 {
	all := []float64{x[spans[0].First]}
	for i, next := range spans[1:] {
		before, after := x[next.First-1], x[next.First]
		switch {
		case next.Len() == 0:
			all = append(all, before)
		case spans[i].Len() == 0:
			all = append(all, after)
		default:
			all = append(all, (before+after)/2)
		}
	}
	return append(all, x[spans[len(spans)-1].Last])
}

// Readings returns a stream's true readings in a span. Zeros that its mean
// leaves out, as when a rider stops pedalling, are NaN.
func Readings(set *streams.Set, k streams.Key, span streams.Span) []float64 {
	values := set.Values(k)[span.First : span.Last+1]
	if !set.Info(k).SkipZero {
		return values
	}
	kept := make([]float64, len(values))
	for i, v := range values {
		kept[i] = v
		if v == 0 {
			kept[i] = math.NaN()
		}
	}
	return kept
}

// paused reports whether the recording was stopped between a sample and the one
// before it for most of that step.
func paused(set *streams.Set, i int) bool {
	return i > 0 && set.Recorded()[i] < (set.At(streams.Time, i)-set.At(streams.Time, i-1))/2
}

// cutAtGaps marks both ends of each run of NaN that is at least so wide.
func cutAtGaps(cuts []bool, x, values []float64, width float64) {
	gap := 0 // where the current gap started
	mark := func(end int) {
		if end > gap && x[end-1]-x[max(gap-1, 0)] >= width {
			cuts[gap], cuts[end] = true, true
		}
	}
	for start, end := range runs(values) {
		mark(start)
		gap = end
	}
	mark(len(values))
}

func (t *Trace) add(values, weights []float64) {
	e := noExtent()
	var sum, n, weightedSum, weight float64
	for i, v := range values {
		if !math.IsNaN(v) {
			e.lo, e.hi = min(e.lo, v), max(e.hi, v)
			sum += v
			n++
			weightedSum += v * weights[i]
			weight += weights[i]
		}
	}
	mean := sum / n
	if weight > 0 {
		mean = weightedSum / weight
	}
	if n == 0 {
		e = extent{math.NaN(), math.NaN()}
	}
	mean = max(e.lo, min(mean, e.hi)) // rounding must not take it past them
	t.Min = append(t.Min, e.lo)
	t.Mean = append(t.Mean, mean)
	t.Max = append(t.Max, e.hi)
}

// Line returns one of the traces as a line, within the band of its extremes.
func (r Reduction) Line(trace int, paint Color) Line {
	t := r.Traces[trace]
	line := Line{X: r.X, Edges: r.Edges, Y: t.Mean, Color: paint}
	if r.Width > 0 {
		line.Min, line.Max = t.Min, t.Max
	}
	return line
}
