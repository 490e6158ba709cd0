package analysis

import (
	"math"

	"github.com/mcp-strava/mcp-strava/internal/stats"
)

// score returns how well the bouts pass as repeats, or 0 if they do not. They
// are some of a cut that holds so many.
func (g *signal) score(bouts []bout, of int) float64 {
	n := float64(len(bouts))
	if n < 2 {
		return 0
	}
	all := bout{0, len(g.bins)}
	var length float64
	easySum, easy := all.of(g.activeSum), all.of(g.active)
	for _, b := range bouts {
		length, easySum, easy = length+b.len(), easySum-b.of(g.activeSum), easy-b.of(g.active)
	}
	level, restLevel := g.levels(bouts)
	if level < restLevel*(1+0.4*g.spread) {
		return 0
	}
	lengths, rests := make([]float64, len(bouts)), make([]float64, len(bouts)-1)
	for i, b := range bouts {
		if lengths[i] = b.len(); i > 0 {
			rests[i-1] = float64(b.start - bouts[i-1].end)
		}
	}
	// Among many bouts, a few in a row are alike by chance.
	evidence := regularity(lengths) + regularity(rests) - math.Log(float64(of))
	// Work stands out from the rest of the activity, stops aside, and the briefer
	// it is the more it must: otherwise it is riding between traffic lights.
	seconds, above := length/n*g.width, 0.0
	if easy*g.width >= 60 {
		above = (level/(easySum/easy) - 1) / g.spread
	}
	switch {
	case evidence >= 12 && above >= 0: // like clockwork
	case evidence >= 4 && above >= 0.2+18/seconds && level >= restLevel*(1+0.6*g.spread+6/seconds):
	case evidence >= 1.5 && above >= 0.4 && seconds >= 180:
	default:
		return 0
	}
	fit := g.fit(bouts, (level+restLevel)/2)
	// The less regular the bouts, the more cleanly they must part from their rests.
	if fit < 0.8 || fit < 0.87 && evidence < 5 {
		return 0
	}
	return fit * math.Sqrt(length) * math.Log(1+n) * math.Log(2+evidence)
}

// regularity returns the log of how much likelier the lengths are if they were
// meant to be equal than if they came about by chance, roughly:
//
//	(n − 1) · ln(0.7 / (d + 0.03))   d being the mean of |ln(length / median)|
//
// where 0.7 is the d of the surges of an ordinary ride, and 0.03 that of a workout.
func regularity(lengths []float64) float64 {
	usual, off := stats.Median(lengths), 0.0
	for _, length := range lengths {
		off += math.Abs(math.Log(length / usual))
	}
	n := float64(len(lengths) - 1)
	return n * math.Log(0.7/(off/max(n, 1)+0.03))
}

// fit returns how cleanly a level parts work from rest: the share of work that
// lies above it times the share of rest that lies below, on 6 s means.
func (g *signal) fit(bouts []bout, level float64) float64 {
	var right, all [2]float64
	count := func(kind int, b bout) {
		for i := b.start; i < b.end; i += 3 {
			part := bout{i, min(i+3, b.end)}
			if all[kind] += part.len(); g.level(part) > level == (kind == 0) {
				right[kind] += part.len()
			}
		}
	}
	for i, b := range bouts {
		if count(0, b); i > 0 {
			count(1, bout{bouts[i-1].end, b.start})
		}
	}
	return right[0] / all[0] * right[1] / all[1]
}
