// Package clean mends a recording once, whatever its source, before anything is
// computed from it.
//
// [OrderOf] puts rows in order of time. [Recording] then mends their readings
// without moving a row, and says in the activity's warnings what it set aside.
// [Refute] holds a source's own figures against the result.
//
// Every rule errs towards the athlete: it acts on what no body or sensor can
// have done, never on what is merely unusual.
package clean

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// Version changes whenever the same samples would be cleaned differently. It is
// part of the key of whatever is stored about a cleaned recording.
const Version = "3"

// Options say what else is known of a recording.
type Options struct {
	// Derive adds speed, grade and moving streams where the recording has none.
	Derive bool
	// Reordered reports that an [Order] was applied that [Order.Matters].
	Reordered bool
	// Listed, if set, is the activity as the athlete keeps it on Strava, where it
	// may have been cropped or corrected since it was recorded.
	Listed *activity.Activity
}

// A cleaner holds one recording while it is mended.
type cleaner struct {
	a    *activity.Activity
	set  *streams.Set
	gait units.Gait
	// metres and seconds are those of the step to each sample; nil without distance and time.
	metres, seconds []float64
	// moved and lifted are the samples whose distance or altitude was mended.
	moved, lifted []int
	// stair is the usual rise, in metres, of a distance that is updated only now and then.
	stair float64
}

// Recording returns rec cleaned. It leaves rec as it is.
func Recording(rec *activity.Recording, opts Options) *activity.Recording {
	if rec.Set == nil {
		return rec
	}
	c := newCleaner(rec)
	// These two change only how readings are written, so they refute none of the source's figures.
	c.fillSparseSensors()
	c.addUpSteps()
	before := c.set

	c.mendAltitude()
	if c.metres != nil {
		c.smoothStairs()
		c.setVehiclesAside()
		c.removeJumps()
		c.settleGaps()
	}
	if opts.Listed != nil {
		c.cropAs(opts.Listed)
	}
	if c.metres != nil {
		c.setStandingAside()
	}
	c.calibrate(opts.Listed)

	mended := c.set != before
	c.mendMotion()
	c.mendLevelGrade()
	if opts.Derive {
		c.set = withMotion(c.set)
	}
	switch {
	case !mended:
		before = c.set
	case opts.Derive:
		before = withMotion(before)
	}
	c.judge(before, opts.Reordered)
	return &activity.Recording{Activity: c.a, Set: c.set, DetailErr: rec.DetailErr}
}

func newCleaner(rec *activity.Recording) *cleaner {
	a := *rec.Activity
	c := &cleaner{a: &a, set: rec.Set, gait: rec.Set.Gait()}
	c.measureSteps()
	return c
}

func (c *cleaner) measureSteps() {
	clock, distance := c.set.Values(streams.Time), c.set.Values(streams.Distance)
	if len(clock) < 2 || distance == nil {
		return
	}
	c.metres, c.seconds = make([]float64, len(clock)), make([]float64, len(clock))
	for i := 1; i < len(clock); i++ {
		c.metres[i] = distance[i] - distance[i-1]
		c.seconds[i] = clock[i] - clock[i-1]
	}
}

// replace gives the recording another column for one stream.
func (c *cleaner) replace(k streams.Key, col []float64) {
	c.set = c.set.Mend(streams.Mending{Columns: map[streams.Key][]float64{k: col}})
}

// commitSteps makes the distance the sum of c.metres.
func (c *cleaner) commitSteps() {
	distance := make([]float64, len(c.metres))
	sum := c.set.At(streams.Distance, 0)
	for i, metres := range c.metres {
		sum += metres
		distance[i] = math.Round(sum*1000) / 1000
	}
	c.replace(streams.Distance, distance)
}

// setStep changes the length of one step. [cleaner.commitSteps] must follow.
func (c *cleaner) setStep(i int, metres float64) {
	c.metres[i] = metres
	c.moved = append(c.moved, i)
}

