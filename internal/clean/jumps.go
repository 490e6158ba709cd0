package clean

import (
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

const (
	leastJump = 10 // m beyond the speed around it, below which a jump is noise
	largeJump = 50 // m from which it is one even if only the distance shows it
	briefJump = 3  // s that a jump within the sport's top speed can last; a sprint lasts longer
)

// A jumpRule says which steps are too fast to be the athlete's.
type jumpRule struct {
	top  float64 // m/s that nobody reaches
	kick float64 // m/s that nobody gains and loses again within a second or two, beyond doubling their speed
}

func (c *cleaner) jumpRule(cruise float64) jumpRule {
	rule := jumpRule{top: streams.Speed.Info(c.gait).Max, kick: 8}
	switch c.gait {
	case units.OnFoot, units.Rowing:
		rule.kick = 4
	case units.Cycling:
		rule.kick = 6
	case units.Swimming:
		// A watch finds its position between strokes, and then slides towards it for a while.
		const sprint, surge = 1.8, 1.1 // m/s: a good swimmer's best, and the most above anyone's usual speed
		rule.top = min(rule.top, max(sprint, cruise+surge))
	}
	return rule
}

// exceeds reports whether the step to sample i is too fast beside a speed around it.
func (c *cleaner) exceeds(rule jumpRule, i int, around float64) bool {
	const gain = 0.5 // m/s more for each second of the step
	speed := c.speed(i)
	return speed > rule.top || speed > 2*around+rule.kick+gain*c.seconds[i]
}

// removeJumps gives the steps in which the position jumped the speed of those around them.
func (c *cleaner) removeJumps() {
	if c.inPool() || c.gait == units.Other && !c.set.Has(streams.LatLng) {
		return
	}
	cruise := c.cruise(nil)
	if c.gait == units.Swimming { // its distance comes in bursts
		cruise = min(cruise, c.set.Mean(streams.Speed, c.set.All()).Value)
	}
	rule := c.jumpRule(cruise)
	if !(cruise <= rule.top) {
		return // there is no sound speed to go by
	}
	var jumps []streams.Span
	mended := len(c.moved)
	for i := 1; i < len(c.metres); i++ {
		if c.seconds[i] == 0 && c.metres[i] > max(rule.top, leastJump) && c.metres[i] > 2*c.metres[i-1] {
			jumps = append(jumps, streams.Span{First: i - 1, Last: i})
			c.setStep(i, 0)
		}
		previous := c.speed(i - 1)
		if !c.exceeds(rule, i, previous) {
			continue
		}
		first := i
		for i+1 < len(c.metres) && c.exceeds(rule, i+1, min(previous, rule.top)) {
			i++
		}
		jumps = append(jumps, c.mendRun(rule, first, i, cruise)...)
	}
	if len(c.moved) > mended {
		c.commitSteps()
	}
	if jumps != nil {
		c.hideStrayFixes(jumps)
		c.note("Set aside as position jumps: the extra distance of %s.", c.where(jumps))
	}
}

// mendRun mends the steps to the samples from first to last, which are all much
// faster than the one before, and returns the jumps among them.
func (c *cleaner) mendRun(rule jumpRule, first, last int, cruise float64) (jumps []streams.Span) {
	_, seconds := c.sum(first, last)
	span := streams.Span{First: first - 1, Last: last}
	if first == last || seconds <= briefJump || c.isDetour(span) {
		if c.mendJump(rule, first, last, cruise) {
			jumps = append(jumps, span)
		}
		return jumps
	}
	// It lasts, as a sprint or a descent does: only what nobody reaches is false.
	for i := first; i <= last; i++ {
		from := i
		for i <= last && c.speed(i) > rule.top {
			i++
		}
		if i > from && c.mendJump(rule, from, i-1, cruise) {
			jumps = append(jumps, streams.Span{First: from - 1, Last: i - 1})
		}
	}
	return jumps
}

// isDetour reports whether the position leaves in one step and is back in the next.
func (c *cleaner) isDetour(sp streams.Span) bool {
	return sp.Len() == 3 && c.apart(sp.First, sp.Last) < c.apart(sp.First, sp.First+1)/2
}

// mendJump mends a few fast steps, and reports whether it took distance away.
func (c *cleaner) mendJump(rule jumpRule, first, last int, cruise float64) bool {
	before, after := c.around(first, last)
	speed, usual := max(before, after), (before+after)/2
	switch {
	case speed > rule.top || c.gait == units.Swimming:
		speed, usual = cruise, cruise
	case first == 1 || last == len(c.metres)-1:
		usual = speed
	}
	metres, seconds := c.sum(first, last)
	excess := metres - speed*seconds
	tooFast := false
	for i := first; i <= last; i++ {
		tooFast = tooFast || c.exceeds(rule, i, speed)
	}
	if !tooFast || excess < max(leastJump, 2*c.stair) {
		return false
	}
	// A fix that was lost for a while catches up with ground that was really covered.
	const explains = 0.6 // share of the excess
	from, missed := first, 0.0
	for from > 1 && missed < excess && c.counts(from-1) && c.speed(from-1) < speed/2 {
		from--
		missed += speed*c.seconds[from] - c.metres[from]
	}
	if missed >= explains*excess {
		c.spread(from, last)
		return false
	}
	if c.spreadOverLostFix(first, last, speed) {
		return false
	}
	// Devices also correct their count by small leaps. Unless the position leaps too, it stands.
	var leapt float64
	for i := first; i <= last; i++ {
		leapt += c.apart(i-1, i)
	}
	if excess < largeJump && c.set.Has(streams.LatLng) && !(leapt-speed*seconds > excess/2) {
		return false
	}
	for i := first; i <= last; i++ {
		c.setStep(i, usual*c.seconds[i])
	}
	return true
}

// spreadOverLostFix spreads a leap over the time without a fix just before it, as
// in a tunnel, if that makes a likely speed. It reports whether it did.
func (c *cleaner) spreadOverLostFix(first, last int, speed float64) bool {
	const (
		settling = 10  // samples that a device may take to trust a new fix
		likely   = 1.5 // times the speed around
		longest  = 900 // samples
	)
	lat := c.set.Raw(streams.LatLng)
	if lat == nil {
		return false
	}
	lostBefore := func(i int) bool { return slices.ContainsFunc(lat[max(i-settling, 0):i], math.IsNaN) }
	from := first
	for from > max(1, first-longest) && c.counts(from-1) && lostBefore(from) {
		from--
	}
	metres, seconds := c.sum(from, last)
	if from == first || metres > likely*speed*seconds {
		return false
	}
	c.spread(from, last)
	return true
}

// hideStrayFixes takes out the positions that the track jumps to and soon returns from.
func (c *cleaner) hideStrayFixes(jumps []streams.Span) {
	const longestStray = 120 // s
	clock := c.set.Values(streams.Time)
	var lat []float64
	for n := 0; n < len(jumps); n++ {
		stray := jumps[n]
		if !c.isDetour(stray) {
			if n+1 == len(jumps) || clock[jumps[n+1].Last]-clock[stray.First] > longestStray {
				continue
			}
			stray.Last = jumps[n+1].Last
			ground := c.set.At(streams.Distance, stray.Last) - c.set.At(streams.Distance, stray.First)
			if !(c.apart(stray.First, stray.Last) <= ground+leastJump) {
				continue
			}
			n++
		}
		if lat == nil {
			lat = slices.Clone(c.set.Mended(streams.LatLng))
		}
		for i := stray.First + 1; i < stray.Last; i++ {
			lat[i] = math.NaN()
		}
	}
	if lat != nil {
		c.replace(streams.LatLng, lat)
	}
}
