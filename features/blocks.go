package features

import "github.com/mcp-strava/mcp-strava/streams"

// A block is a stretch of a stream, reduced to its mean.
type block struct {
	span   streams.Span // its samples; First has weight here
	mean   float64
	at     float64 // its centre, in counted seconds from the start of the span
	weight float64
}

// readings returns the number and the total weight of the samples that count.
func readings(set *streams.Set, k streams.Key, span streams.Span) (n int, weight float64) {
	for _, w := range set.Samples(k, span) {
		n, weight = n+1, weight+w
	}
	return n, weight
}

// blocks averages a stream into at most n blocks of about equal weight, given
// the total from [readings]. Pauses and dropouts take no room in them, though a
// dropout still takes time.
func blocks(set *streams.Set, k streams.Key, span streams.Span, n int, total float64) []block {
	values, weights := set.Values(k), set.Weights()
	out := make([]block, 0, n)
	var b block
	var clock, filled float64
	next := span.First + 1
	for i, w := range set.Samples(k, span) {
		for ; next <= i; next++ {
			clock += weights[next]
		}
		if b.weight == 0 {
			b.span.First = i
		}
		b.span.Last, b.mean, b.at, b.weight = i, b.mean+w*values[i], b.at+w*(clock-w/2), b.weight+w
		if filled += w; filled >= total*float64(len(out)+1)/float64(n)*(1-1e-12) {
			b.mean, b.at = b.mean/b.weight, b.at/b.weight
			out, b = append(out, b), block{}
		}
	}
	if b.weight > 0 {
		b.mean, b.at = b.mean/b.weight, b.at/b.weight
		out = append(out, b)
	}
	return out
}