// setAside takes spans out of the activity, and says so with the words that follow "Set aside".
func (c *cleaner) setAside(why string, spans ...streams.Span) {
	c.note("Set aside %s: %s.", why, c.where(spans))
	c.set = c.set.Mend(streams.Mending{Aside: spans})
	c.measureSteps()
}

func (c *cleaner) note(format string, args ...any) { warn(c.a, fmt.Sprintf(format, args...)) }

// warn adds a sentence to an activity's warnings, once.
func warn(a *activity.Activity, sentence string) {
	if !slices.Contains(a.Warnings, sentence) {
		a.Warnings = append(slices.Clip(a.Warnings), sentence)
	}
}

// where names the first few spans by their times.
func (c *cleaner) where(spans []streams.Span) string {
	const named = 3
	position := func(i int) string {
		if c.set.Has(streams.Time) {
			return units.Duration(c.set.At(streams.Time, i))
		}
		return "sample " + units.Count(i+1)
	}
	var places []string
	for _, sp := range spans[:min(len(spans), named)] {
		places = append(places, position(sp.First)+"–"+position(sp.Last))
	}
	text := strings.Join(places, ", ")
	if len(spans) > named {
		text += " and " + units.Count(len(spans)-named) + " more"
	}
	return text
}

// counts reports whether the step to sample i is mostly recorded time, rather than a pause.
func (c *cleaner) counts(i int) bool {
	ran := c.set.Recorded()[i]
	return ran > 0 && ran >= c.seconds[i]/2
}

// speed returns the mean speed of the step to sample i, or 0 across a pause.
func (c *cleaner) speed(i int) float64 {
	if !c.counts(i) {
		return 0
	}
	return c.metres[i] / max(c.seconds[i], shortestStep)
}

const (
	// shortestStep is the least time, in seconds, that a step's speed is measured over.
	shortestStep = 0.1
	// crawl is the speed, in m/s, below which nobody is getting anywhere.
	crawl = 0.3
)

// cruise returns the median speed of the moving steps that skip does not hold,
// or 0 if there are none. skip may be nil.
func (c *cleaner) cruise(skip []bool) float64 {
	const probes = 500
	var speeds []float64
	// An odd stride does not fall into step with readings that alternate.
	for i := 1; i < len(c.metres); i += len(c.metres)/probes | 1 {
		if v := c.speed(i); v >= crawl && (skip == nil || !skip[i]) {
			speeds = append(speeds, v)
		}
	}
	return median(speeds)
}

// working reports whether the cadence or the power at sample i shows the athlete at work.
func (c *cleaner) working(i int) bool {
	const slowestStride = 40 // per leg and minute; a watch counts fewer from mere jolts
	cadence := c.set.At(streams.Cadence, i)
	if c.gait == units.OnFoot {
		return cadence >= slowestStride
	}
	return cadence > 0 || !c.a.EstimatedPower && c.set.At(streams.Power, i) > 0
}

// outdoors reports whether the distance was covered on real ground.
func (c *cleaner) outdoors() bool {
	return !c.a.Trainer && !strings.HasPrefix(string(c.a.Sport), "Virtual")
}

// median returns the middle of values, which it sorts, or 0 if there are none. Of
// two in the middle it is the lower, so that it is a value that was recorded.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[(len(values)-1)/2]
}

// usualStep returns the median of about 200 of a clock's forward steps, or 1.
func usualStep(clock []float64) float64 {
	const probes = 200
	var steps []float64
	for i := 1; i < len(clock); i += len(clock)/probes | 1 {
		if step := clock[i] - clock[i-1]; step > 0 {
			steps = append(steps, step)
		}
	}
	if steps == nil {
		return 1
	}
	return median(steps)
}

func known(v float64) bool { return !math.IsNaN(v) }

func blank(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }

// near reports whether x is within a share of y.
func near(x, y, share float64) bool { return math.Abs(x-y) <= share*math.Abs(y) }

// counted returns "1 sample" or "2 samples".
func counted(n int, one, several string) string {
	if n == 1 {
		return "1 " + one
	}
	return units.Count(n) + " " + several
}
