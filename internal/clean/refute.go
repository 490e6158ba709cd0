package clean

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// judge notes in the activity what its samples come to, and holds its own figures
// and its laps' against that. before is the samples as they were before cleaning.
func (c *cleaner) judge(before *streams.Set, reordered bool) {
	stated := activity.Figures{Distance: c.a.Distance, ElapsedTime: c.a.ElapsedTime}
	if c.a.Sampled != nil { // it has been checked before
		stated = c.a.Sampled.Stated
	}
	c.a.Sampled = sampled(before, c.set, c.set.All())
	c.a.Sampled.Stated = stated
	c.a.Sampled.Reordered = reordered
	c.doubtGain()
	c.doubtHeartRate()
	c.refuteLaps(before)
	Refute(c.a)
}

func (c *cleaner) refuteLaps(before *streams.Set) {
	if len(c.a.Laps) == 0 || before == c.set && c.set.Faults(streams.HeartRate) == nil {
		return
	}
	parts, _ := laps.Recorded(&activity.Recording{Activity: c.a, Set: before})
	c.a.Laps = slices.Clone(c.a.Laps)
	for _, part := range parts {
		if !part.Partial {
			refute(&c.a.Laps[part.Number-1].Figures, sampled(before, c.set, part.Span), c.gait)
		}
	}
}

// sampled returns what a span comes to, before and after cleaning.
func sampled(before, after *streams.Set, sp streams.Span) *activity.Sampled {
	s := &activity.Sampled{Figures: measure(after, sp)}
	uncleaned := s.Figures
	if before != after {
		uncleaned = measure(before, sp)
	}
	// A source may count the zeros of a strap that dropped out, and its spikes.
	if before.Faults(streams.HeartRate) != nil {
		var beats, seconds, peak float64
		for i := sp.First + 1; i <= sp.Last; i++ {
			bpm := activity.Some(before.Mended(streams.HeartRate)[i]).Or(0)
			beats += bpm * before.Weights()[i]
			seconds += before.Weights()[i]
			peak = max(peak, bpm)
		}
		uncleaned.AverageHeartRate, uncleaned.MaxHeartRate = activity.Some(beats/seconds), activity.Some(peak)
	}
	if uncleaned != s.Figures {
		s.Uncleaned = uncleaned
	}
	return s
}

func measure(set *streams.Set, sp streams.Span) activity.Figures {
	mean := func(k streams.Key) activity.Number { return activity.Some(set.Mean(k, sp).Value).Positive() }
	peak := func(k streams.Key) activity.Number { return activity.Some(set.Peak(k, sp)).Positive() }
	totals := set.Totals(sp)
	gain, _ := set.Climbing(sp)
	return activity.Figures{
		Distance:         activity.Some(totals.Distance),
		ElapsedTime:      activity.Some(totals.Elapsed),
		MovingTime:       activity.Some(totals.Moving),
		ElevationGain:    activity.Some(gain),
		AverageSpeed:     activity.Some(totals.Distance / totals.Moving).Positive(),
		MaxSpeed:         peak(streams.Speed),
		AverageHeartRate: mean(streams.HeartRate),
		MaxHeartRate:     peak(streams.HeartRate),
		AverageCadence:   mean(streams.Cadence),
		AveragePower:     mean(streams.Power),
		MaxPower:         peak(streams.Power),
	}
}

// work returns the kJ of a mean power over the moving time.
func work(f activity.Figures) activity.Number {
	return activity.Some(f.AveragePower.Float() * f.MovingTime.Float() / 1000)
}

// refuted starts the warning of [Refute].
const refuted = "The source's own "

// Refute replaces those of an activity's figures that [activity.Activity.Sampled]
// refutes, drops those that nobody can reach, and says so in a warning. Call it
// whenever figures come from elsewhere than the recording, such as a listing.
func Refute(a *activity.Activity) {
	stated := a.Figures
	names := refute(&a.Figures, a.Sampled, a.Sport.Gait())
	if a.AveragePower != stated.AveragePower {
		a.WeightedPower = activity.Number{}
		if a.Work.Known() {
			a.Work = work(a.Figures)
		}
	}
	if a.Distance != stated.Distance {
		a.BestEfforts = nil // the source found them in the same false distance
	}
	if names != nil {
		earlier := func(warning string) bool { return strings.HasPrefix(warning, refuted) }
		a.Warnings = slices.DeleteFunc(slices.Clone(a.Warnings), earlier)
		ending := " cannot be true, so the samples' figure is given."
		switch {
		case a.Sampled == nil:
			ending = " cannot be true, and is left out."
		case len(names) > 1:
			ending = " cannot be true, so the samples' figures are given."
		}
		warn(a, refuted+list(names)+ending)
	}
	if climbsTooFast(a) {
		a.Doubted.Gain = true
		warn(a, gainDoubt)
	}
}

// climbsTooFast reports whether the stated gain beats the records of running and cycling uphill.
func climbsTooFast(a *activity.Activity) bool {
	const (
		leastGain = 500  // m
		record    = 2300 // m an hour
	)
	gait, gain := a.Sport.Gait(), a.ElevationGain.Float()
	unaided := gait == units.OnFoot || a.Sport == activity.Ride || a.Sport == "GravelRide"
	return unaided && gain >= leastGain && hour*gain/a.Time().Positive().Float() > record
}

// list returns "a, b and c".
func list(names []string) string {
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}

// A statedFigure is one figure that a source states.
type statedFigure struct {
	name string
	of   func(*activity.Figures) *activity.Number
	// Cleaning must have changed the figure by this share, and this amount, to refute the source's.
	share, amount float64
	adds          bool // it is a sum over the samples
}

