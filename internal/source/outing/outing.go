// Package outing decides which recordings are of one outing, makes one activity
// of them, and applies the athlete's corrections to it. It reads nothing itself.
package outing

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/units"
)

// A Member is one back end's account of an outing.
type Member struct {
	*activity.Activity
	Backend int    // its place in the order of back ends
	Facts   *Facts // nil if the back end knows no more than its listing says

	place int // in its cluster
}

// Facts are what a back end knows of a recording without reading it again.
type Facts struct {
	Streams []string `json:",omitempty"` // their names; none without samples
	Pauses  []Pause  `json:",omitempty"` // the long ones, in order
	Version string   `json:"-"`          // changes whenever the samples may have
}

// A Pause is a time without movement, in seconds from the activity's start.
type Pause struct{ From, To float64 }

// An Outing is one thing that the athlete did, however many devices recorded it.
type Outing struct {
	// Members are its recordings. The first gives it its id, name and totals.
	Members []Member
	// Correction is all that the athlete said of any of them. Its crop is on the carrier's time axis.
	Correction profile.Correction
	// Carrier is the member whose samples it has, and Lenders are those that add a sensor to them.
	Carrier Member
	Lenders []Member
}

// Lead returns the member that the outing is listed as.
func (o Outing) Lead() Member { return o.Members[0] }

// Plain reports whether the outing is one activity, just as its back end has it.
func (o Outing) Plain() bool { return len(o.Members) == 1 && o.Correction == profile.Correction{} }

// Find returns the member with an id.
func (o Outing) Find(id string) (Member, bool) {
	i := slices.IndexFunc(o.Members, func(m Member) bool { return m.ID == id })
	if i < 0 {
		return Member{}, false
	}
	return o.Members[i], true
}

// clockSlack is how far ahead of the clock an activity can start: a device may
// have written its local time as UTC, and the machine's own clock may be off.
const clockSlack = 48 * time.Hour

// InFuture reports whether an activity is dated later than it can have taken place.
func InFuture(a *activity.Activity, now time.Time) bool { return a.Start.After(now.Add(clockSlack)) }

// FutureWarning says that some activities are set aside for being [InFuture].
func FutureWarning(aside []*activity.Activity) string {
	return fmt.Sprintf("Activities dated in the future are set aside, as a clock was wrong (%s, such as %s on %s).",
		units.Count(len(aside)), aside[0].ID, aside[0].Start.Format(time.DateOnly))
}

// DeletedWarning says that the activities with some ids are only in an older export.
func DeletedWarning(ids []string) string {
	return fmt.Sprintf(
		"Activities that the newer export no longer has are taken as deleted, and not counted (%s, such as %s).",
		units.Count(len(ids)), ids[0])
}

// Group returns the outings of the members, newest first. It sorts the members,
// which must have different ids.
func Group(members []Member, corrections profile.Corrections) []Outing {
	newestFirst := func(a, b Member) int { return b.Start.Compare(a.Start) }
	if !slices.IsSortedFunc(members, newestFirst) {
		slices.SortStableFunc(members, newestFirst)
	}
	outings := make([]Outing, 0, len(members))
	// From the oldest on, a cluster grows for as long as one of it is still under way.
	for last := len(members) - 1; last >= 0; {
		first, until := last, end(members[last].Activity)
		for first > 0 && !members[last].Start.IsZero() && !members[first-1].Start.After(until) {
			first--
			if own := end(members[first].Activity); own.After(until) {
				until = own
			}
		}
		outings = appendCluster(outings, members[first:last+1:last+1], corrections)
		last = first - 1
	}
	slices.Reverse(outings)
	return outings
}

// appendCluster adds the outings of some members that touch in time, oldest first.
func appendCluster(outings []Outing, cluster []Member, corrections profile.Corrections) []Outing {
	if len(cluster) == 1 {
		return append(outings, Outing{Members: cluster, Carrier: cluster[0], Correction: corrections[cluster[0].ID]})
	}
	for i := range cluster {
		cluster[i].place = i
	}
	var found []Outing
	for _, together := range divide(cluster, corrections) {
		found = append(found, newOuting(together, corrections))
	}
	slices.SortStableFunc(found, func(a, b Outing) int {
		return cmp.Or(a.Lead().Start.Compare(b.Lead().Start), b.Lead().place-a.Lead().place)
	})
	return append(outings, found...)
}

// neighbours is how many activities to either side another recording of an
// outing is looked for, so that one with a wrong end costs little.
const neighbours = 40

// divide parts a cluster into outings, each with its best member first. A member
// joins only an outing whose lead it overlaps, so that two rides in a row do not
// become one through a third recording that touches both.
func divide(cluster []Member, corrections profile.Corrections) (outings [][]Member) {
	apart := func(m Member) bool { return corrections[m.ID].Exclude == profile.FromNone }
	taken := make([]bool, len(cluster))
	// alongside returns the places of the i-th member, and of those left that were recorded at the same time.
	alongside := func(i int) []int {
		places := []int{i}
		for j := max(0, i-neighbours); j < min(len(cluster), i+neighbours+1); j++ {
			if j != i && !taken[j] && !apart(cluster[i]) && !apart(cluster[j]) && atOnce(cluster[i], cluster[j]) {
				places = append(places, j)
			}
		}
		return places
	}
	at := func(places []int) (members []Member) {
		for _, i := range slices.Sorted(slices.Values(places)) {
			members = append(members, cluster[i])
		}
		return members
	}
	for i := 0; i < len(cluster); {
		if taken[i] {
			i++
			continue
		}
		// The best beside the i-th may have a still better one beside itself.
		lead, tried := i, map[int]bool{}
		for !tried[lead] {
			tried[lead] = true
			lead = best(at(alongside(lead))).place
		}
		places := alongside(lead)
		outings = append(outings, append([]Member{cluster[lead]}, ranked(at(places[1:]))...))
		for _, j := range places {
			taken[j] = true
		}
	}
	return outings
}

// newOuting returns the outing of some members, the best of which is the first.
func newOuting(members []Member, corrections profile.Corrections) Outing {
	o := Outing{Members: members}
	var usable []Member
	for i, m := range members {
		if !struck(members, i, corrections) {
			usable = append(usable, m)
		}
	}
	o.Carrier = carrier(usable)
	o.Lenders = lenders(o.Carrier, usable)
	origin := o.Carrier.Start // of the outing's samples
	if o.Overhangs() {
		origin = o.Lead().Start
	}
	for _, m := range usable {
		own := corrections[m.ID]
		ahead := m.Start.Sub(origin).Seconds()
		if m.ID == o.Lead().ID {
			ahead = 0 // its crop was given on the samples that it shows
		}
		o.Correction = o.Correction.Or(shifted(own, ahead))
	}
	return o
}

// struck reports whether the athlete excluded the i-th member alone. To exclude
// the one that its back end would list is to exclude the outing, which so stays
// excluded when another back end is added.
func struck(members []Member, i int, corrections profile.Corrections) bool {
	sameBackend := func(other Member) bool { return other.Backend == members[i].Backend }
	return corrections[members[i].ID].Exclude == profile.FromAll && slices.ContainsFunc(members[:i], sameBackend)
}

// shifted returns a correction with its crop moved later by some seconds.
func shifted(c profile.Correction, seconds float64) profile.Correction {
	if c.From > 0 {
		c.From = max(0, c.From+seconds)
	}
	if c.To > 0 {
		c.To = max(1, c.To+seconds)
	}
	return c
}
