package features

import (
	"gonum.org/v1/gonum/floats"

	"github.com/mcp-strava/mcp-strava/streams"
)

// A block is a stretch of a stream, reduced to its mean.
type block struct {
	span   streams.Span // its samples; First has weight here
	mean   float64
	at     float64 // its centre, in counted seconds from the start of the span
	weight float64
}

// A series is the samples of one stream that count within a span.
type series struct {
	set    *streams.Set
	key    streams.Key
	span   streams.Span
	runs   []streams.Span
	n      int
	weight float64
}

func seriesOf(set *streams.Set, k streams.Key, span streams.Span) series {
	s := series{set: set, key: k, span: span, runs: set.Runs(k, span)}
	for _, run := range s.runs {
		s.n += run.Last - run.First
		s.weight += floats.Sum(set.Weights()[run.First+1 : run.Last+1])
	}
	return s
}

// blocks averages the series into at most n blocks of about equal weight. Pauses
// and dropouts take no room in them, though a dropout still takes time.
func (s series) blocks(n int) []block {
	values, weights := s.set.Values(s.key), s.set.Weights()
	n = min(n, s.n)
	out := make([]block, 0, n)
	size := s.weight / float64(n) * (1 - 1e-12) // so that rounding cannot leave a full block open
	var sum, moment, weight, clock float64
	first, last := -1, s.span.First // of the open block; -1 before its first sample
	room := size
	flush := func() {
		out = append(out, block{streams.Span{First: first, Last: last}, sum / weight, moment / weight, weight})
		room = room + size - weight // what this block took too much, the next takes less
		first = -1
		sum, moment, weight = 0, 0, 0
	}
	for _, run := range s.runs {
		clock += floats.Sum(weights[last+1 : run.First+1])
		for last = run.First; last < run.Last; {
			if first < 0 {
				first = last + 1
			}
			// The samples up to the end of the block or of the run, one at least.
			from, added := last+1, 0.0
			for last++; ; last++ {
				added += weights[last]
				if weight+added >= room || last == run.Last {
					break
				}
			}
			sum += floats.Dot(weights[from:last+1], values[from:last+1])
			moment += added * (clock + added/2)
			weight += added
			clock += added
			if weight >= room {
				flush()
			}
		}
	}
	if weight > 0 {
		flush()
	}
	return out
}
