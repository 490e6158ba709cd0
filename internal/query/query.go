// Package query answers questions about the samples of one recording, asked in
// a small language: what to measure, where a condition holds, in which groups.
//
// Its reader is a model that has seen only a few lines of description, so the
// language takes the spellings that people use, refuses what could mean two
// things, and hands back how it read every part. It defines no statistic that
// another package has: a condition becomes a list of spans, and packages
// streams, laps and analysis measure those.
package query

import (
	"cmp"
	"slices"

	"github.com/mcp-strava/mcp-strava/activity"
	"github.com/mcp-strava/mcp-strava/internal/analysis"
	"github.com/mcp-strava/mcp-strava/streams"
	"github.com/mcp-strava/mcp-strava/units"
)

// The limits of a query.
const (
	maxText      = 1000 // bytes in a condition, a grouping or one item of select
	maxMeasures  = 12
	maxValues    = 24 // comparisons and listed values in a condition
	maxDepth     = 8  // brackets and negations within one another
	maxGroups    = 2000
	maxRows      = 250
	maxStretches = 20 // rows of stretches; the longest are kept
)

// A Request is a query as it was typed. An empty Select means duration and distance.
type Request struct {
	Select         []string
	Where, GroupBy string
}

// A Subject is the part of a recording that a query is about.
type Subject struct {
	*activity.Recording
	Span  streams.Span
	ByLap bool        // the span was given in laps, so one whole lap has its recorded figures
	Style units.Style // the units of bare numbers
	// These are called only by a query that names a threshold or a zone.
	Profile func() analysis.Profile
	ZonesOf func(streams.Key) (analysis.Zones, bool)
}

// A Query is a request that has been read and checked against its subject.
type Query struct {
	Measures []Measure
	Grouping Grouping
	// Where is the condition as it was read, with units; empty without one.
	Where string
	// Tested are the fields that the condition compares.
	Tested []Field
	// Zones are those that the condition or the grouping uses.
	Zones []analysis.Zones

	subject Subject
	filter  filter
}

// Parse reads a request. A mistake in it is a [*Mistake].
func Parse(r Request, s Subject) (*Query, error) {
	q := &Query{subject: s}
	for _, item := range r.Select {
		if err := q.parse("select", item, (*parser).measures); err != nil {
			return nil, err
		}
	}
	if err := q.parse("where", r.Where, (*parser).where); err != nil {
		return nil, err
	}
	if err := q.parse("group_by", r.GroupBy, (*parser).grouping); err != nil {
		return nil, err
	}
	q.addDefaults()
	return q, nil
}

// A Result is the answer to a query.
type Result struct {
	// Rows are the groups in which something matches, in order, or the one row
	// of a query without groups.
	Rows []Row
	// Groups is how many there are. It is more than len(Rows) if they are many:
	// Rows then holds the longest stretches, or the first of any other groups.
	Groups int
	// All is every stretch taken together, if there are several.
	All *Row
	// Match describes all that the condition selects.
	Match Match
	// Basis names the time that a duration counts, such as "moving time".
	Basis string
	Flaws []Flaw
	// Uncounted is the seconds by which the source's own moving time exceeds the
	// samples', where that is over 1% and bears on a duration or a mean speed.
	// Strava counts some standing still, and what a privacy zone hides. It is negative
	// where an ungrouped answer for the whole covers timer time with standing still in it.
	Uncounted float64

	groups []Group
}

// Next returns the group that follows the first k, for k below Groups, in a
// query that is not by stretch.
func (r Result) Next(k int) Group { return r.groups[k] }

// Longest returns the indices of the k rows that last longest, the earliest of
// equals, in order of time.
func (r Result) Longest(k int) []int {
	order := make([]int, len(r.Rows))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(r.Rows[j].Duration, r.Rows[i].Duration) })
	return slices.Sorted(slices.Values(order[:k]))
}

// A Match is how much of the range meets the condition.
type Match struct {
	Samples   int
	Stretches int     // unbroken runs
	Duration  float64 // s of the result's Basis
	Share     float64 // of the range's duration, from 0 to 1
	Standing  float64 // s of standing still that match too, but are not in Duration
}

// A Row is one group with a cell for each measure.
type Row struct {
	Group
	Cells []Cell
	// Duration is the row's length in seconds of the result's Basis.
	Duration float64
	// AsRecorded marks a whole lap: its times, distance and mean speed are
	// the source's own figures.
	AsRecorded bool
}

// Run answers the query.
func (q *Query) Run() (Result, error) {
	e := newEvaluator(q)
	matched := e.within(q.subject.Span)
	groups, err := e.groups(matched)
	if err != nil {
		return Result{}, err
	}
	r := Result{Groups: len(groups), Basis: e.basis(), Match: e.describe(matched), Flaws: e.flaws(), groups: groups}
	if q.Grouping.Kind == Stretches {
		if groups = e.longest(matched, maxStretches); len(matched.steps) > 1 {
			r.All = new(e.row(matched))
		}
		r.Groups = len(matched.steps)
	}
	for _, g := range groups[:min(len(groups), maxRows)] {
		r.Rows = append(r.Rows, e.row(g))
	}
	r.Uncounted = e.uncounted(r.Rows)
	return r, nil
}
