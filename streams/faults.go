package streams

import (
	"cmp"
	"math"
	"slices"

	"github.com/mcp-strava/mcp-strava/units"
)

// A FaultKind is a way in which a sensor fails.
type FaultKind uint8

// The kinds of fault.
const (
	Dropout    FaultKind = iota // no reading, or zeros that cannot be true
	Impossible                  // a reading outside the plausible range, or a jump that no body makes
	Frozen                      // a heart rate that does not change for minutes on end
)

// A Fault is a run of samples that statistics leave out, though [Average.Value]
// follows Strava in counting some.
type Fault struct {
	Kind  FaultKind
	Span  Span    // the faulty samples
	Worst float64 // for Impossible and Frozen, the most extreme reading
}

const (
	minDropout   = 10  // s without a reading before it is reported
	minFrozen    = 300 // s of one unchanging heart rate while moving
	maxHeartJump = 25  // bpm in one second
	maxHeartBlip = 10  // s within which a jump must return to be cut out
	runningSpeed = 1.8 // m/s from which someone on foot is running, and cannot have zero power
	pedalling    = 30  // rpm from which a cyclist cannot have zero power for long
	freewheeling = -2  // % of grade from which one can
)

// A column is one checked stream.
type column struct {
	values  []float64 // NaN where missing or faulty
	counted []float64 // what Strava's mean counts; often values itself
	faults  []Fault
}

// absent is the column of a stream that was not recorded.
var absent column

// Faults returns the stream's dropouts and impossible readings, in order.
func (s *Set) Faults(k Key) []Fault { return s.column(k).faults }

func (s *Set) column(k Key) *column {
	if !s.Has(k) {
		return &absent
	}
	c := s.columns[k]
	c.once.Do(func() {
		if c.thawed {
			c.values, c.counted = s.shelf(c.shelved.values), s.shelf(c.shelved.counted)
			return
		}
		raw := s.mends.hide(k, c.raw)
		c.values, c.counted = raw, raw
		if s.Info(k).Measured {
			c.column = (&checker{set: s, key: k, raw: raw, values: raw}).check()
		}
	})
	return &c.column
}

// A checker finds the faults of one stream.
type checker struct {
	set         *Set
	key         Key
	raw, values []float64 // values is raw until the first fault
	faults      []Fault
}

func (c *checker) check() column {
	c.impossible()
	if c.set.Info(c.key).Intermittent {
		return column{values: c.values, counted: c.values, faults: c.faults}
	}
	if c.key == HeartRate {
		c.heartBlips()
	}
	counted := c.dropouts()
	if c.key == HeartRate {
		for _, sp := range c.stuck() {
			if &counted[0] == &c.values[0] {
				c.values = slices.Clone(counted) // Strava counts a stuck reading
			}
			c.report(Frozen, sp, c.raw[sp.First])
		}
	}
	slices.SortFunc(c.faults, func(a, b Fault) int { return cmp.Compare(a.Span.First, b.Span.First) })
	return column{values: c.values, counted: counted, faults: c.faults}
}

// hide takes samples out of the values.
func (c *checker) hide(sp Span) {
	for i := sp.First; i <= sp.Last; i++ {
		if math.IsNaN(c.values[i]) {
			continue
		}
		if &c.values[0] == &c.raw[0] {
			c.values = slices.Clone(c.raw)
		}
		c.values[i] = math.NaN()
	}
}

func (c *checker) report(kind FaultKind, sp Span, worst float64) {
	c.hide(sp)
	c.faults = append(c.faults, Fault{kind, sp, worst})
}

// runs calls visit for each longest run of samples for which in is true. To save
// time, a run cannot start at a reading between low and high.
func (c *checker) runs(low, high float64, in func(i int) bool, visit func(Span)) {
	for i, raw := 0, c.raw; i < len(raw); i++ {
		if sound := raw[i] > low && raw[i] < high; !sound && in(i) {
			first := i
			for i+1 < len(c.raw) && in(i+1) {
				i++
			}
			visit(Span{first, i})
		}
	}
}

// seconds returns the time that the samples stand for in a mean.
func (c *checker) seconds(sp Span) (sum float64) {
	for _, w := range c.set.weights[sp.First : sp.Last+1] {
		sum += w
	}
	return sum
}

func (c *checker) impossible() {
	info := c.set.Info(c.key)
	c.runs(info.Min, info.Max, func(i int) bool {
		v := c.raw[i]
		return v > info.Max || v < info.Min && v != 0 // a heart rate of 0 is a dropout
	}, func(sp Span) {
		run := c.raw[sp.First : sp.Last+1]
		worst := slices.Max(run)
		if worst <= info.Max {
			worst = slices.Min(run)
		}
		c.report(Impossible, sp, worst)
	})
}