var statedFigures = []statedFigure{
	{"distance", func(f *activity.Figures) *activity.Number { return &f.Distance }, 0.01, 10, true},
	{"moving time", func(f *activity.Figures) *activity.Number { return &f.MovingTime }, 0.01, 5, true},
	{"elapsed time", func(f *activity.Figures) *activity.Number { return &f.ElapsedTime }, 0.01, 5, true},
	{"elevation gain", func(f *activity.Figures) *activity.Number { return &f.ElevationGain }, 0.02, 10, true},
	{"mean speed", func(f *activity.Figures) *activity.Number { return &f.AverageSpeed }, 0.01, 0, false},
	{"top speed", func(f *activity.Figures) *activity.Number { return &f.MaxSpeed }, 0.1, 0, false},
	{"mean heart rate", func(f *activity.Figures) *activity.Number { return &f.AverageHeartRate }, 0, 2, false},
	{"highest heart rate", func(f *activity.Figures) *activity.Number { return &f.MaxHeartRate }, 0, 5, false},
	{"mean cadence", func(f *activity.Figures) *activity.Number { return &f.AverageCadence }, 0.02, 0, false},
	{"mean power", func(f *activity.Figures) *activity.Number { return &f.AveragePower }, 0.02, 0, false},
	{"highest power", func(f *activity.Figures) *activity.Number { return &f.MaxPower }, 0.1, 0, false},
}

// refute mends the figures f, and names those that it changed. s is nil without samples.
func refute(f *activity.Figures, s *activity.Sampled, gait units.Gait) (names []string) {
	stated := *f
	if s != nil {
		// Strava hides the samples near home, and a file can be cut off.
		const mostOf = 0.95
		covered := cmp.Or(s.Uncleaned.ElapsedTime, s.ElapsedTime).Float()
		whole := s.Reordered || !(covered < mostOf*f.ElapsedTime.Or(f.MovingTime.Float()))
		dropUncleaned(f, s, whole)
		if whole {
			dropContradicted(f, s)
		}
	} else {
		s = &activity.Sampled{}
	}
	dropImpossible(f, s, gait)
	if f.AverageSpeed.Known() && (f.Distance != stated.Distance || f.MovingTime != stated.MovingTime) {
		f.AverageSpeed = activity.Some(f.Distance.Float() / f.MovingTime.Or(s.MovingTime.Float())).Positive()
	}
	if f.ElevationGain != stated.ElevationGain {
		f.ElevationLoss = activity.Number{}
	}
	for _, c := range statedFigures {
		if *c.of(f) != *c.of(&stated) {
			names = append(names, c.name)
		}
	}
	return names
}

// dropUncleaned replaces the figures that count what cleaning set aside: those that
// are nearer to what the samples gave before it than to what they give now.
func dropUncleaned(f *activity.Figures, s *activity.Sampled, whole bool) {
	for _, c := range statedFigures {
		own, clean := c.of(f), *c.of(&s.Figures)
		stated, before, after := own.Float(), c.of(&s.Uncleaned).Float(), clean.Float()
		changed := math.Abs(before-after) > max(c.share*after, c.amount)
		switch {
		case !changed || !(math.Abs(stated-before) < math.Abs(stated-after)):
		case c.adds && !whole:
			*own = activity.Some(stated - before + after)
		default:
			*own = clean
		}
	}
}

// dropContradicted replaces the figures that samples of the whole activity rule out.
func dropContradicted(f *activity.Figures, s *activity.Sampled) {
	const (
		counted     = 0.02 // share by which totals that count repeats or a clock's jump are too high
		unsavedPeak = 1.5  // times the highest sample that a device can have seen between two
		otherBasis  = 0.15 // share by which means over moving and over elapsed time can differ
	)
	if s.Reordered {
		for _, c := range statedFigures {
			own, clean := c.of(f), *c.of(&s.Figures)
			if c.adds && own.Float() > (1+counted)*clean.Float() {
				*own = clean
			}
		}
		// A clock that was set back takes time away, or all of it.
		timed := f.ElapsedTime.Known() || f.MovingTime.Known()
		if timed && f.ElapsedTime.Or(0) < (1-counted)*s.ElapsedTime.Float() {
			f.ElapsedTime = s.ElapsedTime
		}
	}
	if f.MaxSpeed.Float() > unsavedPeak*s.MaxSpeed.Float() {
		f.MaxSpeed = s.MaxSpeed
	}
	if math.Abs(f.AverageHeartRate.Float()/s.AverageHeartRate.Float()-1) > otherBasis {
		f.AverageHeartRate = s.AverageHeartRate
	}
}

// dropImpossible replaces the figures that nobody reaches, or that contradict one another.
func dropImpossible(f *activity.Figures, s *activity.Sampled, gait units.Gait) {
	const rounding = 1.02
	beyond := func(n activity.Number, k streams.Key) bool { return n.Float() > k.Info(gait).Max }
	if beyond(f.MaxSpeed, streams.Speed) {
		f.MaxSpeed = s.MaxSpeed
	}
	if beyond(f.MaxHeartRate, streams.HeartRate) {
		f.MaxHeartRate = s.MaxHeartRate
	}
	if beyond(f.MaxPower, streams.Power) {
		f.MaxPower = s.MaxPower
	}
	if f.MovingTime.Float() > rounding*f.ElapsedTime.Positive().Float()+1 && s.MovingTime.Known() {
		f.MovingTime, f.ElapsedTime = s.MovingTime, s.ElapsedTime
	}
	// No mean is above its maximum.
	const wellAbove = 1.2
	implied := f.Distance.Float() / f.Time().Float()
	if f.AverageSpeed.Float() > wellAbove*max(s.MaxSpeed.Float(), implied) {
		f.AverageSpeed = activity.Some(implied)
	}
}
