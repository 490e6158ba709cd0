package analysis

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// A block is an effort that needs no repeat to be believed: a tempo run, a test,
// a climb ridden hard. It starts and ends with a step, and is held throughout
// well above what the athlete did otherwise. The briefer it is, the higher and
// the steadier it must be. Shares of a level are in units of the signal's spread.
const (
	blockBin          = 10   // s
	blockSmoothing    = 30   // s over which the output is averaged before it is judged
	minBlock          = 150  // s
	maxBlock          = 5400 // s; longer is how the day went
	blockPrice        = 40   // s of work that a block must gain to be cut out
	blockLevelStep    = 0.05 // between the levels tried
	lowestBlockLevel  = 0.2  // under the usual level, at which they start
	highestBlockLevel = 2    // above it, at which they end
	blockSharpness    = 10   // a bin gains in full from one part in so many above the level
	stopGain          = -0.2 // a stop counts little against a block: it may be a traffic light

	minEasy        = 240  // s of easier going that a block is set against
	mostWork       = 0.75 // the share of the time that may be work
	leastRise      = 0.16 // above the easier going, for an endless block
	briefRise      = 40   // s: a block must rise more by this, divided by its length
	briefHeld      = 60   // s: and hold more of its rise by this, divided by its length
	mostHeld       = 0.8  // the most of its rise that a block must hold, however brief it is
	lapseShare     = 0.15 // the share of a block that may fall short, and of the easier going that may surge
	mostSurge      = 0.8  // the share of the rise that the easier going stays under, but for those surges
	stepSeconds    = 60   // s on either side of an end, between which that step is measured
	heartRise      = 12   // bpm above the rest of the activity at which heart rate bears a block out
	setRest        = 300  // s up to which a gap between repeats is a rest, and not the easier going
	leastUnder     = 0.4  // the share of the overs' rise that the unders between them keep
	fastestWalking = 1.9  // m/s
)

// A standard is the shares of its rise that a block must hold nearly throughout,
// and step by at each end.
type standard struct{ held, step float64 }

// Output wanders, so a block must show more alone than when heart rate, or other blocks like it, bear it out.
var alone, borneOut = standard{held: 0.6, step: 0.65}, standard{held: 0.35, step: 0.35}

// A block is a bout that passed as one.
type block struct {
	bout
	easy  float64 // the level of the easier going
	score float64
}

// withBlocks returns the repeats and the blocks of a span, in order.
func withBlocks(s *streams.Set, o Output, sp streams.Span, repeats []Rep) []Rep {
	g := newSignal(s, o, sp, blockBin)
	blocks := g.blocks(nil)
	reps := g.joinOvers(repeats, blocks)
	var taken []bout
	for _, r := range reps {
		taken = append(taken, g.bout(r.Span))
	}
	if taken != nil {
		blocks = g.blocks(taken)
	}
	for _, b := range blocks {
		found := Rep{Span: g.span(b.bout), Evidence: Sustained}
		if !slices.ContainsFunc(reps, overlapping(found.Span)) {
			reps = append(reps, found)
		}
	}
	if o.Key == streams.Power {
		reps = g.withHardClimbs(reps)
	}
	slices.SortFunc(reps, func(a, b Rep) int { return a.Span.First - b.Span.First })
	g.completeOvers(reps)
	return reps
}

// withHardClimbs adds the climbs that were ridden well above the rest of the
// pedalling. The road explains such an effort, so it need not be even. It
// replaces any blocks that were found within it.
func (g *signal) withHardClimbs(reps []Rep) []Rep {
	s, o := g.set, g.output
	climbs, _ := Climbs(&activity.Recording{Set: s}, g.over)
	if len(climbs) == 0 {
		return reps
	}
	all := bout{0, len(g.bins)}
	sum, count := all.of(g.activeSum), all.of(g.active)
	for _, c := range climbs {
		sum -= g.bout(c.Span).of(g.activeSum)
		count -= g.bout(c.Span).of(g.active)
	}
	for _, c := range climbs {
		seconds := s.Totals(c.Span).Moving
		rise := o.mean(s, Underway(s, c.Span)...)/(sum/count) - 1
		if count*g.width < minEasy || seconds < minBlock || !(rise >= leastRise+briefRise/seconds) {
			continue
		}
		var found []streams.Span
		touches := overlapping(c.Span)
		deliberate := false
		for _, r := range reps {
			if touches(r) {
				found = append(found, r.Span)
				deliberate = deliberate || r.Evidence != Sustained
			}
		}
		// One block that is a good part of the climb tells best when the effort was made.
		if deliberate || len(found) == 1 && s.Totals(found...).Moving > seconds/2 {
			continue
		}
		reps = append(slices.DeleteFunc(reps, touches), Rep{Span: c.Span, Evidence: Sustained})
	}
	return reps
}

