package question

import (
	"slices"
	"time"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/internal/query"
)

// Coverage is how many activities had what an answer needs, and what it rests on.
type Coverage struct {
	Listed    int // in the period
	Chosen    int // of those, the ones that meet where
	Undecided int // they lack a figure that where compares, so they are not chosen
	// Able is how many of the chosen have what samples and the zones or bins take.
	// Lacks counts the others by what they say that they lack.
	Able  int
	Lacks map[string]int
	// Matched is how many of those have a sample that matches.
	Matched   int
	Ungrouped int // they belong to no group
	// FromTotals is how many have the figures of Strava's listing, rather than of their samples.
	FromTotals int
	// Unread is how many recordings are yet to be read, and WhyUnread says so in a sentence.
	Unread    int
	WhyUnread string
	// Each describes each of the plan's Measures.
	Each []Measuring
	// Barred are the activities that were passed over for a best or an extreme.
	Barred []*activity.Activity
	// Empty are the periods that the question covers and that have no row.
	Empty []Label

	Thresholds []profile.Threshold // each value and origin once
	Zones      []profile.Zones     // likewise
}

// Measuring is how one measure fared.
type Measuring struct {
	Known   int                     // activities that gave a figure
	Reasons map[analysis.Reason]int // why the others gave none
	Methods [figure.NumMethods]int  // of loads
	// Doubted is how many figures carry a warning. Example is the first such activity, with its Doubt.
	Doubted int
	Example *activity.Activity
	Doubt   figure.Tally
	// Timed and Moving are the seconds of whole activities, if the measure is their duration.
	Timed, Moving float64
}

// cover counts one chosen activity.
func (c *Coverage) cover(m *member, asked *asking) {
	c.Chosen++
	o := &m.selected
	if o.unread {
		c.Unread++
	}
	if o.listed || m.whole.listed {
		c.FromTotals++
	}
	c.noteBasis(m.whole.Tallied)
	switch {
	case o.Lacks != "":
		c.Lacks[o.Lacks]++
		return
	case o.unread && o.Parts == nil:
		return
	}
	c.Able++
	if slices.ContainsFunc(o.Parts, func(p query.Part) bool { return !p.Empty }) {
		c.Matched++
	}
	c.noteBasis(o.Tallied)
	for i, item := range asked.Items {
		c.Each[i].count(m, i)
		if item.Def == figure.Duration && item.When == "" && asked.Whole() {
			c.Each[i].time(m, i)
		}
	}
}

// noteBasis notes the thresholds and zones that some figures rest on.
func (c *Coverage) noteBasis(t query.Tallied) {
	for _, threshold := range t.Thresholds {
		same := func(other profile.Threshold) bool { return alike(other, threshold) }
		if !slices.ContainsFunc(c.Thresholds, same) {
			c.Thresholds = append(c.Thresholds, threshold)
		}
	}
	for _, z := range t.Zones {
		same := func(other profile.Zones) bool {
			return other.Key == z.Key && alike(other.Threshold, z.Threshold) && slices.Equal(other.Floors, z.Floors)
		}
		if !slices.ContainsFunc(c.Zones, same) {
			c.Zones = append(c.Zones, z)
		}
	}
}

func alike(x, y profile.Threshold) bool {
	x.Date, y.Date = time.Time{}, time.Time{}
	return x == y
}

// count adds the i-th measure of an activity.
func (each *Measuring) count(m *member, i int) {
	var found, doubted *figure.Tally
	for _, part := range m.selected.Parts {
		t := &part.Tallies[i]
		if found == nil || !found.Known() {
			found = t
		}
		if t.Known() && slices.ContainsFunc(t.Warnings, serious) {
			doubted = t
		}
	}
	switch {
	case found == nil:
	case found.Known():
		each.Known++
		each.Methods[found.Method]++
	case !m.selected.unread:
		if each.Reasons == nil {
			each.Reasons = map[analysis.Reason]int{}
		}
		each.Reasons[found.Reason]++
	}
	if doubted == nil {
		return
	}
	each.Doubted++
	if each.Example == nil {
		each.Example, each.Doubt = m.Activity, *doubted
	}
}

// time adds the i-th measure of an activity, which is its duration.
func (each *Measuring) time(m *member, i int) {
	if tallies := m.selected.tallies(); tallies != nil && tallies[i].Known() {
		each.Timed += tallies[i].V
		each.Moving += m.MovingTime.Or(tallies[i].V)
	}
}

// serious reports whether a warning says that a figure may be wrong, rather than how it was arrived at.
func serious(w figure.Warning) bool {
	return w.Kind != figure.Brief && w.Kind != figure.Faulty && w.Kind != figure.Sparse && w.Kind != figure.Shifted
}
