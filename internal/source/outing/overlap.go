package outing

import (
	"math"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

const (
	// leastShared is the share of the shorter of two recordings that must lie within
	// the other. Below it, counting both is nearer the truth than counting one.
	leastShared = 0.5
	// alikeShare is the share of the longer from which two recordings cover the same time.
	alikeShare = 0.8
	// sameMoment is how far apart, in seconds, two devices are started or stopped for one outing.
	sameMoment = 600
	// longPause is the least pause, in seconds, that another activity is taken to fit into.
	longPause = 300
	// longestOuting bounds the elapsed time that is believed.
	longestOuting = 30 * 24 * time.Hour
)

// elapsed returns the seconds from an activity's start to its end, or 0.
func elapsed(a *activity.Activity) float64 {
	return min(max(a.ElapsedTime.Or(0), a.MovingTime.Or(0), 0), longestOuting.Seconds())
}

func moving(a *activity.Activity) float64 { return min(a.Time().Positive().Or(0), elapsed(a)) }

func end(a *activity.Activity) time.Time {
	return a.Start.Add(time.Duration(elapsed(a) * float64(time.Second)))
}

// shared returns the seconds for which both were under way, pauses included.
func shared(a, b *activity.Activity) float64 {
	lag := b.Start.Sub(a.Start).Seconds()
	return max(0, min(elapsed(a), lag+elapsed(b))-max(0, lag))
}

// otherSports reports whether two activities move in plainly different ways.
func otherSports(a, b *activity.Activity) bool {
	x, y := a.Sport.Gait(), b.Sport.Gait()
	return x != y && x != units.Other && y != units.Other
}

// vague reports whether no device gave an activity its time of day.
func vague(a *activity.Activity) bool {
	midnight := func(t time.Time) bool { return t.Hour() == 0 && t.Minute() == 0 && t.Second() <= 1 }
	return a.Manual || a.Device == "" && (midnight(a.Start) || midnight(a.Start.UTC()))
}

// atOnce reports whether two members are of one outing, since nobody does two things at once.
func atOnce(a, b Member) bool {
	if elapsed(a.Activity) > elapsed(b.Activity) {
		a, b = b, a
	}
	short, long := a.Activity, b.Activity
	both := shared(short, long)
	lag := short.Start.Sub(long.Start).Seconds()
	alike := both >= alikeShare*elapsed(long)
	switch {
	case vague(short) && vague(long) && a.Backend == b.Backend:
		return false // a warm-up, a race and a cool-down may all be entered as "noon"
	case elapsed(short) == 0:
		return lag == 0 && !otherSports(short, long)
	case vague(short) || vague(long):
		return alike && !otherSports(short, long)
	case both < leastShared*elapsed(short):
		return false
	case alike:
		return true
	case b.Facts != nil && b.Facts.Streams != nil:
		return both-b.Facts.paused(lag, lag+elapsed(short)) >= leastShared*elapsed(short)
	}
	return surelyAtOnce(short, long)
}

// surelyAtOnce judges by totals alone whether an activity that lies within a
// longer one took place while that was moving, and not in one of its pauses.
func surelyAtOnce(short, long *activity.Activity) bool {
	idle := elapsed(long) - moving(long)
	if shared(short, long)-idle >= leastShared*elapsed(short) {
		return true // it cannot fit into the pauses
	}
	if short.Sport.Gait() != long.Sport.Gait() {
		return false
	}
	together := math.Abs(short.Start.Sub(long.Start).Seconds()) <= sameMoment ||
		math.Abs(end(short).Sub(end(long)).Seconds()) <= sameMoment
	return together || idle < moving(long)
}

// paused returns how many of the seconds between two times lie in a long pause.
func (f *Facts) paused(from, to float64) (seconds float64) {
	for _, p := range f.Pauses {
		seconds += max(0, min(to, p.To)-max(from, p.From))
	}
	return seconds
}

// FactsOf returns the facts of a recording, without a version.
func FactsOf(rec *activity.Recording) (f Facts) {
	set := rec.Set
	if set == nil {
		return f
	}
	for _, k := range set.AllKeys() {
		if sensed(rec, k) {
			f.Streams = append(f.Streams, set.Name(k))
		}
	}
	clock := set.Values(streams.Time)
	if clock == nil {
		return f
	}
	// A device that is left running where it stands has paused, too. Indoors, ground is no sign of work.
	ground, recorded := set.Values(streams.Distance), set.Recorded()
	outdoors := ground != nil && set.Has(streams.LatLng) && !rec.Activity.Trainer && set.Gait() != units.Other
	const standing = 0.3 // m/s
	still := clock[0]
	for i := 1; i < len(clock); i++ {
		step := clock[i] - clock[i-1]
		active := recorded[i] > 0 && (!outdoors || ground[i]-ground[i-1] > standing*step)
		if !active && i < len(clock)-1 {
			continue
		}
		if resumed := clock[i] - recorded[i]; resumed-still >= longPause {
			f.Pauses = append(f.Pauses, Pause{still, resumed})
		}
		still = clock[i]
	}
	return f
}