// blocks returns the blocks that lie outside the bouts that are taken.
func (g *signal) blocks(taken []bout) (kept []block) {
	n := len(g.bins)
	if n == 0 || g.active[n] == 0 || g.set.Gait() == units.Swimming { // open water has currents, and pools have laps
		return nil
	}
	smooth := g.smoothed(blockSmoothing)
	free := slices.Repeat([]bool{true}, n)
	for i, b := range taken {
		if i > 0 && float64(b.start-taken[i-1].end)*g.width <= setRest {
			b.start = taken[i-1].end
		}
		clear(free[b.start:b.end])
	}
	going := g.going(smooth, free)
	var found []block
	usual := g.activeSum[n] / g.active[n]
	highest := slices.Max(smooth)
	gains := make([]float64, n)
	top := min(highest, usual*(1+highestBlockLevel*g.spread))
	for level := usual * (1 - lowestBlockLevel*g.spread); level < top; level *= 1 + blockLevelStep*g.spread {
		for i, v := range smooth {
			switch {
			case !free[i]:
				gains[i] = -blockPrice
			case g.stopped(i):
				gains[i] = stopGain
			default:
				gains[i] = clip(blockSharpness * (v - level) / (level * g.spread))
			}
		}
		found = append(found, g.judgeBlocks(cut(gains, blockPrice/g.width), going)...)
	}
	slices.SortStableFunc(found, func(a, b block) int { return cmp.Compare(b.score, a.score) })
	for _, b := range found {
		if !slices.Contains(free[b.start:b.end], false) {
			clear(free[b.start:b.end])
			kept = append(kept, b)
		}
	}
	return kept
}

// judgeBlocks returns those bouts of one cut that pass as blocks. A bout that fails
// is part of the easier going, against which the others are then judged again.
func (g *signal) judgeBlocks(bouts []bout, going *going) (blocks []block) {
	const rounds = 5
	bouts = slices.DeleteFunc(bouts, func(b bout) bool {
		seconds := b.of(g.active) * g.width
		return seconds < minBlock || seconds > maxBlock
	})
	for round := 0; len(bouts) > 0 && round < rounds; round++ {
		others := g.easyGoing(bouts, going)
		if others == nil {
			return nil
		}
		blocks = nil
		var passed []bout
		for _, b := range bouts {
			if found, ok := g.asBlock(b, g.standardFor(b, bouts), going.smooth, others); ok {
				blocks = append(blocks, found)
				passed = append(passed, b)
			}
		}
		if len(blocks) == len(bouts) {
			return blocks
		}
		bouts = passed
	}
	return nil
}

// standardFor returns what one of the bouts of a cut must show.
func (g *signal) standardFor(b bout, bouts []bout) standard {
	const enoughAlike = 3 // to bear one another out
	alike := 0
	for _, other := range bouts {
		if like(b.len(), other.len(), likeLength/2) && like(g.level(b), g.level(other), blockLevelStep*g.spread) {
			alike++
		}
	}
	if alike >= enoughAlike || g.heartAbove(b) >= heartRise {
		return borneOut
	}
	return alone
}

// asBlock judges a bout against the sorted levels of the easier going.
func (g *signal) asBlock(b bout, need standard, smooth, others []float64) (_ block, ok bool) {
	inside := make([]float64, 0, b.end-b.start)
	for i := b.start; i < b.end; i++ {
		if !g.stopped(i) {
			inside = append(inside, smooth[i])
		}
	}
	slices.Sort(inside)
	easy := quantile(others, 0.5)
	seconds := float64(len(inside)) * g.width
	rise := b.of(g.activeSum)/b.of(g.active) - easy
	high := rise >= easy*g.spread*(leastRise+briefRise/seconds)
	held := quantile(inside, lapseShare)-easy >= rise*min(mostHeld, need.held+briefHeld/seconds)
	unrivalled := quantile(others, 1-lapseShare)-easy <= rise*mostSurge
	ok = high && held && unrivalled && g.parted(b, need.step*rise)
	// The score is what a model of two levels explains: most for the bout's true extent.
	return block{b, easy, rise * rise * seconds}, ok
}