// heartBlips cuts out readings that leap away and leap back. A leap that stays
// is left alone: nothing says which side of it is the wrong one.
func (c *checker) heartBlips() {
	t := c.set.time
	leap := func(i int) float64 {
		d := c.values[i] - c.values[i-1]
		if c.raw[i] > 0 && c.raw[i-1] > 0 && math.Abs(d) >= maxHeartJump*max(1, t[i]-t[i-1]) {
			return d
		}
		return 0
	}
	for i := 1; t != nil && i < len(t); i++ {
		out := leap(i)
		for j := i + 1; out != 0 && j < min(len(t), i+10*maxHeartBlip) && t[j]-t[i] <= maxHeartBlip; j++ {
			if leap(j)*out < 0 && math.Abs(c.values[j]-c.values[i-1]) < maxHeartJump {
				c.report(Impossible, Span{i, j - 1}, c.raw[i])
				i = j
				break
			}
		}
	}
}

// stuck finds a strap that repeats its last reading. A recording that hardly
// varies anywhere gives no ground for calling part of it stuck.
func (c *checker) stuck() (spans []Span) {
	const leastChanges, leastSamples = 100, 30
	changes := 0
	for i := 1; i < len(c.raw); i++ {
		if c.raw[i] != c.raw[i-1] {
			changes++
		}
	}
	if changes < leastChanges || c.set.time == nil {
		return nil
	}
	repeats := func(i int) bool { return i > 0 && c.values[i] > 0 && c.values[i] == c.values[i-1] }
	c.runs(0, 0, repeats, func(sp Span) {
		if sp.Len() >= leastSamples && c.seconds(sp) >= minFrozen {
			spans = append(spans, sp)
		}
	})
	return spans
}

// falseZero reports whether a zero at sample i contradicts the other sensors.
func (c *checker) falseZero(i int) bool {
	s := c.set
	switch {
	case c.key == HeartRate:
		return true
	case c.key != Power:
		return false
	case s.gait == units.OnFoot:
		return s.Has(Speed) && s.given(Speed)[i] >= runningSpeed ||
			!s.Has(Speed) && s.time != nil && i > 0 &&
				s.At(Distance, i)-s.At(Distance, i-1) >= runningSpeed*max(1, s.time[i]-s.time[i-1])
	}
	// Legs that barely turn, or that turn freely down a hill, make no power.
	return s.Has(Cadence) && s.given(Cadence)[i] >= pedalling && !(s.At(Grade, i) <= freewheeling)
}

// dropouts hides and reports runs without a true reading, and returns the
// column that Strava's mean counts.
func (c *checker) dropouts() (counted []float64) {
	var asZero []int
	dead := c.key == Power && !slices.ContainsFunc(c.raw, func(v float64) bool { return v > 0 })
	missing := func(i int) bool { return math.IsNaN(c.raw[i]) || c.raw[i] == 0 && (dead || c.falseZero(i)) }
	c.runs(0, math.Inf(1), missing, func(sp Span) {
		brief := c.seconds(sp) < minDropout
		switch {
		case !brief:
			c.report(Dropout, sp, math.NaN())
		case c.key != Power || c.set.gait == units.OnFoot:
			c.hide(sp) // a cyclist's brief zeros are soft pedalling, and stay
		}
		if c.key == Power {
			for i := sp.First; i <= sp.Last; i++ {
				if (brief || c.raw[i] == 0) && math.IsNaN(c.values[i]) {
					asZero = append(asZero, i)
				}
			}
		}
	})
	if len(asZero) == 0 {
		return c.values
	}
	counted = slices.Clone(c.values)
	for _, i := range asZero {
		counted[i] = 0
	}
	return counted
}

// leastSignal is the share of the time below which readings cannot speak for the whole.
const leastSignal = 0.25

// signal returns the share of the spans' counted time that is outside dropouts.
// Unlike coverage, it does not mind a sensor that reports only every few samples.
func (s *Set) signal(k Key, spans []Span) float64 {
	var all, lost float64
	faults := s.Faults(k)
	for _, sp := range spans {
		next, _ := slices.BinarySearchFunc(faults, sp.First+1, func(f Fault, i int) int {
			return cmp.Compare(f.Span.Last, i)
		})
		for i := sp.First + 1; i <= sp.Last; i++ {
			for next < len(faults) && faults[next].Span.Last < i {
				next++
			}
			all += s.weights[i]
			if next < len(faults) && faults[next].Span.First <= i && faults[next].Kind == Dropout {
				lost += s.weights[i]
			}
		}
	}
	return 1 - lost/all
}
