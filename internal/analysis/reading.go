package analysis

import (
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/laps"
	"github.com/mcp-strava/mcp-strava/streams"
)

// A Reading is what happened in a span of a recording. It says where things are:
// their figures come from package figure. It depends on no threshold, so every
// tool that shows it shows the same.
type Reading struct {
	Session  Session
	Climbs   []Climb
	NoClimbs Reason // why none could be looked for
	Pauses   []Pause
}

// Read returns the reps, the climbs and the pauses of a span.
func Read(rec *activity.Recording, sp streams.Span) Reading {
	parts, _ := laps.Recorded(rec) // without laps, the samples alone decide
	spans := make([]streams.Span, len(parts))
	for i, part := range parts {
		spans[i] = part.Span
	}
	r := Reading{Session: Intervals(rec, sp, spans), Pauses: Pauses(rec.Set, sp)}
	r.Climbs, r.NoClimbs = Climbs(rec, sp)
	return r
}

// Reps returns the reps of all groups, in order.
func (s Session) Reps() (reps []Rep) {
	for _, g := range s.Groups {
		reps = append(reps, g.Reps...)
	}
	return reps
}

// IsSet reports whether the session holds repeats, so that its fastest and
// slowest laps would set work against rest.
func (s Session) IsSet() bool {
	deliberate := 0
	for _, r := range s.Reps() {
		if r.Evidence != Sustained {
			deliberate++
		}
	}
	alike := slices.ContainsFunc(s.Groups, func(g Group) bool { return len(g.Reps) > 2 && g.Rest < setRest*2 })
	return deliberate > 1 || alike
}

// Prominent reports whether the efforts, with the rests of their sets, are a good
// part of the activity. A few strides, or one hill in an ultra, are not.
func (s Session) Prominent() bool {
	const leastShare = 0.1
	var seconds float64
	for _, r := range s.Reps() {
		seconds += r.Moving
		if r.Rest <= setRest {
			seconds += r.Rest
		}
	}
	return seconds > 0 && seconds >= leastShare*s.moving
}

// IsWorkout reports whether repeats shape the activity, so that its halves would set work against rest.
func (s Session) IsWorkout() bool { return s.IsSet() && s.Prominent() }