// heartAbove returns how far heart rate, once it has had a third of a bout to rise,
// is above that outside the bout. It is NaN without heart rate.
func (g *signal) heartAbove(b bout) float64 {
	sums := integral(g.set, streams.HeartRate)
	if sums == nil {
		return math.NaN()
	}
	// between returns the beats, in bpm × s, and the seconds with a reading.
	between := func(b bout) (beats, seconds float64) {
		knot := func(bin int) int {
			at := g.set.At(streams.Time, g.over.First) + float64(bin)*g.width
			return min(len(sums.x)-1, sort.SearchFloat64s(sums.x, at))
		}
		from, to := knot(b.start), knot(b.end)
		return sums.y[to] - sums.y[from], sums.covered[to] - sums.covered[from]
	}
	all, allSeconds := between(bout{0, len(g.bins)})
	own, ownSeconds := between(b)
	late, lateSeconds := between(bout{b.start + (b.end-b.start)/3, b.end})
	return late/lateSeconds - (all-own)/(allSeconds-ownSeconds)
}

func quantile(sorted []float64, share float64) float64 {
	return sorted[int(share*float64(len(sorted)))]
}

// A going is the bins in which blocks are looked for. One ranking of them serves every level that is tried.
type going struct {
	smooth []float64 // the level of each bin
	ranked []int     // the bins that are free and no stop, the lowest level first

	working []bool    // room for [signal.easyGoing]
	easy    []float64 // likewise
}

func (g *signal) going(smooth []float64, free []bool) *going {
	all := &going{smooth: smooth, working: make([]bool, len(smooth))}
	for i := range smooth {
		if free[i] && !g.stopped(i) {
			all.ranked = append(all.ranked, i)
		}
	}
	slices.SortFunc(all.ranked, func(i, j int) int { return cmp.Compare(smooth[i], smooth[j]) })
	return all
}

// easyGoing returns the levels outside the bouts, sorted, or nil if they are too few to go by.
// They are valid until it is called again.
func (g *signal) easyGoing(bouts []bout, going *going) []float64 {
	var work float64
	clear(going.working)
	for _, b := range bouts {
		work += b.of(g.active)
		for i := b.start; i < b.end; i++ {
			going.working[i] = true
		}
	}
	easy := going.easy[:0]
	for _, i := range going.ranked {
		if !going.working[i] {
			easy = append(easy, going.smooth[i])
		}
	}
	going.easy = easy
	if g.output.Key == streams.Speed && g.set.Gait() == units.OnFoot {
		// Running is no effort for being faster than walking.
		walking, _ := slices.BinarySearch(easy, fastestWalking)
		if 3*walking > len(easy) {
			return nil
		}
		easy = easy[walking:]
	}
	if float64(len(easy))*g.width < minEasy || work > mostWork*(work+float64(len(easy))) {
		return nil
	}
	return easy
}

// beside returns the mean of the nearest minute of going from a bin on, in direction
// 1 or -1. Stops are passed over. It is NaN if the recording ends first.
func (g *signal) beside(bin, direction int) float64 {
	var sum, count float64
	for ; bin >= 0 && bin < len(g.bins); bin += direction {
		if !g.stopped(bin) {
			sum += g.bins[bin]
			count++
		}
		if count*g.width >= stepSeconds {
			return sum / count
		}
	}
	return math.NaN()
}

// parted reports whether a bout steps up from what is before it by so much, and down
// again. It may end the recording, but not begin it: that is a start, and a fade.
func (g *signal) parted(b bout, step float64) bool {
	up := g.beside(b.start, 1) - g.beside(b.start-1, -1)
	down := g.beside(b.end-1, -1) - g.beside(b.end, 1)
	return up >= step && !(down < step)
}

// smoothed returns the mean of the seconds around each bin, without stops.
func (g *signal) smoothed(seconds float64) []float64 {
	reach := int(seconds / g.width / 2)
	means := make([]float64, len(g.bins))
	for i := range means {
		around := bout{max(0, i-reach), min(len(means), i+reach+1)}
		means[i] = around.of(g.activeSum) / max(1, around.of(g.active))
	}
	return means
}

func (g *signal) stopped(bin int) bool { return g.active[bin+1] == g.active[bin] }
