// Package query evaluates a syntax tree on one recording: what to measure, where
// a condition holds, in which groups.
//
// It refuses what could mean two things, and hands back how it read every part.
// It defines no figure: a condition becomes a list of spans, and package figure
// measures those.
package query

import (
	"cmp"
	"errors"
	"slices"

	"github.com/mcp-strava/mcp-strava/internal/derive"
	"github.com/mcp-strava/mcp-strava/internal/expr"
	"github.com/mcp-strava/mcp-strava/internal/figure"
	"github.com/mcp-strava/mcp-strava/internal/profile"
	"github.com/mcp-strava/mcp-strava/streams"
)

// The limits of a query.
const (
	MaxMeasures  = 12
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
	figure.Subject // all of the recording; its Style gives the units of bare numbers
	Span           streams.Span
}

// A Query is a request that has been read and checked against its subject.
type Query struct {
	// Columns are the items of select. Their own items are Measures.
	Columns  []*Formula
	Measures []Measure
	Grouping Grouping
	// Where is the condition as it was read, with units; empty without one.
	Where string
	// Tested are the fields that the condition compares.
	Tested []Field
	// Zones are those that the condition or the grouping uses.
	Zones []profile.Zones
	// Thresholds are those that the condition names.
	Thresholds []profile.Threshold
	// Derived are the streams that were computed for it.
	Derived []derive.Stream

	many       bool // the recording is one of many that are asked the same
	subject    Subject
	filter     filter
	inner      map[string]filter // the conditions of time_in, by their text
	alsoTested []Field           // by those
}

// A binder gives the names and amounts of a syntax tree their meaning in one recording.
type binder struct {
	*Query
	Subject
	found      map[string]derive.Stream // by the name that was typed
	fields     []streams.Field          // see [Asked.Fields]
	otherItems []string                 // the names of items that the caller knows
	lapped     bool                     // a condition looks at the laps
}

// Parse reads a request. A mistake in it is an [*expr.Mistake].
func Parse(r Request, s Subject) (*Query, error) {
	b := &binder{Query: &Query{subject: s}, Subject: s}
	err := expr.Catch(func() {
		for _, typed := range r.Select {
			for _, item := range expr.Select(typed) {
				b.column(item)
			}
		}
		if tree := expr.Where(r.Where); tree != nil {
			b.where(tree)
		}
		if tree := expr.GroupBy(r.GroupBy); tree != nil {
			b.grouping(tree)
		}
	})
	if err != nil {
		return nil, err
	}
	b.addDefaults()
	return b.Query, nil
}

// Mended returns the nearest request that can be read, given the error of this
// one: each misspelt word is replaced, and what is still wrong is left out.
func (r Request) Mended(err error, s Subject) Request {
	const attempts = 8
	for range attempts {
		m, ok := errors.AsType[*expr.Mistake](err)
		if !ok {
			return r
		}
		switch m.Clause {
		case "where":
			r.Where = m.Mended
		case "group_by":
			r.GroupBy = m.Mended
		default:
			r.Select = slices.Clone(r.Select)
			r.Select[slices.Index(r.Select, m.Typed)] = m.Mended
			r.Select = slices.DeleteFunc(r.Select, func(item string) bool { return item == "" })
		}
		_, err = Parse(r, s)
	}
	return Request{}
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
	// where the duration of the whole is timer time with standing still in it.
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
	Cells []figure.Value // of the query's Measures
	// Duration is the row's length in seconds of the result's Basis.
	Duration float64
	// AsRecorded marks a whole lap, which has the source's own figures.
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
		groups = e.longest(matched, maxStretches)
		if len(matched.steps) > 1 {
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

// ParseRecorded is [Parse] for as much of select as the recording has the streams for.
// It returns the request that is left, and the mistakes of the items that it took out.
func ParseRecorded(r Request, s Subject) (q *Query, left Request, lacking []*expr.Mistake, err error) {
	for {
		q, err = Parse(r, s)
		m, _ := errors.AsType[*expr.Mistake](err)
		if m == nil || !m.Lacking || m.Clause != "select" || len(r.Select) < 2 || !slices.Contains(r.Select, m.Typed) {
			return q, r, lacking, err
		}
		i := slices.Index(r.Select, m.Typed)
		r.Select = slices.Delete(slices.Clone(r.Select), i, i+1)
		lacking = append(lacking, m)
	}
}
