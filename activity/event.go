package activity

import (
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/units"
)

// Transition is the sport of the time between two legs of a multisport event.
const Transition Sport = "Transition"

// maxChangeover is the longest time between two legs of one event that no leg
// covers, as when the device records no transitions.
const maxChangeover = 20 * time.Minute

// An Event is a multisport race or session, such as a triathlon. Each of its
// legs is an activity too, so that it counts towards its own sport.
type Event struct {
	Legs []Leg // in order, transitions included
}

// A Leg is one part of an [Event].
type Leg struct {
	ID    string
	Sport Sport
	At    float64 // s from the start of the event
	Figures
}

// Finish returns the seconds from the start of the first leg to the end of the last.
func (e *Event) Finish() float64 {
	last := e.Legs[len(e.Legs)-1]
	return last.At + last.ElapsedTime.Float()
}

// Name returns what kind of event it is, such as "Triathlon".
func (e *Event) Name() string {
	var gaits []units.Gait
	for _, leg := range e.Legs {
		if leg.Sport != Transition {
			gaits = append(gaits, leg.Sport.Gait())
		}
	}
	is := func(order ...units.Gait) bool { return slices.Equal(gaits, order) }
	switch {
	case is(units.Swimming, units.Cycling, units.OnFoot):
		return "Triathlon"
	case is(units.OnFoot, units.Cycling, units.OnFoot):
		return "Duathlon"
	case is(units.Swimming, units.OnFoot):
		return "Aquathlon"
	case is(units.Cycling, units.OnFoot):
		return "Brick"
	}
	return "Multisport"
}

// Events returns, for each of one file's activities in order, the event that it
// is a leg of, or nil. Activities of several sports that follow each other closely are one event.
func Events(activities []*Activity) []*Event {
	events := make([]*Event, len(activities))
	for first := 0; first < len(activities); {
		end := first + 1
		for end < len(activities) && follows(activities[end-1], activities[end]) {
			end++
		}
		event := eventOf(activities[first:end])
		for ; first < end; first++ {
			events[first] = event
		}
	}
	return events
}

// follows reports whether b starts soon after a ends.
func follows(a, b *Activity) bool {
	gap := b.Start.Sub(a.Start).Seconds() - a.ElapsedTime.Float()
	return !a.Start.IsZero() && b.Start.After(a.Start) && b.ElapsedTime.Known() && gap <= maxChangeover.Seconds()
}

// eventOf returns the event of some legs, or nil if they are all of one sport.
func eventOf(legs []*Activity) *Event {
	if !slices.ContainsFunc(legs, func(a *Activity) bool { return a.Sport != legs[0].Sport }) {
		return nil
	}
	event := &Event{}
	for _, a := range legs {
		at := a.Start.Sub(legs[0].Start).Seconds()
		event.Legs = append(event.Legs, Leg{ID: a.ID, Sport: a.Sport, At: at, Figures: a.Figures})
	}
	return event
}
