package features

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
)

// A Turn is a summit or the bottom of a valley.
type Turn struct {
	At     int
	Summit bool
	Depth  float64 // the lesser of the rise and the fall on either side of it
}

// turns finds the points at which the altitude reverses by at least 20 m and a
// tenth of its whole range.
func turns(set *streams.Set, span streams.Span, extent float64) []Turn {
	altitude := set.Values(streams.Altitude)
	least := max(streams.Altitude.Info(set.Gait()).Notable, extent/10)
	var pivots []int
	low, high, direction := -1, -1, 0
	for i := span.First; i <= span.Last; i++ {
		if math.IsNaN(altitude[i]) {
			continue
		}
		if low < 0 || altitude[i] < altitude[low] {
			low = i
		}
		if high < 0 || altitude[i] > altitude[high] {
			high = i
		}
		switch {
		case direction <= 0 && altitude[i]-altitude[low] >= least:
			pivots = append(pivots, low)
			high, direction = i, 1
		case direction >= 0 && altitude[high]-altitude[i] >= least:
			pivots = append(pivots, high)
			low, direction = i, -1
		}
	}
	if direction > 0 {
		low = high
	}
	pivots = append(pivots, low)
	var found []Turn
	for p := 1; p < len(pivots)-1; p++ {
		at := altitude[pivots[p]]
		in, out := at-altitude[pivots[p-1]], at-altitude[pivots[p+1]]
		found = append(found, Turn{At: pivots[p], Summit: in > 0, Depth: min(math.Abs(in), math.Abs(out))})
	}
	return found
}

const (
	shapeBlocks = 100
	shapePoints = 20
)

// shape picks samples that trace a stream. Picking from raw samples would trace
// the noise, so it works on block means: it repeatedly takes the block farthest
// from the outline so far (Douglas–Peucker), and lets the sample nearest to that
// block's mean stand for it.
func (s series) shape(lowest, highest int) []int {
	set, k := s.set, s.key
	parts := s.blocks(shapeBlocks)
	values := set.Values(k)
	var points []int
	add := func(i int) {
		if !slices.Contains(points, i) {
			points = append(points, i)
		}
	}
	typical := func(b block) int {
		best := b.span.First
		for i := range set.Samples(k, b.span) {
			if math.Abs(values[i]-b.mean) < math.Abs(values[best]-b.mean) {
				best = i
			}
		}
		return best
	}
	add(lowest)
	add(highest)
	if len(parts) == 0 {
		return points
	}
	add(typical(parts[0]))
	add(typical(parts[len(parts)-1]))
	outline := []int{0, len(parts) - 1}
	for len(points) < shapePoints {
		farthest, place, distance := -1, 0, set.Info(k).Notable/4
		for o := 1; o < len(outline); o++ {
			from, to := parts[outline[o-1]], parts[outline[o]]
			for p := outline[o-1] + 1; p < outline[o]; p++ {
				line := from.mean + (to.mean-from.mean)*(parts[p].at-from.at)/(to.at-from.at)
				if d := math.Abs(parts[p].mean - line); d > distance {
					farthest, place, distance = p, o, d
				}
			}
		}
		if farthest < 0 {
			break
		}
		outline = slices.Insert(outline, place, farthest)
		add(typical(parts[farthest]))
	}
	return points
}
