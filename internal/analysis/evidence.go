package analysis

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/mcp-strava/mcp-strava/internal/stats"
)

// What repeats must show. Shares of a level are in units of the signal's spread,
// and evidence is in those of [regularity].
const (
	hardRise  = 0.4  // of work above its rests
	tempoRise = 0.15 // the same, for long repeats that come like clockwork
	tempoBout = 90   // s from which a repeat is long enough for that
	surgeBout = 60   // s under which a bout may be a surge, of which any ride has many

	clockwork      = 2.5 // evidence for each repeat after the first, when a timer sets them
	exact          = 4   // the same, when nothing gets in the way
	strongEvidence = 12
	fairEvidence   = 4
	weakEvidence   = 1.5

	manyRivals = 3    // for each repeat
	cleanFit   = 0.87 // see [signal.fit]
	leastFit   = 0.8

	// With fair evidence, work must be above the rest of the activity, and above its
	// own rests, each by a share plus so many seconds divided by its length.
	fairAbove, briefAbove   = 0.2, 18
	fairRise, briefRestRise = 0.6, 6
	// With weak evidence, it must last so many seconds.
	longBout = 180
)

// score returns how well some bouts of a cut pass as repeats, or 0 if they do not.
func (g *signal) score(bouts, cut []bout) float64 {
	n := float64(len(bouts))
	if n < 2 {
		return 0
	}
	level, restLevel := g.levels(bouts)
	rise := (level/restLevel - 1) / g.spread
	if rise < tempoRise {
		return 0
	}
	lengths, rests := lengthsOf(bouts)
	length := floats.Sum(lengths)
	seconds := length / n * g.width
	regular := regularity(lengths) + regularity(rests)
	timed := regular >= clockwork*(n-1)
	// Among many bouts, a few in a row are alike by chance.
	evidence := regular - math.Log(float64(len(cut)))
	// Work stands out from the rest of the activity, and the briefer it is the more it must.
	above := g.above(bouts, level, restLevel)
	// The surges of an ordinary ride are everywhere, and some of them fall into step.
	var rivals float64
	if seconds < surgeBout {
		rivals = float64(g.rivals(bouts, cut, level)) / n
	}
	standsOut := above >= fairAbove+briefAbove/seconds &&
		level >= restLevel*(1+fairRise*g.spread+briefRestRise/seconds)
	switch { // an empty case lets the bouts pass
	case rivals > manyRivals && regular < exact*(n-1):
		return 0
	case timed && evidence >= strongEvidence && above >= 0 && rise >= hardRise:
	case timed && evidence >= 2*fairEvidence && above >= tempoRise && seconds >= tempoBout:
	case rise < hardRise, rivals > 1:
		return 0
	case evidence >= fairEvidence && standsOut:
	case evidence >= weakEvidence && above >= hardRise && seconds >= longBout:
	default:
		return 0
	}
	// The less regular the bouts, the more cleanly they must part from their rests.
	fit := g.fit(bouts, (level+restLevel)/2)
	if fit < leastFit || fit < cleanFit && evidence < fairEvidence+1 {
		return 0
	}
	return fit * math.Sqrt(length) * math.Log(1+n) * math.Log(2+evidence)
}

// lengthsOf returns the lengths of the bouts, and of the rests between them.
func lengthsOf(bouts []bout) (lengths, rests []float64) {
	for i, b := range bouts {
		lengths = append(lengths, b.len())
		if i > 0 {
			rests = append(rests, float64(b.start-bouts[i-1].end))
		}
	}
	return lengths, rests
}

// above returns how far the bouts' level is above the rest of the activity, stops
// aside. It is 0 if there is too little of that to tell, as in a steady run between
// traffic lights, where all the rest is slowing down and setting off.
func (g *signal) above(bouts []bout, level, restLevel float64) float64 {
	all := bout{0, len(g.bins)}
	easySum, easy := all.of(g.activeSum), all.of(g.active)
	for _, b := range bouts {
		easySum -= b.of(g.activeSum)
		easy -= b.of(g.active)
	}
	stops := restLevel < level/2
	if easy*g.width < 60 || stops && easy < all.of(g.active)/5 {
		return 0
	}
	return (level/(easySum/easy) - 1) / g.spread
}

// rivals counts the other bouts of a cut that come close to the level of these.
func (g *signal) rivals(bouts, cut []bout, level float64) (n int) {
	for _, b := range cut {
		outside := b.end <= bouts[0].start || b.start >= bouts[len(bouts)-1].end
		if outside && g.level(b) >= level*(1-likeLevel*g.spread) {
			n++
		}
	}
	return n
}

// regularity returns the log of how much likelier the lengths are if they were
// meant to be equal than if they came about by chance, roughly:
//
//	(n − 1) · ln(0.7 / (d + 0.03))   d being the mean of |ln(length / median)|
//
// where 0.7 is the d of the surges of an ordinary ride, and 0.03 that of a workout.
func regularity(lengths []float64) float64 {
	const byChance, byDesign = 0.7, 0.03
	usual := stats.Median(lengths)
	var off float64
	for _, length := range lengths {
		off += math.Abs(math.Log(length / usual))
	}
	n := float64(len(lengths) - 1)
	return n * math.Log(byChance/(off/max(n, 1)+byDesign))
}

// fit returns how cleanly a level parts work from rest: the share of work that
// lies above it times the share of rest that lies below, on 6 s means.
func (g *signal) fit(bouts []bout, level float64) float64 {
	const work, rest = 0, 1
	const window = 3 // bins
	var right, all [2]float64
	count := func(kind int, b bout) {
		for i := b.start; i < b.end; i += window {
			part := bout{i, min(i+window, b.end)}
			all[kind] += part.len()
			hard := g.level(part) > level
			if hard == (kind == work) {
				right[kind] += part.len()
			}
		}
	}
	for i, b := range bouts {
		count(work, b)
		if i > 0 {
			count(rest, bout{bouts[i-1].end, b.start})
		}
	}
	return right[work] / all[work] * right[rest] / all[rest]
}
